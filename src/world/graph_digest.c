#include "world/graph_digest.h"

/* One round of FNV-1a, on a whole number. */
static uint64_t mix(uint64_t digest, int value) { return (digest ^ (uint32_t)value) * 0x100000001B3; }

static uint64_t mix_constraint(uint64_t digest, const int bodies[2], int color, int kind) {
  return mix(mix(mix(mix(digest, bodies[0]), bodies[1]), color), kind);
}

uint64_t r2i_bodies_digest(const r2_world *world) {
  uint64_t digest = mix(1, world->settings.substeps);
  for (int i = 0; i < world->awake.count; i++) {
    const Body *body = body_at(world, world->awake.items[i]);
    digest = mix(mix(mix(digest, world->awake.items[i]), body->type), body->extra_substeps);
  }
  return digest;
}

uint64_t r2i_graph_digest(const r2_world *world) {
  uint64_t digest = r2i_bodies_digest(world);
  for (int contact = 0; contact < world->contacts.awake; contact++) {
    const ContactTag *tag = tag_at(world, contact);
    digest = mix_constraint(digest, link_at(world, contact)->bodies, tag->color,
                            tag->flags & (CONTACT_TWO_POINTS | CONTACT_RICH | CONTACT_DISABLED));
  }
  for (int i = 0; i < world->awake_joints.count; i++) {
    const Joint *joint = joint_at(world, world->awake_joints.items[i]);
    digest = mix(mix_constraint(digest, joint->bodies, joint->color, joint->type), joint->parts & JOINT_DRIVES);
  }
  return digest;
}
