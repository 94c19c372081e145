/* The solver's work for one step. All of it is derived.

   Awake dynamic bodies are split into groups that share no constraint: whole islands, few enough
   to stay in the cache. A group's constraints are packed into bundles of eight, in stages; those of one stage share no
   slot. A slot is a body's place in its group's arrays. A static or kinematic body gets further slots, each private to
   a bundle, so nothing that a kernel writes is shared. How things are grouped and bundled affects no result. */
#pragma once

#include "base/sort.h"
#include "model/body.h"
#include "simd/lanes.h"
#include "solver/direct/cluster.h"

/* Each kind of contact bundle can also hold the kinds after it. */
enum {
  BUNDLE_RICH,
  BUNDLE_TWO_POINTS,
  BUNDLE_ONE_POINT,
  BUNDLE_JOINTS /* plus the r2_joint_type */,
  BUNDLE_KINDS = BUNDLE_JOINTS + JOINT_TYPE_COUNT
};

/* Lanes past `count` repeat the first, so they compute and write the same values. */
typedef struct Bundle {
  int slots[2][LANES];
  int members[LANES]; /* contacts or joints */
  uint32_t rows;      /* where its rows start in the workspace, counted in Lanes */
  uint8_t kind, count;
  uint8_t needs;       /* while it is planned: the BundleNeed bits of its members */
  uint8_t approaching; /* in this step, the lanes that may close fast enough to bounce */
} Bundle;

typedef struct Group {
  int first_slot, body_count, slot_count; /* in plan.slot_bodies: its own bodies, then the private slots */
  int first_bundle, bundle_count;
  int first_stage, stage_count;     /* in plan.stage_ends */
  int row_count;                    /* in Lanes */
  int first_cluster, cluster_count; /* in clusters.by_group */
  int contact_count, substeps;
  bool has_joints, has_bouncy;
  bool is_shared; /* so large that the whole thread pool works on it together */
} Group;

/* It lasts until world->graph_changed. Its groups may last until world->bodies_changed. */
typedef struct Plan {
  ARRAY(Group) groups;
  ARRAY(Bundle) bundles;
  IntArray stage_ends;  /* bundles, from the group's first */
  IntArray slot_bodies; /* NONE for a static slot */
  IntArray slots;       /* by body: its slot, if it is awake and dynamic; NONE if static; KINEMATIC_SLOT */
  IntArray kinematic;   /* the awake kinematic bodies */
  IntArray body_groups; /* by body, for one that has a slot */
  int plans_until_regrouping;
  bool has_extra_substeps; /* which depend on the islands, so those are found for every plan */
} Plan;

enum { KINEMATIC_SLOT = -2 };

/* Four floats for a slot. */
typedef struct Quad {
  float x, y, angular, extra;
} Quad;

/* What joints need of a body's pose at the start of the step, in a quarter of its record's cache lines. */
typedef struct InitialPose {
  Vec center, to_origin;
  Rotation scaled_rotation;
  double angle;
  bool is_static; /* a static slot stands for any static body, so its initial pose holds nothing else */
} InitialPose;

static inline InitialPose initial_pose_of(const Body *body) {
  Rotation scaled = {body->rotation.cos * body->scale, body->rotation.sin * body->scale};
  Vec to_origin = vec_neg(rotate(body->rotation, body->local_center));
  return (InitialPose){body->center, to_origin, scaled, body->angle, body->type == R2_STATIC};
}

/* A spring as a soft constraint (Erin Catto, "Solver2D"): a visit replaces the accumulated impulse p by
   mass_scale * (p - mass * (speed + bias_rate * error)). */
typedef struct Softness {
  float bias_rate, mass_scale;
} Softness;

static inline Softness softness_of(double hertz, double damping_ratio, double substep) {
  double omega = 2 * PI * hertz, drag = 2 * damping_ratio + substep * omega, stiffness = substep * omega * drag;
  return (Softness){(float)(omega / drag), (float)(stiffness / (1 + stiffness))};
}

/* A fluid or a field as the step finds it. Its body may be moved by another group meanwhile. */
typedef struct PlacedZone {
  Frame frame;
  Vec center; /* its body's */
  Velocity velocity;
  r2_aabb bounds;
  Vec focus; /* from the frame's origin to the centre of a radial field */
} PlacedZone;

/* A zone that a body may be in during this step. */
typedef struct ZoneVisit {
  int zone;
  bool is_deep; /* the body stays wholly inside */
  bool feels_field;
} ZoneVisit;

typedef struct Zones {
  ARRAY(PlacedZone) placed;
  ARRAY(ZoneVisit) visits; /* by awake index, then by the zones' ids */
  IntArray visit_ends;     /* 0, and then by awake index */
} Zones;

/* A body's part in them. */
typedef struct ZoneSlot {
  Quad velocity_delta, damping; /* without the zones */
  bool varies;                  /* they must be worked out again in each substep */
} ZoneSlot;

/* One group being solved. The arrays go by slot, and are padded to a multiple of 8. */
typedef struct Workspace {
  r2_world *world;
  struct Solver *solver;
  const Group *group;
  Bundle *bundles;
  const int *slot_bodies;
  ThreadPool *thread_pool; /* NULL where one thread has the group to itself */
  Quad *velocities;        /* extra: the inverse mass */
  Quad *snapshots;         /* the velocities before this substep's constraints acted */
  Quad *velocity_deltas;   /* what gravity and forces add to the velocity in a substep */
  Quad *dampings;          /* factors for a substep */
  Quad *substep_deltas;    /* the motion in this substep */
  Quad *delta_positions;   /* the motion so far in this step */
  Quad *poses;   /* only with joints: the x and y of the delta position, then the cosine and sine of its turn */
  Quad *traits;  /* x: the inverse inertia; y: the reach; angular: the strain that is tolerated; extra:
                    the inverse mass */
  Quad *rewinds; /* only with bounces or clusters: what they add to this substep's motion, but not to the velocity */
  InitialPose *initial_poses; /* only with joints */
  ZoneSlot *zone_slots;       /* only with zones */
  Lanes *rows;
  float substep, inverse_substep;
  float warm_start_share; /* of the forces that the last step left: see warm_start_share in solver.c */
  int substep_index;
  bool has_rewound;     /* false only if all rewinds are zero in this substep, or results would depend on the groups */
  double contact_hertz; /* between dynamic bodies; twice that against others */
  Softness contact_softness, fixed_softness, joint_softness;
} Workspace;

/* Turns a force that the last step left into the first substep's impulse. */
static inline float warm_start_time(const Workspace *workspace) {
  return workspace->substep * workspace->warm_start_share;
}

/* What a step found out about an awake body. */
enum BodyNote {
  NOTE_FAST = 1 << 0,            /* it moved far enough to pass into something, so it needs a sweep */
  NOTE_SLEEP_CANDIDATE = 1 << 1, /* its island may be ready to sleep */
  NOTE_REFITTED = 1 << 2,        /* a proxy has a new box */
  NOTE_PENDING = 1 << 3,         /* and its tree does not know yet */
  NOTE_BULLET = 1 << 4,
  NOTE_STRUCK = 1 << 5 /* set by the sweeps: something is in its way */
};

typedef struct Solver {
  Plan plan;
  Clusters clusters;
  Zones zones;
  StrainScale strain_scale;
  ARRAY(char) arena;     /* scratch that the phases of a step use in turn */
  ARRAY(uint8_t) notes;  /* by awake index, until something sleeps; bodies woken since the solve have none */
  unsigned all_notes;    /* those that any body has */
  size_t workspace_size; /* for each worker */
  size_t arena_peak;     /* the most that was asked for lately */
  double dt;
  double bank_rate; /* an accumulator's force is its own, plus its banked impulse times this */
} Solver;

/* The order of the passes over a group's bundles is: prepare; then for each substep warm, biased and relax; then store.
   A body's velocity is warm-started by itself, with all that constraints gave it in the last substep. So after the
   first substep the warm pass skips contacts, whose rows do not change, and a joint applies only the difference between
   its impulses along its present rows and what it gave in the last substep. */
typedef enum Pass { PASS_PREPARE, PASS_WARM, PASS_BIASED, PASS_RELAX, PASS_STORE } Pass;

/* Scratch of at least this size, in place of what the last phase had; NULL without memory. */
void *r2i_arena(r2_world *world, Solver *solver, size_t size);
/* Gives each body with a target the velocity that takes it there, so that it carries what rides on it. */
void r2i_aim_kinematic_bodies(r2_world *world, double dt);
/* Plans the step, and reserves all that r2i_solve needs. */
r2_status r2i_prepare_solver(r2_world *world, Solver *solver);
/* Moves every awake body, and fills the notes. */
void r2i_solve(r2_world *world, Solver *solver);
/* After r2i_solve: measures the crowding of each island, if that is due. */
void r2i_measure_crowding(r2_world *world, Solver *solver);
/* Between steps: gives back memory that has not been needed since the last call. */
void r2i_trim_solver(Memory *memory, Solver *solver);
void r2i_free_solver(Memory *memory, Solver *solver);
