server_sources += files(
  'acoustics.c', 'bank.c', 'batch.c', 'bus.c', 'call.c', 'call_trace.c', 'capture.c',
  'connection.c', 'contact.c', 'cue.c', 'describe.c', 'device.c', 'dispatch.c', 'emitter.c',
  'engine.c', 'feed.c', 'geometry.c', 'monitor.c', 'profile.c', 'record.c', 'request.c', 'scene.c',
  'group.c', 'session.c', 'snapshot.c', 'sound.c', 'upload.c', 'voice.c')
server_sources += files('playheads.c', 'playlist.c')
