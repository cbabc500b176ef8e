#pragma once
#include <optional>
#include <vector>

#include "formats/parquet/footer.h"
#include "formats/parquet/page_header.h"

namespace skiff::parquet {
struct Page {
  PageHeader header;
  uint64_t body_offset = 0;
  Buffer levels;  ///< Version 2 only.
  Buffer body;    ///< Decompressed; absent until the page is loaded.
};

/// Walks the pages of a column chunk. A page's body is read and decompressed only on request.
/// The file and the chunk outlive it.
class PageReader {
 public:
  PageReader(const InputFile& file, const ColumnChunk& chunk);

  /// The header at the reading position: at first, that of the chunk's first page.
  PageHeader peek_header();
  /// Moves to the next data page. False after the last.
  bool next();
  const PageHeader& header() const { return page_.header; }
  /// The current data page with its body.
  const Page& load();
  /// The dictionary page with its body. Requires: `next` has been called.
  Page load_dictionary();

 private:
  std::optional<Page> read_data_header();

  Buffer fetch(uint64_t offset, uint64_t bytes);
  /// Sets the page's body, unless it has to pass through Snappy: then it returns the input for that.
  Buffer prepare(Page& page);
  void load_with_followers(Page& first, size_t most_followers);
  /// The page at the reading position, with its body if that is cached.
  Page peek_page();
  void offer_to_cache(const Page& page) const;

  const InputFile* file_;
  const ColumnChunk* chunk_;
  uint64_t next_header_;
  int64_t entries_left_;
  Buffer fetched_;
  uint64_t fetched_offset_ = 0;
  Page page_;
  bool skipping_ = false;
  std::vector<Page> ahead_;  ///< Pages after `page_` whose headers have been read.
  std::optional<Page> dictionary_;
  std::optional<Codec> codec_;
};
}  // namespace skiff::parquet
