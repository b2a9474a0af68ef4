executable('game', 'game.c', 'game_calls.c', 'game_chat.c', 'game_desk.c', 'game_frames.c', 'game_packs.c',
  'game_trouble.c',
  'game_speech.c',
  'game_paths.c', 'game_playlists.c',
  dependencies: [pinna_dep, math_dep, threads_dep])
