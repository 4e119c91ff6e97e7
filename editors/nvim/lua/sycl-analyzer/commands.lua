local plugin = require('sycl-analyzer')

local M = {}

---@class sycl_analyzer.Kernel
---@field name string
---@field function string
---@field location lsp.Location

---@param kernels sycl_analyzer.Kernel[]
---@param client vim.lsp.Client
local function list_kernels(kernels, client)
  if #kernels == 0 then
    return vim.notify('sycl-analyzer: no kernel was found')
  end
  local locations, labels = {}, {}
  for index, kernel in ipairs(kernels) do
    local is_named = kernel['function'] ~= '' and kernel['function'] ~= kernel.name
    locations[index] = kernel.location
    labels[kernel.location] = is_named and ('%s in %s'):format(kernel.name, kernel['function']) or kernel.name
  end
  local items = vim.lsp.util.locations_to_items(locations, client.offset_encoding)
  for _, item in ipairs(items) do
    item.text, item.end_lnum, item.end_col = labels[item.user_data], nil, nil
  end
  vim.fn.setqflist({}, ' ', { title = 'SYCL kernels', items = items })
  vim.cmd('botright copen')
end

---@param path string
local function explain(path)
  plugin.request('sycl/buildOutput', { uri = vim.uri_from_fname(vim.fn.fnamemodify(path, ':p')) }, function(result)
    vim.notify(('sycl-analyzer: %d finding%s in the log'):format(result.findings, result.findings == 1 and '' or 's'))
  end)
end

function M.setup()
  vim.api.nvim_create_user_command('SyclKernels', function()
    plugin.request('sycl/kernels', nil, list_kernels)
  end, { desc = "Put the workspace's kernels in the quickfix list" })

  vim.api.nvim_create_user_command('SyclExplain', function(command)
    explain(command.fargs[1])
  end, { desc = 'Explain a build or run log', nargs = '+', complete = 'file' })

  vim.api.nvim_create_user_command('SyclClear', function()
    for _, client in ipairs(vim.lsp.get_clients({ name = plugin.name })) do
      client:notify('sycl/clearBuildFindings')
    end
  end, { desc = 'Clear the build findings' })

  vim.api.nvim_create_user_command('SyclDoctor', function()
    vim.cmd('botright new')
    vim.fn.jobstart({ plugin.program() or 'sycl-analyzer', 'doctor' }, { term = true })
  end, { desc = 'Check the SYCL installation' })
end

return M
