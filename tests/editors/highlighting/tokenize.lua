-- nvim -l tokenize.lua SYNTAX FILE prints, for each line, its [character, standard group] pairs as JSON.
vim.cmd('filetype off')
vim.cmd.edit(arg[2])
vim.cmd.source(arg[1])

local lines = {}
for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
  lines[row] = {}
  for column, character in line:gmatch('()([^\128-\191][\128-\191]*)') do
    local item = vim.fn.synID(row, column, 1)
    local group = item > 0 and vim.api.nvim_get_hl(0, { id = item }).link or ''
    table.insert(lines[row], { character, group })
  end
end
io.write(vim.json.encode(lines))
