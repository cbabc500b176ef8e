#include "codecs/scalar_spelling.h"

#include <charconv>
#include <cmath>

#include "codecs/scalar_text.h"

// Each `put` writes at `next` and returns the end, or null for a value that it leaves to `scalar_text`.
namespace skiff {
namespace {
constexpr size_t kRoom = 48;

char* put_digits(char* next, uint64_t value, int digits) {
  for (int i = digits - 1; i >= 0; --i, value /= 10) next[i] = static_cast<char>('0' + (value % 10));
  return next + digits;
}

char* put_marked(char* next, char mark, uint64_t value, int digits) {
  *next = mark;
  return put_digits(next + 1, value, digits);
}

template <class Real>
char* put_real(char* next, Real value) {
  if (value != 0 && !(std::abs(value) >= Real(1e-3) && std::abs(value) < Real(1e7))) return nullptr;
  char* end = std::to_chars(next, next + kRoom, value, std::chars_format::fixed).ptr;
  return value == std::trunc(value) ? put_marked(end, '.', 0, 1) : end;
}

char* put_decimal(char* next, int64_t value, int scale) {
  constexpr uint64_t kUnits[] = {1, 10, 100, 1000, 10'000, 100'000, 1'000'000};
  if (scale >= std::ssize(kUnits)) return nullptr;  // Small values then have an exponent.
  if (value < 0) *next++ = '-';
  const uint64_t size = value < 0 ? 0 - static_cast<uint64_t>(value) : value;
  next = std::to_chars(next, next + 20, size / kUnits[scale]).ptr;
  return scale == 0 ? next : put_marked(next, '.', size % kUnits[scale], scale);
}

char* put_date(char* next, int32_t days) {
  const CivilDate date = civil_from_days(days);
  if (date.year < 1 || date.year > 9999) return nullptr;
  return put_marked(put_marked(put_digits(next, date.year, 4), '-', date.month, 2), '-', date.day, 2);
}

char* put_timestamp(char* next, int64_t micros, const TimeZone* zone) {
  const int32_t offset = zone ? zone->offset_at(micros) : 0;
  if (zone) micros = zone->to_local(micros);
  next = put_date(next, day_of_micros(micros));
  if (next == nullptr || offset % 60 != 0) return nullptr;
  const int64_t millis = floor_mod(micros, kMicrosPerDay) / 1000;
  next = put_marked(put_marked(next, 'T', millis / 3'600'000, 2), ':', millis / 60'000 % 60, 2);
  next = put_marked(put_marked(next, ':', millis / 1000 % 60, 2), '.', millis % 1000, 3);
  if (!zone) return next;
  if (offset == 0) return put_marked(next, 'Z', 0, 0);
  const int32_t minutes = std::abs(offset) / 60;
  return put_marked(put_marked(next, offset < 0 ? '-' : '+', minutes / 60, 2), ':', minutes % 60, 2);
}

char* put_scalar(char* next, const Vector& flat, RowIndex row, const RecordOptions& options) {
  using enum TypeId;
  switch (flat.type.id()) {
    case kBoolean: {
      const std::string_view word = flat.data<int8_t>()[row] != 0 ? "true" : "false";
      return next + word.copy(next, kRoom);
    }
    case kInt:
      return std::to_chars(next, next + kRoom, flat.data<int32_t>()[row]).ptr;
    case kLong:
      return std::to_chars(next, next + kRoom, flat.data<int64_t>()[row]).ptr;
    case kFloat:
      return put_real(next, flat.data<float>()[row]);
    case kDouble:
      return put_real(next, flat.data<double>()[row]);
    case kDecimal:
      return flat.physical == Physical::kInt64
                 ? put_decimal(next, flat.data<int64_t>()[row], flat.type.scale())
                 : nullptr;
    case kDate:
      return options.date.format ? nullptr : put_date(next, flat.data<int32_t>()[row]);
    case kTimestamp:
      return options.timestamp.is_given ? nullptr
                                        : put_timestamp(next, flat.data<int64_t>()[row], options.zone);
    case kTimestampNtz:
      return options.timestamp_ntz.is_given ? nullptr
                                            : put_timestamp(next, flat.data<int64_t>()[row], nullptr);
    default:
      return nullptr;
  }
}
}  // namespace

void spell_scalar(const Vector& flat, RowIndex row, const RecordOptions& options, std::string& out) {
  char text[kRoom];
  if (const char* end = put_scalar(text, flat, row, options)) {
    out.append(text, end - text);
  } else {
    out += scalar_text(value_at(flat, row), options);
  }
}
}  // namespace skiff
