#pragma once
#include <string>
#include <string_view>

#include "errors/spark_error.h"

namespace skiff {
/// The exception that is being handled, whatever its type.
SparkError current_error();
/// The place in the SQL text with a mark under it, or the DataFrame call.
std::string describe_origin(const Origin& origin);
/// The message and the place.
std::string describe_error(const SparkError& error);
/// Bytes that are not UTF-8, as data quoted in a message may be, become U+FFFD.
std::string valid_utf8(std::string_view text);
/// How long the text is to Java, which is how clients count.
int32_t utf16_length(std::string_view text);
}  // namespace skiff
