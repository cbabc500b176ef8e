#pragma once
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "types/sql_settings.h"

namespace skiff {
/// Keys are in lower case.
using SourceOptions = std::map<std::string, std::string, std::less<>>;

/// A choice that a reader's or writer's option makes, or failing that a session setting.
/// Either name may be empty.
struct OptionName {
  std::string_view option;
  std::string_view setting{};
};

/// The options of one read or write over the session's settings. Both outlive it.
class Options {
 public:
  Options(const SourceOptions& options, const SqlSettings& settings)
      : options_(&options), settings_(&settings) {}

  const SqlSettings& settings() const { return *settings_; }
  const SourceOptions& given() const { return *options_; }
  std::optional<std::string> text(OptionName name) const;
  /// These throw SparkError for a value of the wrong form.
  bool flag(OptionName name, bool otherwise) const;
  /// Takes Spark's suffixes for sizes, as in "128m".
  int64_t number(OptionName name, int64_t otherwise) const;
  /// The value in lower case, which must be among `choices`; the first is the default.
  std::string choice(OptionName name, std::initializer_list<std::string_view> choices) const;
  /// Refuses by name any value but `harmless`.
  void refuse(OptionName name, std::string_view harmless = {}) const;

 private:
  const SourceOptions* options_;
  const SqlSettings* settings_;
};
}  // namespace skiff
