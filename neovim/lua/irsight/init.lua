local M = {}

local COUNTED = { 'instructions', 'moves', 'loads', 'stores', 'allocations' }
local CONTENT_MODIFIED = -32801

local function attached_client()
  local client = vim.lsp.get_clients({ name = 'irsight', bufnr = 0 })[1]
  if not client then
    vim.notify('irsight is not attached to this buffer; see :checkhealth irsight', vim.log.levels.WARN)
  end
  return client
end

local function cursor(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding).position
end

local function summary(preview)
  local changes = {}
  for _, kind in ipairs(COUNTED) do
    local before, after = preview.before[kind], preview.after[kind]
    if before ~= after then
      table.insert(changes, ('%s %d → %d'):format(kind, before, after))
    end
  end
  return #changes > 0 and table.concat(changes, ', ') or 'the counts stay the same'
end

--- The diff has a tab of its own, so that closing it leaves the user's windows as they were.
local function show_diff(source, lines, title)
  local optimized = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(optimized, 0, -1, false, lines)
  vim.bo[optimized].modifiable = false
  vim.bo[optimized].bufhidden = 'wipe'
  vim.bo[optimized].syntax = vim.bo[source].filetype

  vim.cmd(('tab sbuffer %d'):format(source))
  vim.cmd.diffthis()
  local window = vim.api.nvim_open_win(optimized, true, { split = 'right' })
  vim.cmd.diffthis()
  vim.wo[window][0].statusline = 'Optimized: ' .. title
  vim.keymap.set('n', 'q', vim.cmd.tabclose, { buffer = optimized, desc = 'Close the preview' })
end

--- Apply every fix.
---@param options? { only_function?: boolean }
function M.optimize(options)
  local client = attached_client()
  if not client then
    return
  end
  local position = (options or {}).only_function and cursor(client) or vim.NIL
  local params = { command = 'irsight.optimize', arguments = { vim.uri_from_bufnr(0), position } }
  client:request('workspace/executeCommand', params, function(failure)
    -- The server itself says when it gave up because the text changed.
    if failure and failure.code ~= CONTENT_MODIFIED then
      vim.notify('irsight: ' .. failure.message, vim.log.levels.ERROR)
    end
  end)
end

--- Show what optimizing would change, side by side.
---@param options? { only_function?: boolean, rule?: string }
function M.preview(options)
  options = options or {}
  local client, source = attached_client(), vim.api.nvim_get_current_buf()
  if not client then
    return
  end
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(source),
    position = options.only_function and cursor(client) or nil,
    rule = options.rule,
  }
  client:request('irsight/preview', params, function(failure, preview)
    if failure then
      return vim.notify('irsight: ' .. failure.message, vim.log.levels.ERROR)
    elseif not preview or not vim.api.nvim_buf_is_loaded(source) then
      return
    end
    local line_end = ({ unix = '\n', dos = '\r\n', mac = '\r' })[vim.bo[source].fileformat]
    local lines = vim.split((preview.text:gsub(line_end .. '$', '')), line_end, { plain = true })
    if vim.deep_equal(lines, vim.api.nvim_buf_get_lines(source, 0, -1, false)) then
      return vim.notify('irsight found nothing to optimize here.')
    end
    show_diff(source, lines, summary(preview))
  end)
end

--- The rules behind the current buffer's advice, sorted.
function M.rules_found()
  local found = {}
  for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
    local severities = vim.diagnostic.severity
    local is_advice = diagnostic.severity == severities.WARN or diagnostic.severity == severities.HINT
    if diagnostic.source == 'irsight' and is_advice then
      found[diagnostic.code] = true
    end
  end
  local rules = vim.tbl_keys(found)
  table.sort(rules)
  return rules
end

return M
