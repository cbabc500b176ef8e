#include "codecs/json/inference.h"
#include "functions/aggregate/group_state.h"
#include "functions/variant/family.h"
#include "types/type_json.h"
#include "types/variant.h"

// The types of what variants hold.
namespace skiff {
namespace {
using enum TypeId;

/// No value of Spark's is a UUID, so a type that no variant holds stands for one.
constexpr TypeId kUuidStandIn = kCalendarInterval;

Type type_within(const Variant& variant) {
  if (variant.kind() == VariantKind::kUuid) return kUuidStandIn;
  if (variant.kind() < VariantKind::kArray) return variant.scalar().type();
  const bool object = variant.kind() == VariantKind::kObject;
  Type element;
  Schema fields;
  for (size_t i = 0, count = variant.size(); i < count; ++i) {
    const Type type = type_within(variant.item(i));
    if (object) {
      fields.push_back({std::string(variant.key(i)), type});
    } else {
      element = merge_json_types(element, type, kVariant);
    }
  }
  std::ranges::sort(fields, {}, &Field::name);
  return object ? Type::structure(std::move(fields)) : Type::array(element);
}

std::string variant_schema_text(const Type& type) {
  if (type.is(kArray)) return str_cat("ARRAY<", variant_schema_text(type.element()), '>');
  if (!type.is(kStruct)) return type.is(kUuidStandIn) ? "UUID" : type.sql();
  const auto field_text = [](const Field& field) {
    return str_cat(quote_if_needed(field.name), ": ", variant_schema_text(field.type));
  };
  return str_cat("OBJECT<", str_join(type.fields(), ", ", field_text), '>');
}

class MergedVariantType final : public GroupState {
 public:
  void add(const Row& row) override { take(type_within(Variant(row[0].text()))); }
  std::string save() override { return type_to_json(type_); }
  void merge(std::string_view saved) override { take(type_from_json(saved)); }
  void finish(VectorBuilder& out) override { out.append_string(variant_schema_text(type_)); }
  size_t bytes() const override { return sizeof(*this) + (type_.fields().size() * sizeof(Field)); }

 private:
  void take(const Type& type) { type_ = merge_json_types(type_, type, kVariant); }

  Type type_;
};

void require_one_variant(const CallSite& call) {
  if (!type_of(call, 0).is(kVariant) && !type_of(call, 0).is(kNull))
    throw_unexpected_type(call, 0, "VARIANT");
}

ScalarFunction bind_schema_of_variant(const CallSite& call) {
  require_one_variant(call);
  return bind_scalar(
      call, {kVariant}, kString,
      lift([](std::string_view slot) { return variant_schema_text(type_within(Variant(slot))); }), kRaises);
}

AggregateFunction bind_schema_of_variant_agg(const CallSite& call) {
  require_one_variant(call);
  return aggregate_from({"schema_of_variant_agg", {kVariant}, kString, false}, MergedVariantType());
}
}  // namespace

void register_variant_schemas(FunctionRegistry& registry) {
  registry.add({"schema_of_variant"},
               overloaded("The type of what a variant holds.", 1, 1, bind_schema_of_variant));
  registry.add({"schema_of_variant_agg"}, {1, 1, "The type that holds every variant of the group.",
                                           AggregateBinder(bind_schema_of_variant_agg)});
}
}  // namespace skiff
