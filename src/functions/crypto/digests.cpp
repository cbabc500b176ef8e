#include <openssl/evp.h>
#include <zlib.h>

#include <array>

#include "functions/crypto/family.h"
#include "functions/scalar.h"
#include "functions/string/writing.h"
#include "types/binary_text.h"

namespace skiff {
namespace {
using enum TypeId;

/// One algorithm, looked up once and used for many rows.
class Digest {
 public:
  explicit Digest(const char* name) : algorithm_(EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free) {}

  void append(std::string& out, std::string_view bytes) {
    std::array<char, EVP_MAX_MD_SIZE> result{};
    unsigned size = 0;
    SKIFF_CHECK(EVP_DigestInit_ex2(context_.get(), algorithm_.get(), nullptr) == 1 &&
                EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1 &&
                EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(result.data()), &size) ==
                    1);
    append_hex(out, {result.data(), size}, false);
  }

 private:
  std::unique_ptr<EVP_MD, void (*)(EVP_MD*)> algorithm_;
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

Kernel digest_kernel(const char* name) {
  return [name](const KernelCall& call) {
    Digest digest(name);
    return write_rows(call, [&](std::string& out, std::string_view bytes) { digest.append(out, bytes); });
  };
}

VectorPtr sha2(const KernelCall& call) {
  std::map<int32_t, Digest> digests;
  return write_rows(call, [&](std::string& out, std::string_view bytes, int32_t bits) {
    if (bits == 0) bits = 256;
    if (bits != 224 && bits != 256 && bits != 384 && bits != 512) return false;
    if (!digests.contains(bits)) digests.emplace(bits, str_cat("SHA", bits).c_str());
    digests.at(bits).append(out, bytes);
    return true;
  });
}
}  // namespace

void register_digests(FunctionRegistry& registry) {
  registry.add({"md5"}, fixed("The MD5 digest, in hexadecimal.", {kBinary}, kString, digest_kernel("MD5")));
  registry.add({"sha1", "sha"},
               fixed("The SHA-1 digest, in hexadecimal.", {kBinary}, kString, digest_kernel("SHA1")));
  registry.add({"sha2"}, fixed("The SHA-2 digest of so many bits, in hexadecimal.", {kBinary, kInt}, kString,
                               sha2, kNullable));
  registry.add({"crc32"}, fixed("The CRC-32 checksum.", {kBinary}, kLong, lift([](std::string_view bytes) {
                                  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()),
                                                 bytes.size());
                                })));
}
}  // namespace skiff
