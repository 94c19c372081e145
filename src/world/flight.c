/* Under a steady acceleration a, one semi-implicit Euler step travels v dt + a dt^2, and n substeps travel
   v dt + a dt^2 (n + 1) / 2n. An island in flight is moved on by the difference. It moves as one piece, by the
   acceleration of its centre of mass, so its joints and contacts are not disturbed. */
#include "world/flight.h"

#include "model/body.h"

/* Whether a contact or a joint ties it to something that is not dynamic. */
static bool is_held(const r2_world *world, const Body *body) {
  FOR_EACH_CONTACT(world, body, edge) {
    bool is_solved = !(tag_at(world, edge_owner(edge))->flags & CONTACT_UNSOLVED);
    if (is_solved && !is_dynamic(body_at(world, across_contact(world, edge)))) return true;
  }
  FOR_EACH_JOINT(world, body, edge) {
    int other = across_joint(world, edge);
    if (joint_at(world, edge_owner(edge))->is_disabled) continue;
    if (other == NONE || !is_dynamic(body_at(world, other))) return true;
  }
  return false;
}

static int has_lower_id(const void *world, const void *a, const void *b) {
  return body_at(world, *(const int *)a)->identity.id < body_at(world, *(const int *)b)->identity.id;
}

static void finish_flight(r2_world *world, double dt) {
  IntArray *island = &world->traversal;
  for (int i = 0; i < island->count; i++)
    if (is_held(world, body_at(world, island->items[i]))) return;
  /* Sums must be taken in a fixed order. */
  r2i_sort(island->items, island->count, sizeof *island->items, has_lower_id, world);
  Vec impulse = vec(0, 0);
  double mass = 0, substeps = world->settings.substeps;
  for (int i = 0; i < island->count; i++) {
    const Body *body = body_at(world, island->items[i]);
    double damping = 1 / (1 + dt * body->linear_damping);
    Vec gain = vec(body->velocity.x - damping * body->previous_velocity.x,
                   body->velocity.y - damping * body->previous_velocity.y);
    impulse = vec_add_scaled(impulse, gain, body->mass);
    mass += body->mass;
  }
  Vec shift = vec_scale(impulse, dt * (substeps - 1) / (2 * substeps * mass));
  for (int i = 0; i < island->count; i++) {
    const Body *body = body_at(world, island->items[i]);
    Vec origin = within_world(vec_add(body->origin, shift));
    if (!is_in_flight(world, body)) r2i_place_body(world, island->items[i], (r2_pose){origin, body->angle});
  }
}

void r2i_finish_jointed_flights(r2_world *world, double dt) {
  if (!world->settings.whole_step_flight || world->awake_joints.count == 0) return;
  r2i_start_traversals(world);
  for (int i = 0; i < world->awake_joints.count; i++) {
    const int *bodies = joint_at(world, world->awake_joints.items[i])->bodies;
    if (bodies[0] == NONE || !is_dynamic(body_at(world, bodies[0]))) continue;
    if (r2i_traverse_island(world, bodies[0], NULL)) finish_flight(world, dt);
  }
}
