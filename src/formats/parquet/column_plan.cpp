#include "formats/parquet/column_plan.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "formats/parquet/spark_schema.h"
#include "plan/scan_hints.h"
#include "types/spatial.h"

namespace skiff::parquet {
namespace {
const SchemaNode* find_child(const SchemaNode& parent, const Field& field, const ReadSettings& settings) {
  const std::string& name = field.name;
  const int id = settings.matches_field_ids ? field_id_of(field) : -1;
  const SchemaNode* found = nullptr;
  const auto outline = [](const std::string& text) {
    return std::pair(text.size(), text.empty() ? 0 : text.back() | ' ');
  };
  const auto wanted = outline(name);
  for (const SchemaNode& child : parent.children) {
    if (id < 0 && outline(child.name) != wanted) continue;  // A wide file has a million pairs of names.
    if (id >= 0 ? child.field_id != id : !same_name(child.name, name, settings.case_sensitive)) continue;
    if (found != nullptr)
      throw std::runtime_error(
          str_cat("both `", found->name, "` and `", child.name, "` could be the column `", name, '`'));
    found = &child;
  }
  return found;
}

bool asks_for_ids(const Field& field) {
  return field_id_of(field) >= 0 || std::ranges::any_of(field.type.fields(), asks_for_ids);
}

bool has_ids(const SchemaNode& node) {
  return node.field_id >= 0 || std::ranges::any_of(node.children, has_ids);
}

const SchemaNode* first_leaf(const SchemaNode& node) {
  if (node.kind == NodeKind::kLeaf) return &node;
  for (const SchemaNode& child : node.children) {
    if (const SchemaNode* leaf = first_leaf(child)) return leaf;
  }
  return nullptr;
}

ColumnPlan plan_levels_only(const SchemaNode& node) {
  return {.type = TypeId::kNull, .node = first_leaf(node)};
}

ColumnPlan plan_node(const SchemaNode* node, const Type& type, const std::string& column,
                     const ReadSettings& settings) {
  if (node == nullptr || first_leaf(*node) == nullptr) return {.type = type};
  if (type.is(TypeId::kNull)) return plan_levels_only(*node);
  if (type.is(TypeId::kVariant) && (node->kind == NodeKind::kVariant || node->kind == NodeKind::kStruct)) {
    ColumnPlan group = plan_node(node, infer_fields(*node, settings), column, settings);
    group.packed = type;
    return group;
  }
  if (is_spatial(type) && type.srid() != kAnySrid && node->kind == NodeKind::kLeaf &&
      node->type.stored == StoredType::kByteArray)
    return {.type = TypeId::kBinary, .node = node, .conversion = {.keeps_order = false}, .packed = type};
  ColumnPlan plan{.type = type, .node = node};
  if (node->kind == NodeKind::kLeaf) {
    if (std::optional<Conversion> conversion = find_conversion(node->type, type, settings)) {
      plan.conversion = std::move(*conversion);
      return plan;
    }
  } else if (node->kind == NodeKind::kList && type.is(TypeId::kArray)) {
    plan.children.push_back(plan_node(node->children.data(), type.element(), column, settings));
    return plan;
  } else if (node->kind == NodeKind::kMap && type.is(TypeId::kMap)) {
    ColumnPlan& entry = plan.children.emplace_back(type.element(), node->children.data());
    for (const size_t i : {0, 1}) {
      entry.children.push_back(plan_node(&entry.node->children[i], type.fields()[i].type, column, settings));
    }
    return plan;
  } else if ((node->kind == NodeKind::kStruct || node->kind == NodeKind::kVariant) &&
             type.is(TypeId::kStruct)) {
    for (const Field& field : type.fields()) {
      const SchemaNode* child = field.metadata == kUnreadField ? nullptr : find_child(*node, field, settings);
      plan.children.push_back(plan_node(child, field.type, column, settings));
    }
    if (std::ranges::none_of(plan.children, [](const ColumnPlan& child) { return child.node != nullptr; })) {
      plan.children.push_back(plan_levels_only(*node));
    }
    return plan;
  }
  throw SparkError(ErrorKind::kSpark, "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH",
                   str_cat("The column `", column, "` stores ",
                           node->kind == NodeKind::kLeaf ? node->type.description : "a group",
                           ", which cannot be read as ", type.name(), '.'));
}
}  // namespace

ColumnPlan plan_column(const SchemaNode& root, const Field& field, const ReadSettings& settings) {
  if (settings.matches_field_ids && !settings.ignores_missing_ids && asks_for_ids(field) && !has_ids(root)) {
    throw std::runtime_error(
        "the schema has field ids and the file has none. To read nulls, set "
        "spark.sql.parquet.fieldId.read.ignoreMissing");
  }
  return plan_node(find_child(root, field, settings), field.type, field.name, settings);
}

std::shared_ptr<const std::vector<ColumnPlan>> SchemaPlanner::plan(
    std::span<const FileColumn> columns) const {
  const std::scoped_lock lock(mutex_);
  if (plans_ && std::ranges::equal(planned_, columns, {}, {}, &FileColumn::field)) return plans_;
  auto plans = std::make_shared<std::vector<ColumnPlan>>();
  Schema fields;
  for (const FileColumn& column : columns) {
    plans->push_back(plan_column(schema_->root, column.field, settings_));
    fields.push_back(column.field);
  }
  planned_ = std::move(fields);
  return plans_ = std::move(plans);
}
}  // namespace skiff::parquet
