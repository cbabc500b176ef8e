#pragma once
#include <functional>
#include <optional>

#include "codecs/json/document.h"
#include "types/datetime_text.h"

namespace skiff {
/// A pattern for dates or times. Where a function is empty, the text is that of a cast.
struct TemporalFormat {
  std::function<std::optional<TimestampText>(std::string_view text)> parse;
  std::function<std::string(int64_t utc_micros, const TimeZone& zone)> format;
};

/// Spark's options for JSON, once they are read.
struct JsonOptions {
  JsonSyntax syntax;
  const TimeZone* zone = &TimeZone::utc();
  int64_t now_micros = 0;  ///< For a timestamp that is only a time of day.
  TemporalFormat date;
  TemporalFormat time;
  TemporalFormat timestamp;
  TemporalFormat timestamp_ntz;

  // For reading.
  bool fail_fast = false;
  std::string corrupt_column;

  // For writing.
  bool ignore_null_fields = true;
  bool pretty = false;

  // For inferring a type.
  bool primitives_as_string = false;
  bool prefers_decimal = false;
  bool drop_null_fields = false;
};
}  // namespace skiff
