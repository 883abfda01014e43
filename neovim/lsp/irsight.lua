---@type vim.lsp.Config
return {
  cmd = { 'irsight', 'server' },
  filetypes = { 'jitir', 'llvm', 'bril', 'v8', 'luajit' },
  root_markers = { 'irsight.toml', 'pyproject.toml', '.git' },
  -- Neovim refuses an edit that was made for an older text, but does not announce that it can.
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
  -- The server needs no time to recover between keystrokes.
  flags = { debounce_text_changes = 20 },
}
