gameid = minetest
backend = dummy
player_backend = dummy
