/* world:events. A loop reads its own copy, so it runs to its end whatever is done inside it, a step included. */
#include "handle.h"

static const char *const kind_names[] = {"begin", "end", "hit", "break", NULL};

enum { ANY = -1 };

typedef struct Selection {
  const World *world;
  int kind, layer_a, layer_b;
} Selection;

typedef struct EventRow {
  r2_event_kind kind;
  Reference a, b; /* a break has its joint in `a` */
  r2_vec point, normal;
  double value, speed;
} EventRow;

static bool is_on_layers(const Selection *selection, const r2_event_side *a, const r2_event_side *b) {
  return (selection->layer_a == ANY || a->layer == selection->layer_a) &&
         (selection->layer_b == ANY || b->layer == selection->layer_b);
}

static EventRow row_of(const r2_event *event, bool swapped) {
  if (event->kind == R2_BREAK) return (EventRow){.kind = R2_BREAK, .a = {event->joint.key, event->joint_id}};
  Reference a = {event->a.collider.key, event->a.id}, b = {event->b.collider.key, event->b.id};
  if (!swapped) return (EventRow){event->kind, a, b, event->point, event->normal, event->value, event->speed};
  return (EventRow){event->kind,  b,           a, event->point, {0 - event->normal.x, 0 - event->normal.y},
                    event->value, event->speed};
}

static void fill_events(lua_State *L, Buffer *buffer, void *context) {
  const Selection *selection = context;
  r2_world *core = live_world(L, selection->world);
  for (int i = 0, count = r2_world_event_count(core); i < count; i++) {
    r2_event event;
    check_world(L, selection->world, r2_world_event(core, i, &event));
    if (selection->kind != ANY && selection->kind != (int)event.kind) continue;
    bool swapped = !is_on_layers(selection, &event.a, &event.b);
    if (swapped && !is_on_layers(selection, &event.b, &event.a)) continue;
    EventRow row = row_of(&event, swapped);
    r2i_lua_append(buffer, &row, sizeof row);
  }
}

/* The world is at index 1. */
static int push_row(lua_State *L, EventRow row) {
  if (row.kind == R2_BREAK) return r2i_lua_push_handle(L, 1, TYPE_JOINT, row.a);
  r2i_lua_push_handle(L, 1, TYPE_COLLIDER, row.a);
  r2i_lua_push_handle(L, 1, TYPE_COLLIDER, row.b);
  if (row.kind == R2_END) return 2;
  push_vec(L, row.point);
  push_vec(L, row.normal);
  push_number(L, row.value);
  return row.kind == R2_HIT ? 7 + push_number(L, row.speed) : 7;
}

static bool is_stale(const World *world, const EventRow *row) {
  if (row->kind == R2_END || row->kind == R2_BREAK) return false;
  return !r2i_lua_exists(world, TYPE_COLLIDER, row->a.key) || !r2i_lua_exists(world, TYPE_COLLIDER, row->b.key);
}

static int next_of_kind(lua_State *L) {
  Buffer *buffer = r2i_lua_loop_buffer(L);
  for (const EventRow *row; buffer && (row = r2i_lua_take(buffer, sizeof *row));)
    if (!is_stale(lua_touserdata(L, 1), row)) return push_row(L, *row);
  return push_nil(L);
}

static int next_of_all(lua_State *L) {
  Buffer *buffer = r2i_lua_loop_buffer(L);
  const EventRow *next = buffer ? r2i_lua_take(buffer, sizeof *next) : NULL;
  if (!next) return push_nil(L);
  EventRow row = *next;
  lua_pushstring(L, kind_names[row.kind]);
  return 1 + push_row(L, row);
}

static int optional_layer(lua_State *L, int index, const char *name, const Selection *selection) {
  if (lua_isnil(L, index)) return ANY;
  if (selection->kind == ANY) r2i_lua_fail_value(L, index, named(name), "nil unless a kind is given");
  if (selection->kind == R2_BREAK) r2i_lua_fail_value(L, index, named(name), "nil for \"break\": a joint has no layer");
  return r2i_lua_read_layer(L, index, named(name), selection->world);
}

int r2i_lua_events(lua_State *L) {
  Selection selection = {.world = check_self(L), .kind = ANY};
  fix_arguments(L, 4);
  if (!lua_isnil(L, 2)) selection.kind = r2i_lua_read_choice(L, 2, named("kind"), kind_names);
  selection.layer_a = optional_layer(L, 3, "layer_a", &selection);
  selection.layer_b = optional_layer(L, 4, "layer_b", &selection);
  r2i_lua_tidy(L, 1);
  r2i_lua_gather(L, 1, fill_events, &selection);
  return r2i_lua_return_loop(L, 1, selection.kind == ANY ? next_of_all : next_of_kind);
}
