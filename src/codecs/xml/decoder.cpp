#include "codecs/xml/decoder.h"

#include <algorithm>

#include "codecs/bad_records.h"
#include "codecs/json/scalars.h"
#include "codecs/scalar_text.h"
#include "codecs/xml/document.h"
#include "errors/str_cat.h"
#include "types/variant_builder.h"

namespace skiff {
namespace {
using enum TypeId;

struct StringWriter final : pugi::xml_writer {
  void write(const void* data, size_t size) override { text.append(static_cast<const char*>(data), size); }
  void print(pugi::xml_node node) {
    node.print(*this, "", pugi::format_raw | pugi::format_no_empty_element_tags);
  }

  std::string text;
};

void append_xml_to_variant(const XmlMember& member, const XmlOptions& options, VariantBuilder& out) {
  if (!has_structure(member, options)) {
    if (member.text.empty() || member.text == options.null_value) return out.append_null();
    return out.append_scalar(guess_scalar(member.text, options));
  }
  std::vector<XmlMember> members = members_of(member.element, options);
  std::ranges::stable_sort(members, {}, &XmlMember::name);
  const VariantBuilder::Open object = out.open();
  for (size_t first = 0, end = 0; first < members.size(); first = end) {
    while (end < members.size() && members[end].name == members[first].name) ++end;
    out.start_member(members[first].name);
    const VariantBuilder::Open array = out.open();
    for (size_t i = first; i < end; ++i) {
      if (end - first > 1) out.start_element();
      append_xml_to_variant(members[i], options, out);
    }
    if (end - first > 1) out.close_array(array);
  }
  out.close_object(object);
}

/// The reverse of `append_binary`.
bool append_styled_bytes(std::string_view text, BinaryStyle style, VectorBuilder& out) {
  using enum BinaryStyle;
  if (style == kBase64) return append_base64_bytes(text, out);
  if ((style == kBasic || style == kHexDiscrete) && text.starts_with('[') && text.ends_with(']'))
    text = text.substr(1, text.size() - 2);
  std::string bytes(style == kUtf8 ? text : "");
  while (style != kUtf8 && !text.empty()) {
    const std::string_view digits = text.substr(0, style == kHex ? 2 : text.find_first_of(", "));
    int value = 0;
    if (digits.empty() || (style == kHex && digits.size() < 2) ||
        std::from_chars(digits.begin(), digits.end(), value, style == kBasic ? 10 : 16).ptr != digits.end())
      return false;
    bytes += static_cast<char>(value);
    text.remove_prefix(std::min(text.find_first_not_of(", ", digits.size()), text.size()));
  }
  out.append_string(bytes);
  return true;
}

/// The reading of one record, which stops at the first value that does not fit.
class XmlReading {
 public:
  explicit XmlReading(const XmlOptions& options) : options_(options) {}

  bool is_good() const { return good_; }

  /// Appends a row to each field but `skipped`.
  void read_fields(pugi::xml_node element, const Schema& fields, std::optional<size_t> skipped,
                   VectorBuilder& out) {
    const std::vector<XmlMember> members = members_of(element, options_);
    std::vector<size_t> owners;
    std::vector<size_t> last_members(fields.size());
    for (const XmlMember& member : members) {
      const size_t owner = find_owner(member, fields);
      if (owner < fields.size()) last_members[owner] = owners.size();
      owners.push_back(owner == skipped ? fields.size() : owner);
    }
    std::vector<bool> filled(fields.size());
    for (size_t i = 0; good_ && i < members.size(); ++i) {
      const size_t owner = owners[i];
      if (owner == fields.size()) continue;
      const Type& type = fields[owner].type;
      if (type.is(kArray)) {
        filled[owner] = read(members[i], type.fields()[0].type, out.child(owner).child()) || filled[owner];
      } else if (last_members[owner] == i) {
        filled[owner] = read(members[i], type, out.child(owner));
      }
    }
    for (size_t i = 0; i < fields.size(); ++i) {
      if (!filled[i] && i != skipped) out.child(i).append_null();
      if (filled[i] && fields[i].type.is(kArray)) out.child(i).close_row();
    }
  }

  /// Appends one row, or none if the result is false.
  bool read(const XmlMember& member, const Type& type, VectorBuilder& out) {
    if (type.is(kVariant)) {
      VariantBuilder variant;
      append_xml_to_variant(member, options_, variant);
      out.append_string(variant.finish());
      return true;
    }
    const bool was_checked = checked_;
    const bool appended = type.is_nested() ? !member.element.empty() && fits(member.element, type) &&
                                                 read_nested(member.element, type, out)
                                           : read_scalar(member, type, out);
    checked_ = was_checked;
    good_ = good_ && appended;
    return appended;
  }

 private:
  /// The place of the member's field, or the number of fields.
  size_t find_owner(const XmlMember& member, const Schema& fields) const {
    auto found = std::ranges::find(fields, member.name, &Field::name);
    if (found == fields.end() && !options_.case_sensitive)
      found = std::ranges::find(fields, ascii_lower(member.name),
                                [](const Field& field) { return ascii_lower(field.name); });
    if (found == fields.end() && !member.element.empty())
      found = std::ranges::find(fields, options_.wildcard_column, &Field::name);
    return found - fields.begin();
  }

  /// A builder cannot take a row back, so a nested value is first read aside. What is nested in it then fits.
  bool fits(pugi::xml_node element, const Type& type) {
    if (std::exchange(checked_, true)) return true;
    VectorBuilder discarded(type);
    read_nested(element, type, discarded);
    return good_;
  }

  bool read_nested(pugi::xml_node element, const Type& type, VectorBuilder& out) {
    if (type.is(kStruct)) {
      read_fields(element, type.fields(), std::nullopt, out);
    } else {
      const bool map = type.is(kMap);
      for (const XmlMember& member : members_of(element, options_)) {
        if (!read(member, type.fields().back().type, map ? out.child().child(1) : out.child())) break;
        if (!map) continue;
        out.child().child(0).append_string(member.name);
        out.child().close_row();
      }
    }
    out.close_row();
    return true;
  }

  bool read_scalar(const XmlMember& member, const Type& type, VectorBuilder& out) const {
    std::string text = member.text;
    if (!member.is_plain) {
      if (!type.is(kString)) return false;
      StringWriter writer;
      for (const pugi::xml_node child : member.element.children()) writer.print(child);
      text = std::move(writer.text);
    }
    if (text == options_.null_value || (text.empty() && !type.is(kString))) {
      out.append_null();
      return true;
    }
    if (type.is(kBoolean) && (text == "1" || text == "0")) text = text == "1" ? "true" : "false";
    if (type.is(kBinary)) return append_styled_bytes(text, options_.binary_style, out);
    if (type.is_numeric()) std::erase(text, ',');
    return append_scalar_text(text, type, options_, out);
  }

  const XmlOptions& options_;
  bool good_ = true;
  bool checked_ = false;
};
}  // namespace

XmlDecoder::XmlDecoder(Type type, XmlOptions options)
    : type_(std::move(type)),
      options_(std::move(options)),
      corrupt_column_(find_corrupt_column(type_, options_)) {}

bool XmlDecoder::decode(std::string_view record, VectorBuilder& out) const {
  pugi::xml_document document;
  const pugi::xml_node root = parse_xml(record, document);
  XmlReading reading(options_);
  if (type_.is(kStruct)) reading.read_fields(root, type_.fields(), corrupt_column_, out);
  const bool good = !root.empty() && reading.is_good();
  if (!good && options_.fail_fast) throw_malformed_record("XML", record);
  if (corrupt_column_)
    good ? out.child(*corrupt_column_).append_null() : out.child(*corrupt_column_).append_string(record);
  if (type_.is(kStruct)) {
    out.close_row();
  } else if (good) {
    reading.read(members_of(document, options_).front(), type_, out);
  } else {
    out.append_null();
  }
  return good;
}
}  // namespace skiff
