/* A mover is a character's shape on its way through the world. It only reads the world, so a copy can try a way out,
   and nothing happens until its position is given to the body. */
#pragma once

#include "character/characters.h"
#include "query/filter.h"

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

enum { MAX_STRIDES = 128, MAX_SEGMENTS = 8, MAX_STOPS = MAX_STRIDES * (MAX_SEGMENTS + 5) + 2 };

/* The corners of the way that a move takes. What it meets is listed in world->results, as Encounters. */
typedef struct Trail {
  Vec stops[MAX_STOPS];
  int count;
  bool lacks_memory;
} Trail;

typedef struct Encounter {
  int collider;
  Vec point, normal; /* the normal points out of the collider */
} Encounter;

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
  bool shoves;     /* dynamic bodies and other characters are no obstacles */
  bool squeezes;   /* it passes even the lips that it could slide around */
  bool passes_one_ways;
  double look_ahead; /* seconds: obstacles stand where their velocities will take them */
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
 * less. */
bool r2i_cast_mover(const Mover *mover, Vec motion, double skin, MoverHit *hit);
/* Floor, wall or ceiling, for a touch with the mover's origin at `position`. */
SurfaceKind r2i_surface_kind(const Mover *mover, Vec position, const MoverHit *hit);
/* The floor that it stands on. */
bool r2i_find_ground(const Mover *mover, MoverHit *ground);

/* ---- mover_motion.c ---- */

/* What stopped a motion, and what the mover stands on after it. */
typedef struct MoveResult {
  MoverHit hits[SURFACE_KINDS];
  const Collider *crusher;
} MoveResult;

/* Slides along what it meets, and notes the last of each kind. */
void r2i_slide(Mover *mover, Vec motion, MoveResult *met);
/* Goes down to a floor that is within `reach`, and otherwise stays. */
bool r2i_settle(Mover *mover, double reach);
/* All of a move: out of overlap, then slides, steps and snaps. */
MoveResult r2i_mover_move(Mover *mover, Vec motion);

/* ---- mover_overlap.c ---- */

/* Gains `depth` along `normal`, sliding along what is in the way. Returns how much of it there was no room for. */
double r2i_give_way(Mover *mover, Vec normal, double depth);
/* Returns what pins it, or NULL. */
const Collider *r2i_leave_overlap(Mover *mover);
/* Whether nothing solid reaches into its shape by more than a lip. */
bool r2i_has_room(const Mover *mover);

/* ---- character_push.c ---- */

/* Wakes the dynamic bodies that the character is about to push, and gives each a force accumulator. */
r2_status r2i_wake_pressed(const Mover *mover);
