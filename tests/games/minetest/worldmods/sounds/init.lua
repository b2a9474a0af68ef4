-- Holds the player still in an empty world, and plays sounds in a ring around them.
minetest.set_mapgen_setting("mg_name", "singlenode", true)

local function play(player, step)
    local place = vector.new(3 * math.sin(step), 0, 3 * math.cos(step))
    minetest.sound_play("default_chest_open", {pos = player:get_pos() + place, gain = 0.5}, true)
    minetest.after(0.25, play, player, step + 1)
end

minetest.register_on_joinplayer(function(player)
    player:set_physics_override({gravity = 0})
    minetest.after(1, play, player, 0)
end)
