#pragma once
#include "codecs/csv/tokenizer.h"
#include "memory/buffer.h"

namespace skiff {
/// Finds the records of a block of CSV, and the fields of those that need no more than cutting.
class CsvIndex {
 public:
  struct Record {
    uint32_t begin;
    uint32_t end;
    /// Where `field_ends` has the ends of its fields.
    uint32_t first_field;
    /// 0 if only the tokenizer can tell them. Otherwise a field that begins with a quote also ends with one,
    /// and holds no other and no escape.
    uint32_t fields;
  };

  /// The options outlive it. An empty separator stands for LF, CR and CRLF.
  CsvIndex(const CsvOptions& options, std::string line_separator, bool multi_line);

  /// Returns how many bytes make whole records. Blank lines and comments are left out.
  /// Requires: 64 readable bytes follow the text.
  size_t build(std::string_view text, bool is_last);
  /// Whether line breaks inside fields are to be read as LF.
  bool normalizes_breaks() const { return multi_line_ && separator_.empty(); }
  std::span<const Record> records() const { return records_; }
  const uint32_t* field_ends() const { return field_ends_.as<uint32_t>(); }

 private:
  size_t scan_simple_records(size_t begin);
  size_t find_record_end(size_t begin);
  void add_record(size_t begin, size_t end, uint32_t first_field, uint32_t fields);

  const CsvOptions* options_;
  std::string separator_;
  bool multi_line_;
  bool has_seen_break_ = false;
  bool has_simple_syntax_;
  CsvTokenizer tokenizer_;
  std::string_view text_;
  std::vector<Record> records_;
  Buffer field_ends_;
  uint32_t field_count_ = 0;
};
}  // namespace skiff
