#include "exec/engine.h"
#include "monitor/query_record.h"
#include "optimizer/estimates.h"
#include "plan/rewrite.h"
#include "plan/text.h"
#include "session/planning_watch.h"
#include "session/statement.h"

// The part of Statement that puts plans into words. The engine runs the optimized plan as it stands, so
// that is the physical plan too.
namespace skiff {
namespace {
constexpr std::string_view kPhysicalHeading = "== Physical Plan ==\n";
constexpr std::string_view kOptimizedHeading = "== Optimized Logical Plan ==\n";

std::string schema_line(const Plan& plan) {
  return str_join(plan.output, ", ", [](const Attribute& column) {
    return str_cat(column.name, ": ", ascii_lower(column.type.sql()));
  });
}

std::string with_estimates(const PlanPtr& root) {
  Estimator estimator;
  return to_text(root, [&](const Plan& plan) {
    const double rows = estimator.of(PlanPtr(root, &plan)).rows;
    return str_cat(", Statistics(rowCount=", static_cast<int64_t>(std::min(rows + 0.5, 9e18)), ')');
  });
}

/// An outline of numbered nodes, and then a paragraph on each. Inputs have the lower numbers.
class FormattedPlan {
 public:
  explicit FormattedPlan(const Plan& root) { add(root, 0); }
  std::string text() const { return str_cat(str_join(outline_, "", std::identity()), '\n', paragraphs_); }

 private:
  void add(const Plan& plan, size_t depth) {
    const size_t line = outline_.size();
    outline_.emplace_back();
    for_each_plan(plan, [&](const PlanPtr& input) { add(*input, depth + 1); });
    outline_[line] = str_cat(std::string(depth * 2, ' '), plan.kind(), " (", ++count_, ")\n");
    const std::string details = node_details(plan);
    const auto name_of = [](const Attribute& column) { return str_cat(column.name, '#', column.id); };
    paragraphs_ += str_cat("\n(", count_, ") ", plan.kind(), "\nOutput [", plan.output.size(), "]: [",
                           str_join(plan.output, ", ", name_of), "]\n",
                           details.empty() ? "" : str_cat("Arguments: ", details, '\n'));
  }

  std::vector<std::string> outline_;
  std::string paragraphs_;
  size_t count_ = 0;
};

std::string describe(const PlanPtr& parsed, const PlanPtr& analyzed, const PlanPtr& physical,
                     ExplainMode mode) {
  if (mode == ExplainMode::kFormatted) return str_cat(kPhysicalHeading, FormattedPlan(*physical).text());
  const std::string tree = to_text(physical);
  std::string before;
  if (mode == ExplainMode::kCodegen) {
    before = "Found 0 WholeStageCodegen subtrees.\n\n";
  } else if (mode == ExplainMode::kCost) {
    before = str_cat(kOptimizedHeading, with_estimates(physical), '\n');
  } else if (mode == ExplainMode::kExtended) {
    before = str_cat("== Parsed Logical Plan ==\n", to_text(parsed), "\n== Analyzed Logical Plan ==\n",
                     schema_line(*analyzed), '\n', to_text(analyzed), '\n', kOptimizedHeading, tree, '\n');
  }
  return str_cat(before, kPhysicalHeading, tree);
}
}  // namespace

std::string Statement::explain(const PlanPtr& unresolved, ExplainMode mode) {
  const PlanPtr analyzed = analyze(unresolved);
  std::string text;
  if (mode == ExplainMode::kAnalyze) {
    with_query(optimized(analyzed), [&](Query& query) {
      query.run([](const Batch&) {});
      text = str_cat(kPhysicalHeading, profile_text(query));
    });
  } else {
    const InterruptibleWalks walks = watch_planning(*this);
    text = describe(unresolved, analyzed, optimized(analyzed, false, Running::kNo), mode);
  }
  return record_->secrets().hide(text);
}
}  // namespace skiff
