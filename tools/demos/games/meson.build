games_lib = static_library('games', 'game.c', 'keys.c', 'options.c', 'synth.c', 'walker.c',
  include_directories: server_includes, dependencies: [pinna_dep, platform_dep])

foreach name, sources : {
  'catch': ['catch.c'],
  'crossing': ['crossing.c'],
  'phone': ['phone.c', 'phone_levels.c'],
}
  executable('pinna-' + name, sources, link_with: games_lib, include_directories: server_includes,
    dependencies: [pinna_dep, platform_dep, program_dep, math_dep])
endforeach
