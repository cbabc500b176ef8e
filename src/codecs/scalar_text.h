#pragma once
#include <charconv>

#include "codecs/record_options.h"
#include "vector/builder.h"

// Single values as the text formats spell them.
namespace skiff {
template <class Slot, class T>
bool append_if_read(VectorBuilder& out, const std::optional<T>& value) {
  if (value) out.append_slot(static_cast<Slot>(*value));
  return value.has_value();
}

/// Digits with an optional sign, and nothing else.
template <class T>
std::optional<T> whole_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

/// Appends `text` as a type that is not nested. False, with nothing appended, if it is not one.
bool append_scalar_text(std::string_view text, const Type& type, const RecordOptions& options,
                        VectorBuilder& out);
/// The text of a boolean, number, date, time or interval. Requires: `options` can format both timestamps.
std::string scalar_text(const Value& value, const RecordOptions& options);

/// Whether the text is a date in the options' pattern, or else exactly as in 2020-01-02.
bool spells_date(std::string_view text, const RecordOptions& options);
bool spells_timestamp(std::string_view text, const RecordOptions& options);
/// Which kind of timestamp the text is inferred as, if any.
std::optional<TypeId> timestamp_type_of(std::string_view text, const RecordOptions& options);
/// The first of a long, decimal, date, timestamp, boolean and string that the text is, for a variant.
Value guess_scalar(std::string_view text, const RecordOptions& options);
}  // namespace skiff
