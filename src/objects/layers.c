/* Named layers, and which pairs of them collide. */
#include "model/body.h"
#include "objects/handles.h"

#include <string.h>

static int layer_named(const r2_world *world, const char *name) {
  for (int layer = 0; layer < world->layer_names.count; layer++)
    if (strcmp(world->layer_names.items[layer].text, name) == 0) return layer;
  return NONE;
}

static r2_status declare_layer(r2_world *world, const char *name) {
  size_t length = strlen(name);
  if (length == 0 || length > R2_MAX_LAYER_NAME)
    return FAIL(&world->error, R2_INVALID, "layer name \"%.80s\" must have from 1 to %d bytes", name,
                R2_MAX_LAYER_NAME);
  if (world->layer_names.count == R2_MAX_LAYERS)
    return FAIL(&world->error, R2_LIMIT, "layer \"%s\" is one too many: a world has at most %d, \"default\" included",
                name, R2_MAX_LAYERS);
  if (!array_reserve_more(&world->memory, world->layer_names, 1)) return out_of_memory(&world->error);
  LayerName stored = {{0}};
  memcpy(stored.text, name, length + 1);
  array_push(world->layer_names, stored);
  return R2_OK;
}

r2_status r2_world_add_layer(r2_world *world, const char *name, int *layer) {
  REQUIRE_WORLD(world);
  TRY(check_given(&world->error, "layer name", name));
  if (layer_named(world, name) == NONE) TRY(declare_layer(world, name));
  if (layer) *layer = layer_named(world, name);
  return R2_OK;
}

r2_status r2_world_find_layer(r2_world *world, const char *name, int *layer) {
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, layer);
  TRY(check_given(&world->error, "layer name", name));
  int found = layer_named(world, name);
  if (found == NONE)
    return FAIL(&world->error, R2_INVALID,
                "layer \"%.80s\" is not declared: name it in the world's layers, or call add_layer", name);
  *layer = found;
  return R2_OK;
}

int r2_world_layer_count(const r2_world *world) { return world ? world->layer_names.count : 0; }

const char *r2_world_layer_name(const r2_world *world, int layer) {
  if (!world) return NULL;
  return layer >= 0 && layer < world->layer_names.count ? world->layer_names.items[layer].text : NULL;
}

r2_status r2i_check_layer(r2_world *world, int layer) {
  return check_range(&world->error, "layer", layer, 0, world->layer_names.count - 1);
}

r2_status r2_world_collides(r2_world *world, int layer_a, int layer_b, bool *collides) {
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, collides);
  TRY(r2i_check_layer(world, layer_a));
  TRY(r2i_check_layer(world, layer_b));
  *collides = !(world->settings.ignored_layers[layer_a] >> layer_b & 1);
  return R2_OK;
}

static bool has_layer(const r2_world *world, const Body *body, int layer) {
  FOR_EACH_COLLIDER(world, body, slot) {
    if (collider_at(world, slot)->layer == layer) return true;
  }
  return false;
}

r2_status r2_world_set_collides(r2_world *world, int layer_a, int layer_b, bool collides) {
  IN_STANDARD_MODE(r2_world_set_collides(world, layer_a, layer_b, collides));
  REQUIRE_WORLD(world);
  bool before;
  TRY(r2_world_collides(world, layer_a, layer_b, &before));
  if (collides == before) return R2_OK;
  uint64_t *ignored = world->settings.ignored_layers;
  ignored[layer_a] ^= (uint64_t)1 << layer_b;
  if (layer_a != layer_b) ignored[layer_b] ^= (uint64_t)1 << layer_a;
  for (int slot = 0; slot < world->bodies.count; slot++) {
    const Body *body = body_at(world, slot);
    if (!body->identity.key || !has_layer(world, body, layer_a)) continue;
    r2i_refilter(world, slot);
    if (collides) r2i_wake_around(world, slot, NONE);
  }
  return R2_OK;
}
