#pragma once
#include <functional>
#include <initializer_list>
#include <map>
#include <string_view>
#include <variant>

#include "functions/function.h"

namespace skiff {
/// A binder checks and coerces a call's arguments, and throws Spark's analysis error if they don't fit.
using ScalarBinder = std::function<ScalarFunction(const CallSite&)>;
using AggregateBinder = std::function<AggregateFunction(const CallSite&)>;
using WindowBinder = std::function<WindowFunction(const CallSite&)>;

struct NamedParameter {
  std::string_view name;
  std::optional<Value> by_default{};
};

struct FunctionEntry {
  static constexpr int kAnyNumber = 1 << 30;

  int min_arguments;
  int max_arguments;
  std::string_view description;  ///< One line, for DESCRIBE FUNCTION.
  std::variant<ScalarBinder, AggregateBinder, WindowBinder> binder;
  /// All parameters, if the function takes `name => value`. The binder sees them by position.
  std::vector<NamedParameter> parameters{};
  bool takes_within_group = false;  ///< Its keys do not count as arguments above.
};

/// The built-in functions. Immutable once built.
class FunctionRegistry {
 public:
  /// Built on first use from the list in registry.cpp.
  static const FunctionRegistry& builtin();

  void add(std::initializer_list<std::string_view> names, const FunctionEntry& entry);
  /// `name` is in lower case. Null if there is no such function.
  const FunctionEntry* find(std::string_view name) const;
  const std::map<std::string_view, FunctionEntry>& entries() const { return entries_; }

 private:
  std::map<std::string_view, FunctionEntry> entries_;
};

/// Each adds one folder's functions.
void register_aggregate_functions(FunctionRegistry& registry);
void register_window_functions(FunctionRegistry& registry);

/// DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE for argument `index`, from 0; `wanted` is like "NUMERIC".
[[noreturn]] void throw_unexpected_type(const CallSite& call, size_t index, std::string_view wanted);
/// The value of an argument that must be constant; else throws DATATYPE_MISMATCH.NON_FOLDABLE_INPUT.
const Value& constant_argument(const CallSite& call, size_t index);
}  // namespace skiff
