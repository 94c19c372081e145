/* A kinematic body that runs into something during a step only carries it along; their contact makes the impact in the
   next step. If the kinematic body has slowed by then, as it does after move_to, the blow would be lost. So it is noted
   before the solver, and what the solver has not given is made up after it. */
#include "events/blows.h"

#include "model/body.h"

static bool has_travelled(const Body *body) {
  return body->type == R2_KINEMATIC && !(body->flags & BODY_CHARACTER) &&
         (!vec_equal(body->center, body->previous_center) || body->angle != body->previous_angle);
}

/* The mean over the points that touch. */
static float lever_of(const ContactRows *rows, int side, float slop) {
  if (rows->separations[1] - rows->separations[0] > slop) return rows->normal_levers[0][side];
  if (rows->separations[0] - rows->separations[1] > slop) return rows->normal_levers[1][side];
  return 0.5F * (rows->normal_levers[0][side] + rows->normal_levers[1][side]);
}

static double speed_along(const r2_world *world, const ContactRows *rows, int side, Velocity velocity) {
  return (double)velocity.x * rows->normal_x + (double)velocity.y * rows->normal_y +
         (double)velocity.angular * lever_of(rows, side, world->settings.tolerances.slop);
}

static double closing_speed(const r2_world *world, const ContactRows *rows, Velocity a, Velocity b) {
  return speed_along(world, rows, 0, a) - speed_along(world, rows, 1, b);
}

static bool find_blow(const r2_world *world, const EventCandidate *candidate, Blow *blow) {
  const Tolerances *tolerances = &world->settings.tolerances;
  if ((tag_at(world, candidate->contact)->flags & CONTACT_BEGUN) || candidate->separation > tolerances->slop)
    return false;
  const ContactLink *link = link_at(world, candidate->contact);
  const Body *a = body_at(world, link->bodies[0]), *b = body_at(world, link->bodies[1]);
  if (!has_travelled(a) && !has_travelled(b)) return false;
  const ContactRows *rows = rows_at(world, candidate->contact);
  double now = closing_speed(world, rows, a->velocity, b->velocity);
  double met = closing_speed(world, rows, is_dynamic(a) ? a->velocity : a->previous_velocity,
                             is_dynamic(b) ? b->velocity : b->previous_velocity);
  if (met - max_d(now, 0) <= tolerances->sleep_speed) return false;
  double restitution =
      max_d(pair_collider(world, link->key, 0)->restitution, pair_collider(world, link->key, 1)->restitution);
  double given = met > world->settings.bounce_threshold ? (1 + restitution) * met : met;
  *blow = (Blow){candidate->contact, (float)met, (float)(given - now)};
  return true;
}

r2_status r2i_note_blows(r2_world *world, ContactEvents *work) {
  work->blows.count = 0;
  for (int i = 0; world->proxies.trees[TREE_KINEMATIC].population > 0 && i < work->candidates.count; i++) {
    Blow blow;
    if (!find_blow(world, &work->candidates.items[i], &blow)) continue;
    if (!array_reserve_more(&world->memory, work->blows, 1)) return out_of_memory(&world->error);
    array_push(work->blows, blow);
  }
  return R2_OK;
}

static void make_up_blow(r2_world *world, const Blow *blow) {
  const int *bodies = link_at(world, blow->contact)->bodies;
  ContactRows *rows = rows_at(world, blow->contact);
  int side = is_dynamic(body_at(world, bodies[1]));
  Body *struck = body_at(world, bodies[side]);
  /* The solver has just moved the kinematic body at what is now its previous velocity. */
  Velocity kinematic = body_at(world, bodies[!side])->previous_velocity, own = struck->velocity;
  double shortfall = blow->parting_speed + closing_speed(world, rows, side ? kinematic : own, side ? own : kinematic);
  if (shortfall <= 0) return;
  double lever = lever_of(rows, side, world->settings.tolerances.slop);
  double impulse = shortfall / (struck->inverse_mass + struck->inverse_inertia * lever * lever);
  double push = side ? impulse : -impulse;
  r2i_set_velocity(world, struck, vec_add_scaled(vec(own.x, own.y), contact_normal(rows), push * struck->inverse_mass),
                   own.angular + push * lever * struck->inverse_inertia);
  rows->impulse = (float)min_d(rows->impulse + impulse, R2_MAX_MAGNITUDE);
}

static int has_lower_index(const void *context, const void *a, const void *b) {
  (void)context;
  return ((const Blow *)a)->contact < ((const Blow *)b)->contact;
}

/* They are given in id order, and left in the order of the contacts' list. */
void r2i_make_up_blows(r2_world *world, ContactEvents *work) {
  Blow *blows = work->blows.items;
  int count = work->blows.count;
  r2i_sort(blows, count, sizeof *blows, r2i_contact_precedes, world);
  for (int i = 0; i < count; i++) make_up_blow(world, &blows[i]);
  r2i_sort(blows, count, sizeof *blows, has_lower_index, NULL);
}

float r2i_blow_speed(const ContactEvents *work, int contact) {
  for (int low = 0, high = work->blows.count; low < high;) {
    int middle = (low + high) / 2;
    const Blow *blow = &work->blows.items[middle];
    if (blow->contact == contact) return blow->speed;
    if (blow->contact < contact)
      low = middle + 1;
    else
      high = middle;
  }
  return 0;
}
