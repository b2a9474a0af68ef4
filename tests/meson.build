check_dep = dependency('check', version: '>= 0.15', required: get_option('tests'))
if check_dep.found()
  subdir('unit')
endif
subdir('kernels')
if is_windows
  subdir('windows')
  subdir_done()
endif
subdir('realtime')
subdir('sandbox')
subdir('client')
if is_variable('openal_dep')
  subdir('openal')
endif
executable('bundle-game', 'bundle/game/game.c', dependencies: pinna_dep) # so that it is linted
subdir('fuzz')
