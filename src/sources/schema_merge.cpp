#include "sources/schema_merge.h"

#include <algorithm>
#include <set>

#include "errors/spark_error.h"
#include "formats/file_format.h"

namespace skiff {
namespace {
Type merge_types(const Type& left, const Type& right, const std::string& column, bool case_sensitive) {
  if (left == right || right.is(TypeId::kNull)) return left;
  if (left.is(TypeId::kNull)) return right;
  const auto child = [&](size_t i) {
    return merge_types(left.fields()[i].type, right.fields()[i].type, column, case_sensitive);
  };
  if (left.id() == right.id()) {
    if (left.is(TypeId::kStruct))
      return Type::structure(merge_schemas(left.fields(), right.fields(), case_sensitive));
    if (left.is(TypeId::kArray)) return Type::array(child(0));
    if (left.is(TypeId::kMap)) return Type::map(child(0), child(1));
    if (left.is(TypeId::kDecimal) && left.scale() == right.scale())
      return left.precision() > right.precision() ? left : right;
  }
  throw SparkError(
      ErrorKind::kSpark, "CANNOT_MERGE_SCHEMAS",
      str_cat("The column `", column, "` is ", left.sql(), " in one file and ", right.sql(), " in another."));
}
}  // namespace

Schema merge_schemas(Schema left, const Schema& right, bool case_sensitive) {
  if (left == right) return left;
  for (const Field& field : right) {
    const auto known = std::ranges::find_if(
        left, [&](const Field& other) { return same_name(other.name, field.name, case_sensitive); });
    if (known == left.end()) {
      left.push_back(field);
    } else {
      known->type = merge_types(known->type, field.type, field.name, case_sensitive);
    }
  }
  return left;
}

void check_unique_names(const Schema& schema, bool case_sensitive) {
  std::set<std::string> seen;
  for (const Field& field : schema) {
    const std::string name = case_sensitive ? field.name : ascii_lower(field.name);
    if (!seen.insert(name).second) {
      throw SparkError(ErrorKind::kAnalysis, "COLUMN_ALREADY_EXISTS",
                       str_cat("More than one column is named `", name, "`."),
                       {{"columnName", str_cat('`', name, '`')}});
    }
    check_unique_names(field.type.fields(), case_sensitive);
  }
}
}  // namespace skiff
