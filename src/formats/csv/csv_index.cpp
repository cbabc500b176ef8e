#include "formats/csv/csv_index.h"

#include <algorithm>
#include <bit>

#include "codecs/byte_masks.h"

namespace skiff {
CsvIndex::CsvIndex(const CsvOptions& options, std::string line_separator, bool multi_line)
    : options_(&options),
      separator_(std::move(line_separator)),
      multi_line_(multi_line),
      has_simple_syntax_(options.delimiter.size() == 1 && separator_.size() <= 1 && !options.trims_leading &&
                         !options.trims_trailing && options.delimiter[0] != options.quote),
      tokenizer_(options) {}

inline void CsvIndex::add_record(size_t begin, size_t end, uint32_t first_field, uint32_t fields) {
  if (begin == end || (text_[begin] == options_->comment && options_->comment != 0)) return;
  const auto is_blank = [](unsigned char letter) { return letter <= ' '; };
  if (!multi_line_ && is_blank(text_[begin]) &&
      std::ranges::all_of(text_.substr(begin, end - begin), is_blank))
    return;
  records_.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(end), first_field, fields});
}

/// Takes records until one is not simple or not ended, and returns where that one begins.
size_t CsvIndex::scan_simple_records(size_t begin) {
  const char* const text = text_.data();
  const size_t size = text_.size();
  const char delimiter = options_->delimiter[0];
  const char quote = options_->quote;
  const char feed = separator_.empty() ? '\n' : separator_[0];
  const char carriage_return = separator_.empty() ? '\r' : separator_[0];
  auto* const ends = field_ends_.as<uint32_t>();
  uint32_t count = field_count_;
  uint64_t was_quoted = 0;  // All ones, if the byte before these 64 lies in quotes.
  uint64_t was_end = 1;
  uint64_t was_closing = 0;
  for (size_t at = begin; at < size; at += 64) {
    const Bytes64 bytes(text + at);
    const uint64_t real = size - at < 64 ? (uint64_t{1} << (size - at)) - 1 : ~uint64_t{0};
    uint64_t breaks = bytes.equal_to(feed, carriage_return) & real;
    uint64_t marks = (bytes.equal_to(delimiter) & real) | breaks;
    const uint64_t quotes = quote == 0 ? 0 : bytes.equal_to(quote) & real;
    uint64_t trouble = 0;
    if ((quotes | was_quoted | was_closing) != 0) {
      const uint64_t quoted = prefix_parity(quotes) ^ was_quoted;
      const uint64_t closing = quotes & ~quoted;
      const uint64_t escapes = bytes.equal_to(options_->escape, options_->escape_of_escape) & ~quotes;
      trouble = quoted & (escapes | (multi_line_ && options_->comment == 0 ? 0 : breaks));
      if (normalizes_breaks()) trouble |= quoted & bytes.equal_to('\r');
      marks &= ~quoted;
      trouble |= (quotes & quoted & ~((marks << 1) | was_end)) | (((closing << 1) | was_closing) & ~marks);
      if (trouble != 0) marks &= (trouble & (0 - trouble)) - 1;
      breaks &= marks;
      was_quoted = 0 - (quoted >> 63);
      was_closing = closing >> 63;
    }
    was_end = marks >> 63;
    for (; breaks != 0; breaks &= breaks - 1) {
      const size_t end = at + std::countr_zero(breaks);
      const uint32_t upto = count + std::popcount(marks & (breaks ^ (breaks - 1)));
      add_record(begin, end, field_count_, upto - field_count_);
      field_count_ = upto;
      begin = end + 1;
    }
    uint32_t* next = ends + count;
    count += std::popcount(marks);
    for (; marks != 0; next += 8) {  // Eight at a time: the surplus is overwritten.
      for (int i = 0; i < 8; ++i, marks &= marks - 1)
        next[i] = static_cast<uint32_t>(at + std::countr_zero(marks));
    }
    if (trouble != 0) break;
  }
  return begin;
}

size_t CsvIndex::find_record_end(size_t begin) {
  const std::string_view rest = text_.substr(begin);
  const bool is_comment = options_->comment != 0 && rest[0] == options_->comment;
  if (multi_line_ && !is_comment) return begin + tokenizer_.measure_record(rest, separator_);
  if (!separator_.empty()) return begin + std::min(rest.find(separator_), rest.size());
  for (size_t at = begin; at < text_.size(); at += 64) {
    if (const uint64_t breaks = Bytes64(text_.data() + at).equal_to('\n', '\r'))
      return std::min(at + std::countr_zero(breaks), text_.size());
  }
  return text_.size();
}

size_t CsvIndex::build(std::string_view text, bool is_last) {
  if (normalizes_breaks() &&
      !has_seen_break_) {  // In Spark, if the first line ends with LF alone, CR is a letter.
    const size_t first = text.find_first_of("\r\n");
    has_seen_break_ = first != std::string_view::npos;
    if (has_seen_break_ && text[first] == '\n') separator_ = "\n";
  }
  text_ = text;
  records_.clear();
  field_count_ = 0;
  if (field_ends_.size() < (text.size() + 8) * sizeof(uint32_t))
    field_ends_ = Buffer::of<uint32_t>(text.size() + (text.size() / 16) + 8);
  for (size_t begin = 0;;) {
    if (has_simple_syntax_) begin = scan_simple_records(begin);
    if (begin >= text.size()) return text.size();
    const size_t end = find_record_end(begin);
    if (end == text.size() && !is_last) return begin;
    add_record(begin, end, 0, 0);
    begin = end + std::max<size_t>(separator_.size(), 1);
  }
}
}  // namespace skiff
