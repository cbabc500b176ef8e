#include "codecs/xml/encoder.h"

#include <algorithm>

#include "codecs/byte_masks.h"
#include "codecs/scalar_text.h"
#include "errors/spark_error.h"
#include "types/binary_text.h"
#include "types/variant.h"

namespace skiff {
namespace {
using enum TypeId;

/// A variant's objects as structs, and its arrays as arrays, of values that each have their own type.
Value unpacked_variant(const Variant& variant) {
  if (variant.kind() < VariantKind::kArray) return variant.scalar();
  const bool object = variant.kind() == VariantKind::kObject;
  std::vector<Value> items;
  Schema fields;
  for (size_t i = 0, count = variant.size(); i < count; ++i) {
    items.push_back(unpacked_variant(variant.item(i)));
    if (object) fields.push_back({std::string(variant.key(i)), kVariant});
  }
  return Value::of_items(object ? Type::structure(std::move(fields)) : Type::array(kVariant),
                         std::move(items));
}

class XmlWriting {
 public:
  XmlWriting(const XmlOptions& options, std::string& out, size_t depth)
      : options_(options), out_(out), depth_(depth) {}

  /// An array in a field is one element for each of its own.
  void write_field(const std::string& name, const Value& value, const Type& declared, bool in_array = false) {
    if (value.type().is(kVariant) && !value.is_null())
      return write_field(name, unpacked_variant(Variant(value.bytes())), declared, in_array);
    const Type& type = declared.is(kVariant) ? value.type() : declared;
    if (value.is_null() && !options_.null_value) return;
    if (type.is(kArray) && !in_array && !value.is_null()) {
      for (const Value& item : value.items()) write_field(name, item, type.element(), true);
    } else if (name == options_.value_tag) {
      write_text(text_of(value));
    } else {
      write_element(name, value, type);
    }
  }

 private:
  struct Member {
    std::string name;
    const Value* value;
    Type type;
  };

  std::vector<Member> members_in(const Value& value, const Type& type) const {
    std::vector<Member> members;
    members.reserve(value.items().size());
    for (const Value& item : value.items()) {
      if (type.is(kStruct))
        members.push_back({type.fields()[members.size()].name, &item, type.fields()[members.size()].type});
      if (type.is(kMap))
        members.push_back({text_of(item.items()[0]), &item.items()[1], type.fields()[1].type});
      if (type.is(kArray)) members.push_back({options_.array_element, &item, type.element()});
    }
    return members;
  }

  bool is_attribute(const Member& member) const {
    return !options_.attribute_prefix.empty() && member.name.starts_with(options_.attribute_prefix) &&
           member.name != options_.value_tag;
  }

  void write_element(const std::string& name, const Value& value, const Type& type) {
    finish_tag();
    if (depth_ > 0) start_line();
    out_ += '<';
    write_name(name);
    const std::vector<Member> members = members_in(value, type);
    for (const Member& member : members) {
      if (!is_attribute(member) || (member.value->is_null() && !options_.null_value)) continue;
      out_ += ' ';
      write_name(std::string_view(member.name).substr(options_.attribute_prefix.size()));
      out_ += "=\"";
      write_escaped(text_of(*member.value), true);
      out_ += '"';
    }
    tag_is_open_ = true;
    ++depth_;
    if (!type.is_nested() || value.is_null()) write_text(text_of(value));
    for (const Member& member : members) {
      if (!is_attribute(member)) write_field(member.name, *member.value, member.type, type.is(kArray));
    }
    --depth_;
    if (!tag_is_open_ && !after_text_) start_line();
    std::exchange(tag_is_open_, false) ? out_ += "/>" : out_.append("</").append(name) += '>';
    after_text_ = false;
  }

  std::string text_of(const Value& value) const {
    const Type& type = value.type();
    if (value.is_null()) return options_.null_value.value_or("");
    if (type.is(kVariant)) return text_of(unpacked_variant(Variant(value.bytes())));
    if (type.is(kString)) return value.bytes();
    if (type.is(kBinary)) {
      std::string text;
      append_binary(text, value.bytes(), options_.binary_style);
      return text;
    }
    if (type.physical() >= Physical::kString) throw unsupported(str_cat("XML text of ", type.sql()));
    return scalar_text(value, options_);
  }

  void write_name(std::string_view name) {
    const auto allowed = [](unsigned char letter) {
      return letter >= 0x80 || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z') ||
             (letter >= '0' && letter <= ':') || letter == '_' || letter == '-' || letter == '.';
    };
    if (options_.validates_names && (name.empty() || !std::ranges::all_of(name, allowed) ||
                                     std::string_view("0123456789-.").contains(name[0])))
      throw SparkError(ErrorKind::kSpark, "", str_cat('`', name, "` cannot be a name in XML."));
    out_ += name;
  }

  void write_text(std::string_view text) {
    finish_tag();
    write_escaped(text, false);
    after_text_ = true;
  }

  void write_escaped(std::string_view text, bool attribute) {
    const char* special = find_special(text.begin(), text.end(), ' ', '<', '&', '>', '"');
    out_.append(text.begin(), special);
    for (const char letter : std::string_view(special, text.end())) {
      if (letter == '<' || letter == '&') {
        out_ += letter == '<' ? "&lt;" : "&amp;";
      } else if (attribute ? letter == '"' : letter == '>' && out_.ends_with(']')) {
        out_ += attribute ? "&quot;" : "&gt;";
      } else if (letter == '\r' || (attribute && (letter == '\n' || letter == '\t'))) {
        out_ += str_cat("&#x", "0123456789abcd"[static_cast<size_t>(letter)], ';');
      } else {
        out_ += letter;
      }
    }
  }

  void finish_tag() {
    if (std::exchange(tag_is_open_, false)) out_ += '>';
  }

  void start_line() {
    if (!options_.indent.empty()) out_ += '\n';
    for (size_t i = 0; i < depth_; ++i) out_ += options_.indent;
  }

  const XmlOptions& options_;
  std::string& out_;
  size_t depth_;
  bool tag_is_open_ = false;
  bool after_text_ = false;
};
}  // namespace

void encode_xml(const Value& row, const Type& type, const XmlOptions& options, std::string& out,
                size_t depth) {
  XmlWriting(options, out, depth).write_field(options.row_tag, row, type, true);
}
}  // namespace skiff
