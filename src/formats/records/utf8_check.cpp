#include <simdjson.h>

#include "formats/records/charset.h"

// Apart from the rest of charset.h, as simdjson's header is slow to compile.
namespace skiff {
bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }
}  // namespace skiff
