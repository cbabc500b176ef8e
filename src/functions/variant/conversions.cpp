#include <charconv>

#include "casts/variant_cast.h"
#include "codecs/json/variants.h"
#include "functions/collection/rows.h"
#include "functions/variant/family.h"
#include "types/type_json.h"

// Into variants, and out of them.
namespace skiff {
namespace {
using enum TypeId;

void require_variant_argument(const CallSite& call) {
  if (!type_of(call, 0).is(kVariant) && !type_of(call, 0).is(kNull))
    throw_unexpected_type(call, 0, "VARIANT");
}

FunctionEntry parsing_json(std::string_view description, bool lenient) {
  return overloaded(description, 1, 1, [lenient](const CallSite& call) {
    if (!type_of(call, 0).is(kString) && !type_of(call, 0).is(kNull))
      throw_unexpected_type(call, 0, "STRING");
    const bool repeats = call.settings.flag("spark.sql.variant.allowDuplicateKeys");
    const OnBadRow on_bad_row = [lenient](std::span<const Value> values) {
      if (lenient) return;
      throw SparkError(ErrorKind::kSpark, "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
                       str_cat("This is not JSON, or has a key twice: ", values[0].bytes()));
    };
    const auto kernel = [repeats, on_bad_row](const KernelCall& batch) {
      JsonDocument document({.single_quotes = false, .non_numeric_numbers = false});
      VariantBuilder builder;
      return map_rows(
          batch,
          [&](std::string_view text) -> std::optional<std::string> {
            const JsonNode* root = document.parse(text);
            if (!root) return std::nullopt;
            const bool distinct = append_json_to_variant(*root, builder);
            std::string slot = builder.finish();
            return distinct || repeats ? std::optional(std::move(slot)) : std::nullopt;
          },
          on_bad_row);
    };
    return bind_scalar(call, {kString}, kVariant, kernel, kRaises | only_if(lenient, kNullable));
  });
}

/// Keys of objects and places in arrays.
using VariantPath = std::vector<std::variant<std::string, size_t>>;

VariantPath read_variant_path(std::string_view text) {
  const auto require = [whole = text](bool condition) {
    if (condition) return;
    throw SparkError(ErrorKind::kRuntime, "INVALID_VARIANT_GET_PATH",
                     str_cat("`", whole, "` is not a path such as `$.name['other name'][0]`."));
  };
  require(text.starts_with('$'));
  VariantPath path;
  for (text.remove_prefix(1); !text.empty();) {
    size_t end = 0;
    if (text[0] == '.') {
      end = std::min(text.find_first_of(".[", 1), text.size());
      require(end > 1);
      path.emplace_back(std::string(text.substr(1, end - 1)));
    } else if (text.starts_with("['") || text.starts_with("[\"")) {
      end = text.find(text[1], 2);
      require(end != std::string_view::npos && text.substr(end + 1).starts_with(']'));
      path.emplace_back(std::string(text.substr(2, end - 2)));
      end += 2;
    } else {
      size_t index = 0;
      const auto [after, error] = std::from_chars(text.begin() + 1, text.end(), index);
      require(text[0] == '[' && error == std::errc{} && after != text.end() && *after == ']');
      path.emplace_back(index);
      end = after + 1 - text.begin();
    }
    text.remove_prefix(end);
  }
  return path;
}

std::optional<Variant> follow_variant_path(std::optional<Variant> variant, const VariantPath& path) {
  for (auto step = path.begin(); variant && step != path.end(); ++step) {
    const auto* key = std::get_if<std::string>(&*step);
    if (variant->kind() != (key ? VariantKind::kObject : VariantKind::kArray)) return std::nullopt;
    if (!key && std::get<size_t>(*step) >= variant->size()) return std::nullopt;
    variant = key ? variant->find(*key) : variant->item(std::get<size_t>(*step));
  }
  return variant;
}

/// The analyzer has turned the type into its JSON form.
FunctionEntry getting_from_variant(std::string_view description, CastMode mode) {
  return overloaded(description, 2, 3, [mode](const CallSite& call) {
    const Type type = call.arguments.size() > 2
                          ? type_from_json(constant_argument(call, 2).bytes()).as_nullable()
                          : kVariant;
    require_variant_argument(call);
    if (!type_of(call, 1).is(kString) && !type_of(call, 1).is(kNull))
      throw_unexpected_type(call, 1, "STRING");
    if (!can_cast(kVariant, type, mode))
      throw_mismatch(call.name, "CAST_WITHOUT_SUGGESTION",
                     str_cat("a variant cannot be cast to ", type.sql()));
    const Conversion conversion{kVariant, type, mode, &TimeZone::named(call.settings.time_zone),
                                call.settings.now_micros};
    const auto get = [conversion](const Row& row, VectorBuilder& out) {
      thread_local std::pair<std::string, VariantPath> recent{"$", {}};
      if (recent.first != row[1].text())
        recent = {std::string(row[1].text()), read_variant_path(row[1].text())};
      const auto found = follow_variant_path(Variant(row[0].text()), recent.second);
      found ? append_from_variant(*found, conversion.to, conversion, out) : out.append_null();
    };
    return bind_rows(call, {kVariant, kString}, type, get, kNullable | kRaises);
  });
}

ScalarFunction bind_to_variant_object(const CallSite& call) {
  const Type& type = type_of(call, 0);
  if (!type.is_nested() || !suits_variant(type, true))
    throw_mismatch(call.name, "CAST_WITHOUT_SUGGESTION", str_cat("it makes no variant of ", type.sql()));
  ScalarFunction function = bind_scalar(
      call, {type}, kVariant, convert_packed({type, kVariant, CastMode::kAnsi, nullptr, 0}).kernel, kRaises);
  function.variant += type.sql();  // The names of the fields are part of the result.
  return function;
}

ScalarFunction bind_is_variant_null(const CallSite& call) {
  require_variant_argument(call);
  const auto test = [](const Row& row, VectorBuilder& out) {
    out.append_slot(
        static_cast<int8_t>(!row[0].is_null() && Variant(row[0].text()).kind() == VariantKind::kNull));
  };
  return bind_rows(call, {kVariant}, kBoolean, test, kNeverNull | kRaises);
}

ScalarFunction bind_is_valid_variant(const CallSite& call) {
  require_variant_argument(call);
  return bind_scalar(call, {kVariant}, kBoolean, lift([](std::string_view slot) {
                       try {
                         return !Variant(slot).json(TimeZone::utc()).empty();
                       } catch (const SparkError&) {
                         return false;
                       }
                     }));
}

/// Gives the array that the generator spreads.
ScalarFunction bind_variant_explode(const CallSite& call) {
  require_variant_argument(call);
  const auto spread = [](const Row& row, VectorBuilder& out) {
    const Variant variant(row[0].text());
    VectorBuilder& items = out.child();
    VariantBuilder builder;
    for (size_t i = 0, count = variant.kind() >= VariantKind::kArray ? variant.size() : 0; i < count; ++i) {
      items.child(0).append_slot(static_cast<int32_t>(i));
      variant.kind() == VariantKind::kObject ? items.child(1).append_string(variant.key(i))
                                             : items.child(1).append_null();
      builder.append(variant.item(i));
      items.child(2).append_string(builder.finish());
      items.close_row();
    }
    out.close_row();
  };
  const Type item = Type::structure({{"pos", kInt, false}, {"key", kString}, {"value", kVariant, false}});
  return bind_rows(call, {kVariant}, Type::array(item, false), spread, kRaises);
}
}  // namespace

void register_variant_functions(FunctionRegistry& registry) {
  registry.add({"parse_json"}, parsing_json("JSON text as a variant.", false));
  registry.add({"try_parse_json"}, parsing_json("As parse_json, but NULL for bad text.", true));
  registry.add({"variant_get"},
               getting_from_variant("The part of a variant at a path, cast to a type.", CastMode::kAnsi));
  registry.add({"try_variant_get"},
               getting_from_variant("As variant_get, but NULL if the cast fails.", CastMode::kTry));
  registry.add({"to_variant_object"},
               overloaded("A struct, map or array as a variant.", 1, 1, bind_to_variant_object));
  registry.add({"is_variant_null"},
               overloaded("Whether the variant holds JSON's null.", 1, 1, bind_is_variant_null));
  registry.add({"is_valid_variant"},
               overloaded("Whether the variant's bytes are well formed.", 1, 1, bind_is_valid_variant));
  FunctionEntry explode =
      overloaded("A row for each element or member of a variant.", 1, 1, bind_variant_explode);
  explode.parameters = {{"input"}};
  registry.add({"variant_explode", "variant_explode_outer"}, explode);
}
}  // namespace skiff
