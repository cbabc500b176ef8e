#pragma once
#include <functional>
#include <optional>

#include "types/datetime_text.h"

namespace skiff {
/// A pattern for dates or times. Where a function is empty, the text is that of a cast.
struct TemporalFormat {
  std::function<std::optional<TimestampText>(std::string_view text)> parse;
  std::function<std::string(int64_t utc_micros, const TimeZone& zone)> format;
  bool is_given = false;  ///< By the user.
};

/// The options that JSON, CSV and XML share, once they are read.
struct RecordOptions {
  const TimeZone* zone = &TimeZone::utc();
  int64_t now_micros = 0;  ///< For a timestamp that is only a time of day.
  TemporalFormat date;
  TemporalFormat time;
  TemporalFormat timestamp;
  TemporalFormat timestamp_ntz;

  // For reading.
  bool fail_fast = false;
  bool drops_malformed = false;
  bool prefers_ntz = false;  ///< Whether a timestamp without a zone is inferred as one.
  std::string corrupt_column;
};
}  // namespace skiff
