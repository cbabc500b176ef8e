#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include "databases/database_writer.h"
#include "formats/file_format.h"
#include "sources/file_source.h"
#include "sources/partition_folders.h"
#include "sources/schema_merge.h"
#include "sources/staged_folder.h"
#include "sources/staged_objects.h"
#include "sources/write_buffer.h"
#include "storage/parallel_calls.h"
#include "types/collation.h"
#include "vector/key_table.h"
#include "vector/packed_structs.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// A partitioned chunk is shared among folders, so it is larger.
constexpr size_t kPartitionedChunkFactor = 4;

/// It begins with the time, so that the files of later writes sort after those of earlier ones.
std::string write_uuid() {
  std::random_device random;
  const int64_t micros = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  std::string uuid = "tttttttt-tttt-4ttx-8xxx-xxxxxxxxxxxx";
  int shift = 56;
  for (char& digit : uuid) {
    if (digit != 'x' && digit != 't') continue;
    digit = std::string_view("0123456789abcdef")[(digit == 'x' ? random() : micros >> (shift -= 4)) % 16];
  }
  return uuid;
}

std::string zero_padded(int64_t number, size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), '0') + digits;
}

SparkError write_failure(const std::string& path, const std::system_error& error) {
  return {ErrorKind::kSpark,
          "TASK_WRITE_FAILED",
          str_cat("Could not write to ", path, ": ", error.what(), '.'),
          {{"path", path}}};
}

/// The columns of a write, told apart by where they go.
struct WrittenColumns {
  std::vector<size_t> data;
  std::vector<size_t> partition;  ///< And last the bucket's number.
  Schema data_schema;
};

void refuse_collated_keys(const Type& type) {
  if (type.is(TypeId::kMap) && contains_collated(type.fields()[0].type))
    throw SparkError(ErrorKind::kAnalysis, "UNSUPPORTED_FEATURE.COLLATIONS_IN_MAP_KEYS",
                     "A map with collated keys cannot be stored.");
  for (const Field& field : type.fields()) refuse_collated_keys(field.type);
}

WrittenColumns divide_columns(const FileWrite& write, bool case_sensitive) {
  check_unique_names(write.schema, case_sensitive);
  refuse_collated_keys(Type::structure(write.schema));
  WrittenColumns columns;
  Schema partition_schema;
  for (const std::string& name : write.partition_by) {
    const auto field = std::ranges::find_if(
        write.schema, [&](const Field& other) { return same_name(other.name, name, case_sensitive); });
    if (field == write.schema.end()) {
      throw SparkError(ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1155",
                       str_cat("There is no column `", name, "` to partition by in ",
                               Type::structure(write.schema).name(), '.'));
    }
    if (field->type.is_nested() || field->type.is(TypeId::kNull) ||
        field->type.is(TypeId::kCalendarInterval) || is_collated(field->type) ||
        is_packed_struct(field->type)) {
      throw SparkError(
          ErrorKind::kAnalysis, "INVALID_PARTITION_COLUMN_DATA_TYPE",
          str_cat("The column `", name, "` of type ", field->type.sql(), " cannot name folders."));
    }
    columns.partition.push_back(field - write.schema.begin());
    partition_schema.push_back(*field);
  }
  check_unique_names(partition_schema, case_sensitive);
  for (size_t column = 0; column < write.schema.size() - (write.is_bucketed ? 1 : 0); ++column) {
    if (std::ranges::contains(columns.partition, column)) continue;
    columns.data.push_back(column);
    columns.data_schema.push_back(write.schema[column]);
  }
  if (columns.data.empty() && !columns.partition.empty()) {
    throw SparkError(ErrorKind::kAnalysis, "ALL_PARTITION_COLUMNS_NOT_ALLOWED",
                     "A column must be left over to store in the files.");
  }
  if (write.is_bucketed) columns.partition.push_back(write.schema.size() - 1);
  return columns;
}

Batch pick_columns(const Batch& batch, std::span<const size_t> columns) {
  Batch picked{.rows = batch.rows};
  for (const size_t column : columns) picked.columns.push_back(batch.columns[column]);
  return picked;
}

std::unique_ptr<StagedFiles> stage(const Location& target, const std::string& unique) {
  if (const auto* objects = dynamic_cast<const ObjectStorage*>(target.storage))
    return stage_objects(*objects, target.path, unique);
  return std::make_unique<StagedFolder>(target, unique);
}

class FileWriter final : public Writer {
 public:
  FileWriter(const FileWrite& write, Location target, const Options& options)
      : write_(write),
        settings_(options.settings()),
        target_(std::move(target)),
        columns_(divide_columns(write, settings_.case_sensitive)),
        encoder_(file_format(write.format).make_encoder(columns_.data_schema, options)),
        most_file_rows_(options.number(
            {.option = "maxRecordsPerFile", .setting = "spark.sql.files.maxRecordsPerFile"}, 0)),
        replaces_only_written_(options.choice({.option = "partitionOverwriteMode",
                                               .setting = "spark.sql.sources.partitionOverwriteMode"},
                                              {"static", "dynamic"}) == "dynamic" &&
                               !write.partition_by.empty()),
        buffer_bytes_(std::max<int64_t>(options.number({kWriteBufferOption}, 32 << 20), 1)),
        uuid_(write_uuid()),
        staged_(stage(target_, uuid_)) {
    if (most_file_rows_ <= 0) most_file_rows_ = INT64_MAX;
    settings_.time_zone = options.text({.option = "timeZone"}).value_or(settings_.time_zone);
  }

  size_t chunk_bytes() const override {
    return encoder_->chunk_bytes() * (is_partitioned() ? kPartitionedChunkFactor : 1);
  }

  std::unique_ptr<Chunk> encode(std::vector<Batch> batches) const override {
    std::erase_if(batches, [](const Batch& batch) { return batch.rows == 0; });
    auto chunk = std::make_unique<FolderChunks>();
    if (!is_partitioned()) {
      encode_pieces("", batches, *chunk);
      return chunk;
    }
    for (const auto& [folder, rows] : group_by_folder(batches)) encode_pieces(folder, rows, *chunk);
    return chunk;
  }

  void append(int32_t partition, std::unique_ptr<Chunk> chunk) override try {
    if (partition != partition_) finish_files();
    partition_ = partition;
    std::vector<Piece>& pieces = dynamic_cast<FolderChunks&>(*chunk).pieces;
    std::vector<std::pair<OpenFile*, std::vector<Piece*>>> folders;  // Each one's pieces are adjacent.
    for (Piece& piece : pieces) {
      OpenFile* file = &open_files_[piece.folder];
      if (folders.empty() || folders.back().first != file) folders.push_back({file, {}});
      folders.back().second.push_back(&piece);
    }
    call_in_parallel(
        folders.size(),
        [&](size_t i) {
          for (Piece* piece : folders[i].second) append_piece(*piece, *folders[i].first);
        },
        is_remote(target_.path));
  } catch (const std::system_error& error) {
    throw write_failure(write_.path, error);
  }

  void commit() override try {
    if (!has_files_ && !is_partitioned()) {
      partition_ = 0;
      start_file("", open_files_[""]);  // So that the schema can be read back.
    }
    finish_files();
    staged_->create("_SUCCESS")->close();
    if (write_.before_publishing) write_.before_publishing({folders_.begin(), folders_.end()});
    if (staged_->publish_if_absent() || write_.mode == SaveMode::kIgnore) return;
    if (write_.mode == SaveMode::kErrorIfExists) throw path_already_exists(target_);
    if (write_.mode == SaveMode::kAppend) {
      staged_->publish_beside_old();
    } else if (replaces_only_written_) {
      staged_->publish_replacing_subfolders(write_.superseded);
    } else {
      staged_->publish_replacing_all();
    }
  } catch (const std::system_error& error) {
    throw write_failure(write_.path, error);
  }

 private:
  struct Piece {
    std::string folder;  ///< Any folders, each with a closing slash, then any bucket's suffix.
    int64_t rows;
    std::unique_ptr<Chunk> encoded;
  };
  struct FolderChunks final : Chunk {
    std::vector<Piece> pieces;
  };
  struct OpenFile {
    std::unique_ptr<FileSink> sink;
    const OutputFile* output = nullptr;  ///< The sink's.
    size_t held_bytes = 0;
    int64_t rows = 0;
    int64_t started = 0;  ///< Files so far in this folder and partition.
  };

  bool is_partitioned() const { return !columns_.partition.empty(); }

  /// Each folder's rows, in their order, without the partition columns.
  std::map<std::string, std::vector<Batch>> group_by_folder(std::span<const Batch> batches) const {
    std::vector<Type> types;
    types.reserve(columns_.partition.size());
    for (const size_t column : columns_.partition) types.push_back(write_.schema[column].type);
    KeyTable keys(types);
    std::map<std::string, std::vector<Batch>> folders;
    std::vector<std::vector<Batch>*> folder_of_key;  // Null and the empty string share one.
    for (const Batch& batch : batches) {
      const Buffer ids = Buffer::of<RowIndex>(batch.rows);
      keys.insert(pick_columns(batch, columns_.partition).columns, batch.rows, ids.as<RowIndex>());
      for (auto key = static_cast<RowIndex>(folder_of_key.size()); key < keys.size(); ++key) {
        std::string folder;
        for (size_t i = 0; i < write_.partition_by.size(); ++i) {
          folder +=
              partition_folder_name(write_.partition_by[i], value_at(keys.keys(i), key), settings_) + '/';
        }
        if (write_.is_bucketed)
          folder += '_' + zero_padded(value_at(keys.keys(types.size() - 1), key).as_long(), 5);
        folder_of_key.push_back(&folders[folder]);
      }
      std::map<std::vector<Batch>*, std::vector<RowIndex>> rows_of_folder;
      for (RowIndex row = 0; row < batch.rows; ++row)
        rows_of_folder[folder_of_key[ids.as<RowIndex>()[row]]].push_back(row);
      const Batch data = pick_columns(batch, columns_.data);
      for (const auto& [folder, rows] : rows_of_folder) {
        const Selection selection{.size = static_cast<RowIndex>(rows.size()),
                                  .rows = Buffer::of<RowIndex>(rows.size())};
        std::ranges::copy(rows, selection.rows.as<RowIndex>());
        folder->push_back(select_rows(data, selection));
      }
    }
    return folders;
  }

  /// Encodes the rows in pieces that each fit a file.
  void encode_pieces(const std::string& folder, std::span<const Batch> batches, FolderChunks& chunk) const {
    std::vector<Batch> piece;
    int64_t rows = 0;
    for (const Batch& batch : batches) {
      for (RowIndex done = 0; done < batch.rows;) {
        const auto part = static_cast<RowIndex>(std::min<int64_t>(batch.rows - done, most_file_rows_ - rows));
        piece.push_back(part == batch.rows ? batch : slice_rows(batch, done, part));
        done += part;
        rows += part;
        if (rows < most_file_rows_ && &batch != &batches.back()) continue;
        chunk.pieces.push_back(
            {.folder = folder, .rows = std::exchange(rows, 0), .encoded = encoder_->encode(piece)});
        piece.clear();
      }
    }
  }

  /// Safe on many threads, for different files. Past a limit, a file is finished rather than kept open, and
  /// further rows of its folder go to another.
  void append_piece(Piece& piece, OpenFile& file) {
    if (!file.sink || piece.rows > most_file_rows_ - file.rows) start_file(piece.folder, file);
    file.rows += piece.rows;
    file.sink->append(std::move(piece.encoded));
    const size_t held = file.sink->held_bytes() + file.output->held_bytes();
    held_bytes_ += held - std::exchange(file.held_bytes, held);
    if (is_partitioned() && held_bytes_ > buffer_bytes_ && held_bytes_ > held) finish_file(file);
  }

  void start_file(const std::string& place, OpenFile& file) {
    finish_file(file);
    const std::string folder = place.substr(0, place.rfind('/') + 1);
    const std::string name =
        str_cat(folder, "part-", zero_padded(partition_, 5), '-', uuid_, place.substr(folder.size()),
                is_partitioned() ? ".c" : "-c", zero_padded(file.started++, 3), encoder_->extension());
    std::unique_ptr<OutputFile> output = staged_->create(name);
    file.output = output.get();
    file.sink = encoder_->start(std::move(output));
    file.rows = 0;
    const std::scoped_lock lock(mutex_);
    has_files_ = true;
    if (!folder.empty()) folders_.insert(folder.substr(0, folder.size() - 1));
  }

  void finish_file(OpenFile& file) {
    if (file.sink) std::exchange(file.sink, nullptr)->finish();
    held_bytes_ -= std::exchange(file.held_bytes, 0);
  }

  void finish_files() {
    std::vector<OpenFile*> files;
    files.reserve(open_files_.size());
    for (auto& [folder, file] : open_files_) files.push_back(&file);
    call_in_parallel(files.size(), [&](size_t i) { finish_file(*files[i]); }, is_remote(target_.path));
    open_files_.clear();
  }

  FileWrite write_;
  SqlSettings settings_;
  Location target_;
  WrittenColumns columns_;
  std::unique_ptr<FileEncoder> encoder_;
  int64_t most_file_rows_;
  bool replaces_only_written_;
  size_t buffer_bytes_;
  std::string uuid_;
  std::unique_ptr<StagedFiles> staged_;
  int32_t partition_ = 0;
  std::atomic<size_t> held_bytes_ = 0;
  std::mutex mutex_;  ///< For the next two.
  bool has_files_ = false;
  std::set<std::string> folders_;
  std::map<std::string, OpenFile> open_files_;
};
}  // namespace

void check_writable(const FileWrite& write, const SqlSettings& settings) {
  file_format(write.format)
      .make_encoder(divide_columns(write, settings.case_sensitive).data_schema,
                    Options(write.options, settings));
}

std::unique_ptr<Writer> open_file_writer(const FileWrite& write, const SqlSettings& settings) try {
  if (ascii_lower(write.format) == "jdbc") {
    if (!write.partition_by.empty()) throw unsupported("partitionBy with the format jdbc");
    return database::open_database_writer(write.schema, write.mode, Options(write.options, settings));
  }
  const Location target = locate(write.path, settings.overrides, write.options);
  if (target.storage->resolve(target.path) == "/") throw unsupported("writing to the root folder");
  auto writer = std::make_unique<FileWriter>(write, target, Options(write.options, settings));
  if (target.storage->status(target.path)) {
    if (write.mode == SaveMode::kErrorIfExists) throw path_already_exists(target);
    if (write.mode == SaveMode::kIgnore) return nullptr;
  }
  return writer;
} catch (const std::system_error& error) {
  throw write_failure(write.path, error);
}
}  // namespace skiff
