/* A contact as rows of the direct solver: a stop for each point, friction, and rolling resistance. As in the wide
   passes, they keep their directions for the whole step. */
#include "collision/manifold.h"
#include "solver/direct/direct.h"

static DirectRow *add_row(const Workspace *workspace, Cluster *cluster, Member *contact, RowKind kind, Vec direction,
                          const float levers[2]) {
  DirectRow *row = &cluster->rows[cluster->row_count++];
  *row = (DirectRow){.jacobian = {{-direction.x, -direction.y, -levers[0]}, {direction.x, direction.y, levers[1]}},
                     .nodes = {contact->nodes[0], contact->nodes[1]},
                     .block = contact->block,
                     .kind = (uint8_t)kind,
                     .stops_back = (uint8_t)contact->row_count++,
                     .unit = 1};
  row->mass = 1 / inverse_mass_between(cluster, row->nodes, row->jacobian, row->jacobian);
  for (int side = 0; side < 2; side++) {
    if (row->nodes[side] != cluster->node_count) continue;
    Velocity velocity = body_at(workspace->world, link_at(workspace->world, contact->index)->bodies[side])->velocity;
    row->offset = twist_dot(row->jacobian[side], (Twist){velocity.x, velocity.y, velocity.angular});
  }
  return row;
}

static void start_friction(DirectRow *row, int stop_count, double friction, double impulse, double normal_impulse) {
  row->stop_count = (uint8_t)stop_count;
  row->friction = friction;
  row->load = impulse;
  row->load_state = fabs(impulse) < 0.99 * friction * normal_impulse ? ROW_ACTIVE
                    : impulse > 0                                    ? ROW_AT_HIGH
                                                                     : ROW_AT_LOW;
}

void r2i_prepare_contact_rows(const Workspace *workspace, Cluster *cluster, Member *contact) {
  const r2_world *world = workspace->world;
  const ContactRows *rows = rows_at(world, contact->index);
  ContactTag tag = *tag_at(world, contact->index);
  Vec normal = contact_normal(rows);
  int points = point_count(tag);
  double substep = workspace->substep, load = 0;
  for (int point = 0; point < points; point++) {
    DirectRow *row = add_row(workspace, cluster, contact, ROW_STOP, normal, rows->normal_levers[point]);
    row->origin = rows->separations[point];
    row->restitution = tag.flags & CONTACT_BOUNCY ? contact_restitution(world, contact->index) : 0;
    load += row->load = rows->normal_forces[point] * substep;
    row->load_state = row->load > 0 || row->origin <= 0 ? ROW_ACTIVE : ROW_AT_LOW;
  }
  DirectRow *row = add_row(workspace, cluster, contact, ROW_FRICTION, vec_right(normal), rows->tangent_levers);
  start_friction(row, points, rows->friction, rows->friction_force * substep, load);
  if (!(tag.flags & CONTACT_RICH)) return;
  row->wanted_speed = contact_surface_speed(world, contact->index);
  float lever = (float)rolling_lever(world, contact->index);
  if (!(lever > 0)) return;
  row = add_row(workspace, cluster, contact, ROW_FRICTION, vec(0, 0), (float[]){1, 1});
  row->unit = lever;
  start_friction(row, points, lever, link_at(world, contact->index)->rolling_torque * substep, load);
}

static double separation_of(const Cluster *cluster, const DirectRow *row, double elapsed) {
  return row->origin + twist_dot(row->jacobian[0], cluster->nodes[row->nodes[0]].moved) +
         twist_dot(row->jacobian[1], cluster->nodes[row->nodes[1]].moved) + row->offset * elapsed;
}

void r2i_update_contact_rows(const Workspace *workspace, Cluster *cluster) {
  double elapsed = (double)workspace->substep * workspace->substep_index;
  for (const Member *contact = cluster->contacts; contact < cluster->contacts + cluster->contact_count; contact++)
    for (DirectRow *row = cluster->rows + contact->first_row; row->kind == ROW_STOP; row++)
      row->position = separation_of(cluster, row, elapsed);
}

/* A bound on how far the two surfaces have moved against each other in this step. */
static double relative_motion(const Workspace *workspace, const Cluster *cluster, const Member *contact) {
  Vec between = vec(0, 0);
  double turning = 0;
  for (int side = 0; side < 2; side++) {
    const Body *body = body_at(workspace->world, link_at(workspace->world, contact->index)->bodies[side]);
    Twist steady = {body->velocity.x, body->velocity.y, body->velocity.angular};
    Twist moved =
        is_dynamic(body) ? cluster->nodes[contact->nodes[side]].moved : twist_scale(steady, workspace->solver->dt);
    between = vec_sub(vec(moved.x, moved.y), between);
    turning += fabs(moved.angular) * body->reach;
  }
  return fabs(between.x) + fabs(between.y) + turning;
}

void r2i_store_contact_rows(const Workspace *workspace, const Cluster *cluster, const Member *contact) {
  r2_world *world = workspace->world;
  ContactRows *rows = rows_at(world, contact->index);
  ContactTag *tag = tag_at(world, contact->index);
  ContactLink *link = link_at(world, contact->index);
  const DirectRow *own = cluster->rows + contact->first_row;
  int points = point_count(*tag);
  double rate = workspace->inverse_substep, total = 0;
  for (int point = 0; point < points; point++) {
    rows->separations[point] = storable(separation_of(cluster, &own[point], workspace->solver->dt));
    rows->normal_forces[point] = storable(own[point].load * rate);
    total += own[point].total;
  }
  rows->friction_force = storable(own[points].load * rate);
  if (contact->row_count > points + 1) link->rolling_torque = storable(own[points + 1].load * rate);
  rows->impulse = storable(total);
  double motion = relative_motion(workspace, cluster, contact);
  if (points == 2) {
    double sliding = separation_of(cluster, &own[points], workspace->solver->dt); /* along the friction row, from 0 */
    motion = max_d(fabs(sliding), TWO_POINT_MOTION_SHARE * motion);
  }
  rows->slack = max_f(storable(rows->slack - motion), 0);
  bool is_stale = !(rows->slack > 0) || contact_separation(rows) > world->settings.tolerances.margin;
  tag->flags |= CONTACT_STRAINED | CONTACT_WAS_DIRECT | (is_stale ? CONTACT_STALE : 0);
}
