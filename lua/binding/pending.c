/* world:pending, and its contacts. A contact owns nothing: it names two colliders and the time when they met. */
#include "handle.h"

typedef struct Contact {
  World *world;
  Reference colliders[2]; /* the lower id first */
  uint64_t since;
  bool is_swapped; /* as the last loop gave it */
} Contact;

enum { CONTACT_WORLD = 1, CONTACT_COLLIDERS /* and the next */, CONTACT_SLOTS = CONTACT_COLLIDERS + 1 };
enum { ANY = -1, MIN_PRUNING_COUNT = 64 };

static r2_pending core_of(const Contact *contact) {
  r2_world *core = contact->world->core;
  const Reference *colliders = contact->colliders;
  return (r2_pending){
      {core, colliders[contact->is_swapped].key}, {core, colliders[!contact->is_swapped].key}, contact->since};
}

/* ---- One Lua value for each. The world is at index 1. ---- */

/* Below 2^31, so that it is an exact number and a quick key in every Lua. */
static int hash_of(const Contact *contact) {
  const uint64_t golden = 0x9E3779B97F4A7C15;
  return (int)(((contact->colliders[0].id * golden + contact->colliders[1].id) * golden + contact->since) * golden >>
               33);
}

static bool is_same(const Contact *a, const Contact *b) {
  return a->colliders[0].key == b->colliders[0].key && a->colliders[1].key == b->colliders[1].key &&
         a->since == b->since;
}

/* Pushes one of the world's two tables, which it makes at first use. */
static void push_table(lua_State *L, int slot) {
  if (get_slot(L, 1, slot) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  if (slot == WORLD_CONTACTS) {
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
  }
  lua_pushvalue(L, -1);
  set_slot(L, 1, slot);
}

/* Lets go of those that have ended, whenever their number has doubled. */
static void prune(lua_State *L, World *world) {
  if (world->kept_contacts < world->pruning_count) return;
  push_table(L, WORLD_KEPT_CONTACTS);
  int kept = 0;
  for (int i = 1; i <= world->kept_contacts; i++) {
    lua_rawgeti(L, -1, i);
    const Contact *contact = lua_touserdata(L, -1);
    if (contact && r2_pending_valid(core_of(contact)))
      lua_rawseti(L, -2, ++kept);
    else
      lua_pop(L, 1);
    if (kept == i) continue;
    lua_pushnil(L);
    lua_rawseti(L, -2, i);
  }
  lua_pop(L, 1);
  world->kept_contacts = kept;
  world->pruning_count = 2 * kept + MIN_PRUNING_COUNT;
}

static void push_new_contact(lua_State *L, const Contact *wanted) {
  Contact *contact = r2i_lua_new(L, TYPE_CONTACT, sizeof *contact, CONTACT_SLOTS);
  *contact = *wanted;
  lua_pushvalue(L, 1);
  set_slot(L, -2, CONTACT_WORLD);
  for (int side = 0; side < 2; side++) {
    r2i_lua_push_handle(L, 1, TYPE_COLLIDER, wanted->colliders[side]);
    set_slot(L, -2, CONTACT_COLLIDERS + side);
  }
  push_table(L, WORLD_KEPT_CONTACTS);
  lua_pushvalue(L, -2);
  lua_rawseti(L, -2, wanted->world->kept_contacts + 1);
  wanted->world->kept_contacts++;
  lua_pop(L, 1);
}

/* A contact whose hash is taken tries the next few places. */
static int push_contact(lua_State *L, const Contact *wanted) {
  enum { PLACES = 3 };
  push_table(L, WORLD_CONTACTS);
  int index = lua_gettop(L), hash = hash_of(wanted), free_place = ANY;
  for (int i = 0; i < PLACES; i++) {
    int place = hash ^ i;
    lua_rawgeti(L, index, place);
    Contact *known = lua_touserdata(L, -1);
    if (known && is_same(known, wanted)) {
      known->is_swapped = wanted->is_swapped;
      return 1;
    }
    lua_pop(L, 1);
    if (!known && free_place == ANY) free_place = place;
  }
  push_new_contact(L, wanted);
  lua_pushvalue(L, -1);
  lua_rawseti(L, index, free_place == ANY ? hash : free_place);
  return 1;
}

/* ---- The loop ---- */

typedef struct Selection {
  World *world;
  int layers[2];
} Selection;

static bool is_on_layers(const Selection *selection, r2_collider a, r2_collider b) {
  for (int side = 0; side < 2; side++) {
    int layer = selection->layers[side];
    if (layer != ANY) r2_collider_layer(side ? b : a, &layer);
    if (layer != selection->layers[side]) return false;
  }
  return true;
}

static void fill_contacts(lua_State *L, Buffer *buffer, void *context) {
  const Selection *selection = context;
  r2_world *core = live_world(L, selection->world);
  const r2_pending *found = NULL;
  int count = 0;
  check_world(L, selection->world, r2_world_pending(core, &found, &count));
  for (; count > 0; count--, found++) {
    bool is_swapped = !is_on_layers(selection, found->a, found->b);
    if (is_swapped && !is_on_layers(selection, found->b, found->a)) continue;
    Contact contact = {
        selection->world,
        {r2i_lua_refer(core, TYPE_COLLIDER, found->a.key), r2i_lua_refer(core, TYPE_COLLIDER, found->b.key)},
        found->since,
        is_swapped};
    r2i_lua_append(buffer, &contact, sizeof contact);
  }
}

/* Passes over those that have ended since the loop began. */
static int next_contact(lua_State *L) {
  Buffer *buffer = r2i_lua_loop_buffer(L);
  for (const Contact *next; buffer && (next = r2i_lua_take(buffer, sizeof *next));) {
    Contact contact = *next;
    r2_pending_state state;
    if (r2_pending_describe(core_of(&contact), &state) != R2_OK) continue;
    push_contact(L, &contact);
    push_number(L, state.separation);
    push_number(L, state.speed);
    return 3 + push_vec(L, state.normal);
  }
  return push_nil(L);
}

int r2i_lua_pending(lua_State *L) {
  Selection selection = {check_self(L), {ANY, ANY}};
  live_world(L, selection.world);
  fix_arguments(L, 3);
  for (int side = 0; side < 2; side++)
    if (!lua_isnil(L, 2 + side))
      selection.layers[side] = r2i_lua_read_layer(L, 2 + side, named(side ? "layer_b" : "layer_a"), selection.world);
  prune(L, selection.world);
  r2i_lua_gather(L, 1, fill_contacts, &selection);
  return r2i_lua_return_loop(L, 1, next_contact);
}

/* ---- Methods ---- */

static void check_contact(lua_State *L, const Contact *self, r2_status status) {
  live_world(L, self->world);
  check_world(L, self->world, status);
}

static int get_collider(lua_State *L) {
  const Contact *self = check_only_self(L);
  get_slot(L, 1, CONTACT_COLLIDERS + ((int)lua_tointeger(L, OWN_VARIANT) ^ self->is_swapped));
  return 1;
}

static int valid(lua_State *L) { return push_flag(L, r2_pending_valid(core_of(check_only_self(L)))); }

static r2_pending_state state_of(lua_State *L) {
  const Contact *self = check_only_self(L);
  r2_pending_state state = {0};
  check_contact(L, self, r2_pending_describe(core_of(self), &state));
  return state;
}

static int is_new(lua_State *L) { return push_flag(L, state_of(L).is_new); }
static int normal(lua_State *L) { return push_vec(L, state_of(L).normal); }
static int separation(lua_State *L) { return push_number(L, state_of(L).separation); }
static int speed(lua_State *L) { return push_number(L, state_of(L).speed); }

static int points(lua_State *L) {
  r2_pending_state state = state_of(L);
  return r2i_lua_push_points(L, state.points, state.point_count);
}

static int impulses(lua_State *L) {
  r2_pending_state state = state_of(L);
  for (int i = 0; i < state.point_count; i++)
    push_vec(L, (r2_vec){state.normal_impulses[i], state.tangent_impulses[i]});
  return 2 * state.point_count;
}

#define CONTACT_PROPERTY(name, Value, kind) \
  static int get_##name(lua_State *L) { \
    const Contact *self = check_only_self(L); \
    Value value = 0; \
    check_contact(L, self, r2_pending_##name(core_of(self), &value)); \
    return push_##kind(L, value); \
  } \
  static int set_##name(lua_State *L) { \
    const Contact *self = check_self(L); \
    Value value = last_##kind(L, 2, #name); \
    check_contact(L, self, r2_pending_set_##name(core_of(self), value)); \
    return 0; \
  }

CONTACT_PROPERTY(enabled, bool, flag)
CONTACT_PROPERTY(friction, double, number)
CONTACT_PROPERTY(restitution, double, number)
CONTACT_PROPERTY(surface_speed, double, number)

static int to_string(lua_State *L) {
  const Contact *self = check_self(L);
  lua_pushfstring(L, "contact%s: %p", r2_pending_valid(core_of(self)) ? "" : " (ended)", (const void *)self);
  return 1;
}

void r2i_lua_define_contact(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      METHOD(valid),
      METHOD(is_new),
      METHOD(normal),
      METHOD(points),
      METHOD(separation),
      METHOD(speed),
      METHOD(impulses),
      GET_AND_SET(enabled),
      GET_AND_SET(friction),
      GET_AND_SET(restitution),
      GET_AND_SET(surface_speed),
      {"__tostring", to_string},
      {0},
  };
  r2i_lua_add_methods(L, type, methods);
  r2i_lua_add_method(L, type, "a", get_collider, 0);
  r2i_lua_add_method(L, type, "b", get_collider, 1);
}
