/* A mover is a character's shape on its way through the world. It only reads the world, so a copy can try a way out,
   and nothing happens until its position is given to the body. */
#pragma once

#include "character/characters.h"
#include "model/paths.h"
#include "query/filter.h"

enum { AWAKE_TREES = 1 << TREE_KINEMATIC | 1 << TREE_DYNAMIC, MOVABLE_TREES = AWAKE_TREES | 1 << TREE_ASLEEP };

/* One convex piece of the mover, and one of a collider that may stop it. */
typedef struct Obstacle {
  const Collider *collider; /* NULL for none */
  const Piece *piece, *own;
  Frame frame; /* of the collider */
} Obstacle;

typedef struct MoverHit {
  Obstacle obstacle;
  double measure;    /* a fraction of a cast, or a distance */
  Vec point, normal; /* the normal points out of the obstacle */
  SurfaceKind kind;
} MoverHit;

enum { MAX_STRIDES = 128, MAX_SLIDES = 8, MAX_TRAIL_POINTS = MAX_STRIDES * (MAX_SLIDES + 5) + 2 };

/* The corners of the way that a move takes. What it meets is listed in world->results, as Encounters. */
typedef struct Trail {
  Vec points[MAX_TRAIL_POINTS];
  int count;
  bool lacks_memory;
} Trail;

typedef struct Encounter {
  int collider;
  Vec point, normal; /* the normal points out of the collider */
} Encounter;

/* A slope costs none of the way across until it is this many times as long, at about 80 degrees. */
#define MAX_CLIMB 6

/* Which bodies are no obstacles. */
typedef enum IgnoredBodies {
  PASSES_NOTHING,
  PASSES_MOVABLE, /* dynamic bodies that have no wall behind them, and characters that are not crushed */
  PASSES_DYNAMIC,
  PASSES_YIELDING /* all dynamic bodies and characters */
} IgnoredBodies;

typedef struct Mover {
  r2_world *world;
  const Character *character;
  const Collider *collider;
  Solid solid;     /* where it is now */
  Vec up;          /* of unit length; zero in a top-down game */
  Rotation slope;  /* the steepest floor */
  double foot;     /* from the origin down to the lowest point */
  double skin;     /* it stops this far short of what it meets */
  double lip;      /* an edge that juts into its way by less does not stop it */
  int passed_body; /* no obstacle; or NONE */
  IgnoredBodies passes;
  double ploughed_mass; /* a row of dynamic bodies of less mass is no obstacle; see character_push.c */
  bool squeezes;        /* it passes even the lips that it could slide around */
  bool passes_one_ways;
  double look_ahead; /* in a forecast, the step's length: obstacles stand where their velocities will take them */
  Trail *trail;      /* or NULL */
} Mover;

typedef struct MoverHitSearch {
  const Mover *mover;
  Vec motion;
  MoverHit best;
} MoverHitSearch;

static inline Vec mover_position(const Mover *mover) { return mover->solid.frame.origin; }
static inline const Body *mover_body(const Mover *mover) { return body_at(mover->world, mover->character->body); }
static inline bool is_top_down(const Mover *mover) { return mover->up.x == 0 && mover->up.y == 0; }
static inline const Body *obstacle_body(const Mover *mover, const Obstacle *obstacle) {
  return body_at(mover->world, obstacle->collider->body);
}

/* Whether it must report what it touches by itself. With a mass it has contacts for that, and as a sensor, overlaps. */
static inline bool reports_touches(const Mover *mover) {
  return !is_dynamic(mover_body(mover)) && !(mover->collider->flags & COLLIDER_SENSOR);
}

static inline double rise_of(const Mover *mover, Vec motion) { return vec_dot(motion, mover->up); }
static inline Vec level_part(const Mover *mover, Vec motion) {
  return vec_add_scaled(motion, mover->up, -rise_of(mover, motion));
}
static inline bool is_forecast(const Mover *mover) { return mover->look_ahead > 0; }
/* A deeper overlap that it cannot leave crushes it. */
static inline double crush_depth(const Mover *mover) { return 2 * mover->lip; }

/* The path that a body took in this step, or in a forecast, will take. */
static inline Path path_in_step(const Mover *mover, const Body *body) {
  if (!is_forecast(mover)) return step_path(body);
  return (Path){body->center, body->local_center, body->angle, vec_scale(linear_velocity(body), mover->look_ahead),
                body->velocity.angular * mover->look_ahead};
}

/* Whether the body gives way, or moves out of overlap by itself. */
static inline bool is_yielding(const Body *body) { return is_dynamic(body) || (body->flags & BODY_CHARACTER); }

/* Along the normal, which points out of the obstacle. */
static inline Separation obstacle_separation(const Mover *mover, const Obstacle *obstacle) {
  return piece_separation(obstacle->piece, obstacle->frame, obstacle->own, mover->solid.frame);
}

/* A copy that leaves no trail. */
static inline Mover trial_of(const Mover *mover) {
  Mover trial = *mover;
  trial.trail = NULL;
  return trial;
}

/* ---- mover.c: looking around ---- */

/* Also brings the trees up to date. */
Mover r2i_mover_of(r2_world *world, const Character *character);
void r2i_mover_go_to(Mover *mover, Vec position);
void r2i_note_encounter(Mover *mover, const MoverHit *hit);

typedef void ObstacleVisitor(void *context, const Obstacle *obstacle);
/* At least those within `margin` of the mover as it goes by `motion`, in no particular order. */
void r2i_visit_obstacles(const Mover *mover, unsigned trees, Vec motion, double margin, ObstacleVisitor *visit,
                         void *context);
/* Replaces `best` if `hit` has less measure, or else the lower id and pieces. */
void r2i_keep_first(MoverHit *best, MoverHit hit);

/* Whether a one-way is solid to a mover that has this separation to it; anything else always is. */
bool r2i_is_solid_across(const Mover *mover, const Obstacle *obstacle, Separation separation, Vec motion);
/* Where the mover would come to touch one obstacle. */
bool r2i_cast_at_obstacle(const Mover *mover, const Obstacle *obstacle, Vec motion, MoverHit *hit);
/* The first thing in the way. The fraction leaves a separation of `skin`, or the separation that there is if that is
   less. */
bool r2i_cast_mover(const Mover *mover, Vec motion, double skin, MoverHit *hit);
/* Whether the mover is pushing a dynamic body so light that it may walk into it. `normal` points out of the body. */
bool r2i_ploughs_through(const Mover *mover, const Body *body, Vec normal);
/* Floor, wall or ceiling, for a touch with the mover's origin at `position`. */
SurfaceKind r2i_surface_kind(const Mover *mover, Vec position, const MoverHit *hit);
/* The floor that it stands on. */
bool r2i_find_ground(const Mover *mover, MoverHit *ground);

/* ---- mover_motion.c ---- */

/* What stopped a motion, and what the mover stands on after it. */
typedef struct MoveResult {
  MoverHit hits[SURFACE_KINDS];
  Surface crusher;
} MoveResult;

/* Goes straight, as far as it can. Returns whether it was stopped. */
bool r2i_advance(Mover *mover, Vec motion, MoverHit *hit);
/* Slides along what it meets, and notes the last of each kind. */
void r2i_slide(Mover *mover, Vec motion, MoveResult *met);
/* Goes down to a floor that is within `reach`, and otherwise stays. */
bool r2i_settle(Mover *mover, double reach);
/* Up, across and down, if that lands it higher on a floor. `normal` is the riser's. Returns whether it did. */
bool r2i_step_up(Mover *mover, Vec across, Vec normal);
/* Slides, steps and snaps. */
void r2i_walk(Mover *mover, Vec motion);
/* A script's move: a walk that also leaves overlap, keeps within tethers, and reports what it met. */
MoveResult r2i_mover_move(Mover *mover, Vec motion);

/* ---- mover_overlap.c ---- */

/* Gains `depth` along `normal`. It climbs the steps and floors in its way, and slides along anything else that leaves
   it a gain of `min_gain` for each unit of the way. Returns the depth that there was no room for. */
double r2i_give_way(Mover *mover, Vec normal, double depth, double min_gain);
/* Whether it is crushed by a kinematic body or a character. It then stays where it is, unless its script moves it. */
Surface r2i_pinning(const Mover *mover);
/* If it is pinned but the way that it was being pushed is now free, goes up to `distance` along that. */
void r2i_ease_out(Mover *mover, double distance);
/* Returns what crushes it, if anything. Another character counts only if this one `is_shoved` or was crushed already,
   or has been forced far into one that is. */
Surface r2i_leave_overlap(Mover *mover, bool is_shoved);
/* Whether nothing solid reaches into its shape by more than a lip. */
bool r2i_has_room(const Mover *mover);

/* ---- character_carry.c ---- */

/* Takes the mover from the ride's start to where the step leaves it, and fills the ride's thrust and jam. Pushers are
   looked for within `reach`. */
void r2i_carry(Mover *mover, Ride *ride, double reach, double dt);

/* ---- character_push.c ---- */

/* For Mover.ploughed_mass, at the speed of one `motion` in each step. */
double r2i_ploughed_mass(const r2_world *world, const Character *character, Vec motion);
/* Wakes the dynamic bodies that the character is about to push, and gives each a force accumulator. */
r2_status r2i_prepare_push(const Mover *mover);
/* These two come just before the solver and just after it. */
void r2i_apply_push(r2_world *world, Character *record, double dt);
void r2i_finish_push(r2_world *world, Character *record, double dt);
/* Has the solver take an awake contact's shapes as that far apart, for this step only. */
void r2i_open_contact(r2_world *world, int contact, float separation);
/* To a body that has a force accumulator, at an arm from its centre of mass. */
void r2i_add_force(r2_world *world, const Body *body, Vec force, Vec arm);

/* ---- character_joints.c ---- */

/* After a move that asked for `motion` and achieved `shift`. */
void r2i_note_move(const Mover *mover, Character *record, Vec motion, Vec shift);
/* Before the solver is planned, and at the end of the step. */
void r2i_mark_retracing_joints(r2_world *world, const Character *record);
void r2i_unmark_retracing_joints(r2_world *world, const Character *record);
/* Just before the solver, once it is known whether the character ploughs. */
void r2i_start_retrace(const r2_world *world, Character *record, double dt);
/* After the solver, with a mass. On the ground its legs undo the recoil, with up to push_force. */
void r2i_note_recoil(r2_world *world, Character *record, double dt);
/* A recoil must not outlast the moves that caused it. `missing` is how much they have slowed. Returns how much of that
   the body has taken up. */
Vec r2i_relieve_recoil(r2_world *world, Character *record, Vec missing);

/* ---- character_pace.c: only for a character with a mass ---- */

/* Settles the moves since the last step with the body. Returns the part of gravity that nothing bears. */
Vec r2i_account_for_moves(r2_world *world, Character *record, Vec gravity, double dt);

/* ---- character_mass.c: only for a character with a mass ---- */

/* As for the push. */
r2_status r2i_prepare_weight(const Mover *mover);
void r2i_apply_weight(r2_world *world, Character *record, double dt);
/* After the solver. Its legs take up a landing, so it does not leave dynamic ground faster than that was rising. A
   script that jumps on landing would otherwise go higher every time. */
void r2i_absorb_rebound(r2_world *world, Character *record, double dt);
/* Finds a surface that its body is about to hit, if `motion` leaves that more slowly than the body approaches, and
   would end their contact. Such a move must wait for the impact, or the solver would never get to make it. */
bool r2i_find_pending_impact(const Mover *mover, Vec motion, MoverHit *hit);
/* After a move has run into a surface, cancels as much of its body's velocity away from that. One that was thrown up
   and has landed by its script's gravity would otherwise take off again. On dynamic ground, the body also gets the
   speed of the landing. */
void r2i_absorb_move(r2_world *world, const Character *record, const MoverHit *hit, Vec motion);
