/* The records of bodies, colliders (Box2D's shapes, or fixtures), pending forces and events. Records refer to each
   other by index. A member marked "derived" is a cache of the others, or only affects speed; it is not hashed or
   saved. */
#pragma once

#include "model/pool.h"
#include "shape/shape.h"
#include "tables/body_options.h"

typedef struct Velocity {
  float x, y, angular;
} Velocity;

/* The switches take the lowest bits of Body.flags. */
#define ROW(name, version, initial, flag) flag##_BIT,
enum { FOR_EACH_BODY_SWITCH(ROW) BODY_SWITCH_COUNT };
#undef ROW

#define ROW(name, version, initial, flag) flag = 1 << flag##_BIT,
enum BodyFlag {
  BODY_ENABLED = 1 << BODY_SWITCH_COUNT,
  BODY_OWN_MASS = BODY_ENABLED << 1, /* this and the next two: given by the caller, and not by the colliders */
  BODY_OWN_INERTIA = BODY_ENABLED << 2,
  BODY_OWN_CENTER = BODY_ENABLED << 3,
  BODY_TUNED = BODY_ENABLED << 4, /* derived: one of FOR_EACH_BODY_NUMBER is not at its default */
  BODY_CHARACTER = BODY_ENABLED << 5,
  FOR_EACH_BODY_SWITCH(ROW)
};
#undef ROW
_Static_assert(BODY_CHARACTER <= UINT16_MAX, "the flags fit Body.flags");

typedef struct Body {
  Identity identity;
  Vec origin, center; /* in the world; `center` is the centre of mass */
  Rotation rotation;  /* derived: rotation_of(angle) */
  double angle;
  Vec local_center;    /* from the origin, in the body's frame, scale included */
  Vec previous_center; /* before the last step */
  double previous_angle;
  Velocity velocity, previous_velocity;
  float inverse_mass, inverse_inertia; /* derived; 0 unless dynamic */
  /* Derived, in lengths. `reach` is the most that a turn of one radian moves any surface: 0 for a circle about the
     centre of mass. `extent` is the distance from that centre to the farthest surface. `thickness` is that of the
     thinnest solid piece. */
  float reach, extent, thickness;
  float sleep_time; /* seconds spent nearly still */
  int awake_index;  /* in world->awake; NONE if static, asleep or disabled */
  int accumulator;  /* in world->accumulators, or NONE */
  int first_proxy;
  uint16_t flags;
  uint8_t type;
  uint8_t extra_substeps; /* these two are its island's: see solver/crowding.c */
  float crowding;
  uint32_t colors;                  /* derived: bit n is set if one of its constraints has colour n */
  uint32_t visit_stamp;             /* derived: of the last traversal to visit it */
  int first_contact, contact_count; /* the head of its list of contact edges; see contact.h */
  int first_joint;                  /* the head of its list of joint edges */
  int first_collider;               /* in id order */
  int collider_count;               /* derived, as is the next; not kept for a static body */
  double collider_mass;             /* their sum, whatever the body's own mass is */
  double mass, inertia;             /* a static body stores only given values; see r2i_body_mass */
  double scale;
#define ROW(name, ...) double name;
  FOR_EACH_BODY_NUMBER(ROW)
#undef ROW
} Body;

/* Prefetches the members that a step reads and writes. In a large world they leave the cache between phases. */
static inline void prefetch_body(const Body *body) {
  UNROLL for (size_t at = offsetof(Body, origin); at < offsetof(Body, contact_count) + CACHE_LINE; at += CACHE_LINE)
      PREFETCH((const char *)body + at);
}

static inline Frame body_frame(const Body *body) { return (Frame){body->origin, body->rotation}; }
static inline Vec linear_velocity(const Body *body) { return vec(body->velocity.x, body->velocity.y); }
static inline bool is_awake(const Body *body) { return body->awake_index != NONE; }
static inline bool is_dynamic(const Body *body) { return body->type == R2_DYNAMIC; }
static inline bool is_moving(const Body *body) {
  return body->velocity.x != 0 || body->velocity.y != 0 || body->velocity.angular != 0;
}

/* In the last step. */
static inline bool has_moved(const Body *body) {
  return !vec_equal(body->center, body->previous_center) || body->angle != body->previous_angle;
}

/* Of the point that lies `arm` from the centre of mass. */
static inline Vec velocity_at_arm(Velocity velocity, Vec arm) {
  return vec(velocity.x - velocity.angular * arm.y, velocity.y + velocity.angular * arm.x);
}

enum ColliderFlag {
  COLLIDER_SENSOR = 1 << 0,
  COLLIDER_ONE_WAY = 1 << 1,
  COLLIDER_HIT_THRESHOLD = 1 << 2,
  COLLIDER_HIT_SPEED = 1 << 3,
  COLLIDER_DISABLED = 1 << 4,
  COLLIDER_REVIEW = 1 << 5,
  COLLIDER_ZONE = 1 << 6, /* derived: it is in world->rules.zones */
  COLLIDER_REPORTS_HITS = COLLIDER_HIT_THRESHOLD | COLLIDER_HIT_SPEED
};

typedef struct Collider {
  Identity identity;
  r2_shape *shape; /* at the body's scale: what collides. It and `given_shape` each hold a reference. */
  int body, group;
  uint8_t layer, flags;
  int next, previous; /* in the body; the last one's `next` is NONE, and the first one's `previous` is the last */
  int first_overlap;  /* an edge; see overlaps.h */
  double friction, restitution, rolling_resistance, surface_speed;
  double density, hit_threshold, hit_speed;
  Vec one_way; /* as given: not of unit length */
  r2_shape *given_shape;
} Collider;

/* The forces and the move_to target that wait for the next step. Few bodies have any, so they are kept apart from
   Body. */
typedef struct ForceAccumulator {
  int body;
  bool has_target;
  Vec force;
  double torque;
  Vec banked_impulse; /* forces given before an update, as an impulse that its steps share; see world/update.c */
  double banked_angular_impulse;
  r2_pose target; /* of move_to */
} ForceAccumulator;

typedef struct Event {
  uint64_t ids[2], keys[2]; /* of the colliders, the lower id first; for a break, of the joint */
  Vec point;
  float normal_x, normal_y, value;
  float speed; /* of a hit */
  float time;  /* of impact, as a share of the step */
  uint8_t kind, layers[2];
  uint8_t step;    /* within its update */
  uint32_t serial; /* derived: orders the events of one pair at one time as they were added */
} Event;
