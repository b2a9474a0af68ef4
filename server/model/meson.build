server_sources += files(
  'client.c', 'engine.c', 'engine_flush.c', 'handles.c', 'jobs.c', 'object.c', 'outbox.c',
  'paths.c', 'renderer.c', 'registry.c',
  'cues/bank.c', 'cues/bank_apply.c', 'cues/contacts.c', 'cues/cue.c', 'cues/cues.c',
  'cues/cues_describe.c', 'cues/bank_load.c', 'cues/file_watch.c', 'cues/picker.c', 'cues/touch.c',
  'devices/capture.c', 'devices/devices.c', 'devices/new_file.c', 'devices/recording.c',
  'devices/recorder.c',
  'hearing/hearing.c', 'hearing/hrtf_sets.c',
  'acoustics/geometry.c', 'acoustics/acoustics.c', 'acoustics/job.c', 'acoustics/probe.c',
  'acoustics/source.c', 'acoustics/update.c',
  'scenes/bus.c', 'scenes/listener.c', 'scenes/monitors.c', 'scenes/reverb_choice.c',
  'scenes/scene.c', 'scenes/scene_set.c', 'scenes/state_dump.c',
  'sounds/feed.c', 'sounds/sound.c', 'sounds/sound_account.c', 'sounds/sound_load.c',
  'sounds/sound_save.c', 'sounds/sound_store.c',
  'voices/emitter.c', 'voices/explain.c', 'voices/voice_slots.c', 'voices/pose_cache.c',
  'voices/transforms.c', 'voices/voice.c', 'voices/staged_voice.c', 'voices/voice_life.c')

property_conversions = custom_target('property_conversions',
  output: ['property_conversions.h', 'property_conversions.c'],
  command: [generate, '@OUTPUT@'], depend_files: schema_files)
server_sources += property_conversions
