#include "codecs/csv/encoder.h"
#include "errors/spark_error.h"
#include "formats/csv/csv_format.h"
#include "formats/records/record_file.h"
#include "formats/records/text_encoder.h"
#include "functions/csv/family.h"

namespace skiff {
namespace {
class CsvFileEncoder final : public TextEncoder {
 public:
  CsvFileEncoder(const Schema& schema, const Options& options)
      : TextEncoder('.' + options.text({"extension"}).value_or("csv"), options),
        options_(read_csv_options(options.given(), RecordUse::kWrite, options.settings())),
        separator_(line_separator_option(options)) {
    if (separator_.empty()) separator_ = "\n";
    if (!options.flag({"header"}, false)) return;
    Batch names{.rows = 1};
    for (const Field& field : schema)
      names.columns.push_back(constant_of(Value::of_string(field.name), 1)->base);
    CsvFileEncoder::append_rows(names, header_);
  }

 private:
  std::string head() const override { return header_; }
  void append_rows(const Batch& batch, std::string& out) const override {
    CsvEncoder(options_).encode_lines(batch, separator_, out);
  }

  CsvOptions options_;
  std::string separator_;
  std::string header_;
};
}  // namespace

std::unique_ptr<FileEncoder> make_csv_encoder(const Schema& schema, const Options& options) {
  check_stored_types(schema, "CSV", [](const Type& type) {
    return is_document_type(type) && !type.is_nested() && !type.is(TypeId::kNull) &&
           !type.is(TypeId::kVariant);
  });
  const std::string extension = ascii_lower(options.text({"extension"}).value_or("csv"));
  if (extension.size() != 3 ||
      extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos) {
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_PARAMETER_VALUE.EXTENSION",
                     "The option extension must be three letters.");
  }
  return std::make_unique<CsvFileEncoder>(schema, options);
}
}  // namespace skiff
