function love.conf(settings)
    settings.modules.window = false
    settings.modules.graphics = false
    settings.modules.joystick = false
end
