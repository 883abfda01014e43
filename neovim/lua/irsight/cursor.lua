-- Of a file with many findings, the server sends those nearest to where it last saw the user.
-- Neovim, unlike VS Code, asks nothing as the cursor moves, so here it is made to.

local M = {}

local REST = 150

local function has_more_findings(buffer)
  return vim.iter(vim.diagnostic.get(buffer, { lnum = 0 })):any(function(diagnostic)
    return diagnostic.code == 'more-findings'
  end)
end

local function tell_server(buffer)
  local client = vim.lsp.get_clients({ name = 'irsight', bufnr = buffer })[1]
  if client and vim.api.nvim_get_current_buf() == buffer and has_more_findings(buffer) then
    local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
    client:request('textDocument/documentHighlight', params, function() end, buffer)
  end
end

function M.follow(buffer)
  local moves = 0
  vim.api.nvim_clear_autocmds({ group = 'irsight', buffer = buffer })
  vim.api.nvim_create_autocmd('CursorMoved', {
    group = 'irsight',
    buffer = buffer,
    callback = function()
      moves = moves + 1
      local this = moves
      vim.defer_fn(function()
        if this == moves then
          tell_server(buffer)
        end
      end, REST)
    end,
  })
end

return M
