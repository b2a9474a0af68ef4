assimp_dep = dependency('assimp', version: '>= 5.2', required: get_option('assimp'))
rooms_dep = declare_dependency(dependencies: [assimp_dep, math_dep],
  compile_args: assimp_dep.found() ? ['-DHAVE_ASSIMP'] : [], include_directories: server_includes)
