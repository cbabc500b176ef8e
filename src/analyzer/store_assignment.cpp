#include "analyzer/store_assignment.h"

#include <algorithm>

#include "analyzer/scope.h"
#include "eval/fold.h"
#include "functions/scalar.h"
#include "functions/string/utf8.h"
#include "plan/calls.h"
#include "sql/char_types.h"

namespace skiff {
namespace {
enum class Overlong : uint8_t { kRaise, kKeep };

std::string fit_text(std::string_view text, const Type& declared, Overlong overlong) {
  const int64_t missing = declared.length() - count_chars(text);
  if (missing >= 0 || overlong == Overlong::kKeep) {
    const bool pads = declared.length_limit() == LengthLimit::kChar && missing > 0;
    return str_cat(text, std::string(pads ? missing : 0, ' '));
  }
  const size_t kept = prefix_bytes(text, declared.length());
  if (text.find_first_not_of(' ', kept) == std::string_view::npos) return std::string(text.substr(0, kept));
  throw SparkError(
      ErrorKind::kRuntime, "EXCEED_LIMIT_LENGTH",
      str_cat("A string of ", count_chars(text), " characters does not fit ", declared.sql(), '.'),
      {{"limit", std::to_string(declared.length())}});
}

Value fit_value(const Value& value, const Type& declared, Overlong overlong) {
  if (value.is_null() || !has_length_limit(declared)) return value;
  if (!declared.is_nested())
    return Value::of_bytes(value.type(), fit_text(value.bytes(), declared, overlong));
  std::vector<Value> items = value.items();
  for (size_t i = 0; i < items.size(); ++i)
    items[i] = fit_value(
        items[i], declared.is(TypeId::kStruct) ? declared.fields()[i].type : declared.element(), overlong);
  return Value::of_items(value.type(), std::move(items));
}

ExprPtr call_on(const ExprPtr& value, std::string name, const Type& type, const Type& variant,
                Kernel kernel) {
  ScalarFunction function;
  static_cast<Signature&>(function) = {std::move(name), {value->type}, type, value->nullable, variant.name()};
  function.kernel = std::move(kernel);
  return make_call(std::make_shared<const ScalarFunction>(std::move(function)), {value});
}

ExprPtr fit_lengths(const ExprPtr& value, const Type& declared, Overlong overlong) {
  const Kernel kernel = declared.is_nested()
                            ? lift_values([=](std::span<const Value> values, const Type&) {
                                return fit_value(values[0], declared, overlong);
                              })
                            : lift([=](std::string_view text) { return fit_text(text, declared, overlong); });
  return call_on(value, overlong == Overlong::kRaise ? "check_length" : "pad_chars", value->type, declared,
                 kernel);
}

bool has_char(const Type& type) {
  return type.length_limit() == LengthLimit::kChar ||
         std::ranges::any_of(type.fields(), has_char, &Field::type);
}

[[noreturn]] void throw_incompatible(std::string_view reason, const Field& column, std::string_view detail) {
  throw_analysis(
      str_cat("INCOMPATIBLE_DATA_FOR_TABLE.", reason),
      str_cat("The column `", column.name, "` of type ", column.type.sql(), " cannot take ", detail, '.'));
}

/// `from` with the fields of its structs in the order of their namesakes in `to`.
Type in_order_of(const Type& from, const Type& to, FieldMatch match, const Field& column,
                 const SqlSettings& settings) {
  if (!from.is_nested() || from.id() != to.id()) return from;
  Schema fields = from.fields();
  if (from.is(TypeId::kStruct) && match == FieldMatch::kByName) {
    for (size_t i = 0; i < to.fields().size(); ++i) {
      const std::string& name = to.fields()[i].name;
      const auto found = std::ranges::find_if(
          fields, [&](const Field& field) { return same_name(field.name, name, settings); });
      if (found == fields.end())
        throw_incompatible("CANNOT_FIND_DATA", column, str_cat("a struct without `", name, '`'));
      std::swap(*found, fields[i]);
    }
  }
  if (fields.size() != to.fields().size())
    throw_incompatible(fields.size() < to.fields().size() ? "STRUCT_MISSING_FIELDS" : "EXTRA_STRUCT_FIELDS",
                       column, from.sql());
  for (size_t i = 0; i < fields.size(); ++i)
    fields[i].type = in_order_of(fields[i].type, to.fields()[i].type, match, column, settings);
  if (from.is(TypeId::kArray)) return Type::array(fields[0].type, fields[0].nullable);
  if (from.is(TypeId::kMap)) return Type::map(fields[0].type, fields[1].type, fields[1].nullable);
  return Type::structure(std::move(fields));
}

Value reordered(const Value& value, const Type& type) {
  if (value.is_null()) return Value(type);
  if (value.type() == type) return value;
  std::vector<Value> items;
  const Schema& fields = value.type().fields();
  for (size_t i = 0; i < value.items().size(); ++i) {
    if (type.is(TypeId::kStruct)) {
      const auto place = std::ranges::find(fields, type.fields()[i].name, &Field::name) - fields.begin();
      items.push_back(reordered(value.items()[place], type.fields()[i].type));
    } else {
      items.push_back(reordered(value.items()[i], type.element()));
    }
  }
  return Value::of_items(type, std::move(items));
}

/// Says which column it was if the cast overflows.
ExprPtr naming_overflow(const ExprPtr& cast, const Field& column) {
  const auto* call = cast->as<Call>();
  if (!call || !call->function->can_raise) return cast;
  ScalarFunction function = *call->function;
  function.variant += " into " + column.name;
  function.kernel = [kernel = function.kernel, column](const KernelCall& rows) {
    try {
      return kernel(rows);
    } catch (const SparkError& error) {
      if (error.kind() != ErrorKind::kArithmetic) throw;
      throw SparkError(ErrorKind::kArithmetic, "CAST_OVERFLOW_IN_TABLE_INSERT",
                       str_cat("A value is too large for the column `", column.name, "` of type ",
                               column.type.sql(), '.'));
    }
  };
  return make_call(std::make_shared<const ScalarFunction>(std::move(function)), call->arguments);
}

bool holds_throughout(const Type& from, const Type& to, bool (*holds)(const Type&, const Type&)) {
  return from.id() == to.id() &&
         std::ranges::equal(from.fields(), to.fields(), holds, &Field::type, &Field::type);
}
}  // namespace

bool can_up_cast(const Type& from, const Type& to) {
  if (from.is(TypeId::kNull) || from.same_shape(to)) return true;
  if (from.is_nested() || to.is_nested()) return holds_throughout(from, to, can_up_cast);
  if (to.is(TypeId::kString)) return !from.is(TypeId::kCalendarInterval);
  if (to.is(TypeId::kDecimal))
    return (from.is_integral() || from.is(TypeId::kDecimal)) && decimal_holds(to, from);
  if (from.is(TypeId::kDecimal)) {
    constexpr int kSafeDigits[] = {2, 4, 9, 18};
    return to.is_integral() && from.scale() == 0 &&
           from.precision() <= kSafeDigits[static_cast<int>(to.id()) - static_cast<int>(TypeId::kByte)];
  }
  if (from.is_numeric() && to.is_numeric()) return from.id() < to.id();
  if (is_datetime(from) && is_datetime(to)) return !to.is(TypeId::kDate);
  if (is_ansi_interval(from)) return from.id() == to.id();
  return (from.is(TypeId::kTimestamp) && to.is(TypeId::kLong)) ||
         (from.is(TypeId::kLong) && to.is(TypeId::kTimestamp));
}

bool can_store(const Type& from, const Type& to) {
  if (from.is(TypeId::kNull)) return true;
  if (from.is_nested() || to.is_nested()) return holds_throughout(from, to, can_store);
  return from.id() == to.id() || (from.is_numeric() && to.is_numeric()) ||
         (is_datetime(from) && is_datetime(to)) ||
         (to.is(TypeId::kString) && !from.is(TypeId::kCalendarInterval));
}

ExprPtr assign_to(ExprPtr value, const Field& column, FieldMatch match, const SqlSettings& settings) {
  const Type type = without_length_limits(column.type);
  if (const Type ordered = in_order_of(value->type, type, match, column, settings); ordered != value->type) {
    value = call_on(
        value, "reorder_fields", ordered, ordered,
        lift_values([](std::span<const Value> values, const Type& to) { return reordered(values[0], to); }));
  }
  const std::string policy = settings.text("spark.sql.storeAssignmentPolicy", "ansi");
  if (policy != "legacy" &&
      !(policy == "strict" ? can_up_cast(value->type, type) : can_store(value->type, type)))
    throw_incompatible("CANNOT_SAFELY_CAST", column, str_cat(value->type.sql(), " without a CAST"));
  if (value->type != type) {
    value = make_cast(value, type, policy == "legacy" ? CastMode::kLegacy : CastMode::kAnsi, settings);
    if (policy != "legacy") value = naming_overflow(value, column);
  }
  return has_length_limit(column.type) ? fit_lengths(value, column.type, Overlong::kRaise) : value;
}

ExprPtr pad_chars(const ExprPtr& value, const Type& declared) {
  return has_char(declared) ? fit_lengths(value, declared, Overlong::kKeep) : value;
}

void pad_compared_chars(Exprs& operands) {
  std::vector<int64_t> lengths;
  bool any_char = false;
  for (const ExprPtr& operand : operands) {
    const auto* reference = operand->as<ColumnRef>();
    if (reference) {
      const Type declared = declared_field({"", operand->type, true, reference->column.metadata}).type;
      if (declared.length_limit() != LengthLimit::kChar) return;
      any_char = true;
      lengths.push_back(declared.length());
    } else {
      lengths.push_back(-1);
    }
  }
  for (size_t i = 0; any_char && i < operands.size(); ++i) {
    if (lengths[i] >= 0 || operands[i]->type.is(TypeId::kNull)) continue;
    if (!operands[i]->type.is(TypeId::kString) || !is_foldable(operands[i])) return;
    lengths[i] = count_chars(evaluate_constant(operands[i]).bytes());
  }
  if (!any_char) return;
  const int64_t longest = std::ranges::max(lengths);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (lengths[i] < 0 || lengths[i] == longest) continue;
    operands[i] =
        pad_chars(operands[i], Type::string(kBinaryCollation, LengthLimit::kChar, static_cast<int>(longest)));
  }
}
}  // namespace skiff
