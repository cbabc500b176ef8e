#include "formats/parquet/leaf_reader.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "errors/spark_error.h"

namespace skiff::parquet {
namespace {
/// A dictionary is handed out as one when its entries serve this many rows each.
constexpr size_t kRowsForEachEntry = 16;
constexpr size_t kLevelsAtOnce = 2048;

void set_bits(uint64_t* words, size_t begin, size_t end) {
  for (size_t bit = begin; bit < end; bit = (bit | 63) + 1) {
    words[bit / 64] |= ~uint64_t{0} >> (64 - std::min<size_t>(end - bit, 64)) << (bit % 64);
  }
}

/// Booleans are read as codes into this.
StoredValues boolean_dictionary() {
  StoredValues values{.bytes = Buffer::filled(2, 0), .count = 2};
  values.bytes.as()[1] = 1;
  return values;
}

Buffer take_length_prefixed(Buffer& body) {
  const auto size = load_unaligned<uint32_t>(take_front(body, 4).as());
  return take_front(body, size);
}

/// The oldest encoding of levels packs them from the high bit down.
Buffer repack_low_bit_first(const Buffer& packed, size_t count, uint32_t width) {
  Buffer repacked = Buffer::filled(packed.size(), 0);
  for (size_t from = 0; from < count * width; ++from) {
    const size_t to = from - (from % width) + (width - 1 - (from % width));
    repacked.as()[to / 8] |= ((packed.as()[from / 8] >> (7 - (from % 8))) & 1) << (to % 8);
  }
  return repacked;
}
}  // namespace

LeafReader::LeafReader(const InputFile& file, const ColumnChunk& chunk, const ColumnPlan& plan)
    : plan_(&plan), node_(plan.node), chunk_entries_(chunk.entries), pages_(file, chunk) {}

void LeafReader::next_page() {
  require(pages_.next(), "a column has fewer rows than its row group");
  position_ = page_end_;
  page_end_ += pages_.header().entries;
}

RleDecoder LeafReader::open_levels(Buffer& body, PageEncoding encoding, uint32_t highest) const {
  const auto width = static_cast<uint32_t>(std::bit_width(highest));
  if (highest == 0) return {};
  if (encoding == PageEncoding::kRle) return {take_length_prefixed(body), width};
  require(encoding == PageEncoding::kBitPacked, "a page's levels have an unknown encoding");
  const size_t count = pages_.header().entries;
  return RleDecoder::of_packed(
      repack_low_bit_first(take_front(body, ((count * width) + 7) / 8), count, width), width);
}

void LeafReader::open_page() {
  // Letting go of the last page first allows its memory, still in the cache, to serve the next.
  values_ = {};
  codes_ = definitions_ = repetitions_ = {};
  const Page& page = pages_.load();
  const PageHeader& header = page.header;
  Buffer body = page.body;
  if (header.type == PageType::kDataV2) {
    Buffer levels = page.levels;
    repetitions_ =
        RleDecoder(take_front(levels, header.repetition_bytes), std::bit_width(node_->row_repetition));
    definitions_ = RleDecoder(levels, std::bit_width(node_->defined_level));
  } else {
    repetitions_ = open_levels(body, header.repetition_encoding, node_->row_repetition);
    definitions_ = open_levels(body, header.definition_encoding, node_->defined_level);
  }
  if (!plan_->has_values()) return;
  next_value_ = 0;
  is_coded_ =
      header.encoding == PageEncoding::kRleDictionary || header.encoding == PageEncoding::kPlainDictionary;
  if (body.size() == 0) {
    is_coded_ = false;
  } else if (node_->type.stored == StoredType::kBoolean) {
    if (header.encoding != PageEncoding::kPlain && header.encoding != PageEncoding::kRle) {
      throw unsupported("Parquet booleans that are neither plain nor run-length encoded");
    }
    is_coded_ = true;
    codes_ = header.encoding == PageEncoding::kRle ? RleDecoder(take_length_prefixed(body), 1)
                                                   : RleDecoder::of_packed(body, 1);
  } else if (is_coded_) {
    const uint8_t width = *take_front(body, 1).as();
    codes_ = RleDecoder(body, width);
  } else {
    values_ = decode_values(std::move(body), header.encoding, node_->type, header.entries);
  }
}

void LeafReader::load_dictionary() {
  if (node_->type.stored == StoredType::kBoolean) {
    dictionary_ = boolean_dictionary();
    return;
  }
  const Page page = pages_.load_dictionary();
  dictionary_ = decode_values(page.body, PageEncoding::kPlain, node_->type, page.header.entries);
}

void LeafReader::seek(int64_t row) {
  if (row >= page_end_) {
    while (row >= page_end_) next_page();
    open_page();
  }
  if (row > position_) pass_entries(row - position_, nullptr);
}

void LeafReader::pass_entries(size_t count, LeafRows* out) {
  const uint32_t defined = node_->defined_level;
  size_t present = count;
  if (defined == 0 || definitions_.skip_run_of(defined, count)) {
    if (out != nullptr) out->definitions.insert(out->definitions.end(), count, defined);
  } else {
    const Buffer buffer = Buffer::of<uint32_t>(kLevelsAtOnce);
    present = 0;
    for (size_t done = 0; done < count; done += kLevelsAtOnce) {
      const std::span levels(buffer.as<uint32_t>(), std::min(count - done, kLevelsAtOnce));
      definitions_.read(levels.size(), levels.data());
      present += std::ranges::count(levels, defined);
      if (out != nullptr) out->definitions.insert(out->definitions.end(), levels.begin(), levels.end());
    }
  }
  position_ += static_cast<int64_t>(count);
  if (!plan_->has_values() || present == 0) return;
  if (out != nullptr) {
    take_values(present);
  } else {
    skip_values(present);
  }
}

void LeafReader::pass_repeated(size_t rows, LeafRows* out) {
  row_ += static_cast<int64_t>(rows);
  // A row ends only where the next one starts, which may be pages later.
  while (rows > 0 || position_ < chunk_entries_) {
    if (position_ == page_end_) {
      next_page();
      open_page();
    }
    if (peeked_levels_.empty()) {
      if (!peeked_) peeked_ = Buffer::of<uint32_t>(kLevelsAtOnce);
      peeked_levels_ = {peeked_.as<uint32_t>(), std::min<size_t>(page_end_ - position_, kLevelsAtOnce)};
      repetitions_.read(peeked_levels_.size(), peeked_.as<uint32_t>());
      require(position_ > 0 || peeked_levels_[0] == 0, "a column starts in the middle of a row");
    }
    size_t count = 0;
    for (; count < peeked_levels_.size() && (rows > 0 || peeked_levels_[count] != 0); ++count) {
      rows -= static_cast<size_t>(peeked_levels_[count] == 0);
    }
    if (count == 0) return;
    if (out != nullptr) {
      const auto levels = peeked_levels_.first(count);
      out->repetitions.insert(out->repetitions.end(), levels.begin(), levels.end());
      require(out->repetitions.size() <= INT32_MAX, "a few rows hold more than two billion values");
      reserve_output(out->repetitions.size());
    }
    peeked_levels_ = peeked_levels_.subspan(count);
    pass_entries(count, out);
  }
}

void LeafReader::begin_output(size_t capacity) {
  capacity_ = capacity;
  slots_.reset();
  pending_ = {};
  pending_count_ = 0;
}

void LeafReader::reserve_output(size_t capacity) {
  if (capacity <= capacity_) return;
  capacity_ = std::max(capacity, 2 * capacity_);
  if (!plan_->has_values()) return;
  slots().reserve(capacity_);
  pending_ = {};
}

SlotWriter& LeafReader::slots() {
  if (!slots_) slots_.emplace(*plan_, capacity_);
  if (pending_count_ > 0)
    slots_->gather(dictionary_, {pending_.as<uint32_t>(), std::exchange(pending_count_, 0)}, 0);
  return *slots_;
}

void LeafReader::skip_values(size_t count) {
  if (is_coded_) {
    codes_.skip(count);
  } else {
    next_value_ += count;
  }
}

uint32_t* LeafReader::next_code() {
  if (!pending_) pending_ = Buffer::of<uint32_t>(capacity_);
  return pending_.as<uint32_t>() + pending_count_;
}

void LeafReader::accept_codes(size_t count) {
  if (dictionary_.count == 0) load_dictionary();
  require(codes_.bound() < dictionary_.count || largest_of({next_code(), count}) < dictionary_.count,
          "a page refers beyond its dictionary");
  pending_count_ += count;
}

size_t LeafReader::claim_values(size_t count) {
  require(next_value_ + count <= values_.count, "a page has fewer values than it states");
  return std::exchange(next_value_, next_value_ + count);
}

void LeafReader::take_values(size_t count) {
  if (is_coded_) {
    codes_.read(count, next_code());
    accept_codes(count);
  } else {
    slots().copy(values_, claim_values(count), count);
  }
}

void LeafReader::take_values(Picks picks) {
  if (is_coded_) {
    codes_.read_picked(picks, next_code());
    accept_codes(picks.size());
  } else {
    const size_t first = claim_values(picks.back() - picks.front() + 1);
    slots().gather(values_, picks, static_cast<uint32_t>(first) - picks.front());
  }
}

void LeafReader::read_nullable(const Selection& rows, size_t begin, size_t end, const Buffer& validity) {
  const RowIndex first = rows[begin];
  const size_t span = rows[end - 1] - first + 1;
  const Buffer level_buffer = Buffer::of<uint32_t>(span);
  auto* levels = level_buffer.as<uint32_t>();
  definitions_.read(span, levels);
  auto* words = validity.as<uint64_t>();
  // Levels are 0 or 1 here, so their sum counts values.
  if (span == end - begin) {
    pack_bits({levels, span}, words, begin);
    if (const size_t present = std::reduce(levels, levels + span); present > 0) take_values(present);
    return;
  }
  std::inclusive_scan(levels, levels + span, levels);
  const Buffer pick_buffer = Buffer::of<uint32_t>(end - begin);
  auto* picks = pick_buffer.as<uint32_t>();
  size_t count = 0;
  for (size_t i = begin; i < end; ++i) {
    const size_t at = rows[i] - first;
    picks[count] = at == 0 ? 0 : levels[at - 1];
    const uint64_t present = levels[at] - picks[count];
    words[i / 64] |= present << (i % 64);
    count += present;
  }
  if (count > 0) {
    skip_values(picks[0]);
    take_values(Picks(picks, count));
  }
  skip_values(levels[span - 1] - (count > 0 ? picks[count - 1] + 1 : 0));
}

VectorPtr LeafReader::finish_as_dictionary(RowIndex size, const Buffer& validity) {
  const auto entries = static_cast<RowIndex>(dictionary_.count);
  const bool has_nulls = pending_count_ < size;
  if (!base_ || (has_nulls && !base_->validity)) {
    SlotWriter writer(*plan_, entries + 1);
    writer.copy(dictionary_, 0, entries);
    Buffer all_but_last = Buffer::filled(Vector::validity_bytes(entries + 1), 0);
    set_bits(all_but_last.as<uint64_t>(), 0, entries);
    const MutableVectorPtr base =
        writer.finish(entries + static_cast<RowIndex>(has_nulls), std::move(all_but_last));
    base->reused = true;
    measure_magnitude(*base);
    base_ = base;
  }
  if (has_nulls) spread_over_rows(pending_.as<RowIndex>(), pending_count_, size, validity, entries);
  return make_dictionary(base_, std::move(pending_), size);
}

VectorPtr LeafReader::read_selected(int64_t first_row, const Selection& rows) {
  begin_output(rows.size);
  const RowIndex* listed = rows.rows.as<RowIndex>();
  Buffer validity;
  for (size_t begin = 0, end = 0; begin < rows.size; begin = end) {
    seek(first_row + rows[begin]);
    const int64_t limit = page_end_ - first_row;
    if (rows[rows.size - 1] < limit) {
      end = rows.size;
    } else {
      end = rows.is_prefix() ? limit : std::lower_bound(listed + begin, listed + rows.size, limit) - listed;
    }
    const size_t span = rows[end - 1] - rows[begin] + 1;
    position_ += static_cast<int64_t>(span);
    if (node_->defined_level > 0 && !definitions_.skip_run_of(1, span)) {
      if (!validity) {
        validity = Buffer::filled(Vector::validity_bytes(rows.size), 0);
        set_bits(validity.as<uint64_t>(), 0, begin);
      }
      read_nullable(rows, begin, end, validity);
      continue;
    }
    if (validity) set_bits(validity.as<uint64_t>(), begin, end);
    if (span == end - begin) {
      take_values(span);
    } else {
      take_values(Picks(listed + begin, end - begin));
    }
  }
  if (!slots_ && pending_count_ > 0 && node_->type.stored != StoredType::kBoolean &&
      std::cmp_less_equal(dictionary_.count * kRowsForEachEntry, chunk_entries_)) {
    return finish_as_dictionary(rows.size, validity);
  }
  const MutableVectorPtr flat = slots().finish(rows.size, std::move(validity));
  if (flat->type.is(TypeId::kDecimal)) measure_magnitude(*flat);
  return flat;
}

LeafRows LeafReader::read_nested(int64_t first_row, size_t count) {
  LeafRows out;
  begin_output(count);
  if (node_->row_repetition > 0) {
    if (first_row > row_) pass_repeated(first_row - row_, nullptr);
    pass_repeated(count, &out);
  } else {
    out.repetitions.resize(count);
    for (int64_t row = first_row, end = row + static_cast<int64_t>(count); row < end; row = position_) {
      seek(row);
      pass_entries(std::min(end, page_end_) - row, &out);
    }
  }
  require(largest_of(out.definitions) <= node_->defined_level &&
              largest_of(out.repetitions) <= node_->row_repetition,
          "a page has a level that its column cannot have");
  if (plan_->has_values()) {
    NodeRows rows = find_rows(out, *node_);
    out.values = slots().finish(rows.size, std::move(rows.validity));
  }
  return out;
}

NodeRows find_rows(const LeafRows& leaf, const SchemaNode& node) {
  NodeRows rows{.validity = Buffer::filled(Vector::validity_bytes(leaf.definitions.size() + 1), 0)};
  auto* words = rows.validity.as<uint64_t>();
  size_t present = 0;
  for (size_t i = 0; i < leaf.definitions.size(); ++i) {
    const bool starts = starts_row(leaf, i, node);
    const uint64_t is_present = starts && leaf.definitions[i] >= node.defined_level ? 1 : 0;
    words[rows.size / 64] |= is_present << (rows.size % 64);
    rows.size += static_cast<RowIndex>(starts);
    present += is_present;
  }
  if (present == rows.size) rows.validity = {};
  return rows;
}
}  // namespace skiff::parquet
