project('pinna', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-DPINNA_VERSION_TEXT="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
                             '-fno-math-errno'),
  language: 'c')

is_windows = host_machine.system() == 'windows'
if is_windows
  # Windows 10. mingw's own printf() is the standard one, but its checks expect Microsoft's.
  add_project_arguments('-D_WIN32_WINNT=0x0A00', '-Dformat(kind,...)=format(gnu_printf,__VA_ARGS__)',
    language: 'c')
endif

if get_option('fuzz')
  # Without these two options, most of the time goes on tracing the sanitizers' own checks.
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-recover=all',
    '-fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth', language: 'c')
endif

with_server = get_option('server').disable_auto_if(meson.is_subproject()).allowed()
root_includes = include_directories('.')
math_dep = cc.find_library('m', required: false)
threads_dep = dependency('threads')

subdir('server/platform')
subdir('protocol')
subdir('client-lib')
if with_server
  subdir('client-lib/openal')
  subdir('server')
  subdir('tools')
  subdir('client-lib/godot')
  if get_option('tests').allowed()
    subdir('tests')
  endif
endif
