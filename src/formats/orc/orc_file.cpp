#include <algorithm>
#include <cstdlib>
#include <orc/OrcFile.hh>

#include "errors/spark_error.h"
#include "formats/julian_calendar.h"
#include "formats/orc/batch_import.h"
#include "formats/orc/orc_format.h"
#include "formats/orc/orc_types.h"
#include "formats/parquet/byte_cursor.h"
#include "storage/shipped_files.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff::orc {
namespace {
constexpr uint64_t kBatchRows = 4096;
constexpr double kBatchBytes = 4 << 20;

class StoredBytes final : public ::orc::InputStream {
 public:
  explicit StoredBytes(std::unique_ptr<InputFile> file) : file_(std::move(file)) {}

  uint64_t getLength() const override { return file_->status().size; }
  uint64_t getNaturalReadSize() const override { return uint64_t{1} << 18; }
  const std::string& getName() const override { return file_->status().path; }
  void read(void* out, uint64_t length, uint64_t offset) override {
    if (length > 0) std::memcpy(out, file_->read(offset, length).as(), length);
  }

 private:
  std::unique_ptr<InputFile> file_;
};

/// Whether the footer says that the calendar is Gregorian throughout, which the library does not tell.
bool is_proleptic(const std::string& tail) {
  constexpr uint64_t kFooterTag = (2 << 3) | 2;
  constexpr uint64_t kCalendarTag = 11 << 3;
  constexpr uint64_t kProlepticGregorian = 2;
  // Both messages hold only numbers and runs of bytes, and the footer's fields outnumber the tail's.
  const Buffer bytes(tail.size());
  std::ranges::copy(tail, bytes.as<char>());
  parquet::ByteCursor in(bytes);
  while (in.left() > 0) {
    const uint64_t tag = in.varint();
    const uint64_t value = in.varint();
    if (tag == kCalendarTag) return value == kProlepticGregorian;
    if (tag % 8 == 2 && tag != kFooterTag) in.take(value);
  }
  return false;
}

struct ReadSettings {
  SqlSettings session;
  bool by_position;
};

ColumnStatistics interpret_statistics(const ::orc::ColumnStatistics* stored, const Type& type,
                                      bool has_sound_text) {
  if (stored == nullptr) return {};
  ColumnStatistics known;
  const auto* integers = dynamic_cast<const ::orc::IntegerColumnStatistics*>(stored);
  const auto* dates = dynamic_cast<const ::orc::DateColumnStatistics*>(stored);
  const auto* texts = dynamic_cast<const ::orc::StringColumnStatistics*>(stored);
  if (integers && type.is_integral() && integers->hasMinimum() && integers->hasMaximum()) {
    known.min = Value::of_integer(type, integers->getMinimum());
    known.max = Value::of_integer(type, integers->getMaximum());
  } else if (dates && dates->hasMinimum() && dates->hasMaximum() &&
             dates->getMinimum() >= kFirstGregorianDay) {
    known.min = Value::of_integer(type, dates->getMinimum());
    known.max = Value::of_integer(type, dates->getMaximum());
  } else if (texts && has_sound_text && texts->hasMinimum() && texts->hasMaximum() &&
             !texts->getMinimum().empty() &&
             !texts->getMaximum().empty()) {  // A bound that was too long to store is given as empty.
    known.min = Value::of_bytes(type, texts->getMinimum());
    known.max = Value::of_bytes(type, texts->getMaximum());
  }
  return known;
}

/// About the bytes that a column's values take in memory, over the whole file.
double decoded_bytes(const ::orc::Statistics& totals, const ::orc::Type& column) {
  double bytes = 0;
  for (uint64_t id = column.getColumnId();
       id <= column.getMaximumColumnId() && id < totals.getNumberOfColumns(); ++id) {
    const ::orc::ColumnStatistics* stored = totals.getColumnStatistics(static_cast<uint32_t>(id));
    const auto* texts = dynamic_cast<const ::orc::StringColumnStatistics*>(stored);
    const auto* blobs = dynamic_cast<const ::orc::BinaryColumnStatistics*>(stored);
    if (stored) bytes += 8 * static_cast<double>(stored->getNumberOfValues());
    if (texts && texts->hasTotalLength()) bytes += static_cast<double>(texts->getTotalLength());
    if (blobs && blobs->hasTotalLength()) bytes += static_cast<double>(blobs->getTotalLength());
  }
  return bytes;
}

/// A column of a scan. Without `import` the file lacks it.
struct PlannedColumn {
  Type type;
  uint64_t place = 0;
  Importer import{};
  std::vector<ColumnStatistics> stripes{};  ///< Empty if they prune nothing.
};

class StripeReader final : public SplitReader {
 public:
  StripeReader(std::unique_ptr<::orc::Reader> file, size_t stripe, std::span<const PlannedColumn> columns,
               uint64_t batch_rows)
      : file_(std::move(file)), columns_(columns), imported_(columns.size()) {
    const std::unique_ptr<::orc::StripeInformation> extent = file_->getStripe(stripe);
    rows_left_ = extent->getNumberOfRows();
    for (const PlannedColumn& column : columns) {
      if (column.import) places_.push_back(column.place);
    }
    std::ranges::sort(places_);
    places_.erase(std::ranges::unique(places_).begin(), places_.end());
    if (places_.empty()) return;
    ::orc::RowReaderOptions options;
    options.include(std::list<uint64_t>(places_.begin(), places_.end()))
        .range(extent->getOffset(), extent->getLength())
        .setUseTightNumericVector(true)
        .forcedScaleOnHive11Decimal(kUnstatedScale)
        .throwOnHive11DecimalOverflow(false);
    rows_ = file_->createRowReader(options);
    batch_ = rows_->createRowBatch(std::min(batch_rows, rows_left_));
  }

  RowIndex next_window(RowIndex max_rows) override {
    begin_ += size_;
    if (begin_ == batch_rows_) {
      if (rows_left_ == 0) return size_ = 0;
      if (rows_ && !rows_->next(*batch_)) throw std::runtime_error("a stripe has too few rows");
      batch_rows_ = static_cast<RowIndex>(std::min(rows_ ? batch_->numElements : kBatchRows, rows_left_));
      rows_left_ -= batch_rows_;
      begin_ = 0;
      std::ranges::fill(imported_, nullptr);
    }
    return size_ = std::min(max_rows, batch_rows_ - begin_);
  }

  VectorPtr read(size_t index, const Selection& rows) override {
    const PlannedColumn& column = columns_[index];
    if (!column.import) return constant_of(Value(column.type), rows.size);
    if (!imported_[index]) {
      const auto& fields = dynamic_cast<const ::orc::StructVectorBatch&>(*batch_).fields;
      imported_[index] = column.import(
          *fields[std::ranges::lower_bound(places_, column.place) - places_.begin()], batch_rows_);
    }
    if (rows.is_prefix()) return slice_rows(imported_[index], begin_, rows.size);
    return select_rows(slice_rows(imported_[index], begin_, size_), rows);
  }

 private:
  std::unique_ptr<::orc::Reader> file_;
  std::span<const PlannedColumn> columns_;
  std::vector<uint64_t> places_;
  std::unique_ptr<::orc::RowReader> rows_;  ///< Null if no stored column is wanted.
  std::unique_ptr<::orc::ColumnVectorBatch> batch_;
  std::vector<VectorPtr> imported_;
  uint64_t rows_left_ = 0;
  RowIndex batch_rows_ = 0;
  RowIndex begin_ = 0;  ///< The window, within the batch.
  RowIndex size_ = 0;
};

/// Holds the file's tail, and no descriptor.
class OrcFile final : public DataFile {
 public:
  OrcFile(const Storage& storage, std::unique_ptr<InputFile> input,
          std::shared_ptr<const ReadSettings> settings)
      : storage_(&storage), status_(input->status()), settings_(std::move(settings)) {
    const auto reader = ::orc::createReader(std::make_unique<StoredBytes>(std::move(input)), {});
    tail_ = reader->getSerializedFileTail();
    rows_ = static_cast<double>(reader->getNumberOfRows());
  }

  const FileStatus& status() const override { return status_; }
  double row_count() const override { return rows_; }
  ColumnStatistics statistics(const Field& /*field*/) const override { return {}; }
  std::unique_ptr<FileScan> scan(std::span<const FileColumn> columns) const override;

  Schema schema() const override { return spark_type(root_of(*reopen())).fields(); }

  static const ::orc::Type& root_of(const ::orc::Reader& reader) {
    if (reader.getType().getKind() != ::orc::STRUCT) throw std::runtime_error("its rows are no structs");
    return reader.getType();
  }

  std::unique_ptr<::orc::Reader> reopen() const {
    std::unique_ptr<InputFile> input = storage_->open_known(status_);
    if (input->status() != status_) throw std::runtime_error("it changed while the query was reading it");
    ::orc::ReaderOptions options;
    options.setSerializedFileTail(tail_);
    return ::orc::createReader(std::make_unique<StoredBytes>(std::move(input)), options);
  }

  PlannedColumn plan(const ::orc::Type& root, const FileColumn& column) const {
    // Hive once named all columns by their place.
    bool is_unnamed = true;
    for (uint64_t i = 0; is_unnamed && i < root.getSubtypeCount(); ++i)
      is_unnamed = root.getFieldName(i).starts_with("_col");
    const std::optional<uint64_t> place =
        is_unnamed || settings_->by_position
            ? column.position
            : find_field(root, column.field.name, settings_->session.case_sensitive);
    if (!place || *place >= root.getSubtypeCount()) return {column.field.type};
    return {column.field.type, *place,
            make_importer(*root.getSubtype(*place), column.field.type,
                          {&settings_->session, !is_proleptic(tail_)})};
  }

 private:
  const Storage* storage_;
  FileStatus status_;
  std::shared_ptr<const ReadSettings> settings_;
  std::string tail_;
  double rows_ = 0;
};

class OrcScan final : public FileScan {
 public:
  OrcScan(const OrcFile& file, std::span<const FileColumn> columns) : file_(&file), wanted_(columns) {
    const std::unique_ptr<::orc::Reader> reader = file.reopen();
    for (uint64_t stripe = 0; stripe < reader->getNumberOfStripes(); ++stripe)
      offsets_.push_back(reader->getStripe(stripe)->getOffset());
    const ::orc::Type& root = OrcFile::root_of(*reader);
    const std::unique_ptr<::orc::Statistics> totals = reader->getStatistics();
    double bytes = 1;
    for (const FileColumn& column : columns) {
      PlannedColumn& planned = columns_.emplace_back(file.plan(root, column));
      if (planned.import) bytes += decoded_bytes(*totals, *root.getSubtype(planned.place));
      batch_rows_ =
          static_cast<uint64_t>(std::clamp<double>(kBatchBytes * file.row_count() / bytes, 1, kBatchRows));
      if (!column.may_match || !planned.import || planned.type.is_nested()) continue;
      const ::orc::Type& stored = *root.getSubtype(planned.place);
      if (spark_type(stored) != planned.type || reader->getNumberOfStripeStatistics() != offsets_.size())
        continue;
      for (uint64_t stripe = 0; stripe < offsets_.size(); ++stripe) {
        const auto statistics = reader->getStripeStatistics(stripe, false);
        const auto id = static_cast<uint32_t>(stored.getColumnId());
        planned.stripes.push_back(interpret_statistics(
            id < statistics->getNumberOfColumns() ? statistics->getColumnStatistics(id) : nullptr,
            planned.type, stored.getKind() == ::orc::STRING && reader->hasCorrectStatistics()));
      }
    }
  }

  size_t split_count() const override { return offsets_.size(); }
  uint64_t split_position(size_t split) const override { return offsets_[split]; }
  std::unique_ptr<SplitReader> open(size_t split) const override {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (!columns_[i].stripes.empty() && !wanted_[i].may_match(columns_[i].stripes[split])) return nullptr;
    }
    return std::make_unique<StripeReader>(file_->reopen(), split, columns_, batch_rows_);
  }

 private:
  const OrcFile* file_;
  std::span<const FileColumn> wanted_;
  std::vector<PlannedColumn> columns_;
  std::vector<uint64_t> offsets_;
  uint64_t batch_rows_ = kBatchRows;
};

std::unique_ptr<FileScan> OrcFile::scan(std::span<const FileColumn> columns) const {
  return std::make_unique<OrcScan>(*this, columns);
}
}  // namespace

FileOpener make_opener(const Options& options) {
  const auto settings = std::make_shared<const ReadSettings>(
      options.settings(),
      options.flag({"orc.force.positional.evolution", "orc.force.positional.evolution"}, false));
  return [settings](const Storage& storage, const FileStatus& listed) {
    return std::make_shared<OrcFile>(storage, storage.open_known(listed), settings);
  };
}

void use_shipped_time_zones() { ::setenv("TZDIR", beside_libraries("../share/zoneinfo").c_str(), 0); }
}  // namespace skiff::orc
