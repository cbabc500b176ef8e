#include "formats/orc/batch_import.h"

#include "casts/cast.h"
#include "errors/str_cat.h"
#include "formats/file_format.h"
#include "formats/julian_calendar.h"
#include "formats/orc/orc_types.h"
#include "vector/builder.h"
#include "vector/lift.h"
#include "vector/rearrange.h"

namespace skiff::orc {
namespace {
using StoredBatch = ::orc::ColumnVectorBatch;

MutableVectorPtr with_nulls_of(const StoredBatch& batch, const Type& type, RowIndex rows) {
  if (rows > batch.capacity) throw std::runtime_error("a column has too few values");
  MutableVectorPtr vector = make_flat(type, rows);
  const char* present = batch.notNull.data();
  for (RowIndex row = 0; batch.hasNulls && row < rows; ++row) {
    if (present[row] == 0) vector->set_null(row);
  }
  return vector;
}

/// `read` gives the slot of a row that is not null.
template <class Slot, class Read>
MutableVectorPtr fill_slots(const StoredBatch& batch, const Type& type, RowIndex rows, Read read) {
  MutableVectorPtr vector = with_nulls_of(batch, type, rows);
  Slot* slots = vector->data<Slot>();
  if (vector->validity) {
    for (RowIndex row = 0; row < rows; ++row) slots[row] = vector->is_null(row) ? Slot{} : read(row);
  } else {
    for (RowIndex row = 0; row < rows; ++row) slots[row] = read(row);
  }
  return vector;
}

template <class Slot, class Typed>
VectorPtr copy_numbers(const StoredBatch& batch, const Type& type, RowIndex rows) {
  const auto* numbers = dynamic_cast<const Typed&>(batch).data.data();
  return fill_slots<Slot>(batch, type, rows, [numbers](RowIndex row) { return numbers[row]; });
}

VectorPtr import_strings(const StoredBatch& batch, const Type& type, RowIndex rows) {
  const auto& strings = dynamic_cast<const ::orc::StringVectorBatch&>(batch);
  const char* const* starts = strings.data.data();
  const int64_t* sizes = strings.length.data();
  const auto heap = std::make_shared<StringHeap>();
  MutableVectorPtr vector = fill_slots<StringView>(batch, type, rows, [&](RowIndex row) {
    if (sizes[row] < 0 || sizes[row] > INT32_MAX)
      throw std::runtime_error("a string has an impossible length");
    return heap->add({starts[row], static_cast<size_t>(sizes[row])});
  });
  vector->heap = heap;
  return vector;
}

VectorPtr import_decimals(const StoredBatch& batch, const Type& type, RowIndex rows) {
  if (type.physical() == Physical::kInt64) {
    const int64_t* values = dynamic_cast<const ::orc::Decimal64VectorBatch&>(batch).values.data();
    return fill_slots<int64_t>(batch, type, rows, [values](RowIndex row) { return values[row]; });
  }
  const ::orc::Int128* values = dynamic_cast<const ::orc::Decimal128VectorBatch&>(batch).values.data();
  return fill_slots<Int128>(batch, type, rows, [values](RowIndex row) {
    return static_cast<Int128>((static_cast<UInt128>(values[row].getHighBits()) << 64) |
                               values[row].getLowBits());
  });
}

VectorPtr import_leaf(const StoredBatch& batch, const Type& type, RowIndex rows, bool is_julian) {
  if (type.is(TypeId::kDecimal)) return import_decimals(batch, type, rows);
  if (type.is(TypeId::kDate)) {
    const int64_t* days = dynamic_cast<const ::orc::LongVectorBatch&>(batch).data.data();
    return fill_slots<int32_t>(batch, type, rows, [&](RowIndex row) {
      const auto day = static_cast<int32_t>(days[row]);
      return is_julian && day < kFirstGregorianDay ? static_cast<int32_t>(day_from_julian(day)) : day;
    });
  }
  if (type.is(TypeId::kTimestamp)) {
    const auto& times = dynamic_cast<const ::orc::TimestampVectorBatch&>(batch);
    return fill_slots<int64_t>(batch, type, rows, [&](RowIndex row) {
      const auto micros =
          static_cast<int64_t>((static_cast<uint64_t>(times.data.data()[row]) * kMicrosPerSecond) +
                               (times.nanoseconds.data()[row] / 1000));
      return is_julian && micros < kFirstUnambiguousMicros ? instant_from_julian(micros, TimeZone::utc())
                                                           : micros;
    });
  }
  switch (type.physical()) {
    case Physical::kInt8:
      return copy_numbers<int8_t, ::orc::ByteVectorBatch>(batch, type, rows);
    case Physical::kInt16:
      return copy_numbers<int16_t, ::orc::ShortVectorBatch>(batch, type, rows);
    case Physical::kInt32:
      return copy_numbers<int32_t, ::orc::IntVectorBatch>(batch, type, rows);
    case Physical::kInt64:
      return copy_numbers<int64_t, ::orc::LongVectorBatch>(batch, type, rows);
    case Physical::kFloat:
      return copy_numbers<float, ::orc::FloatVectorBatch>(batch, type, rows);
    case Physical::kDouble:
      return copy_numbers<double, ::orc::DoubleVectorBatch>(batch, type, rows);
    default:
      return import_strings(batch, type, rows);
  }
}

/// Lacks its child, whose size is `offsets[rows]`.
MutableVectorPtr import_ranges(const StoredBatch& batch, const int64_t* offsets, const Type& type,
                               RowIndex rows) {
  return fill_slots<ListRange>(batch, type, rows, [&](RowIndex row) {
    if (offsets[row] < 0 || offsets[row] > offsets[row + 1] || offsets[row + 1] > offsets[rows] ||
        offsets[rows] > INT32_MAX)
      throw std::runtime_error("a list has an impossible length");
    return ListRange{static_cast<RowIndex>(offsets[row]),
                     static_cast<RowIndex>(offsets[row + 1] - offsets[row])};
  });
}

Importer struct_importer(const ::orc::Type& stored, const Type& wanted, ImportRules rules) {
  std::vector<std::pair<uint64_t, Importer>> fields;
  for (const Field& field : wanted.fields()) {
    const std::optional<uint64_t> place = find_field(stored, field.name, rules.settings->case_sensitive);
    fields.emplace_back(place.value_or(0),
                        place ? make_importer(*stored.getSubtype(*place), field.type, rules) : nullptr);
  }
  return [fields, wanted](const StoredBatch& batch, RowIndex rows) {
    const MutableVectorPtr vector = with_nulls_of(batch, wanted, rows);
    for (const auto& [place, import] : fields) {
      vector->children.push_back(
          import ? import(*dynamic_cast<const ::orc::StructVectorBatch&>(batch).fields[place], rows)
                 : flatten_wide(constant_of(Value(wanted.fields()[vector->children.size()].type), rows)));
    }
    return vector;
  };
}
}  // namespace

Importer make_importer(const ::orc::Type& stored, const Type& wanted, ImportRules rules) {
  const auto child = [&](size_t i) {
    return make_importer(*stored.getSubtype(i), wanted.fields()[i].type, rules);
  };
  if (stored.getKind() == ::orc::STRUCT && wanted.is(TypeId::kStruct))
    return struct_importer(stored, wanted, rules);
  if (stored.getKind() == ::orc::LIST && wanted.is(TypeId::kArray)) {
    return [wanted, elements = child(0)](const StoredBatch& batch, RowIndex rows) {
      const auto& lists = dynamic_cast<const ::orc::ListVectorBatch&>(batch);
      const MutableVectorPtr vector = import_ranges(batch, lists.offsets.data(), wanted, rows);
      vector->children = {
          elements(*lists.elements, rows == 0 ? 0 : static_cast<RowIndex>(lists.offsets.data()[rows]))};
      return vector;
    };
  }
  if (stored.getKind() == ::orc::MAP && wanted.is(TypeId::kMap)) {
    return [wanted, keys = child(0), values = child(1)](const StoredBatch& batch, RowIndex rows) {
      const auto& maps = dynamic_cast<const ::orc::MapVectorBatch&>(batch);
      const MutableVectorPtr vector = import_ranges(batch, maps.offsets.data(), wanted, rows);
      const MutableVectorPtr entries =
          make_flat(wanted.element(), rows == 0 ? 0 : static_cast<RowIndex>(maps.offsets.data()[rows]));
      entries->children = {keys(*maps.keys, entries->size), values(*maps.elements, entries->size)};
      vector->children = {entries};
      return vector;
    };
  }
  Type type = spark_type(stored);
  const auto is_text = [](const Type& text) { return text.is(TypeId::kString) || text.is(TypeId::kBinary); };
  if (is_text(type) && is_text(wanted)) type = wanted;
  if (type.is_nested() || wanted.is_nested() || !can_cast(type, wanted, CastMode::kTry))
    throw std::runtime_error(
        str_cat("it stores ", stored.toString(), ", which cannot be read as ", wanted.name()));
  Importer leaf = [type, rules](const StoredBatch& batch, RowIndex rows) {
    return import_leaf(batch, type, rows, rules.is_julian);
  };
  if (type == wanted) return leaf;
  const Kernel cast = make_cast_kernel(type, wanted, CastMode::kTry, *rules.settings).kernel;
  return [leaf, cast, wanted](const StoredBatch& batch, RowIndex rows) -> VectorPtr {
    if (rows == 0) return make_flat(wanted, 0);
    return flatten_wide(run_kernel(cast, {leaf(batch, rows)}, wanted));
  };
}

std::optional<uint64_t> find_field(const ::orc::Type& stored, const std::string& name, bool case_sensitive) {
  std::optional<uint64_t> found;
  for (uint64_t i = 0; i < stored.getSubtypeCount(); ++i) {
    if (!same_name(stored.getFieldName(i), name, case_sensitive)) continue;
    if (found) throw std::runtime_error(str_cat("two of its columns could be `", name, '`'));
    found = i;
  }
  return found;
}
}  // namespace skiff::orc
