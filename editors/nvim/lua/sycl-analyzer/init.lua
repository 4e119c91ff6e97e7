local M = {}

M.name = 'sycl_analyzer'

---@class sycl_analyzer.Status
---@field kernels integer
---@field problems string[] findings that have no file, and settings that cannot be read

---@type table<integer, sycl_analyzer.Status> by client id
M.statuses = {}

M.install_advice = 'Install it with `cargo install --path .` in the source tree, or set `cmd`: see :help sycl-analyzer-setup'

---@return string? program nil if the user starts the server with a function
function M.program()
  local cmd = vim.lsp.config[M.name].cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---The server of the current buffer, or else the first that runs.
---@return vim.lsp.Client?
function M.client()
  return vim.lsp.get_clients({ name = M.name, bufnr = 0 })[1] or vim.lsp.get_clients({ name = M.name })[1]
end

---Sends a request, and tells the user if it cannot be answered.
---@param method string
---@param params table?
---@param on_result fun(result: any, client: vim.lsp.Client)
function M.request(method, params, on_result)
  local client = M.client()
  if not client then
    return vim.notify('sycl-analyzer is not running: see :checkhealth sycl-analyzer', vim.log.levels.WARN)
  end
  client:request(method, params, function(failure, result)
    if failure then
      return vim.notify('sycl-analyzer: ' .. failure.message, vim.log.levels.ERROR)
    end
    on_result(result, client)
  end)
end

---For a status line: `SYCL: 3 kernels`, or nothing where there is no SYCL.
---@return string
function M.status()
  local client = M.client()
  local status = client and M.statuses[client.id]
  if not status or (status.kernels == 0 and #status.problems == 0) then
    return ''
  end
  local kernels = ('SYCL: %d kernel%s'):format(status.kernels, status.kernels == 1 and '' or 's')
  return #status.problems > 0 and kernels .. ' (!)' or kernels
end

---Neovim only writes a missing server to its log.
local function report_missing_program()
  local program = M.program()
  if program and vim.fn.executable(program) == 0 then
    vim.notify_once(('sycl-analyzer: `%s` was not found. %s'):format(program, M.install_advice), vim.log.levels.WARN)
  end
end

---Runs by itself where `plugin/` is sourced. Calling it again does no harm.
function M.setup()
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.notify_once('sycl-analyzer needs Neovim 0.11 or later', vim.log.levels.WARN)
  end
  local group = vim.api.nvim_create_augroup('sycl-analyzer', {})
  vim.filetype.add({ extension = { sycl = 'cpp' } })
  vim.api.nvim_create_autocmd('FileType', { group = group, pattern = 'cpp', callback = report_missing_program })
  require('sycl-analyzer.commands').setup()
  require('sycl-analyzer.make').setup(group)
  require('sycl-analyzer.shading').setup(group)
  vim.lsp.enable(M.name)
end

return M
