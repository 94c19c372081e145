/* The world's queries. The world is at index 1 throughout. */
#include "filter.h"
#include "shape.h"

typedef struct Query {
  const World *world;
  r2_vec first, second;
  const Shape *shape;
  r2_transform transform;
  Filter filter;
} Query;

typedef struct HitRow {
  Reference collider;
  r2_hit hit;
} HitRow;

static Reference refer(r2_collider collider) { return r2i_lua_refer(collider.world, TYPE_COLLIDER, collider.key); }

static int push_hit(lua_State *L, r2_hit hit) {
  if (!hit.collider.key) return push_nil(L);
  r2i_lua_push_handle(L, 1, TYPE_COLLIDER, refer(hit.collider));
  push_vec(L, hit.point);
  push_vec(L, hit.normal);
  return 5 + push_number(L, hit.fraction);
}

/* `second` is NULL where there is one point. */
static void read_points(lua_State *L, Query *query, const char *first, const char *second) {
  query->world = check_self(L);
  int next = 2;
  query->first = next_vec(L, &next, first);
  if (second) query->second = next_vec(L, &next, second);
  r2i_lua_read_filter(L, next, query->world, &query->filter);
}

static void read_placed_shape(lua_State *L, Query *query, bool moves) {
  query->world = check_self(L);
  query->shape = r2i_lua_read_shape(L, 2, "shape");
  query->transform = r2i_lua_read_transform(L, 3, "transform");
  int next = 4;
  if (moves) query->first = next_vec(L, &next, "motion");
  r2i_lua_read_filter(L, next, query->world, &query->filter);
}

static int raycast(lua_State *L) {
  Query query;
  read_points(L, &query, "from", "to");
  r2_hit hit;
  r2_world *core = live_world(L, query.world);
  check_world(L, query.world, r2_world_raycast(core, query.first, query.second, &query.filter.core, &hit));
  return push_hit(L, hit);
}

static int shapecast(lua_State *L) {
  Query query;
  read_placed_shape(L, &query, true);
  r2_hit hit;
  r2_world *core = live_world(L, query.world);
  const r2_shape *shape = live_shape(L, query.shape);
  check_world(L, query.world, r2_world_shapecast(core, shape, &query.transform, query.first, &query.filter.core, &hit));
  return push_hit(L, hit);
}

static void fill_hits(lua_State *L, Buffer *buffer, void *context) {
  const Query *query = context;
  const r2_hit *hits = NULL;
  int count = 0;
  r2_world *core = live_world(L, query->world);
  check_world(L, query->world,
              r2_world_raycast_all(core, query->first, query->second, &query->filter.core, &hits, &count));
  for (int i = 0; i < count; i++) r2i_lua_append(buffer, &(HitRow){refer(hits[i].collider), hits[i]}, sizeof(HitRow));
}

static void push_hit_record(lua_State *L, const HitRow *row) {
  lua_createtable(L, 0, 6);
  r2i_lua_push_handle(L, 1, TYPE_COLLIDER, row->collider);
  lua_setfield(L, -2, "collider");
  set_number_field(L, "x", row->hit.point.x);
  set_number_field(L, "y", row->hit.point.y);
  set_number_field(L, "nx", row->hit.normal.x);
  set_number_field(L, "ny", row->hit.normal.y);
  set_number_field(L, "fraction", row->hit.fraction);
}

static int raycast_all(lua_State *L) {
  Query query;
  read_points(L, &query, "from", "to");
  Buffer *buffer = r2i_lua_gather(L, 1, fill_hits, &query);
  lua_createtable(L, (int)(buffer->size / sizeof(HitRow)), 0);
  int count = 0;
  for (const HitRow *row; (row = r2i_lua_take(buffer, sizeof *row));) {
    push_hit_record(L, row);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

/* The variants of one method. */
typedef enum Region { REGION_POINT, REGION_BOX, REGION_BOUNDS, REGION_SHAPE } Region;

static r2_status find_overlaps(lua_State *L, const Query *query, const r2_collider **found, int *count) {
  r2_world *core = live_world(L, query->world);
  const r2_filter *filter = &query->filter.core;
  switch ((Region)lua_tointeger(L, OWN_VARIANT)) {
  case REGION_POINT: return r2_world_query_point(core, query->first, filter, found, count);
  case REGION_BOX: return r2_world_query_box(core, (r2_aabb){query->first, query->second}, filter, found, count);
  case REGION_BOUNDS: return r2_world_query_bounds(core, (r2_aabb){query->first, query->second}, filter, found, count);
  default: return r2_world_query_shape(core, live_shape(L, query->shape), &query->transform, filter, found, count);
  }
}

static void fill_overlaps(lua_State *L, Buffer *buffer, void *context) {
  const Query *query = context;
  const r2_collider *colliders = NULL;
  int count = 0;
  check_world(L, query->world, find_overlaps(L, query, &colliders, &count));
  APPEND_REFERENCES(buffer, TYPE_COLLIDER, colliders, count)
}

static int query_region(lua_State *L) {
  Query query;
  switch ((Region)lua_tointeger(L, OWN_VARIANT)) {
  case REGION_POINT: read_points(L, &query, "point", NULL); break;
  case REGION_BOX:
  case REGION_BOUNDS: read_points(L, &query, "corner", "opposite_corner"); break;
  default: read_placed_shape(L, &query, false); break;
  }
  return r2i_lua_push_handles(L, 1, TYPE_COLLIDER, r2i_lua_gather(L, 1, fill_overlaps, &query));
}

static int nearest(lua_State *L) {
  const World *self = check_self(L);
  int next = 2;
  r2_vec point = next_vec(L, &next, "point");
  double max_distance = read_number(L, next, named("max_distance"));
  Filter filter;
  r2i_lua_read_filter(L, next + 1, self, &filter);
  r2_nearest found;
  check_world(L, self, r2_world_nearest(live_world(L, self), point, max_distance, &filter.core, &found));
  if (!found.collider.key) return push_nil(L);
  r2i_lua_push_handle(L, 1, TYPE_COLLIDER, refer(found.collider));
  push_vec(L, found.point);
  return 3 + push_number(L, found.distance);
}

void r2i_lua_add_queries(lua_State *L) {
  static const luaL_Reg methods[] = {METHOD(raycast), METHOD(raycast_all), METHOD(shapecast), METHOD(nearest), {0}};
  r2i_lua_add_methods(L, TYPE_WORLD, methods);
  r2i_lua_add_method(L, TYPE_WORLD, "query_point", query_region, REGION_POINT);
  r2i_lua_add_method(L, TYPE_WORLD, "query_box", query_region, REGION_BOX);
  r2i_lua_add_method(L, TYPE_WORLD, "query_bounds", query_region, REGION_BOUNDS);
  r2i_lua_add_method(L, TYPE_WORLD, "query_shape", query_region, REGION_SHAPE);
}
