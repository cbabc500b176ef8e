#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "types/type.h"

// Geometries and geographies. A slot holds the SRID in 4 bytes, and then WKB in little-endian order.
namespace skiff {
/// The SRID of a type whose values each have their own.
constexpr int kAnySrid = -1;
constexpr int kDefaultGeographySrid = 4326;

inline bool is_spatial(const Type& type) { return type.is(TypeId::kGeometry) || type.is(TypeId::kGeography); }
/// Returns `srid`, or throws ST_INVALID_SRID_VALUE if a value of that kind cannot have it.
int checked_srid(TypeId id, int srid);
/// The name of the coordinate reference system, such as "OGC:CRS84", and the reverse.
std::string_view crs_name(int srid);
std::optional<int> srid_of_crs(std::string_view name);

/// The same shape in the given byte order. Throws WKB_PARSE_ERROR, as it does for a point of a geography that
/// is not on the globe.
std::string rewrite_wkb(std::string_view wkb, TypeId id, bool big_endian = false);
std::string spatial_slot(int32_t srid, std::string_view wkb);
int32_t srid_of_slot(std::string_view slot);
inline std::string_view wkb_of_slot(std::string_view slot) { return slot.substr(sizeof(int32_t)); }
}  // namespace skiff
