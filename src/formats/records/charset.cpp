#include "formats/records/charset.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "errors/spark_error.h"

namespace skiff {
namespace {
icu::LocalUConverterPointer open_converter(const std::string& charset) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::LocalUConverterPointer(ucnv_open(charset.c_str(), &status));
}

class TranscodedStream final : public ByteStream {
 public:
  TranscodedStream(std::unique_ptr<ByteStream> source, const std::string& charset)
      : source_(std::move(source)), from_(open_converter(charset)), to_(open_converter("UTF-8")) {}

  Buffer next() override {
    while (!ended_) {
      const Buffer input = source_->next();
      ended_ = input.size() == 0;
      const Buffer out((input.size() * 4) + 64);
      const char* read = ended_ ? "" : input.as<char>();
      char* written = out.as<char>();
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &written, written + out.size(), &read,
                     read + input.size(), pivot_.data(), &pivot_read_, &pivot_written_,
                     pivot_.data() + pivot_.size(), 0, static_cast<UBool>(ended_), &status);
      SKIFF_CHECK(U_SUCCESS(status));
      if (written != out.as<char>()) return out.slice(0, written - out.as<char>());
    }
    return {};
  }

 private:
  std::unique_ptr<ByteStream> source_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
  bool ended_ = false;
};
}  // namespace

std::string charset_option(const Options& options) {
  std::string name = options.text({"encoding"}).value_or(options.text({"charset"}).value_or("UTF-8"));
  for (char& letter : name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  if (name == "UTF-8" || name == "UTF8") return "";
  if (!name.empty() && open_converter(name).isValid() != 0) return name;
  throw SparkError(ErrorKind::kIllegalArgument, "INVALID_PARAMETER_VALUE.CHARSET",
                   str_cat("There is no encoding named \"", name, "\"."));
}

std::string marked_charset(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const char* name =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int32_t>(bytes.size()), nullptr, &status);
  return name == nullptr || std::string_view(name) == "UTF-8" ? "" : name;
}

bool is_ascii_based(const std::string& charset) {
  return charset.empty() ||
         (ucnv_getMaxCharSize(open_converter(charset).getAlias()) == 1 && encoded("\r\n", charset) == "\r\n");
}

std::unique_ptr<ByteStream> transcoded(std::unique_ptr<ByteStream> stream, const std::string& charset) {
  if (charset.empty()) return stream;
  return std::make_unique<TranscodedStream>(std::move(stream), charset);
}

std::string encoded(std::string text, const std::string& charset) {
  if (charset.empty()) return text;
  const auto converter =
      open_converter(charset == "UTF-16" || charset == "UTF-32" ? charset + "BE" : charset);
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setSubstString(converter.getAlias(), u"?", 1, &status);
  std::string out((text.size() * 4) + 16, '\0');
  out.resize(icu::UnicodeString::fromUTF8(text).extract(out.data(), static_cast<int32_t>(out.size()),
                                                        converter.getAlias(), status));
  SKIFF_CHECK(U_SUCCESS(status));
  return out;
}

std::string_view byte_order_mark(const std::string& charset) { return charset == "UTF-16" ? "\xfe\xff" : ""; }

std::string repaired_utf8(std::string_view text) {
  std::string out;
  return icu::UnicodeString::fromUTF8(text).toUTF8String(out);
}
}  // namespace skiff
