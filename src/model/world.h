/* Everything that a world stores. */
#pragma once

#include "base/error.h"
#include "base/thread_pool.h"
#include "model/character.h"
#include "model/contact.h"
#include "model/joint.h"
#include "model/overlaps.h"
#include "model/proxy.h"
#include "model/rules.h"

#include <stdatomic.h>

/* Distances and speeds, in the world's units. */
typedef struct Tolerances {
  float slop;        /* a separation or an overlap this small counts as touching */
  float margin;      /* pieces this near have a contact, so the solver sees an impact coming */
  float push_speed;  /* the fastest that overlap is undone */
  float sleep_speed; /* slower than this is nearly still */
} Tolerances;

typedef struct LayerName {
  char text[R2_MAX_LAYER_NAME + 1];
} LayerName;

typedef struct Settings {
  Vec gravity;
  double units_per_meter, bounce_threshold, max_speed, sleep_speed, push_speed, fixed_dt;
  double max_angular_speed, sweep_depth;
  int substeps;
  bool can_sleep, whole_step_flight;
  Tolerances tolerances;                  /* derived */
  uint64_t ignored_layers[R2_MAX_LAYERS]; /* bit b of entry a: layers a and b pass through each other */
} Settings;

/* A broad-phase pair: two pieces whose proxies' boxes overlap and that may collide, but that are too far apart to have
   a contact. Every such pair with an awake proxy is listed once, as of the last broad phase. Derived. */
typedef struct BroadPair {
  PairKey key;
  float slack; /* how far they may yet move relative to each other before the narrow phase must test them */
} BroadPair;

typedef struct Events {
  ARRAY(Event) all; /* of the last step or update */
  int first_shown;  /* within an update, only the last step's are shown */
  int published;    /* those of finished steps */
  int reserved;     /* the capacity that this step has reserved so far */
  uint8_t step;     /* how many steps `all` covers */
  bool is_unsorted; /* derived: they are sorted only when read */
} Events;

/* Finds a record by id. Derived, and made at the first look-up. */
typedef struct DirectoryEntry {
  uint64_t id;
  int slot;
} DirectoryEntry;

typedef struct Directory {
  ARRAY(DirectoryEntry) entries; /* in id order, with some that have been destroyed */
  bool is_complete;
} Directory;

typedef enum ObjectKind { OBJECT_BODY, OBJECT_COLLIDER, OBJECT_JOINT, OBJECT_KINDS } ObjectKind;

/* Each public function that returns a list has memory of its own, so a loop over one list may ask for others. */
typedef enum ListKind {
  LIST_BODIES,
  LIST_JOINTS,
  LIST_CHARACTERS,
  LIST_BODY_COLLIDERS,
  LIST_BODY_JOINTS,
  LIST_BODY_CONTACTS,
  LIST_COLLIDER_CONTACTS,
  LIST_VERTICES,
  LIST_RAY_HITS,
  LIST_AT_POINT,
  LIST_IN_BOX,
  LIST_IN_BOUNDS,
  LIST_IN_SHAPE,
  LIST_PENDING,
  LIST_BLAST_HITS,
  LIST_SAVE,
  LIST_KINDS
} ListKind;

struct r2_world {
  POOL(Body) bodies;
  POOL(Collider) colliders;
  POOL(Joint) joints;
  Characters characters;
  Proxies proxies;
  Contacts contacts;
  Overlaps overlaps;
  Rules rules;
  ARRAY(BroadPair) broad_pairs;
  ARRAY(ForceAccumulator) accumulators;
  IntArray awake;        /* bodies; there is always room for all that are not static */
  IntArray awake_joints; /* there is always room for all */
  int movable_count;     /* bodies that are not static */
  Events events;
  Settings settings;
  ARRAY(LayerName) layer_names;
  uint64_t last_id, step_count;
  double previous_dt;   /* the last step's length, or 0 */
  double leftover_time; /* given to update, and not yet stepped */
  double blend;         /* of interpolated(): 0 is the previous pose, and 1 the present */

  /* The rest is no part of the simulation's state. */
  uint64_t last_stamp, stepped_stamp;           /* of the newest object: now, and when the last step began */
  uint32_t last_visit_stamp, round_visit_stamp; /* of traversals */
  bool graph_changed;  /* the awake bodies or their constraints have changed, so the solver must plan again */
  bool bodies_changed; /* and among those changes is one to the awake bodies, so it must also group them again */
  atomic_bool may_have_strained_joints; /* while this and graph_changed are false, no step looks for one */
  bool are_broad_pairs_incomplete; /* a failure left `broad_pairs` incomplete, so the next step finds them all again */
  bool has_had_breakable_joints;   /* never rewound; while false, no step looks for joints to break */
  bool has_had_winches;            /* likewise, for winches to wind */
  bool level_edited;         /* since a checkpoint last copied the static bodies, their colliders and their proxies */
  struct Lineage *lineage;   /* shared with its checkpoints */
  IntArray awake_characters; /* places in `characters`; empty between steps */
  IntArray traversal;        /* a queue of bodies, with the same room as `awake` */
  Directory directories[OBJECT_KINDS];
  ARRAY(char) results; /* scratch, in which one public call gathers what it finds */
  ARRAY(char) lists[LIST_KINDS];
  struct StepWork *work;
  Backend backend;
  ThreadPool *thread_pool;
  int threads;
  r2_scheduler scheduler;
  Memory memory;
  void *data;
  r2_error error;
};

static inline Body *body_at(const r2_world *world, int slot) { return &world->bodies.items[slot]; }
static inline Collider *collider_at(const r2_world *world, int slot) { return &world->colliders.items[slot]; }
static inline Joint *joint_at(const r2_world *world, int slot) { return &world->joints.items[slot]; }
static inline Overlap *overlap_at(const r2_world *world, int index) { return &world->overlaps.all.items[index]; }
static inline Proxy *proxy_at(const r2_world *world, int index) { return &world->proxies.all.items[index]; }
static inline ContactRows *rows_at(const r2_world *world, int contact) {
  return &world->contacts.data.items[contact].rows;
}
static inline ContactLink *link_at(const r2_world *world, int contact) { return &world->contacts.links.items[contact]; }
static inline ContactTag *tag_at(const r2_world *world, int contact) { return &world->contacts.tags.items[contact]; }

/* Of `count` records, about how many have been made since the last step. */
static inline int new_among(const r2_world *world, int count) {
  return (int)min_d((double)(world->last_stamp - world->stepped_stamp), count);
}

/* For the arrays of bodies, colliders, joints and proxies, which are most of a world's memory. They grow by little in a
   running game, but by half while a scene is being built; the next step then trims them. */
#define reserve_records(world, array, wanted) \
  ((wanted) <= (array).capacity || \
   array_reserve(&(world)->memory, array, (wanted) + new_among(world, (array).count) / 2))

/* The next awake contact whose flags within `mask` are not the usual ones, or else the number of awake contacts. */
static inline int next_unusual_contact(const r2_world *world, int contact, unsigned mask, unsigned usual) {
  const ContactTag *tags = world->contacts.tags.items;
  int end = world->contacts.awake;
  for (; contact + 4 <= end; contact += 4) {
    unsigned unusual = 0;
    UNROLL for (int i = 0; i < 4; i++) unusual |= tags[contact + i].flags ^ usual;
    if (unusual & mask) break;
  }
  while (contact < end && (tags[contact].flags & mask) == usual) contact++;
  return contact;
}

#define FOR_EACH_UNUSUAL_CONTACT(world, contact, mask, usual) \
  for (int contact = next_unusual_contact(world, 0, mask, usual); (contact) < (world)->contacts.awake; \
       (contact) = next_unusual_contact(world, (contact) + 1, mask, usual))

static inline int body_slot(const Body *body) { return slot_of_key(body->identity.key); }
static inline int collider_slot(const Collider *collider) { return slot_of_key(collider->identity.key); }

/* Whatever changes a body, its colliders or their proxies calls this, or a checkpoint may miss the change. The lists of
   contacts, joints and overlaps are exempt. */
static inline void note_edit(r2_world *world, const Body *body) { world->level_edited |= body->type == R2_STATIC; }

/* The awake bodies are part of the graph, so the two flags go together. */
static inline void note_bodies_changed(r2_world *world) { world->graph_changed = world->bodies_changed = true; }

/* Has the next step look whether the joint needs the direct solver. */
static inline void mark_joint_strained(r2_world *world, Joint *joint) {
  joint->is_strained = true;
  atomic_store_explicit(&world->may_have_strained_joints, true, memory_order_relaxed);
}

static inline Collider *pair_collider(const r2_world *world, PairKey key, int side) {
  return collider_at(world, proxy_at(world, key.proxies[side])->collider);
}

/* Whether its colliders have more than one pair of pieces. The proxies' flags mostly spare a look at the shapes. */
static inline bool may_have_siblings(const r2_world *world, PairKey key) {
  return ((proxy_at(world, key.proxies[0])->flags | proxy_at(world, key.proxies[1])->flags) & PROXY_NEEDS_FILTER) &&
         (pair_collider(world, key, 0)->shape->piece_count > 1 || pair_collider(world, key, 1)->shape->piece_count > 1);
}

/* In either order. */
static inline bool is_between(const r2_world *world, int contact, const Collider *a, const Collider *b) {
  PairKey key = link_at(world, contact)->key;
  const Collider *first = pair_collider(world, key, 0), *second = pair_collider(world, key, 1);
  return (first == a && second == b) || (first == b && second == a);
}

/* `number` says which piece is meant where the proxy stands for a whole shape. */
static inline const Piece *proxy_piece(const r2_world *world, const Proxy *proxy, int number) {
  return proxy->flags & PROXY_WHOLE ? shape_piece(collider_at(world, proxy->collider)->shape, number) : proxy->piece;
}

static inline const Piece *pair_piece(const r2_world *world, PairKey key, int side) {
  const Proxy *proxy = proxy_at(world, key.proxies[side]);
  return proxy_piece(world, proxy, key.piece);
}

/* The key of two proxies, which may come in either order. */
static inline PairKey ordered_key(const r2_world *world, int first, int second, int piece) {
  PairKey key = {{first, second}, piece};
  int more_corners = pair_piece(world, key, 0)->count - pair_piece(world, key, 1)->count;
  int is_older = pair_collider(world, key, 0)->identity.id < pair_collider(world, key, 1)->identity.id;
  /* Without a branch, which could not be predicted. */
  int swap = (first ^ second) & -(2 * more_corners + is_older <= 0);
  return (PairKey){{first ^ swap, second ^ swap}, piece};
}

/* Of two bodies, the one with the shorter list of contacts. */
static inline const Body *less_touched_of(const r2_world *world, int a, int b) {
  return body_at(world, body_at(world, a)->contact_count <= body_at(world, b)->contact_count ? a : b);
}

/* How far a proxy's box extends beyond its piece, at least. A contact whose manifold is being reused can drift apart to
   twice the contact margin, and its two boxes must still overlap then. The broad phase relies on that: boxes that have
   only just met have no contact yet. */
static inline double box_margin(const r2_world *world) { return 1.05 * world->settings.tolerances.margin; }

/* The size of gravity, but at least 10 m/s²: a top-down game has a weight too, out of its plane. */
static inline double nominal_gravity(const r2_world *world) {
  return max_d(vec_length(world->settings.gravity), 10 * world->settings.units_per_meter);
}

/* The nearest point that a body may be at. */
static inline Vec within_world(Vec point) {
  Vec farthest = vec(R2_MAX_COORDINATE, R2_MAX_COORDINATE);
  return vec_max(vec_neg(farthest), vec_min(point, farthest));
}

/* The body at the far end of an edge; for a joint to the world, NONE. */
static inline int across_contact(const r2_world *world, int edge) {
  return link_at(world, edge_owner(edge))->bodies[!edge_side(edge)];
}
static inline int across_joint(const r2_world *world, int edge) {
  return joint_at(world, edge_owner(edge))->bodies[!edge_side(edge)];
}

/* Whether the joint repeats the moves of the character whose edge this is. */
static inline bool edge_retraces(const r2_world *world, int edge) {
  return joint_at(world, edge_owner(edge))->retraces[edge_side(edge)];
}

static inline bool has_enabled_joint(const r2_world *world, const Body *body) {
  FOR_EACH_JOINT(world, body, edge) {
    if (!joint_at(world, edge_owner(edge))->is_disabled) return true;
  }
  return false;
}

/* Whether `whole_step_flight` moves it: it has no enabled joint, and no contact that bears a load. */
static inline bool is_in_flight(const r2_world *world, const Body *body) {
  if (!world->settings.whole_step_flight || has_enabled_joint(world, body)) return false;
  FOR_EACH_CONTACT(world, body, edge) {
    const float *forces = rows_at(world, edge_owner(edge))->normal_forces;
    if (forces[0] + forces[1] > 0 && !(tag_at(world, edge_owner(edge))->flags & CONTACT_UNSOLVED)) return false;
  }
  return true;
}

/* The collider at the far end of an edge. */
static inline int across_overlap(const r2_world *world, int edge) {
  return overlap_at(world, edge_owner(edge))->colliders[!edge_side(edge)];
}

#define FOR_EACH_COLLIDER(world, body, slot) \
  for (int slot = (body)->first_collider; (slot) != NONE; (slot) = collider_at(world, slot)->next)

static inline int count_colliders(const r2_world *world, const Body *body) {
  int count = 0;
  FOR_EACH_COLLIDER(world, body, slot) { count++; }
  return count;
}

static inline Frame collider_frame(const r2_world *world, const Collider *collider) {
  return body_frame(body_at(world, collider->body));
}

/* Whether layers, groups and exceptions let two colliders meet. Sensors obey this too. */
static inline bool filters_allow(const r2_world *world, const Collider *a, const Collider *b) {
  return a->body != b->body && (a->group == 0 || a->group != b->group) &&
         !(world->settings.ignored_layers[a->layer] >> b->layer & 1) &&
         (world->rules.exceptions.count == 0 || !r2i_have_exception(world, a->body, b->body));
}

/* Whether two solid colliders get contacts. */
static inline bool may_collide(const r2_world *world, const Collider *a, const Collider *b) {
  return filters_allow(world, a, b) && (world->joints.live == 0 || !r2i_joint_forbids_contact(world, a->body, b->body));
}

static inline Mix mix_of(const r2_world *world, const Collider *a, const Collider *b) {
  Mix mix = {sqrt(a->friction * b->friction), max_d(a->restitution, b->restitution),
             a->surface_speed + b->surface_speed, false};
  if (world->rules.materials.count + world->rules.reviews.count > 0) r2i_apply_rules(world, a, b, &mix);
  return mix;
}

static inline Mix contact_mix(const r2_world *world, int contact) {
  PairKey key = link_at(world, contact)->key;
  return mix_of(world, pair_collider(world, key, 0), pair_collider(world, key, 1));
}

/* Whether they stop each other: they collide, and no review has disabled their contact. */
static inline bool may_stop(const r2_world *world, const Collider *a, const Collider *b) {
  return may_collide(world, a, b) && !(((a->flags | b->flags) & COLLIDER_REVIEW) && mix_of(world, a, b).is_disabled);
}

/* ---- directory.c ---- */

/* The next id, and a key that has never been used. */
Identity r2i_new_identity(r2_world *world, ObjectKind kind, int slot, void *data);
/* The slot of the live record with this id, or NONE. It cannot fail: without memory it scans. */
int r2i_find_slot(r2_world *world, ObjectKind kind, uint64_t id);
/* The directory, with exactly the live records in id order; NULL without memory. */
const Directory *r2i_list_in_id_order(r2_world *world, ObjectKind kind);
