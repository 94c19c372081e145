/* The direct solver's parts, in the order in which a step uses them. See cluster.h. */
#pragma once

#include "solver/solver.h"

/* The group's clusters count from 0. */
static inline Cluster *cluster_of(const Workspace *workspace, int index) {
  Clusters *clusters = &workspace->solver->clusters;
  return &clusters->all.items[clusters->by_group.items[workspace->group->first_cluster + index]];
}

static inline void add_to_quad(Quad *quad, Twist twist) {
  quad->x += storable(twist.x);
  quad->y += storable(twist.y);
  quad->angular += storable(twist.angular);
}

/* ---- choose.c ---- */

/* The need of a body that must be chosen, whatever that costs. */
#define ESSENTIAL FLT_MAX

/* In the arena. */
typedef struct Choice {
  float *needs;         /* by awake index: how many times its threshold the body's strain is; 0 if it is not chosen */
  const bool *contacts; /* by contact: whether it bears one of the loads */
  int *scratch;         /* by awake index */
} Choice;

/* Lists in clusters.chosen the bodies that need the direct solver. */
r2_status r2i_choose_bodies(r2_world *world, Solver *solver, Choice *choice);
/* Once the step can no longer fail. */
void r2i_clear_strain_marks(r2_world *world, Solver *solver);

/* ---- build.c ---- */

/* Before the plan: makes the clusters, with all their memory, and marks their constraints as direct. */
r2_status r2i_build_clusters(r2_world *world, Solver *solver);
/* After the plan: gives each group its clusters. */
void r2i_group_clusters(Solver *solver);
/* Between steps: gives back their memory if none has been made since the last call. */
void r2i_trim_clusters(Memory *memory, Clusters *clusters);
void r2i_free_clusters(Memory *memory, Clusters *clusters);

/* ---- substep.c: RangeTasks, whose context is the Workspace and whose items are its group's clusters ---- */

RangeTask r2i_prepare_clusters;
/* Before velocities are integrated: finds the rows for this substep, and resolves its impacts. */
RangeTask r2i_begin_cluster_substeps;
/* After that, and before the biased pass. */
RangeTask r2i_solve_clusters;
RangeTask r2i_store_clusters;

/* ---- contact_rows.c and joint_rows.c ---- */

/* Append the constraint's rows to the cluster's. */
void r2i_prepare_contact_rows(const Workspace *workspace, Cluster *cluster, Member *contact);
void r2i_prepare_joint_rows(const Workspace *workspace, Cluster *cluster, int joint);
/* For the nodes' present poses. */
void r2i_update_contact_rows(const Workspace *workspace, Cluster *cluster);
void r2i_update_joint_rows(const Workspace *workspace, Cluster *cluster);
/* Sets the damping that stands for geometric stiffness, from the rows' loads. */
void r2i_stiffen_joints(const Workspace *workspace, Cluster *cluster);
/* The same from their impulses in the last solve, but only if any would more than double: otherwise the solve and its
   factor stand. Returns whether it did. */
bool r2i_stiffen_joints_further(const Workspace *workspace, Cluster *cluster);
/* For the cluster's velocities plus its changes. */
void r2i_find_joint_curls(const Workspace *workspace, Cluster *cluster);
/* At the end of a substep. */
void r2i_sum_joint_impulses(Cluster *cluster);
void r2i_store_contact_rows(const Workspace *workspace, const Cluster *cluster, const Member *contact);
void r2i_store_joint_rows(const Workspace *workspace, const Cluster *cluster, int joint);

/* ---- impacts.c ---- */

/* Leaves the new velocities in the cluster, and adds to `rewinds`, by node, what the time before each impact takes
   back from the substep's motion. Returns whether there was one. */
bool r2i_resolve_impacts(const Workspace *workspace, Cluster *cluster, Twist *rewinds);

/* ---- corrections.c ---- */

/* After the solve of loads: moves the bodies so as to undo some of the rows' errors. `pushes`, by node, are velocities
   to move them by if there is none; they are overwritten. */
void r2i_correct_positions(const Workspace *workspace, Cluster *cluster, Twist *pushes);
