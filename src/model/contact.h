/* A contact joins two convex pieces that are within the speculative margin, at least one of them on a dynamic body.
   docs/architecture.md follows its life.

   Contacts are packed in three parallel arrays, each in three ranges: awake, asleep, and ended. Adding, removing,
   waking or putting one to sleep moves others, so an index lasts only until then. As in Box2D, each body has a doubly
   linked list of its contacts, in no particular order. An "edge" of that list is 2 * contact + side, where the side is
   0 or 1. */
#pragma once

#include "base/sort.h"
#include "model/records.h"

/* Two pieces, the one with more corners first, or else the one with the lower collider id. At most one proxy stands for
   a whole shape; `piece` is then the piece within it, and otherwise 0. */
typedef struct PairKey {
  int proxies[2];
  int piece;
} PairKey;

/* The manifold as the solver's rows. A lever is cross(arm, direction), for the arm from a body's centre of mass to the
   point; the tangent is the normal turned a quarter to the right. Kernels move it four floats at a time. */
typedef struct ContactRows {
  float normal_x, normal_y;  /* from side 0 to side 1 */
  float tangent_levers[2];   /* by side, for the mean of the points: one friction row serves both */
  float normal_levers[2][2]; /* by point, then side */
  float separations[2];      /* kept up to date by the solver; the second may be NO_SEPARATION */
  float normal_forces[2];    /* warm starts, kept as forces: see warm_start_share in solver/solver.c */
  float friction_force;
  float impulse; /* the last step's total, along the normal */
  float slack;   /* how far the two may yet move relative to each other before the manifold is made again */
  float friction;
} ContactRows;

/* Motion uses up a contact's slack, since a corner that its manifold left out may come to touch. With two points none
   is left out, so motion counts for only this share, unless it is sliding. That keeps arches up: a new manifold takes
   the sag of their soft contacts for a real change of shape, under which they lean further. */
#define TWO_POINT_MOTION_SHARE 0.33F

/* Two colliders that had begun to touch and have lost their last contact. It waits here until a step reports the end,
   by when they may have been destroyed. */
typedef struct EndedContact {
  uint64_t ids[2], keys[2];
} EndedContact;

typedef union ContactData {
  ContactRows rows;
  EndedContact ended;
} ContactData;

typedef struct ContactLink {
  int bodies[2];
  PairKey key;
  int next[2], previous[2]; /* edges */
  float rolling_torque;     /* a warm start */
} ContactLink;

enum ContactFlag {
  CONTACT_STALE = 1 << 0,   /* the next step makes a new manifold */
  CONTACT_BEGUN = 1 << 1,   /* really touching, as events and contacts() see it */
  CONTACT_PASSING = 1 << 2, /* a one-way being crossed: not solved, and without a colour, until the contact ends */
  CONTACT_TWO_POINTS = 1 << 3,
  CONTACT_RICH = 1 << 4,         /* derived: has rolling resistance or a surface speed */
  CONTACT_BOUNCY = 1 << 5,       /* derived: has restitution */
  CONTACT_REPORTS_HITS = 1 << 6, /* derived */
  CONTACT_STRAINED = 1 << 7,     /* its load may need the direct solver, so the next step looks: see solver/strain.h */
  CONTACT_WAS_DIRECT = 1 << 8,   /* that mark comes from the direct solver */
  CONTACT_DIRECT = 1 << 9,       /* derived: the plan leaves it to the direct solver */
  CONTACT_NEW = 1 << 10,         /* only within the narrow phase: it has had no manifold before */
  CONTACT_REVIEWED = 1 << 11,    /* derived: one of its colliders has `review` */
  CONTACT_DISABLED = 1 << 12,    /* derived: by a review */
  CONTACT_UNSOLVED = CONTACT_PASSING | CONTACT_DISABLED
};

/* Small, since every step scans them all. */
typedef struct ContactTag {
  uint16_t flags;
  uint8_t color;
  uint8_t layers[2]; /* at the begin */
} ContactTag;

typedef struct Contacts {
  ARRAY(ContactData) data;
  ARRAY(ContactLink) links;
  ARRAY(ContactTag) tags;
  int awake, live; /* [0, awake) have an awake dynamic body; [awake, live) sleep; the rest have ended */
} Contacts;

static inline int edge_owner(int edge) { return edge >> 1; }
static inline int edge_side(int edge) { return edge & 1; }
static inline int point_count(ContactTag tag) { return tag.flags & CONTACT_TWO_POINTS ? 2 : 1; }
static inline float contact_separation(const ContactRows *rows) {
  return min_f(rows->separations[0], rows->separations[1]);
}
static inline Vec contact_normal(const ContactRows *rows) { return vec(rows->normal_x, rows->normal_y); }

/* From one side's centre of mass to a point. */
static inline Vec contact_arm(const ContactRows *rows, int point, int side) {
  Vec normal = contact_normal(rows);
  return vec_add_scaled(vec_scale(normal, -rows->tangent_levers[side]), vec_right(normal),
                        rows->normal_levers[point][side]);
}

#define FOR_EACH_CONTACT(world, body, edge) \
  for (int edge = (body)->first_contact; (edge) != NONE; \
       (edge) = (world)->contacts.links.items[edge_owner(edge)].next[edge_side(edge)])

r2_status r2i_reserve_contacts(r2_world *world, int more);
r2_status r2i_reserve_ended_contacts(r2_world *world, int more);
/* Adds a reserved contact, without a colour. It is awake, so its dynamic bodies must be. Returns its index. */
int r2i_add_contact(r2_world *world, PairKey key, const ContactRows *rows, unsigned flags);
/* Removes it, and leaves an ended contact if it was the last touch between its colliders. */
void r2i_end_contact(r2_world *world, int contact);
/* Clears CONTACT_BEGUN and likewise leaves an ended contact, in reserved room. */
void r2i_part_contact(r2_world *world, int contact);
/* In reserved room. Of the tag, only the layers count. */
void r2i_add_ended_contact(r2_world *world, EndedContact ended, ContactTag tag);
/* These return the contact's new index. */
int r2i_wake_contact(r2_world *world, int contact);
int r2i_rest_contact(r2_world *world, int contact);

/* The contact with this key, or NONE. */
int r2i_find_contact(const r2_world *world, PairKey key);
/* Another begun contact between the same two colliders (on other pieces of their shapes), or NONE. */
int r2i_begun_sibling(const r2_world *world, int contact);
/* The order of ids, then pieces, for r2i_sort; the items start with a PairKey, and the context is the world. */
int r2i_pair_precedes(const void *world, const void *a, const void *b);
/* Likewise for items that start with the index of a contact. */
int r2i_contact_precedes(const void *world, const void *a, const void *b);
/* The order in which contacts take colours and overflow: it depends on ids and pieces alone, but is scrambled. In plain
   id order every box of a regular stack would have its left contact solved before its right, and the stack would sway.
   An entry's index counts records of `stride` bytes from the one whose key is `first`. */
void r2i_sort_pairs(const r2_world *world, const PairKey *first, size_t stride, SortEntry *entries, SortEntry *spare,
                    int count);

/* Sets the friction and the flags that follow from the two colliders. */
void r2i_mix_materials(r2_world *world, int contact);
/* Likewise for every contact of a body, after a change. */
void r2i_remix_contacts(r2_world *world, const Body *body);
/* And for those between two colliders. */
void r2i_remix_pair(r2_world *world, const Collider *a, const Collider *b);
/* The mean of the points, in the world: now, or before the last step. */
Vec r2i_contact_point(const r2_world *world, int contact, bool before_step);
