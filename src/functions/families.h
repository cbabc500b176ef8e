#pragma once

// Each adds the scalar functions of the file that it is named after.
namespace skiff {
class FunctionRegistry;

void register_arithmetic(FunctionRegistry& registry);
void register_elementary(FunctionRegistry& registry);
void register_rounding(FunctionRegistry& registry);
void register_bits(FunctionRegistry& registry);
void register_choice(FunctionRegistry& registry);
void register_like(FunctionRegistry& registry);
void register_slicing(FunctionRegistry& registry);
void register_joining(FunctionRegistry& registry);
void register_letters(FunctionRegistry& registry);
void register_encodings(FunctionRegistry& registry);
void register_regex_functions(FunctionRegistry& registry);
void register_formatting(FunctionRegistry& registry);
void register_date_parts(FunctionRegistry& registry);
void register_date_arithmetic(FunctionRegistry& registry);
void register_datetime_conversions(FunctionRegistry& registry);
void register_datetime_construction(FunctionRegistry& registry);
void register_arrays(FunctionRegistry& registry);
void register_lookup(FunctionRegistry& registry);
void register_sets(FunctionRegistry& registry);
void register_maps(FunctionRegistry& registry);
void register_higher_order(FunctionRegistry& registry);
void register_json_conversions(FunctionRegistry& registry);
void register_json_extraction(FunctionRegistry& registry);
void register_row_hashes(FunctionRegistry& registry);
void register_random(FunctionRegistry& registry);
void register_query_context(FunctionRegistry& registry);
}  // namespace skiff
