#include "functions/string/charsets.h"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "functions/scalar.h"
#include "functions/string/family.h"
#include "functions/string/utf8.h"
#include "functions/string/writing.h"
#include "types/binary_text.h"

namespace skiff {
namespace {
using enum TypeId;

/// Converts between UTF-8 and the character set that each row names, and keeps the last one open.
class Transcoder {
 public:
  struct Options {
    bool encoding;
    bool any_charset;
    bool replaces;  ///< What cannot be converted, rather than fail.
  };

  explicit Transcoder(Options options) : options_(options) {}

  void convert(std::string& out, std::string_view bytes, std::string_view charset) {
    if (other_.isNull() != 0 || charset != charset_) open(charset);
    if (is_utf8_ && is_valid_utf8(bytes)) return void(out = bytes);
    if (is_utf8_ && (options_.replaces || options_.encoding)) return append_valid_utf8(out, bytes);
    UErrorCode status = U_ZERO_ERROR;
    out.resize((bytes.size() + 1) * 4);
    char* next = out.data();
    const char* in = bytes.data();
    ucnv_convertEx((options_.encoding ? other_ : utf8_).getAlias(),
                   (options_.encoding ? utf8_ : other_).getAlias(), &next, next + out.size(), &in,
                   bytes.end(), nullptr, nullptr, nullptr, nullptr, 1, 1, &status);
    if (U_FAILURE(status) != 0)
      throw SparkError(ErrorKind::kRuntime, "MALFORMED_CHARACTER_CODING",
                       str_cat('`', function(), "` met a character that is not valid in ", charset, '.'));
    out.resize(next - out.data());
  }

 private:
  std::string_view function() const { return options_.encoding ? "encode" : "decode"; }

  void open(std::string_view charset) {
    constexpr std::string_view kCharsets[] = {"us-ascii", "iso-8859-1", "utf-8", "utf-16be",
                                              "utf-16le", "utf-16",     "utf-32"};
    std::string name = ascii_lower(charset);
    const bool allowed = std::ranges::contains(kCharsets, name) || (options_.any_charset && !name.empty());
    is_utf8_ = name == "utf-8";
    if (name == "utf-32" && options_.encoding) name = "utf-32be";
    if (name == "utf-16" && options_.encoding) name = "UnicodeBig";  // Java writes a big-endian mark.
    UErrorCode status = U_ZERO_ERROR;
    other_.adoptInstead(allowed ? ucnv_open(name.c_str(), &status) : nullptr);
    if (other_.isNull() != 0)
      throw_bad_parameter(function(), "CHARSET", str_cat("there is no character set '", charset, '\''),
                          ErrorKind::kIllegalArgument);
    utf8_.adoptInstead(ucnv_open("utf-8", &status));
    charset_ = charset;
    if (options_.replaces) {
      if (options_.encoding && ucnv_getMinCharSize(other_.getAlias()) == 1)
        ucnv_setSubstChars(other_.getAlias(), "?", 1, &status);
      return;
    }
    ucnv_setToUCallBack(other_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    ucnv_setFromUCallBack(other_.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  }

  Options options_;
  std::string charset_;
  bool is_utf8_ = false;
  icu::LocalUConverterPointer utf8_;
  icu::LocalUConverterPointer other_;
};

ScalarFunction bind_transcoding(const CallSite& call) {
  const Transcoder::Options options{call.name == "encode",
                                    call.settings.flag("spark.sql.legacy.javaCharsets"),
                                    call.settings.flag("spark.sql.legacy.codingErrorAction")};
  const auto kernel = [options](const KernelCall& batch) {
    Transcoder transcoder(options);
    return write_rows(batch, [&](std::string& out, std::string_view bytes, std::string_view charset) {
      transcoder.convert(out, bytes, charset);
    });
  };
  return bind_scalar(call, {options.encoding ? kString : kBinary, kString},
                     options.encoding ? kBinary : kString, kernel, kNullable | kRaises);
}

std::optional<std::string_view> if_valid(std::string_view text) {
  return is_valid_utf8(text) ? std::optional(text) : std::nullopt;
}

[[noreturn]] void throw_invalid_utf8(std::span<const Value> row) {
  std::string digits;
  append_hex(digits, row[0].bytes());
  throw SparkError(ErrorKind::kIllegalArgument, "INVALID_UTF8_STRING",
                   str_cat("X'", digits, "' is not UTF-8."));
}
}  // namespace

bool is_valid_utf8(std::string_view text) { return is_ascii(text) || simdjson::validate_utf8(text); }

void append_valid_utf8(std::string& out, std::string_view text) {
  for (int32_t offset = 0; offset < std::ssize(text);) {
    const int32_t start = offset;
    UChar32 code = 0;
    U8_NEXT(text.data(), offset, static_cast<int32_t>(text.size()), code);
    out += code < 0 ? "\uFFFD" : text.substr(start, offset - start);
  }
}

void register_charsets(FunctionRegistry& registry) {
  registry.add({"encode"}, overloaded("The string's bytes in a character set.", 2, 2, bind_transcoding));
  registry.add({"decode"},
               overloaded("The string that bytes spell in a character set; with more arguments, the "
                          "result that follows the first match.",
                          2, 2, bind_transcoding));
  registry.add({"is_valid_utf8"}, fixed("Whether the string is valid UTF-8.", {kString}, kBoolean,
                                        lift(is_valid_utf8), kNullable));
  registry.add({"make_valid_utf8"}, fixed("The string with U+FFFD for all that is not UTF-8.", {kString},
                                          kString, lift_writing(append_valid_utf8), kNullable));
  registry.add({"validate_utf8"}, fixed("The string, or an error if it is not UTF-8.", {kString}, kString,
                                        lift(if_valid, throw_invalid_utf8), kNullable | kRaises));
  registry.add({"try_validate_utf8"}, fixed("The string, or NULL if it is not UTF-8.", {kString}, kString,
                                            lift(if_valid), kNullable));
}
}  // namespace skiff
