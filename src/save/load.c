/* Loading: a save's frame, and the order of its sections. */
#include "save/loader.h"

#include <stdio.h>
#include <string.h>

r2_load_def r2_default_load_def(void) { return (r2_load_def){.threads = 1}; }

r2_status r2i_load_list(Loader *loader, const char *subject, LoadPart *load_item) {
  int count;
  TRY(r2i_take_count(&loader->reader, &count));
  loader->subject = subject;
  loader->previous_id = 0;
  for (loader->number = 1; loader->number <= count; loader->number++) TRY(load_item(loader));
  loader->number = 0;
  return R2_OK;
}

static r2_status load_attachment(Loader *loader) {
  loader->attachment = (r2_bytes){loader->reader.next, loader->reader.left};
  loader->reader.left = 0;
  return R2_OK;
}

static r2_status skip_padding(Loader *loader) {
  loader->reader.left = 0;
  return R2_OK;
}

static const struct {
  const char *tag;
  LoadPart *load;
  int added; /* the first version that has it */
} sections[] = {
    {"WRLD", r2i_load_world, 1},     {"SHAP", r2i_load_shapes, 1},       {"BODY", r2i_load_all_bodies, 1},
    {"COLL", r2i_load_colliders, 1}, {"JOIN", r2i_load_joints, 1},       {"CHAR", r2i_load_characters, 1},
    {"RULE", r2i_load_rules, 2},     {"LOAD", r2i_load_accumulators, 1}, {"PAIR", r2i_load_pairs, 1},
    {"FRAM", r2i_load_frame, 1},     {"HIST", r2i_load_history, 1},      {"DATA", load_attachment, 1},
    {"FILL", skip_padding, 1},
};

static r2_status load_section(Loader *loader, Reader *rest, const char *tag, LoadPart *load) {
  const uint8_t *found, *contents;
  uint64_t size;
  TRY(r2i_take_bytes(rest, TAG_SIZE, &found));
  if (memcmp(found, tag, TAG_SIZE) != 0) return REFUSE(rest, "it is missing");
  TRY(r2i_take_number(rest, 4, &size));
  TRY(r2i_take_bytes(rest, size, &contents));
  loader->reader = (Reader){rest->world, contents, (size_t)size, rest->version};
  TRY(load(loader));
  return loader->reader.left == 0 ? R2_OK : REFUSE(rest, "it has bytes left over");
}

/* Whatever rule the contents break, the fault is the save's. */
static r2_status blame(const Loader *loader, r2_world *world, const char *tag, r2_status status) {
  if (status == R2_NO_MEMORY) return status;
  r2_error reason = world->error;
  char item[48] = "";
  if (loader->number > 0) snprintf(item, sizeof item, ", %s number %d", loader->subject, loader->number);
  return FAIL(&world->error, R2_BAD_SAVE, "the save is damaged: section %s%s: %.220s", tag, item, reason.message);
}

static r2_status load_sections(Loader *loader, r2_world *world, r2_bytes save) {
  const uint8_t *bytes = save.data;
  Reader rest = {world, bytes + HEADER_SIZE, save.size - HEADER_SIZE - CHECKSUM_SIZE,
                 (int)little_endian(bytes + MAGIC_SIZE, 4)};
  for (int i = 0; i < COUNT_OF(sections); i++) {
    if (sections[i].added > rest.version) continue;
    r2_status status = load_section(loader, &rest, sections[i].tag, sections[i].load);
    if (status != R2_OK) return blame(loader, world, sections[i].tag, status);
  }
  if (rest.left > 0) return REFUSE(&rest, "the save is damaged: it has bytes after its last section");
  return r2i_part_lone_pairs(loader);
}

/* The magic, the version, the size and the checksum keep their places in every version. */
static r2_status check_frame(r2_bytes save, r2_error *error) {
  const uint8_t *bytes = save.data;
  if (save.size > 0) TRY(check_given(error, "the save's data", bytes));
  if (save.size > 0 && memcmp(bytes, SAVE_MAGIC, save.size < MAGIC_SIZE ? save.size : MAGIC_SIZE) != 0)
    return FAIL(error, R2_BAD_SAVE, "this is not a rigid2d save: it does not start with \"rigid2d\" and byte 26");
  NumberText size = r2i_number((double)save.size);
  if (save.size < HEADER_SIZE + CHECKSUM_SIZE)
    return FAIL(error, R2_BAD_SAVE, "the save is truncated: it has only %s bytes", size.text);
  uint64_t version = little_endian(bytes + MAGIC_SIZE, 4), stated = little_endian(bytes + MAGIC_SIZE + 4, 4);
  if (stated != save.size || stated > R2_MAX_SAVE_SIZE)
    return FAIL(error, R2_BAD_SAVE, "the save is %s: it has %s bytes, but says it has %s (files need binary mode)",
                stated > save.size ? "truncated" : "too long", size.text, r2i_number((double)stated).text);
  size_t checked = save.size - CHECKSUM_SIZE;
  if (r2i_checksum(bytes, checked) != little_endian(bytes + checked, CHECKSUM_SIZE))
    return FAIL(error, R2_BAD_SAVE, "the save is damaged: its checksum does not match, so it has been altered");
  if (version == 0) return FAIL(error, R2_BAD_SAVE, "the save is damaged: its version is 0");
  if (version > SAVE_VERSION)
    return FAIL(error, R2_BAD_SAVE,
                "the save has version %s, but rigid2d %s reads up to %d: load it with a newer release",
                r2i_number((double)version).text, R2_VERSION, SAVE_VERSION);
  return R2_OK;
}

static void free_loader(Loader *loader, Memory *memory) {
  for (int i = 0; i < loader->shapes.count; i++) r2_shape_release(loader->shapes.items[i].shape);
  array_free(memory, loader->shapes);
  array_free(memory, loader->first_proxies);
  array_free(memory, loader->contact_pairs);
}

static r2_status create_empty(const r2_load_def *def, r2_world **world, r2_error *error) {
  r2_world_def empty = r2_default_world_def();
  if (def) {
    empty.threads = def->threads;
    empty.scheduler = def->scheduler;
    empty.allocator = def->allocator;
  }
  return r2_world_create(&empty, world, error);
}

r2_status r2_world_load(r2_bytes save, const r2_load_def *def, r2_world **world, r2_bytes *attachment,
                        r2_error *error) {
  IN_STANDARD_MODE(r2_world_load(save, def, world, attachment, error));
  TRY(check_given(error, "world", world));
  TRY(check_frame(save, error));
  r2_world *made;
  TRY(create_empty(def, &made, error));
  Loader loader = {.weight_left = (int64_t)save.size + FREE_WEIGHT};
  r2_status status = load_sections(&loader, made, save);
  free_loader(&loader, &made->memory);
  if (status != R2_OK) {
    if (error) *error = made->error;
    r2_world_destroy(made);
    return status;
  }
  *world = made;
  if (attachment) *attachment = loader.attachment;
  return R2_OK;
}
