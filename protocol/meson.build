msgpack_dep = dependency('msgpack-c', 'msgpack', version: '>= 3.3')

# What libpinna takes: it needs only libc and msgpack-c.
protocol_lib = static_library('protocol',
  'address.c', 'escape.c', 'fault.c', 'scan.c', 'text_file.c', 'value.c', 'writer.c',
  include_directories: root_includes, dependencies: [msgpack_dep, platform_dep],
  pic: true, gnu_symbol_visibility: 'hidden')
protocol_dep = declare_dependency(link_with: protocol_lib, include_directories: root_includes,
  dependencies: platform_dep)

if not with_server
  subdir_done()
endif

schema_files = files(
  'generator/__init__.py', 'generator/c_properties.py', 'generator/c_tables.py',
  'generator/c_types.py',
  'generator/contract.py', 'generator/language.py', 'generator/reference.py', 'schema/__init__.py',
  'schema/bank.py', 'schema/bus.py', 'schema/common.py', 'schema/connection.py',
  'schema/contact.py', 'schema/cue.py', 'schema/device.py', 'schema/effect.py', 'schema/emitter.py',
  'schema/engine.py', 'schema/feed.py', 'schema/geometry.py', 'schema/profile.py',
  'schema/record.py', 'schema/reverb.py', 'schema/scene.py', 'schema/settings.py',
  'schema/group.py', 'schema/snapshot.py', 'schema/sound.py', 'schema/voice.py')
generate = find_program('generate.py')
generated = custom_target('schema',
  output: ['schema.h', 'schema.c', 'handlers.h', 'handlers.c'],
  command: [generate, '@OUTPUT@'],
  depend_files: schema_files)
handlers_source = generated[3]

# The tables, the codec and the file formats, for the daemon and the tools.
schema_lib = static_library('schema', generated[0], generated[1],
  'bank.c', 'cue_check.c', 'decode.c', 'effect_check.c', 'phrase.c', 'encode.c', 'json_edit.c', 'json_read.c', 'json_write.c',
  'structs.c', 'table.c',
  dependencies: [protocol_dep, math_dep, dependency('jansson', version: '>= 2.14')])
schema_dep = declare_dependency(link_with: schema_lib, sources: [generated[0], generated[2]],
  dependencies: protocol_dep)
