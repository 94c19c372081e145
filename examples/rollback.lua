-- Rollback netcode in small. Two peers each steer a ball, and hear of each other's input late. A peer guesses what it
-- has not heard, and when a guess proves wrong it goes back and plays those frames again. A third joins from a save.
local r2 = require "rigid2d"

local DT, FRAMES, DELAY, JOIN_FRAME = 1 / 60, 300, 6, 150
local WINDOW = DELAY + 2 -- checkpoints that a peer keeps

---@return rigid2d.World
local function make_arena()
  local world = r2.world { gravity = { 0, -10 } }
  world:add_body { type = "static", shape = r2.chain({ -8, 0, 8, 0, 8, 9, -8, 9 }, true) }
  for player = 1, 2 do
    world:add_body { shape = r2.circle(0.6), position = { player * 10 - 15, 0.6 }, density = 3, data = player }
  end
  for i = 0, 11 do
    world:add_body { shape = r2.box(0.6, 0.6), position = { i % 3 * 0.7 - 0.7, 0.3 + math.floor(i / 3) * 0.6 } }
  end
  return world
end

--- What a player holds on a frame: -1, 0 or 1.
---@param player integer
---@param frame integer
---@return integer
local function controller(player, frame) return (math.floor(frame / (17 + 12 * player)) + 2 * player) % 3 - 1 end

---@class Peer
---@field world rigid2d.World
---@field frame integer the next to play
---@field heard table<integer, integer>[] by player, then frame
---@field guessed table<integer, integer>[] likewise: what each frame was last played with
---@field checkpoints rigid2d.Checkpoint[] from before each recent frame
---@field replayed integer
local Peer = {}
Peer.__index = Peer

---@param world rigid2d.World
---@param frame integer
---@return Peer
local function new_peer(world, frame)
  local peer =
    { world = world, frame = frame, heard = { {}, {} }, guessed = { {}, {} }, checkpoints = {}, replayed = 0 }
  return setmetatable(peer, Peer)
end

--- Plays a frame. Whoever has not been heard from is taken to hold what they held.
function Peer:play()
  local frame, slot = self.frame, self.frame % WINDOW
  self.checkpoints[slot] = self.world:checkpoint(self.checkpoints[slot])
  for _, body in ipairs(self.world:bodies()) do
    local player = body:data()
    if player then
      local input = self.heard[player][frame] or self.guessed[player][frame - 1] or 0
      self.guessed[player][frame] = input
      body:add_force(60 * input, 0)
    end
  end
  self.world:step(DT)
  self.frame = frame + 1
end

---@param player integer
---@param frame integer
---@param input integer
function Peer:hear(player, frame, input)
  self.heard[player][frame] = input
  local guess, present = self.guessed[player][frame], self.frame
  if guess == nil or guess == input then return end
  self.world:restore(self.checkpoints[frame % WINDOW])
  self.frame, self.replayed = frame, self.replayed + present - frame
  while self.frame < present do
    self:play()
  end
end

--- A save from before a recent frame.
---@param frame integer
---@return string
function Peer:save_at(frame)
  local present = self.world:checkpoint()
  self.world:restore(self.checkpoints[frame % WINDOW])
  local save = self.world:save()
  self.world:restore(present)
  return save
end

local peers = { new_peer(make_arena(), 1), new_peer(make_arena(), 1) }

for frame = 1, FRAMES + DELAY do
  if frame == JOIN_FRAME then
    local first_unheard = frame - DELAY -- the frames before it rest on no guess
    local save = peers[1]:save_at(first_unheard)
    peers[3] = new_peer(r2.load(save), first_unheard)
    print(("frame %d: peer 3 joins from a save of %d bytes"):format(frame, #save))
  end
  for number, peer in ipairs(peers) do
    for player = 1, 2 do
      local sent = player == number and frame or frame - DELAY
      if sent >= 1 and sent <= FRAMES then peer:hear(player, sent, controller(player, sent)) end
    end
    while peer.frame <= math.min(frame, FRAMES) do
      peer:play()
    end
  end
end

for number, peer in ipairs(peers) do
  print(("peer %d: hash %s, after playing %d frames again"):format(number, peer.world:hash(), peer.replayed))
  assert(peer.world:hash() == peers[1].world:hash(), "the peers have parted")
end
