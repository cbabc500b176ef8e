#include "analyzer/default_arguments.h"

#include <vector>

#include "errors/str_cat.h"

namespace skiff {
namespace {
struct Defaults {
  std::string_view
      functions;  ///< With spaces between. A name may end in `_*` for its double and integer forms.
  size_t first;   ///< The place of the first argument that may be left out, from 0.
  std::vector<std::string_view> texts;
};

const std::vector<Defaults>& all_defaults() {
  static const std::vector<Defaults> kDefaults = {
      {"substring substr", 2, {"2147483647"}},
      {"round bround", 1, {"0"}},
      {"split", 2, {"-1"}},
      {"lpad rpad", 2, {" "}},
      {"locate position regexp_extract regexp_extract_all percentile", 2, {"1"}},
      {"overlay", 3, {"-1"}},
      {"replace", 2, {""}},
      {"regexp_replace", 3, {"1"}},
      {"regexp_instr", 2, {"0"}},
      {"sort_array", 1, {"true"}},
      {"months_between", 2, {"true"}},
      {"from_unixtime to_unix_timestamp", 1, {"yyyy-MM-dd HH:mm:ss"}},
      {"unix_timestamp", 0, {"current_timestamp()", "yyyy-MM-dd HH:mm:ss"}},
      {"str_to_map", 1, {",", ":"}},
      {"lag lead", 1, {"1", "NULL"}},
      {"ntile", 0, {"1"}},
      {"current_time", 0, {"6"}},
      {"st_geomfromwkb", 1, {"0"}},
      {"st_asbinary", 1, {"NDR"}},
      {"mask", 1, {"X", "x", "n", "NULL"}},
      {"sentences", 1, {"", ""}},
      {"aes_encrypt", 2, {"GCM", "DEFAULT", "", ""}},
      {"aes_decrypt try_aes_decrypt", 2, {"GCM", "DEFAULT", ""}},
      {"make_interval try_make_interval", 0, {"0", "0", "0", "0", "0", "0", "0.000000"}},
      {"make_dt_interval", 0, {"0", "0", "0", "0.000000"}},
      {"make_ym_interval", 0, {"0", "0"}},
      {"percentile_approx approx_percentile", 2, {"10000"}},
      {"listagg string_agg", 1, {"NULL"}},
      {"vector_norm vector_normalize", 1, {"2.0"}},
      {"approx_top_k", 1, {"5", "10000"}},
      {"approx_top_k_accumulate", 1, {"10000"}},
      {"approx_top_k_combine", 1, {"-1"}},
      {"approx_top_k_estimate", 1, {"5"}},
      {"hll_sketch_agg theta_sketch_agg theta_union_agg", 1, {"12"}},
      {"hll_union_agg", 1, {"false"}},
      {"hll_union", 2, {"false"}},
      {"theta_union", 2, {"12"}},
      {"tuple_sketch_agg_* tuple_union_* tuple_union_theta_*", 2, {"12", "sum"}},
      {"tuple_union_agg_*", 1, {"12", "sum"}},
      {"tuple_intersection_agg_* tuple_sketch_summary_*", 1, {"sum"}},
      {"tuple_intersection_* tuple_intersection_theta_*", 2, {"sum"}},
  };
  return kDefaults;
}
}  // namespace

std::string spell_default_arguments(std::string_view function, size_t given) {
  const bool typed = function.ends_with("_double") || function.ends_with("_integer");
  const std::string word =
      typed ? str_cat(' ', function.substr(0, function.rfind('_')), "_* ") : str_cat(' ', function, ' ');
  std::string text;
  for (const Defaults& defaults : all_defaults()) {
    if (given < defaults.first || !str_cat(' ', defaults.functions, ' ').contains(word)) continue;
    for (size_t i = given; i < defaults.first + defaults.texts.size(); ++i)
      text += str_cat(i > 0 ? ", " : "", defaults.texts[i - defaults.first]);
  }
  return text;
}
}  // namespace skiff
