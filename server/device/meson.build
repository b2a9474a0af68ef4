device_libraries = [dependency('portaudio-2.0'), dependency('alsa'), math_dep, protocol_dep,
                    platform_daemon_dep]
device_lib = static_library('device', property_structs[0],
  'catalog.c', 'clock.c', 'converter.c', 'driver.c', 'host_linux.c', 'microphone.c',
  'null_clock.c', 'output.c', 'pacer.c', 'playback.c', 'port.c',
  include_directories: server_includes, dependencies: [device_libraries, dsp_dep])
device_dep = declare_dependency(link_with: device_lib, dependencies: device_libraries)
