subdir('core')

server_sources += files(
  'core/client.c', 'core/command_queue.c', 'core/core.c', 'core/handles.c', 'core/jobs.c',
  'core/outbox.c', 'core/paths.c', 'core/registry.c', 'core/scheduled.c', 'core/workers.c',
  'scenes/bus.c', 'scenes/games.c', 'scenes/listener.c', 'scenes/membership.c',
  'scenes/group.c', 'scenes/effect_list.c', 'scenes/object.c', 'scenes/parameters.c',
  'scenes/reverb_choice.c', 'scenes/scene.c', 'scenes/scene_life.c', 'scenes/scene_set.c',
  'scenes/tempo.c',
  'sounds/feed.c', 'sounds/feed_sound.c', 'sounds/sound.c', 'sounds/sound_account.c',
  'sounds/sound_load.c', 'sounds/sound_save.c', 'sounds/sound_store.c', 'sounds/responses.c',
  'voices/emitter.c', 'voices/pose_cache.c', 'voices/staged_voice.c', 'voices/transforms.c',
  'voices/voice.c', 'voices/voice_end.c', 'voices/voice_pool.c', 'voices/voice_set.c',
  'voices/chain.c', 'voices/voice_start.c', 'voices/voice_stealing.c',
  'monitors/monitors.c', 'monitors/state_dump.c',
  'cues/bank.c', 'cues/bank_apply.c', 'cues/bank_load.c', 'cues/contacts.c', 'cues/cue.c',
  'cues/cues.c', 'cues/cues_module.c', 'cues/file_watch.c', 'cues/picker.c', 'cues/manifold.c',
  'acoustics/acoustics.c', 'acoustics/geometry.c', 'acoustics/job.c', 'acoustics/probe.c',
  'acoustics/simulator.c', 'acoustics/source.c', 'acoustics/state.c', 'acoustics/update.c',
  'hearing/hearing.c', 'hearing/hrtf_sets.c',
  'devices/capture.c', 'devices/devices.c', 'devices/new_file.c', 'devices/recorder.c',
  'devices/recording.c',
  'engine.c', 'exchange.c', 'explain.c', 'renderer.c')
