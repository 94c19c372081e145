/* Any bytes under a right checksum must be refused with a message, or give a world that steps, stays finite, and can be
   saved and loaded again.

   Chance would seldom get far into a save, so an input is a list of patches to a real one: 3 bytes of offset, one that
   says how to patch, and 2 of value. */
#include "base/compiler.h"
#include "core/scenario.h"
#include "save/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATCH_SIZE = 6, SAMPLES = 4, MAX_SAVE_BYTES = 1 << 17, MAX_WORLD_BYTES = 1 << 27 };

static void require(bool holds, const char *text) {
  if (holds) return;
  (void)fprintf(stderr, "does not hold: %s\n", text);
  abort();
}

typedef struct Save {
  size_t size;
  uint8_t bytes[MAX_SAVE_BYTES];
} Save;

static void make_sample(Save *sample, int number) {
  Scenario scenario = {(uint64_t)number + 1, 8, 0};
  r2_world *world = scenario_world(scenario, r2_default_world_def());
  for (int turn = 0; turn < 15 * number; turn++) {
    scenario_step(scenario, world, turn);
    scenario_edit(scenario, world, turn);
  }
  r2_bytes save;
  require(r2_world_save(world, (r2_bytes){0}, &save) == R2_OK && save.size <= MAX_SAVE_BYTES, "the sample fits");
  memcpy(sample->bytes, save.data, sample->size = save.size);
  r2_world_destroy(world);
}

/* A value lands on the top bytes of a number as often as anywhere, which gives every magnitude. */
static void apply_patch(Save *save, const uint8_t *patch) {
  size_t room = save->size - HEADER_SIZE - sizeof(double);
  uint8_t *place = save->bytes + HEADER_SIZE + (size_t)(patch[0] | patch[1] << 8 | patch[2] << 16) % room;
  switch (patch[3] % 5) {
  case 0: *place = patch[4]; break;
  case 1: *place ^= (uint8_t)(1 << patch[4] % 8); break;
  case 2: memcpy(place, patch + 4, 2); break;
  case 3: memset(place, 0, 1 + patch[4] % sizeof(double)); break;
  default: memmove(place, save->bytes + (size_t)(patch[4] | patch[5] << 8) % room, sizeof(double));
  }
}

static void fix_checksum(Save *save) {
  size_t checked = save->size - CHECKSUM_SIZE;
  uint32_t checksum = r2i_checksum(save->bytes, checked);
  for (int i = 0; i < CHECKSUM_SIZE; i++) save->bytes[checked + (size_t)i] = (uint8_t)(checksum >> 8 * i);
}

static void use(r2_world *world) {
  const r2_character *characters;
  int count = 0;
  for (int step = 0; step < 3; step++) {
    if (r2_world_characters(world, &characters, &count) == R2_OK && count > 0)
      r2_character_move(characters[step % count], (r2_vec){0.1, -0.1}, &(r2_vec){0, 0});
    r2_status status = r2_world_step(world, 1 / 60.0);
    require(status == R2_OK || status == R2_LIMIT, r2_world_error(world));
  }
}

/* The loader refuses every number that is not finite. */
static void require_sound(r2_world *world) {
  r2_bytes save;
  r2_world *again;
  r2_error error = {""};
  require(r2_world_save(world, (r2_bytes){0}, &save) == R2_OK, r2_world_error(world));
  require(r2_world_load(save, NULL, &again, NULL, &error) == R2_OK, error.message);
  r2_world_destroy(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static Save samples[SAMPLES], save;
  if (size == 0) return 0;
  Save *sample = &samples[data[0] % SAMPLES];
  if (sample->size == 0) make_sample(sample, data[0] % SAMPLES);
  save = *sample;
  for (size_t at = 1; at + PATCH_SIZE <= size; at += PATCH_SIZE) apply_patch(&save, data + at);
  fix_checksum(&save);
  r2_world *world;
  r2_error error = {""};
  r2_status status = r2_world_load((r2_bytes){save.bytes, save.size}, NULL, &world, NULL, &error);
  if (status != R2_OK) {
    require(status == R2_BAD_SAVE && strstr(error.message, "the save is damaged: "), error.message);
    return 0;
  }
  require(r2_world_bytes(world) < MAX_WORLD_BYTES, "a small save gives a small world");
  use(world);
  require_sound(world);
  r2_world_destroy(world);
  return 0;
}
