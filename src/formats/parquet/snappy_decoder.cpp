#include "formats/parquet/snappy_decoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "formats/parquet/byte_cursor.h"

namespace skiff::parquet {
namespace {
static_assert(std::endian::native == std::endian::little);

/// With more, the cursors no longer fit in x86's registers.
constexpr size_t kLanes = 4;
/// The branch-free step moves this many bytes, whatever the tag's length.
constexpr uint32_t kStepBytes = 16;
/// Compressors work on blocks of this size and never refer from one block into another.
constexpr ptrdiff_t kBlockBytes = 65536;
/// No unchecked step moves either cursor further than this, or touches a byte twice as far.
constexpr ptrdiff_t kLongestStep = 64;
constexpr ptrdiff_t kHeadStartSteps = 64;
constexpr uint32_t kWordBytes = 8;
/// How far ahead of a place of interest a parse starts, so as to be in step with the tags there.
constexpr ptrdiff_t kRunUpBytes = 128;
/// Marks a tag that the branch-free step must leave alone: no offset is as large.
constexpr uint32_t kUnusual = 1U << 20;

/// What a tag byte means, one array a field so that each is a memory operand of a step.
struct TagTable {
  std::array<uint64_t, 256> advance;       ///< Input bytes up to the next tag.
  std::array<uint32_t, 256> length;        ///< Output bytes, or kUnusual.
  std::array<uint32_t, 256> step_length;   ///< The same, but kUnusual beyond kStepBytes.
  std::array<uint32_t, 256> offset_mask;   ///< The bits after the tag that belong to the offset.
  std::array<uint32_t, 256> offset_base;   ///< The offset's bits in the tag; a literal's length.
  std::array<uint64_t, 256> literal_mask;  ///< The bits of a word that a short literal fills.
  /// For a copy, the tag of the literal that makes a word with it, if there is one; else kUnusual.
  std::array<uint32_t, 256> word_head;
};

constexpr TagTable kTags = [] {
  TagTable table{};
  for (uint32_t tag = 0; tag < 256; ++tag) {
    const uint32_t kind = tag & 3;
    uint32_t length = kind == 1 ? ((tag >> 2) & 7) + 4 : (tag >> 2) + 1;
    table.advance[tag] = 1 + (kind == 0 ? length : kind);
    table.offset_mask[tag] = (1U << (8 * kind)) - 1;
    if (kind < 2) table.offset_base[tag] = kind == 0 ? length : (tag >> 5) << 8;
    if (kind == 3 || (kind == 0 && length > 60)) length = kUnusual;
    table.length[tag] = length;
    table.step_length[tag] = length <= kStepBytes ? length : kUnusual;
    table.word_head[tag] = kind != 0 && length < kWordBytes ? (kWordBytes - length - 1) << 2 : kUnusual;
    if (length < kWordBytes) table.literal_mask[tag] = (uint64_t{1} << (8 * length)) - 1;
  }
  return table;
}();

/// A run of whole tags that refers to no output but its own.
struct Segment {
  const uint8_t* in;
  const uint8_t* in_end;
  uint8_t* out;
  uint8_t* out_begin;
  uint8_t* out_end;
  size_t stream;
};

/// A tag parsed with every bound checked.
struct Tag {
  const uint8_t* next;  ///< A literal's bytes end here.
  uint64_t length;
  uint64_t offset;
  bool is_literal;
};

uint64_t load_little_endian(const uint8_t* bytes, ptrdiff_t count) {
  uint64_t value = 0;
  for (ptrdiff_t i = 0; i < count; ++i) value |= uint64_t{bytes[i]} << (8 * i);
  return value;
}

/// Requires: in < end.
[[gnu::always_inline]] inline std::optional<Tag> parse_tag(const uint8_t* in, const uint8_t* end) {
  const uint32_t tag = *in++;
  const uint32_t kind = tag & 3;
  uint64_t length = (tag >> 2) + 1;
  if (kind == 0) {
    if (length > 60) {
      const auto extra = static_cast<ptrdiff_t>(length - 60);
      if (end - in < extra) return std::nullopt;
      length = load_little_endian(in, extra) + 1;
      in += extra;
    }
    if (std::cmp_less(end - in, length)) return std::nullopt;
    return Tag{.next = in + length, .length = length, .offset = 0, .is_literal = true};
  }
  const ptrdiff_t extra = kind == 3 ? 4 : kind;
  if (end - in < extra) return std::nullopt;
  uint64_t offset = load_little_endian(in, extra);
  if (kind == 1) {
    length = ((tag >> 2) & 7) + 4;
    offset |= (tag >> 5) << 8;
  }
  return Tag{.next = in + extra, .length = length, .offset = offset, .is_literal = false};
}

/// Decodes one tag of any kind. Requires: input is left.
bool step_checked(Segment& segment) {
  const std::optional<Tag> tag = parse_tag(segment.in, segment.in_end);
  if (!tag || std::cmp_less(segment.out_end - segment.out, tag->length)) return false;
  if (tag->is_literal) {
    std::memcpy(segment.out, tag->next - tag->length, tag->length);
  } else {
    if (tag->offset == 0 || std::cmp_less(segment.out - segment.out_begin, tag->offset)) return false;
    const uint8_t* source = segment.out - tag->offset;
    for (uint64_t i = 0; i < tag->length; ++i) segment.out[i] = source[i];
  }
  segment.in = tag->next;
  segment.out += tag->length;
  return true;
}

/// Reads all the bytes before it writes any, so the ranges may overlap.
template <size_t Bytes>
[[gnu::always_inline]] inline void move_bytes(uint8_t* to, const uint8_t* from) {
  using Chunk = uint8_t __attribute__((vector_size(16), aligned(1), may_alias));
  const Chunk head = *reinterpret_cast<const Chunk*>(from);
  if constexpr (Bytes > 16) move_bytes<Bytes - 16>(to + 16, from + 16);
  *reinterpret_cast<Chunk*>(to) = head;
}

/// Writes a copy that overlaps its own output, and up to 16 bytes more.
[[gnu::always_inline]] inline void repeat_pattern(uint8_t* out, size_t offset, size_t length) {
  const uint8_t* source = out - offset;
  const uint8_t* end = out + length;
  for (; out - source < 16 && out < end; out += out - source) move_bytes<16>(out, source);
  for (; out < end; out += 16, source += 16) move_bytes<16>(out, source);
}

[[gnu::always_inline]] inline uint32_t offset_of(size_t tag, const uint8_t* after_tag) {
  return (load_unaligned<uint32_t>(after_tag) & kTags.offset_mask[tag]) + kTags.offset_base[tag];
}

[[gnu::always_inline]] inline intptr_t address(const uint8_t* byte) {
  return reinterpret_cast<intptr_t>(byte);
}

/// Decodes the tag before `in` without looking at the ends of input or output. False, with
/// nothing done, when the tag needs step_checked.
[[gnu::always_inline]] inline bool step_tag(const uint8_t*& in, uint8_t*& out, uint8_t* const& out_begin) {
  const size_t tag = in[-1];
  const intptr_t offset = offset_of(tag, in);
  intptr_t length = kTags.step_length[tag];
  intptr_t source = address(out) - offset;
  if (source < address(out_begin)) [[unlikely]]
    return false;
  if (offset >= length) [[likely]] {
    // Literals and copies alternate unpredictably, and compilers turn a plain `?:` into a branch.
#ifdef __x86_64__
    asm("testb $3, %b1\n\tcmovz %2, %0" : "+r"(source) : "r"(tag), "r"(in) : "cc");
#else
    source ^= (source ^ address(in)) & -static_cast<intptr_t>((tag & 3) == 0);
#endif
    move_bytes<kStepBytes>(out, reinterpret_cast<const uint8_t*>(source));
  } else {
    length = kTags.length[tag];
    if (length == kUnusual || offset == 0) return false;
    if (offset < length) {
      repeat_pattern(out, offset, length);
    } else {
      move_bytes<kLongestStep>(out, (tag & 3) == 0 ? in : out - offset);
    }
  }
  out += length;
  in += kTags.advance[tag];
  return true;
}

/// As step_tag, for pages of 64-bit integers. There a value is a literal of its low bytes and a copy of an
/// earlier value's high ones. Merging the two in a register makes one store, which later loads can be
/// forwarded from; a load that spans two stores has to wait for both to reach the cache.
[[gnu::always_inline]] inline bool step_word(const uint8_t*& in, uint8_t*& out, uint8_t* const& out_begin) {
  const uint32_t head = in[-1];
  const uint8_t* after_tail = in + (head >> 2) + 2;
  const size_t tail = after_tail[-1];

  const uint32_t offset = offset_of(tail, after_tail);
  if (kTags.word_head[tail] != head || offset < kWordBytes || address(out) - offset < address(out_begin))
      [[unlikely]] {
    return step_tag(in, out, out_begin);
  }
  auto word = load_unaligned<uint64_t>(out - offset);
  word ^= (word ^ load_unaligned<uint64_t>(in)) & kTags.literal_mask[head];
  std::memcpy(out, &word, sizeof word);
  out += kWordBytes;
  in = after_tail + (tail & 3) + 1;
  return true;
}

/// Whether the segment begins with what step_word is quick at.
bool holds_words(const Segment& segment) {
  constexpr int kSampledTags = 96;
  int words = 0;
  uint64_t head_length = 0;
  const uint8_t* in = segment.in;
  for (int i = 0; i < kSampledTags && in < segment.in_end; ++i) {
    const std::optional<Tag> tag = parse_tag(in, segment.in_end);
    if (!tag) break;
    words += static_cast<int>(!tag->is_literal && head_length + tag->length == kWordBytes &&
                              tag->offset % kWordBytes == 0);
    head_length = tag->is_literal ? tag->length : 0;
    in = tag->next;
  }
  return words > kSampledTags / 8;
}

/// How many steps the segment surely has room for.
ptrdiff_t unchecked_steps(const Segment& segment) {
  return (std::min(segment.in_end - segment.in, segment.out_end - segment.out) / kLongestStep) - 1;
}

/// Steps the lanes in turn for a while. Returns one that needs a checked step, or kLanes.
template <auto Step, size_t... Lane>
[[gnu::noinline]] size_t run_lanes(Segment* lanes, ptrdiff_t most_steps,
                                   std::index_sequence<Lane...> /*unused*/) {
  const std::array<ptrdiff_t, sizeof...(Lane)> room{unchecked_steps(lanes[Lane])...};
  const auto tightest = std::ranges::min_element(room);
  if (*tightest <= 0) return static_cast<size_t>(tightest - room.begin());
  const uint8_t* in[] = {(lanes[Lane].in + 1)...};
  uint8_t* out[] = {lanes[Lane].out...};
  size_t stopped = kLanes;
  for (ptrdiff_t steps = std::min(*tightest, most_steps); steps > 0; --steps) {
    if (!((Step(in[Lane], out[Lane], lanes[Lane].out_begin) || (stopped = Lane, false)) && ...)) [[unlikely]]
      break;
  }
  ((lanes[Lane].in = in[Lane] - 1, lanes[Lane].out = out[Lane]), ...);
  return stopped;
}

template <auto Step, size_t Count = kLanes>
size_t run_some_lanes(Segment* lanes, size_t count, ptrdiff_t most_steps) {
  if constexpr (Count > 1) {
    if (count < Count) return run_some_lanes<Step, Count - 1>(lanes, count, most_steps);
  }
  return run_lanes<Step>(lanes, most_steps, std::make_index_sequence<Count>());
}

/// Decodes the segments, and lists the stream of each that fails or does not fill its output.
std::vector<size_t> decode_segments(std::vector<Segment> segments) {
  const auto work_left = [](const Segment& segment) { return segment.out_end - segment.out; };
  const auto run =
      !segments.empty() && holds_words(segments[0]) ? run_some_lanes<step_word> : run_some_lanes<step_tag>;
  // Segments start a multiple of 4 KiB apart, where the processor takes one lane's load for a read of
  // another's store. Head starts put them out of phase.
  for (size_t i = 1; i < std::min(segments.size(), kLanes + 1); ++i)
    run(&segments[i], 1, static_cast<ptrdiff_t>(i) * kHeadStartSteps);
  std::vector<size_t> failed;
  while (!segments.empty()) {
    // The lanes go to the segments with the most left, so that all end together and no lane idles.
    if (segments.size() > kLanes) {
      const std::span all(segments);
      const auto shortest = std::ranges::min_element(all.first(kLanes), {}, work_left);
      const auto waiting = std::ranges::max_element(all.subspan(kLanes), {}, work_left);
      if (work_left(*waiting) > work_left(*shortest)) std::iter_swap(shortest, waiting);
    }
    const size_t stopped = run(segments.data(), segments.size(), PTRDIFF_MAX);
    if (stopped == kLanes) continue;
    Segment& lane = segments[stopped];
    bool sound = lane.in == lane.in_end || step_checked(lane);
    while (sound && lane.in != lane.in_end && unchecked_steps(lane) <= 0) sound = step_checked(lane);
    if (sound && lane.in != lane.in_end) continue;
    if (!sound || lane.out != lane.out_end) failed.push_back(lane.stream);
    lane = segments.back();
    segments.pop_back();
  }
  return failed;
}

/// Where the tags start, if the stream says that it holds `size` bytes. Otherwise null.
const uint8_t* skip_preamble(std::span<const uint8_t> input, size_t size) {
  uint64_t stated = 0;
  for (size_t i = 0; i < std::min<size_t>(input.size(), 5); ++i) {
    stated |= uint64_t{input[i] & 0x7fU} << (7 * i);
    if (input[i] < 0x80) return stated == size && stated <= UINT32_MAX ? input.data() + i + 1 : nullptr;
  }
  return nullptr;
}

/// Whether the tags at `in` could open a block: no copy among the first reaches back before them,
/// and no literal follows another.
bool opens_block(const uint8_t* in, const uint8_t* end) {
  uint64_t produced = 0;
  bool after_literal = false;
  for (int i = 0; i < 48 && in < end; ++i) {
    const std::optional<Tag> tag = parse_tag(in, end);
    if (!tag || (tag->is_literal ? after_literal : tag->offset == 0 || tag->offset > produced)) return false;
    after_literal = tag->is_literal;
    produced += tag->length;
    in = tag->next;
  }
  return true;
}

/// Looks for the first tag of a block in [from, to). Parsing from any byte soon falls into step
/// with the true tags, and a compressor emits two literals in a row only where blocks meet.
/// Requires: kRunUpBytes of input precede `from`.
const uint8_t* find_block_start(const uint8_t* from, const uint8_t* to, const uint8_t* end) {
  uint32_t previous = 1;
  for (const uint8_t* in = from - kRunUpBytes; in < to;) {
    const uint32_t tag = *in;
    if (((tag | previous) & 3) == 0 && in >= from && opens_block(in, end)) return in;
    previous = tag;
    // A long literal is as likely a misread byte, and following it would leap over the block's start.
    const uint64_t advance = kTags.length[tag] == kUnusual ? 1 : kTags.advance[tag];
    in += std::min<uint64_t>(advance, to - in);
  }
  return nullptr;
}

/// Cuts `whole` into at most `pieces` segments at what look like the starts of blocks. These are
/// guesses, proved when every segment ends exactly where the next begins, in input and output.
void cut_at_blocks(const Segment& whole, ptrdiff_t pieces, std::vector<Segment>& segments) {
  const ptrdiff_t in_bytes = whole.in_end - whole.in;
  const ptrdiff_t out_bytes = whole.out_end - whole.out;
  segments.push_back(whole);
  // Long literals and long runs decode quickly as they are.
  if (out_bytes < kBlockBytes * 5 / 4 || in_bytes > out_bytes / 16 * 15 || in_bytes < out_bytes / 16) return;
  const ptrdiff_t block_in_bytes = in_bytes * kBlockBytes / out_bytes;
  ptrdiff_t last_block = 0;
  for (ptrdiff_t piece = 1; piece < pieces; ++piece) {
    const ptrdiff_t block = ((out_bytes * piece / pieces) + (kBlockBytes / 2)) / kBlockBytes;
    if (block == last_block || (block * kBlockBytes) + (kBlockBytes / 4) > out_bytes) continue;
    last_block = block;
    Segment& last = segments.back();
    const ptrdiff_t left = whole.out_end - last.out;
    const ptrdiff_t ahead = (block * kBlockBytes) - (last.out - whole.out);
    const uint8_t* expected = last.in + ((whole.in_end - last.in) * ahead / left);
    const ptrdiff_t reach =
        std::min({block_in_bytes / 4, expected - last.in - kRunUpBytes, whole.in_end - expected});
    const uint8_t* start = nullptr;
    for (ptrdiff_t done = 0, radius = 256; start == nullptr && done < reach; done = radius, radius *= 2) {
      radius = std::min(radius, reach);
      start = find_block_start(expected - radius, expected - done, whole.in_end);
      if (start == nullptr) start = find_block_start(expected + done, expected + radius, whole.in_end);
    }
    if (start == nullptr) continue;
    Segment next = whole;
    next.in = last.in_end = start;
    next.out = next.out_begin = last.out_end = whole.out + (block * kBlockBytes);
    segments.push_back(next);
  }
}

}  // namespace

bool snappy_decompress(std::span<const SnappyStream> streams) {
  std::vector<Segment> wholes;
  size_t total_bytes = 1;
  for (const auto& [input, output] : streams) {
    const uint8_t* tags = skip_preamble(input, output.size());
    if (tags == nullptr) return false;
    wholes.push_back({.in = tags,
                      .in_end = input.data() + input.size(),
                      .out = output.data(),
                      .out_begin = output.data(),
                      .out_end = output.data() + output.size(),
                      .stream = wholes.size()});
    total_bytes += output.size();
  }
  std::vector<Segment> segments;
  for (const Segment& whole : wholes) {
    const size_t share = streams[whole.stream].output.size() * (kLanes + 1);
    cut_at_blocks(whole, static_cast<ptrdiff_t>((share + (total_bytes / 2)) / total_bytes), segments);
  }
  std::vector<size_t> failed = decode_segments(std::move(segments));
  if (failed.empty()) return true;

  // A failure may be a wrong cut, so only a stream that fails uncut is damaged.
  std::erase_if(wholes, [&](const Segment& whole) { return std::ranges::count(failed, whole.stream) == 0; });
  return decode_segments(wholes).empty();
}

const uint8_t* snappy_stored_bytes(std::span<const uint8_t> input, size_t size) {
  const uint8_t* end = input.data() + input.size();
  const uint8_t* tags = skip_preamble(input, size);
  if (tags == nullptr || tags == end) return nullptr;
  const std::optional<Tag> tag = parse_tag(tags, end);
  return tag && tag->is_literal && tag->length == size && tag->next == end ? end - size : nullptr;
}

}  // namespace skiff::parquet
