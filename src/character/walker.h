/* A walker is a character's shape on its way through the world. It only reads the world, so a copy can try a way out,
   and nothing happens until its position is given to the body. */
#pragma once

#include "character/characters.h"
#include "query/filter.h"

/* One convex piece of the walker, and one of a collider that may stop it. */
typedef struct Obstacle {
  const Collider *collider; /* NULL for none */
  const Piece *piece, *own;
  Frame frame; /* of the collider */
} Obstacle;

typedef struct Bump {
  Obstacle obstacle;
  double measure;    /* a fraction of a cast, or a distance */
  Vec point, normal; /* the normal points out of the obstacle */
  SurfaceKind kind;
} Bump;

enum { MOST_STRIDES = 128, MOST_LEGS = 8, MOST_STOPS = MOST_STRIDES * (MOST_LEGS + 5) + 2 };

/* The corners of the way that a move takes. What it meets is listed in world->results, as Encounters. */
typedef struct Trail {
  Vec stops[MOST_STOPS];
  int count;
  bool lacks_memory;
} Trail;

typedef struct Encounter {
  int collider;
  Vec point, normal; /* the normal points out of the collider */
} Encounter;

typedef struct Walker {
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
} Walker;

typedef struct BumpSearch {
  const Walker *walker;
  Vec motion;
  Bump best;
} BumpSearch;

static inline Vec walker_position(const Walker *walker) { return walker->solid.frame.origin; }
static inline bool is_top_down(const Walker *walker) { return walker->up.x == 0 && walker->up.y == 0; }
static inline const Body *obstacle_body(const Walker *walker, const Obstacle *obstacle) {
  return body_at(walker->world, obstacle->collider->body);
}

/* Whether the body gives way, or moves out of overlap by itself. */
static inline bool is_yielding(const Body *body) { return is_dynamic(body) || (body->flags & BODY_CHARACTER); }

/* Along the normal, which points out of the obstacle. */
static inline Gap obstacle_gap(const Walker *walker, const Obstacle *obstacle) {
  return piece_gap(obstacle->piece, obstacle->frame, obstacle->own, walker->solid.frame);
}

/* A copy that leaves no trail. */
static inline Walker scout_of(const Walker *walker) {
  Walker scout = *walker;
  scout.trail = NULL;
  return scout;
}

/* ---- walker.c: looking around ---- */

/* Also brings the trees up to date. */
Walker r2i_walker(r2_world *world, const Character *character);
void r2i_walk_to(Walker *walker, Vec position);
void r2i_note_encounter(Walker *walker, const Bump *bump);

typedef void ObstacleVisitor(void *context, const Obstacle *obstacle);
/* At least those within `margin` of the walker as it goes by `motion`, in no particular order. */
void r2i_visit_obstacles(const Walker *walker, unsigned trees, Vec motion, double margin, ObstacleVisitor *visit,
                         void *context);
/* Replaces `best` if `bump` has less measure, or else the lower id and pieces. */
void r2i_keep_first(Bump *best, Bump bump);

/* Whether a one-way is solid to a walker that has this gap to it; anything else always is. */
bool r2i_is_solid_across(const Walker *walker, const Obstacle *obstacle, Gap gap, Vec motion);
/* Where the walker would come to touch one obstacle. */
bool r2i_cast_at_obstacle(const Walker *walker, const Obstacle *obstacle, Vec motion, Bump *bump);
/* The first thing in the way. The fraction leaves a gap of `skin`, or the gap that there is if that is less. */
bool r2i_cast_walker(const Walker *walker, Vec motion, double skin, Bump *bump);
/* Floor, wall or ceiling, for a touch with the walker's origin at `position`. */
SurfaceKind r2i_surface_kind(const Walker *walker, Vec position, const Bump *bump);
/* The floor that it stands on. */
bool r2i_find_ground(const Walker *walker, Bump *ground);

/* ---- walker_motion.c ---- */

/* What stopped a motion, and what the walker stands on after it. */
typedef struct Surroundings {
  Bump bumps[SURFACE_KINDS];
  const Collider *crusher;
} Surroundings;

/* Slides along what it meets, and notes the last of each kind. */
void r2i_slide(Walker *walker, Vec motion, Surroundings *met);
/* Goes down to a floor that is within `reach`, and otherwise stays. */
bool r2i_settle(Walker *walker, double reach);
/* All of a move: out of overlap, then slides, steps and snaps. */
Surroundings r2i_walk(Walker *walker, Vec motion);

/* ---- walker_overlap.c ---- */

/* Gains `depth` along `normal`, sliding along what is in the way. Returns how much of it there was no room for. */
double r2i_give_way(Walker *walker, Vec normal, double depth);
/* Returns what pins it, or NULL. */
const Collider *r2i_leave_overlap(Walker *walker);
/* Whether nothing solid reaches into its shape by more than a lip. */
bool r2i_has_room(const Walker *walker);

/* ---- character_push.c ---- */

/* Wakes the dynamic bodies that the character is about to push, and gives each a load. */
r2_status r2i_wake_pressed(const Walker *walker);
