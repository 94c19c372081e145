/* Deciding which pieces have contacts, and giving those their manifolds.

   A manifold is kept while its pair has barely moved, with the solver tracking its separations (after Box2D's contact
   recycling). That saves most of this phase in a pile, and steadies tall stacks. */
#include "contact/narrow_phase.h"

#include "collision/distance.h"
#include "contact/broad_phase.h"
#include "contact/contact_filter.h"
#include "contact/impact_normal.h"
#include "contact/manifolds.h"
#include "model/colors.h"

#include <string.h>

enum { PAIR_GRAIN = 128 };

/* A pair may move this share of its smaller piece on one manifold, but no more than the margin: a point that the
   manifold left out then cannot have sunk in. */
#define KEPT_SHARE_OF_SIZE 0.1F
/* A begun contact ends at this many slops, so that one that trembles does not begin again and again. */
#define PARTING_SLOPS 2
/* The cosine of the turn of a normal beyond which old forces are no guide. */
#define WARM_START_COSINE 0.9F
/* As a share of the margin. Two points nearer than this in depth keep their order, or a resting body would rock. */
#define DEPTH_TIE 0.05F
/* The share of a broad-phase pair's clearance that is trusted. The rest covers rounding. */
#define TRUSTED_CLEARANCE 0.9F
/* The slack of a broad-phase pair whose contact is to be a passing one. */
#define MET_IN_PASSING (-INFINITY)

/* What a new manifold asks of the world, which threads may not do themselves. */
enum Outcome { OUTCOME_GONE = 1, OUTCOME_PARTED = 2, OUTCOME_PASSING = 4, OUTCOME_RESHAPED = 8, OUTCOME_STRAINED = 16 };

/* The items are contacts or broad-phase pairs; the outcomes go by item. */
typedef struct Work {
  r2_world *world;
  const StrainScale *scale;
  int count;
  int *items;
  uint8_t *outcomes;
} Work;

static float min_separation(const Manifold *manifold) {
  return min_f(manifold->points[0].separation, manifold->points[1].separation);
}

/* Whether the pair has a contact, and what kind. */
static unsigned judge(const r2_world *world, const QueuedPair *pair, PairKey key, int contact, Manifold *manifold) {
  if (!(min_separation(manifold) < world->settings.tolerances.margin)) return OUTCOME_GONE;
  FilterResult filter_result = pair->needs_filter ? r2i_filter_contact(world, key, contact, manifold) : FILTER_KEEP;
  if (filter_result == FILTER_DROP || !(min_separation(manifold) < world->settings.tolerances.margin))
    return OUTCOME_GONE;
  return filter_result == FILTER_PASS ? OUTCOME_PASSING : 0;
}

static bool runs_forward(const ContactRows *rows) { return rows->normal_levers[0][1] < rows->normal_levers[1][1]; }

/* Points are matched by their place along the surface, not by feature. */
ALWAYS_INLINE void carry_forces(const ContactRows *old, int old_count, ContactRows *rows, int count) {
  rows->normal_forces[0] = rows->normal_forces[1] = rows->friction_force = 0;
  if (old->normal_x * rows->normal_x + old->normal_y * rows->normal_y < WARM_START_COSINE) return;
  rows->friction_force = old->friction_force;
  if (count == old_count) {
    bool are_swapped = count == 2 && runs_forward(old) != runs_forward(rows);
    rows->normal_forces[0] = old->normal_forces[are_swapped];
    rows->normal_forces[1] = old->normal_forces[!are_swapped];
  } else if (count == 1) {
    rows->normal_forces[0] = old->normal_forces[0] + old->normal_forces[1];
  } else {
    float lever = old->normal_levers[0][1];
    rows->normal_forces[fabsf(rows->normal_levers[1][1] - lever) < fabsf(rows->normal_levers[0][1] - lever)] =
        old->normal_forces[0];
  }
}

/* Of the points within the margin. Returns their number. The passes solve them in turn, so the deeper comes first: an
   order along the surface would give a scene and its mirror image different results. */
ALWAYS_INLINE int fill_rows(const QueuedPair *pair, const Manifold *manifold, float margin, ContactRows *rows) {
  int deeper = (manifold->points[1].separation < manifold->points[0].separation - DEPTH_TIE * margin) |
               !(manifold->points[0].separation < margin);
  const ManifoldPoint *first = &manifold->points[deeper];
  const ManifoldPoint *last = &manifold->points[deeper ^ (manifold->points[!deeper].separation < margin)];
  float x = rows->normal_x = manifold->normal_x, y = rows->normal_y = manifold->normal_y;
  float across[2] = {first->x * y - first->y * x, last->x * y - last->y * x};
  float ahead = 0.5F * ((first->x + last->x) * x + (first->y + last->y) * y);
  for (int side = 0; side < 2; side++) {
    const float *arm = pair->arms[side];
    float lever = arm[0] * y - arm[1] * x;
    rows->normal_levers[0][side] = lever + across[0];
    rows->normal_levers[1][side] = lever + across[1];
    rows->tangent_levers[side] = -(ahead + (arm[0] * x + arm[1] * y));
  }
  rows->separations[0] = first->separation;
  rows->separations[1] = first == last ? NO_SEPARATION : last->separation;
  rows->slack = min_f(margin, KEPT_SHARE_OF_SIZE * pair->size);
  return first == last ? 1 : 2;
}

/* Readies a contact for what its bodies are about to do. Most are slow, and of like masses. */
ALWAYS_INLINE unsigned look_ahead(r2_world *world, const StrainScale *scale, const NewManifold *made) {
  const int *bodies = link_at(world, made->contact)->bodies;
  const Body *a = body_at(world, bodies[0]), *b = body_at(world, bodies[1]);
  ContactRows *rows = rows_at(world, made->contact);
  Closing closing = contact_closing(rows, a->velocity, b->velocity, scale->dt);
  bool is_bouncy = tag_at(world, made->contact)->flags & CONTACT_BOUNCY;
  if (closing.speed > scale->bounce_threshold) rows->slack = 0; /* to be looked at again in the next step */
  if (rows->separations[1] == NO_SEPARATION &&
      (closing.separation > 0 ? meets_within(closing, scale->dt) : made->is_new && is_bouncy))
    r2i_aim_at_impact(world, scale, made);
  bool may_strain = (is_bouncy && closing.speed > scale->bounce_threshold) ||
                    may_expect_strain(scale, a, b, closing.speed) ||
                    (made->is_new && (a->type == R2_KINEMATIC || b->type == R2_KINEMATIC));
  return may_strain && r2i_expects_strain(world, scale, made->contact) ? OUTCOME_STRAINED : 0;
}

ALWAYS_INLINE void take_for_contact(r2_world *world, void *context, const QueuedPair *pair, Manifold *manifold) {
  const Tolerances *tolerances = &world->settings.tolerances;
  int contact = pair->item;
  ContactRows *rows = rows_at(world, contact);
  ContactTag *tag = tag_at(world, contact);
  bool is_new = (tag->flags & (CONTACT_NEW | CONTACT_PASSING)) == CONTACT_NEW;
  float normal_x = manifold->normal_x, normal_y = manifold->normal_y;
  unsigned outcome = judge(world, pair, link_at(world, contact)->key, is_new ? NONE : contact, manifold);
  if (outcome != OUTCOME_GONE) {
    /* In place: a copy of what has just been written in parts would have to wait for the cache. */
    const ContactRows old = *rows;
    int count = fill_rows(pair, manifold, tolerances->margin, rows);
    carry_forces(&old, point_count(*tag), rows, count);
    if (count != point_count(*tag)) outcome |= OUTCOME_RESHAPED;
    if ((tag->flags & CONTACT_BEGUN) && min_separation(manifold) > PARTING_SLOPS * tolerances->slop)
      outcome |= OUTCOME_PARTED;
    if (!(outcome & OUTCOME_PASSING) && !(tag->flags & CONTACT_DISABLED)) {
      NewManifold made = {contact, pair->size, is_new, pair->needs_filter,
                          manifold->normal_x != normal_x || manifold->normal_y != normal_y};
      outcome |= look_ahead(world, ((Work *)context)->scale, &made);
    }
  }
  ((Work *)context)->outcomes[contact] = (uint8_t)outcome;
}

static void refresh_contacts(void *context, int begin, int end, int worker) {
  (void)worker;
  Work *work = context;
  make_manifolds(work->world, work->items + begin, end - begin, &link_at(work->world, 0)->key, sizeof(ContactLink),
                 work->world->contacts.data.items, take_for_contact, work);
}

/* Boxes and slack nominate pairs by their true separations. So where a manifold is coarse, it alone must not make a
   contact, or results would depend on them. */
static bool truly_meets(const r2_world *world, PairKey key) {
  Frame frame_a = body_frame(body_at(world, proxy_at(world, key.proxies[0])->body));
  Frame frame_b = body_frame(body_at(world, proxy_at(world, key.proxies[1])->body));
  return piece_separation(pair_piece(world, key, 0), frame_a, pair_piece(world, key, 1), frame_b).distance <
         world->settings.tolerances.margin;
}

ALWAYS_INLINE void take_for_broad_pair(r2_world *world, void *context, const QueuedPair *pair, Manifold *manifold) {
  BroadPair *broad_pair = &world->broad_pairs.items[pair->item];
  float noise = manifold_noise(world, broad_pair->key);
  broad_pair->slack = TRUSTED_CLEARANCE * manifold->clearance - noise - world->settings.tolerances.margin;
  unsigned outcome = judge(world, pair, broad_pair->key, NONE, manifold);
  if (outcome != OUTCOME_GONE && is_coarse(world, noise) && !truly_meets(world, broad_pair->key))
    outcome = OUTCOME_GONE;
  if (outcome == OUTCOME_PASSING) broad_pair->slack = MET_IN_PASSING;
  ((Work *)context)->outcomes[pair->item] = (uint8_t)outcome;
}

static void test_broad_pairs(void *context, int begin, int end, int worker) {
  (void)worker;
  Work *work = context;
  make_manifolds(work->world, work->items + begin, end - begin, &work->world->broad_pairs.items->key, sizeof(BroadPair),
                 NULL, take_for_broad_pair, work);
}

typedef struct Foresight {
  PairKey key;
  int contact;
  ContactRows *rows;
  bool meets;
} Foresight;

ALWAYS_INLINE void take_for_foresight(r2_world *world, void *context, const QueuedPair *pair, Manifold *manifold) {
  Foresight *foresight = context;
  foresight->meets = judge(world, pair, foresight->key, foresight->contact, manifold) == 0;
  if (foresight->meets) fill_rows(pair, manifold, world->settings.tolerances.margin, foresight->rows);
}

bool r2i_foresee_contact(r2_world *world, PairKey key, int contact, ContactRows *rows) {
  if (contact != NONE && !(tag_at(world, contact)->flags & CONTACT_STALE)) {
    *rows = *rows_at(world, contact);
    return true;
  }
  Foresight foresight = {key, contact, rows, false};
  make_manifolds(world, &(int){0}, 1, &key, sizeof key, NULL, take_for_foresight, &foresight);
  return foresight.meets;
}

static bool open_work(r2_world *world, Solver *solver, int room, Work *work) {
  int *items = r2i_arena(world, solver, (size_t)room * (sizeof(int) + 1));
  *work = (Work){world, &solver->strain_scale, 0, items, items ? (uint8_t *)(items + room) : NULL};
  return items;
}

static void apply_outcome(r2_world *world, int contact, unsigned outcome) {
  ContactTag *tag = tag_at(world, contact);
  if ((outcome & OUTCOME_PASSING) && tag->color != NO_COLOR) {
    tag->flags |= CONTACT_PASSING;
    give_back_color(world, link_at(world, contact)->bodies, &tag->color);
  }
  if (outcome & (OUTCOME_PARTED | OUTCOME_PASSING)) r2i_part_contact(world, contact);
  if (outcome & OUTCOME_GONE) {
    r2i_keep_broad_pair(world, link_at(world, contact)->key);
    r2i_end_contact(world, contact);
  }
}

/* Those from `first` on. */
static r2_status refresh_stale_contacts(r2_world *world, Solver *solver, int first) {
  Work work;
  if (!open_work(world, solver, world->contacts.awake, &work)) return out_of_memory(&world->error);
  int stale = 0;
  for (int contact = first, end = world->contacts.awake; contact < end; contact++) {
    work.items[stale] = contact;
    stale += tag_at(world, contact)->flags & CONTACT_STALE;
  }
  work.count = stale;
  r2i_thread_pool_share(world->thread_pool, work.count, PAIR_GRAIN, refresh_contacts, &work);
  int eventful = 0;
  for (int i = 0; i < work.count; i++) {
    int contact = work.items[i];
    ContactTag *tag = tag_at(world, contact);
    unsigned outcome = work.outcomes[contact];
    tag->flags = (tag->flags & ~CONTACT_NEW) | (outcome & OUTCOME_STRAINED ? CONTACT_STRAINED : 0);
    if (outcome & OUTCOME_RESHAPED) {
      tag->flags ^= CONTACT_TWO_POINTS;
      world->graph_changed = true;
    }
    /* The solver does not see a passing or disabled contact, so nothing else would tell when it is stale. One with an
       outcome stays stale for now, in case the reserving fails. */
    outcome &= ~(unsigned)(OUTCOME_RESHAPED | OUTCOME_STRAINED);
    if (!outcome && !(tag->flags & CONTACT_UNSOLVED)) tag->flags &= ~CONTACT_STALE;
    work.items[eventful] = contact;
    eventful += outcome != 0;
  }
  TRY(r2i_reserve_ended_contacts(world, eventful));
  if (!array_reserve_more(&world->memory, world->broad_pairs, eventful)) return out_of_memory(&world->error);
  /* From the last, since a removal moves only a later contact. */
  for (int i = eventful - 1; i >= 0; i--) apply_outcome(world, work.items[i], work.outcomes[work.items[i]]);
  return R2_OK;
}

/* Moves the broad-phase pairs that have met to the end of their list, and returns their number; NONE without memory. */
static int find_meetings(r2_world *world, Solver *solver) {
  Work work;
  if (!open_work(world, solver, world->broad_pairs.count, &work)) return NONE;
  BroadPair *pairs = world->broad_pairs.items;
  int end = world->broad_pairs.count, due = 0;
  for (int i = 0; i < end; i++) {
    work.items[due] = i;
    due += !(pairs[i].slack > 0);
  }
  work.count = due;
  r2i_thread_pool_share(world->thread_pool, work.count, PAIR_GRAIN, test_broad_pairs, &work);
  for (int i = work.count - 1; i >= 0; i--) {
    int index = work.items[i];
    if (work.outcomes[index] == OUTCOME_GONE) continue;
    BroadPair met = pairs[index];
    pairs[index] = pairs[--end];
    pairs[end] = met;
  }
  return world->broad_pairs.count - end;
}

static void wake_for_new_contact(r2_world *world, PairKey key) {
  for (int side = 0; side < 2; side++) {
    const Proxy *proxy = proxy_at(world, key.proxies[side]);
    if (proxy->tree == TREE_ASLEEP && is_dynamic(body_at(world, proxy->body))) r2i_wake(world, proxy->body);
    /* New ground may cover a face that the body was leaning on. */
    if (proxy->tree == TREE_STATIC) r2i_mark_contacts_stale(world, proxy_at(world, key.proxies[!side])->body);
  }
}

/* They start stale, and without a manifold. */
static r2_status add_contacts(r2_world *world, Solver *solver, BroadPair *met, int count) {
  TRY(r2i_reserve_contacts(world, count));
  SortEntry *entries = r2i_arena(world, solver, 2 * (size_t)count * sizeof *entries);
  if (!entries) return out_of_memory(&world->error);
  for (int i = 0; i < count; i++) wake_for_new_contact(world, met[i].key);
  for (int i = 0; i < count; i++)
    entries[i].index =
        r2i_add_contact(world, met[i].key, &(ContactRows){.separations = {NO_SEPARATION, NO_SEPARATION}},
                        CONTACT_NEW | CONTACT_STALE | (met[i].slack == MET_IN_PASSING ? CONTACT_PASSING : 0));
  r2i_sort_pairs(world, &link_at(world, 0)->key, sizeof(ContactLink), entries, entries + count, count);
  for (int i = 0; i < count; i++) {
    ContactTag *tag = tag_at(world, entries[i].index);
    if (!(tag->flags & CONTACT_PASSING)) tag->color = take_color(world, link_at(world, entries[i].index)->bodies);
  }
  world->broad_pairs.count -= count;
  memmove(met, met + count, (size_t)(world->broad_pairs.items + world->broad_pairs.count - met) * sizeof *met);
  return R2_OK;
}

/* Meetings are judged before any contact is removed: a body goes on to a one-way as it left the piece before. */
r2_status r2i_update_contacts(r2_world *world, Solver *solver) {
  int meetings = find_meetings(world, solver), first_met = world->broad_pairs.count - meetings;
  if (meetings == NONE) return out_of_memory(&world->error);
  TRY(refresh_stale_contacts(world, solver, 0));
  if (meetings == 0) return R2_OK;
  int first_new = world->contacts.awake;
  TRY(add_contacts(world, solver, world->broad_pairs.items + first_met, meetings));
  return refresh_stale_contacts(world, solver, first_new);
}
