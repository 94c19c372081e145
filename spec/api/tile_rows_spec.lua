-- Tile maps as people save and type them: each form gives the clean map, or an error with row, column and cause.
local r2 = require "rigid2d"
local support = require "spec.support"
local fails = support.fails

local function utf8_of(code)
  local bytes, lead = {}, code < 0x800 and 0xC0 or code < 0x10000 and 0xE0 or 0xF0
  for _ = 1, code < 0x800 and 1 or code < 0x10000 and 2 or 3 do
    table.insert(bytes, 1, 0x80 + code % 64)
    code = math.floor(code / 64)
  end
  return string.char(lead + code, support.unpack(bytes))
end

local MARK, NO_BREAK, SELECTOR = utf8_of(0xFEFF), utf8_of(0xA0), utf8_of(0xFE0F)

--- The solid cells of the first rows and columns, as text.
local function picture(rows, solid)
  local shape, lines = r2.tiles(rows, 1, 1, solid), {}
  for row = 1, 2 do
    lines[row] = ""
    for column = 1, 5 do
      lines[row] = lines[row] .. (shape:contains(column - 0.5, row - 0.5) and "#" or ".")
    end
  end
  return table.concat(lines, "/")
end

local CLEAN = "#.#../.##.."

describe("a row of text", function()
  it("may start with a byte order mark, and end with tabs or a line ending", function()
    for _, solid in ipairs { false, "#", MARK .. "#\r\n", { "#" } } do
      for _, tail in ipairs { "", "\t", "\r", "\r\n", "\t\t\r\n", " \t ", "\r\r\n", "\t\r" } do
        assert.equal(CLEAN, picture({ MARK .. "#.#" .. tail, " ##" .. tail }, solid or nil))
        assert.equal(CLEAN, picture({ "#.#" .. tail, MARK .. " ##" }, solid or nil))
      end
    end
  end)

  it("may have any kind of space", function()
    for _, code in ipairs { 0xA0, 0x2002, 0x2003, 0x2007, 0x2009, 0x202F, 0x3000 } do
      local space = utf8_of(code)
      assert.equal(CLEAN, picture { "#" .. space .. "#" .. space, space .. "##" })
      assert.equal(CLEAN, picture({ " x ", "x" .. space .. " " }, " "))
    end
  end)

  it("skips variation selectors and whatever else has no width", function()
    for _, code in ipairs { 0xFE0F, 0xFE0E, 0x200B, 0x200E, 0x202A, 0x2060, 0xAD, 0xFEFF, 0xE0100 } do
      local mark = utf8_of(code)
      assert.equal(CLEAN, picture { "⬛" .. mark .. ".🧱" .. mark, "." .. mark .. "##" })
    end
    for _, solid in ipairs { "⬛", "⬛" .. SELECTOR, { "⬛" .. SELECTOR } } do
      assert.equal(CLEAN, picture({ "⬛" .. SELECTOR .. "⬜" .. SELECTOR .. "⬛", "⬜⬛⬛" .. SELECTOR }, solid))
    end
  end)

  it("is refused with the place of any control character within it", function()
    for code = 0, 0x9F do
      if code < 0x20 or code >= 0x7F then
        local control = code < 0x80 and string.char(code) or utf8_of(code)
        for _, solid in ipairs { false, "#" } do
          fails(
            function() r2.tiles({ "###", MARK .. "█." .. control .. "#" }, 1, 1, solid or nil) end,
            "r2.tiles: row 2, column 3",
            ("U+%04X"):format(code)
          )
        end
      end
    end
    fails(function() r2.tiles({ "\t#" }, 1) end, "row 1, column 1", "a tab")
    fails(function() r2.tiles({ "##\r##" }, 1) end, "row 1, column 3", "a carriage return")
    fails(function() r2.tiles({ "#\0.\0" }, 1) end, "row 1, column 2", "UTF-16")
  end)

  it("is refused where several characters make one symbol", function()
    for _, code in ipairs { 0x301, 0x200D, 0x20E3, 0x1F3FD, 0x1F1EB } do
      fails(function() r2.tiles({ ".e" .. utf8_of(code) }, 1) end, "row 1, column 3", ("U+%04X"):format(code), "joins")
    end
  end)

  it("is refused in another encoding, unless solid names its bytes", function()
    fails(function() r2.tiles({ "#", "#\160#" }, 1) end, "row 2, column 2", "0xA0", "UTF-8")
    fails(function() r2.tiles({ "\255\254#\0" }, 1) end, "row 1, column 1", "0xFF")
    fails(function() r2.tiles({ "#\226\150" }, 1) end, "row 1, column 2", "0xE2")
    fails(function() r2.tiles({ "#" .. utf8_of(0xFFFD) }, 1) end, "row 1, column 2", "U+FFFD")
    assert.equal(CLEAN, picture({ "\219\176\219\r\n", "\176\219\219" }, "\219"))
    assert.equal(CLEAN, picture({ "\1\0\9", "\0\1\9" }, "\1\9"))
  end)

  it("has digits as characters, which solid may name as numbers", function()
    assert.equal("###../.##..", picture { "101", " 00" })
    for _, solid in ipairs { "1", { 1 }, { "1" } } do
      assert.equal(CLEAN, picture({ "101", "211" }, solid))
    end
  end)
end)

describe("a row that is a list", function()
  it("reads text as the value that it spells", function()
    local empties = { 0, false, "0", "", ".", " ", "0\r", " 0 ", "0.0", "00", "\r", NO_BREAK, MARK .. "0", ".\r" }
    for _, empty in ipairs(empties) do
      for _, full in ipairs { 1, "1", "1\r", " 1", "1.0", MARK .. "1", "1\t" } do
        local rows = { { full, empty, full, empty }, { empty, full, full } }
        assert.equal(CLEAN, picture(rows))
        for _, solid in ipairs { { 1 }, { "1" }, "1", { "1\r" } } do
          assert.equal(CLEAN, picture(rows, solid))
        end
      end
    end
  end)

  it("matches words without their padding", function()
    local rows = { { MARK .. "wall", "grass", "wall\r" }, { "", " rock ", "wall" .. NO_BREAK } }
    assert.equal(CLEAN, picture(rows, { "wall", "rock" }))
  end)

  it("is refused with the place of a control character within a cell", function()
    fails(function() r2.tiles({ { 1 }, { 0, "1\t0" } }, 1) end, "row 2, column 2", "a tab")
    fails(
      function() r2.shape { type = "tiles", cells = { 1, 0, "1\r0", 1 }, columns = 2, width = 1 } end,
      "row 2, column 1: cells[3]",
      "a carriage return"
    )
  end)
end)
