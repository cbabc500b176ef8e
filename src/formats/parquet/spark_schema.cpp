#include "formats/parquet/spark_schema.h"

#include <simdjson.h>

#include "errors/spark_error.h"
#include "types/spatial.h"
#include "types/type_json.h"

namespace skiff::parquet {
namespace {
std::optional<Type> infer_unannotated(const LeafType& leaf, const ReadSettings& settings) {
  switch (leaf.stored) {
    case StoredType::kBoolean:
      return TypeId::kBoolean;
    case StoredType::kInt32:
      return TypeId::kInt;
    case StoredType::kInt64:
      return TypeId::kLong;
    case StoredType::kInt96:
      return TypeId::kTimestamp;
    case StoredType::kFloat:
      return TypeId::kFloat;
    case StoredType::kDouble:
      return TypeId::kDouble;
    case StoredType::kByteArray:
      return settings.binary_as_string ? TypeId::kString : TypeId::kBinary;
    case StoredType::kFixedBytes:
      return TypeId::kBinary;
  }
  return std::nullopt;
}

Type integer_of_bits(int bits) {
  if (bits <= 16) return bits == 8 ? TypeId::kByte : TypeId::kShort;
  if (bits <= 64) return bits == 32 ? TypeId::kInt : TypeId::kLong;
  return Type::decimal(20, 0);
}

std::optional<Type> infer_leaf(const LeafType& leaf, const ReadSettings& settings) {
  switch (leaf.annotation) {
    case Annotation::kNone:
    case Annotation::kAlwaysNull:
      return infer_unannotated(leaf, settings);
    case Annotation::kText:
      return TypeId::kString;
    case Annotation::kSigned:
      return integer_of_bits(leaf.precision);
    case Annotation::kUnsigned:
      return integer_of_bits(2 * leaf.precision);
    case Annotation::kDecimal:
      if (leaf.precision > Type::kMaxPrecision) break;
      return Type::decimal(leaf.precision, leaf.scale);
    case Annotation::kDate:
      return TypeId::kDate;
    case Annotation::kTime:
      if (leaf.precision != 6 || leaf.is_utc) break;
      return Type::time(6);
    case Annotation::kTimestamp:
      if (leaf.precision == 9)
        return settings.nanos_as_long ? std::optional<Type>(TypeId::kLong) : std::nullopt;
      return leaf.is_utc || !settings.infer_timestamp_ntz ? TypeId::kTimestamp : TypeId::kTimestampNtz;
    case Annotation::kGeometry:
      return Type::spatial(TypeId::kGeometry, leaf.precision);
    case Annotation::kGeography:
      return Type::spatial(TypeId::kGeography, leaf.precision);
    case Annotation::kOther:
      break;
  }
  return std::nullopt;
}

Type infer_node(const SchemaNode& node, const ReadSettings& settings) {
  if (node.kind == NodeKind::kVariant) return TypeId::kVariant;
  if (node.kind == NodeKind::kUnknownGroup) {
    throw SparkError(
        ErrorKind::kAnalysis, "PARQUET_TYPE_NOT_RECOGNIZED",
        str_cat("The group `", node.name, "` is marked as neither a list nor a map, nor is it a struct."));
  }
  if (node.kind == NodeKind::kList) return Type::array(infer_node(node.children[0], settings));
  if (node.kind == NodeKind::kMap) {
    const std::vector<SchemaNode>& entry = node.children[0].children;
    return Type::map(infer_node(entry[0], settings), infer_node(entry[1], settings));
  }
  if (node.kind == NodeKind::kStruct) return infer_fields(node, settings);
  if (const std::optional<Type> type = infer_leaf(node.type, settings)) return *type;
  throw SparkError(
      ErrorKind::kAnalysis,
      node.type.description.contains("Interval") ? "PARQUET_TYPE_NOT_SUPPORTED" : "PARQUET_TYPE_ILLEGAL",
      str_cat("The column `", node.name,
              "` has a Parquet type that Spark has none for: ", node.type.description, '.'),
      {{"parquetType", node.type.description}});
}
}  // namespace

Rebase rebase_mode(const Options& options, OptionName name) {
  const std::string mode = options.choice(name, {"corrected", "legacy", "exception"});
  if (mode == "corrected") return Rebase::kCorrected;
  return mode == "legacy" ? Rebase::kLegacy : Rebase::kException;
}

int field_id_of(const Field& field) {
  constexpr std::string_view kKey = "parquet.field.id";
  if (!field.metadata.contains(kKey)) return -1;
  simdjson::dom::parser parser;
  simdjson::dom::element member;
  if (parser.parse(field.metadata)[kKey].get(member) != simdjson::SUCCESS) return -1;
  int64_t id = 0;
  if (member.get(id) == simdjson::SUCCESS && id >= 0 && id <= INT32_MAX) return static_cast<int>(id);
  throw SparkError(ErrorKind::kIllegalArgument, "_LEGACY_ERROR_TEMP_3166",
                   str_cat("The field id of `", field.name, "` must be an int that is not negative."));
}

Type infer_fields(const SchemaNode& group, const ReadSettings& settings) {
  std::vector<Field> fields;
  fields.reserve(group.children.size());
  for (const SchemaNode& child : group.children)
    fields.push_back({.name = child.name, .type = infer_node(child, settings)});
  return Type::structure(std::move(fields));
}

Schema infer_schema(const FileSchema& file, const ReadSettings& settings) {
  // Only Spark's own note tells an interval from an integer, and it holds the fields' metadata.
  if (const auto note = file.properties.find(kSparkSchemaKey); note != file.properties.end()) {
    try {
      if (const Type type = type_from_json(note->second); type.is(TypeId::kStruct))
        return type.as_nullable().fields();
    } catch (const SparkError& error) {
      if (error.kind() == ErrorKind::kUnsupportedOperation) throw;  // Spark too passes over a garbled note.
    }
  }
  return infer_node(file.root, settings).fields();
}

ReadSettings settings_for_file(const FileSchema& file, ReadSettings settings) {
  const auto& properties = file.properties;
  if (const auto version = properties.find(kSparkVersionKey); version != properties.end()) {
    const auto rebase = [&](std::string_view corrected_since, std::string_view legacy_key) {
      return version->second < corrected_since || properties.contains(legacy_key) ? Rebase::kLegacy
                                                                                  : Rebase::kCorrected;
    };
    settings.datetime_rebase = rebase("3.0.0", kLegacyDateTimeKey);
    settings.int96_rebase = rebase("3.1.0", kLegacyInt96Key);
  }
  if (const auto zone = properties.find(kTimeZoneKey); zone != properties.end()) {
    settings.legacy_time_zone = zone->second;
  }
  return settings;
}
}  // namespace skiff::parquet
