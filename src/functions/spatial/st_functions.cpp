#include "functions/scalar.h"
#include "functions/spatial/family.h"
#include "types/spatial.h"

namespace skiff {
namespace {
using enum TypeId;

Type spatial_argument(const CallSite& call) {
  const Type& type = type_of(call, 0);
  if (type.is(kNull)) return Type::spatial(kGeography, kAnySrid);
  if (!is_spatial(type)) throw_unexpected_type(call, 0, "GEOGRAPHY or GEOMETRY");
  return type;
}

/// The type for an SRID in the second argument: that SRID's if it is a constant, else that of any.
Type type_for_srid(const CallSite& call, TypeId id) {
  const std::optional<Value> srid = constant_as(call, 1, kInt);
  return Type::spatial(id, srid ? checked_srid(id, static_cast<int>(srid->as_long())) : kAnySrid);
}

FunctionEntry from_wkb(std::string_view description, TypeId id) {
  return overloaded(description, 1, id == kGeometry ? 2 : 1, [id](const CallSite& call) {
    const int by_default = id == kGeometry ? 0 : kDefaultGeographySrid;
    const auto read = [id](std::string_view wkb, int32_t srid) {
      return spatial_slot(checked_srid(id, srid), rewrite_wkb(wkb, id));
    };
    return bind_scalar(call, {kBinary, kInt},
                       call.arguments.size() > 1 ? type_for_srid(call, id) : Type::spatial(id, by_default),
                       with_defaults(lift(read), 2, {Value::of_int(by_default)}), kRaises);
  });
}

std::string spatial_as_binary(std::string_view slot, std::string_view order) {
  const std::string name = ascii_lower(order);
  if (name == "ndr") return std::string(wkb_of_slot(slot));
  if (name == "xdr") return rewrite_wkb(wkb_of_slot(slot), kGeometry, true);
  throw SparkError(ErrorKind::kIllegalArgument, "ST_INVALID_ENDIANNESS_VALUE",
                   str_cat("The byte order is 'NDR' or 'XDR', not '", order, "'."));
}

ScalarFunction bind_set_srid(const CallSite& call) {
  const Type type = spatial_argument(call);
  const auto set = [id = type.id()](std::string_view slot, int32_t srid) {
    return spatial_slot(checked_srid(id, srid), wkb_of_slot(slot));
  };
  return bind_scalar(call, {type, kInt}, type_for_srid(call, type.id()), lift(set), kRaises);
}
}  // namespace

void register_spatial_functions(FunctionRegistry& registry) {
  registry.add({"st_geomfromwkb"}, from_wkb("A geometry, from WKB and an SRID.", kGeometry));
  registry.add({"st_geogfromwkb"}, from_wkb("A geography, from WKB.", kGeography));
  registry.add({"st_setsrid"}, overloaded("The spatial value under another SRID.", 2, 2, bind_set_srid));
  registry.add({"st_srid"}, overloaded("The SRID of a spatial value.", 1, 1, [](const CallSite& call) {
                 return bind_scalar(call, {spatial_argument(call)}, kInt, lift(srid_of_slot));
               }));
  registry.add(
      {"st_asbinary"}, overloaded("A spatial value as WKB, in a byte order.", 1, 2, [](const CallSite& call) {
        return bind_scalar(call, {spatial_argument(call), kString}, kBinary,
                           with_defaults(lift(spatial_as_binary), 2, {Value::of_string("NDR")}), kRaises);
      }));
}
}  // namespace skiff
