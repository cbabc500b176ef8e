#include "types/time_zone.h"

#include <unicode/basictz.h>
#include <unicode/locid.h>
#include <unicode/tzrule.h>
#include <unicode/tztrans.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "errors/spark_error.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
constexpr int kSpanBits = 24;  // About half a year.
/// Rules repeat with the calendar, so the table ends one cycle after the last irregular year.
constexpr int64_t kCycleSeconds = kDaysPer400Years * kSecondsPerDay;
constexpr int64_t kTableEnd = days_from_civil({2500, 1, 1}) * kSecondsPerDay;

/// Java's three-letter names, where ICU reads them otherwise.
constexpr std::pair<std::string_view, std::string_view> kShortNames[] = {
    {"EST", "-05:00"}, {"MST", "-07:00"}, {"HST", "-10:00"}};

/// "+h", "+hh", "+hhmm", "+hh:mm", "+hhmmss" or "+hh:mm:ss".
std::optional<int32_t> parse_offset(std::string_view text) {
  TextCursor cursor(text);
  const bool negative = cursor.take('-');
  if (!negative && !cursor.take('+')) return std::nullopt;
  const bool colons = text.contains(':');
  int64_t seconds = 0;
  for (const int unit : {3600, 60, 1}) {
    if (unit != 3600 && (cursor.done() || (colons && !cursor.take(':')))) break;
    const auto part = cursor.number(unit != 1 && (colons || text.size() == 2) ? 1 : 2, 2);
    if (!part || *part > 59) return std::nullopt;
    seconds += *part * unit;
  }
  if (!cursor.done() || seconds > int64_t{18} * 3600) return std::nullopt;
  return static_cast<int32_t>(negative ? -seconds : seconds);
}

std::string offset_text(int32_t offset) {
  const int32_t size = std::abs(offset);
  return str_cat(offset < 0 ? '-' : '+', zero_padded(size / 3600, 2), ':', zero_padded(size / 60 % 60, 2),
                 size % 60 == 0 ? "" : ':' + zero_padded(size % 60, 2));
}

std::unique_ptr<icu::TimeZone> open_region(const std::string& region) {
  return std::unique_ptr<icu::TimeZone>(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(region)));
}
}  // namespace

const TimeZone* TimeZone::find(std::string_view name) {
  for (const auto& [short_name, offset] : kShortNames) {
    if (name == short_name) name = offset;
  }
  std::string key(name);
  std::optional<int32_t> offset;
  if (name == "Z") offset = 0;
  for (const std::string_view prefix : {"UTC", "GMT", "UT", ""}) {
    if (offset || !name.starts_with(prefix)) continue;
    offset = name == prefix && !name.empty() ? 0 : parse_offset(name.substr(prefix.size()));
    if (offset)
      key = *offset == 0 ? str_cat(prefix, prefix.empty() ? "Z" : "") : str_cat(prefix, offset_text(*offset));
  }

  static std::mutex mutex;
  static std::map<std::string, TimeZone> zones;
  const std::scoped_lock lock(mutex);
  if (const auto known = zones.find(key); known != zones.end()) return &known->second;
  TimeZone zone(key, offset.value_or(0));
  if (!offset && !zone.load_region(key)) return nullptr;
  return &zones.emplace(key, std::move(zone)).first->second;
}

const TimeZone& TimeZone::named(std::string_view name) {
  if (const TimeZone* zone = find(name)) return *zone;
  throw SparkError(
      ErrorKind::kDateTime, "INVALID_TIMEZONE",
      str_cat("The time zone '", name,
              "' is neither a region such as 'Europe/Oslo' nor an offset from -18:00 to +18:00."),
      {{"timeZone", std::string(name)}});
}

const TimeZone& TimeZone::utc() {
  static const TimeZone& zone = named("UTC");
  return zone;
}

bool TimeZone::load_region(const std::string& region) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString canonical;
  UBool listed = 0;
  icu::TimeZone::getCanonicalID(icu::UnicodeString::fromUTF8(region), canonical, listed, status);
  if (U_FAILURE(status) != 0 || listed == 0) return false;
  const auto opened = open_region(region);
  const auto& rules = dynamic_cast<const icu::BasicTimeZone&>(*opened);
  const auto seconds_of = [](const icu::TimeZoneRule* rule) {
    return (rule->getRawOffset() + rule->getDSTSavings()) / 1000;
  };
  offsets_[0] = rules.getRawOffset() / 1000;
  icu::TimeZoneTransition change;
  for (UDate time = -1e14; rules.getNextTransition(time, 0, change) != 0; time = change.getTime()) {
    const auto second = static_cast<int64_t>(change.getTime() / 1000);
    if (second >= kTableEnd) break;
    if (changes_.empty()) offsets_[0] = seconds_of(change.getFrom());
    changes_.push_back(second);
    offsets_.push_back(seconds_of(change.getTo()));
  }
  for (size_t i = 0; i < changes_.size(); ++i)
    index_.resize(((changes_[i] - changes_[0]) >> kSpanBits) + 1, static_cast<uint16_t>(i));
  return true;
}

int32_t TimeZone::search(int64_t utc_seconds) const {
  if (utc_seconds >= kTableEnd)
    utc_seconds = kTableEnd - kCycleSeconds + ((utc_seconds - kTableEnd) % kCycleSeconds);
  if (utc_seconds < changes_[0]) return offsets_[0];
  if (utc_seconds >= changes_.back()) return offsets_.back();
  size_t passed = index_[(utc_seconds - changes_[0]) >> kSpanBits];
  while (changes_[passed] <= utc_seconds) ++passed;
  return offsets_[passed];
}

int32_t TimeZone::offset_of_local(int64_t local_micros) const {
  const int64_t local = floor_div(local_micros, kMicrosPerSecond);
  const int32_t before = search(local - kSecondsPerDay);
  if (search(local - before) == before) return before;
  const int32_t after = search(local + kSecondsPerDay);
  return search(local - after) == after ? after : before;
}

int64_t TimeZone::to_utc_like(int64_t local_micros, int64_t instant) const {
  const int32_t offset = offset_at(instant);
  const int64_t kept = shifted(local_micros, -offset);
  return offset_at(kept) == offset ? kept : to_utc(local_micros);
}

std::string TimeZone::display_name(int64_t utc_micros, bool full) const {
  if (name_ == "Z" || (changes_.empty() && name_.contains(':'))) return name_;
  const auto rules = open_region(name_);
  UErrorCode status = U_ZERO_ERROR;
  int32_t standard = 0;
  int32_t saving = 0;
  rules->getOffset(static_cast<UDate>(floor_div(utc_micros, 1000)), 0, standard, saving, status);
  icu::UnicodeString name;
  rules->getDisplayName(static_cast<UBool>(saving != 0), full ? icu::TimeZone::LONG : icu::TimeZone::SHORT,
                        icu::Locale("en_US"), name);
  std::string text;
  return name.toUTF8String(text);
}
}  // namespace skiff
