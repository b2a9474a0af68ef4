platform_includes = include_directories('..')
platform_libraries = [threads_dep]
program_dep = [] # what each of Pinna's programs needs, and a library must not have

# The part that libpinna shares: it needs only the system's own libraries.
if is_windows
  platform_sources = [
    'channel_windows.c', 'clocks_windows.c', 'encodings_windows.c', 'files_windows.c',
    'interrupts_windows.c', 'memory_windows.c', 'mutex_windows.c', 'paths_windows.c',
    'process_windows.c', 'sockets_windows.c', 'terminal_windows.c', 'text_windows.c',
    'thread_windows.c', 'wait_windows.c', 'win32_windows.c']
  platform_libraries += [cc.find_library('ws2_32'), cc.find_library('ntdll')]
  program_dep = declare_dependency(sources: [
    files('program_windows.c'),
    import('windows').compile_resources('program.rc', depend_files: 'program.manifest')])
else
  platform_sources = [
    'clocks_posix.c', 'encodings_posix.c', 'files_linux.c', 'interrupts_posix.c', 'memory_posix.c',
    'mutex_linux.c', 'process_linux.c', 'sockets_linux.c', 'terminal_posix.c', 'text_posix.c',
    'thread_posix.c', 'wait_linux.c']
  platform_libraries += cc.find_library('dl') # apart from libc before glibc 2.34
endif
platform_lib = static_library('platform', platform_sources,
  include_directories: platform_includes, implicit_include_directories: false,
  dependencies: platform_libraries, pic: true, gnu_symbol_visibility: 'hidden')
platform_dep = declare_dependency(link_with: platform_lib, include_directories: platform_includes,
  dependencies: platform_libraries)

if not with_server
  subdir_done()
endif

# The part that only the daemon needs, which builds on libuv.
platform_daemon_deps = [platform_dep, dependency('libuv', version: '>= 1.44')]
if is_windows
  platform_daemon_sources = [
    'acceptor_windows.c', 'daemon_windows.c', 'endings_windows.c', 'peer_windows.c',
    'sandbox_windows.c']
  platform_daemon_deps += cc.find_library('winmm')
else
  platform_daemon_sources = [
    'acceptor_linux.c', 'daemon_linux.c', 'endings_linux.c', 'peer_linux.c',
    'sandbox_child_linux.c', 'sandbox_linux.c']
  platform_daemon_deps += dependency('libseccomp', version: '>= 2.5')
endif
platform_daemon_lib = static_library('platform_daemon', platform_daemon_sources, 'alarm.c',
  implicit_include_directories: false, dependencies: platform_daemon_deps)
platform_daemon_dep = declare_dependency(link_with: platform_daemon_lib,
  dependencies: platform_daemon_deps)
