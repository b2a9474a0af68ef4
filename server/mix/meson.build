# From the lowest layer to the highest: each folder uses only those before it.
server_sources += files(
  'core/filter.c', 'core/highpass.c', 'core/mailbox.c', 'core/motion.c', 'core/schedule.c',
  'effects/chain.c', 'effects/echo.c', 'effects/reverb.c',
  'effects/chorus.c', 'effects/compressor.c', 'effects/convolution.c', 'effects/drive.c',
  'effects/effect.c', 'effects/eq.c', 'effects/insert_chain.c', 'effects/insert_rack.c',
  'hearing/binaural.c', 'hearing/headphones.c', 'hearing/hearing_stage.c',
  'buses/beat_clock.c', 'buses/bus.c', 'buses/bus_mix.c', 'buses/bypass.c',
  'buses/ducking.c', 'buses/sidechains.c', 'buses/snapshots.c',
  'acoustics/acoustics.c', 'acoustics/decoder.c', 'acoustics/memory.c', 'acoustics/respond.c',
  'acoustics/return.c', 'acoustics/taps.c', 'acoustics/voice.c',
  'voices/cohort.c', 'voices/feed_pacing.c', 'voices/glides.c', 'voices/stream_edges.c',
  'voices/emitter.c', 'voices/lanes.c', 'voices/muffling.c', 'voices/pack.c', 'voices/playing.c',
  'voices/path_gains.c', 'voices/paths.c',
  'voices/reader.c', 'voices/route.c', 'voices/shed.c', 'voices/spatialize.c', 'voices/spread.c', 'voices/voice.c',
  'voices/voice_buffer.c', 'voices/voice_play.c', 'voices/voice_set.c',
  'voices/progress.c', 'voices/queue.c', 'voices/stretch.c',
  'voices/quantized.c', 'voices/sound_field.c', 'voices/sync.c',
  'render/dispatch.c', 'render/meters.c', 'render/mixer.c', 'render/output_capture.c',
  'render/scene.c', 'render/shedder.c', 'render/transforms.c', 'render/zones.c',
  'control/acoustics.c', 'control/bus.c', 'control/emitter.c', 'control/feed.c',
  'control/game_clock.c',
  'control/memory.c', 'control/mixer.c', 'control/output_capture.c', 'control/pack_pool.c',
  'control/readback.c', 'control/returns.c', 'control/scene.c', 'control/send.c',
  'control/inserts.c', 'control/playlist.c', 'control/voice_sends.c', 'control/transforms.c',
  'control/progress.c', 'control/snapshot.c',
  'control/voice.c')

property_structs = custom_target('property_structs',
  output: ['property_structs.h', 'property_structs.c'],
  command: [generate, '@OUTPUT@'], depend_files: schema_files)
server_sources += property_structs
