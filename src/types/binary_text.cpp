#include "types/binary_text.h"

#include <openssl/evp.h>

#include "errors/str_cat.h"

namespace skiff {
void append_hex(std::string& out, std::string_view bytes, bool upper) {
  const char* digits = upper ? "0123456789ABCDEF" : "0123456789abcdef";
  out.resize(out.size() + (2 * bytes.size()));
  char* next = out.data() + out.size() - (2 * bytes.size());
  for (const unsigned char byte : bytes) {
    *next++ = digits[byte >> 4];
    *next++ = digits[byte & 15];
  }
}

void append_base64(std::string& out, std::string_view bytes) {
  const size_t start = out.size();
  out.resize(start + ((bytes.size() + 2) / 3 * 4));
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(out.data() + start),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
}

BinaryStyle binary_style(const SqlSettings& settings) {
  const std::string style = settings.text("spark.sql.binaryOutputStyle");
  if (style == "hex") return BinaryStyle::kHex;
  if (style == "base64") return BinaryStyle::kBase64;
  if (style == "basic") return BinaryStyle::kBasic;
  return style == "utf-8" || style == "utf8" ? BinaryStyle::kUtf8 : BinaryStyle::kHexDiscrete;
}

void append_binary(std::string& out, std::string_view bytes, BinaryStyle style) {
  if (style == BinaryStyle::kHex) {
    append_hex(out, bytes);
  } else if (style == BinaryStyle::kUtf8) {
    out += bytes;
  } else if (style == BinaryStyle::kBase64) {
    append_base64(out, bytes);
    out.resize(out.size() - ((3 - (bytes.size() % 3)) % 3));
  } else {
    out += '[';
    for (size_t i = 0; i < bytes.size(); ++i) {
      if (i > 0) out += style == BinaryStyle::kBasic ? ", " : " ";
      if (style == BinaryStyle::kBasic) {
        str_append(out, int{static_cast<int8_t>(bytes[i])});
      } else {
        append_hex(out, bytes.substr(i, 1));
      }
    }
    out += ']';
  }
}
}  // namespace skiff
