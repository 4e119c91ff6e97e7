-- Sends the output of :make to the server. The quickfix list will not do, since 'errorformat' drops and rewrites
-- lines, so 'makeef' is pointed at a known file while the command runs.
local plugin = require('sycl-analyzer')

local M = {}

---@param group integer
function M.setup(group)
  ---@type string?, string?
  local users_makeef, output

  vim.api.nvim_create_autocmd('QuickFixCmdPre', {
    group = group,
    pattern = { 'make', 'lmake' },
    callback = function()
      -- An interrupted :make leaves our value behind.
      if vim.o.makeef ~= output then
        users_makeef = vim.o.makeef
      end
      output = vim.fn.tempname()
      vim.o.makeef = output
    end,
  })

  vim.api.nvim_create_autocmd('QuickFixCmdPost', {
    group = group,
    pattern = { 'make', 'lmake' },
    callback = function()
      if not output or vim.o.makeef ~= output then
        return
      end
      vim.o.makeef = users_makeef
      local client, file = plugin.client(), io.open(output, 'rb')
      if not file then
        return
      end
      local text = file:read('*a')
      file:close()
      if client then
        -- No exit code: with the usual 'shellpipe', v:shell_error is that of `tee`.
        plugin.request('sycl/buildOutput', { text = text, cwd = vim.uri_from_fname(vim.fn.getcwd()) }, function() end)
      end
    end,
  })
end

return M
