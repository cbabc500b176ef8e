#include "formats/csv/csv_rows.h"

#include <algorithm>
#include <stdexcept>

#include "formats/records/charset.h"
#include "functions/csv/family.h"

namespace skiff {
CsvFileOptions::CsvFileOptions(const Options& options, bool inferring)
    : CsvOptions(read_csv_options(options.given(), inferring ? RecordUse::kInfer : RecordUse::kRead,
                                  options.settings())),
      framing{charset_option(options), !options.flag({"multiLine"}, false), line_separator_option(options)},
      has_header(options.flag({"header"}, false)),
      checks_header(has_header && !options.flag({"enforceSchema"}, true)),
      prunes_columns(options.flag(
          {"columnPruning"},
          framing.by_lines && options.settings().flag("spark.sql.csv.parser.columnPruning.enabled", true))),
      case_sensitive(options.settings().case_sensitive) {
  if (framing.line_separator == "\r\n") framing.line_separator.clear();
  options.refuse({"singleVariantColumn"});
}

CsvRows::CsvRows(RecordInput input, const CsvFileOptions& options)
    : input_(std::move(input)),
      options_(&options),
      index_(options, options.framing.line_separator, !options.framing.by_lines),
      tokenizer_(options),
      quote_(options.quote),
      special_values_(buffer_of(options.null_value + options.empty_value)),
      null_value_(text_of(special_values_).substr(0, options.null_value.size())),
      empty_value_(text_of(special_values_).substr(options.null_value.size())) {}

std::string_view CsvRows::keep(std::string_view text) {
  char* copy = heap_->allocate(text.size());
  return {copy, text.copy(copy, text.size())};
}

void CsvRows::tokenize(CsvIndex::Record& record) {
  std::string_view text(text_ + record.begin, text_ + record.end);
  std::string changed;
  if (!is_utf8_) text = changed = repaired_utf8(text);
  if (index_.normalizes_breaks() && text.contains('\r')) {
    std::string joined;
    for (size_t i = 0; i < text.size(); ++i) {
      if (!text.substr(i).starts_with("\r\n")) joined += text[i] == '\r' ? '\n' : text[i];
    }
    text = changed = std::move(joined);
  }
  if (!tokenizer_.split(text)) throw std::runtime_error("a quoted field has a quote that is not escaped");
  record.first_field = static_cast<uint32_t>(tokenized_.size());
  record.fields = static_cast<uint32_t>(tokenizer_.fields().size()) | kTokenized;
  for (const std::string_view field : tokenizer_.fields()) tokenized_.push_back(keep(field));
}

RowIndex CsvRows::next_window(RowIndex max_rows) {
  while (next_record_ == index_.records().size()) {
    if (!input_.advance(consumed_)) return 0;
    consumed_ = index_.build(input_.text(), input_.is_last());
    is_utf8_ = is_utf8(input_.text().substr(0, consumed_));
    next_record_ = 0;
  }
  const auto rest = index_.records().subspan(next_record_);
  const size_t windows = (rest.size() + max_rows - 1) / max_rows;
  records_.assign_range(rest.first((rest.size() + windows - 1) / windows));
  next_record_ += records_.size();
  text_ = input_.text().data();
  field_ends_ = index_.field_ends();
  tokenized_.clear();
  heap_ = std::make_shared<StringHeap>();
  heap_->hold(input_.block());
  heap_->hold(special_values_);
  for (RowIndex row = 0; row < records_.size(); ++row) {
    if (records_[row].fields == 0 || (!is_utf8_ && !is_utf8(record(row)))) tokenize(records_[row]);
    if (field_count(row) > options_->max_columns)
      throw std::runtime_error("a record has more fields than the option maxColumns allows");
    for (size_t i = 0; record(row).size() > options_->max_field_letters && i < field_count(row); ++i) {
      const auto letters =
          std::ranges::count_if(field(row, i), [](char byte) { return (byte & 0xc0) != 0x80; });
      if (std::cmp_greater(letters, options_->max_field_letters))
        throw std::runtime_error("a field is longer than the option maxCharsPerColumn allows");
    }
  }
  return static_cast<RowIndex>(records_.size());
}

std::vector<std::string> CsvRows::fields(RowIndex row) const {
  std::vector<std::string> texts;
  for (size_t i = 0; i < field_count(row); ++i) texts.emplace_back(field(row, i));
  return texts;
}
}  // namespace skiff
