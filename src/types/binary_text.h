#pragma once
#include <string>
#include <string_view>

#include "types/sql_settings.h"

// Bytes as text.
namespace skiff {
/// The value of a hexadecimal digit in either case, or -1.
inline int hex_digit(char letter) {
  if (letter >= '0' && letter <= '9') return letter - '0';
  const int lower = letter | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}
void append_hex(std::string& out, std::string_view bytes, bool upper = true);
/// In one line, with padding.
void append_base64(std::string& out, std::string_view bytes);

/// The values of spark.sql.binaryOutputStyle, which `show`, `to_csv` and `to_xml` follow.
enum class BinaryStyle : uint8_t { kHexDiscrete, kHex, kBase64, kBasic, kUtf8 };
BinaryStyle binary_style(const SqlSettings& settings);
void append_binary(std::string& out, std::string_view bytes, BinaryStyle style);
}  // namespace skiff
