#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

// Spark's collations. An id holds three flags under the number of a locale; it is never stored.
namespace skiff {
/// UTF8_BINARY where the user wrote it out. It differs from the default only in the type's name.
constexpr CollationId kSpelledBinaryCollation = 0x4000;
/// Of a string made from columns of different collations. It cannot be compared.
constexpr CollationId kIndeterminateCollation = 0x8000;
constexpr CollationId kTrimsFlag = 1;
constexpr CollationId kIgnoresCaseFlag = 2;
constexpr CollationId kIgnoresAccentsFlag = 4;
constexpr CollationId kLowerCaseCollation = kIgnoresCaseFlag;

inline bool compares_bytes(CollationId id) { return (id & 0x3fff) == 0; }
inline bool is_icu_collation(CollationId id) { return (id & 0x3fff) >= 8; }
/// The one id of both spellings of UTF8_BINARY.
inline CollationId unspelled(CollationId id) { return id == kSpelledBinaryCollation ? kBinaryCollation : id; }
/// Whether this is a string whose equal values may differ in their bytes.
inline bool is_collated(const Type& type) { return !compares_bytes(type.collation()); }
/// Whether such a string is in the type, at any depth.
bool contains_collated(const Type& type);
/// The type with every string in it of that collation.
Type with_collation(const Type& type, CollationId id);

/// In any case. Throws COLLATION_INVALID_NAME.
CollationId collation_named(std::string_view name);
std::string collation_name(CollationId id);
/// ICU's name for the locale; empty for the root and for a collation that is not ICU's.
std::string collation_locale(CollationId id);
std::vector<CollationId> all_collations();

/// The order of two strings, as a sign.
int compare_collated(std::string_view left, std::string_view right, CollationId id);
/// Bytes that are ordered, and equal, as the strings are.
std::string collation_key(std::string_view text, CollationId id);
/// ICU's UCollator, which lives as long as the process. Requires: `is_icu_collation`.
const void* icu_collator(CollationId id);

inline std::string_view without_trailing_spaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}
}  // namespace skiff
