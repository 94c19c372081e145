-- `require "rigid2d"` in a LÖVE game: loads the library for this machine from native/, beside this file. It works from
-- any working folder. A library cannot be loaded from within a .love or a fused game, so there it is first copied to
-- the game's save folder.
local jit = require "jit"

local folder = debug.getinfo(1, "S").source:match "^@(.*)init%.lua$"
local name = ("%s-%s.%s"):format(jit.os, jit.arch, jit.os == "Windows" and "dll" or "so"):lower()
local path = folder .. "native/" .. name
local files = love and love.filesystem

local function open(location) return package.loadlib(location, "luaopen_rigid2d") end

-- Named by its contents, so that an update never overwrites what a running game has loaded.
local function saved_copy()
  local bytes, data = files.read(path), require "love.data"
  local copy = ("rigid2d-%s-%s"):format(data.encode("string", "hex", data.hash("md5", bytes)), name)
  if files.read(copy) ~= bytes then
    local ok, problem = files.write(copy, bytes)
    if not ok then error(("rigid2d: cannot copy %s to the save folder: %s"):format(name, problem), 0) end
  end
  return files.getRealDirectory(copy) .. "/" .. copy
end

local start, problem
if files and files.getInfo(folder .. "init.lua") then
  if not files.getInfo(path) then
    error(("rigid2d: %s is missing; unzip the archive for %s %s into the game"):format(path, jit.os, jit.arch), 0)
  end
  start = open(files.getRealDirectory(path) .. "/" .. path)
  if not start then
    start, problem = open(saved_copy())
  end
else
  start, problem = open(path)
end
if not start then error(("rigid2d: cannot load %s: %s"):format(path, problem), 0) end
return start "rigid2d"
