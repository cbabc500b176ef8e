#include "functions/datetime/pattern.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "errors/spark_error.h"
#include "types/decimal.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
using Token = DatetimePattern::Token;

/// The longest run of a letter that Spark takes; 0 for a letter that it does not know.
size_t longest_run(char letter) {
  constexpr std::pair<std::string_view, size_t> kRuns[] = {
      {"aF", 1}, {"dHhKkmsV", 2}, {"D", 3}, {"GMLEQqzO", 4}, {"XxZ", 5}, {"y", 6}, {"S", 9}};
  for (const auto& [letters, run] : kRuns) {
    if (letters.contains(letter)) return run;
  }
  return 0;
}

void check_token(const Token& token, std::string_view pattern, DatetimePattern::Use use) {
  const auto fail = [&](ErrorKind kind, std::string_view condition, std::string_view reason) {
    return SparkError(
        kind, condition,
        str_cat("The date-time pattern '", pattern, "' is not valid: '", token.letter, "' ", reason, '.'));
  };
  if (token.letter == 'e' || token.letter == 'c')
    throw fail(ErrorKind::kUpgrade, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN",
               "is week-based; use `extract`");
  if (std::string_view("YWwu").contains(token.letter))
    throw fail(ErrorKind::kUpgrade, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION",
               "is week-based; use `extract`");
  if (use == DatetimePattern::Use::kParse && std::string_view("EFqQ").contains(token.letter))
    throw fail(ErrorKind::kUpgrade, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION",
               "can be printed but not parsed");
  if (std::string_view("ABnNp").contains(token.letter))
    throw fail(ErrorKind::kIllegalArgument, "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", "is not allowed");
  if (token.count > 4 && (token.letter == 'Q' || token.letter == 'q'))
    throw fail(ErrorKind::kIllegalArgument, "INVALID_DATETIME_PATTERN.LENGTH", "is repeated too often");
  if (std::string_view("VOXx").contains(token.letter) &&
      (token.count > longest_run(token.letter) || (token.letter == 'V' && token.count == 1) ||
       (token.letter == 'O' && token.count % 3 != 1)))
    throw fail(ErrorKind::kRuntime, "INVALID_DATETIME_PATTERN.WITH_SUGGESTION",
               "cannot stand this many times");
  if (longest_run(token.letter) == 0)
    throw fail(ErrorKind::kRuntime, "INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "is not a pattern letter");
  if (token.count > longest_run(token.letter))
    throw fail(ErrorKind::kUpgrade, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION",
               "is repeated too often");
}

std::string_view by_length(std::string_view name, size_t count) {
  return count == 4 ? name : name.substr(0, 3);
}

std::string offset_text(const Token& token, int32_t offset) {
  const bool prefixed = token.letter == 'O' || (token.letter == 'Z' && token.count == 4);
  if (offset == 0 && prefixed) return "GMT";
  if (offset == 0 && (token.letter == 'X' || (token.letter == 'Z' && token.count == 5))) return "Z";
  const size_t form = token.letter == 'Z' && token.count < 4 ? 2 : token.count;
  const std::string_view colon = prefixed || form == 3 || form == 5 ? ":" : "";
  const int32_t size = std::abs(offset);
  std::string text = str_cat(prefixed ? "GMT" : "", offset < 0 ? '-' : '+',
                             zero_padded(size / 3600, prefixed && form == 1 ? 1 : 2));
  if (form > 1 || size / 60 % 60 != 0) text += str_cat(colon, zero_padded(size / 60 % 60, 2));
  if ((form > 3 || prefixed) && size % 60 != 0) text += str_cat(colon, zero_padded(size % 60, 2));
  return text;
}

struct Moment {
  int64_t utc_micros;
  const TimeZone& zone;
  int32_t day;
  CivilDate date;
  int64_t clock;  ///< Microseconds since midnight.
  bool has_era;
};

std::string year_text(const Token& token, const Moment& moment) {
  const int32_t year = moment.has_era && moment.date.year < 1 ? 1 - moment.date.year : moment.date.year;
  if (token.count == 2) return zero_padded(std::abs(year) % 100, 2);
  const std::string digits = zero_padded(std::abs(year), token.count);
  if (year < 0) return '-' + digits;
  return token.count >= 4 && digits.size() > token.count ? '+' + digits : digits;
}

std::string token_text(const Token& token, const Moment& moment) {
  const auto number = [&](int64_t value) { return zero_padded(value, token.count); };
  const int64_t hour = moment.clock / kMicrosPerHour;
  const int32_t quarter = (moment.date.month + 2) / 3;
  switch (token.letter) {
    case 'G':
      if (token.count == 4) return moment.date.year > 0 ? "Anno Domini" : "Before Christ";
      return moment.date.year > 0 ? "AD" : "BC";
    case 'y':
      return year_text(token, moment);
    case 'Q':
    case 'q':
      if (token.count < 4) return token.count == 3 ? str_cat('Q', quarter) : number(quarter);
      return str_cat(quarter, std::string_view("stndrdth").substr(size_t{2} * (quarter - 1), 2), " quarter");
    case 'M':
    case 'L':
      return token.count < 3 ? number(moment.date.month)
                             : std::string(by_length(month_name(moment.date.month), token.count));
    case 'd':
      return number(moment.date.day);
    case 'D':
      return number(day_of_year(moment.day));
    case 'E':
      return std::string(by_length(weekday_name(weekday_of(moment.day)), token.count));
    case 'F':
      return number(((moment.date.day - 1) % 7) + 1);
    case 'a':
      return hour < 12 ? "AM" : "PM";
    case 'H':
      return number(hour);
    case 'k':
      return number(((hour + 23) % 24) + 1);
    case 'K':
      return number(hour % 12);
    case 'h':
      return number(((hour + 11) % 12) + 1);
    case 'm':
      return number(moment.clock / kMicrosPerMinute % 60);
    case 's':
      return number(moment.clock / kMicrosPerSecond % 60);
    case 'S':
      return zero_padded(moment.clock % kMicrosPerSecond * 1000, 9).substr(0, token.count);
    case 'V':
      return moment.zone.name();
    case 'z':
      return moment.zone.display_name(moment.utc_micros, token.count == 4);
    case 'O':
    case 'X':
    case 'x':
    case 'Z':
      return offset_text(token, moment.zone.offset_at(moment.utc_micros));
    default:
      return token.literal;
  }
}

/// The letters that stand for pairs of digits in a pattern's layout, after the two of a year.
constexpr std::string_view kPairLetters = "MdHms";

/// The fields read so far. It is copied to try an optional section.
class PatternReader {
 public:
  explicit PatternReader(std::string_view text) : cursor_(text) {}

  /// Reads up to the end of the tokens or of the open section, and leaves `tokens` there.
  bool read(std::span<const Token>& tokens) {
    bool matched = true;
    while (!tokens.empty() && tokens[0].letter != ']') {
      const Token& token = tokens[0];
      tokens = tokens.subspan(1);
      if (token.letter != '[') {
        matched = matched && read_token(token, tokens);
        continue;
      }
      if (PatternReader attempt = *this; attempt.read(tokens)) *this = attempt;
      if (!tokens.empty()) tokens = tokens.subspan(1);
    }
    return matched;
  }

  std::optional<TimestampText> finish() const {
    const auto year = static_cast<int32_t>(before_christ_ ? 1 - year_.value_or(1970) : year_.value_or(1970));
    CivilDate date{year, static_cast<int32_t>(month_.value_or(1)), static_cast<int32_t>(day_.value_or(1))};
    if (day_of_year_)
      date = civil_from_days(static_cast<int32_t>(days_from_civil({year, 1, 1}) + *day_of_year_ - 1));
    const bool agrees =
        date.year == year && date.month == month_.value_or(date.month) && date.day == day_.value_or(date.day);
    if (!cursor_.done() || !agrees || !is_valid_date(date)) return std::nullopt;
    const int64_t day = days_from_civil(date);
    if (full_hour_ && afternoon_ && *afternoon_ != (hour_ >= 12)) return std::nullopt;
    const int64_t hour = !full_hour_ && afternoon_.value_or(false) ? hour_ + 12 : hour_;
    const Int128 micros = (Int128{day} * kMicrosPerDay) + (hour * kMicrosPerHour) +
                          (minute_.value_or(0) * kMicrosPerMinute) +
                          (second_.value_or(0) * kMicrosPerSecond) + (nanos_.value_or(0) / 1000);
    if (micros != static_cast<int64_t>(micros)) return std::nullopt;
    return TimestampText{static_cast<int64_t>(micros), zone_};
  }

 private:
  using Number = std::optional<int64_t>;

  /// A field that the pattern has twice must have one value.
  static bool settle(Number& field, int64_t value) {
    return std::exchange(field, value).value_or(value) == value;
  }

  /// A field of variable width leaves the digits that the fields right after it need.
  bool read_number(const Token& token, std::span<const Token> following, int64_t low, int64_t high,
                   Number& field) {
    const bool variable = token.count == 1 || (token.letter == 'D' && token.count == 2);
    const auto value = cursor_.number(
        token.count, variable ? std::clamp<size_t>(spare_digits(following), token.count, 9) : token.count);
    return value && *value >= low && *value <= high && settle(field, *value);
  }

  size_t spare_digits(std::span<const Token> following) const {
    size_t available = std::min(cursor_.rest().find_first_not_of("0123456789"), cursor_.rest().size());
    for (const Token& next : following) {
      if (!std::string_view("yMdDHhKkmsS").contains(next.letter) || (next.letter == 'M' && next.count > 2))
        break;
      available -= std::min(available, next.count);
    }
    return available;
  }

  bool read_year(const Token& token, std::span<const Token> following) {
    const bool has_sign =
        token.count != 2 && (cursor_.rest().starts_with('-') || cursor_.rest().starts_with('+'));
    const int sign = has_sign ? cursor_.sign() : 1;
    Number digits;
    if (!read_number(has_sign ? Token{'y', 1} : token, following, 0, 999'999, digits)) return false;
    return settle(year_, (digits.value_or(0) * sign) + (token.count == 2 ? 2000 : 0));
  }

  bool read_month_name(size_t count) {
    for (int32_t month = 1; month <= 12; ++month) {
      if (cursor_.take(by_length(month_name(month), count))) return settle(month_, month);
    }
    return false;
  }

  /// Takes the longest text that names a zone in the token's form.
  bool read_zone(const Token& token) {
    constexpr size_t kLongestName = 40;
    const bool named = token.letter == 'V' || token.letter == 'z';
    for (size_t size = std::min(cursor_.rest().size(), kLongestName); size > 0; --size) {
      const std::string_view name = cursor_.rest().substr(0, size);
      if (!named && name.find_first_not_of("+-:0123456789GMTZ") != std::string_view::npos) continue;
      const TimeZone* zone = TimeZone::find(name);
      if (!zone) continue;
      const int32_t offset = zone->offset_at(0);
      // Zero may also be spelled with digits, as the pattern would spell a whole hour.
      std::string digits = offset_text(token, offset == 0 ? 3600 : offset);
      if (offset == 0) std::ranges::replace(digits, '1', '0');
      if (!named && name != digits && name != offset_text(token, offset)) continue;
      zone_ = zone;
      cursor_.skip(size);
      return true;
    }
    return false;
  }

  bool read_hour(const Token& token, std::span<const Token> following) {
    full_hour_ = token.letter == 'H' || token.letter == 'k';
    const int64_t span = full_hour_ ? 24 : 12;
    const int64_t first = token.letter == 'H' || token.letter == 'K' ? 0 : 1;
    Number hour;
    const bool valid = read_number(token, following, first, first + span - 1, hour);
    hour_ = hour.value_or(0) % span;
    return valid;
  }

  bool read_token(const Token& token, std::span<const Token> following) {
    switch (token.letter) {
      case 0:
        return cursor_.take(token.literal);
      case 'G':
        before_christ_ = cursor_.take(token.count == 4 ? "Before Christ" : "BC");
        return before_christ_ || cursor_.take(token.count == 4 ? "Anno Domini" : "AD");
      case 'y':
        return read_year(token, following);
      case 'M':
      case 'L':
        return token.count > 2 ? read_month_name(token.count) : read_number(token, following, 1, 12, month_);
      case 'd':
        return read_number(token, following, 1, 31, day_);
      case 'D':
        return read_number(token, following, 1, 366, day_of_year_);
      case 'a':
        afternoon_ = cursor_.take("PM");
        return *afternoon_ || cursor_.take("AM");
      case 'H':
      case 'h':
      case 'K':
      case 'k':
        return read_hour(token, following);
      case 'm':
        return read_number(token, following, 0, 59, minute_);
      case 's':
        return read_number(token, following, 0, 59, second_);
      case 'S': {
        const size_t before = cursor_.rest().size();
        const auto digits = cursor_.number(1, token.count);
        return digits && settle(nanos_, *digits * static_cast<int64_t>(
                                                      kPowersOfTen[9 - (before - cursor_.rest().size())]));
      }
      default:
        return read_zone(token);
    }
  }

  TextCursor cursor_;
  Number year_;
  Number month_;
  Number day_;
  Number day_of_year_;
  int64_t hour_ = 0;
  Number minute_;
  Number second_;
  Number nanos_;
  bool before_christ_ = false;
  bool full_hour_ = false;
  std::optional<bool> afternoon_;
  const TimeZone* zone_ = nullptr;
};
}  // namespace

DatetimePattern::DatetimePattern(std::string_view pattern, Use use) : text_(pattern) {
  constexpr int kMaxDepth = 64;
  bool quoted = false;
  int depth = 0;
  for (size_t i = 0; i < pattern.size() && depth >= 0 && depth < kMaxDepth; ++i) {
    const char letter = pattern[i];
    if (letter == '\'' && !pattern.substr(i + 1).starts_with('\'')) {
      quoted = !quoted;
    } else if (!quoted && std::isalpha(static_cast<unsigned char>(letter)) != 0) {
      tokens_.push_back({letter, std::min(pattern.find_first_not_of(letter, i), pattern.size()) - i});
      check_token(tokens_.back(), pattern, use);
      i += tokens_.back().count - 1;
    } else if (!quoted && (letter == '[' || letter == ']')) {
      tokens_.push_back({letter, 1});
      depth += letter == '[' ? 1 : -1;
    } else {
      tokens_.push_back({0, 1, std::string(1, letter)});
      if (letter == '\'') ++i;
    }
  }
  if (quoted || depth < 0 || depth == kMaxDepth) {
    throw SparkError(
        ErrorKind::kRuntime, "INVALID_DATETIME_PATTERN.WITH_SUGGESTION",
        str_cat("The quotes or brackets of the date-time pattern '", pattern, "' do not pair up."));
  }
  if (!std::ranges::all_of(tokens_, [&](const Token& token) { return add_to_layout(token); }))
    layout_.clear();
}

bool DatetimePattern::add_to_layout(const Token& token) {
  const auto add_pair = [&](size_t field) {
    pairs_.emplace_back(layout_.size(), field);
    layout_ += "00";
    return true;
  };
  layout_ += token.literal;
  if (token.letter == 'y' && token.count == 4) return add_pair(0) && add_pair(1);
  const size_t field = kPairLetters.find(token.letter);
  return token.letter == 0 || (token.count == 2 && field != std::string_view::npos && add_pair(field + 2));
}

std::string DatetimePattern::format(int64_t utc_micros, const TimeZone& zone) const {
  std::string text;
  append(text, utc_micros, zone);
  return text;
}

void DatetimePattern::append(std::string& out, int64_t utc_micros, const TimeZone& zone) const {
  const int64_t local = zone.to_local(utc_micros);
  const int32_t day = day_of_micros(local);
  const CivilDate date = civil_from_days(day);
  const int64_t clock = floor_mod(local, kMicrosPerDay);
  if (layout_.empty() || date.year <= 0 || date.year >= 10'000) {
    const Moment moment{utc_micros, zone,  day,
                        date,       clock, std::ranges::contains(tokens_, 'G', &Token::letter)};
    for (const Token& token : tokens_) out += token_text(token, moment);
    return;
  }
  static constexpr auto kDigits = [] {
    std::array<std::array<char, 2>, 100> digits{};
    for (int i = 0; i < 100; ++i)
      digits[i] = {static_cast<char>('0' + (i / 10)), static_cast<char>('0' + (i % 10))};
    return digits;
  }();
  const auto seconds = static_cast<int32_t>(clock / kMicrosPerSecond);
  const int32_t fields[] = {date.year / 100, date.year % 100,   date.month,  date.day,
                            seconds / 3600,  seconds / 60 % 60, seconds % 60};
  out += layout_;
  char* text = out.data() + out.size() - layout_.size();
  for (const auto& [place, field] : pairs_) std::memcpy(text + place, kDigits[fields[field]].data(), 2);
}

std::optional<TimestampText> DatetimePattern::parse(std::string_view text) const {
  PatternReader reader(text);
  std::span<const Token> tokens = tokens_;
  return reader.read(tokens) ? reader.finish() : std::nullopt;
}

std::string_view month_name(int32_t month) {
  constexpr std::string_view kNames[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
  return kNames[month - 1];
}

std::string_view weekday_name(int32_t weekday) {
  constexpr std::string_view kNames[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                         "Friday", "Saturday", "Sunday"};
  return kNames[weekday];
}
}  // namespace skiff
