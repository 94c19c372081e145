-- Plays examples/love against a stand-in for LÖVE that keeps what is printed and the number of figures drawn.
local support = require "spec.support"

insulate("the LÖVE game", function()
  local held, mouse, text, figures = {}, { 0, 0 }, "", 0
  local path, cpath = package.path, package.cpath
  local function nothing() end
  local function same_point(_, x, y) return x, y end

  local graphics = {
    getDimensions = function() return 1088, 420 end,
    transformPoint = function(x, y) return x, y end,
    print = function(line) text = text .. line .. "\n" end,
    polygon = function() figures = figures + 1 end,
  }
  local love = {
    filesystem = { getSource = function() return "examples/love" end },
    graphics = setmetatable(graphics, { __index = function() return nothing end }),
    keyboard = { isDown = function(key) return held[key] == true end },
    math = { newTransform = function() return { inverseTransformPoint = same_point } end },
    mouse = { getPosition = function() return support.unpack(mouse) end },
    timer = { getFPS = function() return 60 end },
  }

  local function play(frames)
    for _ = 1, frames do
      love.update(support.DT)
    end
    text, figures = "", 0
    love.draw()
  end

  before_each(function()
    held, _G.love, package.path = {}, love, "examples/love/?.lua;" .. path
    dofile "examples/love/main.lua"
    love.load()
  end)

  after_each(function()
    _G.love, package.path, package.cpath = nil, path, cpath
  end)

  it("runs to the first coin, and restarts", function()
    held.right = true
    play(30)
    assert.matches("Coins 1 of 8", text)
    assert.is_true(figures > 0)
    love.keypressed "r"
    play(0)
    assert.matches("Coins 0 of 8", text)
  end)

  it("drags the crate over the wall, where it is lost once let go", function()
    play(1)
    local bodies = tonumber(text:match "(%d+) bodies")
    love.mousepressed(880, 272, 1)
    mouse = { 880, -200 }
    play(120)
    assert.matches(bodies .. " bodies", text)
    mouse = { 1300, -200 }
    play(120)
    love.mousereleased(1300, -200, 1)
    play(120)
    assert.matches(bodies - 1 .. " bodies", text)
  end)

  it("hides the overlay", function()
    play(1)
    assert.matches("step [%d.,]+ ms", text)
    love.keypressed "tab"
    play(1)
    assert.is_nil(text:find "contacts")
  end)
end)
