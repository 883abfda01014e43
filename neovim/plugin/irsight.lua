local command = vim.api.nvim_create_user_command

vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('irsight', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'irsight' then
      require('irsight.cursor').follow(event.buf)
    end
  end,
})

command('IrsightOptimize', function(call)
  require('irsight').optimize({ only_function = call.bang })
end, { bang = true, desc = 'Apply every fix to the file, or with ! to the function' })

command('IrsightPreview', function(call)
  require('irsight').preview({ only_function = call.bang, rule = call.fargs[1] })
end, {
  bang = true,
  nargs = '?',
  complete = function(typed)
    return vim.tbl_filter(function(rule)
      return vim.startswith(rule, typed)
    end, require('irsight').rules_found())
  end,
  desc = 'Compare the file with its optimized form, or with ! the function; name a rule for its fixes alone',
})
