/* The part of a saved shape that only tile maps have: their kinds and their cells. */
#pragma once

#include "save/reader.h"
#include "save/writer.h"

void r2i_put_tiles(Writer *writer, const r2_shape *map);
/* Reads the rest of the definition, and makes the map. */
r2_status r2i_take_tiles(Reader *reader, r2_shape_def def, r2_shape **map);
/* Version 1 numbered the pieces of a large map in another way. Whether this is such a shape. */
bool r2i_was_renumbered(const Reader *reader, const r2_shape *shape);
/* The number of the piece that is nearest to a point in the shape's frame. It must have one. */
int r2i_nearest_piece(const r2_shape *shape, Vec point);
