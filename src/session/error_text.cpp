#include "session/error_text.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <new>

namespace skiff {
namespace {
constexpr size_t kBytesAroundMark = 60;
constexpr size_t kMaxMarkedBytes = 200;
}  // namespace

SparkError current_error() {
  try {
    throw;
  } catch (const SparkError& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorKind::kSpark, "UNABLE_TO_ACQUIRE_MEMORY",
            "The query needs more memory than the server may use. Raise --memory-limit."};
  } catch (const std::exception& error) {
    return {ErrorKind::kSpark, "INTERNAL_ERROR", error.what()};
  }
}

std::string describe_origin(const Origin& origin) {
  if (!origin.sql)
    return str_cat("== DataFrame ==\n\"", origin.fragment, "\" was called from\n", origin.call_site, "\n");
  const std::string_view before = std::string_view(*origin.sql).substr(0, origin.begin);
  const std::string_view line_before = before.substr(before.rfind('\n') + 1);
  std::string_view rest = std::string_view(*origin.sql).substr(origin.begin);
  rest = rest.substr(0, rest.find('\n'));
  const std::string_view marked =
      rest.substr(0, std::min<size_t>(origin.end - origin.begin, kMaxMarkedBytes));
  const std::string_view lead =
      line_before.substr(line_before.size() - std::min(line_before.size(), kBytesAroundMark));
  return valid_utf8(str_cat(
      "== SQL (line ", std::ranges::count(before, '\n') + 1, ", position ", utf16_length(line_before) + 1,
      ") ==\n", lead, rest.substr(0, marked.size() + kBytesAroundMark), "\n",
      std::string(utf16_length(lead), ' '), std::string(std::max(utf16_length(marked), 1), '^'), "\n"));
}

std::string describe_error(const SparkError& error) {
  return valid_utf8(error.origin() ? str_cat(error.what(), "\n", describe_origin(*error.origin()))
                                   : error.what());
}

std::string valid_utf8(std::string_view text) {
  std::string out;
  icu::UnicodeString::fromUTF8(text).toUTF8String(out);
  return out;
}

int32_t utf16_length(std::string_view text) { return icu::UnicodeString::fromUTF8(text).length(); }
}  // namespace skiff
