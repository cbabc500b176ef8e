#include "formats/file_format.h"

#include <algorithm>
#include <array>

#include "errors/spark_error.h"
#include "formats/avro/avro_format.h"
#include "formats/csv/csv_format.h"
#include "formats/image/image_format.h"
#include "formats/json/json_format.h"
#include "formats/orc/orc_format.h"
#include "formats/parquet/parquet_encoder.h"
#include "formats/parquet/parquet_file.h"
#include "formats/text/text_format.h"
#include "formats/xml/xml_format.h"

namespace skiff {
namespace {
constexpr std::array kFileFormats{
    FileFormat{.name = "orc", .make_opener = orc::make_opener, .make_encoder = orc::make_encoder},
    FileFormat{.name = "parquet", .make_opener = parquet::make_opener, .make_encoder = parquet::make_encoder},
    FileFormat{"csv", nullptr, make_csv_encoder, infer_csv_schema, make_csv_opener},
    FileFormat{"json", nullptr, make_json_encoder, infer_json_schema, make_json_opener},
    FileFormat{"xml", nullptr, make_xml_encoder, infer_xml_schema, make_xml_opener},
    FileFormat{"avro", nullptr, make_avro_encoder, infer_avro_schema, make_avro_opener},
    FileFormat{"text", nullptr, make_text_encoder, text_schema, make_text_opener},
    FileFormat{"binaryfile", nullptr, make_binary_file_encoder, binary_file_schema, make_binary_file_opener},
    FileFormat{"image", nullptr, make_image_encoder, image_schema, make_image_opener},
};
}  // namespace

const FileFormat& file_format(std::string_view name) {
  const std::string lower = ascii_lower(name);
  if (const auto* found = std::ranges::find(kFileFormats, lower, &FileFormat::name);
      found != kFileFormats.end()) {
    return *found;
  }
  constexpr std::array<std::string_view, 3> kSparkFormats{"libsvm", "jdbc", "noop"};
  if (std::ranges::contains(kSparkFormats, lower)) throw unsupported(str_cat("the ", lower, " format"));
  throw SparkError(ErrorKind::kSpark, "DATA_SOURCE_NOT_FOUND",
                   str_cat("There is no data source named \"", name, "\"."),
                   {{"provider", std::string(name)}});
}

bool same_name(std::string_view left, std::string_view right, bool case_sensitive) {
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
  };
  return case_sensitive ? left == right : std::ranges::equal(left, right, {}, lower, lower);
}
}  // namespace skiff
