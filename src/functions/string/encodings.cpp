#include <openssl/evp.h>
#include <unicode/ucnv.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "functions/scalar.h"
#include "functions/string/family.h"
#include "types/value_text.h"

// The functions between bytes and their spellings or digests.
namespace skiff {
namespace {
using enum TypeId;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

/// MIME's form, in lines of 76 characters.
std::string to_base64(std::string_view bytes) {
  constexpr size_t kLineBytes = 57;
  std::string text;
  for (size_t offset = 0; offset < bytes.size(); offset += kLineBytes) {
    const std::string_view part = bytes.substr(offset, kLineBytes);
    std::array<unsigned char, 80> line{};
    const int size = EVP_EncodeBlock(line.data(), bytes_of(part), static_cast<int>(part.size()));
    text.append(offset > 0 ? "\r\n" : "").append(line.begin(), line.begin() + size);
  }
  return text;
}

/// As Java's MIME decoder, which skips what is not in the alphabet.
std::string from_base64(std::string_view text) {
  std::string letters;
  for (const unsigned char letter : text.substr(0, text.find('='))) {
    if (std::isalnum(letter) != 0 || letter == '+' || letter == '/') letters += static_cast<char>(letter);
  }
  if (letters.size() % 4 == 1)
    throw SparkError(ErrorKind::kIllegalArgument, "", "Base64 text ends with a lone character.");
  const size_t size = letters.size() * 3 / 4;
  letters.append((4 - (letters.size() % 4)) % 4, 'A');
  std::string bytes(letters.size(), '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), bytes_of(letters),
                  static_cast<int>(letters.size()));
  bytes.resize(size);
  return bytes;
}

std::optional<std::string> from_hex(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const char* end = text.begin() + (text.size() % 2 == 1 ? 1 : 2);
    uint8_t byte = 0;
    if (std::from_chars(text.begin(), end, byte, 16).ptr != end) return std::nullopt;
    bytes += static_cast<char>(byte);
    text = {end, text.end()};
  }
  return bytes;
}

std::string digest(std::string_view bytes, const EVP_MD* algorithm) {
  std::array<char, EVP_MAX_MD_SIZE> result{};
  unsigned size = 0;
  SKIFF_CHECK(EVP_Digest(bytes.data(), bytes.size(), reinterpret_cast<unsigned char*>(result.data()), &size,
                         algorithm, nullptr) == 1);
  return ascii_lower(to_hex({result.data(), size}));
}

std::optional<std::string> sha2(std::string_view bytes, int32_t bits) {
  if (bits == 0 || bits == 256) return digest(bytes, EVP_sha256());
  if (bits == 224) return digest(bytes, EVP_sha224());
  if (bits == 384) return digest(bytes, EVP_sha384());
  return bits == 512 ? std::optional(digest(bytes, EVP_sha512())) : std::nullopt;
}

/// ICU's name for one of the character sets that Spark takes.
std::string converter_name(std::string_view function, std::string_view charset, bool writing) {
  constexpr std::string_view kCharsets[] = {"us-ascii", "iso-8859-1", "utf-8", "utf-16be",
                                            "utf-16le", "utf-16",     "utf-32"};
  std::string name = ascii_lower(charset);
  if (!std::ranges::contains(kCharsets, name))
    throw_bad_parameter(function, "CHARSET", str_cat("there is no character set '", charset, '\''),
                        ErrorKind::kIllegalArgument);
  if (name == "utf-32") return "utf-32be";
  return name == "utf-16" && writing ? "UnicodeBig" : name;  // Java writes a big-endian mark.
}

std::string transcode(std::string_view function, std::string_view bytes, const std::string& from,
                      const std::string& to) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer source(ucnv_open(from.c_str(), &status));
  const icu::LocalUConverterPointer target(ucnv_open(to.c_str(), &status));
  ucnv_setToUCallBack(source.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  ucnv_setFromUCallBack(target.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::string result((bytes.size() + 1) * 4, '\0');
  char* out = result.data();
  const char* in = bytes.data();
  ucnv_convertEx(target.getAlias(), source.getAlias(), &out, out + result.size(), &in, bytes.end(), nullptr,
                 nullptr, nullptr, nullptr, 1, 1, &status);
  if (U_FAILURE(status) != 0)
    throw SparkError(ErrorKind::kRuntime, "MALFORMED_CHARACTER_CODING",
                     str_cat('`', function, "` met a character that is not valid in its character set."));
  result.resize(out - result.data());
  return result;
}
}  // namespace

void register_encodings(FunctionRegistry& registry) {
  using Text = std::string_view;
  registry.add({"base64"}, fixed("The bytes in Base64.", {kBinary}, kString, lift(to_base64)));
  registry.add({"unbase64"},
               fixed("The bytes that Base64 text spells.", {kString}, kBinary, lift(from_base64), kRaises));
  registry.add({"unhex"}, fixed("The bytes that hexadecimal digits spell.", {kString}, kBinary,
                                lift(from_hex), kNullable));
  registry.add({"encode"}, fixed("The string's bytes in a character set.", {kString, kString}, kBinary,
                                 lift([](Text text, Text charset) {
                                   return transcode("encode", text, "utf-8",
                                                    converter_name("encode", charset, true));
                                 }),
                                 kNullable | kRaises));
  registry.add({"decode"}, fixed("The string that bytes spell in a character set.", {kBinary, kString},
                                 kString, lift([](Text bytes, Text charset) {
                                   return transcode("decode", bytes, converter_name("decode", charset, false),
                                                    "utf-8");
                                 }),
                                 kNullable | kRaises));
  registry.add({"md5"}, fixed("The MD5 digest, in hexadecimal.", {kBinary}, kString,
                              lift([](Text bytes) { return digest(bytes, EVP_md5()); })));
  registry.add({"sha1", "sha"}, fixed("The SHA-1 digest, in hexadecimal.", {kBinary}, kString,
                                      lift([](Text bytes) { return digest(bytes, EVP_sha1()); })));
  registry.add({"sha2"}, fixed("The SHA-2 digest of so many bits, in hexadecimal.", {kBinary, kInt}, kString,
                               lift(sha2), kNullable));
  registry.add({"crc32"}, fixed("The CRC-32 checksum.", {kBinary}, kLong,
                                lift([](Text bytes) { return crc32_z(0, bytes_of(bytes), bytes.size()); })));
}
}  // namespace skiff
