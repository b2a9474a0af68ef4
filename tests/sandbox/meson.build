# A sanitizer's runtime must be the first library in a process, so it rules out preloading another.
if get_option('b_sanitize') == 'none' and host_machine.system() == 'linux'
  shared_module('rogue', 'rogue.c', include_directories: [server_includes, root_includes])
endif
