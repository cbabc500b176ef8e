#include "functions/sketch/theta_sketch.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "functions/aggregate/group_state.h"

namespace skiff {
namespace {
using Entry = ThetaSketch::Entry;
constexpr uint8_t kUpdatableFamily = 2;
constexpr uint8_t kThetaFamily = 3;
constexpr uint8_t kTupleFamily = 9;
constexpr uint16_t kSeedHash = 0x93cc;  // Of the seed 9001.
constexpr uint8_t kReadOnlyAndCompact = 0x0a;
constexpr uint8_t kHasNoItems = 0x04;
constexpr uint8_t kIsOrdered = 0x10;
constexpr uint8_t kHasOneItem = 0x20;

struct ThetaHeader {
  uint8_t header_longs;
  uint8_t version;
  uint8_t family;
  uint8_t delta_bits;   ///< If compressed. In a Tuple sketch, 1 for the compact form.
  uint8_t count_bytes;  ///< If compressed. In an updatable sketch, the logarithm of its slots.
  uint8_t flags;
  uint16_t seed_hash;
};

/// The differences between hashes, each in the same number of bits, high bits first.
void read_compressed(StateReader& reader, const ThetaHeader& header, ThetaSketch& sketch) {
  reader.require(header.delta_bits >= 1 && header.delta_bits <= 63 && header.count_bytes <= 4);
  if (header.header_longs > 1) sketch.theta = reader.next<uint64_t>();
  size_t count = 0;
  for (int i = 0; i < header.count_bytes; ++i) count |= size_t{reader.next<uint8_t>()} << (8 * i);
  UInt128 bits = 0;
  int held = 0;
  for (uint64_t hash = 0; sketch.entries.size() < count; sketch.entries.push_back({hash, 0})) {
    for (; held < header.delta_bits; held += 8) bits = (bits << 8) | reader.next<uint8_t>();
    held -= header.delta_bits;
    hash += static_cast<uint64_t>(bits >> held) & ((uint64_t{1} << header.delta_bits) - 1);
  }
}

std::string write_compressed(const ThetaSketch& sketch) {
  uint64_t all_deltas = 0;
  for (uint64_t last = 0; const Entry& entry : sketch.entries)
    all_deltas |= entry.hash - std::exchange(last, entry.hash);
  const bool sampled = sketch.theta < ThetaSketch::kMaxTheta;
  const ThetaHeader header{static_cast<uint8_t>(sampled ? 2 : 1),
                           4,
                           kThetaFamily,
                           static_cast<uint8_t>(std::bit_width(all_deltas)),
                           static_cast<uint8_t>((std::bit_width(sketch.entries.size()) + 7) / 8),
                           kReadOnlyAndCompact | kIsOrdered,
                           kSeedHash};
  std::string out;
  put_bytes(out, header);
  if (sampled) put_bytes(out, sketch.theta);
  for (int i = 0; i < header.count_bytes; ++i) out += static_cast<char>(sketch.entries.size() >> (8 * i));
  UInt128 bits = 0;
  int held = 0;
  for (uint64_t last = 0; const Entry& entry : sketch.entries) {
    bits = (bits << header.delta_bits) | (entry.hash - std::exchange(last, entry.hash));
    for (held += header.delta_bits; held >= 8; held -= 8) out += static_cast<char>(bits >> (held - 8));
  }
  if (held > 0) out += static_cast<char>(bits << (8 - held));
  return out;
}

void read_plain(StateReader& reader, const ThetaHeader& header, Summary summary, ThetaSketch& sketch) {
  const int longs = header.header_longs & 0x3f;
  size_t count = longs > 1 ? reader.next<uint64_t>() & UINT32_MAX : 1;
  if (longs > 2) sketch.theta = reader.next<uint64_t>();
  if (header.family == kUpdatableFamily) count = size_t{1} << (header.count_bytes & 31);
  for (size_t i = 0; i < count; ++i) {
    Entry entry{reader.next<uint64_t>(), 0};
    if (summary != Summary::kNone) {
      entry.summary = summary == Summary::kDouble ? reader.next<double>() : reader.next<int32_t>();
      reader.require(reader.next<uint8_t>() <= SummaryRule::kAlwaysOne);
    }
    if (entry.hash != 0) sketch.entries.push_back(entry);
  }
}

void lower_theta(ThetaSketch& sketch, uint64_t theta) {
  sketch.theta = std::min(sketch.theta, theta);
  sketch.entries.erase(std::ranges::lower_bound(sketch.entries, sketch.theta, {}, &Entry::hash),
                       sketch.entries.end());
}

const Entry* find_entry(const ThetaSketch& sketch, uint64_t hash) {
  const auto found = std::ranges::lower_bound(sketch.entries, hash, {}, &Entry::hash);
  return found != sketch.entries.end() && found->hash == hash ? &*found : nullptr;
}
}  // namespace

double SummaryRule::neutral() const {
  if (mode == kSum || mode == kAlwaysOne) return mode == kSum ? 0 : 1;
  if (summary == Summary::kInteger) return mode == kMin ? INT32_MAX : INT32_MIN;
  return mode == kMin ? HUGE_VAL : -HUGE_VAL;
}

double SummaryRule::combine(double left, double right) const {
  if (mode == kAlwaysOne) return 1;
  if (mode != kSum) return mode == kMin ? std::min(left, right) : std::max(left, right);
  return summary == Summary::kInteger ? static_cast<int32_t>(static_cast<int64_t>(left + right))
                                      : left + right;
}

ThetaSketch ThetaSketch::read(std::string_view bytes, const SummaryRule& rule) {
  const bool tuple = rule.summary != Summary::kNone;
  const std::string_view condition =
      tuple ? "TUPLE_INVALID_INPUT_SKETCH_BUFFER" : "THETA_INVALID_INPUT_SKETCH_BUFFER";
  StateReader reader(bytes, condition);
  const auto header = reader.next<ThetaHeader>();
  if (header.family == (tuple ? kThetaFamily : kTupleFamily))
    throw SparkError(ErrorKind::kRuntime, str_cat(condition, "_FAMILY"),
                     tuple ? "A Theta sketch was given for a Tuple sketch."
                           : "A Tuple sketch was given for a Theta sketch.");
  reader.require(tuple ? header.family == kTupleFamily && header.delta_bits == 1
                       : header.family == kThetaFamily || header.family == kUpdatableFamily);
  ThetaSketch sketch;
  if ((header.flags & kHasNoItems) != 0) return sketch;
  reader.require(header.seed_hash == kSeedHash && (header.version == 3 || (header.version == 4 && !tuple)));
  if (header.version == 4) {
    read_compressed(reader, header, sketch);
  } else {
    read_plain(reader, header, rule.summary, sketch);
  }
  reader.require(sketch.theta > 0 && sketch.theta <= kMaxTheta);
  if (!std::ranges::is_sorted(sketch.entries, {}, &Entry::hash))
    std::ranges::sort(sketch.entries, {}, &Entry::hash);
  return sketch;
}

std::string ThetaSketch::write(const SummaryRule& rule) const {
  const bool tuple = rule.summary != Summary::kNone;
  const bool sampled = theta < kMaxTheta;
  if (!tuple && entries.size() > (sampled ? 0 : 1)) return write_compressed(*this);
  ThetaHeader header{
      1,        3, tuple ? kTupleFamily : kThetaFamily, static_cast<uint8_t>(tuple), 0, kReadOnlyAndCompact,
      kSeedHash};
  if (sampled || entries.size() > 1) header.header_longs = sampled ? 3 : 2;
  if (is_empty()) header.flags |= kHasNoItems;
  if (!tuple) header.flags |= kIsOrdered | (entries.empty() ? 0 : kHasOneItem);
  if (!tuple && is_empty()) header.seed_hash = 0;
  std::string out;
  put_bytes(out, header);
  if (header.header_longs > 1) put_bytes(out, static_cast<int32_t>(entries.size()), tuple ? 0.0F : 1.0F);
  if (sampled) put_bytes(out, theta);
  for (const Entry& entry : entries) {
    put_bytes(out, entry.hash);
    if (rule.summary == Summary::kDouble) put_bytes(out, entry.summary, rule.mode);
    if (rule.summary == Summary::kInteger) put_bytes(out, static_cast<int32_t>(entry.summary), rule.mode);
  }
  return out;
}

void ThetaSketch::intersect(const ThetaSketch& other, const SummaryRule& rule) {
  if (other.is_empty()) *this = {};
  if (is_empty()) return;
  lower_theta(*this, other.theta);
  for (const Entry& entry : std::exchange(entries, {})) {
    if (const Entry* theirs = find_entry(other, entry.hash))
      entries.push_back({entry.hash, rule.combine(entry.summary, theirs->summary)});
  }
}

void ThetaSketch::subtract(const ThetaSketch& other) {
  if (is_empty()) return;
  lower_theta(*this, other.theta);
  std::erase_if(entries, [&](const Entry& entry) { return find_entry(other, entry.hash) != nullptr; });
}

void ThetaBuilder::add(Entry entry) {
  if (entry.hash >= sketch_.theta || entry.hash == 0) return;
  std::vector<Entry>& entries = sketch_.entries;
  const auto end = entries.begin() + sorted_;
  const auto found = std::ranges::lower_bound(entries.begin(), end, entry.hash, {}, &Entry::hash);
  if (found != end && found->hash == entry.hash) {
    found->summary = rule_.combine(found->summary, entry.summary);
    return;
  }
  entries.push_back(entry);
  if (std::ssize(entries) > (2 * sorted_) + 16) result();
}

void ThetaBuilder::unite(const ThetaSketch& other) {
  sketch_.theta = std::min(sketch_.theta, other.theta);
  for (const Entry& entry : other.entries) add(entry);
}

const ThetaSketch& ThetaBuilder::result() {
  std::vector<Entry>& entries = sketch_.entries;
  std::ranges::stable_sort(entries, {}, &Entry::hash);
  size_t kept = 0;
  for (const Entry& entry : entries) {
    if (kept > 0 && entries[kept - 1].hash == entry.hash) {
      entries[kept - 1].summary = rule_.combine(entries[kept - 1].summary, entry.summary);
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
  lower_theta(sketch_, kept > limit_ ? entries[limit_].hash : sketch_.theta);
  sorted_ = std::ssize(entries);
  return sketch_;
}
}  // namespace skiff
