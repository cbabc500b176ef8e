#include "casts/conversion.h"
#include "codecs/xml/document.h"
#include "functions/collection/rows.h"
#include "functions/xml/family.h"

namespace skiff {
namespace {
using enum TypeId;

/// Null for a path that is null or empty.
std::shared_ptr<const pugi::xpath_query> compile_xpath(const Value& path) {
  if (path.bytes().empty()) return nullptr;
  try {
    return std::make_shared<const pugi::xpath_query>(path.bytes().c_str());
  } catch (const pugi::xpath_exception& error) {
    throw SparkError(ErrorKind::kRuntime, "",
                     str_cat("'", path.bytes(), "' is not an XPath: ", error.what(), '.'));
  }
}

/// An element has no value of its own, and so gives null.
void append_node_values(const pugi::xpath_query& query, const pugi::xml_document& document,
                        VectorBuilder& out) {
  if (query.return_type() != pugi::xpath_type_node_set)
    throw SparkError(ErrorKind::kRuntime, "", "The path of `xpath` must select nodes.");
  pugi::xpath_node_set nodes = query.evaluate_node_set(document);
  nodes.sort();
  for (const pugi::xpath_node& found : nodes) {
    if (!found.attribute().empty()) {
      out.child().append_string(found.attribute().value());
    } else if (found.node().type() == pugi::node_element || found.node().type() == pugi::node_document) {
      out.child().append_null();
    } else {
      out.child().append_string(found.node().value());
    }
  }
  out.close_row();
}

void append_xpath_result(const pugi::xpath_query& query, const pugi::xml_document& document, const Type& type,
                         VectorBuilder& out) {
  if (type.is(kArray)) return append_node_values(query, document, out);
  if (type.is(kString)) return out.append_string(query.evaluate_string(document));
  if (type.is(kBoolean)) return out.append(Value::of_boolean(query.evaluate_boolean(document)));
  const double number = query.evaluate_number(document);
  if (type.is_floating()) return out.append(Value::of_real(type, number));
  const int64_t whole = saturate_to_long(number);
  out.append(
      Value::of_integer(type, type.is(kLong) ? whole : std::clamp<int64_t>(whole, INT32_MIN, INT32_MAX)));
}

FunctionEntry selecting(std::string_view description, const Type& type) {
  return overloaded(description, 2, 2, [type](const CallSite& call) {
    const auto select = [query = compile_xpath(constant_argument(call, 1)), type](const Row& row,
                                                                                  VectorBuilder& out) {
      if (!query || row[0].text().empty()) return out.append_null();
      pugi::xml_document document;
      if (parse_xml(row[0].text(), document).empty())
        throw SparkError(ErrorKind::kRuntime, "", "The text for an XPath is not well-formed XML.");
      append_xpath_result(*query, document, type, out);
    };
    return bind_rows(call, {kString}, type, select, kNullable | kRaises);
  });
}
}  // namespace

void register_xpath(FunctionRegistry& registry) {
  registry.add({"xpath"},
               selecting("The values of the XML nodes that a path selects.", Type::array(kString)));
  registry.add({"xpath_string"}, selecting("An XPath's result as a string.", kString));
  registry.add({"xpath_boolean"}, selecting("An XPath's result as a boolean.", kBoolean));
  registry.add({"xpath_short"}, selecting("An XPath's result as a smallint.", kShort));
  registry.add({"xpath_int"}, selecting("An XPath's result as an int.", kInt));
  registry.add({"xpath_long"}, selecting("An XPath's result as a bigint.", kLong));
  registry.add({"xpath_float"}, selecting("An XPath's result as a float.", kFloat));
  registry.add({"xpath_double", "xpath_number"}, selecting("An XPath's result as a double.", kDouble));
}
}  // namespace skiff
