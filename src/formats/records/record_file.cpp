#include "formats/records/record_file.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "errors/spark_error.h"
#include "formats/read_failure.h"
#include "types/real_text.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// In a file, whatever is wrong with a record is a failure to read that file.
[[noreturn]] void rethrow_as_read_failure(const SparkError& error) {
  if (error.kind() == ErrorKind::kUpgrade) throw error;
  throw std::runtime_error(
      str_cat(error.condition().empty() ? "" : str_cat('[', error.condition(), "] "), error.message()));
}

class RecordSplitReader final : public SplitReader {
 public:
  explicit RecordSplitReader(std::unique_ptr<SplitReader> rows) : rows_(std::move(rows)) {}

  RowIndex next_window(RowIndex max_rows) override try {
    return rows_->next_window(max_rows);
  } catch (const SparkError& error) {
    rethrow_as_read_failure(error);
  }

  VectorPtr read(size_t column, const Selection& rows) override { return rows_->read(column, rows); }

 private:
  std::unique_ptr<SplitReader> rows_;
};

class RecordScan final : public FileScan {
 public:
  RecordScan(const RecordReading& reading, FileSplit first, std::span<const FileColumn> columns)
      : reading_(reading), first_(first) {
    for (const FileColumn& column : columns) columns_.push_back(column.field);
    reading.check_columns(columns_);
  }

  size_t split_count() const override { return first_.count; }
  uint64_t split_position(size_t split) const override { return split * FileSplit::kBytes; }
  std::unique_ptr<SplitReader> open(size_t split) const override {
    FileSplit place = first_;
    place.index = split;
    return std::make_unique<RecordSplitReader>(reading_.open(place, columns_));
  }

 private:
  const RecordReading& reading_;
  FileSplit first_;
  Schema columns_;
};

class RecordFile final : public DataFile {
 public:
  RecordFile(std::shared_ptr<const RecordReading> reading, Type row_type, const Storage& storage,
             FileStatus status)
      : reading_(std::move(reading)),
        row_type_(std::move(row_type)),
        storage_(storage),
        status_(std::move(status)) {}

  const FileStatus& status() const override { return status_; }
  Schema schema() const override { return row_type_.fields(); }
  double row_count() const override {
    constexpr double kBytesPerField = 10;
    const double packing = codec_of_file(status_.path) == StreamCodec::kNone ? 1 : 4;
    return 1 + (packing * static_cast<double>(status_.size) / kBytesPerField /
                static_cast<double>(row_type_.fields().size() + 1));
  }
  ColumnStatistics statistics(const Field& /*field*/) const override { return {}; }
  std::unique_ptr<FileScan> scan(std::span<const FileColumn> columns) const override {
    return std::make_unique<RecordScan>(
        *reading_, FileSplit{&storage_, &status_, 0, reading_->count_splits(status_)}, columns);
  }

 private:
  std::shared_ptr<const RecordReading> reading_;
  Type row_type_;
  const Storage& storage_;
  FileStatus status_;
};

bool is_stored_throughout(const Type& type, FunctionRef<bool(const Type&)> is_stored) {
  return is_stored(type) && std::ranges::all_of(type.fields(), [&](const Field& field) {
           return is_stored_throughout(field.type, is_stored);
         });
}

void visit_naming_file(const FileSplit& split, size_t place, IgnoredFailures ignored,
                       FunctionRef<void(const FileSplit&, size_t)> visit) try {
  visit(split, place);
} catch (const SparkError&) {
  throw;
} catch (const std::runtime_error&) {
  ignored.pass_or_rethrow(split.storage->uri(split.status->path));
}
}  // namespace

FileOpener record_opener(std::shared_ptr<const RecordReading> reading, Schema schema) {
  return [reading = std::move(reading), row_type = Type::structure(std::move(schema))](
             const Storage& storage, const FileStatus& listed) {
    const std::optional<FileStatus> status = is_remote(listed.path) ? listed : storage.status(listed.path);
    return std::make_shared<const RecordFile>(reading, row_type, storage,
                                              status ? *status : storage.open(listed.path)->status());
  };
}

Selection selection_of(std::span<const RowIndex> rows) {
  Selection selection{.size = static_cast<RowIndex>(rows.size()), .rows = Buffer::of<RowIndex>(rows.size())};
  std::ranges::copy(rows, selection.rows.as<RowIndex>());
  return selection;
}

RowIndex RowReader::next_window(RowIndex max_rows) {
  constexpr size_t kMaxWindowBytes = 4 << 20;
  constexpr RowIndex kFirstCapacity = 64;
  std::vector<RowIndex> kept;
  while (kept.empty() && !ended_) {
    VectorBuilder out(row_type_, std::max(window_.rows, kFirstCapacity));
    window_bytes_ = 0;
    while (!ended_ && out.size() < max_rows && window_bytes_ < kMaxWindowBytes) {
      const Outcome outcome = append_row(out);
      ended_ = outcome == Outcome::kEnd;
      if (outcome == Outcome::kRow) kept.push_back(out.size() - 1);
    }
    const VectorPtr rows = out.finish();
    window_ = {.columns = rows->children, .rows = rows->size};
    if (!kept.empty() && kept.size() < rows->size) window_ = select_rows(window_, selection_of(kept));
  }
  return static_cast<RowIndex>(kept.size());
}

VectorPtr RowReader::read(size_t column, const Selection& rows) {
  return rows.size == window_.rows ? window_.columns[column] : select_rows(window_.columns[column], rows);
}

void visit_splits(const Storage& storage, std::span<const FileStatus> files, const Framing& framing,
                  const Options& options, FunctionRef<void(const FileSplit&, size_t)> visit) {
  std::vector<FileSplit> splits;
  for (const FileStatus& file : files) {
    const size_t count = file.size == 0 ? 0 : count_splits(file, framing);
    for (size_t index = 0; index < count; ++index) splits.push_back({&storage, &file, index, count});
  }
  const IgnoredFailures ignored = IgnoredFailures::of(options);
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (size_t place = next++; place < splits.size(); place = next++)
        visit_naming_file(splits[place], place, ignored, visit);
    } catch (...) {
      next = splits.size();
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  constexpr size_t kRemoteThreads = 8;
  const size_t cores =
      std::min<size_t>(std::thread::hardware_concurrency(), options.settings().default_parallelism);
  const bool waits = !files.empty() && is_remote(files[0].path);
  const size_t threads = std::min(splits.size(), waits ? std::max(cores, kRemoteThreads) : cores);
  std::vector<std::jthread> others;
  for (size_t i = 1; i < threads; ++i) others.emplace_back(work);
  work();
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

RecordSampler::RecordSampler(const Options& options)
    : ratio_(parse_double(options.text({"samplingRatio"}).value_or("1")).value_or(0)) {
  if (ratio_ > 0) return;
  throw SparkError(ErrorKind::kIllegalArgument, "", "The option samplingRatio must be a number above 0.");
}

void check_stored_types(const Schema& schema, std::string_view format,
                        FunctionRef<bool(const Type&)> is_stored) {
  for (const Field& field : schema) {
    if (is_stored_throughout(field.type, is_stored)) continue;
    throw SparkError(
        ErrorKind::kAnalysis, "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
        str_cat(format, " files cannot hold the column `", field.name, "` of type ", field.type.sql(), '.'),
        {{"columnName", str_cat('`', field.name, '`')},
         {"columnType", str_cat('"', field.type.sql(), '"')},
         {"format", std::string(format)}});
  }
}

void refuse_only_corrupt_column(const Schema& columns, const RecordOptions& options) {
  if (columns.size() != 1 || columns[0].name != options.corrupt_column) return;
  throw SparkError(ErrorKind::kAnalysis, "UNSUPPORTED_FEATURE.QUERY_ONLY_CORRUPT_RECORD_COLUMN",
                   str_cat("A query of files cannot use the column `", options.corrupt_column,
                           "` alone. Use another column too, or cache the rows first."));
}

void throw_no_schema(std::string_view format) {
  throw SparkError(ErrorKind::kAnalysis, "UNABLE_TO_INFER_SCHEMA",
                   str_cat("The files hold no ", format, " to take a schema from. Give one with `schema`."),
                   {{"format", std::string(format)}});
}
}  // namespace skiff
