#pragma once
#include "sql/definitions.h"
#include "types/sql_settings.h"

namespace skiff {
/// Sets the fields that stand for settings from `overrides`.
void derive_from_overrides(SqlSettings& settings);
/// What a view or a function that is defined now keeps.
TextContext capture_context(const SqlSettings& settings);
/// The settings for the text of a view or a function: those it kept, with the clock and tuning of `current`.
SqlSettings settings_within(const TextContext& context, const std::string& collation, SqlSettings current);
}  // namespace skiff
