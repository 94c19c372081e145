/* Plays a scene that uses every feature, and prints what every platform must agree on.

   determinism write FILE THREADS      plays it all, and saves the world half way
   determinism continue FILE THREADS   plays the second half from such a save

   The one line of output has the back end, a digest of all that the second half saw, and the last hash. */
#include "scenario.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TURNS = 60, MAX_BYTES = 1 << 24 };

static const Scenario scenario = {.seed = 1, .edits = 6, .stack = 40};

static _Noreturn void stop(const char *message) {
  (void)fprintf(stderr, "determinism: %s\n", message);
  exit(EXIT_FAILURE);
}

static uint64_t play(r2_world *world, int first, int end) {
  uint64_t digest = 0;
  for (int turn = first; turn < end; turn++) {
    digest = digest * 31 + scenario_edit(scenario, world, turn);
    digest = digest * 31 + scenario_step(scenario, world, turn);
  }
  return digest;
}

static r2_world *play_first_half(const char *path, int threads) {
  r2_world_def def = r2_default_world_def();
  def.threads = threads;
  r2_world *world = scenario_world(scenario, def);
  play(world, 0, TURNS / 2);
  r2_bytes save;
  if (r2_world_save(world, (r2_bytes){0}, &save) != R2_OK) stop(r2_world_error(world));
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(save.data, 1, save.size, file) != save.size || fclose(file) != 0) stop("cannot write the save");
  return world;
}

static r2_world *load_first_half(const char *path, int threads) {
  static char bytes[MAX_BYTES];
  FILE *file = fopen(path, "rb");
  if (!file) stop("cannot read the save");
  r2_bytes save = {bytes, fread(bytes, 1, sizeof bytes, file)};
  (void)fclose(file);
  r2_world *world;
  r2_error error;
  if (r2_world_load(save, &(r2_load_def){.threads = threads}, &world, NULL, &error) != R2_OK) stop(error.message);
  return world;
}

static uint64_t trigonometry(uint64_t digest) {
  for (int i = -200; i <= 200; i++) {
    double angle = i * i * (i * 0.013), values[] = {r2_sin(angle), r2_cos(angle), r2_atan2(angle, 37 - i)};
    uint64_t bits[3];
    memcpy(bits, values, sizeof bits);
    for (int j = 0; j < 3; j++) digest = digest * 31 + bits[j];
  }
  return digest;
}

int main(int count, char **arguments) {
  if (count != 4) stop("usage: determinism write|continue FILE THREADS");
  int threads = (int)strtol(arguments[3], NULL, 10);
  r2_world *world = (strcmp(arguments[1], "write") == 0 ? play_first_half : load_first_half)(arguments[2], threads);
  uint64_t digest = trigonometry(play(world, TURNS / 2, TURNS)), hash;
  if (r2_world_hash(world, &hash) != R2_OK) stop(r2_world_error(world));
  printf("%s %016" PRIx64 " %016" PRIx64 "\n", r2_simd(), digest, hash);
  r2_world_destroy(world);
  return EXIT_SUCCESS;
}
