device_libraries = [dependency('alsa', version: '>= 1.0.27'), math_dep, protocol_dep,
                    platform_daemon_dep]
device_lib = static_library('device', property_structs[0],
  'catalog.c', 'clock.c', 'converter.c', 'driver.c', 'host_linux.c', 'microphone.c',
  'null_clock.c', 'output.c', 'pacer.c', 'pcm_linux.c', 'playback.c', 'port.c', 'stream_linux.c',
  include_directories: server_includes, dependencies: [device_libraries, dsp_dep])
device_dep = declare_dependency(link_with: device_lib, dependencies: device_libraries)
