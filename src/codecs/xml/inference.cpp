#include "codecs/xml/inference.h"

#include <map>

#include "codecs/json/inference.h"
#include "codecs/scalar_text.h"
#include "codecs/xml/document.h"
#include "errors/str_cat.h"
#include "types/decimal.h"

namespace skiff {
namespace {
using enum TypeId;
using TypesByName = std::map<std::string, Type>;

Type struct_of(const TypesByName& types) {
  Schema fields;
  for (const auto& [name, type] : types) fields.push_back({name, type});
  return Type::structure(std::move(fields));
}

Type infer_xml_scalar(const std::string& text, const XmlOptions& options) {
  if (text.empty() || text == options.null_value) return kNull;
  if (!options.infers_types) return kString;
  if (whole_number<int64_t>(text)) return kLong;
  if (parse_decimal(text) || text == "NaN" || text == "Infinity" || text == "-Infinity") return kDouble;
  if (ascii_lower(text) == "true" || ascii_lower(text) == "false") return kBoolean;
  if (options.prefers_date && spells_date(text, options)) return kDate;
  return spells_timestamp(text, options) ? kTimestamp : kString;
}

Type infer_xml_struct(pugi::xml_node element, const XmlOptions& options) {
  TypesByName types;
  for (const XmlMember& member : members_of(element, options)) {
    const Type type = has_structure(member, options) ? infer_xml_struct(member.element, options)
                                                     : infer_xml_scalar(member.text, options);
    const auto [known, added] = types.emplace(member.name, type);
    if (!added) known->second = merge_xml_types(known->second, Type::array(type), options);
  }
  return struct_of(types);
}
}  // namespace

std::optional<Type> infer_xml_type(std::string_view record, const XmlOptions& options) {
  pugi::xml_document document;
  const pugi::xml_node root = parse_xml(record, document);
  return root.empty() ? std::nullopt : std::optional(infer_xml_struct(root, options));
}

Type merge_xml_types(const Type& left, const Type& right, const XmlOptions& options) {
  if (left.is(kNull) || right.is(kNull) || (!left.is_nested() && !right.is_nested()))
    return merge_json_types(left, right);
  if (left.is(kArray) || right.is(kArray))
    return Type::array(merge_xml_types(left.is(kArray) ? left.element() : left,
                                       right.is(kArray) ? right.element() : right, options));
  TypesByName types;
  for (const Type* side : {&left, &right}) {
    for (const Field& field : side->fields())
      types[field.name] = merge_xml_types(types[field.name], field.type, options);
  }
  if (left.id() != right.id()) {
    const auto text = types.find(options.value_tag);
    if (text == types.end()) return kString;
    text->second = merge_xml_types(text->second, left.is(kStruct) ? right : left, options);
  }
  return struct_of(types);
}
}  // namespace skiff
