#pragma once
#include "analyzer/analysis.h"
#include "plan/unresolved_file_reads.h"

// What a query may ask of files beyond their columns.
namespace skiff {
/// The node itself, unless its own expressions ask where a row was read from. Only then are those columns
/// carried up from the scans, so that no other plan pays for them.
PlanPtr with_file_facts_in_reach(const PlanPtr& plan);
Relation resolve(const UnresolvedFileFacts& node, Analysis& analysis);
Relation resolve(const UnresolvedTableWithOptions& node, Analysis& analysis);
}  // namespace skiff
