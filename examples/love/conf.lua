---@diagnostic disable-next-line: duplicate-set-field
function love.conf(settings)
  settings.window.title = "rigid2d platformer"
  settings.window.width, settings.window.height = 1088, 420
  settings.window.resizable = true
  settings.modules.audio, settings.modules.physics = false, false
end
