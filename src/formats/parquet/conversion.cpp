#include "formats/parquet/conversion.h"

#include <bit>

#include "errors/spark_error.h"
#include "formats/julian_calendar.h"
#include "formats/parquet/byte_cursor.h"
#include "types/calendar.h"
#include "types/collation.h"
#include "types/decimal.h"
#include "vector/string_view.h"

namespace skiff::parquet {
namespace {
struct [[gnu::packed]] Int96 {
  int64_t nanos_of_day;
  int32_t julian_day;
};

template <class Stored, class Slot, class Fn>
Conversion map_values(Fn convert) {
  return {.apply = [convert](const uint8_t* stored, size_t count, void* slots) {
    for (size_t i = 0; i < count; ++i) {
      static_cast<Slot*>(slots)[i] =
          static_cast<Slot>(convert(load_unaligned<Stored>(stored + (i * sizeof(Stored)))));
    }
  }};
}

template <class Stored, class Slot>
Conversion cast_values() {
  return map_values<Stored, Slot>(std::identity());
}

int64_t scaled_exactly(int64_t value, int64_t factor) {
  require(!__builtin_mul_overflow(value, factor, &value), "a time is out of range");
  return value;
}

/// The Gregorian day that has the same year, month and day as this day of the Julian calendar.
int64_t rebase_day(int64_t day, Rebase mode) {
  if (mode == Rebase::kCorrected || day >= kFirstGregorianDay) return day;
  if (mode == Rebase::kException) refuse_ancient_value();
  return day_from_julian(day);
}

struct InstantRebase {
  Rebase mode;
  const TimeZone* zone;  ///< Null if the name is unknown.

  int64_t operator()(int64_t micros) const {
    if (mode == Rebase::kCorrected || micros >= kFirstUnambiguousMicros) return micros;
    if (mode == Rebase::kException) refuse_ancient_value();
    require(zone != nullptr, "its old timestamps are in an unknown time zone");
    return instant_from_julian(micros, *zone);
  }
};

std::optional<Conversion> convert_to_timestamp(const LeafType& leaf, const Type& type,
                                               const ReadSettings& settings) {
  const bool is_local = type.is(TypeId::kTimestampNtz);
  const Rebase mode = leaf.stored == StoredType::kInt96 ? settings.int96_rebase : settings.datetime_rebase;
  const InstantRebase rebase{
      .mode = is_local ? Rebase::kCorrected : mode,
      .zone = mode == Rebase::kLegacy ? TimeZone::find(settings.legacy_time_zone) : nullptr};
  if (leaf.stored == StoredType::kInt96) {
    Conversion conversion = map_values<Int96, int64_t>([rebase](Int96 value) {
      // Spark's own arithmetic wraps here, in writing as in reading.
      const auto midnight = static_cast<uint64_t>(value.julian_day - kJulianDayOf1970) * kMicrosPerDay;
      return rebase(static_cast<int64_t>(midnight + (value.nanos_of_day / 1000)));
    });
    conversion.keeps_order = false;
    return conversion;
  }
  if (leaf.annotation == Annotation::kDate && is_local) {
    return map_values<int32_t, int64_t>(
        [mode](int32_t day) { return scaled_exactly(rebase_day(day, mode), kMicrosPerDay); });
  }
  if (leaf.annotation != Annotation::kTimestamp || leaf.precision == 9) return std::nullopt;
  if (leaf.precision == 3) {
    return map_values<int64_t, int64_t>(
        [rebase](int64_t millis) { return rebase(scaled_exactly(millis, 1000)); });
  }
  if (rebase.mode == Rebase::kCorrected) return Conversion{};
  return map_values<int64_t, int64_t>(rebase);
}

/// Requires: 16 readable bytes.
Int128 load_big_endian(const uint8_t* bytes, size_t size) {
  if (size == 0) return 0;
  for (; size > 16; ++bytes, --size) {
    require(bytes[0] == (bytes[1] < 0x80 ? 0 : 0xff), "a decimal has more than 38 digits");
  }
  return static_cast<Int128>(std::byteswap(load_unaligned<UInt128>(bytes))) >> (128 - (8 * size));
}

template <class Slot>
Conversion convert_unscaled(const LeafType& leaf, Int128 factor) {
  // Unsigned, so that a value beyond its stated precision wraps.
  const auto scaled = [factor](Int128 value) {
    return static_cast<UInt128>(value) * static_cast<UInt128>(factor);
  };
  const bool is_unsigned = leaf.annotation == Annotation::kUnsigned;
  if (leaf.stored == StoredType::kInt32) {
    return is_unsigned ? map_values<uint32_t, Slot>(scaled) : map_values<int32_t, Slot>(scaled);
  }
  if (leaf.stored == StoredType::kInt64) {
    if (factor == 1 && sizeof(Slot) == 8) return {};
    return is_unsigned ? map_values<uint64_t, Slot>(scaled) : map_values<int64_t, Slot>(scaled);
  }
  if (leaf.stored == StoredType::kByteArray) {
    return map_values<StringView, Slot>([scaled](const StringView& text) {
      if (!text.is_inline())
        return scaled(load_big_endian(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
      std::array<uint8_t, 16> padded{};
      std::memcpy(padded.data(), text.data(), StringView::kInlineSize);
      return scaled(load_big_endian(padded.data(), text.size()));
    });
  }
  return {.apply = [scaled, factor, width = size_t{leaf.width}](const uint8_t* stored, size_t count,
                                                                void* slots) {
    auto* out = static_cast<Slot*>(slots);
    if (width <= 8 && factor == 1) {
      for (size_t i = 0; i < count; ++i)
        out[i] = std::byteswap(load_unaligned<int64_t>(stored + (i * width))) >> (64 - (8 * width));
    } else {
      for (size_t i = 0; i < count; ++i)
        out[i] = static_cast<Slot>(scaled(load_big_endian(stored + (i * width), width)));
    }
  }};
}

/// Spark reads a decimal or an integer as any decimal that holds all its digits.
std::optional<Conversion> convert_to_decimal(const LeafType& leaf, const Type& type) {
  int precision = leaf.precision;
  if (leaf.annotation != Annotation::kDecimal) {
    const bool is_integer = leaf.annotation == Annotation::kNone || leaf.annotation == Annotation::kSigned ||
                            leaf.annotation == Annotation::kUnsigned;
    if (!is_integer || (leaf.stored != StoredType::kInt32 && leaf.stored != StoredType::kInt64))
      return std::nullopt;
    precision = leaf.stored == StoredType::kInt32 ? 10 : 20;
  }
  const int shift = type.scale() - leaf.scale;
  if (shift < 0 || type.precision() - precision < shift) return std::nullopt;
  if (type.physical() == Physical::kInt64) return convert_unscaled<int64_t>(leaf, kPowersOfTen[shift]);
  return convert_unscaled<Int128>(leaf, kPowersOfTen[shift]);
}

std::optional<Conversion> convert_int32(const LeafType& leaf, const Type& type,
                                        const ReadSettings& settings) {
  const bool is_unsigned = leaf.annotation == Annotation::kUnsigned;
  const int bits = leaf.annotation == Annotation::kSigned || is_unsigned
                       ? leaf.precision + static_cast<int>(is_unsigned)
                       : 32;
  const auto holding = [bits](int slot_bits, Conversion conversion) {
    conversion.keeps_order = bits <= slot_bits;
    return conversion;
  };
  switch (type.id()) {
    case TypeId::kByte:
      return holding(8, cast_values<int32_t, int8_t>());
    case TypeId::kShort:
      return holding(16, cast_values<int32_t, int16_t>());
    case TypeId::kInt:
    case TypeId::kYearMonthInterval:
      return holding(32, {});
    case TypeId::kLong:
      return is_unsigned ? cast_values<uint32_t, int64_t>() : cast_values<int32_t, int64_t>();
    case TypeId::kDouble:
      return is_unsigned ? cast_values<uint32_t, double>() : cast_values<int32_t, double>();
    case TypeId::kDate:
      if (settings.datetime_rebase == Rebase::kCorrected) return holding(32, {});
      return holding(32, map_values<int32_t, int32_t>([mode = settings.datetime_rebase](int32_t day) {
                       return rebase_day(day, mode);
                     }));
    default:
      return std::nullopt;
  }
}
}  // namespace

std::optional<Conversion> find_conversion(const LeafType& leaf, const Type& type,
                                          const ReadSettings& settings) {
  if (type.is(TypeId::kDecimal)) return convert_to_decimal(leaf, type);
  if (type.is(TypeId::kTimestamp) || type.is(TypeId::kTimestampNtz))
    return convert_to_timestamp(leaf, type, settings);
  const Conversion unchanged{};
  switch (leaf.stored) {
    case StoredType::kBoolean:
      if (type.is(TypeId::kBoolean)) return unchanged;
      break;
    case StoredType::kInt32:
      return convert_int32(leaf, type, settings);
    case StoredType::kInt64:
      if (type.is(TypeId::kLong) || type.is(TypeId::kDayTimeInterval)) {
        return Conversion{.keeps_order = leaf.annotation != Annotation::kUnsigned};
      }
      if (type.is(TypeId::kTime) && leaf.annotation == Annotation::kTime && leaf.precision == 6) {
        return map_values<int64_t, int64_t>([](int64_t micros) { return scaled_exactly(micros, 1000); });
      }
      break;
    case StoredType::kFloat:
      if (type.is(TypeId::kDouble)) return cast_values<float, double>();
      if (type.is(TypeId::kFloat)) return unchanged;
      break;
    case StoredType::kDouble:
      if (type.is(TypeId::kDouble)) return unchanged;
      break;
    case StoredType::kByteArray:
    case StoredType::kFixedBytes:
      if (!type.is(TypeId::kString) && !type.is(TypeId::kBinary)) break;
      return Conversion{.keeps_order = !is_collated(type) && (leaf.annotation == Annotation::kNone ||
                                                              leaf.annotation == Annotation::kText)};
    case StoredType::kInt96:
      break;
  }
  return std::nullopt;
}
}  // namespace skiff::parquet
