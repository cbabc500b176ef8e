#pragma once
#include "codecs/record_options.h"
#include "errors/function_ref.h"
#include "formats/file_format.h"
#include "formats/records/record_input.h"
#include "vector/builder.h"

// What the formats share that have no footer, and are read from first record to last.
namespace skiff {
/// A format with its options and schema. Immutable.
class RecordReading {
 public:
  virtual ~RecordReading() = default;
  virtual size_t count_splits(const FileStatus& status) const = 0;
  /// Throws SparkError if these columns cannot be asked for.
  virtual void check_columns(const Schema& /*columns*/) const {}
  /// All that it is given outlives the reader, as this does.
  virtual std::unique_ptr<SplitReader> open(const FileSplit& split, const Schema& columns) const = 0;
};

FileOpener record_opener(std::shared_ptr<const RecordReading> reading, Schema schema);

/// A reader that decodes all its columns together, a row at a time.
class RowReader : public SplitReader {
 public:
  RowIndex next_window(RowIndex max_rows) final;
  VectorPtr read(size_t column, const Selection& rows) override;

 protected:
  enum class Outcome : uint8_t { kRow, kDroppedRow, kEnd };

  explicit RowReader(const Schema& columns) : row_type_(Type::structure(columns)) {}
  const Type& row_type() const { return row_type_; }
  /// Says that a record of this size has been read, so that long ones come in small windows.
  void count_bytes(size_t bytes) { window_bytes_ += bytes; }
  /// Appends a struct of the columns, but for kEnd. Is not called again after that.
  virtual Outcome append_row(VectorBuilder& out) = 0;

 private:
  Type row_type_;
  Batch window_;
  size_t window_bytes_ = 0;
  bool ended_ = false;
};

Selection selection_of(std::span<const RowIndex> rows);

/// Splits the files, and calls `visit` with each split and its place among them all, on many threads.
/// A failure names its file, unless the options say to pass over it.
void visit_splits(const Storage& storage, std::span<const FileStatus> files, const Framing& framing,
                  const Options& options, FunctionRef<void(const FileSplit&, size_t)> visit);

/// Which records a schema is inferred from, by the option `samplingRatio`.
class RecordSampler {
 public:
  explicit RecordSampler(const Options& options);
  bool takes_next() {
    if (credit_ < 1) return credit_ += ratio_, false;
    credit_ += ratio_ - 1;
    return true;
  }

 private:
  double ratio_ = 1;
  double credit_ = 1;
};

inline bool is_document_type(const Type& type) {
  return !type.is(TypeId::kCalendarInterval) && !type.is(TypeId::kGeometry) && !type.is(TypeId::kGeography);
}
inline bool has_string_keys(const Type& type) {
  return !type.is(TypeId::kMap) || type.fields()[0].type.is(TypeId::kString);
}
/// Throws Spark's error for the first column with a type, at any depth, that `is_stored` turns down.
void check_stored_types(const Schema& schema, std::string_view format,
                        FunctionRef<bool(const Type&)> is_stored);
/// Spark refuses to read nothing but the corrupt-record column, as no field could make a record bad.
void refuse_only_corrupt_column(const Schema& columns, const RecordOptions& options);
[[noreturn]] void throw_no_schema(std::string_view format);
}  // namespace skiff
