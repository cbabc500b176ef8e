#pragma once
#include "functions/function.h"

// Any aggregate function as two, so that a plan can put operators between them.
namespace skiff {
/// Takes the function's arguments and gives its state, as a struct.
AggregateFunction partial_phase(const AggregateFunction& function);
/// Takes such states, skipping nulls, and gives the function's result.
AggregateFunction final_phase(const AggregateFunction& function);
}  // namespace skiff
