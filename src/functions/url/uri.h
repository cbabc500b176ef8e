#pragma once
#include <optional>
#include <string_view>

namespace skiff {
/// The parts of a URI, undecoded, as java.net.URI finds them.
struct Uri {
  using Part = std::optional<std::string_view>;

  Part scheme;
  Part authority;
  Part user_info;
  Part host;  ///< Absent if the authority is not a server's.
  Part path;  ///< Absent in an opaque URI, such as "mailto:a@b".
  Part query;
  Part fragment;
};

/// Empty if the text breaks RFC 2396.
std::optional<Uri> parse_uri(std::string_view text);
}  // namespace skiff
