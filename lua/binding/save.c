#include "attachment.h"

#include <string.h>

/* With `encode`, ENCODED is a list of its strings, and PLACES a table from each value to its place in that list. */
enum { WORLD = 1, OPTIONS, ENCODE, ENCODED, PLACES };

typedef struct Writer {
  Buffer *buffer;
  bool drop_data;
  size_t attachment_size;
} Writer;

static void put_number(Buffer *buffer, uint64_t value, int size) {
  uint8_t *bytes = r2i_lua_extend(buffer, (size_t)size);
  for (int i = 0; bytes && i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

static void put_string(lua_State *L, Buffer *buffer, int index) {
  size_t size = 0;
  const char *string = lua_tolstring(L, index, &size);
  put_number(buffer, size, 8);
  r2i_lua_append(buffer, string, size);
}

static Tag plain_tag_of(lua_State *L, int index) {
  switch (lua_type(L, index)) {
  case LUA_TBOOLEAN: return lua_toboolean(L, index) ? TAG_TRUE : TAG_FALSE;
  case LUA_TNUMBER: return is_integer(L, index) ? TAG_INTEGER : TAG_FLOAT;
  case LUA_TSTRING: return TAG_STRING;
  default: return TAG_NIL;
  }
}

/* Of the value on top, among the encoded ones; or 0. */
static int place_of(lua_State *L) {
  if (lua_isnil(L, PLACES)) return 0;
  lua_pushvalue(L, -1);
  lua_rawget(L, PLACES);
  int place = (int)lua_tointeger(L, -1);
  lua_pop(L, 1);
  return place;
}

/* Of the value on top. */
static Tag tag_of(lua_State *L) { return place_of(L) ? TAG_ENCODED : plain_tag_of(L, -1); }

/* Of the value on top. One that cannot be saved is written as nil. */
static void put_value(lua_State *L, Buffer *buffer) {
  Tag tag = tag_of(L);
  put_number(buffer, tag, 1);
  if (tag == TAG_ENCODED) put_number(buffer, (uint64_t)place_of(L), 8);
  if (tag == TAG_STRING) put_string(L, buffer, -1);
  if (tag == TAG_INTEGER) put_number(buffer, (uint64_t)lua_tointeger(L, -1), 8);
  if (tag != TAG_FLOAT) return;
  double number = lua_tonumber(L, -1);
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  put_number(buffer, bits, 8);
}

/* Of the value on top. `owner` is NULL for the world. */
static void check_savable(lua_State *L, const Writer *writer, const Handle *owner) {
  const char *rule = lua_isnil(L, ENCODE) ? "must be a string, a number or a boolean; save { drop_data = true } leaves "
                                            "it out, and save { encode = f } keeps it"
                                          : "was set while the world was being saved: encode must not set data";
  if (writer->drop_data || lua_isnil(L, -1) || tag_of(L) != TAG_NIL) return;
  if (!owner) r2i_lua_fail(L, "the data of the world is %s, but %s", r2i_lua_describe(L, -1).text, rule);
  r2i_lua_fail(L, "the data of %s %.0f is %s, but %s", r2i_lua_type_name(owner->type), (double)owner->id,
               r2i_lua_describe(L, -1).text, rule);
}

static void put_link(lua_State *L, Buffer *buffer, int handle_index, int slot) {
  get_slot(L, handle_index, slot);
  const Handle *body = lua_touserdata(L, -1);
  put_number(buffer, body ? body->id : 0, 8);
}

static void put_record(lua_State *L, void *context) {
  const Writer *writer = context;
  int index = lua_gettop(L) - 1;
  const Handle *handle = lua_touserdata(L, index);
  bool alive = r2i_lua_is_alive(handle);
  if (alive) check_savable(L, writer, handle);
  if (alive && tag_of(L) == TAG_NIL) return;
  put_number(writer->buffer, handle->id, 8);
  put_number(writer->buffer, handle->type + (alive ? 0 : KIND_DESTROYED), 1);
  put_value(L, writer->buffer);
  if (alive || handle->type == TYPE_BODY) return;
  put_link(L, writer->buffer, index, HANDLE_BODY);
  if (handle->type == TYPE_JOINT) {
    put_link(L, writer->buffer, index, JOINT_B);
  } else {
    get_slot(L, index, HANDLE_LAYER);
    put_string(L, writer->buffer, -1);
  }
}

static void put_encoded(lua_State *L, Buffer *buffer) {
  int count = lua_isnil(L, ENCODED) ? 0 : (int)lua_rawlen(L, ENCODED);
  put_number(buffer, count > 0 ? ENCODED_VERSION : PLAIN_VERSION, 4);
  if (count > 0) put_number(buffer, (uint64_t)count, 8);
  for (int place = 1; place <= count; place++) {
    lua_rawgeti(L, ENCODED, place);
    put_string(L, buffer, -1);
    lua_pop(L, 1);
  }
}

/* The attachment, then the save that holds it. */
static void fill_save(lua_State *L, Buffer *buffer, void *context) {
  const World *world = lua_touserdata(L, 1);
  r2_world *core = live_world(L, world);
  Writer *writer = context;
  writer->buffer = buffer;
  r2i_lua_append(buffer, ATTACHMENT_MAGIC, 4);
  put_encoded(L, buffer);
  get_slot(L, 1, WORLD_DATA);
  check_savable(L, writer, NULL);
  put_value(L, buffer);
  lua_pop(L, 1);
  r2i_lua_each_record(L, 1, put_record, writer);
  writer->attachment_size = buffer->size;
  if (buffer->size > buffer->capacity) return;
  r2_bytes save;
  check_world(L, world, r2_world_save(core, (r2_bytes){buffer->bytes, buffer->size}, &save));
  r2i_lua_append(buffer, save.data, save.size);
}

/* ---- Encoding. It is done first, since nothing may allocate or run Lua while the records are written. ---- */

/* A list with room for owners and their values, in turn. */
typedef struct Unsavable {
  int list, room, count;
} Unsavable;

/* An owner and its data are on top. */
static void list_unsavable(lua_State *L, void *context) {
  Unsavable *found = context;
  if (lua_isnil(L, -1) || plain_tag_of(L, -1) != TAG_NIL) return;
  found->count += 2;
  for (int i = 0; i < 2 && found->count <= found->room; i++) {
    lua_pushvalue(L, -1 - i);
    lua_rawseti(L, found->list, found->count - i);
  }
}

static Unsavable push_unsavable(lua_State *L) {
  for (Unsavable found = {lua_gettop(L) + 1, 0, 0};; found = (Unsavable){found.list, found.count, 0}) {
    lua_createtable(L, found.room, 0);
    lua_pushvalue(L, WORLD);
    get_slot(L, WORLD, WORLD_DATA);
    list_unsavable(L, &found);
    r2i_lua_each_record(L, WORLD, list_unsavable, &found);
    lua_settop(L, found.list - (found.count > found.room));
    if (found.count <= found.room) return found;
  }
}

/* Of the owner at `index`, with what `encode` gave on top. */
static RAISES void fail_encoding(lua_State *L, int index) {
  Text result = r2i_lua_describe(L, -1);
  if (lua_rawequal(L, index, WORLD))
    r2i_lua_fail(L, "encode gave %s for the data of the world, but must give a string", result.text);
  const Handle *owner = lua_touserdata(L, index);
  r2i_lua_fail(L, "encode gave %s for the data of %s %.0f, but must give a string", result.text,
               r2i_lua_type_name(owner->type), (double)owner->id);
}

static void encode_all(lua_State *L) {
  lua_newtable(L);
  lua_newtable(L);
  Unsavable found = push_unsavable(L);
  for (int i = 1, count = 0; i < found.count; i += 2, lua_settop(L, found.list)) {
    lua_rawgeti(L, found.list, i);
    lua_rawgeti(L, found.list, i + 1);
    if (place_of(L)) continue;
    lua_pushvalue(L, ENCODE);
    lua_pushvalue(L, -2);
    lua_call(L, 1, 1);
    if (lua_type(L, -1) != LUA_TSTRING) fail_encoding(L, found.list + 1);
    lua_rawseti(L, ENCODED, ++count);
    lua_pushinteger(L, count);
    lua_rawset(L, PLACES);
  }
}

int r2i_lua_save(lua_State *L) {
  static const Option options[] = {{FIELD(Writer, drop_data, FLAG)}, {.name = "encode"}, {0}};
  live_world(L, check_self(L));
  fix_arguments(L, 2);
  Writer writer = {0};
  if (lua_isnil(L, OPTIONS)) {
    lua_pushnil(L);
  } else {
    read_options(L, OPTIONS, &(Schema){.options = options}, &writer);
    lua_getfield(L, OPTIONS, "encode");
    r2i_lua_check_callback(L, ENCODE, named("encode"));
  }
  r2i_lua_tidy(L, WORLD);
  if (!lua_isnil(L, ENCODE)) encode_all(L);
  lua_settop(L, PLACES);
  Buffer *buffer = r2i_lua_gather(L, 1, fill_save, &writer);
  lua_pushlstring(L, (const char *)buffer->bytes + writer.attachment_size, buffer->size - writer.attachment_size);
  buffer->lent = false;
  return 1;
}
