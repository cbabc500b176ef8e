#pragma once
#include <map>

#include "codecs/record_options.h"
#include "functions/function.h"

// The options of JSON, CSV and XML, as a user gives them.
namespace skiff {
/// Keys are in lower case.
using OptionMap = std::map<std::string, std::string, std::less<>>;
enum class RecordUse : uint8_t { kRead, kWrite, kInfer };

/// The options in the argument at `index`, if the call has that many. A function has no mode DROPMALFORMED.
OptionMap options_argument(const CallSite& call, size_t index, RecordUse use);

/// Options over the session's settings. All that it is given outlives it.
class GivenOptions {
 public:
  GivenOptions(std::string_view format, const OptionMap& given, const SqlSettings& settings)
      : format_(format), given_(given), settings_(settings) {}

  std::optional<std::string> text(std::string_view option, std::string_view setting = {}) const;
  /// These leave the value as it is if the option is not given.
  void read_text(std::string& value, std::string_view option) const;
  void read_flag(bool& flag, std::string_view option, std::string_view setting = {}) const;
  /// A negative number stands for no limit.
  void read_limit(size_t& limit, std::string_view option) const;
  /// Refuses any value but `harmless`.
  void refuse(std::string_view option, std::string_view harmless = {}) const;
  void read_shared(RecordOptions& options, RecordUse use) const;

 private:
  TemporalFormat format(std::string_view option, RecordUse use, std::string_view written_default = {}) const;

  std::string_view format_;
  const OptionMap& given_;
  const SqlSettings& settings_;
};
}  // namespace skiff
