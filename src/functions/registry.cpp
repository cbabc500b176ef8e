#include "functions/registry.h"

#include "functions/added.h"
#include "functions/avro/family.h"
#include "functions/collation/family.h"
#include "functions/collection/family.h"
#include "functions/context/family.h"
#include "functions/crypto/family.h"
#include "functions/csv/family.h"
#include "functions/datetime/family.h"
#include "functions/datetime/times.h"
#include "functions/hash/family.h"
#include "functions/json/family.h"
#include "functions/math/family.h"
#include "functions/pandas/family.h"
#include "functions/scalar.h"
#include "functions/sketch/family.h"
#include "functions/spatial/family.h"
#include "functions/string/family.h"
#include "functions/url/family.h"
#include "functions/variant/family.h"
#include "functions/xml/family.h"

namespace skiff {
namespace {
constexpr void (*kFamilies[])(FunctionRegistry&) = {
    register_aggregate_functions,
    register_window_functions,
    register_arithmetic,
    register_elementary,
    register_rounding,
    register_bits,
    register_choice,
    register_like,
    register_slicing,
    register_joining,
    register_letters,
    register_encodings,
    register_regex_functions,
    register_formatting,
    register_date_parts,
    register_date_arithmetic,
    register_datetime_conversions,
    register_datetime_construction,
    register_arrays,
    register_lookup,
    register_sets,
    register_maps,
    register_higher_order,
    register_times,
    register_collation_functions,
    register_variant_functions,
    register_variant_schemas,
    register_spatial_functions,
    register_csv_functions,
    register_xml_functions,
    register_xpath,
    register_avro_functions,
    register_json_conversions,
    register_json_extraction,
    register_to_char,
    register_charsets,
    register_masking,
    register_sentences,
    register_aes,
    register_digests,
    register_url_functions,
    register_bitmaps,
    register_count_min,
    register_hll_functions,
    register_theta_functions,
    register_kll_functions,
    register_top_k_functions,
    register_float_vectors,
    register_time_buckets,
    register_pandas_functions,
    register_row_hashes,
    register_random,
    register_query_context,
};

FunctionRegistry& the_registry() {
  static FunctionRegistry registry = [] {
    FunctionRegistry built;
    for (const auto add_family : kFamilies) add_family(built);
    return built;
  }();
  return registry;
}
}  // namespace

const FunctionRegistry& FunctionRegistry::builtin() { return the_registry(); }

void add_function_at_start(std::string_view name, const FunctionEntry& entry) {
  the_registry().add({name}, entry);
}

void FunctionRegistry::add(std::initializer_list<std::string_view> names, const FunctionEntry& entry) {
  FunctionEntry named = entry;
  if (auto* binder = std::get_if<ScalarBinder>(&named.binder)) {
    *binder = [bind = std::move(*binder), name = *names.begin()](const CallSite& call) {
      ScalarFunction function = bind(call);
      if (function.name.empty()) function.name = name;
      return function;
    };
  }
  for (const std::string_view name : names) SKIFF_CHECK(entries_.emplace(name, named).second);
}

const FunctionEntry* FunctionRegistry::find(std::string_view name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() ? nullptr : &found->second;
}

void throw_unexpected_type(const CallSite& call, size_t index, std::string_view wanted) {
  throw_mismatch(
      call.name, "UNEXPECTED_INPUT_TYPE",
      str_cat("argument ", index + 1, " must be \"", wanted, "\", not \"", type_of(call, index).sql(), '"'));
}

const Value& constant_argument(const CallSite& call, size_t index) {
  const std::optional<Value>& constant = call.arguments[index].constant;
  if (!constant)
    throw_mismatch(call.name, "NON_FOLDABLE_INPUT", str_cat("argument ", index + 1, " must be a constant"));
  return *constant;
}
}  // namespace skiff
