-- A stream, a queue that the game fills, and a filtered source that circles in a reverb.
local circling, queue, piece
local time = 0

local function tone(hertz, seconds)
    local data = love.sound.newSoundData(44100 * seconds, 44100, 16, 1)
    for i = 0, data:getSampleCount() - 1 do
        data:setSample(i, 0.3 * math.sin(2 * math.pi * hertz * i / 44100))
    end
    return data
end

function love.load()
    local stream = love.audio.newSource("tone.mp3", "stream")
    stream:setVolume(0.3)
    stream:play()

    assert(love.audio.setEffect("hall", {type = "reverb", decaytime = 2}))
    circling = love.audio.newSource(tone(700, 1))
    circling:setLooping(true)
    circling:setAttenuationDistances(2, math.huge)
    assert(circling:setFilter({type = "lowpass", highgain = 0.5}))
    assert(circling:setEffect("hall"))
    circling:play()

    piece = tone(300, 0.1)
    queue = love.audio.newQueueableSource(44100, 16, 1, 8)
    queue:setVolume(0.4)
end

function love.update(seconds)
    time = time + seconds
    circling:setPosition(3 * math.sin(2 * time), 0, 3 * math.cos(2 * time))
    circling:setVelocity(6 * math.cos(2 * time), 0, -6 * math.sin(2 * time))
    while queue:getFreeBufferCount() > 0 do queue:queue(piece) end
    queue:play()
    love.timer.sleep(1 / 60)
end
