/* Handles and data by id, in a trie of Lua tables that is copied on write (path copying, as in Driscoll, Sarnak,
   Sleator and Tarjan's persistent structures). A checkpoint keeps the root and a restore puts it back, whatever the
   size of the world. Each node bears the world's edition from when it was made; one with an older edition is shared
   with a checkpoint, and is copied before it is changed.

   New nodes come from a stock of spares, so a change allocates nothing. It therefore cannot fail half way, or be
   interrupted by a finalizer. */
#include "world.h"

enum {
  BITS = 5,
  FANOUT = 1 << BITS,
  NODE_EDITION = FANOUT + 1,
  NODE_COUNT,             /* of the children, or of the records in a leaf */
  MAX_DEPTH = 11,         /* ids have 53 bits, and the field takes one more */
  SPARES = 2 * MAX_DEPTH, /* new roots, then a path down */
  STACKED_LEVELS = 4,
  STACK_ROOM = SPARES + 16,
};

static uint64_t place_of(uint64_t id, RecordField field) { return 2 * id + field; }
static int branch(uint64_t place, int level) { return (int)(place >> (BITS * level) & (FANOUT - 1)) + 1; }
static bool within(const World *world, uint64_t place) { return place >> (BITS * world->version.depth) == 0; }

static int64_t node_number(lua_State *L, int node, int item) {
  lua_rawgeti(L, node, item);
  int64_t number = (int64_t)lua_tonumber(L, -1);
  lua_pop(L, 1);
  return number;
}

static void set_node_number(lua_State *L, int item, int64_t number) {
  push_int64(L, number);
  lua_rawseti(L, -2, item);
}

/* Of the node on top. */
static int64_t change_count(lua_State *L, int change) {
  int64_t count = node_number(L, -1, NODE_COUNT) + change;
  set_node_number(L, NODE_COUNT, count);
  return count;
}

/* Pops an empty node into the stock. */
static void keep_spare(lua_State *L, int world_index, World *world) {
  if (world->spare_nodes >= SPARES) {
    lua_pop(L, 1);
    return;
  }
  get_slot(L, world_index, WORLD_SPARE_NODES);
  lua_rawseti(L, -2, 1);
  set_slot(L, world_index, WORLD_SPARE_NODES);
  world->spare_nodes++;
}

static void push_spare(lua_State *L, int world_index, World *world) {
  get_slot(L, world_index, WORLD_SPARE_NODES);
  lua_rawgeti(L, -1, 1);
  set_slot(L, world_index, WORLD_SPARE_NODES);
  world->spare_nodes--;
  lua_pushnil(L);
  lua_rawseti(L, -2, 1);
  set_node_number(L, NODE_EDITION, world->edition);
  set_node_number(L, NODE_COUNT, 0);
}

void r2i_lua_reserve_records(lua_State *L, int world_index) {
  World *world = lua_touserdata(L, world_index);
  luaL_checkstack(L, STACK_ROOM, "rigid2d");
  /* They wait on the stack, where a finalizer cannot use them up. */
  int made = 0;
  for (; world->spare_nodes + made < SPARES; made++) lua_createtable(L, NODE_COUNT, 0);
  while (made-- > 0) keep_spare(L, world_index, world);
}

int r2i_lua_get_record(lua_State *L, int world_index, uint64_t id, RecordField field) {
  const World *world = lua_touserdata(L, world_index);
  uint64_t place = place_of(id, field);
  if (!within(world, place)) return lua_pushnil(L), LUA_TNIL;
  int type = get_slot(L, world_index, WORLD_RECORDS), nodes = 0;
  /* The last few nodes are popped together, which saves calls, and takes little of the stack. */
  for (int level = world->version.depth - 1; level >= 0 && type != LUA_TNIL; level--) {
    type = get_item(L, -1, branch(place, level));
    if (level < STACKED_LEVELS)
      nodes++;
    else
      lua_replace(L, -2);
  }
  if (nodes == 0) return type;
  lua_replace(L, -1 - nodes);
  lua_pop(L, nodes - 1);
  return type;
}

/* Replaces the node on top, which may be nil or shared, with one that may be changed. */
static void own_node(lua_State *L, int world_index, World *world) {
  bool exists = !lua_isnil(L, -1);
  if (exists && node_number(L, -1, NODE_EDITION) == world->edition) return;
  push_spare(L, world_index, world);
  for (int item = 1; exists && item <= NODE_COUNT; item++) {
    if (item == NODE_EDITION) continue;
    lua_rawgeti(L, -2, item);
    lua_rawseti(L, -2, item);
  }
  lua_replace(L, -2);
}

/* Pushes each node from the root to the leaf, all of which may be changed. */
static void push_owned_path(lua_State *L, int world_index, World *world, uint64_t place) {
  get_slot(L, world_index, WORLD_RECORDS);
  own_node(L, world_index, world);
  lua_pushvalue(L, -1);
  set_slot(L, world_index, WORLD_RECORDS);
  for (int level = world->version.depth - 1; level > 0; level--) {
    if (get_item(L, -1, branch(place, level)) == LUA_TNIL) {
      lua_pop(L, 1);
      change_count(L, 1);
      lua_pushnil(L);
    }
    own_node(L, world_index, world);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, branch(place, level));
  }
}

/* Pushes the leaf, which may be changed, and perhaps others below it on the stack. A leaf that is not shared has no
   shared node above it, so most changes need only read the path. */
static void push_owned_leaf(lua_State *L, int world_index, World *world, uint64_t place) {
  int top = lua_gettop(L), type = get_slot(L, world_index, WORLD_RECORDS);
  for (int level = world->version.depth - 1; level > 0 && type != LUA_TNIL; level--)
    type = get_item(L, -1, branch(place, level));
  if (type != LUA_TNIL && node_number(L, -1, NODE_EDITION) == world->edition) return;
  lua_settop(L, top);
  push_owned_path(L, world_index, world, place);
}

static void deepen(lua_State *L, int world_index, World *world) {
  world->version.depth++;
  if (get_slot(L, world_index, WORLD_RECORDS) != LUA_TNIL) {
    push_spare(L, world_index, world);
    change_count(L, 1);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, 1);
    set_slot(L, world_index, WORLD_RECORDS);
  }
  lua_pop(L, 1);
}

void r2i_lua_set_record(lua_State *L, int world_index, uint64_t id) {
  World *world = lua_touserdata(L, world_index);
  uint64_t place = place_of(id, RECORD_HANDLE);
  int handle = lua_gettop(L) - 1, item = branch(place, 0);
  while (!within(world, place_of(id, RECORD_DATA))) deepen(L, world_index, world);
  push_owned_leaf(L, world_index, world, place);
  bool is_new = get_item(L, -1, item) == LUA_TNIL;
  lua_pop(L, 1);
  change_count(L, is_new);
  for (int field = RECORD_HANDLE; field <= RECORD_DATA; field++) {
    lua_pushvalue(L, handle + field);
    lua_rawseti(L, -2, item + field);
  }
  lua_settop(L, handle - 1);
}

bool r2i_lua_remove_record(lua_State *L, int world_index, uint64_t id) {
  World *world = lua_touserdata(L, world_index);
  if (world->spare_nodes < world->version.depth || !lua_checkstack(L, STACK_ROOM)) return false;
  uint64_t place = place_of(id, RECORD_HANDLE);
  int top = lua_gettop(L);
  push_owned_path(L, world_index, world, place);
  lua_pushnil(L);
  lua_rawseti(L, -2, branch(place, 0) + RECORD_DATA);
  for (int level = 0;; level++) {
    lua_pushnil(L);
    lua_rawseti(L, -2, branch(place, level));
    if (change_count(L, -1) > 0 || level == world->version.depth - 1) break;
    keep_spare(L, world_index, world);
  }
  lua_settop(L, top);
  return true;
}

/* Visits below the node on top. It recurses MAX_DEPTH deep at most. */
static void visit_node(lua_State *L, int level, void (*visit)(lua_State *L, void *context), void *context) {
  int node = lua_gettop(L);
  for (int item = 1; item <= FANOUT; item += level > 0 ? 1 : 2) {
    bool found = get_item(L, node, item) != LUA_TNIL;
    if (found && level > 0) visit_node(L, level - 1, visit, context);
    if (found && level == 0) {
      lua_rawgeti(L, node, item + RECORD_DATA);
      visit(L, context);
    }
    lua_settop(L, node);
  }
}

void r2i_lua_each_record(lua_State *L, int world_index, void (*visit)(lua_State *L, void *context), void *context) {
  const World *world = lua_touserdata(L, world_index);
  luaL_checkstack(L, STACK_ROOM, "rigid2d");
  if (get_slot(L, world_index, WORLD_RECORDS) != LUA_TNIL) visit_node(L, world->version.depth - 1, visit, context);
  lua_pop(L, 1);
}
