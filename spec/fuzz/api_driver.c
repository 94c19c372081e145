/* The loop over the calls, the steps and their events, and the disturbances that must change nothing. */
#include "fuzz/api_driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_BUDGET = 6000 };

/* ---- Memory ---- */

static void *allocate(void *context, size_t size) {
  Run *run = context;
  if (run->ration == 0) {
    run->refusals++;
    return NULL;
  }
  run->ration -= run->ration > 0;
  run->held += size;
  return malloc(size);
}

static void release(void *context, void *block, size_t size) {
  ((Run *)context)->held -= size;
  free(block);
}

static uint64_t hash_of(Run *run) {
  int ration = run->ration;
  uint64_t hash = 0;
  run->ration = -1;
  DEMAND(run, r2_world_hash(run->world, &hash) == R2_OK);
  run->ration = ration;
  return hash;
}

/* ---- Events: every begin gets exactly one end ---- */

static void enter_event(Run *run, const r2_event *event) {
  Touch touch = {{event->a.id, event->b.id}, {event->a.layer, event->b.layer}};
  Page *page = &run->ledger.pages[(touch.ids[0] * 31 + touch.ids[1]) % LEDGER_PAGES];
  int place = page->count - 1;
  while (place >= 0 && (page->items[place].ids[0] != touch.ids[0] || page->items[place].ids[1] != touch.ids[1]))
    place--;
  DEMAND(run, event->a.id < event->b.id && (place == NONE) == (event->kind == R2_BEGIN));
  if (place == NONE) {
    if (!array_reserve_more(&run->memory, *page, 1)) abort();
    array_push(*page, touch);
  } else {
    DEMAND(run, memcmp(page->items[place].layers, touch.layers, sizeof touch.layers) == 0);
    page->items[place] = page->items[--page->count];
  }
  run->ledger.count += place == NONE ? 1 : -1;
}

static void enter_events(Run *run) {
  for (int i = 0; i < r2_world_event_count(run->world); i++) {
    r2_event event;
    DEMAND(run, r2_world_event(run->world, i, &event) == R2_OK);
    if (event.kind == R2_BEGIN || event.kind == R2_END) enter_event(run, &event);
  }
}

static void free_ledger(Run *run, Ledger *ledger) {
  for (int page = 0; page < LEDGER_PAGES; page++)
    if (ledger->pages[page].items) array_free(&run->memory, ledger->pages[page]);
}

static void copy_ledger(Run *run, Ledger *to, const Ledger *from) {
  to->count = from->count;
  for (int i = 0; i < LEDGER_PAGES; i++) {
    const Page *page = &from->pages[i];
    to->pages[i].count = 0;
    if (!array_reserve(&run->memory, to->pages[i], page->count)) abort();
    for (int line = 0; line < page->count; line++) array_push(to->pages[i], page->items[line]);
  }
}

/* ---- Steps ---- */

/* One that runs out of memory is tried again. */
static r2_status take_step(Run *run, double dt, bool is_due) {
  uint64_t steps = r2_world_step_count(run->world);
  int refusals = run->refusals;
  if (run->input.size % 2 == 0) run->ration = -1; /* so that half the runs keep their hash */
  list_due_pairs(run->world, &run->due);
  r2_status status = is_due ? r2_world_take_due_step(run->world) : r2_world_step(run->world, dt);
  if (status == R2_NO_MEMORY) {
    note_fault(run, world_fault(run->world));
    run->has_diverged = true; /* it may have renewed contacts and woken bodies */
    run->ration = -1;
    status = is_due ? r2_world_take_due_step(run->world) : r2_world_step(run->world, dt);
  }
  run->has_diverged |= run->refusals > refusals && run->world->overlaps.behind;
  if (status != R2_OK || r2_world_step_count(run->world) == steps) return status;
  note_fault(run, world_fault(run->world));
  note_fault(run, due_pairs_fault(run->world, &run->due));
  enter_events(run);
  run->step_budget -= 1 + run->world->proxies.live + run->world->contacts.live;
  run->step_budget -= run->world->rules.zones.count * run->world->awake.count / 8; /* each may visit each */
  return R2_OK;
}

static r2_status step(Run *run) {
  Input *input = &run->input;
  double dt = read_rarely(input, 4) ? read_number(input, 0, 0.25) : 1 / 60.0;
  for (int steps = read_rarely(input, 4) ? 1 + read_below(input, 40) : 1; steps > 0 && run->step_budget > 0; steps--)
    if (!run->fault) TRY(take_step(run, dt, false));
  return R2_OK;
}

static r2_status update(Run *run) {
  int due;
  TRY(r2_world_begin_update(run->world, read_number(&run->input, 0, 0.05), &due));
  for (; due > 0 && run->step_budget > 0 && !run->fault; due--) TRY(take_step(run, 0, true));
  r2_world_end_update(run->world);
  return R2_OK;
}

/* ---- Going back ---- */

static r2_status keep_moment(Run *run) {
  Moment *moment = &run->moments[read_below(&run->input, CHECKPOINTS)];
  TRY(r2_world_checkpoint(run->world, &moment->checkpoint));
  copy_ledger(run, &moment->ledger, &run->ledger);
  moment->hash = hash_of(run);
  return R2_OK;
}

static r2_status go_back(Run *run) {
  const Moment *moment = &run->moments[read_below(&run->input, CHECKPOINTS)];
  if (!moment->checkpoint) return R2_OK;
  TRY(r2_world_restore(run->world, moment->checkpoint));
  copy_ledger(run, &run->ledger, &moment->ledger);
  DEMAND(run, hash_of(run) == moment->hash);
  return R2_OK;
}

static void forget_moments(Run *run) {
  for (Moment *moment = run->moments; moment < run->moments + CHECKPOINTS; moment++) {
    r2_checkpoint_destroy(moment->checkpoint);
    moment->checkpoint = NULL;
    free_ledger(run, &moment->ledger);
  }
}

/* Only a disturbed run goes on with the copy. */
static r2_status save_and_load(Run *run) {
  forget_moments(run);
  if (!run->is_disturbed) return R2_OK;
  r2_bytes save;
  TRY(r2_world_save(run->world, (r2_bytes){0}, &save));
  r2_load_def def = r2_default_load_def();
  def.allocator = run->world->memory.allocator;
  r2_world *copy;
  r2_status status = r2_world_load(save, &def, &copy, NULL, &run->world->error);
  DEMAND(run, status == R2_OK || status == R2_NO_MEMORY);
  TRY(status);
  uint64_t hash = hash_of(run);
  r2_world_destroy(run->world);
  run->world = copy;
  DEMAND(run, hash_of(run) == hash);
  return R2_OK;
}

/* ---- The loop ---- */

#define CALL(function, weight) \
  { #function, function, weight }

static const Call *read_call(Input *input) {
  static const Call calls[] = {
      CALL(step, 54),          CALL(update, 6),           CALL(add_body, 36),      CALL(add_crowd, 3),
      CALL(add_collider, 10),  CALL(move_body, 18),       CALL(push_body, 8),      CALL(edit_body, 22),
      CALL(edit_collider, 18), CALL(edit_world, 6),       CALL(add_joint, 14),     CALL(edit_joint, 8),
      CALL(add_character, 4),  CALL(use_character, 16),   CALL(review_contact, 6), CALL(explode, 2),
      CALL(query, 10),         CALL(inspect, 3),          CALL(keep_moment, 4),    CALL(go_back, 3),
      CALL(save_and_load, 4),  CALL(destroy_something, 9)};
  int choice = read_byte(input), index = 0;
  while (index < COUNT_OF(calls) - 1 && (choice -= calls[index].weight) >= 0) index++;
  return &calls[index];
}

static void trace(Run *run, const Call *call, r2_status status) {
  if (status == R2_NO_MEMORY) return;
  (void)printf("%d %zu %s %016llx %s\n", run->is_disturbed, run->input.place, call->name,
               (unsigned long long)hash_of(run), r2_world_error(run->world));
}

/* A refused call has a message, and has changed nothing. */
static r2_status attempt(Run *run, const Call *call) {
  uint64_t before = run->is_disturbed ? hash_of(run) : 0;
  run->world->error.message[0] = '\0';
  r2_status status = call->make(run);
  run->ration = -1;
  if (getenv("RIGID2D_TRACE")) trace(run, call, status);
  DEMAND(run, status == R2_OK || r2_world_error(run->world)[0] != '\0');
  note_fault(run, world_fault(run->world));
  if (status != R2_OK && run->is_disturbed && !run->fault) DEMAND(run, hash_of(run) == before);
  return status;
}

static void make_call(Run *run) {
  const Call *call = read_call(&run->input);
  Input arguments = run->input;
  if (run->is_disturbed && arguments.place % 3 == 0) run->ration = (int)(arguments.place / 3 % 4);
  if (attempt(run, call) != R2_NO_MEMORY || run->fault) return;
  run->input = arguments;
  DEMAND(run, attempt(run, call) != R2_NO_MEMORY);
}

static void add_floor(Run *run) {
  r2_shape *shape;
  if (r2_shape_box(16, 1, &shape, NULL) != R2_OK) abort();
  r2_body_def def = r2_default_body_def();
  r2_collider_def part = r2_default_collider_def();
  def.type = R2_STATIC;
  def.position = vec(0, -4.5);
  part.shape = shape;
  DEMAND(run, r2_world_add_body(run->world, &def, &part, NULL) == R2_OK);
  r2_shape_release(shape);
  note_id(&run->bodies, 1);
  note_id(&run->colliders, 2);
}

static void open_world(Run *run) {
  static const int wildness[] = {0, 0, 0, 2, 4, 12, 30, 90};
  static const double meters[] = {1, 1, 1, 1, 1, 32, 1e-3, 1e6};
  int bits = read_byte(&run->input);
  run->input.wildness = wildness[bits % 8];
  r2_world_def def = r2_default_world_def();
  def.gravity = vec(0, bits & 64 && bits & 128 ? 0 : -10);
  def.units_per_meter = meters[bits / 8 % 8];
  def.layers = (const char *[]){"second", "third"};
  def.layer_count = 2;
  def.threads = run->is_disturbed ? 2 : 1;
  def.allocator = (r2_allocator){allocate, release, run};
  if (r2_world_create(&def, &run->world, NULL) != R2_OK) abort();
  if (run->is_disturbed && run->input.size % 8 == 0) run->world->backend = BACKEND_SCALAR;
  add_floor(run);
}

/* With every body gone, one step ends all that has begun. */
static void close_world(Run *run) {
  for (int slot = 0; slot < run->world->bodies.count && !run->fault; slot++)
    r2_body_destroy((r2_body){run->world, body_at(run->world, slot)->identity.key});
  if (!run->fault) DEMAND(run, take_step(run, 1 / 60.0, false) == R2_OK && run->ledger.count == 0);
  r2_world_destroy(run->world);
  forget_moments(run);
  DEMAND(run, run->held == 0);
  free_ledger(run, &run->ledger);
  free_due_pairs(&run->due);
}

/* Returns the hash after the last call. */
static uint64_t play(Run *run) {
  open_world(run);
  while (run->input.place < run->input.size && !run->fault) make_call(run);
  uint64_t hash = run->fault ? 0 : hash_of(run);
  close_world(run);
  return hash;
}

const char *drive_api(const uint8_t *bytes, size_t size) {
  Run plain = {.input = {.bytes = bytes, .size = size}, .ration = -1, .step_budget = STEP_BUDGET}, disturbed = plain;
  disturbed.is_disturbed = true;
  uint64_t plain_hash = play(&plain);
  CHECK(plain.fault);
  uint64_t disturbed_hash = play(&disturbed);
  CHECK(disturbed.fault);
  EXPECT(disturbed.has_diverged || plain_hash == disturbed_hash);
  return NULL;
}
