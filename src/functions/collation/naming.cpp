#include <unicode/locid.h>
#include <unicode/uversion.h>

#include "functions/collation/family.h"
#include "functions/scalar.h"
#include "types/collation.h"
#include "vector/rearrange.h"

// The functions that set, tell and list collations.
namespace skiff {
namespace {
using enum TypeId;

Type string_argument(const CallSite& call) {
  if (!type_of(call, 0).is(kString) && !type_of(call, 0).is(kNull)) throw_unexpected_type(call, 0, "STRING");
  return Type::string(type_of(call, 0).collation());
}

ScalarFunction bind_collate(const CallSite& call) {
  const std::optional<Value>& name = call.arguments[1].constant;
  if (!type_of(call, 1).is(kString))
    throw SparkError(ErrorKind::kAnalysis, "UNEXPECTED_INPUT_TYPE", "A collation's name must be a string.");
  if (!name || name->is_null())
    throw SparkError(ErrorKind::kAnalysis,
                     name ? "DATATYPE_MISMATCH.UNEXPECTED_NULL" : "NON_FOLDABLE_ARGUMENT",
                     "A collation's name must be a constant.");
  return bind_scalar(call, {string_argument(call), kString}, Type::string(collation_named(name->bytes())),
                     [](const KernelCall& batch) { return with_type(batch.arguments[0], batch.type); });
}

ScalarFunction bind_collation(const CallSite& call) {
  const Type type = string_argument(call);
  const Value name =
      Value::of_string(str_cat(type.collation() == kIndeterminateCollation ? "" : "SYSTEM.BUILTIN.",
                               collation_name(type.collation())));
  return bind_scalar(call, {type}, kString, constant_kernel(name), kNeverNull);
}

Value collation_row(const Type& type, CollationId id) {
  const icu::Locale locale(collation_locale(id).c_str());
  const auto text_or_null = [](const icu::UnicodeString& wide) {
    std::string text;
    return wide.isEmpty() != 0 ? Value(kString) : Value::of_string(wide.toUTF8String(text));
  };
  icu::UnicodeString language;
  icu::UnicodeString country;
  if (!collation_locale(id).empty()) locale.getDisplayLanguage(icu::Locale::getEnglish(), language);
  locale.getDisplayCountry(icu::Locale::getEnglish(), country);
  std::array<uint8_t, U_MAX_VERSION_LENGTH> version{};
  u_getVersion(version.data());
  return Value::of_items(
      type,
      {Value::of_string("SYSTEM"), Value::of_string("BUILTIN"), Value::of_string(collation_name(id)),
       text_or_null(language), text_or_null(country),
       Value::of_string((id & kIgnoresAccentsFlag) != 0 ? "ACCENT_INSENSITIVE" : "ACCENT_SENSITIVE"),
       Value::of_string((id & kIgnoresCaseFlag) != 0 ? "CASE_INSENSITIVE" : "CASE_SENSITIVE"),
       Value::of_string((id & kTrimsFlag) != 0 ? "RTRIM" : "NO_PAD"),
       is_icu_collation(id) ? Value::of_string(str_join(version, ".", [](int part) { return str_cat(part); }))
                            : Value(kString)});
}

/// Gives the array that the generator spreads.
ScalarFunction bind_collations(const CallSite& call) {
  const Type row = Type::structure({{"CATALOG", kString, false},
                                    {"SCHEMA", kString, false},
                                    {"NAME", kString, false},
                                    {"LANGUAGE", kString},
                                    {"COUNTRY", kString},
                                    {"ACCENT_SENSITIVITY", kString, false},
                                    {"CASE_SENSITIVITY", kString, false},
                                    {"PAD_ATTRIBUTE", kString, false},
                                    {"ICU_VERSION", kString}});
  std::vector<Value> rows;
  for (const CollationId id : all_collations()) rows.push_back(collation_row(row, id));
  const Value all = Value::of_items(Type::array(row, false), std::move(rows));
  return bind_scalar(call, {}, all.type(), constant_kernel(all));
}
}  // namespace

void register_collation_functions(FunctionRegistry& registry) {
  registry.add({"collate"}, overloaded("The string under the named collation.", 2, 2, bind_collate));
  registry.add({"collation"}, overloaded("The name of the string's collation.", 1, 1, bind_collation));
  registry.add({"collations"}, overloaded("A row for each collation.", 0, 0, bind_collations));
}
}  // namespace skiff
