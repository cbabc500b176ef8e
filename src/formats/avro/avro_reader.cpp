#include <algorithm>
#include <stdexcept>

#include "codecs/avro/decoder.h"
#include "errors/spark_error.h"
#include "formats/avro/avro_format.h"
#include "formats/avro/container.h"
#include "formats/avro/given_schema.h"
#include "formats/julian_calendar.h"
#include "formats/parquet/spark_schema.h"
#include "formats/records/record_file.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using enum TypeId;
using parquet::Rebase;

struct AvroFileOptions {
  explicit AvroFileOptions(const Options& options)
      : by_position(options.flag({"positionalFieldMatching"}, false)),
        case_sensitive(options.settings().case_sensitive),
        rebase(
            parquet::rebase_mode(options, {"datetimeRebaseMode", "spark.sql.avro.datetimeRebaseModeInRead"})),
        time_zone(options.settings().time_zone),
        reads_any_name(options.flag({"ignoreExtension"}, true)) {
    options.refuse({"enableStableIdentifiersForUnionType"}, "false");
    options.refuse({"recursiveFieldMaxDepth"}, "-1");
    if (const auto json = given_avro_schema(options)) reader_schema = parse_avro_schema(*json);
  }

  bool reads(const FileStatus& file) const { return reads_any_name || file.path.ends_with(".avro"); }

  bool by_position;
  bool case_sensitive;
  Rebase rebase;  ///< This and the zone are for a file that does not say.
  std::string time_zone;
  bool reads_any_name;
  std::optional<AvroSchema> reader_schema;
};

AvroSchema record_schema_of(const AvroHeader& header) {
  try {
    AvroSchema schema = parse_avro_schema(header.metadata.at("avro.schema"));
    if (schema.kind == AvroKind::kRecord) return schema;
  } catch (const SparkError& error) {
    throw std::runtime_error(error.message());
  }
  throw std::runtime_error("its Avro values are not records");
}

[[noreturn]] void throw_avro_mismatch(const Type& from, const Type& to) {
  throw std::runtime_error(str_cat("it has ", from.sql(), " where the schema has ", to.sql()));
}

// A `reader` is the part of the option `avroSchema` that describes a value, or null.
const AvroSchema* without_null(const AvroSchema* reader) {
  if (reader == nullptr || reader->kind != AvroKind::kUnion || reader->children.size() != 2) return reader;
  return &reader->children[reader->children[0].kind == AvroKind::kNull ? 1 : 0];
}

const AvroSchema* reader_field(const AvroSchema* reader, const std::string& name) {
  reader = without_null(reader);
  if (reader == nullptr || reader->kind != AvroKind::kRecord) return nullptr;
  const auto found = std::ranges::find(reader->type.fields(), name, &Field::name);
  return found == reader->type.fields().end() ? nullptr
                                              : &reader->children[found - reader->type.fields().begin()];
}

/// A field that the file lacks is null, or its default.
VectorPtr absent_avro_field(const Field& field, const AvroSchema* reader, RowIndex rows) {
  const AvroSchema* own = reader_field(reader, field.name);
  if (own == nullptr) return constant_of(Value(field.type), rows);
  if (!own->default_value)
    throw std::runtime_error(
        str_cat("it lacks the field `", field.name, "`, which has no default that can be used"));
  if (!own->default_value->type().same_shape(field.type)) throw_avro_mismatch(own->type, field.type);
  return with_type(flatten_wide(constant_of(*own->default_value, rows)), field.type);
}

/// Gives what was decoded the type that is asked for.
class AvroConversion {
 public:
  AvroConversion(const AvroFileOptions& options, const AvroHeader& header)
      : options_(options), rebase_(options.rebase), time_zone_(options.time_zone) {
    const auto& notes = header.metadata;
    if (const auto version = notes.find(std::string(parquet::kSparkVersionKey)); version != notes.end()) {
      const bool is_julian =
          version->second < "3" || notes.contains(std::string(parquet::kLegacyDateTimeKey));
      rebase_ = is_julian ? Rebase::kLegacy : Rebase::kCorrected;
    }
    if (const auto zone = notes.find(std::string(parquet::kTimeZoneKey)); zone != notes.end())
      time_zone_ = zone->second;
  }

  /// The number of fields if there is none.
  size_t find(const Schema& stored, const std::string& name, size_t position) const {
    if (options_.by_position) return std::min(position, stored.size());
    const auto is_named = [&](const Field& field) {
      return same_name(field.name, name, options_.case_sensitive);
    };
    return std::ranges::find_if(stored, is_named) - stored.begin();
  }

  VectorPtr convert(const VectorPtr& stored, const Type& type, const AvroSchema* reader) const {
    const Type& from = stored->type;
    if (from.is(kNull)) return flatten_wide(constant_of(Value(type), stored->size));
    if (!type.is_nested()) return convert_scalars(in_gregorian_calendar(stored), type);
    if (from.id() != type.id()) throw_avro_mismatch(from, type);
    auto out = std::make_shared<Vector>(*stored);
    out->type = type;
    if (!type.is(kStruct)) {
      reader = without_null(reader);
      reader = reader && !reader->children.empty() ? reader->children.data() : nullptr;
      out->children[0] = type.is(kArray) ? convert(stored->children[0], type.element(), reader)
                                         : convert_entries(*stored->children[0], type, reader);
      return out;
    }
    out->children.clear();
    for (const Field& field : type.fields()) {
      const size_t place = find(from.fields(), field.name, out->children.size());
      out->children.push_back(
          place < from.fields().size()
              ? convert(stored->children[place], field.type, reader_field(reader, field.name))
              : with_nulls(flatten_wide(absent_avro_field(field, reader, stored->size)), stored->validity));
    }
    return out;
  }

 private:
  VectorPtr convert_entries(const Vector& entries, const Type& map, const AvroSchema* reader) const {
    auto out = std::make_shared<Vector>(entries);
    out->type = map.element();
    out->children = {convert(entries.children[0], map.fields()[0].type, nullptr),
                     convert(entries.children[1], map.fields()[1].type, reader)};
    return out;
  }

  template <class Slot>
  VectorPtr rebased(const Vector& stored, int64_t first_unchanged,
                    FunctionRef<int64_t(int64_t)> from_julian) const {
    const MutableVectorPtr out = make_flat(stored.type, stored.size);
    out->validity = stored.validity;
    for (RowIndex row = 0; row < stored.size; ++row) {
      const Slot value = stored.data<Slot>()[row];
      if (value < first_unchanged && rebase_ == Rebase::kException) refuse_ancient_value();
      out->data<Slot>()[row] = value < first_unchanged ? static_cast<Slot>(from_julian(value)) : value;
    }
    return out;
  }

  VectorPtr in_gregorian_calendar(const VectorPtr& stored) const {
    if (rebase_ == Rebase::kCorrected) return stored;
    if (stored->type.is(kDate))
      return rebased<int32_t>(*stored, kFirstGregorianDay, [](int64_t day) { return day_from_julian(day); });
    if (!stored->type.is(kTimestamp)) return stored;
    return rebased<int64_t>(*stored, kFirstUnambiguousMicros, [&](int64_t micros) {
      return instant_from_julian(micros, TimeZone::named(time_zone_));
    });
  }

  VectorPtr convert_scalars(const VectorPtr& stored, const Type& type) const {
    const Type& from = stored->type;
    if (from == type) return stored;
    const auto is_one_of = [](const Type& other, auto... ids) { return (other.is(ids) || ...); };
    const auto both = [&](auto... ids) { return is_one_of(from, ids...) && is_one_of(type, ids...); };
    if (both(kString, kBinary) || both(kTimestamp, kTimestampNtz) ||
        (from.is(kInt) && is_one_of(type, kDate, kYearMonthInterval)) ||
        (from.is(kLong) && type.is(kDayTimeInterval)) || both(kYearMonthInterval) || both(kDayTimeInterval) ||
        both(kTime))
      return with_type(stored, type);
    const bool decimals =
        both(kDecimal) && from.scale() == type.scale() && from.precision() <= type.precision();
    const bool millis = from.is(kLong) && is_one_of(type, kTimestamp, kTimestampNtz);
    if (!decimals && !millis && !(is_one_of(from, kInt, kFloat) && type.is(kDouble)) &&
        !(from.is(kInt) && type.is_integral()))
      throw_avro_mismatch(from, type);
    VectorBuilder out(type, stored->size);
    for (RowIndex row = 0; row < stored->size; ++row) {
      const Value value = value_at(*stored, row);
      if (value.is_null()) {
        out.append_null();
      } else if (type.is(kDouble)) {
        out.append_slot(from.is(kFloat) ? value.real() : static_cast<double>(value.integer()));
      } else {
        out.append(Value::of_integer(type, value.integer() * (millis ? 1000 : 1)));
      }
    }
    return out.finish();
  }

  const AvroFileOptions& options_;
  Rebase rebase_;
  std::string time_zone_;
};

class AvroReader final : public SplitReader {
 public:
  AvroReader(const FileSplit& split, const AvroFileOptions& options, const RecordSchema& table,
             const Schema& columns)
      : blocks_(split),
        schema_(record_schema_of(blocks_.header())),
        conversion_(options, blocks_.header()),
        reader_schema_(options.reader_schema ? &*options.reader_schema : nullptr),
        defaults_(table.defaults),
        columns_(columns) {
    // As in Spark, positions count among the columns that are read.
    for (const Field& column : columns)
      places_.push_back(conversion_.find(schema_.type.fields(), column.name, places_.size()));
  }

  RowIndex next_window(RowIndex max_rows) override {
    std::vector<std::optional<VectorBuilder>> fields(schema_.children.size());
    for (const size_t place : places_) {
      if (place < fields.size())
        fields[place].emplace(schema_.children[place].type, std::min(max_rows, last_rows_));
    }
    RowIndex rows = 0;
    for (size_t bytes = 0; rows < max_rows && bytes < FileSplit::kBytes && has_rows();
         bytes += block_.bytes.size()) {
      const auto count = static_cast<RowIndex>(std::min<int64_t>(block_.rows, max_rows - rows));
      block_.rows -= count;
      rows += count;
      if (!decode_avro_records(rest_, schema_, count, fields) || (block_.rows == 0 && !rest_.empty()))
        throw std::runtime_error("a block's records are damaged");
    }
    window_.clear();
    for (std::optional<VectorBuilder>& field : fields) window_.push_back(field ? field->finish() : nullptr);
    return last_rows_ = rows;
  }

  VectorPtr read(size_t column, const Selection& rows) override {
    const Field& field = columns_[column];
    if (places_[column] == window_.size()) {
      const auto found = defaults_.find(field.name);
      return found != defaults_.end() ? constant_of(found->second, rows.size)
                                      : absent_avro_field(field, reader_schema_, rows.size);
    }
    const VectorPtr all =
        conversion_.convert(window_[places_[column]], field.type, reader_field(reader_schema_, field.name));
    return rows.size == all->size ? all : select_rows(all, rows);
  }

 private:
  bool has_rows() {
    while (block_.rows == 0) {
      std::optional<AvroBlock> block = blocks_.next();
      if (!block) return false;
      block_ = std::move(*block);
      rest_ = text_of(block_.bytes);
    }
    return true;
  }

  AvroBlocks blocks_;
  AvroSchema schema_;
  AvroConversion conversion_;
  const AvroSchema* reader_schema_;
  const std::map<std::string, Value>& defaults_;
  const Schema& columns_;
  std::vector<size_t> places_;
  AvroBlock block_{};
  std::string_view rest_;
  RowIndex last_rows_ = 64;
  std::vector<VectorPtr> window_;
};

class AvroFileReading final : public RecordReading {
 public:
  AvroFileReading(RecordSchema schema, const Options& options)
      : schema_(std::move(schema)), options_(options) {}

  size_t count_splits(const FileStatus& status) const override {
    return options_.reads(status) ? std::max<size_t>(status.size / FileSplit::kBytes, 1) : 0;
  }
  std::unique_ptr<SplitReader> open(const FileSplit& split, const Schema& columns) const override {
    return std::make_unique<AvroReader>(split, options_, schema_, columns);
  }

 private:
  RecordSchema schema_;
  AvroFileOptions options_;
};
}  // namespace

Schema infer_avro_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options) {
  const AvroFileOptions avro(options);
  if (avro.reader_schema) return avro.reader_schema->type.as_nullable().fields();
  Type row;
  for (size_t i = 0; i < files.size() && row.is(kNull); ++i) {
    if (!avro.reads(files[i])) continue;
    visit_splits(storage, files.subspan(i, 1), {.by_lines = false}, options,
                 [&](const FileSplit& split, size_t) {
                   row = record_schema_of(read_avro_header(*open_split(split))).type;
                 });
  }
  if (row.is(kNull)) throw_no_schema("Avro");
  return row.as_nullable().fields();
}

FileOpener make_avro_opener(const RecordSchema& schema, const Options& options) {
  return record_opener(std::make_shared<AvroFileReading>(schema, options), schema.columns);
}
}  // namespace skiff
