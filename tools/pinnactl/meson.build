subdir('rooms')
pinnactl_deps = [pinna_static_dep, schema_dep, math_dep, rooms_dep]

pinnactl_sources = files(
  'commands/bank_check.c', 'commands/call.c', 'commands/completion.c', 'commands/cue.c',
  'commands/demo.c', 'commands/demo_desk.c',
  'commands/demo_rooms.c', 'commands/devices.c', 'commands/help.c',
  'commands/list.c', 'commands/manual.c', 'commands/play.c', 'commands/probe.c',
  'commands/record.c', 'commands/replay.c', 'commands/room.c', 'commands/run.c', 'commands/table.c',
  'commands/top.c', 'commands/trace.c', 'commands/track.c', 'commands/tune.c', 'commands/watch.c',
  'commands/wait.c', 'common/endings.c',
  'common/arguments.c', 'common/document.c', 'common/help.c', 'common/loading.c', 'common/output.c',
  'common/output_file.c', '../../server/base/atomic_file.c',
  'common/pairs.c', 'common/radar.c', 'common/session.c', 'common/stage.c', 'common/words.c',
  'rooms/gltf_file.c', 'rooms/level.c', 'rooms/level_assimp.c', 'rooms/level_gltf.c',
  'rooms/level_json.c', 'rooms/level_obj.c', 'rooms/level_read.c', 'rooms/mesh.c',
  'rooms/polygon.c',
  'rooms/plot.c',
  'script/script.c', 'script/split.c',
  'trace/retarget.c', 'trace/trace_assets.c', 'trace/trace_file.c',
  'tune/listening_test.c',
)

pinnactl_lib = static_library('pinnactl', pinnactl_sources, dependencies: pinnactl_deps,
  include_directories: server_includes)
pinnactl_dep = declare_dependency(link_with: pinnactl_lib, dependencies: pinnactl_deps,
  include_directories: include_directories('.'))
pinnactl = executable('pinnactl', 'main.c', dependencies: [pinnactl_dep, program_dep],
  install: true)

if meson.can_run_host_binaries()
  foreach page : ['pinnactl', 'pinnad']
    custom_target(page + '.1', output: page + '.1', command: [pinnactl, 'manual', page],
      capture: true, install: true, install_dir: get_option('mandir') / 'man1')
  endforeach
  custom_target('completion', output: 'pinnactl.bash', command: [pinnactl, 'completion'],
    capture: true, install: true,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions')
endif
