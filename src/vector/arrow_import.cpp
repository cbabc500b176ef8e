#include "vector/arrow_import.h"

#include <arrow/array.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/util/bitmap_ops.h>
#include <arrow/util/key_value_metadata.h>

#include <charconv>
#include <limits>

#include "types/calendar.h"
#include "types/interval_text.h"
#include "types/spatial.h"
#include "vector/arrow_status.h"
#include "vector/packed_structs.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using Id = arrow::Type;

SparkError unsupported_arrow(const arrow::DataType& type) {
  return {ErrorKind::kUnsupportedOperation, "UNSUPPORTED_ARROWTYPE",
          str_cat("Spark has no type for Arrow's ", type.ToString(), ".")};
}

Schema spark_fields(const arrow::FieldVector& fields);
bool stored_alike(const Type& left, const Type& right);

/// The struct, unless the metadata of its second field marks it as a variant or a spatial value.
Type struct_or_packed(const arrow::DataType& type) {
  const Type plain = Type::structure(spark_fields(type.fields()));
  const auto marks = type.num_fields() == 2 ? type.field(1)->metadata() : nullptr;
  if (!marks) return plain;
  Type packed = plain;
  if (marks->Contains("variant")) packed = TypeId::kVariant;
  if (marks->Contains("geometry") || marks->Contains("geography")) {
    const TypeId id = marks->Contains("geometry") ? TypeId::kGeometry : TypeId::kGeography;
    const std::string text = marks->Get("srid").ValueOr("");
    int srid = kAnySrid;
    std::from_chars(text.data(), text.data() + text.size(), srid);
    packed = Type::spatial(id, srid == kAnySrid ? srid : checked_srid(id, srid));
  }
  return is_packed_struct(packed) && stored_alike(plain, unpacked_type(packed)) ? packed : plain;
}

Type spark_type(const arrow::DataType& type) {
  switch (type.id()) {
    case Id::NA:
      return TypeId::kNull;
    case Id::BOOL:
      return TypeId::kBoolean;
    case Id::INT8:
      return TypeId::kByte;
    case Id::INT16:
      return TypeId::kShort;
    case Id::INT32:
      return TypeId::kInt;
    case Id::INT64:
      return TypeId::kLong;
    case Id::FLOAT:
      return TypeId::kFloat;
    case Id::DOUBLE:
      return TypeId::kDouble;
    case Id::STRING:
    case Id::LARGE_STRING:
    case Id::STRING_VIEW:
      return TypeId::kString;
    case Id::BINARY:
    case Id::LARGE_BINARY:
    case Id::BINARY_VIEW:
    case Id::FIXED_SIZE_BINARY:
      return TypeId::kBinary;
    case Id::DATE32:
      return TypeId::kDate;
    case Id::TIME64:
      return TypeId::kTime;
    case Id::DURATION:
      return TypeId::kDayTimeInterval;
    case Id::INTERVAL_MONTHS:
      return TypeId::kYearMonthInterval;
    case Id::INTERVAL_MONTH_DAY_NANO:
      return TypeId::kCalendarInterval;
    case Id::TIMESTAMP:
      return static_cast<const arrow::TimestampType&>(type).timezone().empty() ? TypeId::kTimestampNtz
                                                                               : TypeId::kTimestamp;
    case Id::DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      if (decimal.scale() < 0 || decimal.scale() > decimal.precision()) throw unsupported_arrow(type);
      return Type::decimal(decimal.precision(), decimal.scale());
    }
    case Id::LIST:
    case Id::LARGE_LIST:
    case Id::FIXED_SIZE_LIST:
      return Type::array(spark_type(*type.field(0)->type()), type.field(0)->nullable());
    case Id::MAP: {
      const Schema entry = spark_fields(type.field(0)->type()->fields());
      return Type::map(entry[0].type, entry[1].type, entry[1].nullable);
    }
    case Id::STRUCT:
      return struct_or_packed(type);
    case Id::DICTIONARY:
      return spark_type(*static_cast<const arrow::DictionaryType&>(type).value_type());
    default:
      throw unsupported_arrow(type);
  }
}

Schema spark_fields(const arrow::FieldVector& fields) {
  Schema schema;
  for (const auto& field : fields)
    schema.push_back({field->name(), spark_type(*field->type()), field->nullable()});
  return schema;
}

/// Arrow keeps neither an interval's fields nor a time's precision.
bool stored_alike(const Type& left, const Type& right) {
  if (left.is(TypeId::kDecimal)) return left == right;
  return left.id() == right.id() &&
         std::ranges::equal(left.fields(), right.fields(), stored_alike, &Field::type, &Field::type);
}

template <class Array>
void copy_strings(const arrow::Array& source, Vector& vector) {
  const auto& array = static_cast<const Array&>(source);
  const auto heap = std::make_shared<StringHeap>();
  for (RowIndex row = 0; row < vector.size; ++row) {
    vector.data<StringView>()[row] = array.IsNull(row) ? StringView{} : heap->add(array.GetView(row));
  }
  vector.heap = heap;
}

VectorPtr from_arrow(const arrow::Array& array, const Type& type);

template <class Array>
void copy_lists(const arrow::Array& source, Vector& vector) {
  const auto& array = static_cast<const Array&>(source);
  vector.children = {from_arrow(*array.values(), vector.type.element())};
  for (RowIndex row = 0; row < vector.size; ++row) {
    vector.data<ListRange>()[row] = {static_cast<RowIndex>(array.value_offset(row)),
                                     static_cast<RowIndex>(array.IsNull(row) ? 0 : array.value_length(row))};
  }
}

/// From Arrow's unit to the one that Spark stores.
void rescale_times(Vector& vector, arrow::TimeUnit::type unit, arrow::TimeUnit::type wanted) {
  constexpr int64_t kPerSecond[] = {1, 1000, 1'000'000, 1'000'000'000};
  for (int64_t& slot : std::span(vector.data<int64_t>(), unit == wanted ? 0 : vector.size)) {
    if (unit > wanted) {
      slot = floor_div(slot, kPerSecond[unit - wanted]);
    } else if (__builtin_mul_overflow(slot, kPerSecond[wanted - unit], &slot)) {
      check_arrow(arrow::Status::Invalid("a time is out of Spark's range"));
    }
  }
}

void copy_fixed_width(const arrow::Array& array, Vector& vector) {
  const size_t from_bytes = array.type()->byte_width();
  const size_t to_bytes = slot_bytes(vector.physical);  // Fewer for a short decimal: its low half.
  const auto* from = array.data()->GetValues<char>(1, array.offset() * static_cast<int64_t>(from_bytes));
  const bool as_it_is = from_bytes == to_bytes && array.null_count() == 0;
  if (as_it_is) std::copy_n(from, vector.size * to_bytes, vector.data<char>());
  for (RowIndex row = 0; !as_it_is && row < vector.size; ++row) {
    char* slot = vector.data<char>() + (row * to_bytes);
    array.IsNull(row) ? std::memset(slot, 0, to_bytes)
                      : std::memcpy(slot, from + (row * from_bytes), to_bytes);
  }
  const arrow::DataType& type = *array.type();
  if (type.id() == Id::TIMESTAMP) {
    rescale_times(vector, static_cast<const arrow::TimestampType&>(type).unit(), arrow::TimeUnit::MICRO);
  } else if (type.id() == Id::DURATION) {
    rescale_times(vector, static_cast<const arrow::DurationType&>(type).unit(), arrow::TimeUnit::MICRO);
  } else if (type.id() == Id::TIME64) {
    rescale_times(vector, static_cast<const arrow::TimeType&>(type).unit(), arrow::TimeUnit::NANO);
  } else if (type.id() == Id::INTERVAL_MONTH_DAY_NANO) {
    for (Int128& slot : std::span(vector.data<Int128>(), vector.size)) {
      CalendarInterval interval = unpack_interval(slot);
      interval.microseconds /= 1000;
      slot = pack_interval(interval);
    }
  }
}

VectorPtr from_dictionary(const arrow::DictionaryArray& array, const Type& type) {
  std::vector<RowIndex> codes;
  for (int64_t row = 0; row < array.length(); ++row) {
    codes.push_back(array.IsNull(row) ? kNoRow : static_cast<RowIndex>(array.GetValueIndex(row)));
  }
  return take_or_null(*from_arrow(*array.dictionary(), type), codes);
}

VectorPtr from_arrow(const arrow::Array& array, const Type& type) {
  if (array.length() > std::numeric_limits<int32_t>::max())
    check_arrow(arrow::Status::Invalid("too many rows"));
  if (is_packed_struct(type)) return pack_structs(*from_arrow(array, unpacked_type(type)), type);
  const auto rows = static_cast<RowIndex>(array.length());
  const MutableVectorPtr vector = make_flat(type, rows);
  switch (array.type_id()) {
    case Id::NA:
      std::fill_n(vector->data<int8_t>(), rows, 0);
      break;
    case Id::BOOL:
      for (RowIndex row = 0; row < rows; ++row) {
        vector->data<int8_t>()[row] = static_cast<const arrow::BooleanArray&>(array).Value(row) ? 1 : 0;
      }
      break;
    case Id::STRING:
    case Id::BINARY:
      copy_strings<arrow::BinaryArray>(array, *vector);
      break;
    case Id::LARGE_STRING:
    case Id::LARGE_BINARY:
      copy_strings<arrow::LargeBinaryArray>(array, *vector);
      break;
    case Id::STRING_VIEW:
    case Id::BINARY_VIEW:
      copy_strings<arrow::BinaryViewArray>(array, *vector);
      break;
    case Id::FIXED_SIZE_BINARY:
      copy_strings<arrow::FixedSizeBinaryArray>(array, *vector);
      break;
    case Id::LIST:
    case Id::MAP:
      copy_lists<arrow::ListArray>(array, *vector);
      break;
    case Id::LARGE_LIST:
      copy_lists<arrow::LargeListArray>(array, *vector);
      break;
    case Id::FIXED_SIZE_LIST:
      copy_lists<arrow::FixedSizeListArray>(array, *vector);
      break;
    case Id::STRUCT:
      for (const auto& field : static_cast<const arrow::StructArray&>(array).fields()) {
        vector->children.push_back(from_arrow(*field, type.fields()[vector->children.size()].type));
      }
      break;
    case Id::DICTIONARY:
      return from_dictionary(static_cast<const arrow::DictionaryArray&>(array), type);
    default:
      copy_fixed_width(array, *vector);
  }
  if (array.null_count() == 0) return vector;
  const Buffer validity = Buffer::filled(Vector::validity_bytes(rows), 0);
  if (array.null_bitmap_data()) {
    arrow::internal::CopyBitmap(array.null_bitmap_data(), array.offset(), rows, validity.as<uint8_t>(), 0);
  }
  return with_nulls(vector, validity);
}

Schema merged_schema(Schema found, const Schema& declared) {
  if (!declared.empty() && declared.size() != found.size()) {
    check_arrow(
        arrow::Status::Invalid("the data has ", found.size(), " columns and its schema ", declared.size()));
  }
  for (size_t i = 0; i < declared.size(); ++i) {
    const Type type = stored_alike(found[i].type, declared[i].type) ? declared[i].type : found[i].type;
    found[i] = declared[i];
    found[i].type = type;
  }
  return found;
}
}  // namespace

VectorPtr import_column(const arrow::Array& array, const Type& type) {
  check_arrow(array.ValidateFull());
  return from_arrow(array, type);
}

LocalData decode_arrow(std::span<const std::string_view> streams, const Schema& declared) {
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.use_threads = false;
  options.memory_pool = arrow::system_memory_pool();
  options.ensure_alignment = arrow::ipc::Alignment::kDataTypeSpecificAlignment;
  LocalData data{declared};
  for (const std::string_view& stream : streams) {
    arrow::io::BufferReader bytes(std::make_shared<arrow::Buffer>(stream));
    const auto reader = check_arrow(arrow::ipc::RecordBatchStreamReader::Open(&bytes, options));
    const Schema schema = merged_schema(spark_fields(reader->schema()->fields()), declared);
    if (&stream != streams.data() && schema != data.schema)
      check_arrow(arrow::Status::Invalid("the schemas differ"));
    data.schema = schema;
    while (const auto record_batch = check_arrow(reader->Next())) {
      check_arrow(record_batch->ValidateFull());
      Batch batch{.rows = static_cast<RowIndex>(record_batch->num_rows())};
      for (const auto& column : record_batch->columns()) {
        const Field& field = schema[batch.columns.size()];
        if (!field.nullable && column->null_count() > 0) {
          throw SparkError(ErrorKind::kRuntime, "NOT_NULL_ASSERT_VIOLATION",
                           str_cat("The column ", field.name, " is declared NOT NULL but holds a null."));
        }
        batch.columns.push_back(from_arrow(*column, field.type));
      }
      if (batch.rows > 0) data.batches.push_back(std::move(batch));
    }
  }
  return data;
}
}  // namespace skiff
