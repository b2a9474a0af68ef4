device_libraries = [math_dep, protocol_dep, platform_daemon_dep]
if is_windows
  device_libraries += dependency('portaudio-2.0', version: '>= 19', include_type: 'system')
  host_sources = ['host_windows.c', 'stream_windows.c']
else
  device_libraries += dependency('alsa', version: '>= 1.0.27')
  host_sources = ['host_linux.c', 'pcm_linux.c', 'stream_linux.c']
endif
device_lib = static_library('device', property_structs[0], host_sources,
  'catalog.c', 'clock.c', 'converter.c', 'driver.c', 'microphone.c', 'null_clock.c', 'output.c',
  'pacer.c', 'playback.c', 'port.c',
  include_directories: server_includes, dependencies: [device_libraries, dsp_dep])
device_dep = declare_dependency(link_with: device_lib, dependencies: device_libraries)
