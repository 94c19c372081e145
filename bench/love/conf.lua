---@diagnostic disable-next-line: duplicate-set-field
function love.conf(settings)
  for name in pairs(settings.modules) do
    settings.modules[name] = name == "physics"
  end
end

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message), 2), "\n")
  os.exit(1)
end
