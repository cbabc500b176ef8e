#include <utility>

#include "functions/scalar.h"
#include "functions/string/charsets.h"
#include "functions/string/writing.h"
#include "functions/url/family.h"
#include "functions/url/uri.h"
#include "types/binary_text.h"

namespace skiff {
namespace {
using enum TypeId;
using Text = std::string_view;

Uri::Part url_part(Text url, Text name, bool strict) {
  const std::optional<Uri> uri = parse_uri(url);
  if (!uri && strict)
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_URL",
                     str_cat('\'', url, "' is not a URL. `try_parse_url` gives NULL for that."));
  if (!uri) return std::nullopt;
  if (name == "HOST") return uri->host;
  if (name == "PATH") return uri->path;
  if (name == "QUERY") return uri->query;
  if (name == "REF") return uri->fragment;
  if (name == "PROTOCOL") return uri->scheme;
  if (name == "AUTHORITY") return uri->authority;
  if (name == "USERINFO") return uri->user_info;
  if (name != "FILE" || !uri->path) return std::nullopt;
  return uri->query ? Text(uri->path->begin(), uri->query->end()) : uri->path;
}

Uri::Part query_value(Text query, Text key) {
  while (true) {
    const Text pair = query.substr(0, query.find('&'));
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
    if (pair.size() == query.size()) return std::nullopt;
    query.remove_prefix(pair.size() + 1);
  }
}

ScalarFunction bind_parse_url(const CallSite& call) {
  const bool strict = call.name == "parse_url" && call.settings.ansi;
  const auto part = [strict](Text url, Text name) { return url_part(url, name, strict); };
  const auto value = [strict](Text url, Text name, Text key) {
    const Uri::Part query = name == "QUERY" ? url_part(url, name, strict) : std::nullopt;
    return query ? query_value(*query, key) : query;
  };
  return bind_scalar(call, {kString}, kString, call.arguments.size() == 2 ? lift(part) : lift(value),
                     kNullable | only_if(strict, kRaises));
}

void url_encode(std::string& out, Text text) {
  for (const char letter : text) {
    if (std::isalnum(static_cast<uint8_t>(letter)) != 0 || letter == '.' || letter == '-' || letter == '_' ||
        letter == '*') {
      out += letter;
    } else if (letter == ' ') {
      out += '+';
    } else {
      append_hex(out += '%', {&letter, 1});
    }
  }
}

bool url_decode(std::string& out, Text text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      out += text[at] == '+' ? ' ' : text[at];
      continue;
    }
    if (at + 2 >= text.size() || hex_digit(text[at + 1]) < 0 || hex_digit(text[at + 2]) < 0) return false;
    out += static_cast<char>((hex_digit(text[at + 1]) * 16) + hex_digit(text[at + 2]));
    at += 2;
  }
  if (!is_valid_utf8(out)) {
    const std::string malformed = std::exchange(out, {});
    append_valid_utf8(out, malformed);
  }
  return true;
}

[[noreturn]] void throw_bad_escape(std::span<const Value> row) {
  throw SparkError(ErrorKind::kIllegalArgument, "CANNOT_DECODE_URL",
                   str_cat('\'', row[0].bytes(), "' has a % without two hexadecimal digits."));
}
}  // namespace

void register_url_functions(FunctionRegistry& registry) {
  registry.add({"parse_url"},
               overloaded("A part of a URL, such as 'HOST', or one key's value in its 'QUERY'.", 2, 3,
                          bind_parse_url));
  registry.add({"try_parse_url"},
               overloaded("As parse_url, with NULL for a malformed URL.", 2, 3, bind_parse_url));
  registry.add({"url_encode"}, fixed("The string escaped as a web form's value.", {kString}, kString,
                                     lift_writing(url_encode), kNullable));
  registry.add({"url_decode"}, fixed("The string that a web form's escaped value spells.", {kString}, kString,
                                     lift_writing(url_decode, throw_bad_escape), kNullable | kRaises));
  registry.add({"try_url_decode"}, fixed("As url_decode, with NULL for a malformed escape.", {kString},
                                         kString, lift_writing(url_decode), kNullable));
}
}  // namespace skiff
