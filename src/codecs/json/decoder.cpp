#include "codecs/json/decoder.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "codecs/bad_records.h"
#include "codecs/json/scalars.h"
#include "codecs/json/variants.h"
#include "errors/spark_error.h"

namespace skiff {
/// A type with the means to find its fields.
struct JsonDecoder::Shape {
  explicit Shape(const Type& source) : type(source) {
    for (const Field& field : type.fields()) {
      positions[field.name] = children.size();
      children.emplace_back(field.type).name = field.name;
    }
  }

  /// The place of a field, or the number of them. `guess` is tried first.
  size_t find(std::string_view member, size_t guess) const {
    if (guess < children.size() && children[guess].name == member && guess != corrupt_column) return guess;
    if (children.size() > 8) {
      const auto found = positions.find(member);
      return found == positions.end() ? children.size() : found->second;
    }
    size_t place = 0;
    while (place < children.size() && (children[place].name != member || place == corrupt_column)) ++place;
    return place;
  }

  Type type;
  std::string_view name;
  std::optional<Value> absent;
  std::vector<Shape> children;
  std::unordered_map<std::string_view, size_t> positions;
  std::optional<size_t> corrupt_column;
};

/// The reading of one record. A value that does not fit is null in a struct, but spoils a whole array or map.
class JsonDecoder::Reading {
 public:
  Reading(std::string_view record, const JsonOptions& options) : record_(record), options_(options) {
    members_.clear();
  }

  void spoil() { bad_ = true; }
  bool is_good() const { return !bad_; }

  void read_root(const JsonNode* root, const Shape& shape, VectorBuilder& out) {
    const bool object = root && root->is(JsonKind::kObject);
    if (shape.type.is(TypeId::kStruct)) {
      if (!object)
        reject(root && root->is(JsonKind::kArray) ? "CANNOT_PARSE_JSON_ARRAYS_AS_STRUCTS" : kGeneral);
      read_struct(object ? *root : kAbsent, shape, out);
    } else if (!root || (root->is(JsonKind::kNull) && !shape.type.is(TypeId::kVariant))) {
      reject(kGeneral);
      out.append_null();
    } else if (object && shape.type.is(TypeId::kArray) && shape.children[0].type.is(TypeId::kStruct)) {
      read_struct(*root, shape.children[0], out.child());
      out.close_row();
    } else {
      read(*root, shape, out);
    }
  }

 private:
  struct Member {
    const JsonNode* node = nullptr;
    bool probed = false;
  };
  static constexpr JsonNode kAbsent{};
  static constexpr std::string_view kGeneral = "WITHOUT_SUGGESTION";

  void reject(std::string_view sub_condition) {
    bad_ = true;
    if (options_.fail_fast) throw_malformed_record("JSON", record_, sub_condition);
  }

  /// Appends one row, which is null if the result is false.
  bool read(const JsonNode& node, const Shape& shape, VectorBuilder& out) {
    if (shape.type.is(TypeId::kVariant) && &node != &kAbsent) return read_variant(node, out);
    if (node.is(JsonKind::kNull) || shape.type.is(TypeId::kNull)) {
      out.append_null();
      return true;
    }
    if (shape.type.is_nested() ? read_nested(node, shape, out)
                               : decode_json_scalar(node, shape.type, options_, out))
      return true;
    const bool word = shape.type.is_floating() && node.is(JsonKind::kString) && !node.text.empty();
    reject(word ? "CANNOT_PARSE_STRING_AS_DATATYPE" : kGeneral);
    out.append_null();
    return false;
  }

  bool read_variant(const JsonNode& node, VectorBuilder& out) {
    VariantBuilder variant;
    const bool distinct = append_json_to_variant(node, variant);
    if (!distinct) reject(kGeneral);
    distinct ? out.append_string(variant.finish()) : out.append_null();
    return distinct;
  }

  bool read_nested(const JsonNode& node, const Shape& shape, VectorBuilder& out) {
    if (!node.is(shape.type.is(TypeId::kArray) ? JsonKind::kArray : JsonKind::kObject)) return false;
    if (shape.type.is(TypeId::kStruct)) {
      read_struct(node, shape, out);
      return true;
    }
    const bool map = shape.type.is(TypeId::kMap);
    VectorBuilder& items = out.child();
    for (const JsonNode& item : node) {
      const bool fits = read(item, shape.children.back(), map ? items.child(1) : items);
      if (map) {
        items.child(0).append_string(item.name);
        items.close_row();
      }
      if (!fits) return false;
    }
    out.close_row();
    return true;
  }

  /// Reads a value only to learn whether it fits.
  bool probe(const JsonNode& node, const Shape& shape) {
    VectorBuilder discarded(shape.type);
    probing_ = true;
    const bool fits = read(node, shape, discarded);
    probing_ = false;
    return fits;
  }

  void read_struct(const JsonNode& object, const Shape& shape, VectorBuilder& out) {
    const size_t first = members_.size();
    members_.resize(first + shape.children.size());
    size_t place = SIZE_MAX;
    for (const JsonNode& member : object) {
      const size_t found = shape.find(member.name, place + 1);
      if (found == shape.children.size()) continue;
      place = found;
      const size_t slot = first + place;
      const Shape& field = shape.children[place];
      if (probing_) {
        read(member, field, out.child(place));
      } else if (!members_[slot].node) {
        members_[slot].node = &member;
      } else {
        // Of the members that share a name, the last that fits counts, but any can make the record bad.
        if (!std::exchange(members_[slot].probed, true)) probe(*members_[slot].node, field);
        if (probe(member, field)) members_[slot].node = &member;
      }
    }
    for (size_t i = 0; i < shape.children.size(); ++i) {
      const JsonNode* member = members_[first + i].node;
      const Shape& field = shape.children[i];
      if (!member && field.absent) {
        out.child(i).append(*field.absent);
      } else if (i != shape.corrupt_column) {
        read(member ? *member : kAbsent, field, out.child(i));
      }
    }
    members_.resize(first);
    if (shape.corrupt_column) {
      VectorBuilder& corrupt = out.child(*shape.corrupt_column);
      bad_ ? corrupt.append_string(record_) : corrupt.append_null();
    }
    out.close_row();
  }

  std::string_view record_;
  const JsonOptions& options_;
  bool bad_ = false;
  bool probing_ = false;
  /// For each struct being read, the member for each field.
  std::vector<Member>& members_ = []() -> std::vector<Member>& {
    thread_local std::vector<Member> reused;
    return reused;
  }();
};

JsonDecoder::JsonDecoder(const Type& type, JsonOptions options, const std::map<std::string, Value>& defaults)
    : options_(std::move(options)) {
  auto shape = std::make_shared<Shape>(type);
  shape->corrupt_column = find_corrupt_column(type, options_);
  if (shape->corrupt_column) shape->positions.erase(options_.corrupt_column);
  for (const auto& [name, value] : defaults) {
    if (shape->positions.contains(name)) shape->children[shape->positions[name]].absent = value;
  }
  shape_ = std::move(shape);
}

void JsonDecoder::decode(std::string_view record, JsonDocument& scratch, VectorBuilder& out) const {
  const JsonNode* root = scratch.parse(record);
  if (scratch.was_blank()) return out.append_null();
  decode(root, record, out);
}

bool JsonDecoder::decode(const JsonNode* node, std::string_view record, VectorBuilder& out,
                         bool is_spoiled) const {
  Reading reading(record, options_);
  if (is_spoiled) reading.spoil();
  reading.read_root(node, *shape_, out);
  return reading.is_good();
}
}  // namespace skiff
