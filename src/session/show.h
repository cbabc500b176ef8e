#pragma once
#include <string>
#include <vector>

#include "session/statement.h"

namespace skiff {
using TextRows = std::vector<std::vector<std::string>>;

/// Adds each row's cells as `show` spells them.
void append_text_rows(TextRows& rows, const Batch& batch, const SqlSettings& settings);

enum class ShowLayout : uint8_t { kTable, kVertical, kHtml };

/// What `df.show()` prints for an unresolved plan. Cells are cut to `truncate` characters if that is
/// positive.
std::string show(Statement& statement, const PlanPtr& plan, int32_t max_rows, int32_t truncate,
                 ShowLayout layout);
}  // namespace skiff
