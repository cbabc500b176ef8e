#include "functions/string/number_format.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "types/decimal.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
[[noreturn]] void throw_bad_number_format(std::string_view sub_condition, std::string_view reason) {
  throw SparkError(ErrorKind::kAnalysis, str_cat("INVALID_FORMAT.", sub_condition),
                   str_cat("The number format ", reason, '.'));
}

/// Puts `letter` right after the last character that is not a space.
void append_before_spaces(std::string& out, char letter) {
  out += ' ';
  out[out.find_last_not_of(' ') + 1] = letter;
}

/// A leading sign stays next to the digits.
void append_space(std::string& out) { out.insert(out.find_last_not_of("+-<") + 1, 1, ' '); }

void blank_lone_point(std::string& out) {
  const size_t point = out.find('.');
  if (point != std::string::npos && (point + 1 == out.size() || out[point + 1] == ' ')) out[point] = ' ';
}
}  // namespace

NumberFormat::NumberFormat(std::string_view format) {
  if (format.empty()) throw_bad_number_format("EMPTY", "is empty");
  std::string text = ascii_upper(std::string(format));
  std::ranges::replace(text, 'D', '.');
  std::ranges::replace(text, 'G', ',');
  bool fraction = false;
  for (TextCursor cursor(text); !cursor.done();) {
    const char letter = cursor.rest()[0];
    if (cursor.take("PR")) {
      tokens_.insert(tokens_.begin(), {'<'});
      tokens_.push_back({'>'});
    } else if (cursor.take("MI")) {
      tokens_.push_back({'M'});
    } else if (std::string_view("09,").contains(letter)) {
      Token& token = tokens_.emplace_back('9');
      do {
        const size_t size = std::min(cursor.rest().find_first_not_of("09"), cursor.rest().size());
        token.runs.push_back({static_cast<int>(size), !fraction && cursor.rest().starts_with('0')});
        (fraction ? scale_ : whole_digits_) += static_cast<int>(size);
        cursor.skip(size);
      } while (cursor.take(','));
    } else {
      tokens_.push_back({std::string_view(".$S").contains(letter) ? letter : '?'});
      fraction = fraction || letter == '.';
      cursor.skip(1);
    }
  }
  check_order();
}

void NumberFormat::check_order() const {
  std::string kinds;
  for (const Token& token : tokens_) kinds += token.kind;
  if (!kinds.contains('9')) throw_bad_number_format("WRONG_NUM_DIGIT", "needs a 0 or a 9");
  const size_t point = kinds.find('.');
  if (const size_t dollar = kinds.find('$'); dollar != std::string::npos) {
    if (kinds.find('9') < dollar) throw_bad_number_format("CUR_MUST_BEFORE_DIGIT", "has $ after a digit");
    if (point < dollar) throw_bad_number_format("CUR_MUST_BEFORE_DEC", "has $ after the point");
  }
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (i < point && std::ranges::contains(tokens_[i].runs, 0, &Run::size))
      throw_bad_number_format("CONT_THOUSANDS_SEPS", "needs digits on both sides of each comma");
    if (i > point && tokens_[i].runs.size() > 1)
      throw_bad_number_format("THOUSANDS_SEPS_MUST_BEFORE_DEC", "has a comma after the point");
  }
  for (const char kind : std::string_view(".SM$>")) {
    if (std::ranges::count(kinds, kind) > 1)
      throw_bad_number_format("WRONG_NUM_TOKEN", "may have only one point, S, MI, $ or PR");
  }
  std::string_view rest = kinds;
  for (const std::string_view allowed : {"<", "SM", "$", "9", ".", "9", "$", "SM", ">"}) {
    if (!rest.empty() && allowed.contains(rest[0])) rest.remove_prefix(1);
  }
  if (!rest.empty())
    throw_bad_number_format("UNEXPECTED_TOKEN", "must be like [MI|S] [$] [0|9|G|,]* [.|D] [0|9]* [PR|MI|S]");
}

bool NumberFormat::read_runs(const Token& token, std::string_view& text, Int128& value, int& digits) {
  const std::string_view mine = text.substr(0, text.find_first_not_of("0123456789, \t\n\v\f\r"));
  text.remove_prefix(mine.size());
  const auto commas = static_cast<size_t>(std::ranges::count(mine, ','));
  if (commas >= token.runs.size()) return false;
  auto run = token.runs.end() - static_cast<ptrdiff_t>(commas) - 1;
  if (std::any_of(token.runs.begin(), run, [](const Run& skipped) { return skipped.filled; })) return false;
  int size = 0;
  for (const char letter : mine) {
    if (letter == ',') {
      if (run->filled && size != run->size) return false;
      ++run;
      size = 0;
    } else if (is_ascii_digit(letter)) {
      if (++size > run->size) return false;
      value = (value * 10) + (letter - '0');
      ++digits;
    }
  }
  return !run->filled || size == run->size;
}

std::optional<Int128> NumberFormat::parse(std::string_view text) const {
  const auto take = [&](char letter) {
    const bool found = text.starts_with(letter);
    if (found) text.remove_prefix(1);
    return found;
  };
  Int128 value = 0;
  int whole = 0;
  int places = 0;
  bool negative = false;
  bool fraction = false;
  bool opened = false;
  for (const Token& token : tokens_) {
    if (token.kind == '9' && !read_runs(token, text, value, fraction ? places : whole)) return std::nullopt;
    if (token.kind == '$' && !take('$')) return std::nullopt;
    if (token.kind == '.') fraction = take('.');
    if (token.kind == '<') opened = take('<');
    if (token.kind == 'S' && take('+')) continue;
    if ((token.kind == 'S' || token.kind == 'M') && take('-')) negative = !negative;
    if (token.kind == '>' && opened) {
      if (!take('>')) return std::nullopt;
      negative = !negative;
    }
  }
  if (!text.empty() || whole + places == 0 || whole > whole_digits_) return std::nullopt;
  return (negative ? -value : value) * kPowersOfTen[scale_ - places];
}

void NumberFormat::print_runs(const Token& token, std::string_view digits, std::string& out) {
  for (const Run& run : token.runs) {
    if (&run != token.runs.data()) is_ascii_digit(out.back()) ? out.push_back(',') : append_space(out);
    for (const char digit : digits.substr(0, run.size)) {
      if (digit == ' ' && !run.filled) {
        append_space(out);
      } else {
        out += digit == ' ' ? '0' : digit;
      }
    }
    digits.remove_prefix(run.size);
  }
}

void NumberFormat::print(std::string& out, Int128 value, int scale) const {
  const bool negative = value < 0;
  const std::string plain = format_decimal(negative ? -value : value, scale);
  const size_t point = std::min(plain.find('.'), plain.size());
  const size_t first = std::min(plain.find_first_not_of('0'), point);
  std::string whole = plain.substr(first, point - first);
  std::string places = plain.substr(std::min(point + 1, plain.size()));
  places.resize(places.find_last_not_of('0') + 1);
  if (std::ssize(whole) > whole_digits_ || std::ssize(places) > scale_) {
    whole.assign(whole_digits_, '#');
    places.assign(scale_, '#');
  }
  whole.insert(0, whole_digits_ - whole.size(), ' ');
  places.resize(scale_, '0');
  bool fraction = false;
  for (const Token& token : tokens_) {
    if (token.kind == 'S' || token.kind == '>' || (token.kind == 'M' && negative)) blank_lone_point(out);
    if (token.kind == '9') {
      print_runs(token, fraction ? places : whole, out);
    } else if (token.kind == '.') {
      if (out.ends_with(' ')) out.back() = '0';
      out += '.';
      fraction = true;
    } else if (token.kind == '$' || (token.kind == '<' && negative)) {
      out += token.kind;
    } else if (token.kind == 'S' || token.kind == 'M') {
      append_before_spaces(out, negative ? '-' : " +"[token.kind == 'S' ? 1 : 0]);
    } else if (token.kind == '>') {
      append_before_spaces(out, negative ? '>' : ' ');
      if (!negative) out += ' ';
    }
  }
  blank_lone_point(out);
}
}  // namespace skiff
