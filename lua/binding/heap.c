/* The core's memory comes from the Lua state's allocator, and is all given back before the state closes. */
#include "types.h"

#include <string.h>

#define HEAP_KEY "rigid2d " R2_VERSION " heap"

/* HEAP_OWNERS has weak keys. It maps each world, shape and checkpoint to its Receipt, or to true while it has none. */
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

/* ---- Receipts ---- */

/* Lua needs memory to call a finalizer. If it finds none, it skips the call and frees the userdata all the same. So
   the heap keeps a second note of each owner's core, and frees at the close whatever no finalizer has. */
typedef struct Receipt {
  struct Receipt *next, **link; /* `link` is what points at this one */
  Type type;
  void *core;
} Receipt;

static void free_core(Type type, void *core) {
  if (type == TYPE_WORLD) r2_world_destroy(core);
  if (type == TYPE_SHAPE) r2_shape_release(core);
  if (type == TYPE_SHAPE_LIST) r2_shape_list_destroy(core);
  if (type == TYPE_CHECKPOINT) r2_checkpoint_destroy(core);
}

static void *core_of(const void *owner) {
  void *core;
  memcpy(&core, owner, sizeof core);
  return core;
}

static void empty_owner(void *owner, Type type) {
  free_core(type, core_of(owner));
  memcpy(owner, &(void *){NULL}, sizeof(void *));
}

static void drop_receipt(Heap *heap, Receipt *receipt) {
  *receipt->link = receipt->next;
  if (receipt->next) receipt->next->link = receipt->link;
  release(heap, receipt, sizeof *receipt);
}

/* Pops a value into the owner's entry. The entry exists, so this does not allocate. */
static void set_entry(lua_State *L, int index) {
  push_heap_slot(L, HEAP_OWNERS);
  lua_pushvalue(L, index);
  lua_pushvalue(L, -3);
  lua_rawset(L, -3);
  lua_pop(L, 2);
}

void r2i_lua_own(lua_State *L, int index, Type type) {
  index = lua_absindex(L, index);
  Heap *heap = r2i_lua_heap(L);
  Receipt *receipt = allocate(heap, sizeof *receipt);
  if (!receipt) {
    empty_owner(lua_touserdata(L, index), type);
    r2i_lua_fail(L, "not enough memory");
  }
  *receipt = (Receipt){heap->receipts, &heap->receipts, type, core_of(lua_touserdata(L, index))};
  if (receipt->next) receipt->next->link = &receipt->next;
  heap->receipts = receipt;
  lua_pushlightuserdata(L, receipt);
  set_entry(L, index);
}

void r2i_lua_free_core(lua_State *L, Type type) {
  Heap *heap = r2i_lua_heap(L);
  empty_owner(lua_touserdata(L, 1), type);
  push_heap_slot(L, HEAP_OWNERS);
  lua_pushvalue(L, 1);
  lua_rawget(L, -2);
  Receipt *receipt = lua_touserdata(L, -1);
  lua_pop(L, 2);
  if (!receipt) return;
  drop_receipt(heap, receipt);
  lua_pushboolean(L, true);
  set_entry(L, 1);
}

/* ---- Opening and closing ---- */

/* The heap's finalizer. Lua does not finalize objects that other finalizers make during lua_close, so this frees every
   owner that is left. Finalizers run newest first: this one after those of all owners, and before the one that unloads
   the library, so no worker thread outlives its code. */
static int close_heap(lua_State *L) {
  Heap *heap = r2i_lua_heap(L);
  heap->closed = true;
  push_heap_slot(L, HEAP_OWNERS);
  int owners = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, owners); lua_settop(L, owners + 1)) luaL_callmeta(L, -2, "__gc");
  while (heap->receipts) {
    free_core(heap->receipts->type, heap->receipts->core);
    drop_receipt(heap, heap->receipts);
  }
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
