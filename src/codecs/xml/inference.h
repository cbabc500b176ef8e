#pragma once
#include "codecs/xml/options.h"
#include "types/type.h"

namespace skiff {
/// A record's struct as Spark infers it, with fields sorted by name and the null type for what is not known
/// yet. Empty if the record is malformed.
std::optional<Type> infer_xml_type(std::string_view record, const XmlOptions& options);
/// The type for values of two inferred types; a string if no other will do.
Type merge_xml_types(const Type& left, const Type& right, const XmlOptions& options);
}  // namespace skiff
