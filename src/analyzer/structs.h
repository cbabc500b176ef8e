#pragma once
#include "analyzer/expression_resolver.h"

// Taking struct values apart and putting them together.
namespace skiff {
std::vector<Item> fields_of(const ExprPtr& value);
ExprPtr make_struct_call(const std::vector<Item>& fields, const SqlSettings& settings);
/// A struct of `fields` that is null where `original` is.
ExprPtr rebuild_struct(const ExprPtr& original, const std::vector<Item>& fields, const SqlSettings& settings);
/// The struct with the field at `path` set to `replacement`, or dropped if that is null.
ExprPtr update_field(const ExprPtr& value, std::span<const std::string> path, const ExprPtr& replacement,
                     const SqlSettings& settings);
}  // namespace skiff
