#pragma once
#include <span>

#include "formats/options.h"
#include "plan/table.h"
#include "storage/storage.h"

namespace skiff {
/// A column to read from a file, by name. If the file lacks it, it is null.
struct FileColumn {
  Field field;
  std::function<bool(const ColumnStatistics&)> may_match{};  ///< As in ScanColumn.
  size_t position = 0;  ///< In the table, for a file whose columns have no names.
};

/// One pass over one file. As TableScan, but `open` gives null for a split that no row is wanted from.
class FileScan {
 public:
  virtual ~FileScan() = default;
  virtual size_t split_count() const = 0;
  /// The byte of the file that decides which of Spark's partitions the split belongs to.
  virtual uint64_t split_position(size_t split) const = 0;
  /// About what `open` fetches of a remote file.
  virtual uint64_t fetched_bytes(size_t /*split*/) const { return 4 << 20; }
  virtual std::unique_ptr<SplitReader> open(size_t split) const = 0;
};

/// What one version of a file says about itself. Immutable. Failures of it and of its scans may be any
/// std::exception; the caller adds the file's name.
class DataFile {
 public:
  virtual ~DataFile() = default;
  virtual const FileStatus& status() const = 0;
  virtual Schema schema() const = 0;
  virtual double row_count() const = 0;
  virtual ColumnStatistics statistics(const Field& field) const = 0;
  /// The file and `columns` outlive the scan.
  virtual std::unique_ptr<FileScan> scan(std::span<const FileColumn> columns) const = 0;
};

/// Reads a file's metadata, as `Storage::open_known` finds it. Called from any thread.
using FileOpener = std::function<std::shared_ptr<const DataFile>(const Storage&, const FileStatus& listed)>;

/// Fills one file.
class FileSink {
 public:
  virtual ~FileSink() = default;
  virtual void append(std::unique_ptr<Writer::Chunk> chunk) = 0;
  /// About the memory that `finish` would free.
  virtual size_t held_bytes() const { return 0; }
  virtual void finish() = 0;
};

/// Turns rows of one schema into files.
class FileEncoder {
 public:
  virtual ~FileEncoder() = default;
  /// With its leading dot.
  virtual std::string extension() const = 0;
  /// As in Writer.
  virtual size_t chunk_bytes() const = 0;
  /// Requires: there are rows.
  virtual std::unique_ptr<Writer::Chunk> encode(std::span<const Batch> batches) const = 0;
  /// The encoder outlives the sink.
  virtual std::unique_ptr<FileSink> start(std::unique_ptr<OutputFile> file) const = 0;
};

/// What a format must be told whose files have no schema of their own.
struct RecordSchema {
  Schema columns;                           ///< All but those that only name folders.
  std::map<std::string, Value> defaults{};  ///< What a column is in a record that lacks it.
};

/// The functions check the format's own options, and throw SparkError.
struct FileFormat {
  std::string_view name;
  /// Null for a format of records, which has the last two instead.
  FileOpener (*make_opener)(const Options& options);
  std::unique_ptr<FileEncoder> (*make_encoder)(const Schema& schema, const Options& options);
  Schema (*infer_schema)(const Storage& storage, std::span<const FileStatus> files, const Options& options);
  FileOpener (*make_record_opener)(const RecordSchema& schema, const Options& options);
};

/// Throws SparkError for a name that is no format of ours.
const FileFormat& file_format(std::string_view name);

/// Whether two column names are the same name.
bool same_name(std::string_view left, std::string_view right, bool case_sensitive);
}  // namespace skiff
