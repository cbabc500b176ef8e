#include "analyzer/scope.h"

#include <unicode/stringoptions.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "functions/string/edit_distance.h"
#include "plan/rewrite.h"

namespace skiff {
NameParts Column::qualified_name() const {
  NameParts parts = qualifier ? *qualifier : NameParts();
  parts.push_back(name());
  return parts;
}

Column new_column(const Attribute& attribute) { return {make_column(attribute), nullptr, attribute.id}; }

Columns new_columns(const Attributes& attributes) {
  Columns columns;
  for (const Attribute& attribute : attributes) columns.push_back(new_column(attribute));
  return columns;
}

Exprs references(const Columns& columns) {
  Exprs exprs;
  for (const Column& column : columns) exprs.push_back(column.reference);
  return exprs;
}

PlanPtr Relation::trimmed() const {
  const auto same = [](const Attribute& given, const Column& wanted) {
    return given.id == wanted.attribute().id && given.name == wanted.name();
  };
  if (std::ranges::equal(plan->output, columns(), same)) return plan;
  NamedExprs kept;
  for (const Column& column : columns()) kept.push_back({column.attribute(), column.reference});
  return make_plan(Project{plan, std::move(kept)});
}

Relation make_relation(PlanPtr plan, Scope scope) {
  return {std::move(plan), std::make_shared<const Scope>(std::move(scope))};
}

Relation make_relation(const PlanPtr& plan) { return make_relation(plan, {new_columns(plan->output)}); }

PlanPtr extend(const PlanPtr& plan, const NamedExprs& more) {
  if (more.empty()) return plan;
  NamedExprs columns = pass_columns(plan->output);
  columns.insert(columns.end(), more.begin(), more.end());
  return make_plan(Project{plan, std::move(columns)});
}

PlanPtr with_appended_columns(const PlanPtr& input, NamedExprs columns) {
  const auto* below = input->as<Project>();
  const size_t kept = input->output.size();
  const auto is_kept = [](const NamedExpr& named, const Attribute& column) {
    return named.column.id == column.id;
  };
  const auto needs_only_its_input = [&](const NamedExpr& named) {
    return is_deterministic(named.expr) &&
           std::ranges::all_of(free_columns(named.expr), [&](const Attribute& read) {
             return std::ranges::contains(below->input->output, read.id, &Attribute::id);
           });
  };
  if (!below || columns.size() < kept ||
      !std::ranges::equal(std::span(columns).first(kept), input->output, is_kept) ||
      !std::ranges::all_of(std::span(columns).subspan(kept), needs_only_its_input))
    return make_plan(Project{input, std::move(columns)});
  for (size_t i = 0; i < kept; ++i) columns[i].expr = below->columns[i].expr;
  return make_plan(Project{below->input, std::move(columns)});
}

bool same_name(std::string_view left, std::string_view right, const SqlSettings& settings) {
  if (left.size() != right.size() || settings.case_sensitive) return left == right;
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
  };
  const auto* differing = std::ranges::mismatch(left, right, {}, lower, lower).in1;
  if (differing == left.end() || (*differing & 0x80) == 0) return differing == left.end();
  return icu::UnicodeString::fromUTF8(left).caseCompare(icu::UnicodeString::fromUTF8(right),
                                                        U_FOLD_CASE_DEFAULT) == 0;
}

bool is_qualified_by(const Column& column, std::span<const std::string> parts, const SqlSettings& settings) {
  if (parts.empty()) return true;
  if (!column.qualifier || column.qualifier->size() < parts.size()) return false;
  return std::ranges::equal(
      std::span(*column.qualifier).last(parts.size()), parts,
      [&](const std::string& left, const std::string& right) { return same_name(left, right, settings); });
}

NameMatch find_column(const Columns& columns, const NameParts& parts, const SqlSettings& settings) {
  for (size_t used = parts.size(); used > 0; --used) {
    std::vector<const Column*> found;
    for (const Column& column : columns) {
      if (same_name(column.name(), parts[used - 1], settings) &&
          is_qualified_by(column, std::span(parts).first(used - 1), settings) &&
          (found.empty() || found[0]->identity != column.identity))
        found.push_back(&column);
    }
    if (found.size() == 1) return {found[0], used};
    if (found.empty()) continue;
    const std::string names =
        str_join(found, ", ", [](const Column* column) { return quote_name(column->qualified_name()); });
    throw_analysis("AMBIGUOUS_REFERENCE", str_cat(quote_name(parts), " could mean any of [", names, "]."),
                   {{"name", quote_name(parts)}, {"referenceNames", '[' + names + ']'}});
  }
  return {};
}

std::string quote_name(std::span<const std::string> parts) {
  return str_join(parts, ".", [](const std::string& part) {
    const std::string quoted = quote_if_needed(part);
    return quoted == part ? '`' + part + '`' : quoted;
  });
}

void throw_analysis(std::string_view condition, std::string_view message, SparkError::Parameters parameters) {
  throw SparkError(ErrorKind::kAnalysis, condition, message, std::move(parameters));
}

namespace {
/// What the columns' names suggest about the CSV file that they came from.
std::string untidy_file_hint(const Columns& columns) {
  const std::string& name = columns[0].name();
  if (const size_t mark = name.find_first_of(";\t|"); columns.size() == 1 && mark != std::string::npos) {
    return str_cat(" If this is a CSV file, it looks `", name[mark] == '\t' ? "\\t" : name.substr(mark, 1),
                   "`-separated: set the option sep.");
  }
  if (name == "_c0") return " If this is a CSV file with a header, set the option header.";
  const bool alone = columns.size() == 1 ? name.contains(' ') : columns[1].name() == "_c1";
  return alone ? " If this is a CSV file, it looks as if it begins with a title line, which was taken for "
                 "the header."
               : "";
}
}  // namespace

void throw_unresolved_column(const NameParts& parts, const Columns& candidates) {
  constexpr size_t kMaxSuggestions = 5;
  const std::string wanted = quote_name(parts);
  const std::string message = str_cat("There is no column, field or parameter named ", wanted, '.');
  if (candidates.empty())
    throw_analysis("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", message, {{"objectName", wanted}});
  std::vector<std::pair<int32_t, std::string>> nearest;
  for (const Column& column : candidates) {
    std::string name =
        parts.size() > 1 ? quote_name(column.qualified_name()) : quote_name({&column.name(), 1});
    nearest.emplace_back(edit_distance(name, wanted), std::move(name));
  }
  std::ranges::stable_sort(nearest, {}, [](const auto& entry) { return entry.first; });
  nearest.resize(std::min(nearest.size(), kMaxSuggestions));
  const std::string proposal = str_join(nearest, ", ", [](const auto& entry) { return entry.second; });
  throw_analysis("UNRESOLVED_COLUMN.WITH_SUGGESTION",
                 str_cat(message, " The nearest are [", proposal, "].", untidy_file_hint(candidates)),
                 {{"objectName", wanted}, {"proposal", proposal}});
}
}  // namespace skiff
