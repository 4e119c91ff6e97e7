local plugin = require('sycl-analyzer')

local M = {}

---@param program string
local function check_program(program)
  if vim.fn.executable(program) == 0 then
    return vim.health.error(('`%s` was not found'):format(program), plugin.install_advice)
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait(5000)
  if result.code ~= 0 then
    return vim.health.error(('`%s --version` failed: %s'):format(program, result.stderr), plugin.install_advice)
  end
  vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout), vim.fn.exepath(program)))
end

function M.check()
  vim.health.start('sycl-analyzer')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  local program = plugin.program()
  if program then
    check_program(program)
  end
  local clients = vim.lsp.get_clients({ name = plugin.name })
  if #clients == 0 then
    vim.health.info('No server is running. One starts when a C++ or CMake file is opened.')
  end
  for _, client in ipairs(clients) do
    local status = plugin.statuses[client.id] or { kernels = 0, problems = {} }
    vim.health.ok(('Running in %s; kernels: %d'):format(client.root_dir or 'single files', status.kernels))
    for _, problem in ipairs(status.problems) do
      vim.health.warn(problem)
    end
  end
end

return M
