-- Shades kernels and the functions that they reach.
local M = {}

local namespace = vim.api.nvim_create_namespace('sycl-analyzer.device-code')

---A trace of blue over the scheme's own background.
local function define_highlight()
  local is_dark = vim.o.background == 'dark'
  local background = vim.api.nvim_get_hl(0, { name = 'Normal', link = false }).bg or (is_dark and 0x14161b or 0xffffff)
  local blended = 0
  for _, unit in ipairs({ 0x10000, 0x100, 1 }) do
    local behind, tint = math.floor(background / unit) % 256, math.floor(0x4fa3ff / unit) % 256
    blended = blended + math.floor(behind * 0.9 + tint * 0.1) * unit
  end
  vim.api.nvim_set_hl(0, 'SyclDeviceCode', { bg = blended, ctermbg = is_dark and 235 or 255, default = true })
end

---@param params { uri: string, ranges: lsp.Range[] }
---@param client_id integer
function M.show(params, client_id)
  local buffer, client = vim.uri_to_bufnr(params.uri), vim.lsp.get_client_by_id(client_id)
  if not client or not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  if vim.g.sycl_analyzer_shading == false or vim.g.sycl_analyzer_shading == 0 then
    return
  end
  for _, range in ipairs(params.ranges) do
    local first, last = range.start, range['end']
    local mark = { hl_group = 'SyclDeviceCode', priority = 10, strict = false }
    local column = 0
    if first.line == last.line then
      local line = vim.api.nvim_buf_get_lines(buffer, first.line, first.line + 1, false)[1] or ''
      column = vim.str_byteindex(line, client.offset_encoding, first.character, false)
      mark.end_col = vim.str_byteindex(line, client.offset_encoding, last.character, false)
    else
      mark.end_row, mark.end_col, mark.hl_eol = last.line + 1, 0, true
    end
    vim.api.nvim_buf_set_extmark(buffer, namespace, first.line, column, mark)
  end
end

---@param group integer
function M.setup(group)
  define_highlight()
  vim.api.nvim_create_autocmd('ColorScheme', { group = group, callback = define_highlight })
  vim.api.nvim_create_autocmd('LspDetach', {
    group = group,
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == require('sycl-analyzer').name then
        vim.api.nvim_buf_clear_namespace(event.buf, namespace, 0, -1)
      end
    end,
  })
end

return M
