bench_common = static_library('bench_common', 'world.c', 'turns.c',
  include_directories: server_includes, dependencies: platform_dep)
bench_dep = declare_dependency(link_with: bench_common, include_directories: server_includes,
  dependencies: [math_dep, platform_dep])

executable('pinna_driver', 'pinna_driver.c', 'driver_linux.c', 'crowd.c', 'building.c',
  'roll_call.c', 'probes.c', dependencies: [bench_dep, pinna_dep])

foreach name, package : {'openal': 'openal', 'faudio': 'FAudio'}
  peer_dep = dependency(package, required: false)
  if peer_dep.found()
    executable(name + '_peer', name + '_peer_linux.c',
      dependencies: [bench_dep, peer_dep, threads_dep, dependency('vorbisfile')])
  endif
endforeach
