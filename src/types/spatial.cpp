#include "types/spatial.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "errors/spark_error.h"

namespace skiff {
namespace {
constexpr std::pair<int, std::string_view> kReferenceSystems[] = {
    {kAnySrid, "SRID:ANY"}, {0, "SRID:0"}, {3857, "EPSG:3857"}, {kDefaultGeographySrid, "OGC:CRS84"}};

class WkbRewriter {
 public:
  WkbRewriter(std::string_view wkb, bool geography, bool big_endian)
      : wkb_(wkb), geography_(geography), writes_big_(big_endian) {}

  std::string run() {
    copy_shape(0, 0);
    return std::move(out_);
  }

 private:
  enum Shape : uint8_t { kPoint = 1, kLine, kPolygon, kPoints, kLines, kPolygons, kCollection };
  static constexpr int kMaxDepth = 1000;

  void require(bool condition, std::string_view problem) const {
    if (condition) return;
    throw SparkError(ErrorKind::kIllegalArgument, "WKB_PARSE_ERROR",
                     str_cat("The WKB is not valid near byte ", next_, ": ", problem, '.'));
  }

  template <class Bits>
  Bits copy() {
    require(wkb_.size() - next_ >= sizeof(Bits), "it ends too soon");
    Bits bits = 0;
    std::memcpy(&bits, wkb_.data() + next_, sizeof(bits));
    next_ += sizeof(bits);
    if (reads_big_) bits = std::byteswap(bits);
    const Bits written = writes_big_ ? std::byteswap(bits) : bits;
    out_.append(reinterpret_cast<const char*>(&written), sizeof(written));
    return bits;
  }

  std::array<double, 2> copy_point(int coordinates, bool may_be_empty) {
    std::array<double, 4> point{};
    for (int i = 0; i < coordinates; ++i) {
      point[i] = std::bit_cast<double>(copy<uint64_t>());
      require(std::isfinite(point[i]) || (may_be_empty && std::isnan(point[i])),
              "a coordinate is not finite");
    }
    const bool off_globe = std::abs(point[0]) > 180 || std::abs(point[1]) > 90;
    require(!geography_ || !off_globe, "a longitude or latitude is out of range");
    return {point[0], point[1]};
  }

  void copy_line(int coordinates, bool ring) {
    const auto count = copy<uint32_t>();
    require(ring ? count >= 4 : count != 1, "a line has too few points");
    std::array<double, 2> first{};
    std::array<double, 2> last{};
    for (uint32_t i = 0; i < count; ++i) {
      last = copy_point(coordinates, false);
      if (i == 0) first = last;
    }
    require(!ring || first == last, "a ring is not closed");
  }

  /// `parent` is the code of the shape that holds it, or 0. The thousands of a code tell its dimensions.
  void copy_shape(uint32_t parent, int depth) {
    require(depth < kMaxDepth, "it is nested more than 1,000 deep");
    const auto order = copy<uint8_t>();
    require(order <= 1, "its byte order is unknown");
    reads_big_ = order == 0;
    out_.back() = writes_big_ ? 0 : 1;
    const auto code = copy<uint32_t>();
    const uint32_t shape = code % 1000;
    require(code < 4000 && shape >= kPoint && shape <= kCollection, "its kind of shape is unknown");
    require(parent == 0 || (parent % 1000 == kCollection ? code / 1000 == parent / 1000 : code + 3 == parent),
            "a part does not suit its collection");
    const int coordinates = 2 + std::popcount(code / 1000);
    if (shape == kPoint) {
      copy_point(coordinates, true);
    } else if (shape == kLine) {
      copy_line(coordinates, false);
    } else {
      for (auto left = copy<uint32_t>(); left > 0; --left)
        shape == kPolygon ? copy_line(coordinates, true) : copy_shape(code, depth + 1);
    }
  }

  std::string_view wkb_;
  bool geography_;
  bool writes_big_;
  bool reads_big_ = false;
  size_t next_ = 0;
  std::string out_;
};
}  // namespace

int checked_srid(TypeId id, int srid) {
  if (id == TypeId::kGeography ? srid == kDefaultGeographySrid : srid >= 0 && !crs_name(srid).empty())
    return srid;
  throw SparkError(
      ErrorKind::kIllegalArgument, "ST_INVALID_SRID_VALUE",
      str_cat("The SRID ", srid, " is not supported: a geography has 4326, and a geometry 0, 3857 or 4326."),
      {{"srid", str_cat(srid)}});
}

std::string_view crs_name(int srid) {
  for (const auto& [known, name] : kReferenceSystems) {
    if (known == srid) return name;
  }
  return {};
}

std::optional<int> srid_of_crs(std::string_view name) {
  for (const auto& [srid, known] : kReferenceSystems) {
    if (known == name) return srid;
  }
  return std::nullopt;
}

std::string rewrite_wkb(std::string_view wkb, TypeId id, bool big_endian) {
  return WkbRewriter(wkb, id == TypeId::kGeography, big_endian).run();
}

std::string spatial_slot(int32_t srid, std::string_view wkb) {
  return std::string(reinterpret_cast<const char*>(&srid), sizeof(srid)).append(wkb);
}

int32_t srid_of_slot(std::string_view slot) {
  int32_t srid = 0;
  slot.copy(reinterpret_cast<char*>(&srid), sizeof(srid));
  return srid;
}
}  // namespace skiff
