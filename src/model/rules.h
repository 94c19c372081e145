/* What few objects have, in tables of its own so that the rest pay nothing. A table's items start with two ids, and are
   sorted by them. */
#pragma once

#include "model/records.h"

/* For a pair of layers, whose numbers are the ids, the lower first. */
typedef struct Material {
  uint64_t ids[2];
  r2_material given;
} Material;

/* Two bodies that ignore each other. Each pair is listed in both orders, so a body's own are together. */
typedef struct Exception {
  uint64_t ids[2];
  int bodies[2];
} Exception;

/* A sensor with a fluid, a field or both. The ids are its own and 0. */
typedef struct Zone {
  uint64_t ids[2];
  int collider;
  bool has_fluid, has_field;
  r2_fluid fluid;
  r2_field field;
} Zone;

/* Two colliders in contact, the lower id first, one of which has `review`. An edit or a step makes the record, and the
   step in which they part drops it. */
typedef struct Review {
  uint64_t ids[2];
  int colliders[2];
  uint64_t since;  /* the count of steps when they met */
  bool is_solved;  /* by some step */
  bool has_parted; /* only within r2i_close_reviews */
  bool is_disabled, has_surface_speed;
  r2_material given;
  double surface_speed;
} Review;

typedef struct Rules {
  ARRAY(Material) materials;
  ARRAY(Exception) exceptions;
  ARRAY(Zone) zones;
  ARRAY(Review) reviews;
  IntArray reviewed; /* derived: the colliders with `review`, in no order */
} Rules;

/* The place of the first item that does not come before those ids. */
int r2i_place_of_ids(const void *items, int count, size_t item_size, uint64_t first, uint64_t second);
#define place_in(table, first, second) \
  r2i_place_of_ids((table).items, (table).count, sizeof *(table).items, first, second)
#define has_ids_at(table, place, first, second) \
  ((place) < (table).count && (table).items[place].ids[0] == (first) && (table).items[place].ids[1] == (second))
/* That order, for r2i_sort. */
int r2i_ids_precede(const void *context, const void *a, const void *b);

/* These give NULL where there is none. Pairs may come in either order. */
Material *r2i_find_material(const r2_world *world, int layer_a, int layer_b);
Zone *r2i_find_zone(const r2_world *world, const Collider *collider);
Review *r2i_find_review(const r2_world *world, const Collider *a, const Collider *b);
bool r2i_have_exception(const r2_world *world, int body_a, int body_b);

/* Takes reserved room for two. */
void r2i_add_exception(r2_world *world, int body_a, int body_b);
void r2i_remove_exception(r2_world *world, int body_a, int body_b);
/* Adds, changes or with neither part removes the collider's zone, in reserved room. It wakes nothing. */
void r2i_put_zone(r2_world *world, Collider *collider, const r2_fluid *fluid, const r2_field *field);
/* Sets the flag and the list, in reserved room. Off, it drops the reviews that have no other cause. */
void r2i_set_reviewed(r2_world *world, Collider *collider, bool review);
/* A record for a pair that has just met, without edits. */
Review r2i_new_review(const r2_world *world, const Collider *a, const Collider *b);

/* For an object that is about to be destroyed. */
void r2i_forget_body_rules(r2_world *world, const Body *body);
void r2i_forget_collider_rules(r2_world *world, Collider *collider);
void r2i_free_rules(r2_world *world);

/* How two colliders act on each other: mixed from their own values, unless a material or a review says otherwise. */
typedef struct Mix {
  double friction, restitution, surface_speed;
  bool is_disabled;
} Mix;

void r2i_apply_rules(const r2_world *world, const Collider *a, const Collider *b, Mix *mix);
