executable('relay', 'relay.c', dependencies: cc.find_library('ws2_32'))
executable('game', 'game.c', dependencies: pinna_dep)
