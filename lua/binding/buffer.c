/* Buffers for the rows of a loop or a list. A loop reads its own copy of the core's results, so edits inside it are
   safe. A world keeps a few buffers and lends them out, so that loops make no garbage. */
#include "world.h"

#include <string.h>

enum { MIN_CAPACITY = 512 };

#define LOOP_WORLD lua_upvalueindex(1)
#define LOOP_BUFFER lua_upvalueindex(3)
#define LOOP_TICKET lua_upvalueindex(4)

void *r2i_lua_extend(Buffer *buffer, size_t size) {
  size_t start = buffer->size;
  buffer->size += size;
  return buffer->size <= buffer->capacity ? (char *)buffer->bytes + start : NULL;
}

void r2i_lua_append(Buffer *buffer, const void *bytes, size_t size) {
  void *room = r2i_lua_extend(buffer, size);
  if (room && size > 0) memcpy(room, bytes, size);
}

const void *r2i_lua_take(Buffer *buffer, size_t size) {
  if (buffer->position + size > buffer->size) {
    buffer->lent = false;
    return NULL;
  }
  buffer->position += size;
  return (char *)buffer->bytes + buffer->position - size;
}

static Buffer *new_buffer(lua_State *L, size_t capacity) {
  Buffer *buffer = r2i_lua_new(L, TYPE_BUFFER, sizeof(Buffer) + capacity, 0);
  buffer->capacity = capacity;
  return buffer;
}

/* The slot of the first buffer that is free. An error or a `break` can leave one lent for good, so if all are lent,
   each in turn is replaced. */
static int choose_slot(lua_State *L, int world_index) {
  for (int slot = WORLD_BUFFERS; slot < WORLD_BUFFERS + POOLED_BUFFERS; slot++) {
    get_slot(L, world_index, slot);
    const Buffer *buffer = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (!buffer || !buffer->lent) return slot;
  }
  World *world = lua_touserdata(L, world_index);
  return WORLD_BUFFERS + (int)(world->buffer_turn++ % POOLED_BUFFERS);
}

static Buffer *push_buffer(lua_State *L, int world_index, size_t capacity) {
  if (!world_index) return new_buffer(L, capacity);
  int slot = choose_slot(L, world_index);
  get_slot(L, world_index, slot);
  Buffer *buffer = lua_touserdata(L, -1);
  if (buffer && !buffer->lent && buffer->capacity >= capacity) return buffer;
  lua_pop(L, 1);
  buffer = new_buffer(L, capacity);
  lua_pushvalue(L, -1);
  set_slot(L, world_index, slot);
  return buffer;
}

Buffer *r2i_lua_gather(lua_State *L, int world_index, Fill *fill, void *context) {
  for (size_t capacity = MIN_CAPACITY;; lua_pop(L, 1)) {
    Buffer *buffer = push_buffer(L, world_index, capacity);
    buffer->size = buffer->position = 0;
    buffer->ticket++;
    buffer->in_loop = false;
    fill(L, buffer, context);
    buffer->lent = buffer->size <= buffer->capacity;
    if (buffer->lent) return buffer;
    capacity = buffer->size + buffer->size / 2;
  }
}

int r2i_lua_return_loop(lua_State *L, int world_index, lua_CFunction next) {
  int index = lua_gettop(L);
  Buffer *buffer = lua_touserdata(L, index);
  buffer->in_loop = true;
  lua_pushvalue(L, world_index);
  lua_pushvalue(L, OWN_NAME);
  lua_pushvalue(L, index);
  lua_pushnumber(L, buffer->ticket);
  lua_pushcclosure(L, next, 4);
  lua_pushnil(L);
  lua_pushnil(L);
  lua_pushvalue(L, index); /* from Lua 5.4 on, the loop closes this however it ends */
  return 4;
}

Buffer *r2i_lua_loop_buffer(lua_State *L) {
  lua_settop(L, 0);
  lua_pushvalue(L, LOOP_WORLD);
  Buffer *buffer = lua_touserdata(L, LOOP_BUFFER);
  return buffer->lent && buffer->ticket == lua_tonumber(L, LOOP_TICKET) ? buffer : NULL;
}

static int close_buffer(lua_State *L) {
  Buffer *buffer = check_self(L);
  if (buffer->in_loop) buffer->lent = false;
  return 0;
}

void r2i_lua_define_buffer(lua_State *L, Type type) { r2i_lua_add_method(L, type, "__close", close_buffer, 0); }
