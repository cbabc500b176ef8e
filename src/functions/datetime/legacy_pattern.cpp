#include "functions/datetime/legacy_pattern.h"

#include <algorithm>
#include <array>
#include <span>

#include "errors/spark_error.h"
#include "types/text_cursor.h"
#include "types/type.h"

namespace skiff {
namespace {
using Token = DatetimePattern::Token;

/// In the US a week starts on Sunday, and the first of a year or month is the one with its first day.
int64_t sunday_of(int64_t day) { return day - ((weekday_of(day) + 1) % 7); }
int64_t week_since(int64_t first_day, int64_t day) {
  return ((sunday_of(day) - sunday_of(first_day)) / 7) + 1;
}
int32_t week_year_of(int32_t day) { return civil_from_days(static_cast<int32_t>(sunday_of(day) + 6)).year; }

bool is_number(const Token& token) {
  return token.letter == 'M' || token.letter == 'L'
             ? token.count < 3
             : std::string_view("yYwWDdFuHkKhmsS").contains(token.letter);
}

/// Before 15 October 1582 the same year, month and day are read as a Julian date, which has another weekday.
int32_t hybrid_weekday(int32_t day) {
  const CivilDate date = civil_from_days(day);
  const int64_t year = date.year - (date.month <= 2 ? 1 : 0);
  return weekday_of(
      day + (day < days_from_civil({1582, 10, 5}) ? floor_div(year, 100) - floor_div(year, 400) - 2 : 0));
}

/// The value of a field that prints as a number.
int64_t field_of(char letter, int64_t local_micros) {
  const int32_t day = day_of_micros(local_micros);
  const CivilDate date = civil_from_days(day);
  const int64_t clock = floor_mod(local_micros, kMicrosPerDay);
  const int64_t hour = clock / kMicrosPerHour;
  switch (letter) {
    case 'y':
      return date.year > 0 ? date.year : 1 - date.year;
    case 'Y':
      return std::abs(week_year_of(day));
    case 'M':
    case 'L':
      return date.month;
    case 'w':
      return week_since(days_from_civil({week_year_of(day), 1, 1}), day);
    case 'W':
      return week_since(day - date.day + 1, day);
    case 'D':
      return day_of_year(day);
    case 'd':
      return date.day;
    case 'F':
      return ((date.day - 1) / 7) + 1;
    case 'u':
      return hybrid_weekday(day) + 1;
    case 'a':
      return hour / 12;
    case 'H':
      return hour;
    case 'k':
      return ((hour + 23) % 24) + 1;
    case 'K':
      return hour % 12;
    case 'h':
      return ((hour + 11) % 12) + 1;
    case 'm':
      return clock / kMicrosPerMinute % 60;
    case 's':
      return clock / kMicrosPerSecond % 60;
    default:
      return clock / 1000 % 1000;
  }
}

/// Collects fields, and then checks each against the time that they make, as a strict Calendar does.
class LegacyReader {
 public:
  LegacyReader(std::string_view text, int32_t first_year) : cursor_(text), first_year_(first_year) {}

  bool read(const Token& token, bool before_number) {
    if (token.letter == 0) return cursor_.rest().starts_with(token.literal) && cursor_.take(token.literal);
    const size_t room = cursor_.rest().size();
    while (cursor_.take(' ') || cursor_.take('\t')) {
    }
    if (is_number(token))
      return read_number(
          token, before_number ? token.count - std::min(token.count, room - cursor_.rest().size()) : 10);
    if (token.letter == 'M' || token.letter == 'L')
      return read_name('M', 12, [](int32_t i) { return month_name(i + 1); });
    if (token.letter == 'E') return read_name('u', 7, weekday_name);
    if (token.letter == 'G') return (before_christ_ = cursor_.take("BC")) || cursor_.take("AD");
    if (token.letter != 'a') return read_zone(token);
    field('a') = cursor_.take("PM") ? 1 : 0;
    return field('a') == 1 || cursor_.take("AM");
  }

  std::optional<TimestampText> finish() {
    const auto given = [&](char letter, int64_t otherwise) { return field(letter).value_or(otherwise); };
    const int64_t written_year = given('y', given('Y', 1970));
    if (written_year > 290'000 || given('M', 1) < 1 || given('M', 1) > 12) return std::nullopt;
    const auto year = static_cast<int32_t>(before_christ_ ? 1 - written_year : written_year);
    const int64_t new_year = days_from_civil({year, 1, 1});
    const int64_t first = days_from_civil({year, static_cast<int32_t>(given('M', 1)), 1});
    const int64_t from_sunday = given('u', 7) % 7;
    int64_t day = first + given('d', 1) - 1;
    if (field('Y') && !field('y')) {
      for (const char ignored : {'M', 'd', 'D'}) field(ignored).reset();
    }
    if (field('D') && !field('d')) {
      day = new_year + given('D', 1) - 1;
    } else if (!field('d') && (field('w') || (field('Y') && !field('y')))) {
      day = sunday_of(new_year) + (7 * (given('w', 1) - 1)) + from_sunday;
    } else if (!field('d') && field('W')) {
      day = sunday_of(first) + (7 * (given('W', 1) - 1)) + from_sunday;
    } else if (!field('d') && (field('F') || field('u'))) {
      day = first + floor_mod(sunday_of(first) + from_sunday - first, 7) + (7 * (given('F', 1) - 1));
    }
    const int64_t hour = given('H', given('k', given('K', given('h', 0) % 12) + (12 * given('a', 0))) % 24);
    const auto local = static_cast<int64_t>((Int128{day} * kMicrosPerDay) + (Int128{hour} * kMicrosPerHour) +
                                            (given('m', 0) * kMicrosPerMinute) +
                                            (given('s', 0) * kMicrosPerSecond) + (given('S', 0) * 1000));
    for (char letter = 'A'; letter <= 'z'; ++letter) {
      if (field(letter) && field(letter) != field_of(letter, local)) return std::nullopt;
    }
    return TimestampText{local, zone_};
  }

 private:
  std::optional<int64_t>& field(char letter) { return fields_[letter - 'A']; }

  bool read_number(const Token& token, size_t most_digits) {
    const size_t before = cursor_.rest().size();
    std::optional<int64_t> value = cursor_.number(1, most_digits);
    if (!value) return false;
    if ((token.letter == 'y' || token.letter == 'Y') && token.count <= 2 &&
        before - cursor_.rest().size() == 2)
      value = first_year_ + floor_mod(*value - first_year_, 100);
    field(token.letter == 'L' ? 'M' : token.letter) = value;
    return true;
  }

  bool read_name(char letter, int32_t count, std::string_view (*name_of)(int32_t)) {
    for (int32_t i = 0; i < count; ++i) {
      if (!cursor_.take(name_of(i)) && !cursor_.take(name_of(i).substr(0, 3))) continue;
      field(letter) = i + 1;
      return true;
    }
    return false;
  }

  /// X takes just its own form; z and Z take a name, "GMT+01:00" or "+0100".
  bool read_zone(const Token& token) {
    constexpr size_t kSizes[] = {3, 5, 6};
    const std::string_view rest = cursor_.rest();
    const bool signed_number = rest.starts_with('+') || rest.starts_with('-');
    for (size_t size = std::min<size_t>(rest.size(), 9); size > 0 && !zone_; --size) {
      const bool fits = token.letter == 'X' ? size == (signed_number ? kSizes[token.count - 1] : 1)
                                            : (signed_number ? size == 5 : size > 1);
      if (fits && (zone_ = TimeZone::find(rest.substr(0, size)))) cursor_.skip(size);
    }
    return zone_ != nullptr;
  }

  TextCursor cursor_;
  int32_t first_year_;
  std::array<std::optional<int64_t>, 'z' - 'A' + 1> fields_{};
  bool before_christ_ = false;
  const TimeZone* zone_ = nullptr;
};
}  // namespace

LegacyPattern::LegacyPattern(std::string_view pattern, int32_t this_year) : first_year_(this_year - 80) {
  bool quoted = false;
  bool known = true;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char letter = pattern[i];
    if (letter == '\'' && !pattern.substr(i + 1).starts_with('\'')) {
      quoted = !quoted;
    } else if (!quoted && std::isalpha(static_cast<unsigned char>(letter)) != 0) {
      const size_t count = std::min(pattern.find_first_not_of(letter, i), pattern.size()) - i;
      known = known && std::string_view("GyYMLwWDdFEuaHkKhmsSzZX").contains(letter) &&
              (letter != 'X' || count <= 3);
      tokens_.push_back({letter, count});
      i += count - 1;
    } else {
      tokens_.push_back({0, 1, std::string(1, letter)});
      if (letter == '\'') ++i;
    }
  }
  if (quoted || !known)
    throw SparkError(ErrorKind::kRuntime, "INVALID_DATETIME_PATTERN.WITH_SUGGESTION",
                     str_cat('\'', pattern, "' is not a pattern of the legacy date-time parser."));
}

void LegacyPattern::format(std::string& out, int64_t utc_micros, const TimeZone& zone) const {
  const int64_t local = zone.to_local(utc_micros);
  // java.util.TimeZone gives the years before 1900 today's standard offset.
  const int64_t winter = days_from_civil({2020, 1, 1}) * kMicrosPerDay;
  const int64_t summer = days_from_civil({2020, 7, 1}) * kMicrosPerDay;
  const int64_t standard = zone.offset_at(winter) <= zone.offset_at(summer) ? winter : summer;
  const bool ancient = day_of_micros(utc_micros) < days_from_civil({1900, 1, 1});
  for (const Token& token : tokens_) {
    const size_t name_size = token.count > 3 ? std::string_view::npos : 3;
    if (token.letter == 0) {
      out += token.literal;
    } else if (is_number(token)) {
      const bool short_year = (token.letter == 'y' || token.letter == 'Y') && token.count == 2;
      out += zero_padded(field_of(token.letter, local) % (short_year ? 100 : INT32_MAX), token.count);
    } else if (token.letter == 'M' || token.letter == 'L') {
      out += month_name(static_cast<int32_t>(field_of('M', local))).substr(0, name_size);
    } else if (token.letter == 'E') {
      out += weekday_name(hybrid_weekday(day_of_micros(local))).substr(0, name_size);
    } else {
      // The rest print as they do in the newer patterns.
      const size_t count = token.letter == 'X' || token.letter == 'z' ? std::min<size_t>(token.count, 4) : 1;
      const std::string text =
          DatetimePattern(std::string(count, token.letter), DatetimePattern::Use::kFormat)
              .format(ancient && token.letter != 'G' && token.letter != 'a' ? standard : utc_micros, zone);
      out += token.letter == 'X' && count == 1 ? text.substr(0, 3) : text;
    }
  }
}

std::optional<TimestampText> LegacyPattern::parse(std::string_view text) const {
  LegacyReader reader(text, first_year_);
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (!reader.read(tokens_[i], i + 1 < tokens_.size() && is_number(tokens_[i + 1]))) return std::nullopt;
  }
  return reader.finish();
}
}  // namespace skiff
