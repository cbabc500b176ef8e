#include "functions/sketch/frequent_items.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "functions/aggregate/group_state.h"
#include "functions/sketch/item_hash.h"
#include "types/collation.h"
#include "types/decimal.h"

namespace skiff {
namespace {
using enum TypeId;
constexpr uint8_t kFrequencyFamily = 10;
constexpr uint8_t kWithoutItems = 5;

struct FrequencyHeader {
  uint8_t header_longs;
  uint8_t version;
  uint8_t family;
  uint8_t lg_most_slots;
  uint8_t lg_slots;
  uint8_t flags;
  uint16_t unused;
};

Int128 integer_in(std::string_view slot) {
  Int128 value = slot.back() < 0 ? -1 : 0;
  std::memcpy(&value, slot.data(), slot.size());
  return value;
}

/// The byte that the library writes before a number of under 64 bits, or 0.
char number_tag(const Type& type) {
  if (type.is(kInt) || type.is(kDate)) return 9;
  if (type.is(kShort) || type.is(kByte)) return type.is(kShort) ? 3 : 2;
  return type.is(kFloat) ? 6 : 0;
}

uint32_t java_string_hash(std::string_view text) {
  uint32_t hash = 0;
  for (int32_t at = 0; at < std::ssize(text);) {
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(text.data(), at, static_cast<int32_t>(text.size()), code);
    hash = code > 0xffff ? (((hash * 31) + U16_LEAD(code)) * 31) + U16_TRAIL(code) : (hash * 31) + code;
  }
  return hash;
}

void write_item(std::string& out, const Type& type, std::string item) {
  if (type.physical() == Physical::kInt128) {  // As BigInteger's bytes.
    while (item.size() > 1 &&
           integer_in(std::string_view(item).substr(0, item.size() - 1)) == integer_in(item))
      item.pop_back();
    std::ranges::reverse(item);
  }
  if (type.is(kString) || type.physical() == Physical::kInt128)
    put_bytes(out, static_cast<int32_t>(item.size()));
  if (number_tag(type) != 0) out += number_tag(type);
  out += item;
}

std::string read_item(StateReader& reader, const Type& type) {
  if (number_tag(type) != 0) reader.take(1);
  const bool wide = type.physical() == Physical::kInt128;
  std::string item(
      reader.take(type.is(kString) || wide ? reader.next<uint32_t>() : slot_bytes(type.physical())));
  if (wide) {
    reader.require(!item.empty());
    std::ranges::reverse(item);
    item.resize(sizeof(Int128), item.back() < 0 ? '\xff' : '\0');
  }
  return item;
}

void append_item(VectorBuilder& out, const Type& type, std::string_view item) {
  if (type.is(kString)) return out.append_string(item);
  if (type.is(kFloat)) return out.append_slot(StateReader(item).next<float>());
  if (type.is(kDouble)) return out.append_slot(StateReader(item).next<double>());
  out.append(Value::of_integer(type, integer_in(item)));
}
}  // namespace

FrequentItems::FrequentItems(Type type, int64_t tracked)
    : type_(std::move(type)),
      lg_most_slots_(std::max(3, std::bit_width(static_cast<uint64_t>((((tracked * 4) + 2) / 3) - 1)))) {}

/// Of Java's `hashCode`.
uint64_t FrequentItems::hash_of(std::string_view item) const {
  uint64_t code = 0;
  if (type_.is(kString)) {
    code = is_collated(type_) ? java_string_hash(collation_key(item, type_.collation()))
                              : java_string_hash(item);
  } else if (type_.is(kBoolean)) {
    code = item[0] != 0 ? 1231 : 1237;
  } else {
    code = static_cast<uint64_t>(integer_in(item));
    if (item.size() >= 8) code ^= code >> 32;
  }
  return avalanche(static_cast<int32_t>(code));
}

void FrequentItems::place(std::string_view item, int64_t times) {
  const size_t mask = slots_.size() - 1;
  size_t at = hash_of(item) & mask;
  const auto differs = [&](std::string_view kept) {
    return kept != item && (!is_collated(type_) || compare_collated(kept, item, type_.collation()) != 0);
  };
  while (slots_[at].count > 0 && differs(slots_[at].item)) at = (at + 1) & mask;
  if (slots_[at].count == 0) {
    slots_[at].item = item;
    ++used_;
  }
  slots_[at].count += times;
}

void FrequentItems::rebuild(size_t slots, int64_t decrease) {
  used_ = 0;
  error_ += decrease;
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots))) {
    if (slot.count > decrease) place(slot.item, slot.count - decrease);
  }
}

void FrequentItems::count(std::string_view item, int64_t times) {
  total_ += times;
  place(item, times);
  const size_t room = slots_.size() * 3 / 4;
  if (used_ <= room) return;
  if (slots_.size() < size_t{1} << lg_most_slots_) return rebuild(slots_.size() * 2, 0);
  std::vector<int64_t> sample;
  for (size_t i = 0; sample.size() < std::min<size_t>(room, 1024); ++i) {
    if (slots_[i].count > 0) sample.push_back(slots_[i].count);
  }
  const auto median = sample.begin() + (std::ssize(sample) / 2);
  std::ranges::nth_element(sample, median);
  rebuild(slots_.size(), *median);
}

void FrequentItems::add(const Cell& item) {
  const size_t width = slot_bytes(item.vector->physical);
  count(type_.is(kString) ? item.text()
                          : std::string_view(item.vector->data<char>() + (item.row * width), width),
        1);
}

std::vector<const FrequentItems::Slot*> FrequentItems::in_library_order() const {
  const size_t stride = static_cast<size_t>(static_cast<double>(slots_.size()) * 0.6180339887498949) | 1;
  std::vector<const Slot*> used;
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (const Slot& slot = slots_[(i * stride) % slots_.size()]; slot.count > 0) used.push_back(&slot);
  }
  return used;
}

void FrequentItems::merge(const FrequentItems& other) {
  const int64_t total = total_ + other.total_;
  for (const Slot* slot : other.in_library_order()) count(slot->item, slot->count);
  total_ = total;
  error_ += other.error_;
  nulls_ += other.nulls_;
}

FrequentItems FrequentItems::read(std::string_view bytes, const Type& type) {
  StateReader reader(bytes, "");
  const auto header = reader.next<FrequencyHeader>();
  reader.require(header.family == kFrequencyFamily && header.version == 1 && header.lg_slots >= 3 &&
                 header.lg_slots <= header.lg_most_slots && header.lg_most_slots <= 21);
  FrequentItems sketch(type, 1);
  sketch.lg_most_slots_ = header.lg_most_slots;
  if (header.header_longs > 1) {
    sketch.slots_.resize(size_t{1} << header.lg_slots);
    const size_t size = reader.next<uint64_t>() & UINT32_MAX;
    const auto total = reader.next<int64_t>();
    sketch.error_ = reader.next<int64_t>();
    const std::vector<int64_t> counts = reader.several<int64_t>(size);
    const std::string_view truths = reader.take(type.is(kBoolean) ? (size + 7) / 8 : 0);
    for (size_t i = 0; i < size; ++i) {
      reader.require(counts[i] > 0);
      sketch.count(type.is(kBoolean) ? std::string(1, static_cast<char>((truths[i / 8] >> (i % 8)) & 1))
                                     : read_item(reader, type),
                   counts[i]);
    }
    sketch.total_ = total;
  }
  sketch.nulls_ = std::byteswap(reader.next<int64_t>());
  return sketch;
}

std::string FrequentItems::write() const {
  std::string out;
  put_bytes(out, FrequencyHeader{static_cast<uint8_t>(used_ == 0 ? 1 : 4), 1, kFrequencyFamily,
                                 lg_most_slots_, static_cast<uint8_t>(std::countr_zero(slots_.size())),
                                 used_ == 0 ? kWithoutItems : uint8_t{0}, 0});
  if (used_ > 0) put_bytes(out, uint64_t{used_}, total_, error_);
  std::string items;
  for (const Slot& slot : slots_) {
    if (slot.count == 0) continue;
    put_bytes(out, slot.count);
    write_item(items, type_, slot.item);
  }
  if (type_.is(kBoolean) && items.size() == 2) items = {static_cast<char>(items[0] | (items[1] << 1))};
  put_bytes(out += items, std::byteswap(nulls_));
  return out;
}

void FrequentItems::append_top(int64_t k, VectorBuilder& out) const {
  std::vector<const Slot*> top = in_library_order();
  std::erase_if(top, [&](const Slot* slot) { return slot->count < error_; });
  const Slot null{"", nulls_ - error_};
  if (nulls_ > 0) top.push_back(&null);
  std::ranges::stable_sort(top, std::greater(), &Slot::count);
  for (const Slot* slot : std::span(top).first(std::min<size_t>(k, top.size()))) {
    if (slot == &null) {
      out.child().child(0).append_null();
    } else {
      append_item(out.child().child(0), type_, slot->item);
    }
    out.child().child(1).append_slot(slot->count + error_);
    out.child().close_row();
  }
  out.close_row();
}
}  // namespace skiff
