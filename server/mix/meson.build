server_sources += files(
  'bus.c', 'bus_mix.c', 'command.c', 'command_bus.c', 'command_scene.c', 'command_transforms.c',
  'command_voice.c', 'mailbox.c', 'mixer.c', 'motion.c', 'readback.c', 'scene.c',
  'schedule.c', 'output_capture.c', 'zones.c',
  'hearing/binaural.c', 'hearing/headphones.c', 'hearing/hearing_stage.c',
  'acoustics/acoustics.c', 'acoustics/decoder.c', 'acoustics/respond.c', 'acoustics/taps.c',
  'acoustics/voice.c',
  'voices/emitter.c', 'voices/filter.c', 'voices/pack.c', 'voices/spatialize.c', 'voices/playing.c',
  'voices/reader.c', 'voices/shed.c', 'voices/pack_pool.c', 'voices/voice_buffer.c', 'voices/voice.c',
  'voices/voice_play.c', 'voices/voice_set.c')

property_structs = custom_target('property_structs',
  output: ['property_structs.h', 'property_structs.c'],
  command: [generate, '@OUTPUT@'], depend_files: schema_files)
server_sources += property_structs
