#pragma once
#include "formats/records/compression.h"

namespace skiff {
/// From the option `encoding` or `charset`, in upper case; empty for UTF-8. Throws SparkError for an unknown
/// one.
std::string charset_option(const Options& options);
/// The charset that a byte order mark at the start of `bytes` names; empty for UTF-8 or none.
std::string marked_charset(std::string_view bytes);
/// Whether a line break is the byte that it is in ASCII, and that byte nothing else.
bool is_ascii_based(const std::string& charset);
/// The stream in UTF-8, with U+FFFD for what is no character.
std::unique_ptr<ByteStream> transcoded(std::unique_ptr<ByteStream> stream, const std::string& charset);
/// UTF-8 text in `charset`, without a byte order mark.
std::string encoded(std::string text, const std::string& charset);
/// What a file in `charset` begins with.
std::string_view byte_order_mark(const std::string& charset);

bool is_utf8(std::string_view text);
/// With U+FFFD for what is no character.
std::string repaired_utf8(std::string_view text);
}  // namespace skiff
