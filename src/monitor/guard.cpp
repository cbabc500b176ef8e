#include "monitor/guard.h"

#include <openssl/crypto.h>

namespace skiff {
bool Guard::admits(std::string_view authorization) const {
  const std::string wanted = "Bearer " + token;
  return token.empty() || (authorization.size() == wanted.size() &&
                           CRYPTO_memcmp(authorization.data(), wanted.data(), wanted.size()) == 0);
}
}  // namespace skiff
