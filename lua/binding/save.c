#include "attachment.h"

#include <string.h>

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

static Tag tag_of(lua_State *L, int index) {
  switch (lua_type(L, index)) {
  case LUA_TBOOLEAN: return lua_toboolean(L, index) ? TAG_TRUE : TAG_FALSE;
  case LUA_TNUMBER: return is_integer(L, index) ? TAG_INTEGER : TAG_FLOAT;
  case LUA_TSTRING: return TAG_STRING;
  default: return TAG_NIL;
  }
}

/* Of the value on top. One that cannot be saved is written as nil. */
static void put_value(lua_State *L, Buffer *buffer) {
  Tag tag = tag_of(L, -1);
  put_number(buffer, tag, 1);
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
  static const char rule[] = "must be a string, a number or a boolean; save { drop_data = true } leaves it out";
  if (writer->drop_data || lua_isnil(L, -1) || tag_of(L, -1) != TAG_NIL) return;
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
  if (alive && tag_of(L, -1) == TAG_NIL) return;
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

/* The attachment, then the save that holds it. */
static void fill_save(lua_State *L, Buffer *buffer, void *context) {
  const World *world = lua_touserdata(L, 1);
  r2_world *core = live_world(L, world);
  Writer *writer = context;
  writer->buffer = buffer;
  r2i_lua_append(buffer, ATTACHMENT_MAGIC, 4);
  put_number(buffer, ATTACHMENT_VERSION, 4);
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

int r2i_lua_save(lua_State *L) {
  static const Option options[] = {{FIELD(Writer, drop_data, FLAG)}, {0}};
  live_world(L, check_self(L));
  fix_arguments(L, 2);
  Writer writer = {0};
  if (!lua_isnil(L, 2)) read_options(L, 2, &(Schema){.options = options}, &writer);
  r2i_lua_tidy(L, 1);
  Buffer *buffer = r2i_lua_gather(L, 1, fill_save, &writer);
  lua_pushlstring(L, (const char *)buffer->bytes + writer.attachment_size, buffer->size - writer.attachment_size);
  buffer->lent = false;
  return 1;
}
