#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "codecs/csv/encoder.h"
#include "codecs/json/decoder.h"
#include "codecs/json/encoder.h"
#include "codecs/json/inference.h"
#include "codecs/json/quick_reader.h"
#include "codecs/scalar_spelling.h"
#include "errors/str_cat.h"
#include "formats/records/compression.h"
#include "fuzz_iterations.h"
#include "types/real_text.h"

namespace skiff {
namespace {
using enum TypeId;
using Texts = std::vector<std::string>;

const std::string& any_of(std::mt19937& random, const Texts& texts) { return texts[random() % texts.size()]; }

Type quick_row_type() {
  const Type inner = Type::structure({{"a", kInt}, {"b", Type::array(kString)}});
  return Type::structure({{"a", kLong},
                          {"b", kString},
                          {"a name of over 16 bytes", kDouble},
                          {"d", kDate},
                          {"e", Type::decimal(20, 2)},
                          {"f", kBoolean},
                          {"g", Type::array(inner)},
                          {"h", kFloat}});
}

/// Mostly a value of the type.
std::string random_json(std::mt19937& random, const Type& type) {
  if (random() % 25 == 0)
    return any_of(random,
                  {"null", "null", "-0", "01", "1.", "1e", "NaN", "\"\"", "[]", "{}", "true", "1e400", "'a'",
                   "3000000000", "-", "1234567890123456789012", R"([1,{"x":[null,"\n"]}])", "\"\\x\""});
  if (type.is(kString))
    return any_of(random, {R"("a")", R"("some longer text, é")", R"("\"\u00e9\\")", R"("\ud83d")"});
  if (type.is(kDate)) return any_of(random, {R"("2020-02-29")", R"("1999-12-31")", R"("2021-02-29")"});
  if (type.is(kBoolean)) return any_of(random, {"true", "false"});
  if (type.is_integral()) return any_of(random, {"0", "-17", "2147483647"});
  if (!type.is_nested()) return any_of(random, {"0", "-1.25", "12", "0.5E-3", "3.0"});
  Texts items;
  for (size_t i = random() % 3; type.is(kArray) && i > 0; --i)
    items.push_back(random_json(random, type.element()));
  for (size_t i = 0; type.is(kStruct) && i < type.fields().size(); ++i) {
    const Field& field = type.fields()[random() % 20 == 0 ? random() % type.fields().size() : i];
    const std::string name = random() % 20 == 0 ? any_of(random, {"other", "\\u0061", ""}) : field.name;
    if (random() % 8 != 0)
      items.push_back(str_cat('"', name, any_of(random, {"\":", "\" : "}), random_json(random, field.type)));
  }
  return str_cat(type.is(kArray) ? '[' : '{', str_join(items, any_of(random, {",", ", "}), std::identity()),
                 type.is(kArray) ? ']' : '}');
}

Buffer random_record(std::mt19937& random) {
  std::string text = random_json(random, quick_row_type());
  if (random() % 3 == 0)
    text[random() % text.size()] = any_of(random, {"\"", "\\", "}", "]", ",", " ", "\t", "1"})[0];
  if (random() % 10 == 0) text = text.substr(0, random() % text.size()) + '}';
  return buffer_of(text);
}

TEST(JsonFuzz, TheQuickReaderAgreesWithTheDecoder) {
  std::mt19937 random(1);
  const Type type = quick_row_type();
  const JsonOptions options;
  const JsonDecoder decoder(type, options);
  JsonDocument document(options.syntax);
  QuickJsonReader quick(type, options);
  int taken = 0;
  for (int round = 0; round < fuzz_iterations(5000); ++round) {
    const Buffer record = random_record(random);
    VectorBuilder rows(type);
    if (!quick.read(text_of(record), rows)) continue;
    ++taken;
    ASSERT_TRUE(decoder.decode(document.parse(text_of(record)), {}, rows)) << text_of(record);
    const VectorPtr both = rows.finish();
    ASSERT_TRUE(value_at(*both, 0) == value_at(*both, 1)) << text_of(record);
  }
  EXPECT_GT(taken, fuzz_iterations(5000) / 20);
}

/// A table refuses such a type, whatever else inference makes of it.
bool repeats_a_name(const Type& type) {
  return std::ranges::adjacent_find(type.fields(), {}, &Field::name) != type.fields().end() ||
         std::ranges::any_of(type.fields(), repeats_a_name, &Field::type);
}

TEST(JsonFuzz, ACoveredRecordLeavesTheInferredTypeAsItIs) {
  std::mt19937 random(2);
  int covered = 0;
  for (int round = 0; round < fuzz_iterations(5000); ++round) {
    JsonOptions options;
    options.prefers_decimal = round % 5 == 0;
    JsonDocument document(options.syntax);
    Type type = Type::structure({});
    for (int i = 0; i < 3; ++i) widen_json_row(type, document.parse(text_of(random_record(random))), options);
    const Buffer record = random_record(random);
    if (repeats_a_name(type) || !QuickJsonReader(type, options).covers(text_of(record))) continue;
    ++covered;
    Type wider = type;
    const JsonNode* root = document.parse(text_of(record));
    ASSERT_NE(root, nullptr) << text_of(record);
    widen_json_row(wider, root, options);
    ASSERT_EQ(wider.name(), type.name()) << text_of(record);
  }
  EXPECT_GT(covered, fuzz_iterations(5000) / 200);
}

TEST(ScalarFuzz, NumbersOfAnySizeAreSpelledAsInJava) {
  std::mt19937_64 random(3);
  for (int round = 0; round < fuzz_iterations(100'000); ++round) {
    const int64_t whole = static_cast<int64_t>(random()) >> (random() % 64);
    int exponent = 0;
    const double real = round % 2 == 0 ? static_cast<double>(whole) / std::pow(10, random() % 18)
                                       : std::ldexp(std::frexp(static_cast<double>(whole), &exponent),
                                                    static_cast<int>(random() % 40) - 12);
    for (const Value& value : {Value::of_real(kDouble, real), Value::of_long(whole)}) {
      std::string text;
      spell_scalar(*vector_of(value.type(), {&value, 1}), 0, {}, text);
      ASSERT_EQ(text, value.type().is(kLong) ? std::to_string(whole) : format_real(real));
    }
  }
}

TEST(EncoderFuzz, LinesAreTheRowsOneByOne) {
  std::mt19937 random(4);
  const Type type = Type::structure(
      {{"s", kString}, {"a \"long\" name for a double", kDouble}, {"t", kString}, {"d", kDate}});
  for (int round = 0; round < fuzz_iterations(2000); ++round) {
    VectorBuilder builder(type);
    for (int row = 0; row < 5; ++row) {
      std::string text;
      for (size_t i = random() % 4; i > 0; --i)
        text += any_of(random, {"a", "fourteen bytes", "é", ",", ";", "\"", "\\", " ", "#", "\n"});
      const Value values[] = {Value::of_string(text),
                              Value::of_real(kDouble, 10.0 / static_cast<double>(random() % 4)),
                              Value::of_string(text), Value::of_integer(kDate, random() % 4'000'000)};
      for (size_t i = 0; i < 4; ++i)
        random() % 3 == 0 ? builder.child(i).append_null() : builder.child(i).append(values[i]);
      builder.close_row();
    }
    const VectorPtr rows = builder.finish();
    CsvOptions csv;
    csv.delimiter = any_of(random, {",", ",", ";,", "\t", "."});
    csv.null_value = any_of(random, {"", "", "n,a"});
    csv.quote = any_of(random, {"\"", "\"", ""})[0];
    csv.quotes_all = random() % 4 == 0;
    csv.escapes_quotes = random() % 4 != 0;
    csv.trims_leading = csv.trims_trailing = random() % 2 == 0;
    JsonOptions json;
    json.ignore_null_fields = random() % 2 == 0;
    json.writes_only_ascii = random() % 4 == 0;
    std::string wanted;
    for (RowIndex row = 0; row < rows->size; ++row, wanted += "\r\n")
      CsvEncoder(csv).encode(rows->children, row, wanted);
    for (RowIndex row = 0; row < rows->size; ++row, wanted += '\n')
      encode_json(*rows, row, type, json, wanted);
    std::string lines;
    CsvEncoder(csv).encode_lines({rows->children, rows->size}, "\r\n", lines);
    JsonLineEncoder(type, json, "\n").encode_lines({rows->children, rows->size}, lines);
    ASSERT_EQ(lines, wanted);
  }
}
}  // namespace
}  // namespace skiff
