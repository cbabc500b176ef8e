#include "casts/conversion.h"
#include "errors/str_cat.h"
#include "types/binary_text.h"
#include "types/decimal.h"
#include "types/real_text.h"
#include "types/value_text.h"
#include "types/variant.h"
#include "vector/builder.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// Spells the rows of flat vectors.
class RowPrinter {
 public:
  enum class Style : uint8_t { kCast, kLegacyCast, kShow };

  RowPrinter(Style style, const TimeZone& zone, BinaryStyle binary_style = {})
      : style_(style), zone_(&zone), binary_style_(binary_style) {}

  VectorPtr print_all(const Vector& vector) const {
    VectorBuilder result(TypeId::kString, vector.size);
    std::string text;
    for (RowIndex row = 0; row < vector.size; ++row) {
      if (vector.is_null(row) && style_ != Style::kShow) {
        result.append_null();
        continue;
      }
      text.clear();
      print(vector, row, text);
      result.append_string(text);
    }
    return result.finish();
  }

 private:
  void print(const Vector& vector, RowIndex row, std::string& out) const {
    if (vector.is_null(row)) {
      out += style_ == Style::kShow ? "NULL" : "null";
    } else if (vector.physical == Physical::kStruct) {
      out += '{';
      print_fields(vector, row, ", ", out);
      out += '}';
    } else if (vector.physical == Physical::kList) {
      print_list(vector, row, out);
    } else if (vector.physical == Physical::kString) {
      print_bytes(vector.type, vector.data<StringView>()[row].view(), out);
    } else if (vector.physical == Physical::kFloat) {
      out += format_real(vector.data<float>()[row]);
    } else if (vector.physical == Physical::kDouble) {
      out += format_real(vector.data<double>()[row]);
    } else {
      const Int128 slot =
          dispatch_integer(vector.physical, [&]<class T>() -> Int128 { return vector.data<T>()[row]; });
      const bool scientific = style_ == Style::kLegacyCast && vector.type.is(TypeId::kDecimal);
      out += scientific ? format_decimal_scientific(slot, vector.type.scale())
                        : format_integer_slot(slot, vector.type, *zone_);
    }
  }

  void print_fields(const Vector& vector, RowIndex row, std::string_view separator, std::string& out) const {
    for (size_t i = 0; i < vector.children.size(); ++i) {
      if (i > 0) out += separator;
      print(*vector.children[i], row, out);
    }
  }

  void print_list(const Vector& vector, RowIndex row, std::string& out) const {
    const bool map = vector.type.is(TypeId::kMap);
    const ListRange range = vector.data<ListRange>()[row];
    out += map ? '{' : '[';
    for (RowIndex i = 0; i < range.size; ++i) {
      if (i > 0) out += ", ";
      if (map) {
        print_fields(*vector.children[0], range.offset + i, " -> ", out);
      } else {
        print(*vector.children[0], range.offset + i, out);
      }
    }
    out += map ? '}' : ']';
  }

  void print_bytes(const Type& type, std::string_view bytes, std::string& out) const {
    if (type.is(TypeId::kVariant)) return Variant(bytes).append_json(out, *zone_);
    if (style_ != Style::kShow || type.is(TypeId::kString)) {
      out += bytes;
      return;
    }
    append_binary(out, bytes, binary_style_);
  }

  Style style_;
  const TimeZone* zone_;
  BinaryStyle binary_style_;
};
}  // namespace

CastKernel convert_to_string(const Conversion& conversion) {
  if (conversion.from.is_integral())
    return Conversion::total(lift([](int64_t value) { return std::to_string(value); }));
  const RowPrinter printer(
      conversion.mode == CastMode::kLegacy ? RowPrinter::Style::kLegacyCast : RowPrinter::Style::kCast,
      *conversion.zone);
  return Conversion::total(
      [printer](const KernelCall& call) { return printer.print_all(*call.arguments[0]); });
}

VectorPtr to_pretty_strings(const VectorPtr& vector, const SqlSettings& settings) {
  return RowPrinter(RowPrinter::Style::kShow, TimeZone::named(settings.time_zone), binary_style(settings))
      .print_all(*flatten(vector));
}
}  // namespace skiff
