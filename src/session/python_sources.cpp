#include "session/python_sources.h"

#include <algorithm>

#include "analyzer/structs.h"
#include "eval/fold.h"
#include "plan/python_tables.h"
#include "plan/rewrite.h"
#include "session/command_runner.h"
#include "session/local_rows.h"
#include "types/json_string.h"
#include "types/type_json.h"

// Sources, readers, writers and partitions pass between workers as pickles in base64.
namespace skiff {
namespace {
/// Stands for a source until `plan_python_reads`.
class PythonTable final : public Table {
 public:
  explicit PythonTable(PythonFunction given) : source(std::move(given)) {}

  const Schema& schema() const override { return source.type.fields(); }
  std::string describe() const override { return "python " + source.name; }
  double row_count() const override { return 1e6; }
  bool same_as(const Table& other) const override {
    const auto* python = dynamic_cast<const PythonTable*>(&other);
    return python != nullptr && python->source.command == source.command &&
           python->source.details == source.details && python->source.type == source.type;
  }
  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> /*columns*/) const override { SKIFF_UNREACHABLE(); }

  const PythonFunction source;  ///< Its details are the opened source.
};

PythonFunction as_kind(PythonFunction source, int32_t kind, Type type, std::string details) {
  source.eval_type = kind;
  source.type = std::move(type);
  source.details = std::move(details);
  return source;
}

std::vector<std::string> ask(const Statement& statement, const PythonCall& call) {
  return ask_python(statement.session().python, call, "PYTHON_DATA_SOURCE_ERROR", statement.settings());
}

PlanPtr python_rows(const PlanPtr& input, const PythonFunction& function, const Exprs& arguments) {
  PythonRows rows{input, make_expr(PythonCall{function, arguments}, function.type)};
  for (const Field& field : function.type.fields())
    rows.columns.push_back(new_attribute(field.name, field.type, field.nullable));
  return make_plan(std::move(rows));
}

std::string options_json(SourceOptions options, const std::vector<std::string>& paths) {
  if (paths.size() == 1) options["path"] = paths[0];
  if (paths.size() > 1) options["paths"] = str_cat('[', str_join(paths, ",", json_string), ']');
  const auto pair = [](const auto& entry) {
    return str_cat(json_string(entry.first), ':', json_string(entry.second));
  };
  return str_cat('{', str_join(options, ",", pair), '}');
}

/// Conditions as JSON for `pushFilters`: the class, the column, and the places of its values in `values`.
class OfferedFilters {
 public:
  explicit OfferedFilters(const Attributes& columns) : columns_(columns) {}

  std::string describe(const ExprPtr& condition) {
    if (const auto* negation = condition->as<Not>()) return negated(describe(negation->child));
    if (const auto* test = condition->as<IsNull>()) return filter("IsNull", test->child, {});
    if (const auto* in = condition->as<InList>()) return filter("In", in->value, in->list);
    const auto* compare = condition->as<Compare>();
    if (!compare) return "";
    if (is_foldable(compare->left) && !is_foldable(compare->right))
      return describe(make_compare(mirrored(compare->op), compare->right, compare->left));
    constexpr const char* kNames[] = {"EqualTo",         "EqualTo",     "LessThan",
                                      "LessThanOrEqual", "GreaterThan", "GreaterThanOrEqual",
                                      "EqualNullSafe"};
    const std::string text = filter(kNames[static_cast<int>(compare->op)], compare->left, {compare->right});
    return compare->op == CompareOp::kNotEqual ? negated(text) : text;
  }

  Exprs values;

 private:
  static std::string negated(const std::string& text) {
    return text.empty() ? "" : str_cat(R"(["Not",)", text, ']');
  }

  std::string filter(std::string_view kind, const ExprPtr& operand, const Exprs& constants) {
    const auto* reference = operand->as<ColumnRef>();
    const auto column =
        reference ? std::ranges::find(columns_, reference->column.id, &Attribute::id) : columns_.end();
    if (column == columns_.end() || !std::ranges::all_of(constants, is_foldable)) return "";
    std::string text = str_cat('[', json_string(kind), ',', json_string(column->name));
    for (const ExprPtr& constant : constants) {
      text += str_cat(',', values.size());
      values.push_back(make_literal(evaluate_constant(constant)));
    }
    return text + ']';
  }

  const Attributes& columns_;
};

PlanPtr plan_read(const Statement& statement, const Scan& scan, const PythonFunction& source,
                  const Exprs& conditions) {
  OfferedFilters offered(scan.columns);
  std::vector<std::string> filters;
  for (const ExprPtr& condition : conditions) {
    if (std::string text = offered.describe(condition); !text.empty()) filters.push_back(std::move(text));
  }
  const std::string request = str_cat(R"({"source":)", source.details, R"(,"filters":[)",
                                      str_join(filters, ",", std::identity()), "]}");
  // The reader, then each partition.
  const auto answers =
      ask(statement, {as_kind(source, kPlanPythonRead, source.type, request), offered.values});
  std::vector<std::vector<Value>> partitions;
  for (const std::string& partition : std::span(answers).subspan(1))
    partitions.push_back(
        {Value::of_int(static_cast<int32_t>(partitions.size())), Value::of_string(partition)});
  const PlanPtr listed =
      scan_local(statement, local_rows({{"id", TypeId::kInt}, {"partition", TypeId::kString}}, partitions));
  const PlanPtr spread = make_plan(Repartition{listed,
                                               Partitioning::kById,
                                               static_cast<int32_t>(partitions.size()),
                                               {{make_column(listed->output[0])}}});
  Project read{
      python_rows(spread, as_kind(source, kReadPythonPartition, source.type, json_string(answers.at(0))),
                  {make_column(listed->output[1])}),
      {}};
  for (size_t i = 0; i < scan.columns.size(); ++i)
    read.columns.push_back({scan.columns[i], make_column(read.input->output[scan.ordinals[i]])});
  return make_plan(std::move(read));
}

/// `conditions` are those of the filters right above. They stay in the plan, whatever a source does with
/// them.
PlanPtr plan_reads(const Statement& statement, const PlanPtr& plan, Exprs conditions) {
  const auto* scan = plan->as<Scan>();
  if (const auto* table = scan ? dynamic_cast<const PythonTable*>(scan->table.get()) : nullptr)
    return plan_read(statement, *scan, table->source, conditions);
  const auto* project = plan->as<Project>();
  if (const auto* filter = plan->as<Filter>(); filter != nullptr && is_deterministic(filter->condition)) {
    conditions.append_range(conjuncts(filter->condition));
  } else if (!project || !std::ranges::all_of(project->columns, is_deterministic, &NamedExpr::expr)) {
    conditions.clear();
  }
  return map_all_plans(plan, [&](const PlanPtr& input) { return plan_reads(statement, input, conditions); });
}
}  // namespace

PlanPtr scan_python_source(const Statement& statement, const FileRead& read) {
  const auto source = statement.catalog().python_sources().find(read.format);
  if (!source) return nullptr;
  Type type = read.schema ? Type::structure(*read.schema) : Type();
  const auto answers =
      ask(statement, {as_kind(*source, kOpenPythonSource, type, options_json(read.options, read.paths)), {}});
  if (!read.schema) {
    const std::string& text = answers.at(1);
    type = text.starts_with('{') ? type_from_json(text) : parse_type(text, statement.settings());
  }
  if (!type.is(TypeId::kStruct))
    throw analysis_error("INVALID_SCHEMA.NON_STRUCT_TYPE", "A data source's schema must be a struct.");
  return make_scan(
      std::make_shared<PythonTable>(as_kind(*source, kOpenPythonSource, type, json_string(answers.at(0)))));
}

PlanPtr plan_python_reads(const Statement& statement, const PlanPtr& plan) {
  return statement.catalog().python_sources().all().empty() ? plan : plan_reads(statement, plan, {});
}

bool write_python_source(Statement& statement, const PlanPtr& rows, const FileWrite& target) {
  const auto source = statement.catalog().python_sources().find(target.format);
  if (!source) return false;
  if (target.mode != SaveMode::kAppend && target.mode != SaveMode::kOverwrite) {
    throw analysis_error("UNSUPPORTED_DATA_SOURCE_SAVE_MODE",
                         "A Python data source is written in the mode append or overwrite.");
  }
  if (!target.partition_by.empty()) throw unsupported("partitionBy for a Python data source");
  const std::string request = str_cat(
      R"({"options":)", options_json(target.options, target.path.empty() ? Names() : Names{target.path}),
      R"(,"overwrite":)", target.mode == SaveMode::kOverwrite ? "true}" : "false}");
  const std::string writer = json_string(
      ask(statement, {as_kind(*source, kPlanPythonWrite, Type::structure(schema_of(*rows)), request), {}})
          .at(0));
  std::vector<Item> fields;
  for (const Attribute& column : rows->output) fields.push_back({make_column(column), column.name});
  const Type outcome = Type::structure({{"message", TypeId::kString}, {"failure", TypeId::kString}});
  const PlanPtr written = python_rows(rows, as_kind(*source, kWritePythonPartition, outcome, writer),
                                      {make_struct_call(fields, statement.settings())});
  statement.collect(python_rows(make_plan(Repartition{written, Partitioning::kCoalesce, 1}),
                                as_kind(*source, kFinishPythonWrite, outcome, writer),
                                make_columns(written->output)));
  return true;
}
}  // namespace skiff
