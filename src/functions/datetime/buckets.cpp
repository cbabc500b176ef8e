#include "casts/conversion.h"
#include "functions/collection/rows.h"
#include "functions/datetime/family.h"
#include "functions/datetime/shift.h"
#include "types/interval_text.h"

// The spans of time that a timestamp falls in.
namespace skiff {
namespace {
using enum TypeId;

Int128 floor_to(Int128 value, Int128 step) { return value - (((value % step) + step) % step); }

int64_t as_timestamp(std::optional<Int128> micros) {
  if (!micros || !fits_slot(*micros, Physical::kInt64)) throw_overflow("TIMESTAMP");
  return static_cast<int64_t>(*micros);
}

/// Whole days and months follow the wall clock, so a guess is moved until it is the last start not after
/// `micros`.
int64_t bucket_start(int64_t size, TypeId unit, int64_t micros, int64_t origin, const TimeZone& zone) {
  Int128 offset = floor_to(Int128{micros} - origin, size);
  if (unit == kDayTimeInterval && (size < kMicrosPerDay || &zone == &TimeZone::utc()))
    return as_timestamp(origin + offset);
  if (unit == kYearMonthInterval) {
    const CivilDate to = civil_from_days(day_of_micros(zone.to_local(micros)));
    const CivilDate from = civil_from_days(day_of_micros(zone.to_local(origin)));
    offset = floor_to(((to.year - from.year) * 12) + to.month - from.month, size);
  }
  const auto start_at = [&](Int128 by) {
    return shift_timestamp(origin, as_calendar(as_timestamp(by), unit, 1), zone);
  };
  if (as_timestamp(start_at(offset)) > micros) return as_timestamp(start_at(offset - size));
  const std::optional<int64_t> next = unit == kDayTimeInterval ? start_at(offset + size) : std::nullopt;
  return as_timestamp(next && *next <= micros ? next : start_at(offset));
}

ScalarFunction bind_time_bucket(const CallSite& call) {
  const Type size = type_of(call, 0).is(kNull) ? kDayTimeInterval : type_of(call, 0);
  Type type = type_of(call, 1).is(kNull) ? call.arguments.back().type : type_of(call, 1);
  if (type.is(kNull)) type = kTimestamp;
  if (!is_ansi_interval(size)) throw_unexpected_type(call, 0, "INTERVAL");
  if (!type.is(kTimestamp) && !type.is(kTimestampNtz)) throw_unexpected_type(call, 1, "TIMESTAMP");
  if (!call.arguments.back().type.is(kNull) && call.arguments.back().type != type)
    throw_unexpected_type(call, 2, type.sql());
  if (!constant_argument(call, 0).is_null() && constant_argument(call, 0).as_long() <= 0)
    throw_mismatch(call.name, "VALUE_OUT_OF_RANGE", "the bucket's size must be positive");
  if (call.arguments.size() > 2) constant_argument(call, 2);
  const TimeZone* zone = &zone_for(call, type);
  const Kernel kernel = lift([zone, unit = size.id()](int64_t each, int64_t micros, int64_t origin) {
    return bucket_start(each, unit, micros, origin, *zone);
  });
  return bind_scalar(call, {size, type}, type,
                     with_defaults(kernel, 3, {Value::of_integer(type, zone->to_utc(0))}), kRaises);
}

/// The first argument of `window`: a time, or an earlier window, which stands for its last instant.
struct WindowedTime {
  Type given;
  Type instant;
  Type window;

  explicit WindowedTime(const CallSite& call) : given(type_of(call, 0)) {
    const bool nested = given.is(kStruct) && given.fields().size() == 2 && given.fields()[1].name == "end" &&
                        given.fields()[1].type.physical() == Physical::kInt64 &&
                        is_datetime(given.fields()[1].type);
    if (!nested) given = timestamp_type(call, 0);
    instant = nested ? given.fields()[1].type : given;
    window = Type::structure({{"start", instant}, {"end", instant}});
  }

  static int64_t read(const Cell& time) {
    return time.vector->physical == Physical::kStruct ? time.field(1).slot<int64_t>() - 1
                                                      : time.slot<int64_t>();
  }
};

void append_window(VectorBuilder& out, Int128 start, Int128 end) {
  out.child(0).append_slot(as_timestamp(start));
  out.child(1).append_slot(as_timestamp(end));
  out.close_row();
}

int64_t duration_argument(const CallSite& call, size_t index) {
  const std::optional<Value>& given = call.arguments[index].constant;
  if (!given || given->is_null() ||
      !(given->type().is(kString) || given->type().is(kInt) || given->type().is(kLong)))
    throw SparkError(ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1207",
                     "A window's durations must be constant strings or microseconds.");
  if (given->type().is_integral()) return given->as_long();
  const std::optional<CalendarInterval> interval = parse_calendar_interval(given->bytes());
  if (!interval)
    throw SparkError(ErrorKind::kAnalysis, "CANNOT_PARSE_INTERVAL",
                     str_cat('\'', given->bytes(), "' is not an interval."));
  if (interval->months != 0)
    throw SparkError(ErrorKind::kIllegalArgument, "_LEGACY_ERROR_TEMP_3231",
                     "A window cannot be measured in months or years.");
  return as_timestamp((Int128{interval->days} * kMicrosPerDay) + interval->microseconds);
}

/// `window` gives the one window of a time, and "(windows)" an array of the sliding ones, latest first.
ScalarFunction bind_window(const CallSite& call) {
  const WindowedTime time(call);
  const int64_t size = duration_argument(call, 1);
  const int64_t slide = call.arguments.size() > 2 ? duration_argument(call, 2) : size;
  const int64_t origin = call.arguments.size() > 3 ? duration_argument(call, 3) : 0;
  if (size <= 0 || slide <= 0)
    throw_mismatch("window", "VALUE_OUT_OF_RANGE", "its durations must be positive");
  if (slide > size || origin >= slide || origin <= -slide)
    throw_mismatch("window", "PARAMETER_CONSTRAINT_VIOLATION", "it needs |start| < slide <= duration");
  const bool several = call.name != "window";
  if (!several && slide != size) throw unsupported("a sliding `window` outside of a select list or grouping");
  check_result_size("window", size / slide);
  std::vector<Type> parameters = types_of(call);
  parameters[0] = time.given;
  return bind_rows(
      call, parameters, several ? Type::array(time.window, false) : time.window,
      [=](const Row& row, VectorBuilder& out) {
        const int64_t micros = WindowedTime::read(row[0]);
        for (Int128 start = origin + floor_to(Int128{micros} - origin, slide); start + size > micros;
             start -= slide)
          append_window(several ? out.child() : out, start, start + size);
        if (several) out.close_row();
      },
      kRaises);
}

ScalarFunction bind_session_window(const CallSite& call) {
  const WindowedTime time(call);
  if (!type_of(call, 1).is(kString) && !type_of(call, 1).is(kCalendarInterval))
    throw SparkError(ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1040",
                     "A session's gap must be a string or a calendar interval.");
  return bind_rows(
      call, {time.given, type_of(call, 1)}, time.window,
      [zone = &zone_for(call, time.instant)](const Row& row, VectorBuilder& out) {
        const int64_t start = WindowedTime::read(row[0]);
        const std::optional<CalendarInterval> gap = row[1].vector->type.is(kString)
                                                        ? parse_calendar_interval(row[1].text())
                                                        : unpack_interval(row[1].slot<Int128>());
        if (!gap) return out.append_null();
        append_window(out, start, as_timestamp(shift_timestamp(start, *gap, *zone)));
      },
      kNullable | kRaises);
}
}  // namespace

void register_time_buckets(FunctionRegistry& registry) {
  registry.add(
      {"time_bucket"},
      overloaded("The start of the span of this size, counted from an origin, that a timestamp is in.", 2, 3,
                 bind_time_bucket));
  registry.add({"window"}, overloaded("A row for each tumbling or sliding window that a timestamp is in.", 2,
                                      4, bind_window));
  registry.add({"(windows)"}, overloaded("The sliding windows that a timestamp is in.", 2, 4, bind_window));
  registry.add({"session_window"}, overloaded("The session that a timestamp is in, which ends after a gap.",
                                              2, 2, bind_session_window));
  registry.add({"(last_instant)"},
               overloaded("The microsecond before a timestamp.", 1, 1, [](const CallSite& call) {
                 return bind_scalar(call, {type_of(call, 0)}, type_of(call, 0),
                                    lift([](Int128 end) { return end - 1; }));
               }));
}
}  // namespace skiff
