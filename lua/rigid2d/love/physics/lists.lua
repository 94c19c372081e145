-- The lists of a world and of a body. LÖVE gives them all newest first.
local lists = {}

---A world's bodies or joints, linked through their records so that removing one takes no search.
---@class rigid2d.love.Chain
---@field count integer
---@field newest? table

---@param chain rigid2d.love.Chain
---@param record table
function lists.link(chain, record)
  record.older = chain.newest
  if chain.newest then chain.newest.newer = record end
  chain.newest, chain.count = record, chain.count + 1
end

---@param chain rigid2d.love.Chain
---@param record table
function lists.unlink(chain, record)
  if record.older then record.older.newer = record.newer end
  if record.newer then
    record.newer.older = record.older
  else
    chain.newest = record.older
  end
  chain.count, record.older, record.newer = chain.count - 1, nil, nil
end

local function next_older(chain, record)
  if record then return record.older end
  return chain.newest
end

---The loop may not unlink its record.
---@param chain rigid2d.love.Chain
function lists.each(chain) return next_older, chain end

---@param chain rigid2d.love.Chain
---@return any[]
function lists.linked_proxies(chain)
  local proxies = {}
  for record in lists.each(chain) do
    proxies[#proxies + 1] = record.proxy
  end
  return proxies
end

---@param array rigid2d.love.Record[] oldest first
---@return any[]
function lists.proxies(array)
  local proxies, count = {}, #array
  for i = 1, count do
    proxies[i] = array[count + 1 - i].proxy
  end
  return proxies
end

---@param array any[]
---@param item any
function lists.remove(array, item)
  for i = #array, 1, -1 do
    if array[i] == item then return table.remove(array, i) end
  end
end

---@param array any[]
function lists.clear(array)
  for i = #array, 1, -1 do
    array[i] = nil
  end
end

lists.unpack = rawget(table, "unpack") or rawget(_G, "unpack")

return lists
