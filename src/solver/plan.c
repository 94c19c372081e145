/* Packing each group's constraints into bundles and stages. */
#include "solver/plan.h"

#include "model/colors.h"

#include <string.h>

/* With fewer constraints, a stage is over before threads can agree on who does what. */
enum { MIN_WORTH_SHARING = 2000 };

enum BundleNeed { NEEDS_PRIVATE_SLOTS = 1, NEEDS_DRIVE = 2, NEEDS_BOUNCES = 4 };

/* One group's part of the draft. */
typedef struct Packing {
  r2_world *world;
  Plan *plan;
  PlanDraft *draft;
  Group *group;
  Assignment *assignments;
  int count;
  int overflow_stages; /* they come before those of the colours */
} Packing;

static int kind_of(Assignment assignment) { return assignment.place % BUNDLE_KINDS; }
static bool overflows(Assignment assignment) { return assignment.place >= OVERFLOW_COLOR * BUNDLE_KINDS; }

static const int *bodies_of(const r2_world *world, int member, bool is_joint) {
  return is_joint ? joint_at(world, member)->bodies : link_at(world, member)->bodies;
}

static int slot_of(const Plan *plan, int body) { return body == NONE ? NONE : plan->slots.items[body]; }

/* The overflow's order is scrambled, so a large one would miss the cache at every contact. */
static void prefetch_contact(const r2_world *world, int contact) {
  PREFETCH(link_at(world, contact));
  PREFETCH(tag_at(world, contact));
}

/* Gives a constraint the first stage after every earlier one of its bodies. Solving stage by stage then gives just what
   solving one by one would. */
static Assignment staged(Packing *packing, int member, int kind) {
  const int *bodies = bodies_of(packing->world, member, kind >= BUNDLE_JOINTS);
  int slots[2] = {slot_of(packing->plan, bodies[0]), slot_of(packing->plan, bodies[1])}, stage = 0;
  for (int side = 0; side < 2; side++)
    if (slots[side] >= 0) stage = max_i(stage, packing->draft->next_stages[slots[side]]);
  for (int side = 0; side < 2; side++)
    if (slots[side] >= 0) packing->draft->next_stages[slots[side]] = stage + 1;
  packing->overflow_stages = max_i(packing->overflow_stages, stage + 1);
  return (Assignment){member, stage * BUNDLE_KINDS + kind};
}

/* Turns the colours of the assignments into stages. Joints come before contacts in the list. */
static void stage_overflow(Packing *packing) {
  const r2_world *world = packing->world;
  PlanDraft *draft = packing->draft;
  int colored = 0, joints = 0, all = 0;
  for (int i = 0; i < packing->count; i++) {
    Assignment assignment = packing->assignments[i];
    if (!overflows(assignment)) {
      packing->assignments[colored++] = assignment;
      continue;
    }
    bool is_joint = kind_of(assignment) >= BUNDLE_JOINTS;
    draft->entries[all++] =
        (SortEntry){is_joint ? joint_at(world, assignment.member)->identity.id : 0, assignment.member};
    joints += is_joint;
  }
  r2i_sort_entries(draft->entries, draft->spare_entries, joints);
  if (all > joints)
    r2i_sort_pairs(world, &link_at(world, 0)->key, sizeof(ContactLink), draft->entries + joints, draft->spare_entries,
                   all - joints);
  memset(draft->next_stages, 0, (size_t)packing->group->body_count * sizeof *draft->next_stages);
  for (int i = 0; i < all; i++) {
    int member = draft->entries[i].index;
    if (i >= joints && i + 2 * LANES < all) prefetch_contact(world, draft->entries[i + 2 * LANES].index);
    int kind = i < joints ? BUNDLE_JOINTS + joint_at(world, member)->type : contact_kind(tag_at(world, member)->flags);
    packing->assignments[colored + i] = staged(packing, member, kind);
  }
  for (int i = 0; i < colored; i++) packing->assignments[i].place += packing->overflow_stages * BUNDLE_KINDS;
}

/* Opens bundles for `count` more lanes of a kind. Returns the first of those lanes, counted through the group. */
static int open_lanes(Packing *packing, int kind, int count, bool may_top_up) {
  Plan *plan = packing->plan;
  Group *group = packing->group;
  int first = group->bundle_count * LANES;
  if (may_top_up) {
    Bundle *last = &plan->bundles.items[plan->bundles.count - 1];
    int added = min_i(count, LANES - last->count);
    first -= LANES - last->count;
    last->count += added;
    count -= added;
  }
  for (; count > 0; count -= LANES) {
    Bundle *bundle = &plan->bundles.items[plan->bundles.count++];
    bundle->kind = (uint8_t)kind;
    bundle->needs = 0;
    bundle->count = (uint8_t)min_i(count, LANES);
    group->bundle_count++;
  }
  return first;
}

/* Turns the count of each place into its first lane. */
static bool open_stages(Packing *packing, int stage_count) {
  Plan *plan = packing->plan;
  Group *group = packing->group;
  int most = 0;
  for (int place = 0; place < stage_count * BUNDLE_KINDS; place++)
    most += (packing->draft->cursors[place] + LANES - 1) / LANES;
  if (!array_reserve_more(&packing->world->memory, plan->bundles, most)) return false;
  for (int stage = 0; stage < stage_count; stage++) {
    int *cursors = packing->draft->cursors + (size_t)stage * BUNDLE_KINDS, before = group->bundle_count;
    for (int kind = 0; kind < BUNDLE_KINDS; kind++) {
      if (cursors[kind] == 0) continue;
      cursors[kind] = open_lanes(packing, kind, cursors[kind], kind < BUNDLE_JOINTS && group->bundle_count > before);
    }
    if (group->bundle_count == before) continue;
    if (!array_reserve_more(&packing->world->memory, plan->stage_ends, 1)) return false;
    array_push(plan->stage_ends, group->bundle_count);
    group->stage_count++;
  }
  return true;
}

static int add_private_slot(Packing *packing, int body) {
  array_push(packing->plan->slot_bodies, body);
  return packing->group->slot_count++;
}

/* A bundle's static bodies share one private slot, and each kinematic one has its own. Whether the next body is static
   cannot be predicted, so that takes no branch. */
static bool add_private_slots(Packing *packing, Bundle *bundle) {
  if (!array_reserve_more(&packing->world->memory, packing->plan->slot_bodies, LANES + 1)) return false;
  int static_slot = packing->group->slot_count;
  bool any_static = false, any_kinematic = false;
  for (int lane = 0; lane < bundle->count; lane++) {
    for (int side = 0; side < 2; side++) {
      int slot = bundle->slots[side][lane];
      any_static |= slot == NONE;
      any_kinematic |= slot == KINEMATIC_SLOT;
      bundle->slots[side][lane] = slot + (-(slot == NONE) & (static_slot - NONE));
    }
  }
  if (any_static) add_private_slot(packing, NONE);
  for (int lane = 0; any_kinematic && lane < bundle->count; lane++) {
    const int *bodies = bodies_of(packing->world, bundle->members[lane], bundle->kind >= BUNDLE_JOINTS);
    for (int side = 0; side < 2; side++)
      if (bundle->slots[side][lane] == KINEMATIC_SLOT)
        bundle->slots[side][lane] = add_private_slot(packing, bodies[side]);
  }
  return true;
}

static bool close_bundle(Packing *packing, Bundle *bundle) {
  if ((bundle->needs & NEEDS_PRIVATE_SLOTS) && !add_private_slots(packing, bundle)) return false;
  for (int lane = bundle->count; lane < LANES; lane++) {
    bundle->members[lane] = bundle->members[0];
    bundle->slots[0][lane] = bundle->slots[0][0];
    bundle->slots[1][lane] = bundle->slots[1][0];
  }
  bool is_joint = bundle->kind >= BUNDLE_JOINTS;
  bundle->rows = (uint32_t)packing->group->row_count;
  packing->group->row_count += r2i_bundle_size(bundle->kind, bundle->needs & NEEDS_DRIVE);
  packing->group->has_joints |= is_joint;
  packing->group->has_bouncy |= (bundle->needs & NEEDS_BOUNCES) != 0;
  packing->group->contact_count += is_joint ? 0 : bundle->count;
  return true;
}

/* The assignments are in the order of the records, so those are read here, and not bundle by bundle. */
static void fill_lanes(const Packing *packing, Bundle *bundles) {
  const r2_world *world = packing->world;
  int *cursors = packing->draft->cursors;
  for (int i = 0, count = packing->count; i < count; i++) {
    Assignment assignment = packing->assignments[i];
    int member = assignment.member;
    unsigned place = (unsigned)cursors[assignment.place]++, lane = place % LANES;
    Bundle *bundle = &bundles[place / LANES];
    bool is_joint = bundle->kind >= BUNDLE_JOINTS;
    const int *bodies = bodies_of(world, member, is_joint);
    int a = slot_of(packing->plan, bodies[0]), b = slot_of(packing->plan, bodies[1]);
    unsigned needs = is_joint ? (joint_at(world, member)->parts & JOINT_DRIVES ? NEEDS_DRIVE : 0)
                              : (tag_at(world, member)->flags & CONTACT_BOUNCY ? NEEDS_BOUNCES : 0);
    bundle->members[lane] = member;
    bundle->slots[0][lane] = a;
    bundle->slots[1][lane] = b;
    bundle->needs |= needs | ((a | b) < 0 ? NEEDS_PRIVATE_SLOTS : 0);
  }
}

static bool pack_constraints(Packing *packing) {
  if (packing->count == 0) return true;
  if (packing->draft->overflow_count > 0) stage_overflow(packing);
  int stage_count = packing->overflow_stages + COLOR_COUNT, *cursors = packing->draft->cursors;
  memset(cursors, 0, (size_t)stage_count * BUNDLE_KINDS * sizeof *cursors);
  for (int i = 0; i < packing->count; i++) cursors[packing->assignments[i].place]++;
  if (!open_stages(packing, stage_count)) return false;
  Bundle *bundles = packing->plan->bundles.items + packing->group->first_bundle;
  fill_lanes(packing, bundles);
  for (int i = 0; i < packing->group->bundle_count; i++)
    if (!close_bundle(packing, &bundles[i])) return false;
  return true;
}

static bool pack_group(r2_world *world, Plan *plan, PlanDraft *draft, int index) {
  GroupDraft own = draft->groups[index], before = index ? draft->groups[index - 1] : (GroupDraft){0};
  int body_count = own.body_end - before.body_end, count = own.assignment_end - before.assignment_end;
  if (!array_reserve_more(&world->memory, plan->slot_bodies, body_count)) return false;
  array_push(plan->groups, (Group){.first_slot = plan->slot_bodies.count,
                                   .body_count = body_count,
                                   .slot_count = body_count,
                                   .first_bundle = plan->bundles.count,
                                   .first_stage = plan->stage_ends.count,
                                   .substeps = world->settings.substeps + own.extra_substeps,
                                   .is_shared = count >= MIN_WORTH_SHARING});
  memcpy(plan->slot_bodies.items + plan->slot_bodies.count, draft->bodies + before.body_end,
         (size_t)body_count * sizeof(int));
  plan->slot_bodies.count += body_count;
  Packing packing = {world, plan, draft, &plan->groups.items[index], draft->assignments + before.assignment_end,
                     count, 0};
  return pack_constraints(&packing);
}

static int count_overflow(const r2_world *world) {
  int count = 0;
  for (int i = 0; i < world->contacts.awake; i++) count += tag_at(world, i)->color == OVERFLOW_COLOR;
  for (int i = 0; i < world->awake_joints.count; i++)
    count += joint_at(world, world->awake_joints.items[i])->color == OVERFLOW_COLOR;
  return count;
}

static void lay_out_draft(const r2_world *world, PlanDraft *draft, BumpAllocator *bump) {
  int nodes = world->awake.count;
  draft->node_bodies = BUMP_ALLOCATE(bump, int, nodes);
  draft->parents = BUMP_ALLOCATE(bump, int, nodes);
  draft->weights = BUMP_ALLOCATE(bump, int, nodes);
  draft->extra_substeps = BUMP_ALLOCATE(bump, uint8_t, nodes);
  draft->node_groups = BUMP_ALLOCATE(bump, int, nodes);
  draft->groups = BUMP_ALLOCATE(bump, GroupDraft, nodes);
  draft->bodies = BUMP_ALLOCATE(bump, int, nodes);
  draft->assignments = BUMP_ALLOCATE(bump, Assignment, world->contacts.awake + world->awake_joints.count);
  draft->entries = BUMP_ALLOCATE(bump, SortEntry, draft->overflow_count);
  draft->spare_entries = BUMP_ALLOCATE(bump, SortEntry, draft->overflow_count);
  draft->next_stages = BUMP_ALLOCATE(bump, int, nodes);
  draft->cursors = BUMP_ALLOCATE(bump, int, (size_t)(draft->overflow_count + COLOR_COUNT) * BUNDLE_KINDS);
}

static bool reserve_by_body(r2_world *world, Plan *plan) {
  if (!array_reserve(&world->memory, plan->slots, world->bodies.count) ||
      !array_reserve(&world->memory, plan->body_groups, world->bodies.count))
    return false;
  while (plan->slots.count < world->bodies.count) array_push(plan->slots, NONE);
  plan->body_groups.count = plan->slots.count;
  return array_reserve(&world->memory, plan->kinematic, world->awake.count);
}

r2_status r2i_make_plan(r2_world *world, Solver *solver) {
  Plan *plan = &solver->plan;
  PlanDraft draft = {.overflow_count = count_overflow(world)};
  BumpAllocator bump = {0};
  lay_out_draft(world, &draft, &bump);
  bump = (BumpAllocator){r2i_arena(world, solver, bump.size), 0};
  if (!bump.block || !reserve_by_body(world, plan)) return out_of_memory(&world->error);
  lay_out_draft(world, &draft, &bump);
  r2i_draft_groups(world, plan, &draft);
  plan->groups.count = plan->bundles.count = plan->stage_ends.count = plan->slot_bodies.count = 0;
  bool packed = array_reserve(&world->memory, plan->groups, draft.group_count);
  for (int i = 0; packed && i < draft.group_count; i++) packed = pack_group(world, plan, &draft, i);
  if (packed) return R2_OK;
  plan->slots.count = 0; /* some are set that no list has */
  world->bodies_changed = true;
  return out_of_memory(&world->error);
}
