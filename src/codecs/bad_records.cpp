#include "codecs/bad_records.h"

#include <algorithm>

#include "errors/spark_error.h"

namespace skiff {
std::optional<size_t> find_corrupt_column(const Type& type, const RecordOptions& options) {
  const auto found = std::ranges::find(type.fields(), options.corrupt_column, &Field::name);
  if (!type.is(TypeId::kStruct) || found == type.fields().end()) return std::nullopt;
  if (found->type.is(TypeId::kString)) return found - type.fields().begin();
  throw SparkError(
      ErrorKind::kAnalysis, "INVALID_CORRUPT_RECORD_TYPE",
      str_cat("The column `", options.corrupt_column, "` holds bad records, so it must be a string."));
}

void check_single_variant_column(const Schema& schema, const std::string& name) {
  if (schema.size() == 1 && schema[0].name == name && schema[0].type.is(TypeId::kVariant)) return;
  throw SparkError(ErrorKind::kAnalysis, "INVALID_SINGLE_VARIANT_COLUMN",
                   str_cat("With singleVariantColumn, the schema must be `", name, "` VARIANT alone."));
}

void throw_malformed_record(std::string_view format, std::string_view record,
                            std::string_view sub_condition) {
  constexpr size_t kShownBytes = 200;
  size_t shown = std::min(record.size(), kShownBytes);
  while (shown > 0 && shown < record.size() && (record[shown] & 0xc0) == 0x80) --shown;
  throw SparkError(ErrorKind::kSpark, str_cat("MALFORMED_RECORD_IN_PARSING.", sub_condition),
                   str_cat("A record is not ", format, " of the given schema, and the mode is FAILFAST: ",
                           record.substr(0, shown), shown < record.size() ? "..." : ""));
}
}  // namespace skiff
