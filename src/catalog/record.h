#pragma once
#include "sql/definitions.h"

// Definitions as flat lists of keys and texts. A reader passes over keys that it does not know, and takes
// the default for those that are missing.
namespace skiff {
template <class Definition>
Properties to_record(Definition definition);
template <class Definition>
Definition from_record(Properties record);
}  // namespace skiff
