/* world:explode. */
#include "filter.h"

typedef struct BlastRow {
  Reference body;
  r2_vec point;
  double impulse;
} BlastRow;

typedef struct BlastQuery {
  World *world;
  r2_explosion explosion;
} BlastQuery;

static void fill_hits(lua_State *L, Buffer *buffer, void *context) {
  const BlastQuery *query = context;
  r2_world *core = live_world(L, query->world);
  const r2_blast_hit *hits = NULL;
  int count = 0;
  check_world(L, query->world, r2_world_explode(core, &query->explosion, &hits, &count));
  for (const r2_blast_hit *hit = hits; hit < hits + count; hit++) {
    BlastRow row = {r2i_lua_refer(core, TYPE_BODY, hit->body.key), hit->point, hit->impulse};
    r2i_lua_append(buffer, &row, sizeof row);
  }
}

static void push_records(lua_State *L, Buffer *buffer) {
  lua_createtable(L, (int)(buffer->size / sizeof(BlastRow)), 0);
  int count = 0;
  for (const BlastRow *row; (row = r2i_lua_take(buffer, sizeof *row));) {
    lua_createtable(L, 0, 4);
    r2i_lua_push_handle(L, 1, TYPE_BODY, row->body);
    lua_setfield(L, -2, "body");
    set_number_field(L, "x", row->point.x);
    set_number_field(L, "y", row->point.y);
    set_number_field(L, "impulse", row->impulse);
    lua_rawseti(L, -2, ++count);
  }
}

int r2i_lua_explode(lua_State *L) {
  enum { WORLD = 1, OPTIONS, FILTER };
  static const Option options[] = {
      {FIELD(r2_explosion, position, VEC), .needed_by = 1},
      {FIELD(r2_explosion, radius, NUMBER), .needed_by = 1},
      {FIELD(r2_explosion, impulse, NUMBER), .needed_by = 1},
      {FIELD(r2_explosion, shielding, FLAG)},
      {.name = "filter"},
      {0},
  };
  World *self = check_self(L);
  live_world(L, self);
  fix_arguments(L, OPTIONS);
  r2_explosion explosion = r2_default_explosion();
  read_options(L, OPTIONS, &(Schema){NULL, options, NULL, 1, "an explosion", 0}, &explosion);
  lua_getfield(L, OPTIONS, "filter");
  Filter filter;
  r2i_lua_read_filter(L, FILTER, self, &filter);
  explosion.filter = &filter.core;
  /* The list is made before anything is pushed, so that a lack of memory changes nothing. */
  BlastQuery query = {self, explosion};
  query.explosion.only_lists = true;
  push_records(L, r2i_lua_gather(L, WORLD, fill_hits, &query));
  const r2_blast_hit *hits;
  check_world(L, self, r2_world_explode(live_world(L, self), &explosion, &hits, &(int){0}));
  return 1;
}
