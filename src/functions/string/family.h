#pragma once

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;

void register_encodings(FunctionRegistry& registry);
void register_formatting(FunctionRegistry& registry);
void register_joining(FunctionRegistry& registry);
void register_letters(FunctionRegistry& registry);
void register_like(FunctionRegistry& registry);
void register_regex_functions(FunctionRegistry& registry);
void register_slicing(FunctionRegistry& registry);
void register_to_char(FunctionRegistry& registry);
void register_charsets(FunctionRegistry& registry);
void register_masking(FunctionRegistry& registry);
void register_sentences(FunctionRegistry& registry);
}  // namespace skiff
