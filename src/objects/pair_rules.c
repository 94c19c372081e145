/* Rules for a pair of layers or of bodies: materials and exceptions. */
#include "objects/colliders.h"
#include "objects/handles.h"

r2_status r2_world_material(r2_world *world, int layer_a, int layer_b, r2_material *material) {
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, material);
  TRY(r2i_check_layer(world, layer_a));
  TRY(r2i_check_layer(world, layer_b));
  const Material *found = r2i_find_material(world, layer_a, layer_b);
  *material = found ? found->given : (r2_material){0};
  return R2_OK;
}

static bool is_on_layers(const r2_world *world, int contact, int layer_a, int layer_b) {
  PairKey key = link_at(world, contact)->key;
  int first = pair_collider(world, key, 0)->layer, second = pair_collider(world, key, 1)->layer;
  return (first == layer_a && second == layer_b) || (first == layer_b && second == layer_a);
}

static void remix_layers(r2_world *world, int layer_a, int layer_b) {
  /* Waking moves contacts, so it goes by bodies. */
  for (int slot = 0; slot < world->bodies.count; slot++) {
    const Body *body = body_at(world, slot);
    if (!body->identity.key || !is_dynamic(body)) continue;
    bool is_affected = false;
    FOR_EACH_CONTACT(world, body, edge) {
      if (!is_on_layers(world, edge_owner(edge), layer_a, layer_b)) continue;
      r2i_mix_materials(world, edge_owner(edge));
      is_affected = true;
    }
    if (is_affected) r2i_wake(world, slot);
  }
}

r2_status r2_world_set_material(r2_world *world, int layer_a, int layer_b, const r2_material *material) {
  IN_STANDARD_MODE(r2_world_set_material(world, layer_a, layer_b, material));
  r2_material old, given = material ? *material : (r2_material){0};
  TRY(r2_world_material(world, layer_a, layer_b, &old));
  if (!given.has_friction) given.friction = 0;
  if (!given.has_restitution) given.restitution = 0;
  TRY(r2i_check_coefficient(world, "material.friction", given.friction));
  TRY(check_range(&world->error, "material.restitution", given.restitution, 0, MAX_RESTITUTION));
  if (given.has_friction == old.has_friction && given.has_restitution == old.has_restitution &&
      given.friction == old.friction && given.restitution == old.restitution)
    return R2_OK;
  if (!array_reserve_more(&world->memory, world->rules.materials, 1)) return out_of_memory(&world->error);
  Material rule = {{(uint64_t)min_i(layer_a, layer_b), (uint64_t)max_i(layer_a, layer_b)}, given};
  int place = place_in(world->rules.materials, rule.ids[0], rule.ids[1]);
  if (old.has_friction || old.has_restitution) array_remove(world->rules.materials, place);
  if (given.has_friction || given.has_restitution) array_insert(world->rules.materials, place, rule);
  remix_layers(world, layer_a, layer_b);
  return R2_OK;
}

r2_status r2_body_collides(r2_body body, r2_body other, bool *collides) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, collides);
  TRY(r2i_check_body(body.world, "other", other));
  if (other.key == body.key) return FAIL(&body.world->error, R2_INVALID, "other is the same body, but must be another");
  *collides = !r2i_have_exception(body.world, body_slot(record), slot_of_key(other.key));
  return R2_OK;
}

r2_status r2_body_set_collides(r2_body body, r2_body other, bool collides) {
  IN_STANDARD_MODE(r2_body_set_collides(body, other, collides));
  bool before;
  TRY(r2_body_collides(body, other, &before));
  if (collides == before) return R2_OK;
  r2_world *world = body.world;
  int slots[2] = {slot_of_key(body.key), slot_of_key(other.key)};
  if (collides) {
    r2i_remove_exception(world, slots[0], slots[1]);
  } else {
    if (!array_reserve_more(&world->memory, world->rules.exceptions, 2)) return out_of_memory(&world->error);
    r2i_add_exception(world, slots[0], slots[1]);
  }
  /* Either body covers the pair. A static one may be a whole level. */
  int own = slots[body_at(world, slots[0])->type < body_at(world, slots[1])->type];
  r2i_refilter(world, own);
  if (collides) r2i_wake_around(world, own, NONE);
  return R2_OK;
}
