local r2 = require "rigid2d"
local support = require "spec.support"
local svg = require "rigid2d.svg"

local function count(text, pattern) return select(2, text:gsub(pattern, "")) end

local function numbers(text)
  local list = {}
  for word in text:gmatch "%-?[%d.]+" do
    list[#list + 1] = tonumber(word)
  end
  return list
end

local function saved(recorder, suffix)
  local name = os.tmpname()
  recorder:save(name .. suffix)
  local file = assert(io.open(name .. suffix, "rb"))
  local contents = file:read "*a"
  file:close()
  os.remove(name .. suffix)
  os.remove(name)
  return contents
end

local function record(world, options, frames, each)
  local recorder = svg.recorder(world, options)
  for frame = 1, frames do
    world:step(1 / 60)
    if each then each(frame) end
    recorder:frame()
  end
  return recorder
end

-- What a browser shows at `time`, a fraction of the loop, for the first animation of this type.
local function play(document, kind, time)
  local element = document:match('<animateTransform[^>]-type="' .. kind .. '"[^>]*>')
  local keys, times = {}, numbers(element:match 'keyTimes="(.-)"' or "")
  for key in element:match('values="(.-)"'):gmatch "[^;]+" do
    keys[#keys + 1] = numbers(key)
  end
  for i = #times + 1, #keys do
    times[i] = (i - 1) / (#keys - 1)
  end
  local i = 1
  while times[i + 1] < time do
    i = i + 1
  end
  local share, from, to = (time - times[i]) / (times[i + 1] - times[i]), keys[i], keys[i + 1]
  return from[1] + (to[1] - from[1]) * share, from[2] and from[2] + (to[2] - from[2]) * share
end

local function refuses(words, action, a, b)
  support.fails(function() action(a, b) end, words)
end

-- One unit is 10 pixels, or 100 of the picture's units.
local TEN_PIXELS_A_UNIT = { view = { 0, 0, 40, 20 }, width = 400 }

local function world_with(shape, gravity)
  local world = r2.world { gravity = { 0, gravity or 0 } }
  return world, world:add_body { shape = shape, position = { 5, 3 }, angle = math.pi / 6 }
end

describe("svg.render", function()
  it(
    "sizes the picture by the view and the width",
    function()
      assert.matches('width="400" height="200" viewBox="0 0 4000 2000"', svg.render(r2.world(), TEN_PIXELS_A_UNIT))
    end
  )

  it("points y up, unless gravity or the caller says otherwise", function()
    local up, down = "translate(500 1700) rotate(-30)", "translate(500 300) rotate(30)"
    assert.matches(up, svg.render(world_with(r2.box(2, 1), -10), TEN_PIXELS_A_UNIT), 1, true)
    assert.matches(down, svg.render(world_with(r2.box(2, 1), 10), TEN_PIXELS_A_UNIT), 1, true)
    local options = { view = { 40, 20, 0, 0 }, width = 400, y_down = false }
    assert.matches(up, svg.render(world_with(r2.box(2, 1), 10), options), 1, true)
  end)

  it("fits the view to the bodies, however far out they are", function()
    local function at(x)
      local world = r2.world()
      world:add_body { shape = r2.box(25, 2), position = { x, x } }
      return svg.render(world, { width = 270 })
    end
    assert.matches('height="40".*translate%(1350 200%)', at(0))
    assert.equal(at(0), at(1e7))
  end)

  it("draws a capsule with its ends bulging outward, either way up", function()
    for _, gravity in ipairs { -10, 10 } do
      local document = svg.render(world_with(r2.capsule(-1, 0, 1, 0, 0.5), gravity), TEN_PIXELS_A_UNIT)
      assert.matches("100 %-50A50 50 0 0 1 100 50", document)
      assert.matches("%-100 50A50 50 0 0 1 %-100 %-50", document)
    end
  end)

  it("defines a shared shape once for each scale", function()
    local world, shape = r2.world(), r2.box(1, 1)
    for i = 1, 6 do
      world:add_body { shape = shape, position = { 3 * i, 0 }, scale = 1 + i % 2 }
    end
    local document = svg.render(world)
    assert.same({ 2, 6 }, { count(document, "<g id="), count(document, "<use ") })
  end)

  it("leaves out the part of a level that is out of view", function()
    local world = r2.world()
    world:add_body { type = "static", shape = r2.tiles({ ("#..."):rep(500) }, 1) }
    assert.equal(500, count(svg.render(world), "Z"))
    assert.equal(10, count(svg.render(world, { view = { -1, -1, 38.5, 5 } }), "Z"))
  end)

  it("draws overlays only when asked", function()
    local world = world_with(r2.box(1, 1))
    assert.equal(0, count(svg.render(world), 'fill="none"'))
    assert.equal(2, count(svg.render(world, { aabbs = true, centers = true }), 'fill="none"'))
  end)

  it("keeps a title and data as text", function()
    local world, body = world_with(r2.circle(1))
    body:set_data 'é<b>"\0\255\237\160\128%1'
    local document = svg.render(world, { title = "</svg><script>&" })
    assert.matches("<title>&lt;/svg&gt;&lt;script&gt;&amp;</title>", document, 1, true)
    assert.matches("<title>é&lt;b&gt;&quot;���%1</title>", document, 1, true)
    assert.equal(0, count(document, "<script"))
  end)

  it("refuses bad arguments", function()
    local world, body = world_with(r2.circle(1))
    refuses("svg.render: world must be a world, got nil", svg.render)
    refuses("svg.render: world must be a world", svg.render, body)
    refuses("options must be a table, got 3", svg.render, world, 3)
    refuses('unknown option "widht"; the options are aabbs,', svg.render, world, { widht = 3 })
    refuses("width must be a whole number from 1 to 100000, got 0", svg.render, world, { width = 0 })
    refuses("view must be { x1, y1, x2, y2 }", svg.render, world, { view = { 0, 0, 0, 1 } })
    refuses("view must be { x1, y1, x2, y2 }", svg.render, world, { view = { 0, 0, 0 / 0, 1 } })
    refuses("joints must be true or false, got 1", svg.render, world, { joints = 1 })
    world:destroy()
    refuses("svg.render: the world was destroyed", svg.render, world)
  end)
end)

describe("recorder:frame", function()
  it("follows a body to within half a pixel, with few keys", function()
    local world, body = world_with(r2.box(2, 1), -10)
    local poses = {}
    body:set_velocity(10, 12)
    body:set_angular_velocity(7)
    body:set_angular_damping(1)
    local document = saved(record(world, TEN_PIXELS_A_UNIT, 120, function(i) poses[i] = { body:pose() } end), ".svg")
    for frame, pose in ipairs(poses) do
      local x, y = play(document, "translate", (frame - 1) / 120)
      assert.near(pose[1] * 100, x, 5)
      assert.near(2000 - pose[2] * 100, y, 5)
      assert.near(-math.deg(pose[3]), (play(document, "rotate", (frame - 1) / 120)), math.deg(5 / 112))
    end
    assert.matches('dur="2s"', document)
    assert.is_true(count(document, ";") < 120)
  end)

  it("shows a body only while it exists", function()
    local world, body = r2.world(), nil
    local document = saved(
      record(world, TEN_PIXELS_A_UNIT, 10, function(frame)
        if frame == 4 then body = world:add_body { shape = r2.circle(1) } end
        if frame == 8 then body:destroy() end
      end),
      ".svg"
    )
    assert.matches(
      'attributeName="opacity" calcMode="discrete" values="0;1;0" keyTimes="0;0.25;0.65"',
      document,
      1,
      true
    )
  end)

  it("notices a new shape, a new scale and a moved wall", function()
    local world, body = world_with(r2.circle(1))
    local wall = world:add_body { type = "static", shape = r2.box(1, 1), position = { 20, 5 } }
    local document = saved(
      record(world, TEN_PIXELS_A_UNIT, 10, function(frame)
        if frame == 3 then body:collider():set_shape(r2.box(1, 1)) end
        if frame == 5 then body:set_scale(2) end
        if frame == 7 then wall:set_position(30, 5) end
      end),
      ".svg"
    )
    assert.same({ 3, 5 }, { count(document, "<g id="), count(document, "<g color=") })
  end)

  it("does not follow what falls off the level", function()
    local world = world_with(r2.circle(1), -10)
    world:add_body { type = "static", shape = r2.box(20, 1), position = { 20, 0 } }
    assert.is_true(tonumber(saved(record(world, nil, 600), ".svg"):match 'height="(%d+)"') < 600)
  end)

  it("refuses a missing recorder and a destroyed world", function()
    local world = r2.world()
    local recorder = svg.recorder(world)
    refuses("recorder:frame: it needs its recorder; call it with ':'", recorder.frame)
    world:destroy()
    refuses("recorder:frame: the world was destroyed", recorder.frame, recorder)
  end)
end)

describe("recorder:save", function()
  it("writes a page that holds the animation and needs nothing else", function()
    local recorder = record(world_with(r2.circle(1), -10), { title = "{{svg}}</title>", fps = 20 }, 30)
    local page = saved(recorder, ".html")
    assert.matches(saved(recorder, ".svg"), page, 1, true)
    assert.matches("<title>{{svg}}&lt;/title&gt;</title>", page, 1, true)
    assert.matches("frames = 29 + 1, frameTime = 1.5 / frames", page, 1, true)
    assert.same({ 0, 0 }, { count(page, "src="), count(page, 'href="[^#]') })
  end)

  it("grows with the frames that matter, not with those at rest", function()
    local world = world_with(r2.box(1, 1), -10)
    world:add_body { type = "static", shape = r2.box(40, 1) }
    local short = #saved(record(world, nil, 300), ".svg")
    assert.is_true(#saved(record(world, nil, 3000), ".svg") < short)
  end)

  it("writes the same under a locale with a decimal comma", function()
    local recorder = record(world_with(r2.circle(1), -10), nil, 25)
    local plain = saved(recorder, ".html")
    if not os.setlocale("de_DE.UTF-8", "numeric") then return pending "the de_DE.UTF-8 locale is not installed" end
    finally(function() os.setlocale("C", "numeric") end)
    assert.equal(plain, saved(recorder, ".html"))
  end)

  it("refuses a bad path and an empty recording", function()
    local recorder = svg.recorder(r2.world())
    refuses("nothing was recorded; call frame() first", recorder.save, recorder, "empty.svg")
    recorder:frame()
    refuses('path must end in .svg or .html, got "film.gif"', recorder.save, recorder, "film.gif")
    refuses("recorder:save: cannot write no/such/folder.svg", recorder.save, recorder, "no/such/folder.svg")
  end)
end)

describe("recorder:render", function()
  it("gives what save writes, without io", function()
    local world = r2.world { gravity = { 0, -10 } }
    world:add_body { shape = r2.circle(1) }
    local recorder = svg.recorder(world)
    support.fails(function() recorder:render "svg" end, "recorder:render", "nothing was recorded")
    support.run(world, 0.1, function() recorder:frame() end)
    for _, format in ipairs { "svg", "html" } do
      local stem = os.tmpname()
      recorder:save(stem .. "." .. format)
      local file = assert(io.open(stem .. "." .. format, "rb"))
      local written = file:read "*a"
      file:close()
      os.remove(stem .. "." .. format)
      os.remove(stem)
      assert.equal(written, recorder:render(format))
      assert.equal(format == "html", written:find "<script" ~= nil)
    end
    support.fails(function() recorder:render "png" end, 'format must be "svg" or "html", got "png"')
  end)
end)
