#include "codecs/xml/document.h"

#include "types/text_cursor.h"

namespace skiff {
namespace {
struct DepthLimit final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() < 1000; }
};

std::string xml_field_name(std::string_view name, const XmlOptions& options) {
  return std::string(options.ignores_namespaces ? name.substr(name.find(':') + 1) : name);
}

/// The text from `node` up to the next element, to which `node` moves.
std::string take_xml_text(pugi::xml_node& node, const XmlOptions& options) {
  std::string text;
  for (; !node.empty() && node.type() != pugi::node_element; node = node.next_sibling()) text += node.value();
  return options.trims ? std::string(trim_blanks(text)) : text;
}
}  // namespace

pugi::xml_node parse_xml(std::string_view text, pugi::xml_document& document) {
  DepthLimit limit;
  const bool good = document.load_buffer(text.data(), text.size(),
                                         pugi::parse_default | pugi::parse_ws_pcdata, pugi::encoding_utf8) &&
                    document.traverse(limit);
  return good ? document.document_element() : pugi::xml_node();
}

std::vector<XmlMember> members_of(pugi::xml_node element, const XmlOptions& options) {
  std::vector<XmlMember> members;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (!options.excludes_attributes)
      members.push_back(
          {options.attribute_prefix + xml_field_name(attribute.name(), options), {}, attribute.value()});
  }
  for (pugi::xml_node node = element.first_child(); !node.empty(); node = node.next_sibling()) {
    if (std::string text = take_xml_text(node, options); !trim_blanks(text).empty())
      members.push_back({options.value_tag, {}, std::move(text)});
    if (node.empty()) break;
    pugi::xml_node inner = node.first_child();
    std::string text = take_xml_text(inner, options);
    members.push_back({xml_field_name(node.name(), options), node, std::move(text), inner.empty()});
  }
  return members;
}

bool has_structure(const XmlMember& member, const XmlOptions& options) {
  return !member.is_plain || (!options.excludes_attributes && !member.element.first_attribute().empty());
}
}  // namespace skiff
