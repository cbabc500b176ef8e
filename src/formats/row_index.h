#pragma once
#include <string_view>

namespace skiff {
/// A scan of a Parquet file gives each row's place in the file, as a long, for the column of this name.
constexpr std::string_view kRowIndexColumn{"\0row_index", 10};
}  // namespace skiff
