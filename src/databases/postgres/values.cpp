#include "databases/postgres/values.h"

#include <algorithm>
#include <array>
#include <limits>

#include "errors/spark_error.h"
#include "types/decimal.h"
#include "types/machine_zone.h"
#include "types/time_zone.h"

namespace skiff::database::postgres {
namespace {
constexpr int32_t kDaysTo2000 = 10'957;
constexpr int64_t kMicrosTo2000 = kDaysTo2000 * kMicrosPerDay;
constexpr uint16_t kNegative = 0x4000;
// What Spark gives for the two infinities.
constexpr int32_t kFirstDay = days_from_civil({1, 1, 3});
constexpr int32_t kLastDay = days_from_civil({9999, 12, 31});
constexpr int64_t kFirstMicros = kFirstDay * kMicrosPerDay;
constexpr int64_t kLastMicros = ((kLastDay + 1) * kMicrosPerDay) - 1000;

template <class Slot, class Convert>
DecodeCells each_cell(const Type& type, Convert convert) {
  return [type, convert](std::span<const Cell> cells, const Buffer& /*owner*/) {
    const MutableVectorPtr out = make_flat(type, static_cast<RowIndex>(cells.size()));
    for (RowIndex row = 0; row < out->size; ++row) {
      out->data<Slot>()[row] =
          cells[row].is_null() ? Slot{} : static_cast<Slot>(convert(CellCursor(cells[row].text())));
      if (cells[row].is_null()) out->set_null(row);
    }
    return out;
  };
}

template <class Slot>
DecodeCells plain_numbers(const Type& type) {
  return each_cell<Slot>(type, [](CellCursor in) { return in.number<Slot>(); });
}

/// Groups of four digits, the first of which counts 10000^weight. Rounds half up.
Int128 read_numeric(CellCursor in, const Type& type) {
  const int groups = in.number<int16_t>();
  const int weight = in.number<int16_t>();
  const auto sign = in.number<uint16_t>();
  in.number<int16_t>();
  if (sign > kNegative) throw std::runtime_error("a numeric is NaN or infinite, which no decimal can hold");
  Int128 value = 0;
  for (int i = 0; i < groups; ++i) {
    const int64_t group = in.number<int16_t>();
    const int shift = ((weight - i) * 4) + type.scale();
    if (shift < -4) break;
    if (shift > Type::kMaxPrecision - 4 && group >= kPowersOfTen[std::max(Type::kMaxPrecision - shift, 0)]) {
      value = kPowersOfTen.back();
      break;
    }
    const auto unit = static_cast<int64_t>(kPowersOfTen[std::max(-shift, 0)]);
    value +=
        shift >= 0 ? group * kPowersOfTen[std::min(shift, Type::kMaxPrecision)] : (group + (unit / 2)) / unit;
  }
  if (!fits_precision(value, type.precision())) {
    throw SparkError(
        ErrorKind::kArithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
        str_cat("A numeric does not fit ", type.sql(), ". The option customSchema sets another type."));
  }
  return sign == kNegative ? -value : value;
}

VectorPtr read_uuids(std::span<const Cell> cells, const Buffer& /*owner*/) {
  constexpr int32_t kLetters = 36;
  const Buffer texts(cells.size() * kLetters);
  std::vector<Cell> spelled(cells.size(), {texts.as<char>(), -1});
  for (size_t row = 0; row < cells.size(); ++row) {
    if (cells[row].is_null()) continue;
    if (cells[row].size != 16) throw_damaged_rows();
    char* out = texts.as<char>() + (row * kLetters);
    spelled[row] = {out, kLetters};
    for (int i = 0; i < 16; ++i) {
      if (i == 4 || i == 6 || i == 8 || i == 10) *out++ = '-';
      for (const int shift : {4, 0}) *out++ = "0123456789abcdef"[(cells[row].data[i] >> shift) & 15];
    }
  }
  return cells_as_bytes(TypeId::kString, spelled, texts);
}

VectorPtr read_jsonb(std::span<const Cell> cells, const Buffer& owner) {
  std::vector<Cell> texts(cells.begin(), cells.end());
  for (Cell& text : texts) {
    if (text.size > 0) text = {text.data + 1, text.size - 1};  // Past its version.
  }
  return cells_as_bytes(TypeId::kString, texts, owner);
}

/// An array is its number of dimensions, two words, each one's size and first index, and then all elements.
DecodeCells array_decoder(TypeNumber sent, const Type& type) {
  std::vector<Type> levels;
  Type element = type;
  for (; element.is(TypeId::kArray); element = element.element()) levels.push_back(element);
  return [levels, decode = cell_decoder(sent, element)](std::span<const Cell> cells, const Buffer& owner) {
    std::vector<std::vector<ListRange>> ranges(levels.size());
    std::vector<Cell> elements;
    for (const Cell& cell : cells) {
      CellCursor in(cell.text());
      const int32_t dimensions = cell.is_null() ? 0 : in.number<int32_t>();
      if (dimensions == 0) ranges[0].push_back({});
      if (dimensions == 0) continue;
      if (std::cmp_not_equal(dimensions, levels.size()))
        throw std::runtime_error(
            str_cat("an array has ", dimensions, " dimensions, in a column of ", levels[0].sql()));
      in.number<int64_t>();
      size_t lists = 1;
      for (size_t level = 0; level < levels.size(); ++level) {
        const auto size = static_cast<RowIndex>(in.number<uint64_t>() >> 32);
        const size_t first = level + 1 < levels.size() ? ranges[level + 1].size() : elements.size();
        if (std::cmp_greater(lists * size, cell.size)) throw_damaged_rows();
        for (size_t i = 0; i < lists; ++i)
          ranges[level].push_back({static_cast<RowIndex>(first + (i * size)), size});
        lists *= size;
      }
      for (size_t i = 0; i < lists; ++i) elements.push_back(in.cell());
    }
    VectorPtr below = decode(elements, owner);
    for (size_t level = levels.size(); level-- > 0;) {
      const MutableVectorPtr lists = make_flat(levels[level], static_cast<RowIndex>(ranges[level].size()));
      std::ranges::copy(ranges[level], lists->data<ListRange>());
      for (RowIndex row = 0; level == 0 && row < lists->size; ++row) {
        if (cells[row].is_null()) lists->set_null(row);
      }
      lists->children = {below};
      below = lists;
    }
    return below;
  };
}

template <class Slot, class Sent = Slot>
EncodeCell number_encoder(Sent offset = 0) {
  return [offset](const Vector& flat, RowIndex row, RowBytes& out) {
    Sent sent = 0;
    if (__builtin_sub_overflow(flat.data<Slot>()[row], offset, &sent))
      sent = std::numeric_limits<Sent>::min() + 1;
    out.put<int32_t>(sizeof(Sent));
    out.put(sent);
  };
}

void write_numeric(const Vector& flat, RowIndex row, RowBytes& out) {
  const Int128 value =
      flat.physical == Physical::kInt64 ? flat.data<int64_t>()[row] : flat.data<Int128>()[row];
  const int scale = flat.type.scale();
  std::array<int16_t, 11> groups{};  // The last first.
  int count = 0;
  auto rest = static_cast<UInt128>(value < 0 ? -value : value);
  for (int digits = scale % 4 == 0 ? 4 : scale % 4; rest > 0; digits = 4) {
    const auto unit = static_cast<uint64_t>(kPowersOfTen[digits]);
    groups.at(count++) = static_cast<int16_t>(rest % unit * kPowersOfTen[4 - digits]);
    rest /= unit;
  }
  out.put<int32_t>((4 + count) * 2);
  for (const int word : {count, count - 1 - ((scale + 3) / 4), value < 0 ? int{kNegative} : 0, scale})
    out.put(static_cast<int16_t>(word));
  while (count > 0) out.put(groups.at(--count));
}

struct ScalarEncoder {
  std::string sql_type;
  TypeNumber sent;
  EncodeCell encode;
};

std::optional<ScalarEncoder> scalar_encoder(const Type& type) {
  using enum TypeId;
  using Number = TypeNumber;
  if (type.is(kBoolean)) return {{"boolean", Number::kBool, number_encoder<int8_t>()}};
  if (type.is(kByte)) return {{"smallint", Number::kInt2, number_encoder<int8_t, int16_t>()}};
  if (type.is(kShort)) return {{"smallint", Number::kInt2, number_encoder<int16_t>()}};
  if (type.is(kInt)) return {{"integer", Number::kInt4, number_encoder<int32_t>()}};
  if (type.is(kLong)) return {{"bigint", Number::kInt8, number_encoder<int64_t>()}};
  if (type.is(kFloat)) return {{"real", Number::kFloat4, number_encoder<int32_t>()}};
  if (type.is(kDouble)) return {{"double precision", Number::kFloat8, number_encoder<int64_t>()}};
  if (type.is(kDecimal))
    return {{str_cat("numeric(", type.precision(), ',', type.scale(), ')'), Number::kNumeric, write_numeric}};
  if (type.is(kString)) return {{"text", Number::kText, add_bytes_cell}};
  if (type.is(kBinary)) return {{"bytea", Number::kBytea, add_bytes_cell}};
  if (type.is(kDate)) return {{"date", Number::kDate, number_encoder<int32_t>(kDaysTo2000)}};
  if (type.is(kTimestamp))
    return {{"timestamp with time zone", Number::kTimestampTz, number_encoder<int64_t>(kMicrosTo2000)}};
  if (type.is(kTimestampNtz))
    return {{"timestamp without time zone", Number::kTimestamp, number_encoder<int64_t>(kMicrosTo2000)}};
  return std::nullopt;
}

void write_elements(const Vector& flat, RowIndex row, std::span<const RowIndex> sizes,
                    const EncodeCell& encode, RowBytes& out) {
  if (sizes.empty()) return flat.is_null(row) ? out.add_null() : encode(flat, row, out);
  const ListRange range = flat.data<ListRange>()[row];
  if (flat.is_null(row) || range.size != sizes[0]) {
    throw SparkError(ErrorKind::kSpark, "FAILED_JDBC.UNCLASSIFIED",
                     "PostgreSQL holds an array of arrays only if they are all of one size.");
  }
  for (RowIndex i = 0; i < range.size; ++i)
    write_elements(*flat.children[0], range.offset + i, sizes.subspan(1), encode, out);
}

void write_array(const Vector& flat, RowIndex row, const ScalarEncoder& element, RowBytes& out) {
  std::vector<RowIndex> sizes;
  RowIndex first = row;
  for (const Vector* level = &flat; level->type.is(TypeId::kArray) && (sizes.empty() || sizes.back() > 0);
       level = level->children[0].get()) {
    const ListRange range = level->data<ListRange>()[first];
    sizes.push_back(range.size);
    first = range.offset;
  }
  const size_t start = out.begin_cell();
  for (const size_t word : {sizes.size(), size_t{1}, size_t{element.sent}})
    out.put(static_cast<int32_t>(word));
  for (const RowIndex size : sizes) out.put((uint64_t{size} << 32) | 1);
  write_elements(flat, row, sizes, element.encode, out);
  out.end_cell(start);
}
}  // namespace

DecodeCells cell_decoder(TypeNumber sent, const Type& type) {
  if (type.is(TypeId::kArray)) return array_decoder(sent, type);
  switch (sent) {
    case kBool:
      return plain_numbers<int8_t>(type);
    case kInt2:
      return plain_numbers<int16_t>(type);
    case kInt4:
    case kFloat4:
      return plain_numbers<int32_t>(type);
    case kInt8:
    case kFloat8:
      return plain_numbers<int64_t>(type);
    case kNumeric: {
      const auto read = [type](CellCursor in) { return read_numeric(in, type); };
      return type.physical() == Physical::kInt64 ? each_cell<int64_t>(type, read)
                                                 : each_cell<Int128>(type, read);
    }
    case kDate:
      return each_cell<int32_t>(type, [](CellCursor in) {
        const auto day = in.number<int32_t>();
        if (day == INT32_MAX || day == INT32_MIN) return day > 0 ? kLastDay : kFirstDay;
        return day + kDaysTo2000;
      });
    case kTimestamp:
    case kTimestampTz: {
      // Spark takes a wall-clock time to be in its JVM's zone.
      const bool is_local = sent == kTimestamp && type.is(TypeId::kTimestamp);
      const TimeZone* zone = is_local ? &TimeZone::named(machine_time_zone()) : &TimeZone::utc();
      return each_cell<int64_t>(type, [zone](CellCursor in) {
        const auto micros = in.number<int64_t>();
        if (micros == INT64_MAX || micros == INT64_MIN) return micros > 0 ? kLastMicros : kFirstMicros;
        if (micros > INT64_MAX - kMicrosTo2000)
          throw std::runtime_error("a timestamp is beyond Spark's range");
        return zone->to_utc(micros + kMicrosTo2000);
      });
    }
    case kUuid:
      return read_uuids;
    case kJsonb:
      return read_jsonb;
    default:
      return std::bind_front(cells_as_bytes, type);
  }
}

WrittenColumn cell_encoder(const Field& field) {
  std::string brackets;
  Type inner = field.type;
  for (; inner.is(TypeId::kArray); inner = inner.element()) brackets += "[]";
  std::optional<ScalarEncoder> scalar = scalar_encoder(inner);
  if (!scalar) throw_unwritable_type(field);
  if (brackets.empty()) return {scalar->sql_type, nullptr, scalar->encode};
  return {scalar->sql_type + brackets, nullptr,
          [element = *scalar](const Vector& flat, RowIndex row, RowBytes& out) {
            write_array(flat, row, element, out);
          }};
}
}  // namespace skiff::database::postgres
