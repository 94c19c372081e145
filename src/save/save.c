/* Hashing and saving: one walk through the state, section by section. */
#include "events/events.h"
#include "save/id_listing.h"
#include "save/writer.h"

#include <string.h>

static void put_world(Writer *writer, const IdListing *listing) {
  (void)listing;
  const r2_world *world = writer->world;
  r2i_put_fields(writer, r2i_world_fields, world);
  put_count(writer, world->layer_names.count);
  for (int layer = 0; layer < world->layer_names.count; layer++) {
    const char *name = world->layer_names.items[layer].text;
    r2i_put_number(writer, strlen(name), 1);
    r2i_put_bytes(writer, name, strlen(name));
    r2i_put_number(writer, world->settings.ignored_layers[layer], 8);
  }
}

static void put_shapes(Writer *writer, const IdListing *listing) {
  put_count(writer, listing->first_users.count);
  for (int i = 0; i < listing->first_users.count; i++)
    r2i_put_shape(writer, collider_at(writer->world, listing->first_users.items[i])->given_shape);
}

static void put_bodies(Writer *writer, const IdListing *listing) {
  put_count(writer, writer->world->bodies.live);
  for (int i = 0; i < writer->world->bodies.live; i++) {
    const Body *body = body_at(writer->world, listing->bodies[i].slot);
    r2i_put_fields(writer, r2i_body_head_fields,
                   &(BodyHead){body->identity.id, body->type, body->flags & BODY_ENABLED, is_awake(body)});
    r2i_put_fields(writer, r2i_body_fields, body);
  }
}

static SavedCollider saved_collider(const Collider *collider) {
  return (SavedCollider){collider->identity.id,
                         collider->body,
                         {.density = collider->density,
                          .friction = collider->friction,
                          .restitution = collider->restitution,
                          .rolling_resistance = collider->rolling_resistance,
                          .surface_speed = collider->surface_speed,
                          .sensor = collider->flags & COLLIDER_SENSOR,
                          .has_one_way = collider->flags & COLLIDER_ONE_WAY,
                          .has_hit_threshold = collider->flags & COLLIDER_HIT_THRESHOLD,
                          .one_way = collider->one_way,
                          .hit_threshold = collider->hit_threshold,
                          .layer = collider->layer,
                          .group = collider->group,
                          .disabled = collider->flags & COLLIDER_DISABLED,
                          .review = collider->flags & COLLIDER_REVIEW,
                          .has_hit_speed = collider->flags & COLLIDER_HIT_SPEED,
                          .hit_speed = collider->hit_speed}};
}

static void put_colliders(Writer *writer, const IdListing *listing) {
  put_count(writer, writer->world->colliders.live);
  for (int i = 0; i < writer->world->colliders.live; i++) {
    const Collider *collider = collider_at(writer->world, listing->colliders[i].slot);
    SavedCollider saved = saved_collider(collider);
    r2i_put_fields(writer, r2i_collider_fields, &saved);
    if (writer->is_hashing)
      r2i_put_number(writer, r2i_shape_digest(collider->given_shape), 8);
    else
      put_count(writer, listing->shape_numbers.items[i]);
  }
}

static void put_joints(Writer *writer, const IdListing *listing) {
  put_count(writer, writer->world->joints.live);
  for (int i = 0; i < writer->world->joints.live; i++)
    r2i_put_fields(writer, r2i_joint_fields, joint_at(writer->world, listing->joints[i].slot));
}

static void put_list(Writer *writer, const Field *fields, const void *items, int count, size_t item_size) {
  put_count(writer, count);
  for (int i = 0; i < count; i++) r2i_put_fields(writer, fields, (const char *)items + (size_t)i * item_size);
}

#define PUT_ARRAY(writer, fields, array) put_list(writer, fields, (array).items, (array).count, sizeof *(array).items)

static void put_characters(Writer *writer, const IdListing *listing) {
  (void)listing;
  PUT_ARRAY(writer, r2i_character_fields, writer->world->characters);
}

static void put_rules(Writer *writer, const IdListing *listing) {
  (void)listing;
  const Rules *rules = &writer->world->rules;
  PUT_ARRAY(writer, r2i_material_fields, rules->materials);
  put_count(writer, rules->exceptions.count / 2);
  for (int i = 0; i < rules->exceptions.count; i++) {
    const Exception *exception = &rules->exceptions.items[i];
    if (exception->ids[0] < exception->ids[1]) r2i_put_fields(writer, r2i_exception_fields, exception);
  }
  PUT_ARRAY(writer, r2i_zone_fields, rules->zones);
  PUT_ARRAY(writer, r2i_review_fields, rules->reviews);
}

static void put_accumulators(Writer *writer, const IdListing *listing) {
  const r2_world *world = writer->world;
  put_count(writer, world->accumulators.count);
  for (int i = 0; i < world->bodies.live; i++) {
    int accumulator = body_at(world, listing->bodies[i].slot)->accumulator;
    if (accumulator != NONE) r2i_put_fields(writer, r2i_accumulator_fields, &world->accumulators.items[accumulator]);
  }
}

static void put_pairs(Writer *writer, const IdListing *listing) {
  PUT_ARRAY(writer, r2i_contact_pair_fields, listing->contact_pairs);
  PUT_ARRAY(writer, r2i_overlap_fields, listing->overlaps);
  PUT_ARRAY(writer, r2i_event_fields, writer->world->overlaps.waiting);
}

static void put_contact(Writer *writer, int contact) {
  const r2_world *world = writer->world;
  const ContactLink *link = link_at(world, contact);
  SavedContact saved = {.flags = tag_at(world, contact)->flags,
                        .color = tag_at(world, contact)->color,
                        .rolling_torque = link->rolling_torque,
                        .rows = *rows_at(world, contact)};
  for (int side = 0; side < 2; side++) {
    saved.colliders[side] = collider_slot(pair_collider(world, link->key, side));
    saved.pieces[side] = piece_number(world, link->key, side);
  }
  r2i_put_fields(writer, r2i_contact_history, &saved);
}

static void put_history(Writer *writer, const IdListing *listing) {
  const r2_world *world = writer->world;
  r2i_put_number(writer, HISTORY_SIGNATURE, 4);
  r2i_put_fields(writer, r2i_world_history, world);
  for (int i = 0; i < world->bodies.live; i++)
    r2i_put_fields(writer, r2i_body_history, body_at(world, listing->bodies[i].slot));
  for (int i = 0; i < world->joints.live; i++)
    r2i_put_fields(writer, r2i_joint_history, joint_at(world, listing->joints[i].slot));
  for (int i = 0; i < world->characters.count; i++)
    r2i_put_fields(writer, r2i_character_history, &world->characters.items[i]);
  put_count(writer, listing->contacts.count);
  for (int i = 0; i < listing->contacts.count; i++) put_contact(writer, listing->contacts.items[i].index);
}

static void put_frame(Writer *writer, const IdListing *listing) {
  (void)listing;
  const r2_world *world = writer->world;
  r2i_put_fields(writer, r2i_clock_fields, world);
  put_count(writer, r2_world_event_count(world));
  for (int i = world->events.first_shown; i < world->events.published; i++)
    r2i_put_fields(writer, r2i_event_fields, &world->events.all.items[i]);
}

/* The hash has each collider's shape in place of a number. It leaves out the frame, which shows how the steps were
   grouped into updates: peers with different frame rates must agree. */
static const struct {
  const char *tag;
  void (*put)(Writer *writer, const IdListing *listing);
  bool is_hashed;
} sections[] = {{"WRLD", put_world, true},     {"SHAP", put_shapes, false},      {"BODY", put_bodies, true},
                {"COLL", put_colliders, true}, {"JOIN", put_joints, true},       {"CHAR", put_characters, true},
                {"RULE", put_rules, true},     {"LOAD", put_accumulators, true}, {"PAIR", put_pairs, true},
                {"FRAM", put_frame, false},    {"HIST", put_history, true}};

r2_status r2_world_hash(r2_world *world, uint64_t *hash) {
  IN_STANDARD_MODE(r2_world_hash(world, hash));
  REQUIRE_WORLD(world);
  TRY(check_given(&world->error, "hash", hash));
  IdListing listing;
  Writer writer = {.world = world, .is_hashing = true};
  bool taken = r2i_make_listing(world, &listing);
  for (int i = 0; taken && i < COUNT_OF(sections); i++)
    if (sections[i].is_hashed) sections[i].put(&writer, &listing);
  r2i_free_listing(world, &listing);
  if (!taken) return out_of_memory(&world->error);
  *hash = writer.hash;
  return R2_OK;
}

/* Returns where the contents start. */
static size_t open_section(Writer *writer, const char *tag) {
  r2i_put_bytes(writer, tag, TAG_SIZE);
  put_count(writer, 0);
  return writer->size;
}

static void close_section(const Writer *writer, size_t start) {
  r2i_put_number(&(Writer){.bytes = writer->bytes, .size = start - 4}, writer->size - start, 4);
}

/* All but the padding's contents and the checksum, for a save of `size` bytes. Returns where the padding starts. */
static size_t put_save(Writer *writer, const IdListing *listing, r2_bytes attachment, size_t size) {
  r2i_put_bytes(writer, SAVE_MAGIC, MAGIC_SIZE);
  r2i_put_number(writer, SAVE_VERSION, 4);
  r2i_put_number(writer, size, 4);
  for (int i = 0; i < COUNT_OF(sections); i++) {
    size_t start = open_section(writer, sections[i].tag);
    sections[i].put(writer, listing);
    close_section(writer, start);
  }
  size_t start = open_section(writer, "DATA");
  r2i_put_bytes(writer, attachment.data, attachment.size);
  close_section(writer, start);
  return open_section(writer, "FILL");
}

static double size_of_save(const r2_world *world, const IdListing *listing, r2_bytes attachment) {
  double weight = 0;
  for (int i = 0; i < world->colliders.live; i++) {
    const Collider *collider = collider_at(world, listing->colliders[i].slot);
    weight += (double)r2i_collider_weight(body_at(world, collider->body), collider->given_shape);
  }
  size_t bare = put_save(&(Writer){.world = world}, listing, (r2_bytes){0}, 0) + CHECKSUM_SIZE;
  return max_d((double)bare + (double)attachment.size, weight - FREE_WEIGHT);
}

static r2_status write_save(r2_world *world, const IdListing *listing, r2_bytes attachment, r2_bytes *save) {
  double wanted = size_of_save(world, listing, attachment);
  if (wanted > R2_MAX_SAVE_SIZE)
    return FAIL(&world->error, R2_LIMIT, "the save would have %s bytes, but may have at most %d",
                r2i_number(wanted).text, R2_MAX_SAVE_SIZE);
  size_t size = (size_t)wanted, checked = size - CHECKSUM_SIZE;
  Writer writer = {.world = world, .bytes = r2i_allocate(&world->memory, size)};
  if (!writer.bytes) return out_of_memory(&world->error);
  size_t padding = put_save(&writer, listing, attachment, size);
  memset(writer.bytes + padding, 0, checked - padding);
  writer.size = checked;
  close_section(&writer, padding);
  r2i_put_number(&writer, r2i_checksum(writer.bytes, checked), CHECKSUM_SIZE);
  /* Only now, since the attachment may be an earlier result. */
  array_free(&world->memory, world->lists[LIST_SAVE]);
  world->lists[LIST_SAVE].items = (char *)writer.bytes;
  world->lists[LIST_SAVE].capacity = (int)size;
  *save = (r2_bytes){writer.bytes, size};
  return R2_OK;
}

r2_status r2_world_save(r2_world *world, r2_bytes attachment, r2_bytes *save) {
  IN_STANDARD_MODE(r2_world_save(world, attachment, save));
  REQUIRE_WORLD(world);
  TRY(check_given(&world->error, "save", save));
  if (attachment.size > 0) TRY(check_given(&world->error, "the attachment's data", attachment.data));
  r2i_sort_events(world);
  IdListing listing;
  r2_status status = r2i_make_listing(world, &listing) && r2i_number_shapes(world, &listing)
                         ? write_save(world, &listing, attachment, save)
                         : out_of_memory(&world->error);
  r2i_free_listing(world, &listing);
  return status;
}
