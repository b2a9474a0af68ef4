server_includes = include_directories('.')

# A layer with flags or libraries of its own is a library; the rest add to server_sources.
server_sources = [handlers_source]
foreach layer : ['base', 'settings', 'dsp', 'mix', 'media', 'device', 'acoustics', 'model', 'api',
                 'rpc']
  subdir(layer)
endforeach

server_deps = [dsp_dep, media_dep, device_dep, acoustics_dep, schema_dep, platform_daemon_dep,
  math_dep]
server_lib = static_library('server', server_sources, include_directories: server_includes,
  dependencies: server_deps)
server_dep = declare_dependency(link_with: server_lib, include_directories: server_includes,
  sources: [property_structs[0], property_conversions[0]],
  dependencies: server_deps)
pinnad = executable('pinnad', 'main.c', dependencies: [server_dep, program_dep], install: true)
