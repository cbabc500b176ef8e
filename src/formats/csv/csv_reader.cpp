#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "codecs/bad_records.h"
#include "codecs/csv/decoder.h"
#include "errors/str_cat.h"
#include "formats/csv/csv_format.h"
#include "formats/csv/csv_rows.h"
#include "formats/csv/padded_numbers.h"
#include "formats/records/charset.h"
#include "formats/records/record_file.h"
#include "types/variant_builder.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// What all readers of a table share.
struct CsvLayout {
  CsvFileOptions options;
  std::vector<std::string> names{};  ///< Of a record's fields.
  std::unordered_map<std::string, size_t> places{};
  std::map<std::string, Value> defaults{};
};

Value variant_null() {
  VariantBuilder variant;
  variant.append_null();
  return Value::of_bytes(TypeId::kVariant, std::string(variant.finish()));
}

/// Converts a column only when it is asked for, unless one bad field decides the fate of the others.
class CsvReader final : public SplitReader {
 public:
  CsvReader(const FileSplit& split, const CsvLayout& layout, const Schema& columns)
      : layout_(layout),
        options_(layout.options),
        columns_(columns),
        rows_({split, options_.framing}, options_) {
    const bool wants_corrupt = std::ranges::contains(columns, options_.corrupt_column, &Field::name);
    for (const Field& column : columns) {
      const bool is_in_order =
          places_.size() < layout.names.size() && layout.names[places_.size()] == column.name;
      places_.push_back(is_in_order || column.name == options_.corrupt_column
                            ? places_.size()
                            : layout.places.at(column.name));
    }
    const size_t fields = columns.size() - (wants_corrupt ? 1 : 0);
    counts_fields_ = fields == layout.names.size() || !options_.prunes_columns;
    judges_records_ = wants_corrupt || options_.fail_fast || options_.drops_malformed;
    if (options_.has_header && split.index == 0 && rows_.next_window(1) > 0 && options_.checks_header)
      check_header();
  }

  RowIndex next_window(RowIndex max_rows) override {
    for (;;) {
      const RowIndex size = rows_.next_window(max_rows);
      if (size == 0 || !judges_records_) return size;
      convert_all(size);
      if (window_.rows > 0) return window_.rows;
    }
  }

  VectorPtr read(size_t column, const Selection& rows) override {
    if (!judges_records_) return convert(column, rows);
    return rows.size == window_.rows ? window_.columns[column] : select_rows(window_.columns[column], rows);
  }

 private:
  void check_header() const {
    const std::vector<std::string> header = rows_.fields(0);
    const auto matches = [&](const Field& column) {
      const auto place = layout_.places.find(column.name);
      return place == layout_.places.end() ||
             (place->second < header.size() &&
              same_name(header[place->second], column.name, options_.case_sensitive));
    };
    if ((!counts_fields_ || header.size() == layout_.names.size()) && std::ranges::all_of(columns_, matches))
      return;
    throw std::runtime_error(str_cat("its header has ", str_join(header, ", ", std::identity()),
                                     ", but the schema has ",
                                     str_join(layout_.names, ", ", std::identity())));
  }

  bool is_null(std::string_view text) const {
    const std::string& null = options_.null_value;
    return text.size() == null.size() && (null.empty() || text == null);
  }

  VectorPtr convert_strings(const Type& type, size_t place, const Selection& rows) const {
    MutableVectorPtr out = make_flat(type, rows.size);
    out->heap = rows_.heap();
    auto* slots = out->data<StringView>();
    for (RowIndex i = 0; i < rows.size; ++i) {
      const std::string_view text = rows_.field(rows[i], place);
      slots[i] = StringView::padded(text.data(), static_cast<uint32_t>(text.size()));
      if (is_null(text)) out->set_null(i);
    }
    return out;
  }

  /// Null at the first field that `parse` does not take.
  template <class Slot, class Parse>
  VectorPtr convert_slots(const Type& type, size_t place, const Selection& rows, const Parse& parse) const {
    MutableVectorPtr out = make_flat(type, rows.size);
    auto* slots = out->data<Slot>();
    for (RowIndex i = 0; i < rows.size; ++i) {
      const std::string_view text = rows_.field(rows[i], place);
      if (is_null(text)) {
        slots[i] = 0;
        out->set_null(i);
        continue;
      }
      const std::optional<Slot> value = parse(text);
      if (!value) return nullptr;
      slots[i] = *value;
    }
    return out;
  }

  /// Null unless the type is a common one, and all fields are spelled the common way.
  VectorPtr convert_tidy(const Type& type, size_t place, const Selection& rows) const {
    using Text = std::string_view;
    if (type.is(TypeId::kString)) return convert_strings(type, place, rows);
    if (type.is(TypeId::kInt))
      return convert_slots<int32_t>(type, place, rows,
                                    [](Text text) { return padded_integer<int32_t>(text); });
    if (type.is(TypeId::kLong))
      return convert_slots<int64_t>(type, place, rows,
                                    [](Text text) { return padded_integer<int64_t>(text); });
    if (type.is(TypeId::kDouble))
      return convert_slots<double>(type, place, rows, [](Text text) { return padded_double(text); });
    if (type.is(TypeId::kDate) && !options_.date.parse)
      return convert_slots<int32_t>(type, place, rows, [](Text text) { return quick_date(text); });
    if (!type.is(TypeId::kBoolean)) return nullptr;
    return convert_slots<int8_t>(type, place, rows, padded_boolean);
  }

  VectorPtr convert(size_t index, const Selection& rows) {
    const Field& column = columns_[index];
    const size_t place = places_[index];
    const auto absent = layout_.defaults.find(column.name);
    const bool has_default = absent != layout_.defaults.end();
    if (VectorPtr tidy = has_default ? nullptr : convert_tidy(column.type, place, rows)) return tidy;
    const Value missing = has_default ? absent->second : Value();
    const Value null = column.type.is(TypeId::kVariant) ? variant_null() : Value();
    VectorBuilder out(column.type, rows.size);
    with_quick_reader(column.type, options_, [&](const auto& append_quickly) {
      for (RowIndex i = 0; i < rows.size; ++i) {
        const std::string_view text = rows_.field(rows[i], place);
        if (is_null(text)) {
          const Value& value = place < rows_.field_count(rows[i]) ? null : missing;
          value.is_null() ? out.append_null() : out.append(value);
        } else if (!append_quickly(text, out) && !append_csv_field(text, column.type, options_, out) &&
                   judges_records_) {
          bad_[i] = 1;
        }
      }
    });
    return out.finish();
  }

  void convert_all(RowIndex size) {
    bad_.assign(size, 0);
    window_ = {.rows = size};
    for (const Field& column : columns_)
      window_.columns.push_back(
          column.name == options_.corrupt_column ? nullptr : convert(window_.columns.size(), {size}));
    std::vector<RowIndex> good;
    VectorBuilder corrupt(TypeId::kString, size);
    for (RowIndex row = 0; row < size; ++row) {
      if (bad_[row] == 0 && (!counts_fields_ || rows_.field_count(row) == layout_.names.size())) {
        good.push_back(row);
        corrupt.append_null();
        continue;
      }
      const std::string record = repaired_utf8(rows_.record(row));
      if (options_.fail_fast) throw_malformed_record("CSV", record);
      corrupt.append_string(record);
    }
    std::ranges::replace(window_.columns, VectorPtr(), VectorPtr(corrupt.finish()));
    if (options_.drops_malformed && good.size() < size)
      window_ = good.empty() ? Batch{} : select_rows(window_, selection_of(good));
  }

  const CsvLayout& layout_;
  const CsvFileOptions& options_;
  const Schema& columns_;
  std::vector<size_t> places_;  ///< Of each column, among the fields.
  CsvRows rows_;
  bool counts_fields_;  ///< As in Spark, not when only some of them are read.
  bool judges_records_;
  std::vector<uint8_t> bad_;
  Batch window_;
};

class CsvReading final : public RecordReading {
 public:
  CsvReading(const RecordSchema& schema, const Options& options)
      : layout_{.options = {options, false}, .defaults = schema.defaults} {
    find_corrupt_column(Type::structure(schema.columns), layout_.options);
    for (const Field& column : schema.columns) {
      if (column.name == layout_.options.corrupt_column) continue;
      layout_.places[column.name] = layout_.names.size();
      layout_.names.push_back(column.name);
    }
  }

  size_t count_splits(const FileStatus& status) const override {
    return skiff::count_splits(status, layout_.options.framing);
  }
  void check_columns(const Schema& columns) const override {
    refuse_only_corrupt_column(columns, layout_.options);
  }
  std::unique_ptr<SplitReader> open(const FileSplit& split, const Schema& columns) const override {
    return std::make_unique<CsvReader>(split, layout_, columns);
  }

 private:
  CsvLayout layout_;
};
}  // namespace

FileOpener make_csv_opener(const RecordSchema& schema, const Options& options) {
  check_stored_types(schema.columns, "CSV", [](const Type& type) {
    return is_document_type(type) && !type.is_nested() && !type.is(TypeId::kNull);
  });
  return record_opener(std::make_shared<CsvReading>(schema, options), schema.columns);
}
}  // namespace skiff
