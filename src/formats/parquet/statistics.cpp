#include "formats/parquet/statistics.h"

#include <algorithm>
#include <cmath>

#include "formats/merged_statistics.h"
#include "formats/parquet/page_reader.h"
#include "formats/parquet/slot_writer.h"
#include "vector/builder.h"

namespace skiff::parquet {
namespace {
/// Null if there is no usable bound.
Value interpret_bound(const std::optional<std::string>& bytes, const ColumnPlan& plan) {
  const LeafType& leaf = plan.node->type;
  if (!bytes || !plan.conversion.keeps_order) return Value(plan.type);
  if (plan.type.physical() == Physical::kString) return Value::of_bytes(plan.type, *bytes);
  if (leaf.width == 0 ? bytes->empty() : bytes->size() != leaf.width) return Value(plan.type);
  const StoredValues stored{.bytes = Buffer(bytes->size()), .extents = Buffer::of<Extent>(1), .count = 1};
  bytes->copy(stored.bytes.as<char>(), bytes->size());
  *stored.extents.as<Extent>() = {.offset = 0, .size = static_cast<uint32_t>(bytes->size())};
  try {
    SlotWriter writer(plan, 1);
    writer.copy(stored, 0, 1);
    return value_at(*writer.finish(1, {}), 0);
  } catch (const std::exception&) {
    return Value(plan.type);  // Only a row that is read may raise.
  }
}

/// How many values there must be for `draws` random draws to show `seen` different ones.
double population_for(double seen, double draws) {
  double low = seen;
  double high = draws * draws;
  for (int step = 0; step < 30; ++step) {
    const double middle = std::sqrt(low * high);
    (-middle * std::expm1(-draws / middle) < seen ? low : high) = middle;
  }
  return low;
}

/// The distinct values in a chunk, if its dictionary holds them all.
std::optional<double> dictionary_size(const InputFile& file, const ColumnChunk& chunk) {
  if (chunk.has_plain_pages) return std::nullopt;
  const PageHeader first = PageReader(file, chunk).peek_header();
  return first.type == PageType::kDictionary ? std::optional<double>(first.entries) : std::nullopt;
}
}  // namespace

ColumnStatistics interpret_statistics(const StoredStatistics& stored, int64_t rows, const ColumnPlan& plan) {
  const bool is_required = plan.node->defined_level == 0;
  ColumnStatistics result{.min = interpret_bound(stored.min, plan),
                          .max = interpret_bound(stored.max, plan),
                          .may_have_nulls = !is_required && stored.nulls != 0,
                          .may_have_values = is_required || stored.nulls != rows};
  if (plan.type.is_floating() && plan.node->type.stored != StoredType::kInt32) {
    // Writers leave NaN out of their bounds, and to Spark it is the greatest value.
    if (std::isnan(result.min.real()) || std::isnan(result.max.real())) result.min = Value(plan.type);
    result.max = Value(plan.type);
  }
  if (!result.min.is_null() && !result.max.is_null() && compare_values(result.min, result.max) > 0) {
    result.min = result.max = Value(plan.type);
  }
  return result;
}

ColumnStatistics row_group_statistics(const RowGroup& group, const ColumnPlan& plan) {
  if (!plan.has_values()) return {.may_have_values = plan.node != nullptr};
  return interpret_statistics(group.chunks[plan.node->leaf].statistics, group.rows, plan);
}

ColumnStatistics file_statistics(const InputFile& file, const Footer& footer, const ColumnPlan& plan) {
  if (!plan.has_values() || footer.row_groups.empty()) return {.may_have_values = !plan.children.empty()};
  const RowGroup& sample = footer.row_groups[(footer.row_groups.size() - 1) / 2];
  const auto sample_rows = static_cast<double>(sample.rows);
  const double seen = std::clamp(dictionary_size(file, sample.chunks[plan.node->leaf]).value_or(sample_rows),
                                 1.0, sample_rows);
  MergedStatistics merged;
  for (const RowGroup& group : footer.row_groups) {
    merged.add(row_group_statistics(group, plan), static_cast<double>(group.rows));
  }
  // Row groups of sorted data each have values of their own; others draw from one population.
  const double rows = merged.rows();
  const double population = population_for(seen, sample_rows);
  return merged.finish(merged.is_sorted() ? seen * rows / sample_rows
                                          : -population * std::expm1(-rows / population));
}
}  // namespace skiff::parquet
