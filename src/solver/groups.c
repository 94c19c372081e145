/* Splitting the awake bodies into groups. That reads every body, so the groups are kept for as long as the bodies stay
   the same, and no constraint joins two groups. */
#include "base/disjoint_sets.h"
#include "model/colors.h"
#include "solver/plan.h"

/* A group of this weight fits the second-level cache several times over, and is still worth a task of its own. */
enum { GROUP_WEIGHT = 1024, PLANS_BETWEEN_REGROUPINGS = 24 };
enum { BODIES_AHEAD = 48 };

/* Numbers the awake dynamic bodies, in plan->slots. */
static void list_nodes(const r2_world *world, Plan *plan, PlanDraft *draft) {
  draft->node_count = plan->kinematic.count = 0;
  plan->has_extra_substeps = false;
  for (int i = 0; i < world->awake.count; i++) {
    if (i + BODIES_AHEAD < world->awake.count) PREFETCH(&body_at(world, world->awake.items[i + BODIES_AHEAD])->type);
    int index = world->awake.items[i];
    const Body *body = body_at(world, index);
    if (!is_dynamic(body)) {
      array_push(plan->kinematic, index);
      plan->slots.items[index] = KINEMATIC_SLOT;
      continue;
    }
    int node = plan->slots.items[index] = draft->node_count++;
    draft->node_bodies[node] = index;
    draft->extra_substeps[node] = body->extra_substeps;
    plan->has_extra_substeps |= body->extra_substeps > 0;
  }
}

static int node_of(const Plan *plan, int body) { return body == NONE ? NONE : plan->slots.items[body]; }

static void unite(const Plan *plan, PlanDraft *draft, const int bodies[2]) {
  int a = node_of(plan, bodies[0]), b = node_of(plan, bodies[1]);
  draft->weights[max_i(a, b)]++;
  if (a >= 0 && b >= 0) unite_sets(draft->parents, a, b);
}

/* Leaves each node's parent at the first node of its island, and there the island's weight and its greatest extra
   substeps. Returns the heaviest weight. */
static int find_islands(const r2_world *world, const Plan *plan, PlanDraft *draft) {
  for (int node = 0; node < draft->node_count; node++) {
    draft->parents[node] = node;
    draft->weights[node] = 1;
  }
  for (int i = 0; i < world->contacts.awake; i++)
    if (tag_at(world, i)->color != NO_COLOR) unite(plan, draft, link_at(world, i)->bodies);
  for (int i = 0; i < world->awake_joints.count; i++)
    unite(plan, draft, joint_at(world, world->awake_joints.items[i])->bodies);
  int heaviest = 0;
  for (int node = 0; node < draft->node_count; node++) {
    int root = draft->parents[node] = draft->parents[draft->parents[node]];
    if (root != node) draft->weights[root] += draft->weights[node];
    draft->extra_substeps[root] = (uint8_t)max_i(draft->extra_substeps[root], draft->extra_substeps[node]);
    heaviest = max_i(heaviest, draft->weights[root]);
  }
  return heaviest;
}

/* Whether to look for islands at all: not in a small world, nor often where one island has been most of it. */
static bool split_into_islands(const r2_world *world, Plan *plan, PlanDraft *draft) {
  if (plan->has_extra_substeps) return find_islands(world, plan, draft) > 0;
  int weight = draft->node_count + world->contacts.awake + world->awake_joints.count;
  if (plan->groups.count == 1 && plan->plans_until_regrouping > 0) return false;
  plan->plans_until_regrouping = PLANS_BETWEEN_REGROUPINGS;
  return weight >= 2 * GROUP_WEIGHT && find_islands(world, plan, draft) <= weight / 4 * 3;
}

static void choose_groups(const r2_world *world, PlanDraft *draft, bool by_island) {
  int filling[R2_MAX_SUBSTEPS + 1]; /* by extra substeps: the group that takes the next island */
  for (int i = 0; i < COUNT_OF(filling); i++) filling[i] = NONE;
  draft->group_count = 0;
  for (int node = 0; node < draft->node_count; node++) {
    int *group;
    if (by_island && draft->parents[node] != node) {
      group = &draft->node_groups[draft->parents[node]];
    } else {
      int extra = by_island ? affordable_extra_substeps(world, draft->extra_substeps[node], draft->weights[node]) : 0;
      group = &filling[extra];
      if (*group == NONE || draft->groups[*group].weight >= GROUP_WEIGHT) {
        *group = draft->group_count++;
        draft->groups[*group] = (GroupDraft){.extra_substeps = extra};
      }
      if (by_island) draft->groups[*group].weight += draft->weights[node];
    }
    draft->node_groups[node] = *group;
    draft->groups[*group].body_end++;
  }
}

/* NONE for a body that is not dynamic. */
static int group_of_body(const Plan *plan, int body) {
  return body == NONE || plan->slots.items[body] < 0 ? NONE : plan->body_groups.items[body];
}

/* NULL if its bodies are in two groups. */
ALWAYS_INLINE GroupDraft *group_of(const Plan *plan, const PlanDraft *draft, const int bodies[2]) {
  if (draft->group_count == 1) return draft->groups;
  int a = group_of_body(plan, bodies[0]), b = group_of_body(plan, bodies[1]);
  return a != b && min_i(a, b) != NONE ? NULL : &draft->groups[max_i(a, b)];
}

/* Moves each group's assignment_end past its constraints, and unless `counting` writes them on the way. Returns false
   if a constraint joins two groups. */
ALWAYS_INLINE bool assign_constraints(const r2_world *world, const Plan *plan, PlanDraft *draft, bool counting) {
  for (int i = 0; i < world->awake_joints.count; i++) {
    int member = world->awake_joints.items[i];
    const Joint *joint = joint_at(world, member);
    GroupDraft *group = group_of(plan, draft, joint->bodies);
    if (!group) return false;
    if (joint->is_direct) continue;
    R2_ASSERT(!is_over_joints(joint));
    int at = group->assignment_end++;
    if (!counting)
      draft->assignments[at] = (Assignment){member, joint->color * BUNDLE_KINDS + BUNDLE_JOINTS + joint->type};
  }
  for (int member = 0; member < world->contacts.awake; member++) {
    ContactTag tag = *tag_at(world, member);
    if (tag.color == NO_COLOR) continue;
    GroupDraft *group = group_of(plan, draft, link_at(world, member)->bodies);
    if (!group) return false;
    if (tag.flags & (CONTACT_DIRECT | CONTACT_DISABLED)) continue;
    int at = group->assignment_end++;
    if (!counting) draft->assignments[at] = (Assignment){member, tag.color * BUNDLE_KINDS + contact_kind(tag.flags)};
  }
  return true;
}

static bool count_constraints(const r2_world *world, const Plan *plan, PlanDraft *draft) {
  return draft->group_count <= 1 || assign_constraints(world, plan, draft, true);
}

/* Drafts the last plan's groups again, if they still serve. Now and then they are given up, since they may have come
   apart into smaller ones. */
static bool keep_groups(const r2_world *world, const Plan *plan, PlanDraft *draft) {
  if (world->bodies_changed || plan->has_extra_substeps || plan->plans_until_regrouping <= 0) return false;
  draft->group_count = plan->groups.count;
  for (int i = 0, end = 0; i < plan->groups.count; i++) {
    const Group *group = &plan->groups.items[i];
    memcpy(draft->bodies + end, plan->slot_bodies.items + group->first_slot, (size_t)group->body_count * sizeof(int));
    end += group->body_count;
    draft->groups[i] = (GroupDraft){.body_end = end};
  }
  return count_constraints(world, plan, draft);
}

/* Sets every body's slot to NONE, without a visit to those that have it already. */
static void clear_slots(Plan *plan) {
  for (int i = 0; i < plan->slot_bodies.count; i++)
    if (plan->slot_bodies.items[i] != NONE) plan->slots.items[plan->slot_bodies.items[i]] = NONE;
  for (int i = 0; i < plan->kinematic.count; i++) plan->slots.items[plan->kinematic.items[i]] = NONE;
}

/* Each group's body_end comes as its number of bodies. */
static void give_slots(Plan *plan, PlanDraft *draft) {
  for (int i = 0, end = 0; i < draft->group_count; i++) {
    GroupDraft *group = &draft->groups[i];
    group->next_body = end;
    end = group->body_end += end;
  }
  for (int node = 0; node < draft->node_count; node++) {
    int body = draft->node_bodies[node], index = draft->node_groups[node], at = draft->groups[index].next_body++;
    draft->bodies[at] = body;
    plan->slots.items[body] = at - (index > 0 ? draft->groups[index - 1].body_end : 0);
    plan->body_groups.items[body] = index;
  }
}

void r2i_draft_groups(r2_world *world, Plan *plan, PlanDraft *draft) {
  plan->plans_until_regrouping = max_i(plan->plans_until_regrouping - 1, 0);
  if (!keep_groups(world, plan, draft)) {
    clear_slots(plan);
    list_nodes(world, plan, draft);
    choose_groups(world, draft, split_into_islands(world, plan, draft));
    give_slots(plan, draft);
    count_constraints(world, plan, draft);
  }
  /* Counts become starts, which the filling turns into ends. */
  for (int i = 0, start = 0; i < draft->group_count; i++) {
    int count = draft->groups[i].assignment_end;
    draft->groups[i].assignment_end = start;
    start += count;
  }
  assign_constraints(world, plan, draft, false);
}
