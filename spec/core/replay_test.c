/* The test of determinism: however a world came to a state, and whatever runs it, it goes on in the same way.
   With a number as its argument, it tries that many times as many scenes. */
#include "box_layouts.h"
#include "scenario.h"
#include "validator.h"

#include <string.h>

/* A move is half a turn: its edits, or its step. */
enum { MAX_MOVES = 300, KEPT_CHECKPOINTS = 4 };

typedef struct Record {
  Scenario scenario;
  int moves;
  uint64_t digests[MAX_MOVES];
  uint64_t looks[MAX_MOVES + 1]; /* before each move */
} Record;

static uint64_t make_move(Scenario scenario, r2_world *world, int move) {
  return (move % 2 ? scenario_step : scenario_edit)(scenario, world, move / 2);
}

static void record_straight_run(Record *record) {
  r2_world *world = scenario_world(record->scenario, r2_default_world_def());
  for (int move = 0; move <= record->moves; move++) {
    record->looks[move] = scenario_look(world);
    if (move < record->moves) record->digests[move] = make_move(record->scenario, world, move);
  }
  r2_world_destroy(world);
}

static void expect_move(const Record *record, r2_world *world, int move) {
  if (make_move(record->scenario, world, move) != record->digests[move])
    fail_msg("seed %d parts from the straight run in move %d", (int)record->scenario.seed, move);
}

static void expect_look(const Record *record, r2_world *world, int move) {
  const char *fault = record->scenario.stack == 0 ? world_fault(world) : NULL;
  if (fault) fail_msg("seed %d, before move %d: %s", (int)record->scenario.seed, move, fault);
  if (scenario_look(world) != record->looks[move])
    fail_msg("seed %d does not come back to the state before move %d", (int)record->scenario.seed, move);
}

static void stray(const Record *record, r2_world *world, uint64_t *dice) {
  Scenario other = {next_bits(dice), 6, record->scenario.stack};
  for (int move = next_below(dice, 6); move >= 0; move--) make_move(other, world, move);
}

/* Restores go backward and forward, and between them the world takes paths that the straight run never did. */
static void run_with_rollbacks(const Record *record, r2_world *world) {
  r2_checkpoint *checkpoints[KEPT_CHECKPOINTS] = {0};
  int moves[KEPT_CHECKPOINTS] = {0};
  uint64_t dice = record->scenario.seed;
  for (int move = 0, restores_left = record->moves / 8; move < record->moves; move++) {
    int pick = next_below(&dice, KEPT_CHECKPOINTS);
    if (next_below(&dice, 2) == 0) {
      assert_int_equal(r2_world_checkpoint(world, &checkpoints[pick]), R2_OK);
      moves[pick] = move;
    }
    pick = next_below(&dice, KEPT_CHECKPOINTS);
    if (checkpoints[pick] && next_below(&dice, 12) == 0 && restores_left-- > 0) {
      if (next_below(&dice, 2) == 0) stray(record, world, &dice);
      assert_int_equal(r2_world_restore(world, checkpoints[pick]), R2_OK);
      expect_look(record, world, move = moves[pick]);
    }
    expect_move(record, world, move);
  }
  r2_world_destroy(world);
  for (int i = 0; i < KEPT_CHECKPOINTS; i++) r2_checkpoint_destroy(checkpoints[i]);
}

static r2_world *reload(r2_world *world, int threads) {
  r2_bytes save, again;
  r2_world *loaded;
  r2_error error;
  assert_int_equal(r2_world_save(world, (r2_bytes){0}, &save), R2_OK);
  if (r2_world_load(save, &(r2_load_def){.threads = threads}, &loaded, NULL, &error) != R2_OK)
    fail_msg("%s", error.message);
  assert_int_equal(r2_world_save(loaded, (r2_bytes){0}, &again), R2_OK);
  assert_int_equal(again.size, save.size);
  assert_int_equal(memcmp(again.data, save.data, save.size), 0);
  loaded->backend = world->backend;
  r2_world_destroy(world);
  return loaded;
}

static void run_with_loads(const Record *record, r2_world *world) {
  uint64_t dice = record->scenario.seed;
  for (int move = 0; move < record->moves; move++) {
    if (next_below(&dice, 10) == 0) {
      world = reload(world, r2_world_threads(world));
      expect_look(record, world, move);
    }
    expect_move(record, world, move);
  }
  r2_world_destroy(world);
}

/* A restore skips a level that has not been edited, so whatever queries leave on it must not matter. */
static void run_with_abandoned_queries(const Record *record, r2_world *world) {
  r2_checkpoint *checkpoint = NULL;
  for (int move = 0; move < record->moves; move++) {
    assert_int_equal(r2_world_checkpoint(world, &checkpoint), R2_OK);
    scenario_pry(world, (uint64_t)move);
    assert_int_equal(r2_world_restore(world, checkpoint), R2_OK);
    expect_move(record, world, move);
  }
  r2_checkpoint_destroy(checkpoint);
  r2_world_destroy(world);
}

static void run_with_queries(const Record *record, r2_world *world) {
  for (int move = 0; move < record->moves; move++) {
    scenario_pry(world, (uint64_t)move);
    expect_move(record, world, move);
  }
  r2_world_destroy(world);
}

static r2_world *world_for(const Record *record, Backend backend, int threads) {
  r2_world_def def = r2_default_world_def();
  def.threads = threads;
  r2_world *world = scenario_world(record->scenario, def);
  world->backend = backend;
  return world;
}

/* Some scenes are busy with edits, and some are left to fall asleep. */
static void runs_agree_on_every_back_end(void **state) {
  for (int seed = 1; seed <= 4 * *(const int *)*state; seed++) {
    Record record = {.scenario = {(uint64_t)seed, seed % 2 ? 5 : 1, 0}, .moves = MAX_MOVES};
    record_straight_run(&record);
    run_with_rollbacks(&record, world_for(&record, r2i_backend(), 1));
    run_with_loads(&record, world_for(&record, r2i_backend(), 1));
    run_with_abandoned_queries(&record, world_for(&record, r2i_backend(), 1));
    FOR_EACH_BACKEND(backend) run_with_queries(&record, world_for(&record, backend, 1));
  }
}

static void runs_agree_on_any_number_of_threads(void **state) {
  for (int seed = 1; seed <= *(const int *)*state; seed++) {
    Record record = {.scenario = {(uint64_t)seed, 3, 40}, .moves = 40};
    record_straight_run(&record);
    run_with_rollbacks(&record, world_for(&record, r2i_backend(), seed % 2 ? 2 : 5));
    run_with_loads(&record, world_for(&record, r2i_backend(), seed % 2 ? 5 : 2));
  }
}

int main(int count, char **arguments) {
  int effort = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 1;
  const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(runs_agree_on_every_back_end, &effort),
                                     cmocka_unit_test_prestate(runs_agree_on_any_number_of_threads, &effort)};
#ifdef __SANITIZE_THREAD__
  cmocka_set_test_filter("*threads"); /* the others take a minute, and have no threads to race */
#endif
  return cmocka_run_group_tests(tests, NULL, NULL);
}
