#include "formats/parquet/snappy_decoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

namespace skiff::parquet {
namespace {
static_assert(std::endian::native == std::endian::little);

/// With more, the cursors no longer fit in x86's registers.
constexpr size_t kLanes = 4;
/// The branch-free step moves this many bytes, whatever the tag's length.
constexpr uint32_t kStepBytes = 16;
/// Compressors work on blocks of this size and never refer from one block into another.
constexpr ptrdiff_t kBlockBytes = 65536;
/// No tag that the unchecked loop takes moves either cursor further than this.
constexpr ptrdiff_t kLongestTag = 64;
/// How far ahead of a place of interest a parse starts, so as to be in step with the tags there.
constexpr ptrdiff_t kRunUpBytes = 128;
/// Marks a tag that the branch-free step must leave alone: no offset is as large.
constexpr uint32_t kUnusual = 1U << 20;

/// What a tag byte means, one array a field so that each is a memory operand of the step.
struct TagTable {
  std::array<uint64_t, 256> advance;      ///< Input bytes up to the next tag.
  std::array<uint32_t, 256> offset_mask;  ///< The bits after the tag that belong to the offset.
  std::array<uint32_t, 256> offset_base;  ///< The offset's bits in the tag; a literal's length.
  std::array<uint32_t, 256> length;       ///< Output bytes, or kUnusual.
};

constexpr TagTable make_tag_table(uint32_t longest) {
  TagTable table{};
  for (uint32_t tag = 0; tag < 256; ++tag) {
    uint32_t length = (tag >> 2) + 1;
    switch (tag & 3) {
      case 0:
        table.advance[tag] = length + 1;
        table.offset_base[tag] = length;
        if (length > 60) length = kUnusual;
        break;
      case 1:
        length = ((tag >> 2) & 7) + 4;
        table.advance[tag] = 2;
        table.offset_mask[tag] = 0xff;
        table.offset_base[tag] = (tag >> 5) << 8;
        break;
      case 2:
        table.advance[tag] = 3;
        table.offset_mask[tag] = 0xffff;
        break;
      default:
        length = kUnusual;
    }
    table.length[tag] = length <= longest ? length : kUnusual;
  }
  return table;
}

template <uint32_t Longest>
constexpr TagTable kTags = make_tag_table(Longest);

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

/// Decodes the tag before `in` without looking at the ends of input or output. False, with
/// nothing done, when the tag needs step_checked.
[[gnu::always_inline]] inline bool step_unchecked(const uint8_t*& in, uint8_t*& out,
                                                  uint8_t* const& out_begin) {
  const TagTable& tags = kTags<kStepBytes>;
  const size_t tag = in[-1];
  uint32_t trailer = 0;
  std::memcpy(&trailer, in, sizeof trailer);
  const uintptr_t offset = (trailer & tags.offset_mask[tag]) + tags.offset_base[tag];
  uintptr_t length = tags.length[tag];
  auto source = static_cast<intptr_t>(reinterpret_cast<uintptr_t>(out) - offset);
  if (source < reinterpret_cast<intptr_t>(out_begin)) [[unlikely]]
    return false;
  if (offset >= length) [[likely]] {
    // Literals and copies alternate unpredictably, and compilers turn a plain `?:` into a branch.
#ifdef __x86_64__
    asm("testb $3, %b1\n\tcmovz %2, %0" : "+r"(source) : "r"(tag), "r"(in) : "cc");
#else
    source ^= (source ^ reinterpret_cast<intptr_t>(in)) & -static_cast<intptr_t>((tag & 3) == 0);
#endif
    move_bytes<kStepBytes>(out,
                           reinterpret_cast<const uint8_t*>(source));  // NOLINT(performance-no-int-to-ptr)
  } else {
    length = kTags<kLongestTag>.length[tag];
    if (length == kUnusual || offset == 0) return false;
    if (offset < length) {
      repeat_pattern(out, offset, length);
    } else {
      move_bytes<kLongestTag>(out, (tag & 3) == 0 ? in : out - offset);
    }
  }
  out += length;
  in += tags.advance[tag];
  return true;
}

/// How many tags the segment surely has room for, with what a step may touch beyond its tag.
ptrdiff_t unchecked_steps(const Segment& segment) {
  return (std::min(segment.in_end - segment.in, segment.out_end - segment.out) / kLongestTag) - 1;
}

/// Steps the lanes in turn until one needs a checked step, and returns that one.
template <size_t... Lane>
[[gnu::noinline]] size_t run_lanes(Segment* lanes, std::index_sequence<Lane...> /*unused*/) {
  while (true) {
    const std::array<ptrdiff_t, sizeof...(Lane)> room{unchecked_steps(lanes[Lane])...};
    const auto tightest = std::ranges::min_element(room);
    if (*tightest <= 0) return static_cast<size_t>(tightest - room.begin());
    const uint8_t* in[] = {(lanes[Lane].in + 1)...};  // NOLINT(modernize-avoid-c-arrays)
    uint8_t* out[] = {lanes[Lane].out...};            // NOLINT(modernize-avoid-c-arrays)
    size_t stopped = kLanes;
    for (ptrdiff_t steps = *tightest; steps > 0; --steps) {
      if (!((step_unchecked(in[Lane], out[Lane], lanes[Lane].out_begin) || (stopped = Lane, false)) && ...))
          [[unlikely]]
        break;
    }
    ((lanes[Lane].in = in[Lane] - 1, lanes[Lane].out = out[Lane]), ...);
    if (stopped != kLanes) return stopped;
  }
}

template <size_t Count = kLanes>
size_t run_some_lanes(Segment* lanes, size_t count) {
  if constexpr (Count > 1) {
    if (count < Count) return run_some_lanes<Count - 1>(lanes, count);
  }
  return run_lanes(lanes, std::make_index_sequence<Count>());
}

/// Decodes the segments, and lists the stream of each that fails or does not fill its output.
std::vector<size_t> decode_segments(std::span<const Segment> segments) {
  std::vector<size_t> failed;
  std::array<Segment, kLanes> lanes{};
  size_t active = 0;
  while (true) {
    for (; active < kLanes && !segments.empty(); segments = segments.subspan(1))
      lanes[active++] = segments[0];
    if (active == 0) return failed;
    Segment& lane = lanes[run_some_lanes(lanes.data(), active)];
    bool sound = true;
    do {
      sound = lane.in == lane.in_end || step_checked(lane);
    } while (sound && lane.in != lane.in_end && unchecked_steps(lane) <= 0);
    if (sound && lane.in != lane.in_end) continue;
    if (!sound || lane.out != lane.out_end) failed.push_back(lane.stream);
    lane = lanes[--active];
  }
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
  const TagTable& tags = kTags<kLongestTag>;
  uint32_t previous = 1;
  for (const uint8_t* in = from - kRunUpBytes; in < to;) {
    const uint32_t tag = *in;
    if (((tag | previous) & 3) == 0 && in >= from && opens_block(in, end)) return in;
    previous = tag;
    // A long literal is as likely a misread byte, and following it would leap over the block's start.
    const uint64_t advance = tags.length[tag] == kUnusual ? 1 : tags.advance[tag];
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
    const size_t share = streams[whole.stream].output.size() * kLanes;
    cut_at_blocks(whole, static_cast<ptrdiff_t>((share + (total_bytes / 2)) / total_bytes), segments);
  }
  std::vector<size_t> failed = decode_segments(segments);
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
