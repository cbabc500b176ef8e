#include "formats/options.h"

#include <algorithm>
#include <charconv>

#include "errors/spark_error.h"

namespace skiff {
namespace {
std::string spell_option(OptionName name) {
  if (name.option.empty() || name.setting.empty()) return str_cat(name.option, name.setting);
  return str_cat(name.option, " (", name.setting, ')');
}

SparkError bad_option_value(OptionName name, std::string_view value, std::string_view wanted) {
  return {ErrorKind::kIllegalArgument, "INVALID_CONF_VALUE.TYPE_MISMATCH",
          str_cat(spell_option(name), " must be ", wanted, ", not \"", value, "\".")};
}
}  // namespace

std::optional<std::string> Options::text(OptionName name) const {
  if (const auto found = options_->find(ascii_lower(name.option));
      !name.option.empty() && found != options_->end()) {
    return found->second;
  }
  if (const auto found = settings_->overrides.find(name.setting); found != settings_->overrides.end()) {
    return found->second;
  }
  return std::nullopt;
}

bool Options::flag(OptionName name, bool otherwise) const {
  return text(name) ? choice(name, {"true", "false"}) == "true" : otherwise;
}

int64_t Options::number(OptionName name, int64_t otherwise) const {
  const std::optional<std::string> value = text(name);
  if (!value) return otherwise;
  int64_t number = 0;
  const auto [rest, error] = std::from_chars(value->data(), value->data() + value->size(), number);
  std::string unit = ascii_lower(rest);
  if (unit.ends_with('b')) unit.pop_back();
  const size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit);
  if (error != std::errc() || unit.size() > 1 || power == std::string_view::npos ||
      __builtin_mul_overflow(number, int64_t{1} << (10 * power), &number)) {
    throw bad_option_value(name, *value, "a whole number");
  }
  return number;
}

std::string Options::choice(OptionName name, std::initializer_list<std::string_view> choices) const {
  std::string value = ascii_lower(text(name).value_or(std::string(*choices.begin())));
  if (std::ranges::contains(choices, value)) return value;
  throw bad_option_value(name, value, "one of " + str_join(choices, ", ", std::identity()));
}

void Options::refuse(OptionName name, std::string_view harmless) const {
  if (const std::optional<std::string> value = text(name); value && ascii_lower(*value) != harmless) {
    throw unsupported(spell_option(name));
  }
}
}  // namespace skiff
