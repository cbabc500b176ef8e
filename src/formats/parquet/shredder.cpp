#include "formats/parquet/shredder.h"

#include <algorithm>
#include <numeric>

#include "errors/spark_error.h"
#include "vector/rearrange.h"

namespace skiff::parquet {
namespace {
/// What has become of some top-level rows at one depth. An entry's row is kNoRow once it has met a null
/// or an empty list, and its definition level then stays as it was.
struct Entries {
  std::vector<RowIndex> rows;
  std::vector<uint32_t> definitions;  ///< Of the entries without a row; empty while there are none.
  std::vector<uint32_t> repetitions;  ///< Empty outside lists.
  uint32_t defined_level = 0;
  uint32_t repeated_level = 0;
};

void drop_nulls(const Vector& flat, bool is_optional, Entries& entries) {
  for (size_t i = 0; flat.validity && i < entries.rows.size(); ++i) {
    if (entries.rows[i] == kNoRow || !flat.is_null(entries.rows[i])) continue;
    SKIFF_CHECK(is_optional);
    entries.definitions.resize(entries.rows.size());
    entries.definitions[i] = entries.defined_level;
    entries.rows[i] = kNoRow;
  }
  entries.defined_level += static_cast<uint32_t>(is_optional);
}

Entries expand_lists(const Vector& flat, const Entries& lists) {
  Entries elements{.defined_level = lists.defined_level + 1, .repeated_level = lists.repeated_level + 1};
  for (size_t i = 0; i < lists.rows.size(); ++i) {
    const bool has_list = lists.rows[i] != kNoRow;
    const ListRange range = has_list ? flat.data<ListRange>()[lists.rows[i]] : ListRange{};
    elements.rows.push_back(range.size > 0 ? range.offset : kNoRow);
    elements.repetitions.push_back(lists.repetitions.empty() ? 0 : lists.repetitions[i]);
    for (RowIndex element = 1; element < range.size; ++element) {
      elements.rows.push_back(range.offset + element);
      elements.repetitions.push_back(elements.repeated_level);
    }
    elements.definitions.resize(elements.rows.size(), has_list ? lists.defined_level : lists.definitions[i]);
  }
  return elements;
}

void add_to_leaf(const Vector& flat, Entries entries, ShreddedLeaf& leaf) {
  const size_t count = entries.rows.size();
  leaf.defined_level = entries.defined_level;
  leaf.repeated_level = entries.repeated_level;
  leaf.repetitions.append_range(entries.repetitions);
  if (!leaf.definitions.empty() || !entries.definitions.empty())
    leaf.definitions.resize(leaf.entries + count, leaf.defined_level);
  if (!entries.definitions.empty()) {
    for (size_t i = 0; i < count; ++i) {
      if (entries.rows[i] == kNoRow) leaf.definitions[leaf.entries + i] = entries.definitions[i];
    }
    std::erase(entries.rows, kNoRow);
  }
  leaf.entries += count;
  leaf.values += entries.rows.size();
  leaf.pieces.push_back({.flat = &flat, .rows = std::move(entries.rows)});
}

class Shredder {
 public:
  std::vector<ShreddedLeaf> take_leaves() { return std::move(leaves_); }

  void add_batch(const Field& field, const Vector& vector) {
    Entries entries{.rows = std::vector<RowIndex>(vector.size)};
    if (vector.is_flat()) std::ranges::iota(entries.rows, 0);
    if (vector.is_dictionary()) std::copy_n(vector.values.as<RowIndex>(), vector.size, entries.rows.begin());
    next_leaf_ = 0;
    add(field.type, is_optional(field), vector.flat(), std::move(entries));
  }

 private:
  void add(const Type& type, bool optional, const Vector& flat, Entries entries) {
    drop_nulls(flat, optional, entries);
    if (!type.is_nested()) {
      if (next_leaf_ == leaves_.size()) leaves_.emplace_back();
      add_to_leaf(flat, std::move(entries), leaves_[next_leaf_++]);
      return;
    }
    if (!type.is(TypeId::kStruct)) entries = expand_lists(flat, entries);
    const Vector& parent = type.is(TypeId::kMap) ? *flat.children[0] : flat;
    for (size_t i = 0; i < type.fields().size(); ++i) {
      add(type.fields()[i].type, is_optional(type.fields()[i]), *parent.children[i], entries);
    }
  }

  std::vector<ShreddedLeaf> leaves_;
  size_t next_leaf_ = 0;
};
}  // namespace

std::vector<ShreddedLeaf> shred_column(const Field& field, std::span<const Batch> batches, size_t column) {
  Shredder shredder;
  for (const Batch& batch : batches) shredder.add_batch(field, *batch.columns[column]);
  return shredder.take_leaves();
}
}  // namespace skiff::parquet
