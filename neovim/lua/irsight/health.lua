local M = {}

local VERSION_TIMEOUT = 10000

local function check_program(command)
  if type(command) ~= 'table' then
    return vim.health.info('The server is started by a function of yours')
  end
  if vim.fn.executable(command[1]) == 0 then
    return vim.health.error(('`%s` is not on PATH'):format(command[1]), {
      "Install irsight as its README says, or name the program: vim.lsp.config('irsight', { cmd = { '/path/to/irsight', 'server' } })",
    })
  end
  local asking = vim.tbl_filter(function(word)
    return word ~= 'server' and word ~= '--stdio'
  end, command)
  local run = vim.system(vim.list_extend(asking, { '--version' }), { text = true }):wait(VERSION_TIMEOUT)
  if run.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(run.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error(('`%s` does not run: %s'):format(command[1], vim.trim(run.stderr or '')))
  end
end

function M.check()
  vim.health.start('irsight')
  if vim.fn.has('nvim-0.11.2') == 0 then
    return vim.health.error('Neovim 0.11.2 or later is needed')
  end
  check_program(vim.lsp.config.irsight.cmd)
  if vim.lsp.is_enabled('irsight') then
    vim.health.ok('The server is enabled')
  else
    vim.health.warn('The server is not enabled', { "Add vim.lsp.enable('irsight') to your configuration" })
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'irsight' })) do
    local buffers = vim.tbl_count(client.attached_buffers)
    vim.health.ok(('Running in %s, with %d buffer(s)'):format(client.root_dir or 'no project', buffers))
  end
end

return M
