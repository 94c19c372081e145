#include "character/backing.h"

/* Cosines of the angle between a contact's normal and the push. A body that is met further off slips aside. */
#define WALL_COSINE 0.7
#define ROW_COSINE 0.9

/* A row buckles after a few contacts of one point, as between balls. */
enum { MAX_ROW = 64, MAX_POINT_CONTACTS = 3 };

/* Another character is no wall, since it backs out of what is pressed into it. Nor is a body that moves away. */
static void note_wall(Backing *backing, const Body *body, Vec normal) {
  if (is_dynamic(body) || (body->flags & BODY_CHARACTER)) return;
  backing->is_stopped = true;
  backing->is_walled |= vec_dot(linear_velocity(body), normal) <= 0;
}

/* Whether the two touch, or will within a step. */
static bool is_closing(const r2_world *world, int edge, const Body *body, const Body *other) {
  Vec velocity = vec(body->velocity.x - other->velocity.x, body->velocity.y - other->velocity.y);
  double approach = max_d(vec_dot(velocity, normal_from(world, edge)), 0) * world->settings.fixed_dt;
  return !(tag_at(world, edge_owner(edge))->flags & CONTACT_UNSOLVED) &&
         contact_separation(rows_at(world, edge_owner(edge))) <= world->settings.tolerances.slop + approach;
}

/* Returns the edge of the contact that passes the push on most directly, or NONE. */
static int next_in_row(const r2_world *world, const Body *body, Vec direction, Backing *backing) {
  int best = NONE;
  double best_cosine = ROW_COSINE;
  FOR_EACH_CONTACT(world, body, edge) {
    int contact = edge_owner(edge), rival = edge_owner(best);
    const Body *other = body_at(world, across_contact(world, edge));
    if (!is_closing(world, edge, body, other)) continue;
    double cosine = vec_dot(normal_from(world, edge), direction);
    if (cosine > WALL_COSINE) note_wall(backing, other, normal_from(world, edge));
    if (!is_dynamic(other) || cosine < best_cosine) continue;
    if (cosine > best_cosine || best == NONE || r2i_contact_precedes(world, &contact, &rival)) {
      best = edge;
      best_cosine = cosine;
    }
  }
  return best;
}

Backing r2i_backing_of(const r2_world *world, const Body *body, Vec direction) {
  Backing backing = {0};
  for (int length = 0, point_contacts = 0; length < MAX_ROW && point_contacts < MAX_POINT_CONTACTS; length++) {
    backing.mass += body->mass;
    backing.is_jointed |= has_enabled_joint(world, body);
    int edge = next_in_row(world, body, direction, &backing);
    if (edge == NONE || backing.is_walled) break;
    point_contacts += point_count(*tag_at(world, edge_owner(edge))) == 1;
    body = body_at(world, across_contact(world, edge));
  }
  return backing;
}
