/* The core's memory comes from the Lua state's allocator, and is all given back before the state closes. */
#include "types.h"

#define HEAP_KEY "rigid2d " R2_VERSION " heap"

enum { HEAP_OWNERS = 1, HEAP_SHAPES, HEAP_SLOTS = HEAP_SHAPES };
enum { MIN_BYTES_TOLD = 32 * 1024, MAX_BYTES_TOLD = 256 * 1024 * 1024 };

static void *allocate(void *context, size_t size) {
  Heap *heap = context;
  void *block = heap->allocate(heap->context, NULL, 0, size);
  if (block) heap->untold += size;
  return block;
}

static void release(void *context, void *block, size_t size) {
  Heap *heap = context;
  heap->allocate(heap->context, block, size, 0);
  heap->untold -= size < heap->untold ? size : heap->untold;
}

r2_allocator r2i_lua_allocator(Heap *heap) { return (r2_allocator){allocate, release, heap}; }

Heap *r2i_lua_heap(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, HEAP_KEY);
  Heap *heap = lua_touserdata(L, -1);
  lua_pop(L, 1);
  heap->allocate = lua_getallocf(L, &heap->context); /* the host may have replaced it */
  return heap;
}

static void push_heap_slot(lua_State *L, int slot) {
  lua_getfield(L, LUA_REGISTRYINDEX, HEAP_KEY);
  get_slot(L, -1, slot);
  lua_remove(L, -2);
}

void r2i_lua_push_shape_index(lua_State *L) { push_heap_slot(L, HEAP_SHAPES); }

void r2i_lua_tell_collector(lua_State *L, Heap *heap) {
  heap->allocate = lua_getallocf(L, &heap->context);
  if (heap->untold < MIN_BYTES_TOLD) return;
  size_t bytes = heap->untold < MAX_BYTES_TOLD ? heap->untold : MAX_BYTES_TOLD;
  heap->untold = 0;
  press_collector(L, bytes);
}

void *r2i_lua_new_owner(lua_State *L, Type type, size_t size, int slots) {
  Heap *heap = r2i_lua_heap(L);
  if (heap->closed) r2i_lua_fail(L, "the Lua state is closing, so a %s cannot be made", r2i_lua_type_name(type));
  r2i_lua_tell_collector(L, heap);
  void *owner = r2i_lua_new(L, type, size, slots);
  push_heap_slot(L, HEAP_OWNERS);
  lua_pushvalue(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  return owner;
}

/* Lua does not finalize what other finalizers make during lua_close. The heap is older than every owner and younger
   than the loaded library, so it goes between the two, and frees those as well: no worker outlives its code. */
static int close_heap(lua_State *L) {
  r2i_lua_heap(L)->closed = true;
  push_heap_slot(L, HEAP_OWNERS);
  int owners = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, owners); lua_settop(L, owners + 1)) luaL_callmeta(L, -2, "__gc");
  return 0;
}

static void push_weak_table(lua_State *L, const char *mode) {
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushstring(L, mode);
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
}

void r2i_lua_open_heap(lua_State *L) {
  int top = lua_gettop(L);
  if (get_field(L, LUA_REGISTRYINDEX, HEAP_KEY) == LUA_TNIL) {
    *(Heap *)new_userdata(L, sizeof(Heap), HEAP_SLOTS) = (Heap){0};
    push_weak_table(L, "k");
    set_slot(L, -2, HEAP_OWNERS);
    push_weak_table(L, "v");
    set_slot(L, -2, HEAP_SHAPES);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, close_heap);
    lua_setfield(L, -2, "__gc");
    /* The finalizer is set last, so that a heap that ran out of memory half way has none. */
    lua_pushvalue(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, HEAP_KEY);
    lua_setmetatable(L, -2);
  }
  lua_settop(L, top);
}
