local plugin = require('sycl-analyzer')

---@type vim.lsp.Config
return {
  cmd = { 'sycl-analyzer', 'server' },
  -- CMake files and Makefiles, so that build findings move with their edits.
  filetypes = { 'cpp', 'cmake', 'make' },
  root_markers = { 'sycl-analyzer.toml', '.git', 'compile_commands.json', 'CMakeLists.txt' },
  init_options = { pushDiagnostics = true, notifications = true },
  handlers = {
    ['sycl/deviceCode'] = function(_, params, context)
      require('sycl-analyzer.shading').show(params, context.client_id)
    end,
    ['sycl/status'] = function(_, status, context)
      plugin.statuses[context.client_id] = status
    end,
  },
}
