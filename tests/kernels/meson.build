check_names = ['blend', 'ears', 'effects', 'lowpass', 'resample', 'reverb', 'room', 'spatial']
check_sources = files('main.c', 'trial.c')
families = ''
foreach name : check_names
  check_sources += files('check_@0@.c'.format(name))
  families += 'FAMILY(@0@)'.format(name)
endforeach

test('kernels', executable('check_kernels', check_sources, c_args: '-DFAMILIES=' + families,
                           dependencies: server_dep), timeout: 120)

# The AVX-512 kernels' source at 16 lanes, in instructions that any x86-64 has, so that a machine
# without AVX-512 checks their logic too. Its tables take the place of the library's.
if host_machine.cpu_family() == 'x86_64'
  wide_arguments = ['-DWIDE_STAND_IN', '-DVECTOR_LANES=16', '-DSIMD_SUFFIX=avx512', '-Wno-psabi',
                    '-fno-sanitize=undefined,thread']
  test('kernels_16_lanes',
    executable('check_wide_kernels', check_sources, kernel_sources,
      c_args: [kernel_arguments, wide_arguments, '-DFAMILIES=' + families],
      dependencies: server_dep, override_options: ['optimization=1', 'debug=false']),
    timeout: 120)
endif
