/* Begin, end and hit events of solid contacts. Events are between colliders, but contacts are between convex pieces.
   Where two colliders have several contacts ("siblings"), the one with the greatest impulse supplies the event. */
#include "events/contact_events.h"

#include "events/events.h"
#include "solver/strain.h"

/* Events are ordered by time of impact, as a share of the step. A pair that came to touch during the previous step (a
   sweep stopped it there, say) begins in this one, at a time below this, scaled by when it arrived. */
#define VERY_START 0x1p-20F

/* For a contact that touches but has not begun: when in the previous step it arrived, as a share of that step, judged
   from how far the two moved along the normal. Otherwise 0. */
static float arrival_of(const r2_world *world, int contact, double dt) {
  const ContactRows *rows = rows_at(world, contact);
  if ((tag_at(world, contact)->flags & CONTACT_BEGUN) || contact_separation(rows) > world->settings.tolerances.slop)
    return 0;
  const Body *a = body_at(world, link_at(world, contact)->bodies[0]),
             *b = body_at(world, link_at(world, contact)->bodies[1]);
  Vec shift = vec_sub(vec_sub(a->center, a->previous_center), vec_sub(b->center, b->previous_center));
  Vec velocity = vec(a->velocity.x - b->velocity.x, a->velocity.y - b->velocity.y);
  double way = vec_dot(shift, contact_normal(rows)) + min_f(contact_separation(rows), 0);
  double stride = vec_dot(velocity, contact_normal(rows)) * dt;
  return way <= 0 ? 0 : way < stride ? (float)(way / stride) : 1;
}

static float blow_of(const r2_world *world, int contact) {
  if (world->proxies.trees[TREE_KINEMATIC].population == 0) return 0;
  const int *bodies = link_at(world, contact)->bodies;
  if (body_at(world, bodies[0])->type != R2_KINEMATIC && body_at(world, bodies[1])->type != R2_KINEMATIC) return 0;
  const ContactRows *rows = rows_at(world, contact);
  int point = rows->separations[1] < rows->separations[0];
  return closing_at(rows, point, striking_velocity(world, contact, 0), striking_velocity(world, contact, 1)).speed;
}

/* A point that bears a load has landed already. */
static float landing_of(const r2_world *world, int contact, double dt) {
  const ContactRows *rows = rows_at(world, contact);
  Velocity a = striking_velocity(world, contact, 0), b = striking_velocity(world, contact, 1);
  float fastest = 0, slop = world->settings.tolerances.slop;
  for (int point = 0; point < point_count(*tag_at(world, contact)); point++) {
    Closing closing = closing_at(rows, point, a, b);
    if (meets_within(closing, (float)dt) && (rows->normal_forces[point] == 0 || closing.separation > slop))
      fastest = max_f(fastest, closing.speed);
  }
  return fastest;
}

static float fastest_landing(const r2_world *world, int contact, double dt) {
  PairKey key = link_at(world, contact)->key;
  if (!may_have_siblings(world, key)) return landing_of(world, contact, dt);
  const Collider *a = pair_collider(world, key, 0), *b = pair_collider(world, key, 1);
  float fastest = 0;
  FOR_EACH_CONTACT(world, less_touched_of(world, a->body, b->body), edge) {
    int sibling = edge_owner(edge);
    if (is_between(world, sibling, a, b) && !(tag_at(world, sibling)->flags & CONTACT_UNSOLVED))
      fastest = max_f(fastest, landing_of(world, sibling, dt));
  }
  return fastest;
}

static bool is_event_candidate(unsigned flags) {
  return (flags & (CONTACT_BEGUN | CONTACT_REPORTS_HITS)) != CONTACT_BEGUN && !(flags & CONTACT_PASSING);
}

/* Reserves at once for all candidates from contact `first` on, so that a large pile does not grow the array many
   times. */
static bool reserve_candidates(r2_world *world, ContactEvents *work, int first) {
  int more = 0;
  for (int contact = first; contact < world->contacts.awake; contact++)
    more += is_event_candidate(tag_at(world, contact)->flags);
  return array_reserve_more(&world->memory, work->candidates, more);
}

r2_status r2i_prepare_contact_events(r2_world *world, ContactEvents *work, double dt) {
  work->dt = dt;
  int room = world->contacts.data.count - world->contacts.live;
  work->candidates.count = work->ended.count = 0;
  if (!array_reserve(&world->memory, work->ended, room)) return out_of_memory(&world->error);
  work->ended.count = room;
  FOR_EACH_UNUSUAL_CONTACT(world, contact, CONTACT_BEGUN | CONTACT_REPORTS_HITS, CONTACT_BEGUN) {
    unsigned flags = tag_at(world, contact)->flags;
    if (!is_event_candidate(flags)) continue;
    if (work->candidates.count == work->candidates.capacity && !reserve_candidates(world, work, contact))
      return out_of_memory(&world->error);
    array_push(work->candidates,
               (EventCandidate){contact, contact_separation(rows_at(world, contact)), arrival_of(world, contact, dt),
                                blow_of(world, contact),
                                flags & CONTACT_REPORTS_HITS ? fastest_landing(world, contact, dt) : 0});
    room += !(flags & CONTACT_BEGUN) + ((flags & CONTACT_REPORTS_HITS) != 0);
  }
  return r2i_reserve_events(world, room);
}

/* A body that a character pushes runs ahead of it in each step, and the next move catches up. It counts as touching
   throughout, or it would begin and end again and again. */
static bool is_pushed_by_character(const r2_world *world, int contact) {
  for (int side = 0; side < 2 && world->characters.count > 0; side++) {
    const Body *body = body_at(world, link_at(world, contact)->bodies[side]);
    if (body->flags & BODY_CHARACTER) return r2i_character_of(world, body)->push > 0;
  }
  return false;
}

/* The solver does not follow a disabled contact, so this goes by how far its bodies have moved along the normal. */
static bool has_closed_unsolved(const r2_world *world, int contact) {
  const ContactRows *rows = rows_at(world, contact);
  Velocity moves[2];
  for (int side = 0; side < 2; side++) {
    const Body *body = body_at(world, link_at(world, contact)->bodies[side]);
    Vec delta = vec_sub(body->center, body->previous_center);
    moves[side] = (Velocity){(float)delta.x, (float)delta.y, (float)(body->angle - body->previous_angle)};
  }
  return meets_within(contact_closing(rows, moves[0], moves[1], 1), 1);
}

static bool touches(const r2_world *world, int contact) {
  const ContactRows *rows = rows_at(world, contact);
  if ((tag_at(world, contact)->flags & CONTACT_UNSOLVED) == CONTACT_DISABLED && has_closed_unsolved(world, contact))
    return true;
  return !(tag_at(world, contact)->flags & CONTACT_PASSING) &&
         ((int)(rows->impulse > 0) | (contact_separation(rows) <= world->settings.tolerances.slop) ||
          is_pushed_by_character(world, contact));
}

/* The side of the contact that this collider is on, or NONE. */
static int side_of(const r2_world *world, int contact, uint64_t collider_key) {
  for (int side = 0; side < 2; side++)
    if (pair_collider(world, link_at(world, contact)->key, side)->identity.key == collider_key) return side;
  return NONE;
}

static bool joins(const r2_world *world, int contact, const uint64_t keys[2]) {
  return side_of(world, contact, keys[0]) != NONE && side_of(world, contact, keys[1]) != NONE;
}

static const Body *less_touched_body(const r2_world *world, const uint64_t keys[2]) {
  return less_touched_of(world, collider_at(world, slot_of_key(keys[0]))->body,
                         collider_at(world, slot_of_key(keys[1]))->body);
}

/* Marks every touching contact between the colliders as begun, on those layers. */
static void begin_all(r2_world *world, const uint64_t keys[2], const uint8_t layers[2]) {
  FOR_EACH_CONTACT(world, less_touched_body(world, keys), edge) {
    int contact = edge_owner(edge);
    if ((tag_at(world, contact)->flags & CONTACT_BEGUN) || !joins(world, contact, keys) || !touches(world, contact))
      continue;
    int side = side_of(world, contact, keys[0]);
    ContactTag *tag = tag_at(world, contact);
    tag->flags |= CONTACT_BEGUN;
    tag->layers[side] = layers[0];
    tag->layers[!side] = layers[1];
  }
}

static int *bucket_of(const ContactEvents *work, uint64_t key_a, uint64_t key_b) {
  const uint64_t golden = 0x9E3779B97F4A7C15; /* 2^64 over the golden ratio: Fibonacci hashing */
  uint64_t mixed = (key_a < key_b ? key_a * golden + key_b : key_b * golden + key_a) * golden >> 32;
  return &work->ended.items[mixed * (uint64_t)work->ended.count >> 32].first_in_bucket;
}

static void hash_ended(const r2_world *world, const ContactEvents *work) {
  for (int row = 0; row < work->ended.count; row++) work->ended.items[row] = (EndedRow){NONE, NONE, false};
  for (int row = 0; row < work->ended.count; row++) {
    const uint64_t *keys = world->contacts.data.items[world->contacts.live + row].ended.keys;
    int *first = bucket_of(work, keys[0], keys[1]);
    work->ended.items[row].next_in_bucket = *first;
    *first = row;
  }
}

/* If the contact's two colliders are waiting for an end event, cancels that, and marks the contact as begun. */
static void resume_if_ended(r2_world *world, const ContactEvents *work, int contact) {
  PairKey key = link_at(world, contact)->key;
  uint64_t key_a = pair_collider(world, key, 0)->identity.key, key_b = pair_collider(world, key, 1)->identity.key;
  for (int row = *bucket_of(work, key_a, key_b); row != NONE; row = work->ended.items[row].next_in_bucket) {
    int ended = world->contacts.live + row;
    const uint64_t *keys = world->contacts.data.items[ended].ended.keys;
    int side = keys[0] != key_a;
    if (keys[side] != key_a || keys[!side] != key_b) continue;
    ContactTag *tag = tag_at(world, contact);
    const uint8_t *layers = tag_at(world, ended)->layers;
    *tag = (ContactTag){tag->flags | CONTACT_BEGUN, tag->color, {layers[side], layers[!side]}};
    work->ended.items[row].touches_again = true;
  }
}

static void resume_touches(r2_world *world, const ContactEvents *work) {
  hash_ended(world, work);
  for (int i = 0; i < work->candidates.count; i++) {
    int contact = work->candidates.items[i].contact;
    if (!(tag_at(world, contact)->flags & CONTACT_BEGUN) && touches(world, contact))
      resume_if_ended(world, work, contact);
  }
}

/* A pair that touches again, on another piece or after an edit, never ended. */
static void report_ends(r2_world *world, const ContactEvents *work) {
  Contacts *contacts = &world->contacts;
  R2_ASSERT(work->ended.count == contacts->data.count - contacts->live);
  if (work->ended.count > 0) resume_touches(world, work);
  for (int i = contacts->live; i < contacts->data.count; i++) {
    EndedContact ended = contacts->data.items[i].ended;
    const uint8_t *layers = tag_at(world, i)->layers;
    if (work->ended.items[i - contacts->live].touches_again) continue;
    r2i_add_event(world, (Event){.ids = {ended.ids[0], ended.ids[1]},
                                 .keys = {ended.keys[0], ended.keys[1]},
                                 .time = -FLT_MAX, /* before the step */
                                 .kind = R2_END,
                                 .layers = {layers[0], layers[1]}});
  }
  contacts->data.count = contacts->links.count = contacts->tags.count = contacts->live;
}

static Event describe(const r2_world *world, const ContactEvents *work, r2_event_kind kind, EventCandidate candidate) {
  const ContactLink *link = link_at(world, candidate.contact);
  const ContactRows *rows = rows_at(world, candidate.contact);
  Event event = event_between(kind, pair_collider(world, link->key, 0), pair_collider(world, link->key, 1));
  Velocity a = body_at(world, link->bodies[0])->previous_velocity,
           b = body_at(world, link->bodies[1])->previous_velocity;
  const float *levers = rows->normal_levers[tag_at(world, candidate.contact)->flags & CONTACT_TWO_POINTS &&
                                            rows->separations[1] < rows->separations[0]];
  float speed =
      (a.x - b.x) * rows->normal_x + (a.y - b.y) * rows->normal_y + (a.angular * levers[0] - b.angular * levers[1]);
  float closed = speed * (float)work->dt;
  event.time = candidate.separation <= world->settings.tolerances.slop ? VERY_START * candidate.arrival
               : candidate.separation < closed                         ? candidate.separation / closed
                                                                       : 1;
  event.point = r2i_contact_point(world, candidate.contact, true);
  event.normal_x = rows->normal_x;
  event.normal_y = rows->normal_y;
  event.value = max_f(max_f(speed, candidate.blow), 0);
  return event;
}

/* Whether this contact supplies its colliders' event: of the siblings that touch, it has the greatest impulse, with
   ties broken by id. If so, `impulse` is the total of them all. It is summed in fixed point, so the order of the list
   cannot change it. */
static bool leads_siblings(const r2_world *world, int contact, const uint64_t keys[2], float *impulse) {
  float own = *impulse = rows_at(world, contact)->impulse;
  if (!may_have_siblings(world, link_at(world, contact)->key)) return true;
  const double whole = 0x1p40;
  int64_t shares = 0;
  FOR_EACH_CONTACT(world, less_touched_body(world, keys), edge) {
    int other = edge_owner(edge);
    if (!joins(world, other, keys) || !touches(world, other)) continue;
    float its = rows_at(world, other)->impulse;
    if (its > own || (its == own && r2i_contact_precedes(world, &other, &contact))) return false;
    if (its > 0) shares += (int64_t)((double)its / own * whole);
  }
  *impulse = (float)((double)shares / whole * own);
  return true;
}

static void report_begin(r2_world *world, const ContactEvents *work, EventCandidate candidate) {
  int contact = candidate.contact, sibling = r2i_begun_sibling(world, contact);
  Event event = describe(world, work, R2_BEGIN, candidate);
  float impulse;
  if (sibling != NONE) {
    int side = side_of(world, sibling, event.keys[0]);
    begin_all(world, event.keys,
              (uint8_t[]){tag_at(world, sibling)->layers[side], tag_at(world, sibling)->layers[!side]});
  } else if (!may_have_siblings(world, link_at(world, contact)->key)) {
    ContactTag *tag = tag_at(world, contact);
    *tag = (ContactTag){tag->flags | CONTACT_BEGUN, tag->color, {event.layers[0], event.layers[1]}};
    r2i_add_event(world, event);
  } else if (leads_siblings(world, contact, event.keys, &impulse)) {
    begin_all(world, event.keys, event.layers);
    r2i_add_event(world, event);
  }
}

static bool asks_for_hit(const Collider *collider, const Event *hit) {
  return (collider->flags & COLLIDER_REPORTS_HITS) && hit->value > collider->hit_threshold &&
         (!(collider->flags & COLLIDER_HIT_SPEED) || hit->speed > collider->hit_speed);
}

static void report_hit(r2_world *world, const ContactEvents *work, EventCandidate candidate) {
  Event event = describe(world, work, R2_HIT, candidate);
  PairKey key = link_at(world, candidate.contact)->key;
  event.speed = candidate.landing;
  if (leads_siblings(world, candidate.contact, event.keys, &event.value) &&
      (asks_for_hit(pair_collider(world, key, 0), &event) || asks_for_hit(pair_collider(world, key, 1), &event)))
    r2i_add_event(world, event);
}

void r2i_report_contacts(r2_world *world, const ContactEvents *work) {
  report_ends(world, work);
  for (int i = 0; i < work->candidates.count; i++) {
    EventCandidate candidate = work->candidates.items[i];
    if (!touches(world, candidate.contact)) continue;
    if (!(tag_at(world, candidate.contact)->flags & CONTACT_BEGUN)) report_begin(world, work, candidate);
    if (tag_at(world, candidate.contact)->flags & CONTACT_REPORTS_HITS) report_hit(world, work, candidate);
  }
}

void r2i_free_contact_events(Memory *memory, ContactEvents *work) {
  array_free(memory, work->candidates);
  array_free(memory, work->ended);
}
