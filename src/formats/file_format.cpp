#include "formats/file_format.h"

#include <algorithm>
#include <array>

#include "errors/spark_error.h"
#include "formats/parquet/parquet_encoder.h"
#include "formats/parquet/parquet_file.h"

namespace skiff {
namespace {
constexpr std::array kFileFormats{
    FileFormat{.name = "parquet", .make_opener = parquet::make_opener, .make_encoder = parquet::make_encoder},
};
}  // namespace

const FileFormat& file_format(std::string_view name) {
  const std::string lower = ascii_lower(name);
  if (const auto* found = std::ranges::find(kFileFormats, lower, &FileFormat::name);
      found != kFileFormats.end()) {
    return *found;
  }
  constexpr std::array<std::string_view, 8> kSparkFormats{"csv", "json",       "text", "orc",
                                                          "xml", "binaryfile", "jdbc", "noop"};
  if (std::ranges::contains(kSparkFormats, lower)) throw unsupported(str_cat("the ", lower, " format"));
  throw SparkError(ErrorKind::kSpark, "DATA_SOURCE_NOT_FOUND",
                   str_cat("There is no data source named \"", name, "\"."),
                   {{"provider", std::string(name)}});
}

bool same_name(std::string_view left, std::string_view right, bool case_sensitive) {
  return left == right ||
         (!case_sensitive && left.size() == right.size() && ascii_lower(left) == ascii_lower(right));
}
}  // namespace skiff
