check_dep = dependency('check', required: get_option('tests'))
if check_dep.found()
  subdir('unit')
endif
subdir('kernels')
subdir('realtime')
subdir('sandbox')
subdir('client')
subdir('fuzz')
