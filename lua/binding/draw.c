/* Drawing: the core's commands go into a buffer, and only then is the drawer called. */
#include "handle.h"
#include "shape.h"

typedef enum Figure { FIGURE_CIRCLE, FIGURE_POLYGON, FIGURE_LINE, FIGURE_COUNT } Figure;

/* Its points follow it in the buffer. */
typedef struct Command {
  Figure figure;
  r2_style style;
  int point_count;
  double radius, angle;
  Reference collider;
} Command;

/* The stack while the commands are played. */
enum { SELF = 1, DRAWER, OPTIONS, FUNCTIONS, COMMANDS = FUNCTIONS + FIGURE_COUNT };

/* ---- Recording ---- */

static void record(Buffer *buffer, Command command, const r2_vec *points) {
  r2i_lua_append(buffer, &command, sizeof command);
  r2i_lua_append(buffer, points, (size_t)command.point_count * sizeof *points);
}

static void record_circle(void *buffer, r2_vec center, double radius, double angle, r2_style style,
                          r2_collider collider) {
  record(buffer, (Command){FIGURE_CIRCLE, style, 1, radius, angle, {collider.key, 0}}, &center);
}

static void record_polygon(void *buffer, const r2_vec *points, int count, double rounding, r2_style style,
                           r2_collider collider) {
  record(buffer, (Command){FIGURE_POLYGON, style, count, rounding, 0, {collider.key, 0}}, points);
}

static void record_line(void *buffer, r2_vec from, r2_vec to, r2_style style, r2_collider collider) {
  record(buffer, (Command){FIGURE_LINE, style, 2, 0, 0, {collider.key, 0}}, (r2_vec[]){from, to});
}

/* A figure that the drawer has no function for is left out. */
static r2_drawer recorder(lua_State *L, Buffer *buffer) {
  return (r2_drawer){
      .circle = lua_isnil(L, FUNCTIONS + FIGURE_CIRCLE) ? NULL : record_circle,
      .polygon = lua_isnil(L, FUNCTIONS + FIGURE_POLYGON) ? NULL : record_polygon,
      .line = lua_isnil(L, FUNCTIONS + FIGURE_LINE) ? NULL : record_line,
      .context = buffer,
  };
}

/* The core's callbacks may not use the world, so the ids are found afterwards. */
static void find_ids(r2_world *core, Buffer *buffer) {
  for (size_t position = 0; position < buffer->size;) {
    Command *command = (void *)((char *)buffer->bytes + position);
    command->collider = r2i_lua_refer(core, TYPE_COLLIDER, command->collider.key);
    position += sizeof *command + (size_t)command->point_count * sizeof(r2_vec);
  }
}

static void fill_with_world(lua_State *L, Buffer *buffer, void *def) {
  const World *world = lua_touserdata(L, SELF);
  r2_drawer drawer = recorder(L, buffer);
  check_world(L, world, r2_world_draw(live_world(L, world), &drawer, def));
  if (buffer->size <= buffer->capacity) find_ids(world->core, buffer);
}

static void fill_with_shape(lua_State *L, Buffer *buffer, void *transform) {
  r2_drawer drawer = recorder(L, buffer);
  r2_error error;
  check_error(L, r2_shape_draw(live_shape(L, lua_touserdata(L, SELF)), &drawer, transform, &error), &error);
}

/* ---- Playing ---- */

static void push_arguments(lua_State *L, const Command *command, const r2_vec *points) {
  static const char *const styles[] = {"static", "kinematic", "awake", "asleep", "sensor",
                                       "joint",  "contact",   "aabb",  "center"};
  if (command->figure == FIGURE_POLYGON)
    r2i_lua_push_points(L, points, command->point_count);
  else
    for (int i = 0; i < command->point_count; i++) push_vec(L, points[i]);
  if (command->figure != FIGURE_LINE) lua_pushnumber(L, command->radius);
  if (command->figure == FIGURE_CIRCLE) lua_pushnumber(L, command->angle);
  lua_pushstring(L, styles[command->style]);
  r2i_lua_push_handle(L, SELF, TYPE_COLLIDER, command->collider); /* nil for all of a shape's commands */
}

/* A drawer may yield, and the playing then goes on from here. */
static int play(lua_State *L, int status, lua_KContext context) {
  (void)status;
  Buffer *buffer = lua_touserdata(L, COMMANDS);
  for (const Command *command; (command = r2i_lua_take(buffer, sizeof *command));) {
    lua_pushvalue(L, FUNCTIONS + (int)command->figure);
    push_arguments(L, command, r2i_lua_take(buffer, (size_t)command->point_count * sizeof(r2_vec)));
    call_resumable(L, lua_gettop(L) - COMMANDS - 1, context, play);
  }
  return 0;
}

/* ---- Arguments ---- */

static void push_functions(lua_State *L) {
  static const char *const names[FIGURE_COUNT] = {"circle", "polygon", "line"};
  static const char rule[] = "a table with the functions circle, polygon and line";
  if (!lua_istable(L, DRAWER)) r2i_lua_fail_value(L, DRAWER, named("drawer"), rule);
  fix_arguments(L, OPTIONS);
  bool draws = false;
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    draws |= get_field(L, DRAWER, names[figure]) != LUA_TNIL;
    r2i_lua_check_callback(L, -1, (Name){"drawer", names[figure], 0});
  }
  if (!draws) r2i_lua_fail(L, "drawer has no function to draw with, but must be %s", rule);
}

static r2_aabb read_view(lua_State *L, int index) {
  Name name = named("view");
  int length = r2i_lua_read_length(L, index, name, "{ x1, y1, x2, y2 }");
  if (length != 4) r2i_lua_fail(L, "view has %d values, but must be { x1, y1, x2, y2 }", length);
  double numbers[4];
  for (int i = 0; i < 4; i++) {
    lua_rawgeti(L, index, i + 1);
    numbers[i] = read_number(L, -1, item_of(name, i + 1));
    lua_pop(L, 1);
  }
  return (r2_aabb){{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

static r2_draw_def read_def(lua_State *L) {
  static const Option options[] = {
      {FIELD(r2_draw_def, joints, FLAG)},
      {FIELD(r2_draw_def, contacts, FLAG)},
      {FIELD(r2_draw_def, aabbs, FLAG)},
      {FIELD(r2_draw_def, centers, FLAG)},
      {.name = "view"},
      {0},
  };
  r2_draw_def def = r2_default_draw_def();
  if (lua_isnil(L, OPTIONS)) return def;
  read_options(L, OPTIONS, &(Schema){.options = options}, &def);
  def.has_view = get_field(L, OPTIONS, "view") != LUA_TNIL;
  if (def.has_view) def.view = read_view(L, lua_gettop(L));
  lua_pop(L, 1);
  return def;
}

int r2i_lua_draw_world(lua_State *L) {
  live_world(L, check_self(L));
  push_functions(L);
  r2_draw_def def = read_def(L);
  r2i_lua_gather(L, SELF, fill_with_world, &def);
  return play(L, 0, 0);
}

int r2i_lua_draw_shape(lua_State *L) {
  check_self(L);
  push_functions(L);
  r2_transform transform = r2i_lua_read_transform(L, OPTIONS, "transform");
  r2i_lua_gather(L, 0, fill_with_shape, &transform);
  return play(L, 0, 0);
}
