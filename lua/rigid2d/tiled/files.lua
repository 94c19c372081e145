-- Finds a map's files, and turns each into a table.
local check = require "rigid2d.tiled.check"
local xml = require "rigid2d.tiled.xml"

local function decode_json(text)
  local json = check.library("dkjson", "dkjson", "lua-dkjson", "export the map as Lua, with its tilesets embedded")
  local ok, value, stop, problem = pcall(json.decode, text)
  if not ok or problem then check.fail("it is not valid JSON: %s", problem or value) end
  if text:find("%S", stop) then check.fail("it is not valid JSON: text follows its end, at byte %d", stop) end
  return value
end

-- Runs the text with no globals, so that it reaches nothing of the game or the machine.
local function decode_lua(text)
  if text:byte() == 27 then check.fail "it is compiled Lua, but must be the text that Tiled exports" end
  local chunk, problem
  local setfenv = rawget(_G, "setfenv")
  if setfenv then
    chunk, problem = rawget(_G, "loadstring")(text, "=line")
    chunk = chunk and setfenv(chunk, {})
  else
    chunk, problem = load(text, "=line", "t", {})
  end
  if not chunk then check.fail("it is not valid Lua: %s", problem) end
  return check.within("it is not plain data", chunk --[[@as function]])
end

local DECODERS = { lua = decode_lua }
for extension in ("tmx tsx tx xml"):gmatch "%a+" do
  DECODERS[extension] = xml.decode
end
for extension in ("tmj tsj tj json"):gmatch "%a+" do
  DECODERS[extension] = decode_json
end

local function read_with_io(path)
  local file, problem = io.open(path, "rb")
  if not file then return nil, problem end
  local text, why = file:read "*a"
  file:close()
  return text, why
end

---@alias rigid2d.tiled.Read fun(path: string): string?, any

---@class rigid2d.tiled.Files
---@field read rigid2d.tiled.Read
---@field cache table<string, table>
local Files = {}
Files.__index = Files

---@param read? rigid2d.tiled.Read
---@return rigid2d.tiled.Files
function Files.new(read)
  local love = rawget(_G, "love")
  return setmetatable(
    { read = read or love and love.filesystem and love.filesystem.read or read_with_io, cache = {} },
    Files
  )
end

---The path that `name` means in the file `owner`. It has no ".." that can be taken out, as LÖVE refuses those.
---@param owner string
---@param name string
---@return string
function Files.resolve(owner, name)
  owner, name = owner:gsub("\\", "/"), name:gsub("\\", "/")
  local path = (name:find "^/" or name:find "^%a:/") and name or (owner:match "^.*/" or "") .. name
  local parts = {}
  for part in path:gmatch "[^/]+" do
    if part == ".." and parts[1] and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return path:match "^/*" .. table.concat(parts, "/")
end

---The file's table, laid out as in Tiled's JSON or Lua format. It is shared, so leave it unchanged.
---@param path string
---@return table
function Files:open(path)
  if self.cache[path] then return self.cache[path] end
  local decode = check.choice("its extension", (path:match "%.(%w+)$" or ""):lower(), DECODERS)
  local text, problem = self.read(path)
  if type(text) ~= "string" then error("it cannot be read: " .. tostring(problem or "there is no such file"), 0) end
  local value = decode((text:gsub("^\239\187\191", ""))) -- without a byte-order mark
  if type(value) ~= "table" then check.refuse("its content", value, "a table") end
  self.cache[path] = value
  return value
end

return Files
