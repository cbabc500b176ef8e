#pragma once
#include "codecs/xml/options.h"
#include "types/value.h"

namespace skiff {
/// Appends a struct or variant as the element `row_tag`, with the field names of `type`. Requires: `options`
/// can format timestamps of both kinds. Inside `depth` other elements, it starts a line.
void encode_xml(const Value& row, const Type& type, const XmlOptions& options, std::string& out,
                size_t depth = 0);
}  // namespace skiff
