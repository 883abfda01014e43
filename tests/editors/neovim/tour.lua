-- Open the file named by the first argument, and use the plugin as a user would.
-- Each stage of the text is saved beside it, and what was seen goes to `seen.json`.

local PATIENCE = 60000
local seen = {}

local function await(what, holds)
  assert(vim.wait(PATIENCE, holds, 10), 'waited in vain for ' .. what)
end

local function await_change(what, act)
  local tick = vim.b.changedtick
  act()
  await(what, function()
    return vim.b.changedtick ~= tick
  end)
end

local function warnings()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

vim.lsp.enable('irsight')
vim.cmd.edit(arg[1])
await('findings', function()
  return #warnings() > 0
end)
seen.filetype = vim.bo.filetype
seen.rules = vim.fn.getcompletion('IrsightPreview ', 'cmdline')

go_to('^  ret ')
vim.cmd('normal! ma')
local first = warnings()[1]
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
await_change('the quick fix', function()
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.isPreferred
    end,
  })
end)
vim.cmd.write('one-fix.ll')
seen.marked = vim.fn.getline("'a")

vim.cmd('IrsightPreview')
await('the preview', function()
  return #vim.api.nvim_list_tabpages() == 2
end)
seen.preview = { is_diff = vim.wo.diff, status = vim.wo.statusline }
vim.cmd.write('preview.ll')
vim.cmd.normal('q')
seen.preview.is_closed = #vim.api.nvim_list_tabpages() == 1 and not vim.wo.diff

go_to('^define.*@main')
await_change('the function', function()
  vim.cmd('IrsightOptimize!')
end)
vim.cmd.write('one-function.ll')

await_change('the command', vim.cmd.IrsightOptimize)
vim.cmd.write('by-command.ll')
vim.cmd('silent undo')

await_change('fix-all', function()
  vim.lsp.buf.code_action({ apply = true, context = { only = { 'source.optimize' }, diagnostics = {} } })
end)
vim.cmd.write('fix-all.ll')
await('the findings to go', function()
  return #warnings() == 0
end)

vim.cmd('silent checkhealth irsight')
seen.health = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
vim.lsp.config('irsight', { cmd = { 'no-such-irsight', 'server' } })
vim.cmd('silent checkhealth irsight')
seen.illness = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')

vim.fn.writefile({ vim.json.encode(seen) }, 'seen.json')
