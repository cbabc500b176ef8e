#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace skiff {
/// As Java prints them: "1.0", "1.0E7", "NaN", "-Infinity".
std::string format_real(double value);
std::string format_real(float value);

/// As Spark's cast reads them: Java's forms ("1e3", "1.5f", "0x1p3") and "inf" or "nan" in any case.
std::optional<double> parse_double(std::string_view text);
std::optional<float> parse_float(std::string_view text);
}  // namespace skiff
