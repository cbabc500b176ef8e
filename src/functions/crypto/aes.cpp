#include <openssl/evp.h>
#include <openssl/rand.h>

#include "functions/crypto/family.h"
#include "functions/scalar.h"
#include "functions/string/writing.h"

// A ciphertext is the initialization vector, if the mode has one, then the data, then GCM's tag.
namespace skiff {
namespace {
using enum TypeId;
using Text = std::string_view;

const unsigned char* bytes_of(Text text) { return reinterpret_cast<const unsigned char*>(text.data()); }

/// Keeps its key schedule while the rows' key and mode stay the same.
class Aes {
 public:
  explicit Aes(bool encrypting) : encrypting_(encrypting) {}

  void encrypt(std::string& out, Text plain, Text key, Text mode, Text padding, Text iv, Text aad) {
    prepare(key, mode, padding, aad);
    if (!iv.empty() && iv_bytes_ == 0) refuse("AES_MODE_IV", "ECB takes no initialization vector");
    if (!iv.empty() && iv.size() != iv_bytes_)
      throw_bad_parameter(function(), "AES_IV_LENGTH",
                          str_cat("the initialization vector must have ", iv_bytes_, " bytes"));
    out = iv;
    out.resize(iv_bytes_);
    if (iv.empty() && iv_bytes_ > 0)
      SKIFF_CHECK(RAND_bytes(reinterpret_cast<unsigned char*>(out.data()), static_cast<int>(iv_bytes_)) == 1);
    SKIFF_CHECK(run(out, out, aad, plain, {}));
    if (!is_gcm_) return;
    out.resize(out.size() + kTagBytes);
    EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_GCM_GET_TAG, kTagBytes, &out[out.size() - kTagBytes]);
  }

  void decrypt(std::string& out, Text secret, Text key, Text mode, Text padding, Text aad) {
    prepare(key, mode, padding, aad);
    const size_t tag_bytes = is_gcm_ ? kTagBytes : 0;
    if (!is_gcm_ && secret.size() == iv_bytes_) return;
    if (secret.size() < iv_bytes_ + tag_bytes ||
        !run(out, secret, aad, secret.substr(iv_bytes_, secret.size() - iv_bytes_ - tag_bytes),
             std::string(secret.substr(secret.size() - tag_bytes))))
      throw_bad_parameter(function(), "AES_CRYPTO_ERROR",
                          "the data was not encrypted with this key and mode");
  }

 private:
  static constexpr int kTagBytes = 16;

  Text function() const { return encrypting_ ? "aes_encrypt" : "aes_decrypt"; }
  [[noreturn]] static void refuse(Text sub_condition, Text reason) {
    throw SparkError(ErrorKind::kRuntime, str_cat("UNSUPPORTED_FEATURE.", sub_condition),
                     str_cat(reason, '.'));
  }

  void prepare(Text key, Text mode, Text padding, Text aad) {
    if (key.size() != 16 && key.size() != 24 && key.size() != 32)
      throw_bad_parameter(function(), "AES_KEY_LENGTH",
                          str_cat("a key has 16, 24 or 32 bytes, not ", key.size()));
    if (key != key_ || mode != mode_ || padding != padding_) {
      const std::string name = ascii_lower(mode);
      const bool gcm = name == "gcm";
      if ((!gcm && name != "cbc" && name != "ecb") ||
          (ascii_lower(padding) != "default" && ascii_lower(padding) != (gcm ? "none" : "pkcs")))
        refuse("AES_MODE", str_cat("AES has no mode ", mode, " with the padding ", padding));
      const EVP_CIPHER* cipher = EVP_get_cipherbyname(str_cat("aes-", key.size() * 8, '-', name).c_str());
      SKIFF_CHECK(EVP_CipherInit_ex2(context_.get(), cipher, bytes_of(key), nullptr, encrypting_ ? 1 : 0,
                                     nullptr) == 1);
      is_gcm_ = gcm;
      iv_bytes_ = EVP_CIPHER_get_iv_length(cipher);
      key_ = key;
      mode_ = mode;
      padding_ = padding;
    }
    if (!aad.empty() && !is_gcm_) refuse("AES_MODE_AAD", "Only GCM takes additional authenticated data");
  }

  /// `iv` is read before `out` changes.
  bool run(std::string& out, Text iv, Text aad, Text input, std::string tag) {
    EVP_CIPHER_CTX* context = context_.get();
    int size = 0;
    int last = 0;
    EVP_CipherInit_ex2(context, nullptr, nullptr, iv_bytes_ > 0 ? bytes_of(iv) : nullptr, -1, nullptr);
    if (!aad.empty()) EVP_CipherUpdate(context, nullptr, &size, bytes_of(aad), static_cast<int>(aad.size()));
    if (!tag.empty()) EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_TAG, kTagBytes, tag.data());
    const size_t start = out.size();
    out.resize(start + input.size() + EVP_MAX_BLOCK_LENGTH);
    auto* next = reinterpret_cast<unsigned char*>(out.data() + start);
    const bool good =
        EVP_CipherUpdate(context, next, &size, bytes_of(input), static_cast<int>(input.size())) == 1 &&
        EVP_CipherFinal_ex(context, next + size, &last) == 1;
    out.resize(start + size + last);
    return good;
  }

  bool encrypting_;
  bool is_gcm_ = false;
  size_t iv_bytes_ = 0;
  std::string key_;
  std::string mode_;
  std::string padding_;
  std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context_{EVP_CIPHER_CTX_new(),
                                                                      EVP_CIPHER_CTX_free};
};

VectorPtr encrypt_rows(const KernelCall& call) {
  Aes aes(true);
  return write_rows(call, [&](std::string& out, Text plain, Text key, Text mode, Text padding, Text iv,
                              Text aad) { aes.encrypt(out, plain, key, mode, padding, iv, aad); });
}

Kernel decrypt_kernel(bool strict) {
  return [strict](const KernelCall& call) {
    Aes aes(false);
    return write_rows(call, [&](std::string& out, Text secret, Text key, Text mode, Text padding, Text aad) {
      try {
        aes.decrypt(out, secret, key, mode, padding, aad);
        return true;
      } catch (const SparkError&) {
        if (strict) throw;
        return false;
      }
    });
  };
}
}  // namespace

void register_aes(FunctionRegistry& registry) {
  const Value mode = Value::of_string("GCM");
  const Value padding = Value::of_string("DEFAULT");
  const Value none = Value::of_bytes(kBinary, "");
  const std::vector<Type> parameters{kBinary, kBinary, kString, kString, kBinary};
  registry.add({"aes_encrypt"}, fixed("The bytes encrypted with a key, in the mode GCM, CBC or ECB.",
                                      {kBinary, kBinary, kString, kString, kBinary, kBinary}, kBinary,
                                      encrypt_rows, kNullable | kRaises, {mode, padding, none, none}));
  registry.add({"aes_decrypt"}, fixed("The bytes that aes_encrypt was given.", parameters, kBinary,
                                      decrypt_kernel(true), kNullable | kRaises, {mode, padding, none}));
  registry.add({"try_aes_decrypt"}, fixed("As aes_decrypt, with NULL in place of an error.", parameters,
                                          kBinary, decrypt_kernel(false), kNullable, {mode, padding, none}));
}
}  // namespace skiff
