-- Run from the repository's root: SYCL_ANALYZER=BINARY nvim --clean --headless -n -l editors/nvim/test/run.lua
-- Each test drives a Neovim of its own, which starts as a user's does, from an init.lua.
local repository = vim.fn.getcwd()
local binary = assert(vim.env.SYCL_ANALYZER, 'set SYCL_ANALYZER')
local installed = ('vim.opt.runtimepath:append(%q)'):format(repository .. '/editors/nvim')

local function run(command, cwd)
  local result = vim.system(command, { cwd = cwd }):wait()
  assert(result.code == 0, result.stderr)
end

local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), ('%s is not %s'):format(vim.inspect(actual), vim.inspect(expected)))
end

local function has(text, part)
  assert(text:find(part, 1, true), ('no %q in: %s'):format(part, text))
end

local function start(init, path)
  local home = vim.fn.tempname()
  local project = home .. '/my café'
  vim.fn.mkdir(home, 'p')
  run({ 'cp', '-r', repository .. '/tests/editors/project', project })
  vim.fn.writefile(vim.split(init, '\n'), home .. '/init.lua')
  local env = { PATH = path or vim.fs.dirname(binary) .. ':' .. vim.env.PATH }
  for _, kind in ipairs({ 'CONFIG', 'DATA', 'STATE', 'CACHE' }) do
    env['XDG_' .. kind .. '_HOME'] = home .. '/' .. kind
  end
  local command = { vim.v.progpath, '--embed', '--headless', '-n', '-u', home .. '/init.lua', 'signal.cpp' }
  local channel = vim.fn.jobstart(command, { rpc = true, cwd = project, env = env })
  local editor = { project = project }
  function editor.lua(code)
    return vim.rpcrequest(channel, 'nvim_exec_lua', code, {})
  end
  function editor.command(text)
    vim.rpcrequest(channel, 'nvim_command', text)
  end
  function editor.keys(keys)
    vim.rpcrequest(channel, 'nvim_input', keys)
  end
  function editor.wait_for(expression, expected)
    local actual
    for _ = 1, 1000 do
      actual = editor.lua('return ' .. expression)
      if vim.deep_equal(actual, expected) then
        return
      end
      vim.wait(20)
    end
    same(actual, expected)
  end
  function editor.wait_for_findings(expected)
    editor.wait_for(
      [[vim.tbl_map(function(found)
        return ('%s:%d %s'):format(vim.fs.basename(vim.api.nvim_buf_get_name(found.bufnr)), found.lnum + 1, found.code)
      end, vim.diagnostic.get())]],
      expected
    )
  end
  function editor.text(buffer)
    return editor.lua(("return table.concat(vim.api.nvim_buf_get_lines(%s, 0, -1, false), '\\n')"):format(buffer or 0))
  end
  editor.wait_for('vim.v.vim_did_enter', 1)
  return editor
end

local hazard = 'signal.cpp:14 missing-wait'
local tests = {}

function tests.a_hazard_appears_and_its_fix_clears_it()
  local editor = start(installed)
  editor.wait_for_findings({ hazard })
  editor.keys('14G0fr;')
  editor.wait_for('vim.fn.col(".")', 17)
  editor.lua([[vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })]])
  editor.wait_for_findings({})
  has(editor.text(), 'q.memcpy(result, levels, n * sizeof(float)).wait();')
end

function tests.a_kernel_typed_key_by_key_causes_no_flicker()
  local editor = start(installed .. "\nvim.lsp.config('sycl_analyzer', { flags = { debounce_text_changes = 0 } })")
  editor.wait_for_findings({ hazard })
  editor.lua([[
    vim.diagnostic.config({ update_in_insert = true })
    _G.seen = {}
    vim.api.nvim_create_autocmd('DiagnosticChanged', { callback = function(event)
      _G.seen[table.concat(vim.tbl_map(function(found) return found.code end, event.data.diagnostics), ' ')] = true
    end })
  ]])
  editor.keys('12GA')
  for key in ('q.parallel_for(n, [=](sycl::id<1> i) {\rif (i < n) { levels[i] *= 2; }\r}).wait();'):gmatch('.') do
    local started = vim.uv.hrtime()
    editor.keys(key == '<' and '<lt>' or key)
    vim.wait(20)
    -- A busy machine can put in the pause after which half-typed code is taken as it is.
    if editor.lua('return true') and vim.uv.hrtime() - started > 5e8 then
      return tests.a_kernel_typed_key_by_key_causes_no_flicker()
    end
  end
  editor.keys('<Esc>')
  editor.wait_for("require('sycl-analyzer').status()", 'SYCL: 2 kernels')
  editor.wait_for_findings({ 'signal.cpp:16 missing-wait' })
  same(editor.lua('return _G.seen'), { ['missing-wait'] = true })
end

function tests.hover_answers()
  local editor = start(installed)
  editor.wait_for_findings({ hazard })
  editor.keys('17G0f(lK')
  editor.wait_for('vim.b.lsp_floating_preview ~= nil', true)
  has(editor.text('vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)'), 'device USM')
end

function tests.device_code_is_shaded_and_kernels_are_listed()
  local editor = start(installed)
  editor.wait_for(
    [[vim.tbl_map(
      function(mark) return { mark[2] + 1, mark[4].end_row } end,
      vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('sycl-analyzer.device-code'), 0, -1, { details = true })
    )]],
    { { 3, 5 }, { 9, 11 } }
  )
  editor.wait_for("require('sycl-analyzer').status()", 'SYCL: 1 kernel')
  editor.command('SyclKernels')
  editor.wait_for(
    'vim.tbl_map(function(item) return { item.lnum, item.text } end, vim.fn.getqflist())',
    { { 9, 'Smooth in first_level' } }
  )
end

function tests.a_failed_link_lands_on_cmake_moves_and_clears()
  local editor = start(installed)
  editor.command('%delete | write')
  run({ 'cmake', '-S', '.', '-B', 'build' }, editor.project)
  editor.wait_for('#vim.lsp.get_clients()', 1)
  editor.command([[set makeprg=cmake\ --build\ build]])
  editor.command('silent make!')
  -- Before the link fails, the build folder alone gives a warning.
  editor.wait_for('#vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.ERROR })', 1)
  editor.wait_for_findings({ 'CMakeLists.txt:6 cxx11-abi-mismatch' })
  same(editor.lua('return vim.o.makeef'), '')
  editor.command('split CMakeLists.txt')
  editor.command("call append(0, '# é')")
  editor.wait_for_findings({ 'CMakeLists.txt:7 cxx11-abi-mismatch' })
  editor.command('%s/ABI=0/ABI=1/ | write')
  editor.command('set makeprg=true | silent make!')
  editor.command('SyclKernels')
  editor.wait_for("vim.fn.execute('messages'):find('no kernel') ~= nil", true)
  editor.wait_for_findings({ 'CMakeLists.txt:7 cxx11-abi-mismatch' })
  editor.command([[set makeprg=cmake\ --build\ build]])
  editor.command('silent make!')
  editor.wait_for_findings({})
end

function tests.health_and_help_work()
  local editor = start(installed)
  editor.wait_for("require('sycl-analyzer').status()", 'SYCL: 1 kernel')
  editor.command('checkhealth sycl-analyzer')
  editor.wait_for("vim.fn.search('OK Running in .*kernels: 1', 'nw') > 0", true)
  has(editor.text(), 'OK sycl-analyzer 0.')
  for tag in table.concat(vim.fn.readfile('editors/nvim/doc/sycl-analyzer.txt'), '\n'):gmatch('%*([^*%s]+)%*') do
    editor.command('help ' .. tag)
    same(editor.lua("return vim.fn.expand('%:t')"), 'sycl-analyzer.txt')
  end
end

function tests.a_missing_binary_is_reported()
  local editor = start(installed, '/nowhere')
  has(editor.lua("return vim.fn.execute('messages')"), '`sycl-analyzer` was not found. Install it')
  editor.command('checkhealth sycl-analyzer')
  editor.wait_for("vim.fn.search('ERROR `sycl-analyzer` was not found', 'nw') > 0", true)
end

function tests.the_documented_lines_for_vim_pack_install_it()
  local origin = vim.fn.tempname()
  vim.fn.mkdir(origin .. '/editors', 'p')
  run({ 'cp', '-r', repository .. '/editors/nvim', origin .. '/editors' })
  run({ 'sh', '-c', 'git init -q && git add . && git -c user.name=test -c user.email= commit -qm plugin' }, origin)
  local lines = table.concat(vim.fn.readfile('docs/editors.md'), '\n'):match('```lua\n(%-%- vim%.pack.-)```')
  local unattended = 'vim.fn.confirm = function() return 1 end\n'
  start(unattended .. lines:gsub('<repository URL>', 'file://' .. origin)).wait_for_findings({ hazard })
end

if not vim.pack then
  tests.the_documented_lines_for_vim_pack_install_it = nil
end

local failures = 0
for name, test in vim.spairs(tests) do
  local passed, reason = pcall(test)
  failures = failures + (passed and 0 or 1)
  io.write(passed and 'ok     ' or 'FAILED ', name, passed and '' or ': ' .. tostring(reason), '\n')
end
vim.cmd('cquit ' .. failures)
