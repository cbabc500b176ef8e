#pragma once
#include "formats/options.h"

namespace skiff::database {
/// `jdbc:SCHEME://HOST:PORT/DATABASE?KEY=VALUE`, or `jdbc:SCHEME:DATABASE`.
struct JdbcUrl {
  std::string scheme;
  std::vector<std::string> hosts;
  std::vector<std::string> ports;  ///< One for each host, and empty for the usual one.
  std::string database;
  /// The URL's and, below them, the options that are not Spark's own. Keys are in lower case.
  SourceOptions properties;
  bool prefers_ntz = false;

  /// Empty if it is not given.
  std::string property(std::string_view key) const;
  /// Refuses by name a property that is not among these words, which are in lower case between spaces.
  void allow_only(std::string_view keys) const;
};

/// Of the option `url`. Throws SparkError.
JdbcUrl parse_jdbc_url(const Options& options);
}  // namespace skiff::database
