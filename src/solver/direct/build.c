/* From the chosen bodies to clusters. A cluster is a connected set of them, with the chosen contacts and all joints
   among them, and every constraint that ties them to a body that is not dynamic. Its order follows from ids alone, so
   its results do too. */
#include "model/joint_geometry.h"
#include "solver/direct/direct.h"

/* A cluster may have MIN_LOOPS + LOOP_BUDGET / (1 + crowding) loops, and MIN_BODIES + BODY_BUDGET / crowding bodies. A
   denser or larger one would take milliseconds, so its least strained bodies are left out until it fits. */
enum { MIN_LOOPS = 12, LOOP_BUDGET = 600, MIN_BODIES = 24, BODY_BUDGET = 3000 };
/* A set that is too large by less than this factor may come apart into clusters that fit, as it is thinned. */
enum { FAR_TOO_MANY = 4 };

typedef struct Builder {
  r2_world *world;
  Clusters *clusters;
  float *needs;          /* by awake index; 0 for a body that is not chosen */
  const bool *is_chosen; /* by contact */
  int *numbers;          /* by awake index: where a body is in the search or in its cluster, plus one */
} Builder;

/* The constraints of one cluster, as they are found. */
typedef struct Component {
  int first_contact, first_joint;
  int links; /* constraints between two of its bodies */
  float crowding;
} Component;

/* A mouse joint pulls b alone. */
static int joint_body(const Joint *joint, int side) {
  return joint->type == R2_MOUSE && side == 0 ? NONE : joint->bodies[side];
}

static const Body *dynamic_body(const r2_world *world, int slot) {
  return slot != NONE && is_dynamic(body_at(world, slot)) ? body_at(world, slot) : NULL;
}

/* Goes on to the body at the constraint's far end, and lists the constraint if this end is the one to. */
static bool add_member(Builder *builder, Component *component, int edge, int far_end, bool is_joint) {
  Clusters *clusters = builder->clusters;
  const Body *other = dynamic_body(builder->world, far_end);
  if (other) {
    if (builder->needs[other->awake_index] == 0 || !(is_joint || builder->is_chosen[edge_owner(edge)])) return true;
    if (builder->numbers[other->awake_index] == 0) {
      array_push(clusters->queue, far_end);
      builder->numbers[other->awake_index] = clusters->queue.count;
    }
    if (edge_side(edge) == 1) return true;
    component->links++;
  }
  MemberArray *members = is_joint ? &clusters->joints : &clusters->contacts;
  if (!array_reserve_more(&builder->world->memory, *members, 1)) return false;
  array_push(*members, (Member){.index = edge_owner(edge)});
  return true;
}

/* Lists the bodies in clusters.queue. */
static bool find_component(Builder *builder, int seed, Component *component) {
  const r2_world *world = builder->world;
  Clusters *clusters = builder->clusters;
  *component = (Component){clusters->contacts.count, clusters->joints.count, 0, 0};
  clusters->queue.count = 0;
  array_push(clusters->queue, seed);
  builder->numbers[body_at(world, seed)->awake_index] = 1;
  for (int i = 0; i < clusters->queue.count; i++) {
    const Body *body = body_at(world, clusters->queue.items[i]);
    component->crowding = max_f(component->crowding, body->crowding);
    FOR_EACH_CONTACT(world, body, edge) {
      if (!(tag_at(world, edge_owner(edge))->flags & CONTACT_UNSOLVED) &&
          !add_member(builder, component, edge, across_contact(world, edge), false))
        return false;
    }
    FOR_EACH_JOINT(world, body, edge) {
      const Joint *joint = joint_at(world, edge_owner(edge));
      if (joint->awake_index != NONE && joint_body(joint, edge_side(edge)) != NONE &&
          !add_member(builder, component, edge, joint_body(joint, !edge_side(edge)), true))
        return false;
    }
  }
  return true;
}

static bool has_room_for(const Component *component, int bodies) {
  return (float)(bodies - MIN_BODIES) * component->crowding < BODY_BUDGET;
}

static bool is_affordable(const Component *component, int bodies) {
  return (float)(component->links - bodies - MIN_LOOPS) * (1 + component->crowding) < LOOP_BUDGET &&
         has_room_for(component, bodies);
}

static float need_of(const Builder *builder, int place) {
  return builder->needs[body_at(builder->world, builder->clusters->queue.items[place])->awake_index];
}

/* Whether those of its bodies that need more than this are still far too many for one cluster. */
static bool are_far_too_many(const Builder *builder, const Component *component, float need) {
  int count = 0;
  for (int i = 0; i < builder->clusters->queue.count; i++) count += need_of(builder, i) > need;
  return !has_room_for(component, count / FAR_TOO_MANY);
}

/* Unlists the component, and leaves out the bodies whose need is at most twice the least. That cut doubles while far
   too many would remain. Returns false, with nothing done, if all are essential. */
static bool thin_out(Builder *builder, const Component *component) {
  Clusters *clusters = builder->clusters;
  float least = FLT_MAX;
  for (int i = 0; i < clusters->queue.count; i++) least = min_f(least, need_of(builder, i));
  if (least == ESSENTIAL) return false;
  float cut = 2 * least;
  while (are_far_too_many(builder, component, cut)) cut *= 2;
  for (int i = 0; i < clusters->queue.count; i++) {
    int index = body_at(builder->world, clusters->queue.items[i])->awake_index;
    builder->numbers[index] = 0;
    if (builder->needs[index] <= cut && builder->needs[index] < ESSENTIAL) builder->needs[index] = 0;
  }
  clusters->contacts.count = component->first_contact;
  clusters->joints.count = component->first_joint;
  return true;
}

static bool sort_members(const Builder *builder, Member *members, int count, bool are_joints) {
  r2_world *world = builder->world;
  if (count < 2) return true;
  if (!array_reserve(&world->memory, builder->clusters->entries, 2 * count)) return false;
  SortEntry *entries = builder->clusters->entries.items;
  for (int i = 0; i < count; i++)
    entries[i] = (SortEntry){are_joints ? joint_at(world, members[i].index)->identity.id : 0, members[i].index};
  if (are_joints)
    r2i_sort_entries(entries, entries + count, count);
  else
    r2i_sort_pairs(world, &link_at(world, 0)->key, sizeof(ContactLink), entries, entries + count, count);
  for (int i = 0; i < count; i++) members[i].index = entries[i].index;
  return true;
}

/* Numbers the bodies as they are first named, in clusters.queue. */
static int node_of(const Builder *builder, int slot, int spare) {
  const Body *body = dynamic_body(builder->world, slot);
  if (!body) return spare;
  if (builder->numbers[body->awake_index] == 0) {
    array_push(builder->clusters->queue, slot);
    builder->numbers[body->awake_index] = builder->clusters->queue.count;
  }
  return builder->numbers[body->awake_index] - 1;
}

static bool link_nodes(const Builder *builder, int a, int b, int spare) {
  return a == b || max_i(a, b) == spare || r2i_add_edge(&builder->world->memory, &builder->clusters->graph, a, b);
}

static bool link_carriers(const Builder *builder, Member *member, int spare) {
  const Joint *gear = joint_at(builder->world, member->index);
  for (int side = 0; side < 2; side++) {
    int carrier = member->carriers[side] = node_of(builder, gear_carrier(builder->world, gear, side), spare);
    if (!link_nodes(builder, carrier, member->nodes[0], spare) ||
        !link_nodes(builder, carrier, member->nodes[1], spare))
      return false;
  }
  return link_nodes(builder, member->carriers[0], member->carriers[1], spare);
}

/* Gives the members their nodes, and enters them in the graph. */
static bool link_members(const Builder *builder, Member *members, int count, bool are_joints, int spare) {
  const r2_world *world = builder->world;
  for (Member *member = members; member < members + count; member++) {
    const Joint *joint = are_joints ? joint_at(world, member->index) : NULL;
    for (int side = 0; side < 2; side++) {
      member->nodes[side] =
          node_of(builder, joint ? joint_body(joint, side) : link_at(world, member->index)->bodies[side], spare);
      member->carriers[side] = spare;
    }
    if (!link_nodes(builder, member->nodes[0], member->nodes[1], spare)) return false;
    if (joint && is_over_joints(joint) && gear_is_meshed(world, joint) && !link_carriers(builder, member, spare))
      return false;
  }
  return true;
}

/* Renumbers their nodes into the order of elimination. */
static void place_members(const Graph *graph, const Matrix *matrix, Member *members, int count) {
  for (Member *member = members; member < members + count; member++) {
    int *nodes[] = {&member->nodes[0], &member->nodes[1], &member->carriers[0], &member->carriers[1]};
    for (int i = 0; i < COUNT_OF(nodes); i++)
      if (*nodes[i] < matrix->size) *nodes[i] = graph->nodes.items[*nodes[i]].place;
    bool is_link = max_i(member->nodes[0], member->nodes[1]) < matrix->size;
    member->block = is_link ? r2i_find_block(matrix, member->nodes[0], member->nodes[1]) : NONE;
  }
}

static bool add_cluster(Builder *builder, const Component *component) {
  Clusters *clusters = builder->clusters;
  Memory *memory = &builder->world->memory;
  Cluster cluster = {.first_node = clusters->nodes.count,
                     .first_contact = component->first_contact,
                     .first_joint = component->first_joint,
                     .first_column = clusters->column_ends.count,
                     .first_block = clusters->block_rows.count,
                     .crowding = component->crowding,
                     .node_count = clusters->queue.count,
                     .contact_count = clusters->contacts.count - component->first_contact,
                     .joint_count = clusters->joints.count - component->first_joint};
  if (cluster.contact_count + cluster.joint_count == 0) return true;
  Member *contacts = clusters->contacts.items + cluster.first_contact,
         *joints = clusters->joints.items + cluster.first_joint;
  int size = cluster.node_count;
  for (int i = 0; i < cluster.joint_count; i++)
    cluster.gear_count += is_over_joints(joint_at(builder->world, joints[i].index));
  while (clusters->queue.count > 0)
    builder->numbers[body_at(builder->world, clusters->queue.items[--clusters->queue.count])->awake_index] = 0;
  if (!array_reserve_more(memory, clusters->all, 1) || !array_reserve_more(memory, clusters->nodes, size + 1) ||
      !sort_members(builder, contacts, cluster.contact_count, false) ||
      !sort_members(builder, joints, cluster.joint_count, true) || !r2i_clear_graph(memory, &clusters->graph, size) ||
      !link_members(builder, joints, cluster.joint_count, true, size) ||
      !link_members(builder, contacts, cluster.contact_count, false, size) ||
      !r2i_order_graph(memory, &clusters->graph, &clusters->column_ends, &clusters->block_rows))
    return false;
  cluster.block_count = clusters->block_rows.count - cluster.first_block;
  Matrix matrix = {size, clusters->column_ends.items + cluster.first_column,
                   clusters->block_rows.items + cluster.first_block, NULL, NULL};
  place_members(&clusters->graph, &matrix, contacts, cluster.contact_count);
  place_members(&clusters->graph, &matrix, joints, cluster.joint_count);
  for (int i = 0; i < size; i++)
    clusters->nodes.items[cluster.first_node + clusters->graph.nodes.items[i].place].body = clusters->queue.items[i];
  clusters->nodes.count += size + 1;
  array_push(clusters->all, cluster);
  return true;
}

static bool add_clusters(Builder *builder) {
  Clusters *clusters = builder->clusters;
  Memory *memory = &builder->world->memory;
  if (!array_reserve(memory, clusters->queue, clusters->chosen.count) ||
      !array_reserve(memory, clusters->contacts, 1) || !array_reserve(memory, clusters->joints, 1))
    return false;
  for (int i = 0; i < clusters->chosen.count; i++)
    builder->numbers[body_at(builder->world, clusters->chosen.items[i])->awake_index] = 0;
  for (int i = 0; i < clusters->chosen.count; i++) {
    int seed = clusters->chosen.items[i], index = body_at(builder->world, seed)->awake_index;
    while (builder->needs[index] > 0 && builder->numbers[index] == 0) {
      Component component;
      if (!find_component(builder, seed, &component)) return false;
      if (!is_affordable(&component, clusters->queue.count) && thin_out(builder, &component)) continue;
      if (!add_cluster(builder, &component)) return false;
    }
  }
  return true;
}

static void lay_out_numbers(Clusters *clusters, BumpAllocator *bump) {
  for (int index = 0; index < clusters->all.count; index++) {
    Cluster *cluster = &clusters->all.items[index];
    int nodes = cluster->node_count + 1;
    int rows = cluster->contact_count * MAX_CONTACT_ROWS + cluster->joint_count * MAX_JOINT_ROWS;
    cluster->nodes = clusters->nodes.items + cluster->first_node;
    cluster->contacts = clusters->contacts.items + cluster->first_contact;
    cluster->joints = clusters->joints.items + cluster->first_joint;
    cluster->frames = BUMP_ALLOCATE(bump, JointFrame, cluster->joint_count + 2 * cluster->gear_count);
    cluster->rows = BUMP_ALLOCATE(bump, DirectRow, rows);
    cluster->line_rows = BUMP_ALLOCATE(bump, LineRow, rows);
    cluster->matrix = (Matrix){.size = cluster->node_count,
                               .column_ends = clusters->column_ends.items + cluster->first_column,
                               .block_rows = clusters->block_rows.items + cluster->first_block};
    cluster->matrix.diagonal = BUMP_ALLOCATE(bump, DiagonalBlock, nodes);
    cluster->matrix.blocks = BUMP_ALLOCATE(bump, OffDiagonalBlock, cluster->block_count);
    Twist **arrays[] = {&cluster->velocities, &cluster->changes, &cluster->curls, &cluster->kept_changes,
                        &cluster->earlier_changes};
    for (int i = 0; i < COUNT_OF(arrays); i++) *arrays[i] = BUMP_ALLOCATE(bump, Twist, nodes);
  }
}

static bool reserve_numbers(Memory *memory, Clusters *clusters) {
  BumpAllocator bump = {0};
  lay_out_numbers(clusters, &bump);
  if (!array_reserve(memory, clusters->numbers, bump.size) ||
      !array_reserve(memory, clusters->by_group, clusters->all.count))
    return false;
  lay_out_numbers(clusters, &(BumpAllocator){clusters->numbers.items, 0});
  return true;
}

/* The plan leaves direct constraints out, so it is void if they are not those of the last step. */
static void mark_members(r2_world *world, const Clusters *clusters, int old_count) {
  int kept = 0;
  for (int i = 0; i < clusters->contacts.count; i++)
    kept += (tag_at(world, clusters->contacts.items[i].index)->flags & CONTACT_DIRECT) != 0;
  for (int i = 0; i < clusters->joints.count; i++) kept += joint_at(world, clusters->joints.items[i].index)->is_direct;
  if (!world->graph_changed && kept == old_count && kept == clusters->contacts.count + clusters->joints.count) return;
  world->graph_changed = true;
  for (int i = 0; i < world->contacts.awake; i++) tag_at(world, i)->flags &= ~CONTACT_DIRECT;
  for (int i = 0; i < world->awake_joints.count; i++) joint_at(world, world->awake_joints.items[i])->is_direct = false;
  for (int i = 0; i < clusters->contacts.count; i++)
    tag_at(world, clusters->contacts.items[i].index)->flags |= CONTACT_DIRECT;
  for (int i = 0; i < clusters->joints.count; i++) joint_at(world, clusters->joints.items[i].index)->is_direct = true;
}

r2_status r2i_build_clusters(r2_world *world, Solver *solver) {
  Clusters *clusters = &solver->clusters;
  int old_count = clusters->contacts.count + clusters->joints.count;
  clusters->all.count = clusters->nodes.count = clusters->contacts.count = clusters->joints.count = 0;
  clusters->column_ends.count = clusters->block_rows.count = 0;
  Choice choice;
  r2_status status = r2i_choose_bodies(world, solver, &choice);
  Builder builder = {world, clusters, choice.needs, choice.contacts, choice.scratch};
  if (status == R2_OK && clusters->chosen.count > 0 &&
      !(add_clusters(&builder) && reserve_numbers(&world->memory, clusters)))
    status = out_of_memory(&world->error);
  if (status == R2_OK)
    mark_members(world, clusters, old_count);
  else
    world->graph_changed = true;
  clusters->were_used |= clusters->all.count > 0;
  return status;
}

static bool holds(const Plan *plan, const Group *group, int body) {
  int slot = plan->slots.items[body];
  return slot < group->body_count && plan->slot_bodies.items[group->first_slot + slot] == body;
}

void r2i_group_clusters(Solver *solver) {
  Clusters *clusters = &solver->clusters;
  Plan *plan = &solver->plan;
  clusters->by_group.count = 0;
  for (int index = 0; index < plan->groups.count; index++) {
    Group *group = &plan->groups.items[index];
    group->first_cluster = clusters->by_group.count;
    for (int i = 0; i < clusters->all.count; i++)
      if (holds(plan, group, clusters->all.items[i].nodes->body)) array_push(clusters->by_group, i);
    group->cluster_count = clusters->by_group.count - group->first_cluster;
  }
}

void r2i_trim_clusters(Memory *memory, Clusters *clusters) {
  if (!clusters->were_used) r2i_free_clusters(memory, clusters);
  clusters->were_used = false;
}

void r2i_free_clusters(Memory *memory, Clusters *clusters) {
  array_free(memory, clusters->all);
  array_free(memory, clusters->nodes);
  array_free(memory, clusters->contacts);
  array_free(memory, clusters->joints);
  array_free(memory, clusters->numbers);
  array_free(memory, clusters->entries);
  IntArray *lists[] = {&clusters->by_group,    &clusters->column_ends, &clusters->block_rows,
                       &clusters->spent_marks, &clusters->chosen,      &clusters->queue};
  for (int i = 0; i < COUNT_OF(lists); i++) array_free(memory, *lists[i]);
  r2i_free_graph(memory, &clusters->graph);
}
