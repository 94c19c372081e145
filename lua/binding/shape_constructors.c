/* The constructors, and r2.shape (the factory), which turns its table into the arguments of one of them. */
#include "shape.h"

#include <stdio.h>

#define POINTS_RULE "a list of points: { x1, y1, x2, y2, ... }, or a list of vectors"

enum { MAX_PARAMETERS = 7 };
/* A type of the factory's that follows those of r2_shape_type. */
enum { ELLIPSE = R2_TILES + 1 };

/* By r2_shape_type. Each list starts with the factory's own key. */
static const Option parameters[][MAX_PARAMETERS + 2] = {
    [R2_CIRCLE] = {{.name = "type"}, {.name = "radius"}},
    [R2_BOX] = {{.name = "type"}, {.name = "width"}, {.name = "height"}, {.name = "rounding"}},
    [R2_POLYGON] = {{.name = "type"}, {.name = "points"}, {.name = "rounding"}},
    [R2_HULL] = {{.name = "type"}, {.name = "points"}},
    [R2_CAPSULE] =
        {{.name = "type"}, {.name = "x1"}, {.name = "y1"}, {.name = "x2"}, {.name = "y2"}, {.name = "radius"}},
    [R2_SEGMENT] = {{.name = "type"}, {.name = "x1"}, {.name = "y1"}, {.name = "x2"}, {.name = "y2"}},
    [R2_OUTLINE] = {{.name = "type"}, {.name = "points"}, {.name = "holes"}},
    [R2_CHAIN] = {{.name = "type"}, {.name = "points"}, {.name = "loop"}},
    [R2_TILES] = {{.name = "type"},
                  {.name = "rows"},
                  {.name = "width"},
                  {.name = "height"},
                  {.name = "solid"},
                  {.name = "cells"},
                  {.name = "columns"},
                  {.name = "shapes"}},
    [ELLIPSE] = {{.name = "type"}, {.name = "width"}, {.name = "height"}},
};

const char *const *r2i_lua_shape_type_names(void) {
  static const char *const names[] = {"circle",  "box",   "polygon", "hull",    "capsule", "segment",
                                      "outline", "chain", "tiles",   "ellipse", NULL};
  return names;
}

static double optional_number(lua_State *L, int index, const char *name, double otherwise) {
  return lua_isnoneornil(L, index) ? otherwise : read_number(L, index, named(name));
}

static double number_at(lua_State *L, int list, Name name, int item) {
  lua_rawgeti(L, list, item);
  double value = read_number(L, -1, item_of(name, item));
  lua_pop(L, 1);
  return value;
}

static r2_vec vec_at(lua_State *L, int list, Name name, int item) {
  lua_rawgeti(L, list, item);
  r2_vec value = r2i_lua_read_vec(L, -1, item_of(name, item));
  lua_pop(L, 1);
  return value;
}

/* Pushes the memory that holds the points. */
static r2_ring read_points(lua_State *L, int list, Name name) {
  int length = r2i_lua_read_length(L, list, name, POINTS_RULE);
  bool flat = get_item(L, list, 1) == LUA_TNUMBER;
  lua_pop(L, 1);
  if (flat && length % 2 != 0)
    r2i_lua_fail(L, "%s has %d numbers, an odd count, but each point needs an x and a y", name.key, length);
  int count = flat ? length / 2 : length;
  r2_vec *points = new_userdata(L, (size_t)count * sizeof *points, 0);
  for (int i = 0; i < count && !flat; i++) points[i] = vec_at(L, list, name, i + 1);
  for (int i = 0; i < count && flat; i++) {
    points[i].x = number_at(L, list, name, 2 * i + 1);
    points[i].y = number_at(L, list, name, 2 * i + 2);
  }
  return (r2_ring){points, count};
}

const r2_ring *r2i_lua_read_rings(lua_State *L, int list, const char *name, int *count) {
  *count = r2i_lua_read_length(L, list, named(name), "a list of point lists");
  r2_ring *rings = new_userdata(L, (size_t)*count * sizeof *rings, 0);
  lua_createtable(L, *count, 0);
  /* Counted as they are read: one long list, repeated, can stand for any number of points. */
  for (int i = 0, total = 0; i < *count; total += rings[i++].count) {
    if (total > R2_MAX_CUT_EDGES) r2i_lua_fail(L, "%s has over %d points, but must have fewer", name, R2_MAX_CUT_EDGES);
    char ring_name[32];
    (void)snprintf(ring_name, sizeof ring_name, "%s[%d]", name, i + 1);
    lua_rawgeti(L, list, i + 1);
    rings[i] = read_points(L, lua_gettop(L), named(ring_name));
    lua_rawseti(L, -3, i + 1);
    lua_pop(L, 1);
  }
  return rings;
}

r2_vec r2i_lua_next_end(lua_State *L, int *next, const char *x, const char *y, const char *name) {
  int type = lua_type(L, *next);
  if (type == LUA_TTABLE || type == LUA_TUSERDATA || type == TYPE_CDATA) return next_vec(L, next, name);
  double first = read_number(L, (*next)++, named(x));
  return (r2_vec){first, read_number(L, (*next)++, named(y))};
}

static void read_segment(lua_State *L, r2_shape_def *def) {
  int next = 1;
  def->start = r2i_lua_next_end(L, &next, "x1", "y1", "start");
  def->end = r2i_lua_next_end(L, &next, "x2", "y2", "end");
  if (def->type == R2_CAPSULE) def->radius = read_number(L, next++, named("radius"));
  no_more_arguments(L, next - 1);
}

static void read_box(lua_State *L, r2_shape_def *def) {
  def->width = read_number(L, 1, named("width"));
  def->height = read_number(L, 2, named("height"));
  def->radius = optional_number(L, 3, "rounding", 0);
  no_more_arguments(L, 3);
}

static void read_point_shape(lua_State *L, r2_shape_def *def) {
  if (!lua_istable(L, 1)) r2i_lua_fail_value(L, 1, named("points"), POINTS_RULE);
  no_more_arguments(L, def->type == R2_HULL ? 1 : 2);
  lua_settop(L, 2);
  r2_ring ring = read_points(L, 1, named("points"));
  def->points = ring.points;
  def->point_count = ring.count;
  if (lua_isnil(L, 2)) return;
  if (def->type == R2_POLYGON) def->radius = read_number(L, 2, named("rounding"));
  if (def->type == R2_OUTLINE) def->holes = r2i_lua_read_rings(L, 2, "holes", &def->hole_count);
  if (def->type == R2_CHAIN) def->loop = read_flag(L, 2, named("loop"));
}

static int construct(lua_State *L, r2_shape_type type) {
  r2_shape_def def = r2_default_shape_def(type);
  switch (type) {
  case R2_CIRCLE: def.radius = last_number(L, 1, "radius"); break;
  case R2_BOX: read_box(L, &def); break;
  case R2_CAPSULE:
  case R2_SEGMENT: read_segment(L, &def); break;
  case R2_TILES: r2i_lua_read_tiles(L, &def); break;
  default: read_point_shape(L, &def); break;
  }
  Shape *shape = r2i_lua_new_shape(L);
  def.allocator = r2i_lua_allocator(r2i_lua_heap(L));
  r2_error error;
  check_error(L, r2_shape_create(&def, &shape->core, &error), &error);
  return r2i_lua_index_shape(L);
}

static int constructor(lua_State *L) {
  r2_shape_type type = (r2_shape_type)lua_tointeger(L, OWN_VARIANT);
  if (type == R2_TILES) no_more_arguments(L, 4); /* the rest are the factory's alone */
  return construct(L, type);
}

static int ellipse(lua_State *L) {
  double width = read_number(L, 1, named("width")), height = last_number(L, 2, "height");
  Shape *shape = r2i_lua_new_shape(L);
  r2_allocator allocator = r2i_lua_allocator(r2i_lua_heap(L));
  r2_error error;
  check_error(L, r2_shape_ellipse(width, height, &allocator, &shape->core, &error), &error);
  return r2i_lua_index_shape(L);
}

static int factory(lua_State *L) {
  if (!lua_istable(L, 1)) r2i_lua_fail_value(L, 1, named("options"), "a table");
  fix_arguments(L, 1);
  lua_getfield(L, 1, "type");
  int type = r2i_lua_read_choice(L, -1, named("type"), r2i_lua_shape_type_names());
  lua_pop(L, 1);
  r2i_lua_check_keys(L, 1, &(Schema){.options = parameters[type]});
  for (const Option *parameter = parameters[type] + 1; parameter->name; parameter++)
    lua_getfield(L, 1, parameter->name);
  lua_remove(L, 1);
  return type == ELLIPSE ? ellipse(L) : construct(L, (r2_shape_type)type);
}

void r2i_lua_add_shape_constructors(lua_State *L) {
  const char *const *names = r2i_lua_shape_type_names();
  for (int type = 0; type < ELLIPSE; type++) r2i_lua_add_function(L, names[type], constructor, type);
  r2i_lua_add_function(L, "ellipse", ellipse, 0);
  r2i_lua_add_function(L, "outlines", r2i_lua_outlines, 0);
  r2i_lua_add_function(L, "shape", factory, 0);
}
