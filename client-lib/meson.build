pinna_includes = include_directories('include')

library_sources = files(
  'src/api/bus.c', 'src/api/client.c', 'src/api/cue.c', 'src/api/device.c', 'src/api/effect.c', 'src/api/fade.c', 'src/api/flat.c',
  'src/api/geometry.c', 'src/api/motion.c', 'src/api/scene.c', 'src/api/sound.c', 'src/api/voice.c',
  'src/api/group.c', 'src/api/music.c', 'src/api/parameter.c',
  'src/api/playheads.c', 'src/api/playlist.c', 'src/api/sends.c', 'src/api/snapshot.c',
  'src/client.c', 'src/clocks.c', 'src/connection.c', 'src/events.c', 'src/fields.c',
  'src/forks.c', 'src/handshake.c', 'src/held.c', 'src/incoming.c', 'src/launcher.c', 'src/leases.c',
  'src/moves.c', 'src/outgoing.c', 'src/params.c', 'src/reply.c',
  'src/requests.c', 'src/send.c', 'src/status.c', 'src/upload.c', 'src/wait.c',
)

# The structs' field tables and the plain setters, from the schema and the public headers.
library_tables = custom_target('pinna_tables', output: ['tables.c', 'tables.h', 'setters.c'],
  depfile: 'tables.d', command: [find_program('generate_tables.py'), '@DEPFILE@', '@OUTPUT@'])

library_parts = static_library('pinna_parts', library_sources, library_tables,
  c_args: ['-DPINNA_BINDIR="@0@"'.format(get_option('prefix') / get_option('bindir')),
           cc.get_supported_arguments('-fno-semantic-interposition')],
  include_directories: [pinna_includes, root_includes, include_directories('src')],
  dependencies: platform_dep, pic: true, gnu_symbol_visibility: 'hidden')

if is_windows
  # A DLL knows no hidden names, so a script chooses its exports.
  pinna_shared = shared_library('pinna', name_prefix: '',
    link_whole: library_parts, dependencies: protocol_dep, link_depends: 'exports.map',
    link_args: '-Wl,--version-script,' + meson.current_source_dir() / 'exports.map', install: true)
  pinna_static = library_parts
else
  pinna_shared = shared_library('pinna',
    link_whole: library_parts, dependencies: [protocol_dep, threads_dep],
    link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions', '-Wl,--exclude-libs,libprotocol.a'),
    version: meson.project_version(), install: true)

  # An archive shows the linker even its hidden names, so join its objects and make those local.
  library_joined = custom_target('pinna_joined', output: 'pinna_joined.o',
    input: [library_parts, protocol_lib, platform_lib],
    command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '-Wl,--whole-archive', '@INPUT@'])
  library_sealed = custom_target('pinna_sealed', input: library_joined, output: 'pinna_sealed.o',
    command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'])
  pinna_static = static_library('pinna', library_sealed, link_language: 'c', pic: true,
    dependencies: [msgpack_dep, threads_dep], install: true)
endif

pinna_dep = declare_dependency(link_with: pinna_shared, include_directories: pinna_includes)
pinna_static_dep = declare_dependency(link_with: pinna_static, include_directories: pinna_includes)
meson.override_dependency('pinna',
  get_option('default_library') == 'static' ? pinna_static_dep : pinna_dep)

install_headers('include/pinna.h')
install_subdir('include/pinna', install_dir: get_option('includedir'))
import('pkgconfig').generate(name: 'pinna', description: 'Client of the Pinna game audio server',
  libraries: ['-L${libdir}', '-lpinna'],
  libraries_private: ['-l' + (msgpack_dep.name() == 'msgpack' ? 'msgpackc' : 'msgpack-c'), '-pthread'])
