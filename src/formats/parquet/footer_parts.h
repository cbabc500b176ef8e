#pragma once
#include "formats/parquet/footer.h"

// The row groups of a footer are most of it, and libparquet takes ten times as long over them as the pages
// of a small file take. So they are parsed here, and libparquet gets the rest.
namespace skiff::parquet {
/// A footer's bytes around the values of its row count and its list of row groups.
struct FooterFrame {
  std::string_view before_rows;
  std::string_view before_groups;
  std::string_view after_groups;
};

/// The frame points into `bytes`. Adds the row groups that have rows to `groups`, with all bounds that they
/// state and nothing checked against the schema.
FooterFrame parse_footer(const Buffer& bytes, std::vector<RowGroup>& groups);
}  // namespace skiff::parquet
