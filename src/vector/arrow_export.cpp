#include "vector/arrow_export.h"

#include <arrow/array/data.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/key_value_metadata.h>

#include <limits>
#include <map>

#include "types/interval_text.h"
#include "types/spatial.h"
#include "vector/arrow_status.h"
#include "vector/packed_structs.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using ArrowType = std::shared_ptr<arrow::DataType>;
using ArrowBuffer = std::shared_ptr<arrow::Buffer>;

class SharedBuffer : public arrow::Buffer {
 public:
  SharedBuffer(skiff::Buffer owner, size_t bytes)
      : arrow::Buffer(owner.as<uint8_t>(), static_cast<int64_t>(bytes)), owner_(std::move(owner)) {}

 private:
  skiff::Buffer owner_;
};

class StringSink : public arrow::io::OutputStream {
 public:
  arrow::Status Write(const void* data, int64_t size) override {
    bytes.append(static_cast<const char*>(data), size);
    return arrow::Status::OK();
  }
  arrow::Status Close() override { return arrow::Status::OK(); }
  arrow::Result<int64_t> Tell() const override { return std::ssize(bytes); }
  bool closed() const override { return false; }

  std::string bytes;
};

ArrowBuffer share(const Buffer& buffer, size_t bytes) {
  return std::make_shared<SharedBuffer>(buffer, bytes);
}
ArrowBuffer share(const Buffer& buffer) { return share(buffer, buffer.size()); }

ArrowType arrow_type(const Type& type, const ArrowOptions& options);

std::shared_ptr<arrow::Field> arrow_field(std::string name, const Field& field, const ArrowOptions& options) {
  return arrow::field(std::move(name), arrow_type(field.type, options),
                      field.nullable || field.type.is(TypeId::kNull));
}

/// Names that repeat get a number, which is how the client tells them apart.
ArrowType arrow_struct(const Schema& fields, const ArrowOptions& options) {
  std::map<std::string_view, int> uses;
  std::map<std::string_view, int> seen;
  for (const Field& field : fields) ++uses[field.name];
  arrow::FieldVector children;
  for (const Field& field : fields) {
    const std::string name = uses[field.name] > 1 ? str_cat(field.name, "_", seen[field.name]++) : field.name;
    children.push_back(arrow_field(name, field, options));
  }
  return arrow::struct_(children);
}

/// The client knows these structs by the metadata of their second field.
ArrowType arrow_packed_struct(const Type& type) {
  arrow::FieldVector fields = arrow_struct(unpacked_type(type).fields(), {})->fields();
  const auto marks = arrow::key_value_metadata({type.name().substr(0, type.name().find('('))}, {"true"});
  if (is_spatial(type)) marks->Append("srid", str_cat(type.srid()));
  fields[1] = fields[1]->WithMetadata(marks);
  return arrow::struct_(fields);
}

ArrowType arrow_type(const Type& type, const ArrowOptions& options) {
  switch (type.id()) {
    case TypeId::kVariant:
    case TypeId::kGeometry:
    case TypeId::kGeography:
      return arrow_packed_struct(type);
    case TypeId::kNull:
      return arrow::null();
    case TypeId::kBoolean:
      return arrow::boolean();
    case TypeId::kByte:
      return arrow::int8();
    case TypeId::kShort:
      return arrow::int16();
    case TypeId::kInt:
      return arrow::int32();
    case TypeId::kLong:
      return arrow::int64();
    case TypeId::kFloat:
      return arrow::float32();
    case TypeId::kDouble:
      return arrow::float64();
    case TypeId::kDecimal:
      return arrow::decimal128(type.precision(), type.scale());
    case TypeId::kString:
      return options.large_strings ? arrow::large_utf8() : arrow::utf8();
    case TypeId::kBinary:
      return options.large_strings ? arrow::large_binary() : arrow::binary();
    case TypeId::kDate:
      return arrow::date32();
    case TypeId::kTimestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO, options.time_zone);
    case TypeId::kTimestampNtz:
      return arrow::timestamp(arrow::TimeUnit::MICRO);
    case TypeId::kTime:
      return arrow::time64(arrow::TimeUnit::NANO);
    case TypeId::kYearMonthInterval:
      return arrow::month_interval();
    case TypeId::kDayTimeInterval:
      return arrow::duration(arrow::TimeUnit::MICRO);
    case TypeId::kCalendarInterval:
      return arrow::month_day_nano_interval();
    case TypeId::kArray:
      return arrow::list(arrow_field("element", type.fields()[0], options));
    case TypeId::kMap:
      return arrow::map(arrow_type(type.fields()[0].type, options),
                        arrow_field("value", type.fields()[1], options));
    case TypeId::kStruct:
      return arrow_struct(type.fields(), options);
  }
  SKIFF_UNREACHABLE();
}

/// Arrow's offsets, for rows of `size_of(row)` items each. A null row has none.
template <class Offset, class SizeOf>
Buffer offsets_of(const Vector& vector, const SizeOf& size_of) {
  Buffer buffer = Buffer::of<Offset>(size_t{vector.size} + 1);
  auto* offsets = buffer.as<Offset>();
  int64_t total = 0;
  offsets[0] = 0;
  for (RowIndex row = 0; row < vector.size; ++row) {
    total += vector.is_null(row) ? 0 : size_of(row);
    offsets[row + 1] = static_cast<Offset>(total);
  }
  if (total > std::numeric_limits<Offset>::max()) throw unsupported("a result row of more than 2 GiB");
  return buffer;
}

template <class Offset>
void add_strings(const Vector& vector, arrow::ArrayData& data) {
  const auto* views = vector.data<StringView>();
  const Buffer offsets = offsets_of<Offset>(vector, [&](RowIndex row) { return views[row].size(); });
  const Offset* starts = offsets.as<Offset>();
  const Buffer bytes(starts[vector.size]);
  for (RowIndex row = 0; row < vector.size; ++row) {
    std::memcpy(bytes.as<char>() + starts[row], views[row].data(), starts[row + 1] - starts[row]);
  }
  data.buffers.insert(data.buffers.end(), {share(offsets), share(bytes)});
}

/// The slots, for a type that Arrow lays out as we do or slot by slot.
ArrowBuffer fixed_width_slots(const Vector& vector) {
  const RowIndex rows = vector.size;
  if (vector.type.is(TypeId::kBoolean)) {
    const Buffer bits = Buffer::filled(Vector::validity_bytes(rows), 0);
    for (RowIndex row = 0; row < rows; ++row)
      bits.as<uint8_t>()[row / 8] |= (vector.data<uint8_t>()[row] & 1) << (row % 8);
    return share(bits);
  }
  if (vector.type.is(TypeId::kDecimal) && vector.physical == Physical::kInt64) {
    const Buffer wide = Buffer::of<Int128>(rows);
    std::copy_n(vector.data<int64_t>(), rows, wide.as<Int128>());
    return share(wide);
  }
  if (vector.type.is(TypeId::kCalendarInterval)) {
    const Buffer in_nanos = Buffer::of<Int128>(rows);
    for (RowIndex row = 0; row < rows; ++row) {
      CalendarInterval interval = unpack_interval(vector.is_null(row) ? 0 : vector.data<Int128>()[row]);
      if (__builtin_mul_overflow(interval.microseconds, 1000, &interval.microseconds)) {
        throw SparkError(ErrorKind::kArithmetic, "ARITHMETIC_OVERFLOW",
                         "The interval is too long for Arrow.");
      }
      in_nanos.as<Int128>()[row] = pack_interval(interval);
    }
    return share(in_nanos);
  }
  return share(vector.values, rows * slot_bytes(vector.physical));
}

/// Requires: `vector` is flat.
std::shared_ptr<arrow::ArrayData> to_arrow(const Vector& vector, const ArrowType& type) {
  if (type->id() == arrow::Type::NA) return arrow::ArrayData::Make(type, vector.size, {nullptr}, vector.size);
  if (is_packed_struct(vector.type)) return to_arrow(*unpack_structs(vector), type);
  auto data = arrow::ArrayData::Make(
      type, vector.size,
      {vector.validity ? share(vector.validity, Vector::validity_bytes(vector.size)) : nullptr});
  if (vector.physical == Physical::kStruct) {
    for (int i = 0; i < type->num_fields(); ++i) {
      data->child_data.push_back(to_arrow(*vector.children[i], type->field(i)->type()));
    }
  } else if (vector.physical == Physical::kList) {
    const auto* ranges = vector.data<ListRange>();
    data->buffers.push_back(
        share(offsets_of<int32_t>(vector, [&](RowIndex row) { return ranges[row].size; })));
    std::vector<RowIndex> elements;
    for (RowIndex row = 0; row < vector.size; ++row) {
      for (RowIndex i = 0; !vector.is_null(row) && i < ranges[row].size; ++i)
        elements.push_back(ranges[row].offset + i);
    }
    data->child_data.push_back(to_arrow(*take(*vector.children[0], elements), type->field(0)->type()));
  } else if (vector.physical != Physical::kString) {
    data->buffers.push_back(fixed_width_slots(vector));
  } else if (arrow::is_large_binary_like(type->id())) {
    add_strings<int64_t>(vector, *data);
  } else {
    add_strings<int32_t>(vector, *data);
  }
  return data;
}
}  // namespace

ArrowEncoder::ArrowEncoder(Schema schema, const ArrowOptions& options) : schema_(std::move(schema)) {
  arrow::FieldVector fields;
  for (const Field& field : schema_) fields.push_back(arrow_field(field.name, field, options));
  arrow_schema_ = arrow::schema(std::move(fields));
}

std::shared_ptr<arrow::RecordBatch> ArrowEncoder::record_batch(std::span<const Batch> batches) const {
  int64_t rows = 0;
  for (const Batch& batch : batches) rows += batch.rows;
  arrow::ArrayDataVector columns;
  for (size_t column = 0; column < schema_.size(); ++column) {
    std::vector<VectorPtr> parts;
    for (const Batch& batch : batches) parts.push_back(batch.columns[column]);
    const VectorPtr flat = parts.size() == 1 ? flatten(parts[0]) : concatenate(schema_[column].type, parts);
    columns.push_back(to_arrow(*flat, arrow_schema_->field(static_cast<int>(column))->type()));
  }
  return arrow::RecordBatch::Make(arrow_schema_, rows, std::move(columns));
}

std::string ArrowEncoder::encode(std::span<const Batch> batches) const {
  auto options = arrow::ipc::IpcWriteOptions::Defaults();
  options.use_threads = false;
  options.memory_pool = arrow::system_memory_pool();
  StringSink sink;
  const auto writer = check_arrow(arrow::ipc::MakeStreamWriter(&sink, arrow_schema_, options));
  check_arrow(writer->WriteRecordBatch(*record_batch(batches)));
  check_arrow(writer->Close());
  return std::move(sink.bytes);
}
}  // namespace skiff
