/* A slam: a heavy body runs into a light one that has a wall behind it, perhaps beyond a few others. The solver's
   passes converge slowly between such masses, so the light one would throw the heavy one back like a spring. For that
   one step their contact counts as bouncy, and impacts.c stops them all. */
#include "solver/passes.h"

#define SLAM_MASS_RATIO 2
/* The cosine within which one body is behind another. */
#define BEHIND 0.7

static int light_side(const r2_world *world, int contact) {
  const int *bodies = link_at(world, contact)->bodies;
  return body_at(world, bodies[1])->inverse_mass > body_at(world, bodies[0])->inverse_mass;
}

static Vec normal_toward(const r2_world *world, int contact, int side) {
  return vec_scale(contact_normal(rows_at(world, contact)), side ? 1 : -1);
}

static bool is_listed(const int *edges, int count, int edge) {
  while (count > 0 && edges[count - 1] != edge) count--;
  return count > 0;
}

int r2i_find_backing(const r2_world *world, int contact, int backing[MAX_SUPPORTS]) {
  int light = light_side(world, contact), count = 1;
  int edges[MAX_SUPPORTS + 1] = {2 * contact + !light}; /* each leads to a body that is pushed */
  Vec push = normal_toward(world, contact, light);
  bool has_wall = false;
  for (int i = 0; i < count; i++) {
    const Body *body = body_at(world, across_contact(world, edges[i]));
    has_wall |= !is_dynamic(body);
    if (!is_dynamic(body)) continue;
    FOR_EACH_CONTACT(world, body, edge) {
      if (vec_dot(normal_toward(world, edge_owner(edge), !edge_side(edge)), push) <= BEHIND ||
          (tag_at(world, edge_owner(edge))->flags & CONTACT_PASSING) || is_listed(edges, count, edge))
        continue;
      if (count > MAX_SUPPORTS) return 0;
      backing[count - 1] = edge_owner(edge);
      edges[count++] = edge;
    }
  }
  return has_wall ? count - 1 : 0;
}

static bool is_slam(const r2_world *world, int contact) {
  const int *bodies = link_at(world, contact)->bodies;
  if (!masses_differ_by(body_at(world, bodies[0]), body_at(world, bodies[1]), SLAM_MASS_RATIO)) return false;
  int light = light_side(world, contact), backing[MAX_SUPPORTS];
  Velocity struck = body_at(world, bodies[light])->velocity;
  Vec striking =
      velocity_at_arm(body_at(world, bodies[!light])->velocity, contact_arm(rows_at(world, contact), 0, !light));
  double speed = vec_dot(vec_sub(striking, vec(struck.x, struck.y)), normal_toward(world, contact, light));
  return speed > world->settings.bounce_threshold && r2i_find_backing(world, contact, backing) > 0;
}

void r2i_mark_slams(r2_world *world, Solver *solver, int first_new) {
  for (int contact = first_new; contact < world->contacts.awake; contact++) {
    ContactTag *tag = tag_at(world, contact);
    if ((tag->flags & (CONTACT_PASSING | CONTACT_BOUNCY)) || !is_slam(world, contact)) continue;
    tag->flags |= CONTACT_BOUNCY;
    solver->has_slams = true;
  }
}

void r2i_unmark_slams(r2_world *world, Solver *solver) {
  for (int contact = 0; solver->has_slams && contact < world->contacts.awake; contact++)
    if ((tag_at(world, contact)->flags & (CONTACT_BOUNCY | CONTACT_BEGUN)) == CONTACT_BOUNCY)
      r2i_mix_materials(world, contact);
  solver->has_slams = false;
}
