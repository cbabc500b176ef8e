#pragma once
#include <memory>

#include "eval/frame.h"

// The nodes that compute an operand only on the rows that need it.
namespace skiff {
/// AND is decided by a false term, OR by a true one.
std::unique_ptr<EvalNode> make_junction_node(EvalNodes terms, bool deciding_value);
/// `results` has one more item than `conditions`.
std::unique_ptr<EvalNode> make_case_node(EvalNodes conditions, EvalNodes results);
std::unique_ptr<EvalNode> make_coalesce_node(EvalNodes choices);
}  // namespace skiff
