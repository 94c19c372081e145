/* What the files of the scenario share. C leaves the order of operands open, so no expression rolls the dice twice. */
#pragma once

#include "scenario.h"
#include "tables/body_options.h"
#include "tables/joint_types.h"

typedef struct Play {
  r2_world *world;
  uint64_t dice, digest;
  double meter;
  r2_vec center;
} Play;

enum { SCENARIO_LAYERS = 4, SHAPE_TYPES = R2_TILES + 1, JOINT_TYPES = JOINT_TYPE_COUNT };

/* SplitMix64. */
static inline uint64_t roll(Play *play) {
  uint64_t bits = play->dice += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static inline int below(Play *play, int limit) { return (int)(roll(play) % (uint64_t)limit); }
static inline bool one_in(Play *play, int odds) { return below(play, odds) == 0; }

static inline double between(Play *play, double low, double high) {
  return low + (high - low) * (double)(roll(play) >> 11) * 0x1p-53;
}

/* From metres. */
static inline r2_vec place(const Play *play, double x, double y) {
  return (r2_vec){play->center.x + x * play->meter, play->center.y + y * play->meter};
}

static inline r2_vec any_vec(Play *play, double meters) {
  double x = between(play, -meters, meters);
  return (r2_vec){x * play->meter, between(play, -meters, meters) * play->meter};
}

static inline r2_vec near_to(Play *play, r2_vec point, double meters) {
  r2_vec offset = any_vec(play, meters);
  return (r2_vec){point.x + offset.x, point.y + offset.y};
}

static inline r2_vec any_place(Play *play) {
  double x = between(play, -11, 11);
  return place(play, x, between(play, 0.3, 5));
}

Play start_play(r2_world *world, uint64_t seed);
void must_succeed(const Play *play, r2_status status, const char *call);
#define MUST(call) must_succeed(play, call, #call)

/* About `size` metres across. The caller releases it. */
r2_shape *any_shape(Play *play, r2_shape_type type, double size);
r2_collider_def any_collider(Play *play, const r2_shape *shape);
void add_any_body(Play *play, r2_shape_type shape_type);
void add_any_joint(Play *play, r2_joint_type type);
void add_any_character(Play *play);
r2_body any_body(Play *play);
void make_any_edit(Play *play);
