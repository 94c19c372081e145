-- Seeded random calls, each made on two physics modules, whose answers must agree.
--
-- A *pair* is one object on both sides. Bodies stay far apart and joints are not stepped, since contacts and joints are
-- solved differently; scenes_against_love.lua compares those.
local support = require "spec.support"

local Session = {}
Session.__index = Session

local function pack(...) return { n = select("#", ...), ... } end

local function is_object(value) return type(value) == "userdata" end

local function shown(values)
  local words = {}
  for i = 1, values.n do
    words[i] = type(values[i]) == "table" and values[i].kind or tostring(values[i])
  end
  return table.concat(words, ", ")
end

function Session:pair_of(theirs, ours)
  local pair = self.by_theirs[theirs]
  if not pair then
    pair = { theirs, ours, kind = ours:type() }
    self.by_theirs[theirs] = pair
  end
  return pair
end

-- LÖVE computes in floats, in metres, so an error is in proportion to the largest number around.
function Session:agree(theirs, ours, scale)
  if type(theirs) ~= type(ours) then return false end
  if type(theirs) == "number" then return math.abs(theirs - ours) <= 2e-4 * scale + 0.02 end
  if is_object(theirs) then return self:pair_of(theirs, ours)[2] == ours and ours:typeOf(theirs:type()) end
  if type(theirs) ~= "table" then return theirs == ours end
  for i = 1, math.max(#theirs, #ours) do
    if not self:agree(theirs[i], ours[i], scale) then return false end
  end
  return true
end

local function invoke(side, target, name, given)
  local own = {}
  for i = 1, given.n do
    own[i] = given[i]
    if type(given[i]) == "table" and given[i].kind then own[i] = given[i][side] end
  end
  if target.kind == "module" then return pack(pcall(target[side][name], unpack(own, 1, given.n))) end
  return pack(pcall(target[side][name], target[side], unpack(own, 1, given.n)))
end

--- Gives the first answer, or nothing if both raise.
function Session:call(target, name, ...)
  local given, scale = pack(...), 0
  local theirs, ours = invoke(1, target, name, given), invoke(2, target, name, given)
  self.called[target.kind .. ":" .. name] = true
  if not (theirs[1] or ours[1]) then
    -- LÖVE is left with half of a mass that it has refused.
    return name == "setMass" and self:call(target, "resetMassData") or nil
  end
  for i = 2, theirs.n do
    if theirs[i] ~= theirs[i] then return nil end -- LÖVE has read memory that it never set
    scale = math.max(scale, type(theirs[i]) == "number" and math.abs(theirs[i]) or 0)
  end
  local agrees = theirs.n == ours.n
  for i = 1, theirs.n do
    agrees = agrees and self:agree(theirs[i], ours[i], scale)
  end
  if not agrees then
    error(
      ("%s:%s(%s) gives %s in LÖVE, and %s here"):format(target.kind, name, shown(given), shown(theirs), shown(ours)),
      0
    )
  end
  return is_object(theirs[2]) and self:pair_of(theirs[2], ours[2]) or theirs[2]
end

function Session:pick(list) return list[math.floor(self.random(1, #list + 1))] end

function Session:whole(low, high) return math.floor(self.random(low, high + 1)) end

-- A letter for each kind of argument.
local ARGUMENTS = {
  x = function(self) return self.random(-80, 80) end,
  X = function(self) return tostring(self:whole(-80, 80)) end,
  s = function(self) return self.random(5, 60) end,
  n = function(self) return -self.random(0, 2) end,
  a = function(self) return self.random(-3, 3) end,
  u = function(self) return self.random(0.05, 1) end,
  b = function(self) return self.random(0, 1) < 0.5 end,
  c = function(self) return self:whole(1, 16) end,
  g = function(self) return self:whole(-3, 3) end,
  i = function(self) return self:whole(1, 2) end,
  m = function(self) return self:whole(0, 65535) end,
  t = function(self) return self:pick { "static", "dynamic", "dynamic", "kinematic" } end,
}

function Session:arguments(letters)
  local values = {}
  for i = 1, #letters do
    values[i] = ARGUMENTS[letters:sub(i, i)](self)
  end
  return unpack(values, 1, #letters)
end

local LIMITS = "setLimitsEnabled:b setLimits:ns setLowerLimit:n setUpperLimit:s areLimitsEnabled getLimits "
  .. "getLowerLimit getUpperLimit getReferenceAngle "
local MOTOR = "setMotorEnabled:b setMotorSpeed:a isMotorEnabled getMotorSpeed "
local TORQUE = "setMaxMotorTorque:s getMaxMotorTorque getMotorTorque:s "
local SPRING = "setFrequency:s setDampingRatio:u getFrequency getDampingRatio "
local EFFORT = "setMaxForce:s setMaxTorque:s getMaxForce getMaxTorque "
local NEIGHBOURS =
  "setNextVertex:xx setPreviousVertex:xx setNextVertex setPreviousVertex getNextVertex getPreviousVertex "

-- By type: "method", or "method:arguments".
local METHODS = {
  Object = "typeOf:t",
  World = "getBodies getBodyCount getJoints getJointCount getGravity setGravity:xx isLocked isDestroyed "
    .. "setSleepingAllowed:b isSleepingAllowed getCallbacks getContactFilter translateOrigin:xx",
  Body = [[
    getX getY getPosition getAngle getTransform setAngle:a getLinearVelocity setLinearVelocity:xX getAngularVelocity
    setAngularVelocity:a getWorldCenter getLocalCenter getMass getInertia getMassData resetMassData
    getAngularDamping setAngularDamping:u getLinearDamping setLinearDamping:u getGravityScale setGravityScale:a
    getType setType:t applyForce:xx applyTorque:x applyLinearImpulse:aa applyAngularImpulse:x getWorldPoint:xx
    getWorldVector:xx getWorldPoints:xxxX getLocalPoint:xx getLocalVector:xx getLocalPoints:xxxx
    getLinearVelocityFromLocalPoint:xx getLinearVelocityFromWorldPoint:xx isBullet setBullet:b isActive setActive:b
    isSleepingAllowed isFixedRotation setFixedRotation:b getWorld getFixtures getJoints isDestroyed setUserData:t
    getUserData setMass:u
  ]],
  Fixture = [[
    getType getBody getShape getFriction setFriction:u getRestitution setRestitution:u getDensity setDensity:u
    isSensor setSensor:b getCategory setCategory:cc getMask setMask:ccc setMask getFilterData setFilterData:mmg
    getGroupIndex setGroupIndex:g getMassData isDestroyed setUserData:x getUserData
  ]],
  Shape = "getType getRadius getChildCount computeMass:u computeAABB:xxai testPoint:aaaxx rayCast:xxxxuaaai",
  CircleShape = "getPoint setPoint:xx setRadius:s",
  PolygonShape = "getPoints validate",
  EdgeShape = NEIGHBOURS .. "getPoints",
  ChainShape = NEIGHBOURS .. "getPoints getVertexCount getPoint:c getChildEdge:i",
  Joint = "getType getBodies getAnchors getCollideConnected getReactionForce:s getReactionTorque:s isDestroyed "
    .. "setUserData:b getUserData",
  DistanceJoint = SPRING .. "setLength:s getLength",
  RopeJoint = "setMaxLength:s getMaxLength",
  PulleyJoint = "getGroundAnchors getLengthA getLengthB getRatio",
  RevoluteJoint = LIMITS .. MOTOR .. TORQUE .. "getJointAngle getJointSpeed",
  PrismaticJoint = LIMITS
    .. MOTOR
    .. "setMaxMotorForce:s getMaxMotorForce getMotorForce:s getAxis getJointTranslation "
    .. "getJointSpeed",
  WheelJoint = MOTOR
    .. TORQUE
    .. "getAxis getJointTranslation getJointSpeed setSpringFrequency:s getSpringFrequency "
    .. "setSpringDampingRatio:u getSpringDampingRatio",
  WeldJoint = SPRING .. "getReferenceAngle",
  FrictionJoint = EFFORT,
  MotorJoint = EFFORT
    .. "setLinearOffset:xx getLinearOffset setAngularOffset:a getAngularOffset setCorrectionFactor:u "
    .. "getCorrectionFactor",
  MouseJoint = SPRING .. "setTarget:xx getTarget setMaxForce:s getMaxForce",
  GearJoint = "setRatio:a getRatio getJoints",
}

local SHAPES = {
  "newCircleShape:s",
  "newCircleShape:xxs",
  "newRectangleShape:ss",
  "newRectangleShape:xxssa",
  "newPolygonShape:xxxxxxxxxx",
  "newEdgeShape:xxxx",
  "newChainShape:bxxxxxxxx",
}

local JOINTS = {
  "newDistanceJoint:xxxxb",
  "newRopeJoint:xxxxs",
  "newPulleyJoint:xxxxxxxxu",
  "newRevoluteJoint:xxb",
  "newRevoluteJoint:xxxxba",
  "newPrismaticJoint:xxaa",
  "newPrismaticJoint:xxxxaaba",
  "newWheelJoint:xxaa",
  "newWheelJoint:xxxxaab",
  "newWeldJoint:xx",
  "newWeldJoint:xxxxba",
  "newFrictionJoint:xxb",
  "newFrictionJoint:xxxx",
  "newMotorJoint",
  "newMotorJoint:ub",
}

local function split(entry) return entry:match "^(%w+):?(%a*)$" end

function Session:call_any(pair)
  if not pair.entries then
    pair.entries = {}
    for kind, entries in pairs(METHODS) do
      for entry in (pair[2]:typeOf(kind) and entries or ""):gmatch "%S+" do
        pair.entries[#pair.entries + 1] = entry
      end
    end
    table.sort(pair.entries)
  end
  local name, letters = split(self:pick(pair.entries))
  self:call(pair, name, self:arguments(letters))
end

function Session:keep(pair)
  self.objects[#self.objects + 1] = pair
  return pair
end

function Session:call_many(count)
  for _ = 1, count do
    local pair = self:pick(self.objects)
    if self:call(pair, pair[2].isDestroyed and "isDestroyed" or "getType") ~= true then self:call_any(pair) end
  end
end

function Session:add_body(place)
  local body = self:keep(self:call(self.module, "newBody", self.world, place * 600, self:arguments "xt"))
  for _ = 1, self:whole(0, 2) do
    local name, letters = split(self:pick(SHAPES))
    local shape = self:keep(self:call(self.module, name, self:arguments(letters)))
    self.fixtures[#self.fixtures + 1] = self:keep(self:call(self.module, "newFixture", body, shape, self:arguments "u"))
  end
  return body
end

function Session:add_joints(bodies)
  local axles = {}
  for i = 2, #bodies do
    local name, letters = split(self:pick(JOINTS))
    local joint = self:keep(self:call(self.module, name, bodies[i - 1], bodies[i], self:arguments(letters)))
    if (name:find "Revolute" or name:find "Prismatic") and bodies[i][1]:getType() == "dynamic" then
      axles[#axles + 1] = joint
    end
  end
  if axles[2] then self:keep(self:call(self.module, "newGearJoint", axles[1], axles[#axles], self:arguments "ub")) end
  local pulled = self:keep(self:call(self.module, "newBody", self.world, 0, 0, "dynamic"))
  self:keep(self:call(self.module, "newMouseJoint", pulled, self:arguments "xx"))
end

function Session:probe_fixtures()
  for _, fixture in ipairs(self.fixtures) do
    local x, y = fixture[1]:getBody():getPosition()
    local dx, dy, ex, ey = self:arguments "xxxx"
    self:call(fixture, "testPoint", x + dx / 2, y + dy / 2)
    self:call(fixture, "rayCast", x + dx, y + dy, x + ex, y + ey, 1, 1)
  end
end

--- Raises at the first disagreement. `called` gains each "Type:method" that was tried.
return function(theirs, ours, seed, called)
  local self = setmetatable({ random = support.random(seed), by_theirs = {}, objects = {}, fixtures = {} }, Session)
  self.module, self.called = { theirs, ours, kind = "module" }, called
  self:call(self.module, "setMeter", self:pick { 30, 64, 100 })
  self.world = self:keep(self:call(self.module, "newWorld", self:arguments "xxb"))
  local bodies = {}
  for i = 1, 5 do
    bodies[i] = self:add_body(i - 3)
  end
  for _ = 1, 3 do
    self:call_many(100)
    self:probe_fixtures()
    for _, body in ipairs(bodies) do -- at the greatest spin, one damps before it limits, and the other after
      if math.abs(body[1]:getAngularVelocity()) > 30 then self:call(body, "setAngularVelocity", 30) end
    end
    self:call(self.world, "update", self.random(0.005, 0.03))
  end
  self:add_joints(bodies)
  self:call_many(400)
  for _, pair in ipairs { self:pick(self.fixtures) or bodies[1], self:keep(self:add_body(3)) } do
    self:call(pair, "destroy")
    self:call_many(30)
  end
end
