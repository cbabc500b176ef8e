#include "formats/parquet/page_reader.h"

#include <algorithm>
#include <cstring>

#include "formats/parquet/byte_cursor.h"
#include "formats/parquet/snappy_decoder.h"
#include "memory/allocation_watch.h"
#include "memory/page_cache.h"

namespace skiff::parquet {
namespace {
/// Enough for a header without statistics of long strings.
constexpr uint64_t kUsualHeaderBytes = 256;
constexpr uint64_t kLongestHeaderBytes = 16 << 20;
/// The rest of a chunk is fetched at once when it is this small.
constexpr uint64_t kSmallRestBytes = 64 << 10;
/// Pages are decompressed together until they are large enough to fill Snappy's lanes.
constexpr size_t kSnappyBatchBytes = 192 << 10;
constexpr size_t kSnappyFollowers = 3;

/// The same bytes, in an allocation that holds no others.
Buffer apart(const Buffer& bytes) {
  if (!bytes || bytes.unique()) return bytes;
  Buffer copy(bytes.size());
  std::memcpy(copy.as(), bytes.as(), bytes.size());
  return copy;
}
}  // namespace

PageReader::PageReader(const InputFile& file, const ColumnChunk& chunk)
    : file_(&file), chunk_(&chunk), next_header_(chunk.pages.offset), entries_left_(chunk.entries) {}

Buffer PageReader::fetch(uint64_t offset, uint64_t bytes) {
  if (offset < fetched_offset_ || offset + bytes > fetched_offset_ + fetched_.size()) {
    const uint64_t chunk_end = chunk_->pages.offset + chunk_->pages.size;
    const uint64_t end = offset + bytes;
    require(end <= file_->status().size, "a page lies beyond the end of the file");
    const uint64_t ahead =
        (chunk_end < end + kSmallRestBytes ? std::max(chunk_end, end) : end) + kUsualHeaderBytes;
    fetched_ = {};
    fetched_ = file_->read(offset, std::min(ahead, file_->status().size) - offset);
    fetched_offset_ = offset;
  }
  return fetched_.slice(offset - fetched_offset_, bytes);
}

PageHeader PageReader::peek_header() {
  require(next_header_ < file_->status().size, "a page lies beyond the end of the file");
  const uint64_t most = std::min(file_->status().size - next_header_, kLongestHeaderBytes);
  for (uint64_t bytes = kUsualHeaderBytes; bytes < most; bytes *= 32) {
    const Buffer start = fetch(next_header_, bytes);
    try {
      return parse_page_header(start);
    } catch (const std::runtime_error&) {
      continue;  // A header does not state its length, so it may only have been cut short.
    }
  }
  return parse_page_header(fetch(next_header_, most));
}

Page PageReader::peek_page() {
  if (PageCache* cache = page_cache()) {
    if (const auto kept = cache->find({file_->status().version, next_header_}))
      return *static_cast<const Page*>(kept.get());
  }
  Page page{.header = peek_header()};
  page.body_offset = next_header_ + page.header.header_bytes;
  return page;
}

void PageReader::offer_to_cache(const Page& page) const {
  PageCache* cache = page_cache();
  const PageCache::Key key{file_->status().version, page.body_offset - page.header.header_bytes};
  const size_t bytes = page.levels.size() + page.body.size();
  if (cache == nullptr || key.file_version == 0 || !cache->wants(key, bytes)) return;
  cache->add(key, std::make_shared<Page>(page.header, page.body_offset, apart(page.levels), apart(page.body)),
             bytes);
}

std::optional<Page> PageReader::read_data_header() {
  while (entries_left_ > 0) {
    const bool is_first = next_header_ == chunk_->pages.offset;
    Page page = peek_page();
    next_header_ = page.body_offset + page.header.compressed_bytes;
    if (page.header.type == PageType::kDictionary) {
      require(is_first, "a dictionary page is not the first of its column");
      dictionary_ = std::move(page);
    } else if (page.header.type == PageType::kData || page.header.type == PageType::kDataV2) {
      entries_left_ -= page.header.entries;
      require(entries_left_ >= 0, "a column's pages hold more values than it has");
      if (page.header.entries > 0) return page;
    } else {
      require(page.header.type == PageType::kIndex, "a page is of an unknown type");
    }
  }
  return std::nullopt;
}

bool PageReader::next() {
  skipping_ = page_.header.entries > 0 && !page_.body;
  if (!ahead_.empty()) {
    page_ = std::move(ahead_.front());
    ahead_.erase(ahead_.begin());
    return true;
  }
  std::optional<Page> page = read_data_header();
  if (page) page_ = std::move(*page);
  return page.has_value();
}

Buffer PageReader::prepare(Page& page) {
  const PageHeader& header = page.header;
  Buffer input = fetch(page.body_offset, header.compressed_bytes);
  if (header.type == PageType::kDataV2) {
    page.levels = take_front(input, size_t{header.repetition_bytes} + header.definition_bytes);
  }
  require(page.levels.size() <= header.uncompressed_bytes, "a page is smaller than its levels");
  const size_t size = header.uncompressed_bytes - page.levels.size();
  const std::span<const uint8_t> bytes(input.as(), input.size());
  if (chunk_->compression == Compression::kNone || !header.is_compressed) {
    page.body = input;
  } else if (size == 0) {
    page.body = Buffer(0);
  } else if (chunk_->compression != Compression::kSnappy) {
    if (!codec_) codec_.emplace(chunk_->compression);
    page.body = Buffer(size);
    codec_->decompress(bytes, {page.body.as(), size});
  } else if (const uint8_t* stored = snappy_stored_bytes(bytes, size)) {
    page.body = input.slice(stored - input.as(), size);
  } else {
    page.body = Buffer(size);
    return input;
  }
  return {};
}

void PageReader::load_with_followers(Page& first, size_t most_followers) {
  std::vector<Buffer> inputs;
  std::vector<SnappyStream> streams;
  size_t bytes = 0;
  size_t loaded = 0;
  const size_t waiting = ahead_.size();
  for (Page* page = &first; !page->body;) {
    Buffer input = prepare(*page);
    ++loaded;
    if (!input) break;
    streams.push_back({.input = {input.as(), input.size()}, .output = {page->body.as(), page->body.size()}});
    inputs.push_back(std::move(input));
    bytes += page->body.size();
    if (bytes >= kSnappyBatchBytes || streams.size() > most_followers) break;
    std::optional<Page> follower = read_data_header();
    if (!follower) break;
    page = &ahead_.emplace_back(std::move(*follower));
  }
  require(streams.empty() || snappy_decompress(streams), "a page does not decompress");
  for (size_t i = 0; i < loaded; ++i) offer_to_cache(i == 0 ? first : ahead_[waiting + i - 1]);
}

const Page& PageReader::load() {
  if (!page_.body) load_with_followers(page_, skipping_ ? 0 : kSnappyFollowers);
  return page_;
}

Page PageReader::load_dictionary() {
  if (!dictionary_) damaged("a page uses a dictionary that its column lacks");
  if (!dictionary_->body) load_with_followers(*dictionary_, 0);
  return *dictionary_;
}
}  // namespace skiff::parquet
