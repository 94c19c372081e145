-- Runs this folder's specs inside LÖVE, where they compare rigid2d.love.physics with the real module. See .ci/love.
local words = love.arg.parseGameArguments(arg)
_G.arg = { [0] = "busted", "--pattern=_against_love", unpack(words) }
-- Busted says that a spec has failed by raising nil.
local ok, problem = pcall(require "busted.runner", { standalone = false })
if problem then io.stderr:write(tostring(problem), "\n") end
os.exit(ok and 0 or 1)
