#pragma once
#include <string>
#include <string_view>

namespace skiff {
/// What protects both the protocol's port and the page's.
struct Guard {
  std::string token;        ///< Empty for none.
  std::string certificate;  ///< A chain in PEM; empty without TLS.
  std::string private_key;

  /// Whether a request with this `authorization` header may pass. The time taken tells nothing of the token.
  bool admits(std::string_view authorization) const;
};
}  // namespace skiff
