#include <algorithm>
#include <mutex>

#include "databases/database_table.h"
#include "errors/spark_error.h"
#include "formats/merged_statistics.h"
#include "formats/read_failure.h"
#include "formats/row_index.h"
#include "plan/plans.h"
#include "plan/rewrite.h"
#include "sources/absent_columns.h"
#include "sources/deferred_file.h"
#include "sources/file_source.h"
#include "sources/files_scan.h"
#include "sources/schema_merge.h"
#include "sources/unread_fields.h"
#include "storage/parallel_calls.h"

namespace skiff {
namespace {
/// Estimates come from at most this many files, spread over the table.
constexpr size_t kSampledFiles = 32;
/// Of more files than that, those up to this size are each read by one thread, from its footer on.
constexpr int64_t kSmallFileBytes = 4 << 20;
/// Of such files, a table keeps the footers of as many as have this many columns together.
constexpr size_t kKeptFileColumns = 20'000;

ColumnStatistics statistics_of_constant(const Value& value) {
  return {.min = value, .max = value, .may_have_nulls = value.is_null(), .may_have_values = !value.is_null()};
}

FilePacking file_packing(const Options& options) {
  const auto number = [&](std::string_view setting, int64_t otherwise, int64_t least) {
    return std::clamp(options.number({.setting = setting}, otherwise), least, int64_t{1} << 40);
  };
  return {.max_partition_bytes = number("spark.sql.files.maxPartitionBytes", 128 << 20, 1),
          .open_cost_bytes = number("spark.sql.files.openCostInBytes", 4 << 20, 0),
          .least_partitions =
              number("spark.sql.files.minPartitionNum", options.settings().default_parallelism, 1)};
}

/// The files that a listing found. As in Spark, later files are not seen; but a listed file that has been
/// rewritten is read as it now is.
class FileTable final : public Table {
 public:
  FileTable(const FileRead& read, const Options& options)
      : format_(&file_format(read.format)),
        paths_(read.paths),
        settings_(options.settings().overrides),
        options_(read.options),
        packing_(file_packing(options)),
        ignored_(IgnoredFailures::of(options)),
        reopen_(read.reopen),
        checked_at_(options.settings().now_micros) {
    const bool case_sensitive = options.settings().case_sensitive;
    if (read.schema) schema_ = Type::structure(*read.schema).as_nullable().fields();
    if (read.layout) {
      storage_ = locate(paths_[0], settings_, options_).storage;
      layout_ = *read.layout;
    } else {
      const FileListing listing = list_files(read.paths, options);
      storage_ = listing.storage;
      layout_ = discover_partitions(listing, schema_, options);
    }
    opened_.resize(layout_.files.size());
    is_remote_ = !layout_.files.empty() && is_remote(layout_.files[0].status.path);
    if (format_->make_opener) {
      opener_ = with_absent_columns(format_->make_opener(options), read.absent_columns, case_sensitive);
      if (!read.schema) infer_schema(options);
    } else {
      open_records(read, options);
    }
    check_unique_names(schema_, case_sensitive);
    check_unique_names(layout_.columns, case_sensitive);
    for (const Field& column : layout_.columns) {
      auto place = std::ranges::find_if(
          schema_, [&](const Field& field) { return same_name(field.name, column.name, case_sensitive); });
      if (place != schema_.end() && !read.schema) {
        *place = column;
        continue;
      }
      if (place != schema_.end()) schema_.erase(place);
      schema_.push_back(column);
    }
  }

  TablePtr reopened() const { return reopen_ ? reopen_() : nullptr; }
  Schema fact_columns() const { return file_fact_columns(is_parquet()); }
  bool is_parquet() const { return format_->name == "parquet"; }
  const Schema& partition_columns() const { return layout_.columns; }

  bool has_remote_files() const { return is_remote_; }
  bool needs_check(int64_t now_micros) const { return is_remote_ && checked_at_ != now_micros; }

  /// Of many files, none is asked for: a read then fails if one has changed.
  void check_files() const {
    std::vector<std::optional<FileStatus>> current(
        layout_.files.size() <= kSampledFiles ? layout_.files.size() : 0);
    const auto check = [&](size_t file) {
      try {
        current[file] = storage_->status(layout_.files[file].status.path);
      } catch (...) {
        rethrow_naming_file(uri_of(file));
      }
    };
    call_in_parallel(current.size(), check, true);
    const std::scoped_lock lock(opened_mutex_);
    for (size_t file = 0; file < opened_.size(); ++file) {
      const bool is_there = file < current.size() && current[file];
      if (is_there) checked_[file] = *current[file];
      if (!is_there || (opened_[file] && (current[file]->version == 0 ||
                                          current[file]->version != opened_[file]->status().version)))
        opened_[file] = nullptr;
    }
  }

  const Schema& schema() const override { return schema_; }
  std::string describe() const override {
    return str_cat(format_->name, ' ', str_join(paths_, ", ", std::identity()));
  }

  std::vector<std::string> input_files() const override {
    std::vector<std::string> uris;
    uris.reserve(layout_.files.size());
    for (size_t file = 0; file < layout_.files.size(); ++file) uris.push_back(uri_of(file));
    return uris;
  }

  bool same_as(const Table& other) const override {
    const auto* files = dynamic_cast<const FileTable*>(&other);
    return files == this || (files != nullptr && files->format_ == format_ && files->layout_ == layout_ &&
                             files->schema_ == schema_ && files->options_ == options_ &&
                             files->settings_ == settings_ && files->packing_ == packing_);
  }

  double row_count() const override {
    const std::scoped_lock lock(estimates_mutex_);
    return sample().rows;
  }

  ColumnStatistics statistics(size_t ordinal) const override {
    const std::scoped_lock lock(estimates_mutex_);
    const auto [known, is_new] = statistics_.try_emplace(ordinal);
    if (is_new) known->second = estimate_column(schema_[ordinal]);
    return known->second;
  }

  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> columns) const override {
    std::vector<FileColumn> file_columns;
    std::vector<ColumnOrigin> origins;
    for (const ScanColumn& column : columns) {
      if (column.ordinal >= schema_.size()) {
        const auto fact = static_cast<FileFact>(column.ordinal - schema_.size());
        origins.push_back(
            {.is_partition = false, .index = file_columns.size(), .fact = fact, .fact_type = column.type});
        if (std::ranges::contains(column.type.fields(), "row_index", &Field::name))
          file_columns.push_back({.field = {.name = std::string(kRowIndexColumn), .type = TypeId::kLong}});
        continue;
      }
      const std::string& name = schema_[column.ordinal].name;
      const std::optional<size_t> partition = partition_index(name);
      origins.push_back(
          {.is_partition = partition.has_value(), .index = partition.value_or(file_columns.size())});
      if (!partition)
        file_columns.push_back(
            {.field = {.name = name, .type = column.type, .metadata = schema_[column.ordinal].metadata},
             .may_match = column.may_match,
             .position = column.ordinal});
    }
    std::vector<size_t> wanted_files;
    for (size_t file = 0; file < layout_.files.size(); ++file) {
      const std::vector<Value>& values = layout_.partitions[layout_.files[file].partition];
      bool wanted = layout_.files[file].status.size > 0;
      for (size_t i = 0; wanted && i < columns.size(); ++i) {
        wanted = !origins[i].is_partition || !columns[i].may_match ||
                 columns[i].may_match(statistics_of_constant(values[origins[i].index]));
      }
      if (wanted) wanted_files.push_back(file);
    }
    std::vector<ScannedFile> files(wanted_files.size());
    std::vector<size_t> large;
    for (size_t i = 0; i < files.size(); ++i) {
      const size_t file = wanted_files[i];
      files[i] = {nullptr, uri_of(file), &layout_.partitions[layout_.files[file].partition]};
      if (is_small(file)) {
        files[i].file = deferred_file(layout_.files[file].status, [this, file] { return load(file); });
      } else {
        large.push_back(i);
      }
    }
    call_in_parallel(
        large.size(), [&](size_t i) { files[large[i]].file = open_current(wanted_files[large[i]]); },
        is_remote_);
    std::erase_if(files, [](const ScannedFile& file) { return !file.file; });
    return scan_files(std::move(files), std::move(file_columns), std::move(origins), packing_, ignored_);
  }

 private:
  struct Sample {
    std::vector<std::shared_ptr<const DataFile>> files;
    double rows = 0;  ///< Of the whole table.
  };

  std::string uri_of(size_t file) const { return storage_->uri(layout_.files[file].status.path); }

  std::optional<size_t> partition_index(const std::string& name) const {
    const auto found = std::ranges::find(layout_.columns, name, &Field::name);
    if (found == layout_.columns.end()) return std::nullopt;
    return found - layout_.columns.begin();
  }

  /// Such a file is never cut into ranges.
  bool is_small(size_t file) const {
    return layout_.files.size() > kSampledFiles &&
           std::cmp_less_equal(
               layout_.files[file].status.size,
               std::min({kSmallFileBytes, packing_.max_partition_bytes, packing_.open_cost_bytes}));
  }

  /// The metadata of the file as it is now. What was kept is parsed again unless it is of this version.
  std::shared_ptr<const DataFile> load(size_t file) const {
    std::unique_lock lock(opened_mutex_);
    const FileStatus listed = checked_.contains(file) ? checked_.at(file) : layout_.files[file].status;
    std::shared_ptr<const DataFile> opened = opened_[file];
    lock.unlock();
    if (opened && is_remote_) return opened;
    const uint64_t kept = opened ? opened->status().version : 0;
    if (kept != 0 && storage_->status(listed.path).value_or(FileStatus{}).version == kept) return opened;
    opened = opener_(*storage_, listed);
    if (is_small(file) && file * (schema_.size() + 1) > kKeptFileColumns) return opened;
    lock.lock();
    return opened_[file] = opened;
  }

  /// Null after a failure that is ignored.
  std::shared_ptr<const DataFile> open_current(size_t file, const char* subclass = "NO_HINT") const try {
    return load(file);
  } catch (...) {
    ignored_.pass_or_rethrow(uri_of(file), subclass);
    return nullptr;
  }

  void open_records(const FileRead& read, const Options& options) {
    if (!read.schema) {
      std::vector<FileStatus> files;
      files.reserve(layout_.files.size());
      for (const PartitionedFile& file : layout_.files) files.push_back(file.status);
      schema_ = format_->infer_schema(*storage_, files, options);
    }
    RecordSchema stored{schema_, read.absent_columns};
    std::erase_if(stored.columns, [&](const Field& field) {
      return read.schema && std::ranges::any_of(layout_.columns, [&](const Field& column) {
               return same_name(field.name, column.name, options.settings().case_sensitive);
             });
    });
    opener_ = format_->make_record_opener(stored, options);
  }

  void infer_schema(const Options& options) {
    const std::string setting = str_cat("spark.sql.", format_->name, ".mergeSchema");
    const bool merge = options.flag({.option = "mergeSchema", .setting = setting}, false);
    bool found = false;
    // Footers are read some at a time, so that they need not all be held.
    std::vector<std::optional<Schema>> schemas;
    for (size_t first = 0; first < layout_.files.size() && (merge || !found); first += schemas.size()) {
      schemas.assign(merge && found ? std::min<size_t>(layout_.files.size() - first, 256) : 1, std::nullopt);
      const auto naming_file = [&](size_t i, FunctionRef<void()> step) {
        try {
          step();
        } catch (...) {
          rethrow_naming_file(uri_of(first + i), "CANNOT_READ_FILE_FOOTER");
        }
      };
      call_in_parallel(
          schemas.size(),
          [&](size_t i) {
            if (const auto opened = open_current(first + i, "CANNOT_READ_FILE_FOOTER"))
              naming_file(i, [&] { schemas[i] = opened->schema(); });
          },
          is_remote_);
      for (size_t i = 0; i < schemas.size(); ++i) {
        if (!schemas[i]) continue;
        naming_file(i, [&] {
          schema_ = std::exchange(found, true)
                        ? merge_schemas(std::move(schema_), *schemas[i], options.settings().case_sensitive)
                        : *schemas[i];
        });
      }
    }
    if (found) return;
    throw SparkError(
        ErrorKind::kAnalysis, "UNABLE_TO_INFER_SCHEMA",
        str_cat("There is no file to take a schema from in ", describe(), ". Give one with `schema`."));
  }

  const Sample& sample() const {
    if (sample_) return *sample_;
    Sample& sample = sample_.emplace();
    const size_t stride = (layout_.files.size() / kSampledFiles) + 1;
    sample.files.resize((layout_.files.size() + stride - 1) / stride);
    const auto open_sampled = [&](size_t i) {
      try {
        sample.files[i] = open_current(i * stride);
      } catch (const SparkError&) {
        return;  // The query may never need this file, and fails in its scan if it does.
      }
    };
    call_in_parallel(sample.files.size(), open_sampled, is_remote_);
    std::erase(sample.files, nullptr);
    double sampled_bytes = 0;
    for (const auto& file : sample.files) {
      sample.rows += file->row_count();
      sampled_bytes += static_cast<double>(file->status().size);
    }
    double all_bytes = 0;
    for (const PartitionedFile& file : layout_.files) all_bytes += static_cast<double>(file.status.size);
    if (sampled_bytes > 0) sample.rows *= all_bytes / sampled_bytes;
    return sample;
  }

  ColumnStatistics estimate_column(const Field& field) const {
    MergedStatistics merged;
    if (const std::optional<size_t> partition = partition_index(field.name)) {
      for (const PartitionedFile& file : layout_.files)
        merged.add(statistics_of_constant(layout_.partitions[file.partition][*partition]), 1);
      return merged.finish(layout_.partitions.size());
    }
    double most_distinct = 0;
    double summed_distinct = 0;
    const auto& files = sample().files;
    std::vector<ColumnStatistics> parts(files.size());
    try {
      call_in_parallel(files.size(), [&](size_t i) { parts[i] = files[i]->statistics(field); }, is_remote_);
    } catch (const std::exception&) {
      return {};  // Only a scan reports a bad file.
    }
    for (size_t i = 0; i < files.size(); ++i) {
      merged.add(parts[i], files[i]->row_count());
      most_distinct = std::max(most_distinct, parts[i].distinct.value_or(0));
      summed_distinct += parts[i].distinct.value_or(0);
    }
    if (most_distinct == 0) return {};
    const double scale = sample().rows / merged.rows();
    const bool files_differ = merged.is_sorted() || summed_distinct > merged.rows() / 2;
    merged.add({.may_have_nulls = false, .may_have_values = false}, sample().rows - merged.rows());
    return merged.finish(files_differ ? summed_distinct * scale : most_distinct);
  }

  const FileFormat* format_;
  std::vector<std::string> paths_;
  SourceOptions settings_;
  SourceOptions options_;
  FileOpener opener_;
  FilePacking packing_;
  IgnoredFailures ignored_;
  std::function<TablePtr()> reopen_;
  int64_t checked_at_;  ///< The clock of the statement that listed the files.
  const Storage* storage_ = nullptr;
  bool is_remote_ = false;
  PartitionedFiles layout_;
  Schema schema_;

  mutable std::mutex opened_mutex_;
  mutable std::vector<std::shared_ptr<const DataFile>> opened_;
  mutable std::map<size_t, FileStatus> checked_;  ///< Newer than the listing.
  mutable std::mutex estimates_mutex_;
  mutable std::optional<Sample> sample_;
  mutable std::map<size_t, ColumnStatistics> statistics_;
};

class TableWithFacts final : public Table {
 public:
  explicit TableWithFacts(std::shared_ptr<const FileTable> files)
      : files_(std::move(files)), schema_(files_->schema()) {
    schema_.append_range(files_->fact_columns());
  }

  const std::shared_ptr<const FileTable>& files() const { return files_; }
  const Schema& schema() const override { return schema_; }
  std::string describe() const override { return files_->describe(); }
  double row_count() const override { return files_->row_count(); }
  ColumnStatistics statistics(size_t ordinal) const override {
    return ordinal < files_->schema().size() ? files_->statistics(ordinal) : ColumnStatistics{};
  }
  std::vector<std::string> input_files() const override { return files_->input_files(); }
  bool same_as(const Table& other) const override {
    const auto* facts = dynamic_cast<const TableWithFacts*>(&other);
    return facts != nullptr && files_->same_as(*facts->files_);
  }
  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> columns) const override {
    return files_->scan(std::move(columns));
  }

 private:
  std::shared_ptr<const FileTable> files_;
  Schema schema_;
};

class TableWithUnreadFields final : public Table {
 public:
  TableWithUnreadFields(TablePtr table, std::map<size_t, Type> types)
      : table_(std::move(table)), types_(std::move(types)) {}

  const Schema& schema() const override { return table_->schema(); }
  std::string describe() const override { return table_->describe() + " (some fields)"; }
  double row_count() const override { return table_->row_count(); }
  ColumnStatistics statistics(size_t ordinal) const override { return table_->statistics(ordinal); }
  std::vector<std::string> input_files() const override { return table_->input_files(); }
  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> columns) const override {
    for (ScanColumn& column : columns) {
      if (const auto found = types_.find(column.ordinal); found != types_.end()) column.type = found->second;
    }
    return table_->scan(std::move(columns));
  }

 private:
  TablePtr table_;
  std::map<size_t, Type> types_;
};

/// Null for any other kind of table.
const FileTable* files_of(const Table& table) {
  const auto* facts = dynamic_cast<const TableWithFacts*>(&table);
  return facts ? facts->files().get() : dynamic_cast<const FileTable*>(&table);
}
}  // namespace

TablePtr with_unread_fields(const TablePtr& table, std::map<size_t, Type> types) {
  const FileTable* files = files_of(*table);
  if (!files || !files->is_parquet()) return table;
  types.erase(types.lower_bound(files->schema().size()), types.end());
  return types.empty() ? table : std::make_shared<TableWithUnreadFields>(table, std::move(types));
}

TablePtr open_files(const FileRead& read, const SqlSettings& settings) {
  const Options options(read.options, settings);
  if (ascii_lower(read.format) == "jdbc")
    return database::open_database_table(options, read.predicates, read.schema);
  return std::make_shared<FileTable>(read, options);
}

bool has_remote_files(const Table& table) {
  const FileTable* files = files_of(table);
  return files != nullptr && files->has_remote_files();
}

void check_remote_files(const PlanPtr& plan, const SqlSettings& settings) {
  std::vector<const FileTable*> remote;
  transform_up(plan, [&](const PlanPtr& node) {
    const FileTable* files = node->is<Scan>() ? files_of(*node->as<Scan>()->table) : nullptr;
    if (files && files->needs_check(settings.now_micros) && !std::ranges::contains(remote, files))
      remote.push_back(files);
    return node;
  });
  call_in_parallel(remote.size(), [&](size_t i) { remote[i]->check_files(); }, true);
}

TablePtr with_file_facts(const TablePtr& table) {
  if (dynamic_cast<const TableWithFacts*>(table.get()) != nullptr) return table;
  auto files = std::dynamic_pointer_cast<const FileTable>(table);
  return files ? std::make_shared<TableWithFacts>(std::move(files)) : nullptr;
}

TablePtr current_files(const TablePtr& table) {
  if (const auto* facts = dynamic_cast<const TableWithFacts*>(table.get()))
    return with_file_facts(current_files(facts->files()));
  const auto* files = dynamic_cast<const FileTable*>(table.get());
  const TablePtr current = files ? files->reopened() : nullptr;
  return current && current->schema() == table->schema() ? current : table;
}

std::vector<std::string> partition_columns_of(const Table& table) {
  std::vector<std::string> names;
  for (const Field& column : dynamic_cast<const FileTable&>(table).partition_columns())
    names.push_back(column.name);
  return names;
}
}  // namespace skiff
