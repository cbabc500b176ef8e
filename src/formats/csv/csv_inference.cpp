#include <algorithm>
#include <map>
#include <mutex>

#include "codecs/csv/decoder.h"
#include "errors/str_cat.h"
#include "formats/csv/csv_format.h"
#include "formats/csv/csv_rows.h"
#include "formats/csv/padded_numbers.h"
#include "formats/records/record_file.h"

namespace skiff {
namespace {
struct FirstRecord {
  std::string text;
  std::vector<std::string> fields;
};

/// Spark reads the largest file first.
FirstRecord find_first_record(const Storage& storage, std::span<const FileStatus> files,
                              const CsvFileOptions& csv, const Options& options) {
  std::vector<FileStatus> by_size(files.begin(), files.end());
  std::ranges::stable_sort(by_size, std::greater(), &FileStatus::size);
  Framing whole = csv.framing;
  whole.by_lines = false;
  FirstRecord first;
  for (size_t i = 0; i < by_size.size() && first.fields.empty(); ++i) {
    visit_splits(storage, {&by_size[i], 1}, whole, options, [&](const FileSplit& split, size_t) {
      CsvRows rows({split, csv.framing}, csv);
      if (rows.next_window(1) > 0) first = {std::string(rows.record(0)), rows.fields(0)};
    });
  }
  return first;
}

/// A name that is missing or repeated gets the column's number.
Schema name_columns(const std::vector<std::string>& header, const CsvFileOptions& options) {
  const auto key = [&](const std::string& name) { return options.case_sensitive ? name : ascii_lower(name); };
  std::map<std::string, int> uses;
  for (const std::string& name : header) ++uses[key(name)];
  Schema columns;
  for (const std::string& name : header) {
    const bool unnamed = !options.has_header || name.empty() || name == options.null_value;
    columns.push_back({unnamed || uses[key(name)] > 1 ? str_cat(unnamed ? "_c" : name, columns.size()) : name,
                       TypeId::kString});
  }
  return columns;
}

void widen_column(Type& type, const CsvRows& rows, std::span<const RowIndex> sample, size_t column,
                  const CsvOptions& options) {
  using enum TypeId;
  for (size_t i = 0; i < sample.size() && !type.is(kString); ++i) {
    const std::string_view text = rows.field(sample[i], column);
    const bool is_covered = type.is(kDouble) ? is_padded_number(text, 30, true)
                            : type.is(kBoolean)
                                ? padded_boolean(text).has_value()
                                : type.is_integral() && is_padded_number(text, type.is(kInt) ? 9 : 18, false);
    if (!is_covered) widen_csv_type(type, text, options);
  }
}

std::vector<Type> infer_split(const FileSplit& split, const FirstRecord& first, const CsvFileOptions& options,
                              RecordSampler sampler) {
  std::vector<Type> types(first.fields.size());
  CsvRows rows({split, options.framing}, options);
  if (options.has_header && !options.framing.by_lines) rows.next_window(1);
  std::vector<RowIndex> sample;
  while (const RowIndex size = rows.next_window(1024)) {
    sample.clear();
    for (RowIndex row = 0; row < size; ++row) {
      if (!(options.has_header && rows.record(row) == first.text) && sampler.takes_next())
        sample.push_back(row);
    }
    for (size_t column = 0; column < types.size(); ++column)
      widen_column(types[column], rows, sample, column, options);
  }
  return types;
}
}  // namespace

Schema infer_csv_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options) {
  if (files.empty()) throw_no_schema("CSV");
  const CsvFileOptions csv(options, true);
  const FirstRecord first = find_first_record(storage, files, csv, options);
  Schema columns = name_columns(first.fields, csv);
  if (!options.flag({"inferSchema"}, false)) return columns;
  const RecordSampler sampler(options);
  std::mutex mutex;
  std::vector<Type> types(columns.size());
  visit_splits(storage, files, csv.framing, options, [&](const FileSplit& split, size_t /*place*/) {
    const std::vector<Type> part = infer_split(split, first, csv, sampler);
    const std::scoped_lock lock(mutex);
    for (size_t column = 0; column < types.size(); ++column)
      types[column] = merge_csv_types(types[column], part[column], csv);
  });
  for (size_t column = 0; column < columns.size(); ++column) {
    if (!types[column].is(TypeId::kNull)) columns[column].type = types[column];
  }
  return columns;
}
}  // namespace skiff
