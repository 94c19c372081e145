/* The rules that hold for every public function. list_declarations.lua reads the headers and writes a call of each, so
   a new function is tested without a word here, unless it needs an argument that `make_samples` lacks. Each call is
   made in a process of its own: it may crash, destroy its arguments, or leak its results. */
#include "base/compiler.h"
#include "rigid2d.h"

#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

/* ---- Samples: values that calls can succeed with. No one set suits every function, so there are several. ---- */

enum { SETS = 3, MAX_SAMPLES = 48, ROOM = 4096, MAX_ARGUMENTS = 12 };

typedef struct Sample {
  const char *type, *name; /* a NULL name suits any parameter of the type */
  _Alignas(16) char value[512];
} Sample;

typedef struct Samples {
  Sample all[MAX_SAMPLES];
  int count;
  r2_world *world;
  r2_shape *shape, *box;
  r2_shape_list *list;
  r2_checkpoint *checkpoint;
} Samples;

static Samples sets[SETS];

static void add_sample(Samples *samples, const char *type, const char *name, const void *value, size_t size) {
  assert_true(samples->count < MAX_SAMPLES && size <= sizeof samples->all->value);
  Sample *sample = &samples->all[samples->count++];
  *sample = (Sample){.type = type, .name = name};
  memcpy(sample->value, value, size);
}

#define SAMPLE_FOR(name, Type, ...) add_sample(samples, #Type, name, (Type[]){__VA_ARGS__}, sizeof(Type))
#define SAMPLE(Type, ...) SAMPLE_FOR(NULL, Type, __VA_ARGS__)
#define MUST(call) assert_int_equal(call, R2_OK)

static const r2_vec outer[] = {{-1.1, -1.1}, {2.3, -1.2}, {2.1, 2.2}, {-1.3, 1.9}};
static const r2_vec inner[] = {{1.1, 1.1}, {1.7, 1.2}, {1.3, 1.6}};
static const r2_ring hole = {inner, COUNT_OF(inner)};

static r2_shape_def shape_def_of(int set) {
  static const uint8_t cells[] = {1, 1, 0, 1};
  r2_shape_def def = r2_default_shape_def((r2_shape_type[SETS]){R2_POLYGON, R2_TILES, R2_OUTLINE}[set]);
  def.points = outer, def.point_count = COUNT_OF(outer);
  def.holes = &hole, def.hole_count = 1;
  def.cells = cells, def.rows = def.columns = 2, def.width = def.height = 0.7;
  return def;
}

static void add_shape_samples(Samples *samples, int set) {
  r2_shape_def def = shape_def_of(set);
  MUST(r2_shape_create(&def, &samples->shape, NULL));
  MUST(r2_shape_box(0.7, 0.9, &samples->box, NULL));
  MUST(r2_shape_pieces(samples->shape, &samples->list, NULL));
  SAMPLE(r2_shape_def, def);
  SAMPLE(r2_shape *, samples->shape);
  SAMPLE(r2_shape_list *, samples->list);
  SAMPLE(r2_ring, hole);
  SAMPLE(r2_transform, {{0.1, 0.2}, 0.3, 1.1});
}

/* A body with a collider and a joint, and a character, all on a floor. */
static void add_object_samples(Samples *samples, int set) {
  r2_world *world = samples->world;
  r2_body_def body_def = r2_default_body_def();
  r2_collider_def collider_def = r2_default_collider_def();
  r2_joint_def joint_def = r2_default_joint_def((r2_joint_type[SETS]){R2_REVOLUTE, R2_PRISMATIC, R2_DISTANCE}[set]);
  r2_character_def character_def = r2_default_character_def();
  r2_body body;
  r2_collider collider;
  r2_joint joint;
  r2_character character;

  collider_def.shape = samples->shape, collider_def.review = true;
  body_def.position = (r2_vec){0.1, 0.3}, body_def.angle = 0.3, body_def.scale = 1.1;
  body_def.velocity = (r2_vec){0.1, 0.3}, body_def.angular_velocity = 0.3;
  MUST(r2_world_add_body(world, &body_def, &collider_def, &joint_def.a));
  body_def.type = set == 1 ? R2_KINEMATIC : R2_DYNAMIC;
  body_def.position.y += 0.9;
  MUST(r2_world_add_body(world, &body_def, &collider_def, &body));
  MUST(r2_body_collider(body, &collider));
  joint_def.b = body, joint_def.collide_connected = true;
  joint_def.axis = joint_def.anchor = joint_def.anchor_b = (r2_vec){0.3, 0.7};
  joint_def.parts = set == 2 ? 0 : R2_JOINT_MOTOR;
  MUST(r2_world_add_joint(world, &joint_def, &joint));
  character_def.shape = samples->box, character_def.position = (r2_vec){0.3, 3.1};
  MUST(r2_world_add_character(world, &character_def, &character));
  MUST(r2_world_step(world, 0.01));
  const r2_pending *pending;
  int count;
  MUST(r2_world_pending(world, &pending, &count));
  if (count > 0) SAMPLE(r2_pending, pending[0]);
  if (set == 2) MUST(r2_collider_set_sensor(collider, true));

  SAMPLE(r2_body_def, body_def);
  SAMPLE(r2_collider_def, collider_def);
  SAMPLE_FOR("def", r2_joint_def, joint_def);
  MUST(r2_joint_options(joint, &joint_def));
  SAMPLE(r2_joint_def, joint_def);
  SAMPLE(r2_character_def, character_def);
  SAMPLE_FOR("other", r2_body, joint_def.a);
  SAMPLE(r2_body, body);
  SAMPLE(r2_collider, collider);
  SAMPLE(r2_joint, joint);
  SAMPLE(r2_character, character);
}

static void draw_nothing(void *context, r2_vec from, r2_vec to, r2_style style, r2_collider collider) {
  (void)context, (void)from, (void)to, (void)style, (void)collider;
}

static void make_samples(Samples *samples, int set) {
  r2_world_def def = r2_default_world_def();
  def.gravity.y = -9.8;
  def.layers = (const char *const[]){"ground"}, def.layer_count = 1;
  MUST(r2_world_create(&def, &samples->world, NULL));
  add_shape_samples(samples, set);
  add_object_samples(samples, set);
  r2_bytes save;
  MUST(r2_world_checkpoint(samples->world, &samples->checkpoint));
  MUST(r2_world_save(samples->world, (r2_bytes){0}, &save));
  SAMPLE(r2_world *, samples->world);
  SAMPLE(r2_world_def, r2_default_world_def());
  SAMPLE(r2_checkpoint *, samples->checkpoint);
  SAMPLE(r2_bytes, save);
  SAMPLE(r2_load_def, r2_default_load_def());
  SAMPLE(r2_filter, r2_default_filter());
  SAMPLE(r2_explosion, {.radius = 3.3, .impulse = 0.7});
  SAMPLE(r2_draw_def, r2_default_draw_def());
  SAMPLE(r2_drawer, {.line = draw_nothing});
  SAMPLE(r2_step_callback *, NULL);
  SAMPLE(char *, "ground");
  SAMPLE(r2_aabb, {{-0.3, -0.3}, {0.7, 0.7}});
  SAMPLE_FOR("to", r2_vec, {0.1, -3.3});
  SAMPLE_FOR("end", r2_vec, {0.1, -3.3});
  SAMPLE_FOR("from", r2_vec, {0.3, 7.7});
  SAMPLE(r2_vec, {0.3, 0.7});
  SAMPLE(double, 0.3);
  SAMPLE(int, set < 2);
  SAMPLE(bool, set == 0);
  SAMPLE(uint64_t, 1);
}

static int make_sets(void **state) {
  (void)state;
  for (int set = 0; set < SETS; set++) make_samples(&sets[set], set);
  return 0;
}

static int free_sets(void **state) {
  (void)state;
  for (Samples *samples = sets; samples < sets + SETS; samples++) {
    r2_checkpoint_destroy(samples->checkpoint);
    r2_world_destroy(samples->world);
    r2_shape_list_destroy(samples->list);
    r2_shape_release(samples->shape);
    r2_shape_release(samples->box);
  }
  return 0;
}

/* ---- Making one call ---- */

typedef struct Trial {
  Samples *samples;
  int omitted;              /* which of the pointers and handles is NULL or all zeros, or NONE */
  const char *omitted_name; /* NULL if there are too few */
  bool rounds_up;
  int arguments, nullables;
  r2_error *error;
  void *pointers[MAX_ARGUMENTS];
  _Alignas(16) char zeros[MAX_ARGUMENTS][ROOM];
} Trial;

/* `length` says how much of `type` counts. */
static void *find_sample(Samples *samples, const char *type, size_t length, const char *name) {
  for (Sample *sample = samples->all; sample < samples->all + samples->count; sample++) {
    if (strlen(sample->type) != length || strncmp(sample->type, type, length) != 0) continue;
    if (!sample->name || strcmp(sample->name, name) == 0) return sample->value;
  }
  return NULL;
}

static bool is_handle(const char *type) {
  return !strcmp(type, "r2_body") || !strcmp(type, "r2_collider") || !strcmp(type, "r2_joint") ||
         !strcmp(type, "r2_character") || !strcmp(type, "r2_pending");
}

/* The address of the argument. Whatever has no sample is zeros, or points to zeros. */
static void *argument(Trial *trial, const char *type, const char *name) {
  int index = trial->arguments++;
  bool is_const = strncmp(type, "const ", 6) == 0;
  if (is_const) type += 6;
  size_t length = strlen(type);
  bool is_pointer = type[length - 1] == '*';
  if ((is_pointer || is_handle(type)) && trial->nullables++ == trial->omitted) {
    trial->omitted_name = name;
    return trial->zeros[index];
  }
  void *sample = find_sample(trial->samples, type, length, name);
  if (sample || !is_pointer) return sample ? sample : trial->zeros[index];
  void *input = is_const ? find_sample(trial->samples, type, length - 2, name) : NULL;
  trial->pointers[index] = input ? input : trial->zeros[index];
  if (strcmp(type, "r2_error *") == 0) trial->error = trial->pointers[index];
  return &trial->pointers[index];
}

#define ARGUMENT(Type, name) (*(Type *)argument(trial, #Type, name))

static void begin_call(const Trial *trial) {
  if (trial->rounds_up) fesetround(FE_UPWARD);
  feclearexcept(FE_ALL_EXCEPT);
}

typedef struct Declaration {
  const char *name;
  r2_status (*call)(Trial *trial); /* gives R2_OK if the function gives no status */
  bool is_exported, is_explained;
} Declaration;

#include "declarations.inc"

typedef enum Outcome { SUCCEEDED = 64, REFUSED, NO_SUCH_ARGUMENT, FAULTY } Outcome;
typedef Outcome Check(const Declaration *declaration, Trial *trial);

static Outcome check_in_child(Check *check, const Declaration *declaration, int set, int omitted) {
  (void)fflush(NULL);
  pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0) {
    static Trial trial;
    (void)signal(SIGSEGV, SIG_DFL); /* not cmocka's handler */
    trial.samples = &sets[set];
    trial.omitted = omitted;
    _exit((int)check(declaration, &trial));
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  if (WIFEXITED(status) && WEXITSTATUS(status) >= SUCCEEDED) return (Outcome)WEXITSTATUS(status);
  (void)fprintf(stderr, "%s crashes without pointer or handle number %d\n", declaration->name, omitted + 1);
  return FAULTY;
}

static Outcome fault(const Declaration *declaration, const char *problem, const char *detail) {
  (void)fprintf(stderr, "%s %s%s\n", declaration->name, problem, detail);
  return FAULTY;
}

/* ---- The rules ---- */

#define FOR_EACH_DECLARATION(item) \
  for (const Declaration *item = declarations; (item) < declarations + COUNT_OF(declarations); (item)++)

static void each_is_exported_and_explained(void **state) {
  (void)state;
  int faults = 0;
  assert_true(COUNT_OF(declarations) > 200);
  FOR_EACH_DECLARATION(declaration) {
    if (!declaration->is_exported) faults += fault(declaration, "lacks R2_API", "") == FAULTY;
    if (!declaration->is_explained) faults += fault(declaration, "has no comment", "") == FAULTY;
  }
  assert_int_equal(faults, 0);
}

/* Putting the host's mode back puts its exception flags back too. So a raised flag shows arithmetic in the host's mode,
   whether or not its result would have differed, or a trap have gone off. */
static Outcome check_float_mode(const Declaration *declaration, Trial *trial) {
  trial->rounds_up = true;
  r2_status status = declaration->call(trial);
  if (fetestexcept(FE_ALL_EXCEPT)) return fault(declaration, "computes without IN_STANDARD_MODE", "");
  volatile float tiny = 1e-20F;
  if (1 + tiny == 1) return fault(declaration, "does not put the host's rounding back", "");
  return status == R2_OK ? SUCCEEDED : REFUSED;
}

static void none_computes_in_the_hosts_float_mode(void **state) {
  (void)state;
#ifndef __x86_64__
  skip(); /* elsewhere the flags are not part of the mode */
#endif
  int faults = 0;
  FOR_EACH_DECLARATION(declaration) {
    Outcome outcome = REFUSED;
    for (int set = 0; set < SETS && outcome != FAULTY; set++)
      outcome = check_in_child(check_float_mode, declaration, set, NONE);
    faults += outcome == FAULTY;
  }
  assert_int_equal(faults, 0);
}

static uint64_t hash_of(r2_world *world) {
  uint64_t hash = 0;
  r2_world_hash(world, &hash);
  return hash;
}

static Outcome check_omission(const Declaration *declaration, Trial *trial) {
  r2_world *world = trial->samples->world;
  uint64_t hash = hash_of(world);
  r2_status status = declaration->call(trial);
  const char *name = trial->omitted_name;
  if (trial->omitted != NONE && !name) return NO_SUCH_ARGUMENT;
  if (status == R2_OK) return SUCCEEDED;
  if (!name) return REFUSED;
  if (status != R2_INVALID && status != R2_DESTROYED) return fault(declaration, "gives a wrong status without ", name);
  if (hash_of(world) != hash) return fault(declaration, "fails, but changes the world, without ", name);
  const char *message = trial->error ? trial->error->message : r2_world_error(world);
  bool has_nowhere_to_say = trial->omitted == 0 && !trial->error;
  return has_nowhere_to_say || *message ? REFUSED : fault(declaration, "gives no message without ", name);
}

static void null_is_allowed_or_refused_with_a_message(void **state) {
  (void)state;
  int faults = 0;
  FOR_EACH_DECLARATION(declaration) {
    bool has_succeeded = false;
    for (int set = 0; set < SETS; set++) {
      Outcome outcome = check_in_child(check_omission, declaration, set, NONE);
      if (outcome != SUCCEEDED) continue;
      has_succeeded = true;
      for (int omitted = 0; omitted < MAX_ARGUMENTS && outcome != NO_SUCH_ARGUMENT; omitted++) {
        outcome = check_in_child(check_omission, declaration, set, omitted);
        faults += outcome == FAULTY;
      }
    }
    if (!has_succeeded) faults += fault(declaration, "succeeds with no set of samples", "") == FAULTY;
  }
  assert_int_equal(faults, 0);
}

static void the_versions_agree(void **state) {
  (void)state;
  char text[32];
  (void)snprintf(text, sizeof text, "%d.%d.%d", R2_VERSION_MAJOR, R2_VERSION_MINOR, R2_VERSION_PATCH);
  assert_string_equal(r2_version(), text);
  assert_string_equal(CMAKE_PROJECT_VERSION, text);
  assert_int_equal(r2_version_number(), R2_VERSION_NUMBER);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_is_exported_and_explained),
      cmocka_unit_test(none_computes_in_the_hosts_float_mode),
      cmocka_unit_test(null_is_allowed_or_refused_with_a_message),
      cmocka_unit_test(the_versions_agree),
  };
  return cmocka_run_group_tests(tests, make_sets, free_sets);
}
