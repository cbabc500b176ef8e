#include "databases/jdbc_url.h"

#include <arrow/util/uri.h>

#include <algorithm>
#include <ranges>

#include "errors/spark_error.h"

namespace skiff::database {
namespace {
constexpr std::string_view kSparkOptions =
    " url driver dbtable query preparequery partitioncolumn lowerbound upperbound numpartitions querytimeout"
    " fetchsize batchsize isolationlevel sessioninitstatement truncate cascadetruncate createtableoptions"
    " createtablecolumntypes customschema pushdownpredicate pushdownaggregate pushdownlimit pushdownoffset"
    " pushdowntablesample pushdownjoin prefertimestampntz connectionprovider ";

bool has_word(std::string_view words, std::string_view word) {
  return words.contains(str_cat(' ', word, ' '));
}

std::string unescaped(std::string text) {
  std::ranges::replace(text, '+', ' ');
  return arrow::util::UriUnescape(text);
}

std::vector<std::string> split_at(std::string_view text, char separator) {
  return text | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
}
}  // namespace

std::string JdbcUrl::property(std::string_view key) const {
  const auto found = properties.find(key);
  return found == properties.end() ? "" : found->second;
}

void JdbcUrl::allow_only(std::string_view keys) const {
  for (const std::string& key : properties | std::views::keys) {
    if (!has_word(keys, key)) throw unsupported(str_cat("the property ", key, " of jdbc:", scheme));
  }
}

JdbcUrl parse_jdbc_url(const Options& options) {
  const std::string text = options.text({"url"}).value_or("");
  const size_t colon = text.find(':', 5);
  if (!text.starts_with("jdbc:") || colon == std::string::npos || text.contains('\0'))
    throw SparkError(ErrorKind::kIllegalArgument, "",
                     "The option url must be like jdbc:postgresql://HOST/DATABASE.");
  JdbcUrl url{.scheme = ascii_lower(text.substr(5, colon - 5)), .database = text.substr(colon + 1)};
  url.prefers_ntz =
      options.flag({"preferTimestampNTZ"}, options.settings().timestamp_type == TypeId::kTimestampNtz);
  for (const auto& [key, value] : options.given()) {
    if (!has_word(kSparkOptions, key) && !key.starts_with("skiff.")) url.properties[key] = value;
  }
  if (url.scheme == "odbc") return url;
  if (const size_t mark = url.database.find('?'); mark != std::string::npos) {
    for (const std::string& pair : split_at(url.database.substr(mark + 1), '&')) {
      const size_t equals = std::min(pair.find('='), pair.size());
      if (equals > 0)
        url.properties[ascii_lower(pair.substr(0, equals))] =
            unescaped(pair.substr(std::min(equals + 1, pair.size())));
    }
    url.database.resize(mark);
  }
  if (!url.database.starts_with("//") || url.scheme == "sqlite") return url;
  const size_t slash = std::min(url.database.find('/', 2), url.database.size());
  for (const std::string& address : split_at(url.database.substr(2, slash - 2), ',')) {
    const size_t port =
        address.ends_with(']') ? address.size() : std::min(address.rfind(':'), address.size());
    url.hosts.push_back(address.starts_with('[') ? address.substr(1, port - 2) : address.substr(0, port));
    url.ports.push_back(address.substr(std::min(port + 1, address.size())));
  }
  url.database = unescaped(url.database.substr(std::min(slash + 1, url.database.size())));
  return url;
}
}  // namespace skiff::database
