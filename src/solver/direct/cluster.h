/* The direct solver. One pass of the wide solver cannot carry a large force through a light body, and takes impacts in
   turn that happen together. The bodies where that matters form clusters, whose constraints leave the bundles and are
   solved all at once, in doubles, in each substep. Everything here is derived, and is made anew for each step.

   Every constraint is rows of one form. With J the row's Jacobian and v the new velocities,

     impulse = clamp(preload - weight * (J v + offset - target), low, high)

   A rigid row has a huge weight; a spring's is its damping. The rows that are not at a bound give a linear system,
   (M + J^T weight J) dv = J^T impulse(old v), which is as sparse as the graph of bodies. */
#pragma once

#include "base/sort.h"
#include "solver/direct/factor.h"
#include "solver/storable.h"
#include "solver/strain.h"

typedef enum RowKind {
  ROW_LOCK,     /* holds its position at zero */
  ROW_STOP,     /* keeps its position from going below zero: a contact point, or a limit */
  ROW_FRICTION, /* bounded by the impulses of the stops before it */
  ROW_MOTOR,    /* brings about a speed, with a bounded impulse */
  ROW_SPRING
} RowKind;

typedef enum RowState { ROW_AT_LOW, ROW_ACTIVE, ROW_AT_HIGH } RowState;

typedef struct DirectRow {
  Twist jacobian[2];
  int nodes[2]; /* a side that is not dynamic has the cluster's spare node, which stays zero */
  int block;    /* off the diagonal, or NONE */
  uint8_t kind;
  uint8_t stop_count, stops_back; /* of friction: how many stops bound it, and how many rows back the first is */
  uint8_t state, load_state;
  bool is_factored; /* the factor has it as active */
  bool only_pulls;  /* of a motor */
  bool continues;   /* it has two more bodies, whose nodes and Jacobian are in the next row; that one has no weight */

  /* The problem in hand, and its solution. */
  double offset; /* the speed that kinematic bodies give it */
  double speed;  /* J v + offset, before the solve */
  double target, preload, weight, low, high;
  double impulse;

  double position; /* at the start of the substep */
  double origin;   /* of a contact, its position when the step began; of a joint, its position less its axis's */
  double unit;     /* the length that a unit of its position stands for: 1, or for an angle the bodies' extent */
  double mass;     /* for its own two bodies alone */
  double load;     /* the impulse that held it in the last substep, in `load_state` */
  double impacts;  /* the impulse that impacts have given it in this substep */
  double total;    /* all its impulses in this step */
  double curl;     /* the speed that it gains in a substep because its bodies turn */
  union {
    double restitution; /* of a stop */
    double friction;    /* its bound, for a unit impulse of its stops */
    double max_impulse; /* of a motor */
  };
  double wanted_speed; /* of friction or a motor */
  double stiffness;    /* of a spring or a motor, times the substep */
} DirectRow;

/* A row during a line search. */
typedef struct LineRow {
  double wanted; /* its impulse without bounds, at the start of the Newton step */
  double gain;   /* the speed that the whole Newton step adds */
} LineRow;

typedef struct Node {
  int body, slot;
  double mass, inertia, inverse_mass, inverse_inertia;
  double stiffening; /* a damping of its spin that stands for geometric stiffness, as an inertia */
  double tension;    /* scratch: its joints' impulses times their arms */
  Twist moved;       /* since the step began */
  Rotation turned;   /* by `moved` */
  bool is_held;      /* something bears its weight */
} Node;

/* A contact or a joint of a cluster. */
typedef struct Member {
  int index; /* of the contact or joint */
  int nodes[2], block;
  int carriers[2];          /* of a gear over joints: the nodes that its two bodies turn or slide on */
  int first_row, row_count; /* within the cluster */
} Member;

enum { MAX_CONTACT_ROWS = 4, MAX_JOINT_ROWS = 6, MAX_AXES = 3 };

/* What a row of a joint is for. It says where the row's force is kept between steps. */
typedef enum RowRole { ROLE_LOCK /* and the next two */, ROLE_LIMIT = 3, ROLE_MOTOR, ROLE_SPRING, ROLE_DAMPER } RowRole;

/* A joint's geometry when the step began. Points are measured from b's centre. */
typedef struct JointFrame {
  const Joint *joint;
  const struct JointFrame *geared; /* of a gear over joints: theirs */
  Vec centers[2], arms[2];         /* a static body, which may be vast, has its anchor for a centre */
  Twist velocities[2];             /* of the sides that are not dynamic */
  Vec anchor_velocities[2];        /* beyond their bodies', where they retrace a character's moves */
  Vec direction;                   /* its axis, or the velocity that a motor joint wants */
  Vec grounds[2];
  double angle;               /* its own angle, or a gear's error */
  double positions[MAX_AXES]; /* along its axes, at the start of the substep */
  double bending_arms[2];     /* the lengths by which its force resists each body's turning */
  double max_impulse;         /* of a mouse or motor joint's pull, in any direction */
  Vec total_impulse;          /* on b, in this step */
  uint8_t axes[MAX_JOINT_ROWS], roles[MAX_JOINT_ROWS];
  int8_t signs[MAX_JOINT_ROWS];
} JointFrame;

typedef struct Cluster {
  int first_node, first_contact, first_joint, first_column, first_block;
  int node_count, contact_count, joint_count, gear_count /* over joints */, block_count;

  /* The rest is set when the solve begins. Arrays by node have a spare at the end. */
  Node *nodes;
  Member *contacts, *joints;
  JointFrame *frames; /* by joint, and then those of geared joints */
  DirectRow *rows;
  int frame_count, row_count;
  Matrix matrix;
  bool has_factor;
  float crowding;                     /* the greatest of its bodies' */
  int extra_solves, max_extra_solves; /* in this step, beyond those that every substep may have */
  bool has_given_up;                  /* on pivoting, until this is cleared: the rows are solved by passes */
  Twist *velocities, *changes;        /* before a solve, and what it adds */
  Twist *curls, *kept_changes;        /* what the joints' curl adds; all that stays as velocity */
  Twist *earlier_changes;             /* these two are for a line search */
  LineRow *line_rows;
  double mass, rigid_weight, max_motor_impulse;
  double speed_tolerance; /* a row that is wrong by less is right */
  double moving_bound;    /* of a rigid row that a kinematic body moves */
  bool has_rewound;
} Cluster;

typedef ARRAY(Member) MemberArray;

/* All zero is empty. */
typedef struct Clusters {
  ARRAY(Cluster) all;
  IntArray by_group; /* indices of `all` */
  ARRAY(Node) nodes;
  MemberArray contacts, joints;
  IntArray column_ends, block_rows;
  ARRAY(char) numbers;    /* rows, frames, blocks and twists */
  bool were_used;         /* since they were last trimmed */
  bool has_marked_joints; /* some keep their strain mark, since their load is expected */
  bool had_direct_joints; /* in the last step */
  IntArray spent_marks;   /* constraints whose strain mark this step has used up: contacts, or ~joint */
  /* Scratch for choosing and building. */
  IntArray chosen, queue;
  ARRAY(SortEntry) entries;
  Graph graph;
} Clusters;

/* The contacts' rows come before the joints'. */
static inline int first_joint_row(const Cluster *cluster) {
  return cluster->joint_count > 0 ? cluster->joints->first_row : cluster->row_count;
}

static inline double pair_along(const DirectRow *row, const Twist *by_node) {
  return twist_dot(row->jacobian[0], by_node[row->nodes[0]]) + twist_dot(row->jacobian[1], by_node[row->nodes[1]]);
}

static inline double row_along(const DirectRow *row, const Twist *by_node) {
  return row->continues ? pair_along(row, by_node) + pair_along(row + 1, by_node) : pair_along(row, by_node);
}

static inline double unbounded_impulse(const DirectRow *row, double speed) {
  return row->preload - row->weight * (speed - row->target);
}

/* Of a lock or a stop: how far it is from holding, or less than 0. */
static inline double row_error(const DirectRow *row) {
  return row->kind == ROW_LOCK ? fabs(row->position) : -row->position;
}

static inline double inverse_mass_between(const Cluster *cluster, const int nodes[2], const Twist p[2],
                                          const Twist q[2]) {
  double sum = 0;
  for (int side = 0; side < 2; side++) {
    const Node *node = &cluster->nodes[nodes[side]];
    sum += (p[side].x * q[side].x + p[side].y * q[side].y) * node->inverse_mass +
           p[side].angular * q[side].angular * node->inverse_inertia;
  }
  return sum;
}

static inline bool may_solve_again(Cluster *cluster) { return cluster->extra_solves++ < cluster->max_extra_solves; }

/* Stands for the mass or inertia of what does not yield. */
#define UNYIELDING 1e80

/* The most that a stop may push with in one solve. What a kinematic body gives in a substep has one bound in all,
   or a jam would take it again in every round. */
static inline double stop_bound(const Cluster *cluster, const DirectRow *row) {
  if (row->offset == 0 || cluster->moving_bound == 0 || row->kind != ROW_STOP) return UNYIELDING;
  return max_d(cluster->moving_bound * row->unit - row->impacts, 0);
}

/* ---- pivoting.c ---- */

/* Sets every row's `speed` from the cluster's velocities. */
void r2i_measure_rows(Cluster *cluster);
/* After that: the bound on the rows that kinematic bodies move. */
void r2i_bound_cluster(Cluster *cluster);
/* Sets a row's bounds as its kind has them. Those of friction are found in the solve. */
void r2i_bound_row(const Cluster *cluster, DirectRow *row);
/* Finds the changes of velocity and the impulses, starting from the rows' states and impulses, or else sets
   `has_given_up`. Without `bounds_friction`, the rows of friction keep the bounds that they have. */
void r2i_pivot_rows(Cluster *cluster, bool bounds_friction);
/* The same, but where that gives up, passes find a rough answer. */
void r2i_solve_rows(Cluster *cluster, bool bounds_friction);
/* For a cluster that has given up: changes that bring its locks and stops toward their targets, as if it were at rest
   and bore no load. */
void r2i_correct_by_passes(Cluster *cluster);
/* With the last solve's factor: the changes of velocity that cancel the active rows' curl. */
void r2i_solve_curl(Cluster *cluster);

/* ---- line_search.c ---- */

/* Moves `changes` back toward `earlier_changes`, to the best point between them, and gives the rows its states. */
void r2i_search_line(Cluster *cluster);
