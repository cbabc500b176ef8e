#pragma once
#include "session/statement.h"

// Data sources that are written in Python.
namespace skiff {
/// Null if no such source is registered. Asks it for the schema unless one is given.
PlanPtr scan_python_source(const Statement& statement, const FileRead& read);
/// Asks the sources in an analyzed plan for their partitions, and puts the reading of those in their place.
PlanPtr plan_python_reads(const Statement& statement, const PlanPtr& plan);
/// False if no such source is registered.
bool write_python_source(Statement& statement, const PlanPtr& rows, const FileWrite& target);
}  // namespace skiff
