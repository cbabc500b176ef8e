#include "formats/text/text_format.h"

#include <algorithm>
#include <stdexcept>

#include "errors/spark_error.h"
#include "formats/records/record_file.h"
#include "formats/records/text_encoder.h"

namespace skiff {
namespace {
using enum TypeId;

class TextReader final : public RowReader {
 public:
  TextReader(const FileSplit& split, const Framing& framing, const Schema& columns)
      : RowReader(columns), lines_(read_lines(split, framing)), wants_text_(!columns.empty()) {}

 private:
  Outcome append_row(VectorBuilder& out) override {
    const std::optional<std::string_view> line = lines_->next();
    if (!line) return Outcome::kEnd;
    count_bytes(line->size());
    if (wants_text_) out.child(0).append_string(*line);
    out.close_row();
    return Outcome::kRow;
  }

  std::unique_ptr<RecordSource> lines_;
  bool wants_text_;
};

class TextReading final : public RecordReading {
 public:
  explicit TextReading(const Options& options)
      : framing_{.by_lines = !options.flag({"wholetext"}, false),
                 .line_separator = line_separator_option(options)} {}

  size_t count_splits(const FileStatus& status) const override {
    return skiff::count_splits(status, framing_);
  }
  std::unique_ptr<SplitReader> open(const FileSplit& split, const Schema& columns) const override {
    return std::make_unique<TextReader>(split, framing_, columns);
  }

 private:
  Framing framing_;
};

class LineEncoder final : public TextEncoder {
 public:
  LineEncoder(const Options& options, std::string separator)
      : TextEncoder(".txt", options), separator_(separator.empty() ? "\n" : std::move(separator)) {}

 private:
  void append_rows(const Batch& batch, std::string& out) const override {
    const Vector& lines = *batch.columns[0];
    for (RowIndex row = 0; row < batch.rows; ++row) {
      if (!lines.is_null(row)) out += lines.data<StringView>()[row].view();
      out += separator_;
    }
  }

  std::string separator_;
};

void check_text_schema(const Schema& schema) {
  check_stored_types(schema, "Text", [](const Type& type) { return type.is(kString); });
  if (schema.size() == 1) return;
  throw SparkError(ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1290",
                   str_cat("A text file has one column, not ", schema.size(), '.'));
}

Schema binary_file_columns() {
  return {{"path", kString}, {"modificationTime", kTimestamp}, {"length", kLong}, {"content", kBinary}};
}

class BinaryFileReader final : public SplitReader {
 public:
  BinaryFileReader(const FileSplit& split, const Schema& columns, int64_t max_bytes)
      : split_(split), columns_(columns), max_bytes_(max_bytes) {}

  RowIndex next_window(RowIndex /*max_rows*/) override { return std::exchange(rows_left_, 0); }
  VectorPtr read(size_t column, const Selection& /*rows*/) override {
    const FileStatus& status = *split_.status;
    const Type& type = columns_[column].type;
    if (type.is(kLong)) return constant_of(Value::of_long(static_cast<int64_t>(status.size)), 1);
    if (type.is(kTimestamp))
      return constant_of(Value::of_integer(type, Int128{status.modified_nanos / 1'000'000} * 1000), 1);
    if (type.is(kString)) {
      std::string uri = split_.storage->uri(status.path);
      if (uri.starts_with("file:///")) uri.erase(5, 2);
      return constant_of(Value::of_string(std::move(uri)), 1);
    }
    if (std::cmp_greater(status.size, max_bytes_))
      throw std::runtime_error("it is longer than spark.sql.sources.binaryFile.maxLength allows");
    const Buffer bytes = split_.storage->open_known(status)->read(0, status.size);
    auto heap = std::make_shared<StringHeap>();
    heap->hold(bytes);
    MutableVectorPtr content = make_flat(type, 1);
    content->data<StringView>()[0] = StringView(text_of(bytes));
    content->heap = std::move(heap);
    return content;
  }

 private:
  FileSplit split_;
  const Schema& columns_;
  int64_t max_bytes_;
  RowIndex rows_left_ = 1;
};

class BinaryFileReading final : public RecordReading {
 public:
  explicit BinaryFileReading(const Options& options)
      : max_bytes_(std::min<int64_t>(
            options.number({.setting = "spark.sql.sources.binaryFile.maxLength"}, INT32_MAX), INT32_MAX)) {}

  size_t count_splits(const FileStatus& /*status*/) const override { return 1; }
  std::unique_ptr<SplitReader> open(const FileSplit& split, const Schema& columns) const override {
    return std::make_unique<BinaryFileReader>(split, columns, max_bytes_);
  }

 private:
  int64_t max_bytes_;
};
}  // namespace

Schema text_schema(const Storage& /*storage*/, std::span<const FileStatus> /*files*/,
                   const Options& /*options*/) {
  return {{"value", kString}};
}

FileOpener make_text_opener(const RecordSchema& schema, const Options& options) {
  check_text_schema(schema.columns);
  return record_opener(std::make_shared<TextReading>(options), schema.columns);
}

std::unique_ptr<FileEncoder> make_text_encoder(const Schema& schema, const Options& options) {
  check_text_schema(schema);
  SourceOptions given = options.given();
  given.erase("encoding");  // As in Spark, the bytes of a line are written as they are.
  given.erase("charset");
  return std::make_unique<LineEncoder>(Options(given, options.settings()), line_separator_option(options));
}

Schema binary_file_schema(const Storage& /*storage*/, std::span<const FileStatus> /*files*/,
                          const Options& /*options*/) {
  return binary_file_columns();
}

FileOpener make_binary_file_opener(const RecordSchema& schema, const Options& options) {
  for (const Field& column : schema.columns) {
    if (std::ranges::contains(binary_file_columns(), Field{column.name, column.type})) continue;
    throw SparkError(
        ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1007",
        str_cat("The schema of binary files is ", Type::structure(binary_file_columns()).sql(), '.'));
  }
  return record_opener(std::make_shared<BinaryFileReading>(options), schema.columns);
}

std::unique_ptr<FileEncoder> make_binary_file_encoder(const Schema& /*schema*/, const Options& /*options*/) {
  throw SparkError(ErrorKind::kUnsupportedOperation, "UNSUPPORTED_FEATURE.WRITE_FOR_BINARY_SOURCE",
                   "The format binaryFile can only be read.");
}
}  // namespace skiff
