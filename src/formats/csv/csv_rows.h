#pragma once
#include "formats/csv/csv_index.h"
#include "formats/records/record_input.h"
#include "vector/vector.h"

namespace skiff {
/// The options of CSV files.
struct CsvFileOptions : CsvOptions {
  CsvFileOptions(const Options& options, bool inferring);

  Framing framing;
  bool has_header;
  bool checks_header;
  bool prunes_columns;
  bool case_sensitive;
};

/// Walks through CSV a window of records at a time, and gives the text of their fields.
class CsvRows {
 public:
  /// The options outlive it.
  CsvRows(RecordInput input, const CsvFileOptions& options);

  /// Returns the window's size; 0 at the end.
  RowIndex next_window(RowIndex max_rows);
  std::string_view record(RowIndex row) const {
    return {text_ + records_[row].begin, text_ + records_[row].end};
  }
  size_t field_count(RowIndex row) const { return records_[row].fields & ~kTokenized; }
  /// The options' null value for a field that is empty or missing.
  std::string_view field(RowIndex row, size_t index) const {
    const CsvIndex::Record& record = records_[row];
    if (index >= (record.fields & ~kTokenized)) return null_value_;
    if ((record.fields & kTokenized) != 0) return tokenized_[record.first_field + index];
    const uint32_t* end = field_ends_ + record.first_field + index;
    const std::string_view text(text_ + (index == 0 ? record.begin : end[-1] + 1), text_ + *end);
    if (text.empty()) return null_value_;
    if (text[0] != quote_ || quote_ == 0) return text;
    return text.size() == 2 ? empty_value_ : std::string_view(text.data() + 1, text.size() - 2);
  }
  std::vector<std::string> fields(RowIndex row) const;
  /// Holds the bytes of the window's fields, which are padded and valid UTF-8.
  const std::shared_ptr<StringHeap>& heap() const { return heap_; }

 private:
  static constexpr uint32_t kTokenized = 1U << 31;

  std::string_view keep(std::string_view text);
  void tokenize(CsvIndex::Record& record);

  RecordInput input_;
  const CsvFileOptions* options_;
  CsvIndex index_;
  CsvTokenizer tokenizer_;
  size_t consumed_ = 0;
  size_t next_record_ = 0;
  bool is_utf8_ = true;

  char quote_;
  const char* text_ = nullptr;
  const uint32_t* field_ends_ = nullptr;
  std::vector<CsvIndex::Record> records_;
  std::vector<std::string_view> tokenized_;
  std::shared_ptr<StringHeap> heap_;
  Buffer special_values_;
  std::string_view null_value_;
  std::string_view empty_value_;
};
}  // namespace skiff
