#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "formats/file_format.h"
#include "fuzz_iterations.h"
#include "storage/local_storage.h"
#include "types/decimal.h"
#include "vector/builder.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using Random = std::mt19937_64;

Type random_type(Random& random, int depth) {
  const std::vector<Type> plain{
      TypeId::kBoolean,    TypeId::kByte,        TypeId::kShort,       TypeId::kInt,
      TypeId::kLong,       TypeId::kFloat,       TypeId::kDouble,      TypeId::kString,
      TypeId::kBinary,     TypeId::kDate,        TypeId::kTimestamp,   TypeId::kTimestampNtz,
      Type::decimal(7, 2), Type::decimal(18, 0), Type::decimal(21, 3), Type::decimal(38, 10)};
  const auto inner = [&] { return random_type(random, depth - 1); };
  switch (depth == 0 ? 3 : random() % 6) {
    case 0:
      return Type::array(inner(), random() % 2 == 0);
    case 1:
      return Type::map(random_type(random, 0), inner());
    case 2:
      return Type::structure(
          {{.name = "a", .type = inner()}, {.name = "b", .type = inner(), .nullable = false}});
    default:
      return plain[random() % plain.size()];
  }
}

/// How a column's values are drawn.
struct Mix {
  uint64_t variety;
  uint64_t null_percent;
};

Value random_value(Random& random, const Field& field, Mix mix) {
  const Type& type = field.type;
  if (field.nullable && random() % 100 < mix.null_percent) return Value(type);
  if (type.is_nested()) {
    std::vector<Value> items;
    if (type.is(TypeId::kStruct)) {
      for (const Field& child : type.fields()) items.push_back(random_value(random, child, mix));
    } else {
      const Field element{.type = type.element(),
                          .nullable = type.is(TypeId::kArray) && type.fields()[0].nullable};
      for (uint64_t count = random() % 4; count > 0; --count)
        items.push_back(random_value(random, element, mix));
    }
    return Value::of_items(type, std::move(items));
  }
  const auto bits = static_cast<int64_t>((random() % mix.variety) * 0x9e3779b97f4a7c15);
  if (type.is(TypeId::kBoolean)) return Value::of_boolean(bits < 0);
  if (type.is_floating()) return Value::of_real(type, static_cast<float>(bits));
  if (type.is(TypeId::kDecimal))
    return Value::of_integer(type, Int128{bits} * (bits >> 1 | 1) % kPowersOfTen[type.precision()]);
  if (type.physical() == Physical::kString)
    return Value::of_bytes(type, std::to_string(bits).substr(0, bits & 31));
  return Value::of_integer(type, bits >> (64 - (8 * slot_bytes(type.physical()))));
}

Selection random_selection(Random& random, RowIndex rows) {
  if (random() % 3 == 0) return {.size = rows};
  Selection selection{.rows = Buffer::of<RowIndex>(rows)};
  const uint64_t sparseness = uint64_t{1} << (random() % 8);
  for (RowIndex row = 0; row < rows; ++row) {
    if (random() % sparseness == 0) selection.rows.as<RowIndex>()[selection.size++] = row;
  }
  return selection;
}

class ParquetRoundTrip : public testing::Test {
 protected:
  void TearDown() override { local_storage().discard(path_); }

  void write(const Field& field, std::span<const Value> values, const std::string& compression) {
    const SourceOptions options{{"compression", compression}};
    const auto encoder = file_format("parquet").make_encoder({field}, Options(options, settings_));
    local_storage().discard(path_);
    const auto sink = encoder->start(local_storage().create(path_));
    const Batch all{.columns = {vector_of(field.type, values)}, .rows = static_cast<RowIndex>(values.size())};
    sink->append(encoder->encode(std::vector{slice_rows(all, 0, 1), slice_rows(all, 1, all.rows - 2)}));
    sink->append(encoder->encode(std::vector{slice_rows(all, all.rows - 1, 1)}));
    sink->finish();
  }

  std::shared_ptr<const DataFile> open(const std::string& path) const {
    return file_format("parquet").make_opener(Options({}, settings_))(local_storage(), {path});
  }

  /// Reads random rows in windows of random size, and gives `use` each with its row number.
  static void read(Random& random, const DataFile& file, const Field& field,
                   const std::function<void(size_t, const Value&)>& use) {
    const FileColumn column{.field = field, .may_match = [](const ColumnStatistics&) { return true; }};
    const auto scan = file.scan({&column, 1});
    size_t first = 0;
    for (size_t split = 0; split < scan->split_count(); ++split) {
      const auto reader = scan->open(split);
      while (const RowIndex size = reader->next_window(1 + (random() % (random() % 8 == 0 ? 30000 : 3000)))) {
        const Selection rows = random_selection(random, size);
        if (rows.size > 0 && random() % 5 != 0) {
          const VectorPtr vector = reader->read(0, rows);
          ASSERT_EQ(vector->size, rows.size);
          for (RowIndex i = 0; i < rows.size; ++i) use(first + rows[i], value_at(*vector, i));
        }
        first += size;
      }
    }
  }

  /// Whether reading the file fails once some of its bytes are changed. It may not crash.
  bool fails_when_damaged(Random& random, const std::string& path) {
    std::ifstream in(path, std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(in), {});
    for (uint64_t count = 1 + (random() % 3); count > 0; --count) {
      bytes[random() % std::min<size_t>(bytes.size(), random() % 3 == 0 ? 200 : SIZE_MAX)] =
          static_cast<char>(random());
    }
    std::ofstream(path_, std::ios::binary) << bytes;
    try {
      const auto file = open(path_);
      for (const Field& field : file->schema()) {
        file->statistics(field);
        read(random, *file, field, [](size_t, const Value&) {});
      }
    } catch (const std::exception&) {
      return true;
    }
    return false;
  }

  const std::string& path() const { return path_; }

 private:
  SqlSettings settings_;
  std::string path_ = testing::TempDir() + "skiff-" + std::to_string(std::random_device()()) + ".parquet";
};

TEST_F(ParquetRoundTrip, AnyRowsOfAnyTypeComeBack) {
  const std::vector<std::string> codecs{"snappy", "snappy", "none", "zstd", "lz4", "lz4_raw"};
  for (int seed = 0; seed < fuzz_iterations(120); ++seed) {
    Random random(seed);
    const Field field{.name = "c", .type = random_type(random, seed % 3), .nullable = seed % 4 != 0};
    SCOPED_TRACE("seed " + std::to_string(seed) + ", " + field.type.name());
    const Mix mix{.variety = uint64_t{1} << (random() % 20),
                  .null_percent = std::vector{0, 1, 30, 100}[random() % 4] * 1UL};
    std::vector<Value> values(3 + (random() % (seed % 5 < 2 ? 50000 : 500)));
    for (Value& value : values) value = random_value(random, field, mix);
    write(field, values, codecs[random() % codecs.size()]);
    const auto file = open(path());
    ASSERT_EQ(file->row_count(), values.size());
    ASSERT_EQ(file->schema()[0].type, field.type.as_nullable());
    size_t wrong = 0;
    read(random, *file, field,
         [&](size_t row, const Value& value) { wrong += value == values[row] ? 0 : 1; });
    const ColumnStatistics statistics = file->statistics(field);
    for (const Value& value : values) {
      const bool is_below = !statistics.min.is_null() && compare_values(value, statistics.min) < 0;
      const bool is_above = !statistics.max.is_null() && compare_values(value, statistics.max) > 0;
      wrong += (value.is_null() ? !statistics.may_have_nulls : is_below || is_above) ? 1 : 0;
    }
    ASSERT_EQ(wrong, 0);
  }
}

TEST_F(ParquetRoundTrip, DamageToOurFilesNeverCrashes) {
  const int iterations = fuzz_iterations(500);
  int failures = 0;
  for (int seed = 0; seed < iterations; ++seed) {
    Random random(seed);
    const Field field{.name = "c", .type = random_type(random, seed % 4)};
    const Mix mix{.variety = uint64_t{1} << (random() % 12), .null_percent = 20};
    std::vector<Value> values(200);
    for (Value& value : values) value = random_value(random, field, mix);
    write(field, values, seed % 5 == 0 ? "snappy" : "none");
    failures += fails_when_damaged(random, path()) ? 1 : 0;
  }
  EXPECT_GT(failures, iterations / 10);
}

TEST_F(ParquetRoundTrip, DamageToOtherWritersFilesNeverCrashes) {
  const std::filesystem::path folder = "../shared/formats/parquet";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".parquet" && entry.file_size() < 100000) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  const int iterations = fuzz_iterations(500);
  int failures = 0;
  for (int seed = 0; seed < iterations; ++seed) {
    Random random(seed);
    failures += fails_when_damaged(random, files[seed % files.size()]) ? 1 : 0;
  }
  EXPECT_GT(failures, iterations / 10);
}
}  // namespace
}  // namespace skiff
