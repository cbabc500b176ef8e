#include "functions/url/uri.h"

#include <arpa/inet.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "types/binary_text.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
constexpr size_t kNone = std::string_view::npos;

/// The ASCII letters and digits, and some marks.
class Alphabet {
 public:
  consteval explicit Alphabet(std::string_view marks) {
    for (int i = 0; i < 128; ++i)
      has_[i] = (i >= '0' && i <= '9') || ((i | 0x20) >= 'a' && (i | 0x20) <= 'z') ||
                marks.contains(static_cast<char>(i));
  }

  /// Where escapes are allowed, so are the visible characters beyond ASCII.
  bool spells(std::string_view text, bool escapes = true) const {
    for (int32_t at = 0; at < std::ssize(text);) {
      if (has_[static_cast<uint8_t>(text[at])]) {
        ++at;
        continue;
      }
      UChar32 code = 0;
      U8_NEXT_OR_FFFD(text.data(), at, static_cast<int32_t>(text.size()), code);
      const bool escape = code == '%' && at + 1 < std::ssize(text) && hex_digit(text[at]) >= 0 &&
                          hex_digit(text[at + 1]) >= 0;
      if (!escapes || (!escape && (code <= 0x9f || u_isJavaSpaceChar(code) != 0))) return false;
    }
    return true;
  }

 private:
  std::array<bool, 256> has_{};
};

constexpr Alphabet kScheme("+-.");
constexpr Alphabet kLabel("-");
constexpr Alphabet kUserInfo("_-!.~'()*;:&=+$,");
constexpr Alphabet kAuthority("_-!.~'()*;:&=+$,@");
constexpr Alphabet kPath("_-!.~'()*;:&=+$,@/");
constexpr Alphabet kAny("_-!.~'()*;:&=+$,@/?[]");

bool is_host(std::string_view host) {
  if (host.starts_with('[')) {
    in6_addr address{};
    const std::string inner(host.substr(1, host.find_first_of("%]") - 1));
    return host.ends_with(']') && inet_pton(AF_INET6, inner.c_str(), &address) == 1;
  }
  int labels = 0;
  int octets = 0;
  std::string_view label;
  for (std::string_view rest = host; !rest.empty(); ++labels) {
    label = rest.substr(0, rest.find('.'));
    rest.remove_prefix(std::min(label.size() + 1, rest.size()));
    if (label.empty() || label.front() == '-' || label.back() == '-' || !kLabel.spells(label, false))
      return false;
    if (TextCursor digits(label); digits.number(1, 9).value_or(256) < 256 && digits.done()) ++octets;
  }
  return labels == 1 || (labels > 1 && !is_ascii_digit(label[0])) ||
         (labels == 4 && octets == 4 && !host.ends_with('.'));
}

bool read_authority(std::string_view text, Uri& uri) {
  uri.authority = text;
  const size_t at = text.find('@');
  const std::string_view user = text.substr(0, at == kNone ? 0 : at);
  const std::string_view server = text.substr(at + 1);
  const std::string_view host =
      server.substr(0, server.find(':', server.starts_with('[') ? server.find(']') : 0));
  TextCursor port(server.substr(std::min(host.size() + 1, server.size())));
  if (port.number(0, 18).value_or(0) > INT32_MAX || !port.done() || !kUserInfo.spells(user) || !is_host(host))
    return kAuthority.spells(text);
  uri.host = host;
  if (at != kNone) uri.user_info = user;
  return true;
}

/// Cuts off what follows the first `mark`.
Uri::Part cut_tail(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  if (at == kNone) return std::nullopt;
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}
}  // namespace

std::optional<Uri> parse_uri(std::string_view text) {
  Uri uri;
  uri.fragment = cut_tail(text, '#');
  if (uri.fragment && !kAny.spells(*uri.fragment)) return std::nullopt;
  const auto* colon =
      std::ranges::find_if(text, [](char letter) { return letter == ':' || letter == '/' || letter == '?'; });
  if (colon != text.end() && *colon == ':') {
    const std::string_view scheme(text.begin(), colon);
    text = {colon + 1, text.end()};
    if (scheme.empty() || std::isalpha(static_cast<uint8_t>(scheme[0])) == 0 ||
        !kScheme.spells(scheme, false) || text.empty())
      return std::nullopt;
    uri.scheme = scheme;
    if (!text.starts_with('/')) return kAny.spells(text) ? std::optional(uri) : std::nullopt;
  }
  uri.query = cut_tail(text, '?');
  if (uri.query && !kAny.spells(*uri.query)) return std::nullopt;
  if (text.starts_with("//")) {
    const std::string_view authority = text.substr(2, text.find('/', 2) - 2);
    text.remove_prefix(2 + authority.size());
    if (authority.empty() ? text.empty() && !uri.query && !uri.fragment : !read_authority(authority, uri))
      return std::nullopt;
  }
  uri.path = text;
  return kPath.spells(text) ? std::optional(uri) : std::nullopt;
}
}  // namespace skiff
