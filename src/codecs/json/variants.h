#pragma once
#include "codecs/json/document.h"
#include "types/variant_builder.h"

namespace skiff {
/// False if an object has a key twice; its last value is kept.
bool append_json_to_variant(const JsonNode& node, VariantBuilder& out);
}  // namespace skiff
