/* contacts and touching, of a body, a character or a collider. */
#include "filter.h"

typedef struct ContactQuery {
  const Handle *self;
  Filter filter;
} ContactQuery;

typedef struct ContactRow {
  Reference other;
  r2_vec point, normal;
  double impulse;
} ContactRow;

static void read_query(lua_State *L, ContactQuery *query) {
  query->self = check_self(L);
  check_alive(L, query->self);
  r2i_lua_read_filter(L, 2, query->self->world, &query->filter);
}

static int find_contacts(lua_State *L, const ContactQuery *query, const r2_contact **contacts) {
  const Handle *self = query->self;
  int count = 0;
  r2_body body = as_body(L, self);
  if (self->type == TYPE_CHARACTER) check_handle(L, self, r2_character_body(as_character(L, self), &body));
  if (self->type != TYPE_COLLIDER)
    check_handle(L, self, r2_body_contacts(body, &query->filter.core, contacts, &count));
  else
    check_handle(L, self, r2_collider_contacts(as_collider(L, self), &query->filter.core, contacts, &count));
  return count;
}

static Reference other_of(const r2_contact *contact) {
  return r2i_lua_refer(contact->other.world, TYPE_COLLIDER, contact->other.key);
}

static void fill_contacts(lua_State *L, Buffer *buffer, void *query) {
  const r2_contact *contact = NULL;
  for (int count = find_contacts(L, query, &contact); count > 0; count--, contact++) {
    ContactRow row = {other_of(contact), contact->point, contact->normal, contact->impulse};
    r2i_lua_append(buffer, &row, sizeof row);
  }
}

/* Passes over colliders that have been destroyed since the loop began. */
static int next_contact(lua_State *L) {
  Buffer *buffer = r2i_lua_loop_buffer(L);
  for (const ContactRow *next; buffer && (next = r2i_lua_take(buffer, sizeof *next));) {
    ContactRow row = *next;
    if (!r2i_lua_exists(lua_touserdata(L, 1), TYPE_COLLIDER, row.other.key)) continue;
    r2i_lua_push_handle(L, 1, TYPE_COLLIDER, row.other);
    push_vec(L, row.point);
    push_vec(L, row.normal);
    return 5 + push_number(L, row.impulse);
  }
  return push_nil(L);
}

int r2i_lua_contacts(lua_State *L) {
  ContactQuery query;
  read_query(L, &query);
  int world_index = push_own_world(L);
  r2i_lua_gather(L, world_index, fill_contacts, &query);
  return r2i_lua_return_loop(L, world_index, next_contact);
}

int r2i_lua_touching(lua_State *L) {
  ContactQuery query;
  read_query(L, &query);
  const r2_contact *contacts = NULL;
  if (find_contacts(L, &query, &contacts) == 0) return push_nil(L);
  return r2i_lua_push_handle(L, push_own_world(L), TYPE_COLLIDER, other_of(contacts));
}
