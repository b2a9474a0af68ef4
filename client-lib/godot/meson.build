godot = find_program('godot', 'godot4', version: '>= 4.5', native: true,
  required: get_option('godot'))
if not godot.found()
  subdir_done()
endif

godot_header = custom_target('godot_header', output: 'gdextension_interface.h',
  command: ['env', '-C', meson.current_build_dir(), godot, '--headless', '--quiet',
            '--dump-gdextension-interface'])

# libpinna is linked in, so that it finds the daemon beside the extension.
godot_extension = shared_library('pinna_godot', godot_header,
  'extension.c',
  'binding/classes.c', 'binding/engine.c', 'binding/help.c', 'binding/scene_tree.c',
  'binding/variant.c',
  'geometry/contacts.c', 'geometry/geometry_class.c', 'geometry/level.c', 'geometry/triangles.c',
  'players/live_stream.c', 'players/placement.c', 'players/player_classes.c',
  'players/randomizer.c', 'players/voice_keys.c', 'players/voices.c',
  'session/banks.c', 'session/buses.c', 'session/connection.c', 'session/ogg_file.c',
  'session/pinna_class.c', 'session/sounds.c', 'session/wire_values.c',
  include_directories: pinna_includes, link_with: library_parts,
  dependencies: [schema_dep, math_dep, dependency('ogg', version: '>= 1.3')],
  link_args: '-Wl,--version-script,' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map', gnu_symbol_visibility: 'hidden')

custom_target('godot_addon', output: 'addon.stamp', capture: true, build_by_default: true,
  command: [find_program('assemble'), meson.project_build_root() / 'addons/pinna',
            host_machine.system(), godot_extension, pinnad])

custom_target('godot_demo', output: 'demo.stamp', capture: true, build_by_default: true,
  input: files('demo/house.gd', 'demo/house.tscn', 'demo/project.godot', 'demo/walker.gd'),
  command: ['sh', '-c', 'mkdir -p "$0" && cp "$@" "$0" && ln -sfn ../addons "$0/addons"',
            meson.project_build_root() / 'godot-demo', '@INPUT@'])
