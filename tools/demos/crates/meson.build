ode_dep = dependency('ode', version: '>= 0.16', required: false)
if ode_dep.found()
  configure_file(input: 'bank.json', output: 'bank.json', copy: true)
  custom_target('crates-sounds',
    output: ['wood1.wav', 'wood2.wav', 'wood3.wav', 'metal1.wav', 'metal2.wav', 'metal3.wav',
             'wood_slide.wav', 'metal_slide.wav'],
    command: [find_program('synthesise.py'), '@OUTPUT@'], build_by_default: true)
  executable('pinna-crates', 'main.c', 'scenes.c', 'world.c',
    c_args: '-DCRATES_BANK="@0@"'.format(meson.current_build_dir() / 'bank.json'),
    dependencies: [pinna_dep, platform_dep, ode_dep, math_dep])
endif
