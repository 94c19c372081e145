/* r2.load. No script has the new world yet, so no finalizer can change it. */
#include "attachment.h"

#include <math.h>
#include <string.h>

#define ID_LIMIT ((uint64_t)1 << 53)

enum { SAVE = 1, OPTIONS, DECODE, WORLD, DECODED /* a list of what `decode` gave */ };

typedef struct Reader {
  const uint8_t *next;
  size_t left;
  int decoded_count;
} Reader;

static RAISES void fail_damaged(lua_State *L, const char *how) {
  r2i_lua_fail(L, "the save is damaged: its data %s", how);
}

static const uint8_t *take_bytes(lua_State *L, Reader *reader, uint64_t size) {
  if (size > reader->left) fail_damaged(L, "is cut short");
  reader->next += size;
  reader->left -= (size_t)size;
  return reader->next - size;
}

static uint64_t take_number(lua_State *L, Reader *reader, int size) {
  const uint8_t *bytes = take_bytes(L, reader, (uint64_t)size);
  uint64_t value = 0;
  for (int i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
  return value;
}

static void push_string(lua_State *L, Reader *reader) {
  uint64_t size = take_number(L, reader, 8);
  lua_pushlstring(L, (const char *)take_bytes(L, reader, size), (size_t)size);
}

static void push_float(lua_State *L, Reader *reader) {
  uint64_t bits = take_number(L, reader, 8);
  double number = 0;
  memcpy(&number, &bits, sizeof number);
  /* LuaJIT keeps its other types in the bits of a NaN. */
  lua_pushnumber(L, isnan(number) ? (double)NAN : number);
}

static void push_decoded(lua_State *L, Reader *reader) {
  uint64_t place = take_number(L, reader, 8);
  if (place < 1 || place > (uint64_t)reader->decoded_count) fail_damaged(L, "names an encoded value that is not there");
  lua_rawgeti(L, DECODED, (int)place);
}

/* Pushes DECODED. */
static void decode_all(lua_State *L, Reader *reader, uint64_t count) {
  if (count > reader->left / 8) fail_damaged(L, "is cut short");
  if (count > 0 && lua_isnil(L, DECODE))
    r2i_lua_fail(L, "decode is missing, but the save has data that was made with encode");
  lua_newtable(L);
  while ((uint64_t)reader->decoded_count < count) {
    lua_pushvalue(L, DECODE);
    push_string(L, reader);
    lua_call(L, 1, 1);
    lua_rawseti(L, DECODED, ++reader->decoded_count);
  }
}

static void push_value(lua_State *L, Reader *reader) {
  uint64_t tag = take_number(L, reader, 1);
  switch (tag) {
  case TAG_NIL: lua_pushnil(L); break;
  case TAG_FALSE:
  case TAG_TRUE: lua_pushboolean(L, tag == TAG_TRUE); break;
  case TAG_INTEGER: push_int64(L, (int64_t)take_number(L, reader, 8)); break;
  case TAG_FLOAT: push_float(L, reader); break;
  case TAG_STRING: push_string(L, reader); break;
  case TAG_ENCODED: push_decoded(L, reader); break;
  default: fail_damaged(L, "has a value of an unknown type");
  }
}

static bool is_in_use(r2_world *core, uint64_t id) {
  for (Type type = TYPE_BODY; type <= TYPE_JOINT; type++)
    if (r2i_lua_key_of_id(core, type, id)) return true;
  return false;
}

/* Links the tombstone on top to a body, which is older and so has its record by now, unless it has been forgotten. */
static void read_link(lua_State *L, Reader *reader, int slot) {
  uint64_t id = take_number(L, reader, 8);
  if (id >= ID_LIMIT) fail_damaged(L, "has an id out of range");
  r2i_lua_get_record(L, WORLD, id, RECORD_HANDLE);
  const Handle *body = lua_touserdata(L, -1);
  if (body && body->type != TYPE_BODY) fail_damaged(L, "names a body that is something else");
  set_slot(L, -2, slot);
}

static void read_links(lua_State *L, Reader *reader, Type type) {
  if (type == TYPE_BODY) return;
  read_link(L, reader, HANDLE_BODY);
  if (type == TYPE_JOINT) {
    read_link(L, reader, JOINT_B);
  } else {
    push_string(L, reader);
    set_slot(L, -2, HANDLE_LAYER);
  }
}

static void push_tombstone(lua_State *L, r2_world *core, Type type, uint64_t id) {
  if (is_in_use(core, id)) fail_damaged(L, "calls a living object destroyed");
  r2i_lua_add_to_batch(L, id);
  r2i_lua_new_handle(L, WORLD, type)->id = id;
}

static void push_living(lua_State *L, r2_world *core, Type type, uint64_t id) {
  uint64_t key = r2i_lua_key_of_id(core, type, id);
  if (!key) fail_damaged(L, "belongs to an object that is not there");
  r2i_lua_push_handle(L, WORLD, type, (Reference){key, id});
}

static uint64_t read_record(lua_State *L, Reader *reader, r2_world *core, uint64_t previous_id) {
  uint64_t id = take_number(L, reader, 8), kind = take_number(L, reader, 1);
  bool destroyed = kind & KIND_DESTROYED;
  Type type = (Type)(kind & ~(uint64_t)KIND_DESTROYED);
  if (id <= previous_id || id >= ID_LIMIT) fail_damaged(L, "has an id out of order or out of range");
  if (type > TYPE_JOINT) fail_damaged(L, "has an object of an unknown kind");
  (destroyed ? push_tombstone : push_living)(L, core, type, id);
  push_value(L, reader);
  r2i_lua_reserve_records(L, WORLD);
  r2i_lua_store_data(L, WORLD);
  if (destroyed) read_links(L, reader, type);
  lua_pop(L, 1);
  return id;
}

static void read_attachment(lua_State *L, Reader reader, r2_world *core) {
  if (reader.left < 4 || memcmp(take_bytes(L, &reader, 4), ATTACHMENT_MAGIC, 4) != 0)
    r2i_lua_fail(L, "the save has another program's attachment, but must have been made by world:save, or have none");
  uint64_t version = take_number(L, &reader, 4);
  if (version != PLAIN_VERSION && version != ENCODED_VERSION)
    r2i_lua_fail(
        L, "the save's data has version %.0f, but must have version %d or %d: it is damaged, or from a newer release",
        (double)version, PLAIN_VERSION, ENCODED_VERSION);
  decode_all(L, &reader, version == ENCODED_VERSION ? take_number(L, &reader, 8) : 0);
  push_value(L, &reader);
  set_slot(L, WORLD, WORLD_DATA);
  r2i_lua_new_batch(L, 0);
  for (uint64_t id = 0; reader.left > 0;) id = read_record(L, &reader, core, id);
  r2i_lua_add_tombstones(L, WORLD, WORLD_DESTROYED);
}

/* Gives a handle to each of a list, from the one at `first` on. */
static void make_handles(lua_State *L, Type type, Fill *fill, void *context, int first) {
  Buffer *buffer = r2i_lua_gather(L, WORLD, fill, context);
  for (const Reference *object; (object = r2i_lua_take(buffer, sizeof *object));) {
    if (first-- > 0) continue;
    r2i_lua_push_handle(L, WORLD, type, *object);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

/* As in a world built by a script, all but each body's first collider have handles before any checkpoint is made. */
static void make_all_handles(lua_State *L, World *world) {
  Buffer *bodies = r2i_lua_gather(L, WORLD, r2i_lua_fill_world_bodies, world);
  for (const Reference *body; (body = r2i_lua_take(bodies, sizeof *body));) {
    r2i_lua_push_handle(L, WORLD, TYPE_BODY, *body);
    make_handles(L, TYPE_COLLIDER, r2i_lua_fill_colliders, lua_touserdata(L, -1), 1);
    make_handles(L, TYPE_JOINT, r2i_lua_fill_joints, lua_touserdata(L, -1), 0);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

int r2i_lua_load(lua_State *L) {
  static const Option options[] = {{FIELD(r2_load_def, threads, INT)}, {.name = "decode"}, {0}};
  if (lua_type(L, SAVE) != LUA_TSTRING) r2i_lua_fail_value(L, SAVE, named("save"), "a string from world:save");
  fix_arguments(L, OPTIONS);
  r2_load_def def = r2_default_load_def();
  if (lua_isnil(L, OPTIONS)) {
    lua_pushnil(L);
  } else {
    read_options(L, OPTIONS, &(Schema){.options = options}, &def);
    lua_getfield(L, OPTIONS, "decode");
    r2i_lua_check_callback(L, DECODE, named("decode"));
  }
  r2_bytes save, attachment = {0};
  save.data = lua_tolstring(L, SAVE, &save.size);
  World *world = r2i_lua_new_world(L);
  def.allocator = r2i_lua_allocator(world->heap);
  r2_error error;
  check_error(L, r2_world_load(save, &def, &world->core, &attachment, &error), &error);
  r2i_lua_own(L, WORLD, TYPE_WORLD);
  world->version.steps = r2_world_step_count(world->core);
  make_all_handles(L, world);
  if (attachment.size > 0) read_attachment(L, (Reader){attachment.data, attachment.size, 0}, world->core);
  lua_settop(L, WORLD);
  return 1;
}
