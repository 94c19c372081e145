/* Turns any bytes into calls on a world, and checks after each that the world is sound. */
#pragma once

#include "core/validator.h"

/* Returns the first fault, or NULL. With $RIGID2D_TRACE set, it prints the name of each call and the hash after it. */
const char *drive_api(const uint8_t *bytes, size_t size);

/* ---- What the driver's files share ---- */

typedef struct Input {
  const uint8_t *bytes;
  size_t size, place;
  int wildness; /* how many numbers in 256 are extreme */
} Input;

enum { MAX_IDS = 32, CHECKPOINTS = 2 };

/* The latest objects of a kind, some of which may be gone. */
typedef struct Ids {
  uint64_t items[MAX_IDS];
  int count; /* of all that were ever added */
} Ids;

typedef struct Touch {
  uint64_t ids[2];
  int layers[2];
} Touch;

/* The pairs that have had a begin and no end. */
/* Hashed to pages, since a crowd at one point begins 48,000 touches. */
enum { LEDGER_PAGES = 256 };
typedef ARRAY(Touch) Page;
typedef struct Ledger {
  Page pages[LEDGER_PAGES];
  int count;
} Ledger;

typedef struct Moment {
  r2_checkpoint *checkpoint;
  Ledger ledger;
  uint64_t hash;
} Moment;

typedef struct Run {
  Input input;
  r2_world *world;
  Ids bodies, colliders, joints, characters;
  Ledger ledger;
  Moment moments[CHECKPOINTS];
  DuePairs due;
  Memory memory; /* the driver's own */
  const char *fault;
  /* A disturbed run makes the same calls with another back end, threads, failing allocations, and a world that is
     swapped for its copies. It must end with the same hash. */
  bool is_disturbed;
  int ration;        /* the allocations that will succeed; negative for all */
  int refusals;      /* of allocations, so far */
  bool has_diverged; /* a failed allocation has had an effect that is allowed */
  size_t held;       /* bytes */
  int step_budget;   /* in bodies and contacts stepped */
} Run;

typedef struct Call {
  const char *name;
  r2_status (*make)(Run *run);
  int weight;
} Call;

/* ---- api_input.c. Past its end, the input is all zeros. ---- */

int read_byte(Input *input);
int read_below(Input *input, int limit);
/* True about once in `times`, and never for a zero. */
bool read_rarely(Input *input, int times);
/* In the range, unless it is extreme: then it may be anything, NaN included. */
double read_number(Input *input, double low, double high);
Vec read_vec(Input *input, double reach);
/* A new reference; NULL where the numbers make no shape. */
r2_shape *read_shape(Input *input);
r2_body read_body(Run *run);
uint64_t read_id(Input *input, const Ids *ids);
void note_id(Ids *ids, uint64_t id);

/* ---- api_edits.c ---- */

r2_status add_body(Run *run);
r2_status add_crowd(Run *run);
r2_status add_collider(Run *run);
r2_status move_body(Run *run);
r2_status push_body(Run *run);
r2_status edit_body(Run *run);
r2_status edit_collider(Run *run);
r2_status edit_world(Run *run);
r2_status destroy_something(Run *run);

/* ---- api_features.c ---- */

r2_status add_joint(Run *run);
r2_status edit_joint(Run *run);
r2_status add_character(Run *run);
r2_status use_character(Run *run);
r2_status review_contact(Run *run);
r2_status explode(Run *run);
r2_status query(Run *run);
r2_status inspect(Run *run);

static inline void note_fault(Run *run, const char *fault) {
  if (!run->fault) run->fault = fault;
}

#define DEMAND(run, ...) note_fault(run, (__VA_ARGS__) ? NULL : __FILE__ ":" LINE_TEXT(__LINE__) ": " #__VA_ARGS__)
