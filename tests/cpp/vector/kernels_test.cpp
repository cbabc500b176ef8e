#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "random_vectors.h"
#include "vector/compare.h"
#include "vector/key_table.h"
#include "vector/serialize.h"
#include "vector/sort.h"

// Each kernel against a naive model on single values.
namespace skiff {
namespace {
constexpr uint64_t kSeeds = 300;

struct ValueLess {
  bool operator()(const Value& left, const Value& right) const { return compare_values(left, right) < 0; }
};

Value row_of(const std::vector<VectorPtr>& columns, RowIndex row) {
  std::vector<Value> items;
  items.reserve(columns.size());
  for (const VectorPtr& column : columns) items.push_back(value_at(*column, row));
  return Value::of_items(Type::structure({}), items);
}

TEST(KeyTable, NumbersRowsAsAMapDoes) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    RandomVectors random(seed);
    std::vector<Type> types(1 + random.below(2));
    std::ranges::generate(types, [&] { return random.type(); });
    KeyTable table(types, random.below(2) * 200);
    std::map<Value, RowIndex, ValueLess> model;
    for (int round = 0; round < 5; ++round) {
      const auto rows = static_cast<RowIndex>(1 + random.below(200));
      std::vector<VectorPtr> keys(types.size());
      std::ranges::transform(types, keys.begin(), [&](const Type& type) {
        return random.vector(type, rows, 4 + random.below(300));
      });
      std::vector<RowIndex> ids(rows);
      table.insert(keys, rows, ids.data());
      for (RowIndex row = 0; row < rows; ++row) {
        ASSERT_EQ(ids[row], model.emplace(row_of(keys, row), model.size()).first->second) << "seed " << seed;
        std::vector<uint64_t> hashes(rows);
        for (const VectorPtr& key : keys) hash_rows(*key, hashes.data(), false);
        ASSERT_EQ(table.hashes()[ids[row]], hashes[row]) << "seed " << seed;
      }
    }
  }
}

TEST(KeyTable, TellsKeysApartWhoseHashesCollide) {
  const Type type = Type::decimal(38, 0);
  const Value wide = Value::of_integer(type, (Int128{5} << 64) + 7);
  const Value twin = Value::of_integer(type, static_cast<int64_t>(hash_integer(7) ^ 5));
  const std::vector<VectorPtr> keys{vector_of(type, std::vector{wide, twin, wide, twin})};
  ASSERT_EQ(hash_row(*keys[0], 0), hash_row(*keys[0], 1));

  KeyTable table({type});
  std::vector<RowIndex> ids(4);
  table.insert(keys, 4, ids.data());
  EXPECT_EQ(ids, (std::vector<RowIndex>{0, 1, 0, 1}));

  KeyTable referring({type});
  referring.refer_to(keys);
  referring.enter({1}, ids.data());
  referring.find(keys, 4, ids.data());
  EXPECT_EQ(ids, (std::vector<RowIndex>{0, kNoRow, 0, kNoRow}));
  referring.enter({4}, ids.data());
  EXPECT_EQ(ids, (std::vector<RowIndex>{0, 1, 0, 1}));
}

TEST(SortedRows, IsAStableSort) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    RandomVectors random(seed);
    const auto rows = static_cast<RowIndex>(2 + random.below(300));
    std::vector<VectorPtr> keys;
    std::vector<SortOrder> orders;
    for (size_t i = 1 + random.below(3); i > 0; --i) {
      keys.push_back(random.vector(random.type(), rows, 4 + random.below(20)));
      orders.push_back({random.below(2) == 0, random.below(2) == 0});
    }
    std::vector<RowIndex> expected(rows);
    std::iota(expected.begin(), expected.end(), 0);
    for (size_t i = keys.size(); i-- > 0;) {
      std::ranges::stable_sort(expected, [&](RowIndex left, RowIndex right) {
        const Value first = value_at(*keys[i], left);
        const Value second = value_at(*keys[i], right);
        const bool forward =
            first.is_null() || second.is_null() ? orders[i].nulls_first : orders[i].ascending;
        return compare_values(first, second) * (forward ? 1 : -1) < 0;
      });
    }
    const Selection sorted = sorted_rows(keys, orders, rows);
    const std::vector<uint64_t> prefixes = sort_prefixes(*keys[0], orders[0]);
    for (RowIndex i = 0; i < rows; ++i) ASSERT_EQ(sorted[i], expected[i]) << "seed " << seed;
    EXPECT_TRUE(std::ranges::is_sorted(expected, {}, [&](RowIndex row) { return prefixes[row]; }))
        << "seed " << seed;
  }
}

TEST(Vectors, KeepTheirValuesWhenJoinedCompactedAndSpilled) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    RandomVectors random(seed);
    const Type type = random.type();
    const std::vector parts{random.vector(type, 70, 50), random.vector(type, 130, 50)};
    const Buffer stored =
        serialize(std::vector{parts[0], compact(slice_rows(concatenate(type, parts), 3, 190))});
    const VectorPtr result = deserialize(std::vector{type, type}, stored, {false, true})[1];
    ASSERT_EQ(result->size, 190U);
    for (RowIndex row = 3; row < 193; ++row) {
      ASSERT_TRUE(value_at(*result, row - 3) ==
                  (row < 70 ? value_at(*parts[0], row) : value_at(*parts[1], row - 70)))
          << "seed " << seed;
    }
  }
}
}  // namespace
}  // namespace skiff
