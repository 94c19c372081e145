/* What the binding attaches to a save: the scripts' data, and the destroyed objects that events may still name.
   Numbers are little-endian.

     attachment  "r2lu", u32 version, in version 2 the encoded values, the world's value, then records in rising order
                 of id to the end
     encoded     u64 count, then that many strings: what `encode` made of each distinct value
     record      u64 id, u8 kind, value, then for a destroyed collider: u64 body's id, string layer
                                           and for a destroyed joint: u64 a's id (0 for the world), u64 b's id
     kind        0 body, 1 collider, 2 joint; 4 more if it is destroyed
     value       u8 tag: 0 nil, 1 false, 2 true, 3 i64, 4 IEEE 754 binary64, 5 string, 6 u64 place among the
                 encoded, from 1
     string      u64 size, then the bytes

   Version 1 is written where nothing is encoded. A living object without data has no record. A save made in C may have
   no attachment at all. */
#pragma once

#include "handle.h"

#define ATTACHMENT_MAGIC "r2lu"

enum { PLAIN_VERSION = 1, ENCODED_VERSION = 2, KIND_DESTROYED = 4 };

typedef enum Tag { TAG_NIL, TAG_FALSE, TAG_TRUE, TAG_INTEGER, TAG_FLOAT, TAG_STRING, TAG_ENCODED } Tag;

_Static_assert(TYPE_BODY == 0 && TYPE_COLLIDER == 1 && TYPE_JOINT == 2, "a record's kind is its Type");
