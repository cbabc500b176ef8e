#pragma once
#include "codecs/record_options.h"
#include "types/binary_text.h"

namespace skiff {
/// What becomes of a quote inside a quoted field that neither is escaped nor ends the field.
enum class StrayQuote : uint8_t { kStopAtDelimiter, kStopAtClosingQuote, kSkipValue, kRaiseError };

/// Spark's options for CSV records, once they are read. The character 0 stands for none.
struct CsvOptions : RecordOptions {
  std::string delimiter = ",";
  char quote = '"';
  char escape = '\\';
  char escape_of_escape = '\\';
  char comment = 0;
  bool trims_leading = false;
  bool trims_trailing = false;
  std::string null_value;
  std::string empty_value;

  // For reading.
  StrayQuote stray_quote = StrayQuote::kStopAtDelimiter;
  std::string nan_value = "NaN";
  std::string positive_infinity = "Inf";
  std::string negative_infinity = "-Inf";
  bool prefers_date = true;
  bool dates_are_timestamps = true;  ///< Whether what the patterns read as a date is a timestamp too.
  size_t max_columns = 20'480;
  size_t max_field_letters = SIZE_MAX;

  // For writing.
  bool quotes_all = false;
  bool escapes_quotes = true;
  BinaryStyle binary_style = BinaryStyle::kHexDiscrete;
};
}  // namespace skiff
