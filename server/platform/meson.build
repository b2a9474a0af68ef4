platform_includes = include_directories('..')

# The part that libpinna shares: it needs only libc.
platform_lib = static_library('platform',
  'clocks_posix.c', 'encodings_posix.c', 'files_linux.c', 'interrupts_posix.c', 'memory_posix.c',
  'mutex_linux.c', 'process_linux.c', 'sockets_linux.c', 'terminal_posix.c', 'text_posix.c',
  'wait_linux.c',
  include_directories: platform_includes, implicit_include_directories: false,
  dependencies: threads_dep, pic: true, gnu_symbol_visibility: 'hidden')
platform_dep = declare_dependency(link_with: platform_lib, include_directories: platform_includes,
  dependencies: threads_dep)

if not with_server
  subdir_done()
endif

# The part that only the daemon needs, which builds on libuv.
platform_daemon_deps = [platform_dep, dependency('libuv'), dependency('libseccomp')]
platform_daemon_lib = static_library('platform_daemon',
  'acceptor_linux.c', 'alarm.c', 'daemon_linux.c', 'endings_linux.c', 'peer_linux.c',
  'sandbox_child_linux.c', 'sandbox_linux.c',
  implicit_include_directories: false, dependencies: platform_daemon_deps)
platform_daemon_dep = declare_dependency(link_with: platform_daemon_lib,
  dependencies: platform_daemon_deps)
