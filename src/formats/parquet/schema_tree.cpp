#include "formats/parquet/schema_tree.h"

#include <parquet/schema.h>

#include "formats/parquet/damage.h"
#include "types/spatial.h"

namespace skiff::parquet {
namespace {
using ::parquet::LogicalType;
using ::parquet::schema::GroupNode;
using ::parquet::schema::Node;
using ::parquet::schema::PrimitiveNode;

constexpr int kDeepestSchema = 250;

int digits_of_second(LogicalType::TimeUnit::unit unit) {
  if (unit == LogicalType::TimeUnit::MILLIS) return 3;
  return unit == LogicalType::TimeUnit::MICROS ? 6 : 9;
}

void annotate_spatial(LeafType& type, Annotation annotation, const std::string& crs) {
  const std::optional<int> srid = crs.empty() ? kDefaultGeographySrid : srid_of_crs(crs);
  type.annotation = srid ? annotation : Annotation::kOther;
  type.precision = srid.value_or(0);
}

void annotate_leaf(LeafType& type, const LogicalType& logical) {
  if (const auto* integer = dynamic_cast<const ::parquet::IntLogicalType*>(&logical)) {
    type.annotation = integer->is_signed() ? Annotation::kSigned : Annotation::kUnsigned;
    type.precision = integer->bit_width();
  } else if (const auto* decimal = dynamic_cast<const ::parquet::DecimalLogicalType*>(&logical)) {
    type.annotation = Annotation::kDecimal;
    type.precision = decimal->precision();
    type.scale = decimal->scale();
  } else if (const auto* timestamp = dynamic_cast<const ::parquet::TimestampLogicalType*>(&logical)) {
    type.annotation = Annotation::kTimestamp;
    type.precision = digits_of_second(timestamp->time_unit());
    type.is_utc = timestamp->is_adjusted_to_utc();
  } else if (const auto* time = dynamic_cast<const ::parquet::TimeLogicalType*>(&logical)) {
    type.annotation = Annotation::kTime;
    type.precision = digits_of_second(time->time_unit());
    type.is_utc = time->is_adjusted_to_utc();
  } else if (logical.is_string() || logical.is_enum() || logical.is_JSON()) {
    type.annotation = Annotation::kText;
  } else if (const auto* geometry = dynamic_cast<const ::parquet::GeometryLogicalType*>(&logical)) {
    annotate_spatial(type, Annotation::kGeometry, geometry->crs());
  } else if (const auto* geography = dynamic_cast<const ::parquet::GeographyLogicalType*>(&logical)) {
    annotate_spatial(type, Annotation::kGeography, geography->crs());
  } else if (logical.is_date()) {
    type.annotation = Annotation::kDate;
  } else if (logical.is_null()) {
    type.annotation = Annotation::kAlwaysNull;
  } else if (!logical.is_none() && !logical.is_BSON()) {
    type.annotation = Annotation::kOther;
  }
}

LeafType describe_leaf(const PrimitiveNode& node) {
  const ::parquet::Type::type physical = node.physical_type();
  require(physical <= ::parquet::Type::FIXED_LEN_BYTE_ARRAY, "a column has an unknown type");
  LeafType type{.stored = static_cast<StoredType>(physical),
                .description = ::parquet::TypeToString(physical)};
  if (type.stored == StoredType::kFixedBytes) {
    type.width = node.type_length();
  } else if (type.stored != StoredType::kByteArray) {
    type.width = ::parquet::GetTypeByteSize(physical);
  }
  // parquet-java marks an INTERVAL with the logical type of nulls, and libparquet believes it.
  const bool is_interval =
      type.stored == StoredType::kFixedBytes && type.width == 12 && node.logical_type()->is_null();
  const std::shared_ptr<const LogicalType> logical =
      is_interval ? LogicalType::Interval() : node.logical_type();
  annotate_leaf(type, *logical);
  if (type.annotation != Annotation::kNone) type.description += " (" + logical->ToString() + ")";
  return type;
}

/// Whether the repeated field inside a LIST group is itself the element, as older writers have it.
bool is_list_element(const Node& repeated, const std::string& list_name) {
  if (repeated.is_primitive()) return true;
  const auto& group = dynamic_cast<const GroupNode&>(repeated);
  return group.field_count() != 1 || group.field(0)->is_repeated() || group.name() == "array" ||
         group.name() == list_name + "_tuple";
}

class SchemaWalker {
 public:
  /// `place` is a node with only its levels set: those of whatever holds `node`.
  SchemaNode content(const Node& node, SchemaNode place, int depth) {
    require(depth < kDeepestSchema, "its schema is nested more than 250 deep");
    if (node.is_primitive()) {
      place.leaf = leaves_++;
      place.type = describe_leaf(dynamic_cast<const PrimitiveNode&>(node));
      return place;
    }
    const auto& group = dynamic_cast<const GroupNode&>(node);
    const bool wraps_repeated = depth > 0 && group.field_count() == 1 && group.field(0)->is_repeated();
    if (depth > 0 && group.logical_type()->is_list()) {
      require(wraps_repeated, "a list does not hold one repeated field");
      const Node& repeated = *group.field(0);
      place.children.push_back(
          is_list_element(repeated, group.name())
              ? content(repeated, inside_list(place), depth + 1)
              : field(*dynamic_cast<const GroupNode&>(repeated).field(0), inside_list(place), depth + 1));
      place.kind = NodeKind::kList;
    } else if (wraps_repeated && group.logical_type()->is_map()) {
      const auto* entry = dynamic_cast<const GroupNode*>(group.field(0).get());
      require(entry != nullptr && entry->field_count() == 2, "a map does not hold a key and a value");
      place.children.push_back(fields(*entry, inside_list(place), depth + 1));
      place.kind = NodeKind::kMap;
    } else {
      place = fields(group, place, depth);
      if (depth > 0 && !group.logical_type()->is_none()) place.kind = NodeKind::kUnknownGroup;
      if (group.logical_type()->is_variant()) place.kind = NodeKind::kVariant;
    }
    return place;
  }

 private:
  static SchemaNode inside_list(const SchemaNode& list) {
    return {.defined_level = list.defined_level + 1,
            .row_definition = list.defined_level + 1,
            .row_repetition = list.row_repetition + 1};
  }

  SchemaNode fields(const GroupNode& group, const SchemaNode& place, int depth) {
    SchemaNode result = place;
    result.kind = NodeKind::kStruct;
    for (int i = 0; i < group.field_count(); ++i)
      result.children.push_back(field(*group.field(i), place, depth + 1));
    return result;
  }

  SchemaNode field(const Node& node, SchemaNode place, int depth) {
    if (node.is_repeated()) {
      place.children.push_back(content(node, inside_list(place), depth));
      place.kind = NodeKind::kList;
    } else {
      if (node.is_optional()) ++place.defined_level;
      place = content(node, place, depth);
    }
    place.name = node.name();
    place.field_id = node.field_id();
    return place;
  }

  size_t leaves_ = 0;
};
}  // namespace

SchemaNode make_schema_tree(const ::parquet::SchemaDescriptor& schema) {
  return SchemaWalker().content(*schema.group_node(), {}, 0);
}
}  // namespace skiff::parquet
