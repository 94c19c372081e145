#include "model/colors.h"

r2_status r2i_reserve_contacts(r2_world *world, int more) {
  Contacts *contacts = &world->contacts;
  if (more > R2_MAX_CONTACTS - contacts->live)
    return FAIL(&world->error, R2_LIMIT,
                "the world would have %d contacts, but may have at most %d: spread the bodies out",
                contacts->live + more, R2_MAX_CONTACTS);
  return r2i_reserve_ended_contacts(world, more);
}

r2_status r2i_reserve_ended_contacts(r2_world *world, int more) {
  Contacts *contacts = &world->contacts;
  bool reserved = array_reserve_more(&world->memory, contacts->data, more) &&
                  array_reserve_more(&world->memory, contacts->links, more) &&
                  array_reserve_more(&world->memory, contacts->tags, more);
  return reserved ? R2_OK : out_of_memory(&world->error);
}

static void set_count(Contacts *contacts, int count) {
  array_set_count(contacts->data, count);
  array_set_count(contacts->links, count);
  array_set_count(contacts->tags, count);
}

/* What points at this side of the link in its body's list: the list's head, or the previous edge's `next`. */
static int *forward_pointer(const r2_world *world, const ContactLink *link, int side) {
  int previous = link->previous[side];
  return previous == NONE ? &body_at(world, link->bodies[side])->first_contact
                          : &link_at(world, edge_owner(previous))->next[edge_side(previous)];
}

static void set_previous(const r2_world *world, int edge, int previous) {
  if (edge != NONE) link_at(world, edge_owner(edge))->previous[edge_side(edge)] = previous;
}

/* Makes its neighbours in both lists point at it. */
static void claim_edges(const r2_world *world, int contact) {
  const ContactLink *link = link_at(world, contact);
  for (int side = 0; side < 2; side++) {
    *forward_pointer(world, link, side) = 2 * contact + side;
    set_previous(world, link->next[side], 2 * contact + side);
  }
}

static void link_edges(const r2_world *world, int contact) {
  ContactLink *link = link_at(world, contact);
  for (int side = 0; side < 2; side++) {
    Body *body = body_at(world, link->bodies[side]);
    link->previous[side] = NONE;
    link->next[side] = body->first_contact;
    body->contact_count++;
  }
  claim_edges(world, contact);
}

static void unlink_edges(const r2_world *world, int contact) {
  const ContactLink *link = link_at(world, contact);
  for (int side = 0; side < 2; side++) {
    *forward_pointer(world, link, side) = link->next[side];
    set_previous(world, link->next[side], link->previous[side]);
    body_at(world, link->bodies[side])->contact_count--;
  }
}

static void copy_record(Contacts *contacts, int to, int from) {
  contacts->data.items[to] = contacts->data.items[from];
  contacts->links.items[to] = contacts->links.items[from];
  contacts->tags.items[to] = contacts->tags.items[from];
}

/* Moves a live contact into a place that nothing points at. */
static void move_contact(r2_world *world, int to, int from) {
  if (to == from) return;
  copy_record(&world->contacts, to, from);
  claim_edges(world, to);
}

int r2i_add_contact(r2_world *world, PairKey key, const ContactRows *rows, unsigned flags) {
  Contacts *contacts = &world->contacts;
  int end = contacts->data.count, contact = contacts->awake++;
  set_count(contacts, end + 1);
  if (end > contacts->live) copy_record(contacts, end, contacts->live);
  move_contact(world, contacts->live++, contact);
  *rows_at(world, contact) = *rows;
  *link_at(world, contact) = (ContactLink){
      .bodies = {proxy_at(world, key.proxies[0])->body, proxy_at(world, key.proxies[1])->body}, .key = key};
  *tag_at(world, contact) = (ContactTag){.flags = (uint16_t)flags, .color = NO_COLOR};
  link_edges(world, contact);
  r2i_mix_materials(world, contact);
  world->graph_changed = true;
  return contact;
}

/* Unlinks a contact and closes the hole, keeping the awake and the sleeping ranges packed. The hole ends up just after
   the live contacts. */
static void vacate(r2_world *world, int contact) {
  Contacts *contacts = &world->contacts;
  give_back_color(world, link_at(world, contact)->bodies, &tag_at(world, contact)->color);
  unlink_edges(world, contact);
  if (contact < contacts->awake) {
    move_contact(world, contact, --contacts->awake);
    contact = contacts->awake;
  }
  move_contact(world, contact, --contacts->live);
}

static void remove_contact(r2_world *world, int contact) {
  Contacts *contacts = &world->contacts;
  vacate(world, contact);
  int last = contacts->data.count - 1;
  if (last > contacts->live) copy_record(contacts, contacts->live, last);
  set_count(contacts, last);
}

static bool is_last_touch(const r2_world *world, int contact) {
  return (tag_at(world, contact)->flags & CONTACT_BEGUN) && r2i_begun_sibling(world, contact) == NONE;
}

void r2i_add_ended_contact(r2_world *world, EndedContact ended, ContactTag tag) {
  Contacts *contacts = &world->contacts;
  array_push(contacts->data, (ContactData){.ended = ended});
  array_push(contacts->links, (ContactLink){.bodies = {NONE, NONE}});
  array_push(contacts->tags, tag);
}

static void append_ended(r2_world *world, PairKey key, ContactTag tag) {
  const Identity *a = &pair_collider(world, key, 0)->identity, *b = &pair_collider(world, key, 1)->identity;
  r2i_add_ended_contact(world, (EndedContact){{a->id, b->id}, {a->key, b->key}}, tag);
}

void r2i_end_contact(r2_world *world, int contact) {
  bool reported = is_last_touch(world, contact);
  PairKey key = link_at(world, contact)->key;
  ContactTag tag = *tag_at(world, contact);
  remove_contact(world, contact);
  if (reported) append_ended(world, key, tag);
}

void r2i_part_contact(r2_world *world, int contact) {
  if (is_last_touch(world, contact)) append_ended(world, link_at(world, contact)->key, *tag_at(world, contact));
  tag_at(world, contact)->flags &= ~CONTACT_BEGUN;
}

/* Each keeps its place in its bodies' lists, so a walk along one can go on. */
static void swap_contacts(r2_world *world, int first, int second) {
  world->graph_changed = true;
  if (first == second) return;
  Contacts *contacts = &world->contacts;
  ContactData data = contacts->data.items[first];
  ContactLink link = *link_at(world, first);
  ContactTag tag = *tag_at(world, first);
  copy_record(contacts, first, second);
  contacts->data.items[second] = data;
  *link_at(world, second) = link;
  *tag_at(world, second) = tag;
  /* If the two are neighbours in a body's list, their links to each other must swap too. The XOR turns either index
     into the other. */
  ContactLink *both[2] = {link_at(world, first), link_at(world, second)};
  for (int i = 0; i < 4; i++) {
    int *edges[2] = {&both[i / 2]->next[i % 2], &both[i / 2]->previous[i % 2]};
    for (int j = 0; j < 2; j++)
      if (*edges[j] != NONE && (edge_owner(*edges[j]) == first || edge_owner(*edges[j]) == second))
        *edges[j] ^= 2 * (first ^ second);
  }
  claim_edges(world, first);
  claim_edges(world, second);
}

int r2i_wake_contact(r2_world *world, int contact) {
  if (contact < world->contacts.awake) return contact;
  swap_contacts(world, contact, world->contacts.awake);
  return world->contacts.awake++;
}

int r2i_rest_contact(r2_world *world, int contact) {
  if (contact >= world->contacts.awake) return contact;
  swap_contacts(world, contact, --world->contacts.awake);
  return world->contacts.awake;
}
