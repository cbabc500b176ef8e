#include "types/collation.h"

#include <unicode/uchar.h>
#include <unicode/ucol.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <mutex>

#include "errors/spark_error.h"
#include "types/nested_types.h"

namespace skiff {
namespace {
constexpr int kFlagBits = 3;

struct CollationLocale {
  std::string name;  ///< Spark's, with a country of three letters.
  std::string icu_name;
};

/// The first stands for the collations of plain UTF-8.
const std::vector<CollationLocale>& collation_locales() {
  static const auto kLocales = [] {
    std::vector<CollationLocale> all{{"UTF8", ""}, {"UNICODE", ""}};
    for (int32_t i = 0; i < ucol_countAvailable(); ++i) {
      const char* icu_name = ucol_getAvailable(i);
      const auto part = [&](auto read) {
        std::array<char, ULOC_FULLNAME_CAPACITY> text{};
        UErrorCode status = U_ZERO_ERROR;
        return std::string(text.data(), read(icu_name, text.data(), ULOC_FULLNAME_CAPACITY, &status));
      };
      if (!part(uloc_getVariant).empty()) continue;
      std::string name = part(uloc_getLanguage);
      for (const std::string& more : {part(uloc_getScript), std::string(uloc_getISO3Country(icu_name))}) {
        if (!more.empty()) name += '_' + more;
      }
      all.push_back({name, icu_name});
    }
    return all;
  }();
  return kLocales;
}

size_t locale_index(CollationId id) { return (id & 0x3fff) >> kFlagBits; }

/// Lower case without regard to context, so that both sigmas are one letter.
std::string lower_case_key(std::string_view text) {
  std::string key;
  key.reserve(text.size());
  for (size_t i = 0; i < text.size();) {
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(text, i, text.size(), code);
    if (code < 0x80) {
      key += static_cast<char>(code >= 'A' && code <= 'Z' ? code | 0x20 : code);
    } else if (code == 0x130) {
      key += "i\u0307";
    } else {
      std::array<char, U8_MAX_LENGTH> bytes{};
      size_t size = 0;
      U8_APPEND_UNSAFE(bytes, size, code == 0x3c2 ? 0x3c3 : u_tolower(code));
      key.append(bytes.data(), size);
    }
  }
  return key;
}

std::string icu_sort_key(std::string_view text, CollationId id) {
  std::u16string wide(text.size(), u'\0');
  const auto capacity = static_cast<int32_t>(text.size());
  int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(wide.data(), capacity, &length, text.data(), capacity, 0xfffd, nullptr, &status);
  std::string key((text.size() * 2) + 16, '\0');
  const auto fill = [&]() -> size_t {
    return ucol_getSortKey(static_cast<const UCollator*>(icu_collator(id)), wide.data(), length,
                           reinterpret_cast<uint8_t*>(key.data()), static_cast<int32_t>(key.size()));
  };
  const size_t needed = fill();
  const bool fitted = needed <= key.size();
  key.resize(needed);
  if (!fitted) fill();
  return key;
}

/// The flags of the suffixes at the end of `name`, which loses them. Empty if two contradict each other.
std::optional<CollationId> take_collation_flags(std::string& name) {
  constexpr std::tuple<std::string_view, CollationId, bool> kSuffixes[] = {
      {"_rtrim", kTrimsFlag, true},
      {"_ci", kIgnoresCaseFlag, true},
      {"_cs", kIgnoresCaseFlag, false},
      {"_ai", kIgnoresAccentsFlag, true},
      {"_as", kIgnoresAccentsFlag, false}};
  CollationId flags = 0;
  for (CollationId seen = 0;;) {
    const auto* found = std::ranges::find_if(
        kSuffixes, [&](const auto& entry) { return name.ends_with(std::get<0>(entry)); });
    if (found == std::end(kSuffixes)) return flags;
    const auto& [suffix, flag, set] = *found;
    if ((seen & flag) != 0) return std::nullopt;
    seen |= flag;
    if (set) flags |= flag;
    name.resize(name.size() - suffix.size());
  }
}
}  // namespace

bool contains_collated(const Type& type) {
  return is_collated(type) || std::ranges::any_of(type.fields(), contains_collated, &Field::type);
}

Type with_collation(const Type& type, CollationId id) {
  if (type.is(TypeId::kString)) return Type::string(id, type.length_limit(), type.length());
  if (!type.is_nested() || !type.user_type().empty()) return type;
  Schema fields = type.fields();
  for (Field& field : fields) field.type = with_collation(field.type, id);
  return with_fields(type, std::move(fields));
}

CollationId collation_named(std::string_view name) {
  std::string rest = ascii_lower(name);
  if (rest == "utf8_binary") return kSpelledBinaryCollation;
  for (CollationId id = 1; id < kIgnoresAccentsFlag; ++id) {
    if (rest == ascii_lower(collation_name(id))) return id;
  }
  const std::optional<CollationId> flags = take_collation_flags(rest);
  for (size_t i = 1; flags && i < collation_locales().size(); ++i) {
    if (rest == ascii_lower(collation_locales()[i].name)) return (i << kFlagBits) | *flags;
  }
  throw SparkError(ErrorKind::kSpark, "COLLATION_INVALID_NAME",
                   str_cat("There is no collation named ", name, ". `collations()` lists them."),
                   {{"collationName", std::string(name)}});
}

std::string collation_name(CollationId id) {
  if (id == kIndeterminateCollation) return "null";
  const auto suffix = [&](CollationId flag, std::string_view text) { return (id & flag) != 0 ? text : ""; };
  if (!is_icu_collation(id))
    return str_cat((id & kIgnoresCaseFlag) != 0 ? "UTF8_LCASE" : "UTF8_BINARY", suffix(kTrimsFlag, "_RTRIM"));
  return str_cat(collation_locales()[locale_index(id)].name, suffix(kIgnoresCaseFlag, "_CI"),
                 suffix(kIgnoresAccentsFlag, "_AI"), suffix(kTrimsFlag, "_RTRIM"));
}

std::string collation_locale(CollationId id) { return collation_locales()[locale_index(id)].icu_name; }

std::vector<CollationId> all_collations() {
  std::vector<CollationId> ids;
  for (size_t id = 1 << kFlagBits; id < collation_locales().size() << kFlagBits; ++id) ids.push_back(id);
  std::ranges::sort(ids, {}, collation_name);
  ids.insert(ids.begin(),
             {kBinaryCollation, kLowerCaseCollation, kTrimsFlag, kLowerCaseCollation | kTrimsFlag});
  return ids;
}

const void* icu_collator(CollationId id) {
  struct Lazy {
    std::once_flag once;
    icu::LocalUCollatorPointer collator;
  };
  static std::vector<Lazy> collators(collation_locales().size() << kFlagBits);
  Lazy& lazy = collators[id];
  std::call_once(lazy.once, [&] {
    UErrorCode status = U_ZERO_ERROR;
    UCollator* collator = ucol_open(collation_locale(id).c_str(), &status);
    lazy.collator.adoptInstead(collator);
    const bool ignores_case = (id & kIgnoresCaseFlag) != 0;
    if ((id & kIgnoresAccentsFlag) != 0) {
      ucol_setAttribute(collator, UCOL_STRENGTH, UCOL_PRIMARY, &status);
      if (!ignores_case) ucol_setAttribute(collator, UCOL_CASE_LEVEL, UCOL_ON, &status);
    } else if (ignores_case) {
      ucol_setAttribute(collator, UCOL_STRENGTH, UCOL_SECONDARY, &status);
    }
    SKIFF_CHECK(U_SUCCESS(status));
  });
  return lazy.collator.getAlias();
}

int compare_collated(std::string_view left, std::string_view right, CollationId id) {
  if ((id & kTrimsFlag) != 0) {
    left = without_trailing_spaces(left);
    right = without_trailing_spaces(right);
  }
  if (left == right) return 0;
  if (is_icu_collation(id)) {
    UErrorCode status = U_ZERO_ERROR;
    return ucol_strcollUTF8(static_cast<const UCollator*>(icu_collator(id)), left.data(),
                            static_cast<int32_t>(left.size()), right.data(),
                            static_cast<int32_t>(right.size()), &status);
  }
  return std::clamp((id & kIgnoresCaseFlag) != 0 ? lower_case_key(left).compare(lower_case_key(right))
                                                 : left.compare(right),
                    -1, 1);
}

std::string collation_key(std::string_view text, CollationId id) {
  if ((id & kTrimsFlag) != 0) text = without_trailing_spaces(text);
  if (is_icu_collation(id)) return icu_sort_key(text, id);
  return (id & kIgnoresCaseFlag) != 0 ? lower_case_key(text) : std::string(text);
}
}  // namespace skiff
