#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>

#include "codecs/quick_scalars.h"
#include "codecs/scalar_spelling.h"
#include "codecs/scalar_text.h"
#include "errors/spark_error.h"
#include "formats/csv/csv_rows.h"
#include "formats/csv/padded_numbers.h"
#include "formats/file_format.h"
#include "fuzz_iterations.h"
#include "types/real_text.h"

namespace skiff {
namespace {
using enum TypeId;

std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces, size_t most) {
  std::string text;
  for (size_t count = random() % most; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

/// Gives its text in pieces of random sizes.
class ChoppedStream final : public ByteStream {
 public:
  ChoppedStream(std::string_view text, std::mt19937& random) : text_(text), random_(random) {}
  Buffer next() override {
    const std::string_view piece = text_.substr(0, 1 + (random_() % 200));
    text_.remove_prefix(piece.size());
    return buffer_of(piece);
  }

 private:
  std::string_view text_;
  std::mt19937& random_;
};

using Records = std::vector<std::vector<std::string>>;

Records tokenized(std::string_view text, const CsvFileOptions& options) {
  Records records;
  CsvTokenizer tokenizer(options);
  const bool by_lines = options.framing.by_lines;
  while (!text.empty()) {
    std::string record(
        text.substr(0, by_lines ? text.find_first_of("\r\n") : tokenizer.measure_record(text, "\n")));
    text.remove_prefix(std::min(record.size() + 1, text.size()));
    if (record.empty() || (by_lines && record.find_first_not_of(' ') == std::string::npos)) continue;
    tokenizer.split(record);
    records.emplace_back(tokenizer.fields().begin(), tokenizer.fields().end());
  }
  return records;
}

TEST(CsvFuzz, TheIndexFindsTheFieldsThatTheTokenizerDoes) {
  std::mt19937 random(1);
  const SqlSettings settings;
  for (int round = 0; round < fuzz_iterations(1500); ++round) {
    const SourceOptions given{{"multiline", round % 2 == 0 ? "true" : "false"},
                              {"escape", round % 3 == 0 ? "\"" : "\\"}};
    const CsvFileOptions options(Options(given, settings), false);
    std::vector<std::string> pieces{
        ",", ",", "a,", "\n", ",\"x,y\",", ",\"\",", "long field of text,", ",\"p\nq\"\n"};
    if (round % 5 < 3) pieces.insert(pieces.end(), {"\"", "\\", " ", "\ra"});
    const std::string text = "first\n" + random_text(random, pieces, 120);
    CsvRows rows({std::make_unique<ChoppedStream>(text, random), true}, options);
    Records found;
    while (const RowIndex size = rows.next_window(7)) {
      for (RowIndex row = 0; row < size; ++row) found.push_back(rows.fields(row));
    }
    ASSERT_EQ(found, tokenized(text, options)) << "round " << round << ": " << text;
  }
}

TEST(ScalarFuzz, QuickReadersAgreeWithTheGeneralOnes) {
  std::mt19937 random(2);
  const TimeZone& zone = TimeZone::named("America/New_York");
  int taken = 0;
  const auto check = [&](const auto& quick, const auto& general, const std::string& text) {
    taken += quick.has_value() ? 1 : 0;
    EXPECT_TRUE(!quick || quick == general) << text;
  };
  for (int round = 0; round < fuzz_iterations(10'000); ++round) {
    const std::string number =
        random_text(random, {"0", "1", "9", "73519", "2147483648", "-", ".", "e", "+"}, 7);
    check(quick_integer<int32_t>(number), whole_number<int32_t>(number), number);
    check(quick_real<double>(number), parse_double(number), number);
    const Buffer padded = buffer_of(number);
    check(padded_integer<int64_t>(text_of(padded)), whole_number<int64_t>(number), number);
    check(padded_integer<int32_t>(text_of(padded)), whole_number<int32_t>(number), number);
    check(padded_double(text_of(padded)), parse_double(number), number);
    EXPECT_TRUE(!is_padded_number(text_of(padded), 9, false) || whole_number<int32_t>(number)) << number;
    EXPECT_TRUE(!is_padded_number(text_of(padded), 30, true) || parse_double(number)) << number;
    const auto decimal = parse_decimal(number);
    check(quick_decimal(number, 12, 2), decimal ? decimal->at_scale(2) : std::nullopt, number);
    std::string stamp = round % 2 == 0 ? "2021-03-14T02:30:59.123Z" : "2020-02-29 23:00:00.5";
    stamp[random() % stamp.size()] = std::string_view("01369 :-.Z")[random() % 10];
    check(quick_timestamp(stamp, &zone), parse_timestamp(stamp, zone), stamp);
    check(quick_date(stamp.substr(0, 10)), parse_date(stamp.substr(0, 10)), stamp);
  }
  EXPECT_GT(taken, 0);
}

TEST(ScalarFuzz, QuickSpellingAgreesWithTheGeneralOne) {
  std::mt19937_64 random(3);
  for (int round = 0; round < fuzz_iterations(3000); ++round) {
    const int64_t whole = static_cast<int64_t>(random()) >> (4 + (random() % 60));
    const double real = static_cast<double>(whole) / 1000;
    for (const Value& value :
         {Value::of_integer(Type::decimal(18, round % 9), whole), Value::of_real(kDouble, real),
          Value::of_real(kFloat, static_cast<float>(real)), Value::of_integer(kDate, whole % 4'000'000)}) {
      std::string text;
      spell_scalar(*vector_of(value.type(), {&value, 1}), 0, {}, text);
      ASSERT_EQ(text, scalar_text(value, {}));
    }
  }
}

class DamagedFiles : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  /// Visits every value, and returns the number of rows.
  static size_t read_all(const FileFormat& format, const Location& file, const Schema& schema,
                         const Options& options) {
    const FileOpener opener = format.make_record_opener({schema}, options);
    const auto opened = opener(*file.storage, {file.path});
    std::vector<FileColumn> columns;
    for (const Field& field : schema) columns.push_back({field});
    const auto scan = opened->scan(columns);
    const auto reader = scan->open(0);
    size_t total = 0;
    for (RowIndex rows = reader->next_window(5); rows > 0; total += rows, rows = reader->next_window(5)) {
      for (size_t column = 0; column < columns.size(); ++column) {
        const VectorPtr values = reader->read(column, {rows});
        for (RowIndex row = 0; row < rows; ++row) value_at(*values, row);
      }
    }
    return total;
  }

  std::string folder_ = testing::TempDir() + "skiff-fuzz-XXXXXX";
};

TEST_P(DamagedFiles, GiveRowsOrAnError) {
  const auto& [name, codec] = GetParam();
  const Value text = Value::of_string("a \"long\", <quoted> string");
  std::vector<Value> values{Value::of_long(-12345), text, Value::of_real(kDouble, 1.5),
                            Value::of_integer(Type::decimal(20, 2), 199),
                            Value::of_integer(kTimestamp, 1'000'000)};
  if (name != "csv") {
    const Value list = Value::of_items(Type::array(kString), {text, Value(kString)});
    values.push_back(Value::of_items(Type::structure({{"list", list.type()}}), {list}));
  }
  Schema schema;
  Batch batch{.rows = 12};
  for (const Value& value : values) {
    schema.push_back({str_cat("c", schema.size()), value.type()});
    batch.columns.push_back(constant_of(value, batch.rows));
  }
  const SqlSettings settings;
  SourceOptions given{{"compression", codec}, {"rowtag", "r"}, {"inferschema", "true"}};
  const Options options(given, settings);
  const FileFormat& format = file_format(name);
  const auto encoder = format.make_encoder(schema, options);
  const Location file = locate(folder_ + "/f" + encoder->extension());
  const auto sink = encoder->start(file.storage->create(file.path));
  sink->append(encoder->encode({&batch, 1}));
  sink->finish();
  ASSERT_EQ(read_all(format, file, schema, options), batch.rows);

  std::ifstream stored(file.path, std::ios::binary);
  const std::string whole(std::istreambuf_iterator<char>(stored), {});
  std::mt19937 random(4);
  for (int round = 0; round < fuzz_iterations(150); ++round) {
    std::string bytes = whole.substr(0, round % 7 == 0 ? 1 + (random() % whole.size()) : whole.size());
    for (size_t edits = 1 + (random() % 4); edits > 0; --edits)
      bytes[random() % bytes.size()] =
          random() % 2 == 0 ? static_cast<char>(random()) : whole[random() % whole.size()];
    std::ofstream(file.path, std::ios::binary) << bytes;
    given["mode"] = round % 3 == 0 ? "DROPMALFORMED" : "PERMISSIVE";
    given["multiline"] = round % 5 == 0 ? "true" : "false";
    try {
      const FileStatus status = file.storage->open(file.path)->status();
      read_all(format, file,
               round % 2 == 0 ? schema : format.infer_schema(*file.storage, {&status, 1}, options), options);
    } catch (const SparkError& error) {
      ASSERT_NE(error.condition(), "INTERNAL_ERROR") << error.what();
    } catch (const std::runtime_error& error) {
      ASSERT_STRNE(error.what(), "");
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, DamagedFiles,
                         testing::Values(std::tuple("csv", "none"), std::tuple("csv", "gzip"),
                                         std::tuple("csv", "lz4"), std::tuple("json", "none"),
                                         std::tuple("json", "snappy"), std::tuple("xml", "none"),
                                         std::tuple("avro", "uncompressed"), std::tuple("avro", "snappy"),
                                         std::tuple("avro", "deflate")));
}  // namespace
}  // namespace skiff
