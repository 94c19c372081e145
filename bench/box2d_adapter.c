/* The part of the rigid2d Lua API that the scenes use, on Box2D v3.

   It leaves Box2D's defaults alone, which are also ours: density 1, friction 0.6, 4 substeps. It asks for no events,
   and checks no argument, so that Box2D pays as little as possible for being called from Lua. */
#include <box2d/box2d.h>
#include <lauxlib.h>
#include <math.h>
#include <string.h>

enum { SUBSTEPS = 4 };

typedef struct World {
  b2WorldId id;
  int64_t bytes_before; /* Box2D counts bytes for the whole process */
} World;

typedef struct Shape {
  b2ShapeType type;
  union {
    b2Circle circle;
    b2Capsule capsule;
    b2Polygon polygon;
  };
} Shape;

/* ---- Arguments and results ---- */

static float number_at(lua_State *L, int index) { return (float)lua_tonumber(L, index); }
static b2Vec2 vector_at(lua_State *L, int index) { return (b2Vec2){number_at(L, index), number_at(L, index + 1)}; }
static b2WorldId world_at(lua_State *L, int index) { return ((World *)lua_touserdata(L, index))->id; }
static b2BodyId body_at(lua_State *L, int index) { return *(b2BodyId *)lua_touserdata(L, index); }

/* These read the options, which are the top of the stack. */

static bool push_field(lua_State *L, const char *key) {
  lua_getfield(L, -1, key);
  if (!lua_isnil(L, -1)) return true;
  lua_pop(L, 1);
  return false;
}

static float number_field(lua_State *L, const char *key, float fallback) {
  if (!push_field(L, key)) return fallback;
  float value = number_at(L, -1);
  lua_pop(L, 1);
  return value;
}

static b2Vec2 list_pair(lua_State *L, int first) {
  lua_rawgeti(L, -1, first);
  lua_rawgeti(L, -2, first + 1);
  b2Vec2 pair = vector_at(L, -2);
  lua_pop(L, 2);
  return pair;
}

static bool read_pair(lua_State *L, const char *key, float *first, float *second) {
  if (!push_field(L, key)) return false;
  b2Vec2 pair = list_pair(L, 1);
  *first = pair.x;
  *second = pair.y;
  lua_pop(L, 1);
  return true;
}

static b2Vec2 vector_field(lua_State *L, const char *key) {
  b2Vec2 value = {0, 0};
  read_pair(L, key, &value.x, &value.y);
  return value;
}

static bool read_record(lua_State *L, const char *key, const char *first_key, float *first, const char *second_key,
                        float *second) {
  if (!push_field(L, key)) return false;
  *first = number_field(L, first_key, 0);
  *second = number_field(L, second_key, 0);
  lua_pop(L, 1);
  return true;
}

static void *userdata_field(lua_State *L, const char *key) {
  lua_getfield(L, -1, key);
  void *userdata = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return userdata;
}

static int option_field(lua_State *L, const char *key, const char *fallback, const char *const *options) {
  lua_getfield(L, -1, key);
  int option = luaL_checkoption(L, -1, fallback, options);
  lua_pop(L, 1);
  return option;
}

static int push_vector(lua_State *L, b2Vec2 vector) {
  lua_pushnumber(L, vector.x);
  lua_pushnumber(L, vector.y);
  return 2;
}

static int push_copy(lua_State *L, const void *value, size_t size, const char *class_name) {
  memcpy(lua_newuserdata(L, size), value, size);
  luaL_getmetatable(L, class_name);
  lua_setmetatable(L, -2);
  return 1;
}

/* ---- Shapes ---- */

static int push_shape(lua_State *L, Shape shape) {
  *(Shape *)lua_newuserdata(L, sizeof shape) = shape;
  return 1;
}

static int new_circle(lua_State *L) {
  return push_shape(L, (Shape){b2_circleShape, .circle = {.radius = number_at(L, 1)}});
}

static int new_capsule(lua_State *L) {
  return push_shape(L, (Shape){b2_capsuleShape, .capsule = {vector_at(L, 1), vector_at(L, 3), number_at(L, 5)}});
}

static int new_box(lua_State *L) {
  return push_shape(L, (Shape){b2_polygonShape, .polygon = b2MakeBox(number_at(L, 1) / 2, number_at(L, 2) / 2)});
}

static bool has_item(lua_State *L, int index) {
  lua_rawgeti(L, -1, index);
  bool present = !lua_isnil(L, -1);
  lua_pop(L, 1);
  return present;
}

static int new_polygon(lua_State *L) {
  b2Vec2 points[B2_MAX_POLYGON_VERTICES];
  int count = 0;
  for (; has_item(L, 2 * count + 1); count++) {
    if (count == B2_MAX_POLYGON_VERTICES) return luaL_error(L, "too many points for a Box2D polygon");
    points[count] = list_pair(L, 2 * count + 1);
  }
  b2Hull hull = b2ComputeHull(points, count);
  if (hull.count == 0) return luaL_error(L, "Box2D finds no hull for these points");
  return push_shape(L, (Shape){b2_polygonShape, .polygon = b2MakePolygon(&hull, 0)});
}

/* ---- Bodies ---- */

static void attach_shape(lua_State *L, b2BodyId body) {
  const Shape *shape = userdata_field(L, "shape");
  if (!shape) return;
  b2ShapeDef def = b2DefaultShapeDef();
  def.density = number_field(L, "density", def.density);
  def.material.friction = number_field(L, "friction", def.material.friction);
  def.material.restitution = number_field(L, "restitution", def.material.restitution);
  def.filter.groupIndex = -(int)number_field(L, "group", 0);
  def.enableSensorEvents = def.enableContactEvents = def.enableHitEvents = false;
  def.invokeContactCreation = false; /* static shapes all come before the first step, so they need no scan */
  switch (shape->type) {
  case b2_circleShape: b2CreateCircleShape(body, &def, &shape->circle); break;
  case b2_capsuleShape: b2CreateCapsuleShape(body, &def, &shape->capsule); break;
  default: b2CreatePolygonShape(body, &def, &shape->polygon);
  }
}

static int add_body(lua_State *L) {
  static const char *const types[] = {"static", "kinematic", "dynamic", NULL};
  b2BodyDef def = b2DefaultBodyDef();
  float angle = number_field(L, "angle", 0);
  def.type = (b2BodyType)option_field(L, "type", "dynamic", types);
  def.position = b2ToPos(vector_field(L, "position"));
  def.rotation = (b2Rot){cosf(angle), sinf(angle)};
  def.linearVelocity = vector_field(L, "velocity");
  def.angularVelocity = number_field(L, "angular_velocity", 0);
  b2BodyId body = b2CreateBody(world_at(L, 1), &def);
  attach_shape(L, body);
  return push_copy(L, &body, sizeof body, "box2d.body");
}

static int add_collider(lua_State *L) {
  attach_shape(L, body_at(L, 1));
  return 0;
}

static int destroy_body(lua_State *L) {
  b2DestroyBody(body_at(L, 1));
  return 0;
}

static int position(lua_State *L) { return push_vector(L, b2ToVec2(b2Body_GetPosition(body_at(L, 1)))); }
static int velocity(lua_State *L) { return push_vector(L, b2Body_GetLinearVelocity(body_at(L, 1))); }
static int to_world(lua_State *L) {
  return push_vector(L, b2ToVec2(b2Body_GetWorldPoint(body_at(L, 1), vector_at(L, 2))));
}

static int angle(lua_State *L) {
  lua_pushnumber(L, b2Rot_GetAngle(b2Body_GetRotation(body_at(L, 1))));
  return 1;
}

static int add_force(lua_State *L) {
  b2Body_ApplyForceToCenter(body_at(L, 1), vector_at(L, 2), true);
  return 0;
}

static int add_impulse(lua_State *L) {
  b2Body_ApplyLinearImpulseToCenter(body_at(L, 1), vector_at(L, 2), true);
  return 0;
}

/* ---- Joints ---- */

static b2Transform local_frame(b2BodyId body, b2Vec2 anchor, b2Rot axis) {
  return (b2Transform){b2Body_GetLocalPoint(body, b2ToPos(anchor)), b2InvMulRot(b2Body_GetRotation(body), axis)};
}

static void read_frames(lua_State *L, b2JointDef *def) {
  b2Rot axis = b2Rot_identity;
  b2Vec2 anchor = vector_field(L, "anchor");
  read_pair(L, "axis", &axis.c, &axis.s);
  axis = b2NormalizeRot(axis);
  def->bodyIdA = *(b2BodyId *)userdata_field(L, "a");
  def->bodyIdB = *(b2BodyId *)userdata_field(L, "b");
  def->localFrameA = local_frame(def->bodyIdA, anchor, axis);
  def->localFrameB = local_frame(def->bodyIdB, anchor, axis);
}

static void add_revolute(lua_State *L) {
  b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
  read_frames(L, &def.base);
  def.enableLimit = read_pair(L, "limits", &def.lowerAngle, &def.upperAngle);
  def.enableMotor = read_record(L, "motor", "speed", &def.motorSpeed, "max_torque", &def.maxMotorTorque);
  b2CreateRevoluteJoint(world_at(L, 1), &def);
}

static void add_wheel(lua_State *L) {
  b2WheelJointDef def = b2DefaultWheelJointDef();
  read_frames(L, &def.base);
  def.enableLimit = read_pair(L, "limits", &def.lowerTranslation, &def.upperTranslation);
  def.enableMotor = read_record(L, "motor", "speed", &def.motorSpeed, "max_torque", &def.maxMotorTorque);
  def.enableSpring = read_record(L, "spring", "hertz", &def.hertz, "damping_ratio", &def.dampingRatio);
  b2CreateWheelJoint(world_at(L, 1), &def);
}

static void add_weld(lua_State *L) {
  b2WeldJointDef def = b2DefaultWeldJointDef();
  read_frames(L, &def.base);
  b2CreateWeldJoint(world_at(L, 1), &def);
}

static int add_joint(lua_State *L) {
  static const char *const types[] = {"revolute", "wheel", "weld", NULL};
  static void (*const add[])(lua_State *) = {add_revolute, add_wheel, add_weld};
  add[option_field(L, "type", NULL, types)](L);
  return 0;
}

/* ---- Worlds ---- */

static int new_world(lua_State *L) {
  b2WorldDef def = b2DefaultWorldDef();
  def.gravity = vector_field(L, "gravity");
  def.workerCount = (int)number_field(L, "threads", 1);
  if (push_field(L, "can_sleep")) def.enableSleep = lua_toboolean(L, -1);
  World world = {.bytes_before = b2GetByteCount()};
  world.id = b2CreateWorld(&def);
  return push_copy(L, &world, sizeof world, "box2d.world");
}

static int destroy_world(lua_State *L) {
  b2DestroyWorld(world_at(L, 1));
  return 0;
}

static int step(lua_State *L) {
  b2World_Step(world_at(L, 1), number_at(L, 2), SUBSTEPS);
  return 0;
}

static int raycast(lua_State *L) {
  b2Vec2 from = vector_at(L, 2), path = b2Sub(vector_at(L, 4), from);
  b2RayResult result = b2World_CastRayClosest(world_at(L, 1), b2ToPos(from), path, b2DefaultQueryFilter());
  if (!result.hit) return 0;
  lua_pushinteger(L, result.shapeId.index1);
  push_vector(L, b2ToVec2(result.point));
  push_vector(L, result.normal);
  lua_pushnumber(L, result.fraction);
  return 6;
}

static void set_number(lua_State *L, const char *key, double value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, key);
}

static int stats(lua_State *L) {
  const World *world = lua_touserdata(L, 1);
  lua_newtable(L);
  set_number(L, "awake", b2World_GetAwakeBodyCount(world->id));
  set_number(L, "bytes", (double)(b2GetByteCount() - world->bytes_before));
  return 1;
}

static void push_functions(lua_State *L, const luaL_Reg *functions) {
  lua_newtable(L);
  for (; functions->name; functions++) {
    lua_pushcfunction(L, functions->func);
    lua_setfield(L, -2, functions->name);
  }
}

static void declare_class(lua_State *L, const char *name, const luaL_Reg *methods) {
  luaL_newmetatable(L, name);
  push_functions(L, methods);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

static const luaL_Reg body_methods[] = {
    {"position", position},         {"angle", angle},          {"velocity", velocity},
    {"to_world", to_world},         {"add_force", add_force},  {"add_impulse", add_impulse},
    {"add_collider", add_collider}, {"destroy", destroy_body}, {NULL, NULL}};
static const luaL_Reg world_methods[] = {
    {"add_body", add_body}, {"add_joint", add_joint},   {"step", step}, {"raycast", raycast},
    {"stats", stats},       {"destroy", destroy_world}, {NULL, NULL}};
static const luaL_Reg constructors[] = {{"world", new_world}, {"circle", new_circle},   {"capsule", new_capsule},
                                        {"box", new_box},     {"polygon", new_polygon}, {NULL, NULL}};

__attribute__((visibility("default"))) int luaopen_bench_box2d(lua_State *L) {
  b2Version version = b2GetVersion();
  declare_class(L, "box2d.body", body_methods);
  declare_class(L, "box2d.world", world_methods);
  push_functions(L, constructors);
  lua_pushfstring(L, "%d.%d.%d", version.major, version.minor, version.revision);
  lua_setfield(L, -2, "version");
  return 1;
}
