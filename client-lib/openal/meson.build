# Only the headers of the system's OpenAL are used.
openal_headers_dep = dependency('openal', version: '>= 1.19', required: get_option('openal'))
if not openal_headers_dep.found()
  subdir_done()
endif

openal_sources = files(
  'lookup.c', 'strings.c',
  'al/buffer.c', 'al/context_state.c', 'al/efx_objects.c', 'al/efx_parameters.c', 'al/lifetimes.c',
  'al/playback.c', 'al/properties.c', 'al/source_properties.c',
  'alc/attributes.c', 'alc/capture.c', 'alc/current.c', 'alc/device_list.c', 'alc/devices.c',
  'alc/integers.c', 'alc/loopback.c',
  'link/buses.c', 'link/connect.c', 'link/link.c', 'link/playheads.c', 'link/sounds.c',
  'link/voice_settings.c', 'link/voices.c',
  'state/formats.c', 'state/names.c', 'state/queue.c', 'state/registry.c', 'state/source.c',
)
openal_headers_dep = openal_headers_dep.partial_dependency(compile_args: true)
openal_deps = [pinna_dep, platform_dep, math_dep, openal_headers_dep]
openal_exports = '-Wl,--version-script,' + meson.current_source_dir() / 'exports.map'

# A folder of its own, where the loader looks only when it is told to.
openal_folder = get_option('libdir') / 'pinna-openal'

if is_windows
  shared_library('OpenAL32', openal_sources, name_prefix: '', dependencies: openal_deps,
    link_args: openal_exports, link_depends: 'exports.map',
    install: true, install_dir: openal_folder)
  subdir_done()
endif

# nodelete: a program may unload the library while a context's thread runs.
openal_shared = shared_library('openal', openal_sources, soversion: '1', dependencies: openal_deps,
  gnu_symbol_visibility: 'hidden', link_depends: 'exports.map',
  link_args: [openal_exports, '-Wl,-Bsymbolic-functions', '-Wl,-z,nodelete'],
  install: true, install_dir: openal_folder, install_rpath: '$ORIGIN/..')
openal_dep = declare_dependency(link_with: openal_shared, dependencies: openal_headers_dep)

openal_from_bin = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / openal_folder, check: true).stdout().strip()
configure_file(input: 'pinna-openal.in', output: 'pinna-openal',
  configuration: {'FROM_BIN': openal_from_bin},
  install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
