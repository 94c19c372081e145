/* A kinematic body that runs into something during a step only carries it along; their contact makes the impact in the
   next step. If the kinematic body has slowed by then, as it does after move_to, the blow would be lost. So it is noted
   before the solver, and what the solver has not given is made up after it. */
#include "model/body.h"
#include "world/step.h"

static bool has_travelled(const Body *body) {
  return body->type == R2_KINEMATIC && !(body->flags & BODY_CHARACTER) &&
         (!vec_equal(body->center, body->previous_center) || body->angle != body->previous_angle);
}

/* The mean over the points that touch. */
static float lever_of(const ContactRows *rows, int side, float slop) {
  if (rows->gaps[1] - rows->gaps[0] > slop) return rows->normal_levers[0][side];
  if (rows->gaps[0] - rows->gaps[1] > slop) return rows->normal_levers[1][side];
  return 0.5F * (rows->normal_levers[0][side] + rows->normal_levers[1][side]);
}

static double speed_along(const r2_world *world, const ContactRows *rows, int side, Velocity velocity) {
  return (double)velocity.x * rows->normal_x + (double)velocity.y * rows->normal_y +
         (double)velocity.angular * lever_of(rows, side, world->settings.tolerances.slop);
}

static double closing_speed(const r2_world *world, const ContactRows *rows, Velocity a, Velocity b) {
  return speed_along(world, rows, 0, a) - speed_along(world, rows, 1, b);
}

void r2i_note_blow(const r2_world *world, Watch *watch) {
  const Tolerances *tolerances = &world->settings.tolerances;
  if ((tag_at(world, watch->contact)->flags & CONTACT_BEGUN) || watch->gap > tolerances->slop) return;
  const ContactLink *link = link_at(world, watch->contact);
  const Body *a = body_at(world, link->bodies[0]), *b = body_at(world, link->bodies[1]);
  if (!has_travelled(a) && !has_travelled(b)) return;
  const ContactRows *rows = rows_at(world, watch->contact);
  double now = closing_speed(world, rows, a->velocity, b->velocity);
  double met = closing_speed(world, rows, is_dynamic(a) ? a->velocity : a->previous_velocity,
                             is_dynamic(b) ? b->velocity : b->previous_velocity);
  if (met - max_d(now, 0) <= tolerances->sleep_speed) return;
  double restitution =
      max_d(pair_collider(world, link->key, 0)->restitution, pair_collider(world, link->key, 1)->restitution);
  watch->blow_speed = (float)met;
  watch->parting_speed = (float)((met > world->settings.bounce_threshold ? 1 + restitution : 1) * met - now);
}

static void make_up_blow(r2_world *world, const Watch *watch) {
  const int *bodies = link_at(world, watch->contact)->bodies;
  ContactRows *rows = rows_at(world, watch->contact);
  int side = is_dynamic(body_at(world, bodies[1]));
  Body *struck = body_at(world, bodies[side]);
  /* The solver has just moved the kinematic body at what is now its previous velocity. */
  Velocity mover = body_at(world, bodies[!side])->previous_velocity, own = struck->velocity;
  double shortfall = watch->parting_speed + closing_speed(world, rows, side ? mover : own, side ? own : mover);
  if (shortfall <= 0) return;
  double lever = lever_of(rows, side, world->settings.tolerances.slop);
  double impulse = shortfall / (struck->inverse_mass + struck->inverse_inertia * lever * lever);
  double push = side ? impulse : -impulse;
  r2i_set_velocity(world, struck, vec_add_scaled(vec(own.x, own.y), contact_normal(rows), push * struck->inverse_mass),
                   own.angular + push * lever * struck->inverse_inertia);
  rows->impulse = (float)min_d(rows->impulse + impulse, R2_MAX_MAGNITUDE);
}

void r2i_make_up_blows(r2_world *world) {
  Watch *watches = world->work->watches.items;
  int count = 0;
  for (int i = 0; i < world->work->watches.count; i++) {
    Watch watch = watches[i];
    if (watch.blow_speed == 0) continue;
    watches[i] = watches[count];
    watches[count++] = watch;
  }
  r2i_sort(watches, count, sizeof *watches, r2i_contact_precedes, world);
  for (int i = 0; i < count; i++) make_up_blow(world, &watches[i]);
}
