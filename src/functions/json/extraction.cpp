#include "codecs/json/text.h"
#include "functions/collection/rows.h"
#include "functions/json/family.h"
#include "functions/json/path.h"

// The functions that look into JSON text without a schema.
namespace skiff {
namespace {
using enum TypeId;

/// Calls `append(root, row, out)` for each row. The root is null unless the first argument is JSON.
template <class Fn>
VectorPtr map_documents(const KernelCall& call, const Fn& append) {
  JsonDocument document({.non_numeric_numbers = false, .control_characters = true});
  VectorBuilder out(call.type, call.rows);
  for (RowIndex index = 0; index < call.rows; ++index) {
    const Row row{call.arguments, index};
    append(row[0].is_null() ? nullptr : document.parse(row[0].text()), row, out);
  }
  return out.finish();
}

VectorPtr get_json_object(const KernelCall& call) {
  std::string_view path_text;
  std::optional<JsonPath> path;
  std::string text;
  return map_documents(call, [&](const JsonNode* root, const Row& row, VectorBuilder& out) {
    if (!root || row[1].is_null()) return out.append_null();
    if (row[1].text() != path_text) {
      path_text = row[1].text();
      path = JsonPath::parse(path_text);
    }
    path && path->extract(*root, text) ? out.append_string(text) : out.append_null();
  });
}

VectorPtr json_array_length(const KernelCall& call) {
  return map_documents(call, [](const JsonNode* root, const Row& /*row*/, VectorBuilder& out) {
    if (!root || !root->is(JsonKind::kArray)) return out.append_null();
    int32_t length = 0;
    for (auto item = root->begin(); item != root->end(); ++item) ++length;
    out.append_slot(length);
  });
}

VectorPtr json_object_keys(const KernelCall& call) {
  return map_documents(call, [](const JsonNode* root, const Row& /*row*/, VectorBuilder& out) {
    if (!root || !root->is(JsonKind::kObject)) return out.append_null();
    for (const JsonNode& member : *root) out.child().append_string(member.name);
    out.close_row();
  });
}

/// The last member of that name that is not null.
const JsonNode* last_member(const JsonNode& object, std::string_view name) {
  const JsonNode* found = nullptr;
  for (const JsonNode& member : object) {
    if (member.name == name && !member.is(JsonKind::kNull)) found = &member;
  }
  return found;
}

VectorPtr json_tuple(const KernelCall& call) {
  std::string scratch;
  return map_documents(call, [&](const JsonNode* root, const Row& row, VectorBuilder& out) {
    const bool object = root && root->is(JsonKind::kObject);
    for (size_t i = 1; i < row.width(); ++i) {
      const JsonNode* member = object && !row[i].is_null() ? last_member(*root, row[i].text()) : nullptr;
      VectorBuilder& field = out.child().child(i - 1);
      member ? field.append_string(json_as_string(*member, scratch)) : field.append_null();
    }
    out.child().close_row();
    out.close_row();
  });
}

/// Gives an array of one struct, which the analyzer spreads into columns.
ScalarFunction bind_json_tuple(const CallSite& call) {
  Schema fields;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (!type_of(call, i).is(kString)) throw_mismatch(call.name, "NON_STRING_TYPE", "all must be strings");
    if (i > 0) fields.push_back({str_cat('c', i - 1), kString});
  }
  return bind_scalar(call, {kString}, Type::array(Type::structure(std::move(fields))), json_tuple,
                     kNeverNull);
}

/// A function of strings, to which nothing but NULL is cast.
FunctionEntry of_json_text(std::string_view description, int arity, const Type& type, const Kernel& kernel) {
  return overloaded(description, arity, arity, [=](const CallSite& call) {
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      if (!type_of(call, i).is(kString) && !type_of(call, i).is(kNull))
        throw_unexpected_type(call, i, "STRING");
    }
    return bind_scalar(call, {kString}, type, kernel, kNullable);
  });
}
}  // namespace

void register_json_extraction(FunctionRegistry& registry) {
  registry.add({"get_json_object"},
               of_json_text("The part of JSON text at a path.", 2, kString, get_json_object));
  registry.add({"json_array_length"},
               of_json_text("The number of elements of a JSON array.", 1, kInt, json_array_length));
  registry.add({"json_object_keys"},
               of_json_text("The names in a JSON object.", 1, Type::array(kString), json_object_keys));
  registry.add({"json_tuple"}, overloaded("The named members of a JSON object, as columns.", 2,
                                          FunctionEntry::kAnyNumber, bind_json_tuple));
}
}  // namespace skiff
