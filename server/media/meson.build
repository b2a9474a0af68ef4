openmpt_dep = dependency('libopenmpt', version: '>=0.5', required: get_option('openmpt'))
media_libraries = [
  dependency('sndfile', version: '>=1.0.31'),
  dependency('flac', version: '>=1.4'), # for 32 bits
  dependency('wavpack', version: '>=5.0'),
  dependency('vorbisfile', version: '>=1.3'),
  dependency('vorbis', version: '>=1.3'),
  dependency('ogg', version: '>=1.3'),
  dependency('opus', version: '>=1.3'),
  dependency('libmpg123', version: '>=1.26'),
  dependency('soxr', version: '>=0.1.3'),
  dependency('libmysofa', version: '>=1.3'),
  dependency('kissfft-float', version: '>=131'),
  openmpt_dep, platform_daemon_dep]

media_sources = files(
  'ambisonic.c', 'channels.c', 'codec_flac.c', 'codec_mp3.c', 'codec_opus.c', 'codec_wavpack.c',
  'codec_sndfile.c', 'codec_vorbis.c', 'decoder.c', 'file_identity.c',
  'file_writer.c', 'hrtf_analysis.c', 'hrtf_design.c', 'input.c', 'minimum_phase.c', 'mpeg.c',
  'markers.c', 'ogg.c', 'ogg_reader.c',
  'part_reader.c', 'riff.c', 'sndfile_open.c', 'sniff.c', 'sofa.c', 'sound_file.c',
  'tags.c', openmpt_dep.found() ? 'codec_tracker.c' : 'codec_tracker_absent.c')

# The two sides of the boundary between the daemon and its decoder processes.
media_sources += files('decoder_process.c', 'sound_index.c')
media_sources += files('decoder_pool.c', 'decoder_session.c', 'stream_lane.c', 'streamer.c',
  'untrusted_file.c', 'untrusted_sofa.c')

media_lib = static_library('media', media_sources,
  dependencies: [media_libraries, dsp_dep, protocol_dep])
media_dep = declare_dependency(link_with: media_lib,
  dependencies: [media_libraries, dsp_dep, protocol_dep])
