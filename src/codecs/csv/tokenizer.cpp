#include "codecs/csv/tokenizer.h"

#include <algorithm>

namespace skiff {
namespace {
bool is_csv_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
}  // namespace

bool CsvTokenizer::at_record_end() const {
  if (rest_.empty() || !line_separator_) return rest_.empty();
  return line_separator_->empty() ? rest_[0] == '\n' || rest_[0] == '\r'
                                  : rest_.starts_with(*line_separator_);
}

size_t CsvTokenizer::next_delimiter() const {
  const std::string& delimiter = options_->delimiter;
  return std::min(delimiter.size() == 1 ? rest_.find(delimiter[0]) : rest_.find(delimiter), rest_.size());
}

void CsvTokenizer::skip_blanks() {
  while (!at_field_end() && is_csv_blank(rest_[0])) rest_.remove_prefix(1);
}

std::string_view CsvTokenizer::take_unquoted() {
  std::string_view text = rest_;
  if (!line_separator_) rest_.remove_prefix(next_delimiter());
  while (!at_field_end()) rest_.remove_prefix(1);
  text.remove_suffix(rest_.size());
  while (options_->trims_trailing && !text.empty() && is_csv_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool CsvTokenizer::read_quoted() {
  const CsvOptions& options = *options_;
  const size_t opening = unescaped_.size();
  unescaped_ += options.quote;
  size_t start = opening + 1;
  for (rest_.remove_prefix(1); !rest_.empty();) {
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    if (letter != 0 && ((letter == options.escape && rest_.starts_with(options.quote)) ||
                        (letter == options.escape_of_escape && rest_.starts_with(options.escape)))) {
      unescaped_ += rest_[0];
      rest_.remove_prefix(1);
      continue;
    }
    if (letter == options.quote) {
      const std::string_view after_quote = rest_;
      skip_blanks();
      if (at_field_end()) break;
      // Of several quotes that end a field, the last closes it.
      const size_t more = options.stray_quote != StrayQuote::kStopAtDelimiter
                              ? 0
                              : std::min(after_quote.find_first_not_of(options.quote), after_quote.size());
      rest_ = after_quote.substr(more);
      if (more > 0 && at_field_end()) {
        unescaped_.append(more, options.quote);
        break;
      }
      rest_ = after_quote;
    }
    unescaped_ += letter;
    if (letter != options.quote || options.stray_quote == StrayQuote::kStopAtClosingQuote) continue;
    if (options.stray_quote == StrayQuote::kRaiseError) return false;
    unescaped_ += take_unquoted();
    if (options.stray_quote == StrayQuote::kSkipValue) {
      fields_.emplace_back(options.null_value);
      return true;
    }
    start = opening;
    break;
  }
  fields_.push_back(std::string_view(start == unescaped_.size() ? options.empty_value : unescaped_)
                        .substr(start == unescaped_.size() ? 0 : start));
  return true;
}

bool CsvTokenizer::split(std::string_view record) {
  rest_ = record;
  line_separator_.reset();
  unescaped_.reserve(record.size());
  return split_rest();
}

size_t CsvTokenizer::measure_record(std::string_view text, std::string_view separator) {
  rest_ = text;
  line_separator_ = separator;
  split_rest();
  while (!at_record_end()) rest_.remove_prefix(1);
  return text.size() - rest_.size();
}

bool CsvTokenizer::split_rest() {
  fields_.clear();
  unescaped_.clear();
  for (;; rest_.remove_prefix(options_->delimiter.size())) {
    if (options_->trims_leading) skip_blanks();
    if (options_->quote != 0 && rest_.starts_with(options_->quote)) {
      if (!read_quoted()) return false;
    } else {
      const std::string_view text = take_unquoted();
      fields_.push_back(text.empty() ? options_->null_value : text);
    }
    if (at_record_end()) return true;
  }
}
}  // namespace skiff
