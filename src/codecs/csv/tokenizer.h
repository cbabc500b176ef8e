#pragma once
#include <span>
#include <vector>

#include "codecs/csv/options.h"

namespace skiff {
/// Cuts one record after another into fields, in the same memory. One thread at a time.
class CsvTokenizer {
 public:
  /// `options` must outlive it.
  explicit CsvTokenizer(const CsvOptions& options) : options_(&options) {}

  /// False if a stray quote makes the record bad. A line break is a character like any other.
  bool split(std::string_view record);
  /// The size of the first record of `text`, which ends at a line break outside quotes: `separator`, or if
  /// that is empty, LF or CR.
  size_t measure_record(std::string_view text, std::string_view separator);
  /// Valid while the record is, until the next call. An empty field without quotes is the options' null
  /// value.
  std::span<const std::string_view> fields() const { return fields_; }

 private:
  size_t next_delimiter() const;
  bool at_record_end() const;
  bool split_rest();
  bool at_field_end() const { return at_record_end() || rest_.starts_with(options_->delimiter); }
  void skip_blanks();
  std::string_view take_unquoted();
  bool read_quoted();

  const CsvOptions* options_;
  std::string_view rest_;
  std::optional<std::string_view> line_separator_;  ///< Only while measuring.
  std::vector<std::string_view> fields_;
  std::string unescaped_;  ///< Reserved at the record's size, which it cannot outgrow, so views of it last.
};
}  // namespace skiff
