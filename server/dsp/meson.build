dsp_sources = files(
  'octave_eq.c', 'delay_line.c', 'denormals.c', 'fdn.c', 'head_model.c', 'hrtf.c',
  'limiter.c', 'lowpass.c', 'ramp.c', 'rear_cue.c', 'resample.c', 'resample_filters.c', 'reverb.c',
  'playlist.c', 'reverb_front.c', 'shelf_filter.c',
  'samples.c', 'shelves.c', 'simd.c', 'speakers.c', 'stream.c', 'sample_view.c', 'time_stretch.c',
  'convolver.c', 'diffuser.c', 'eq_band.c', 'power_fade.c', 'soft_clip.c')

# Each of these is compiled once for each instruction set, and simd.h picks at run time.
kernel_sources = files(
  'kernels/blend.c', 'kernels/octave_eq.c', 'kernels/ears.c', 'kernels/fdn.c', 'kernels/lowpass.c',
  'kernels/resample.c', 'kernels/spatial.c', 'kernels/tap.c',
  'kernels/dynamics.c', 'kernels/eq_band.c', 'kernels/soft_clip.c', 'kernels/spectrum.c',
  'kernels/swept_delay.c')

instruction_sets = {'scalar': ['-DVECTOR_LANES=1', '-fno-tree-vectorize']}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'sse2': ['-DVECTOR_LANES=4'],
    'avx2': ['-DVECTOR_LANES=8', '-mavx2', '-mfma'],
    'avx512': ['-DVECTOR_LANES=16', '-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma'],
  }
elif host_machine.cpu_family() == 'aarch64'
  instruction_sets += {'neon': ['-DVECTOR_LANES=4']}
endif

kernel_arguments = ['-ffp-contract=fast']
kernel_libs = []
foreach name, arguments : instruction_sets
  # These checks make the unrolled kernels take minutes to compile. One source serves all widths,
  # so the scalar build has them for all.
  if name != 'scalar' and get_option('b_sanitize') != 'none'
    arguments += '-fno-sanitize=undefined,thread'
  endif
  if get_option('fuzz')
    arguments += '-fno-sanitize=fuzzer-no-link,undefined'
  endif
  kernel_libs += static_library('kernels_' + name, kernel_sources,
    c_args: [kernel_arguments, arguments, '-DSIMD_SUFFIX=' + name],
    include_directories: [server_includes, root_includes])
endforeach

dsp_lib = static_library('dsp', dsp_sources, link_with: kernel_libs,
  include_directories: [server_includes, root_includes], dependencies: [math_dep, platform_dep])
dsp_dep = declare_dependency(link_with: dsp_lib, include_directories: server_includes,
  dependencies: [math_dep, platform_dep])
