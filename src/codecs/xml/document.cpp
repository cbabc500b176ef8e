#include "codecs/xml/document.h"

#include <algorithm>

#include "types/text_cursor.h"

namespace skiff {
namespace {
struct DepthLimit final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() < 1000; }
};

/// pugixml would leave these in the text as they are.
bool has_unknown_entity(std::string_view text) {
  constexpr std::string_view kKnown[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;", "&#"};
  constexpr std::pair<std::string_view, std::string_view> kVerbatim[] = {
      {"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?", "?>"}};
  if (!text.contains('&')) return false;
  for (size_t at = 0; (at = text.find_first_of("&<", at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at++);
    if (rest[0] == '&' &&
        std::ranges::none_of(kKnown, [&](std::string_view known) { return rest.starts_with(known); }))
      return true;
    for (const auto& [opening, closing] : kVerbatim) {
      if (rest.starts_with(opening)) at = text.find(closing, at);
    }
  }
  return false;
}

/// To XPath, CDATA and the text around it are one node.
void merge_text_runs(pugi::xml_document& document) {
  const auto is_text = [](pugi::xml_node node) {
    return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
  };
  std::vector<pugi::xml_node> starts;
  for (const pugi::xpath_node& found : document.select_nodes("//text()")) {
    if (!is_text(found.node().previous_sibling())) starts.push_back(found.node());
  }
  for (pugi::xml_node start : starts) {
    std::string text = start.value();
    for (; is_text(start.next_sibling()); start.parent().remove_child(start.next_sibling()))
      text += start.next_sibling().value();
    start.set_value(text.c_str());
  }
}

std::string xml_field_name(std::string_view name, const XmlOptions& options) {
  return std::string(options.ignores_namespaces ? name.substr(name.find(':') + 1) : name);
}

/// The text from `node` up to the next element, to which `node` moves.
std::string take_xml_text(pugi::xml_node& node, const XmlOptions& options) {
  std::string text;
  for (; !node.empty() && node.type() != pugi::node_element; node = node.next_sibling()) {
    if (node.type() != pugi::node_comment) text += node.value();
  }
  return options.trims ? std::string(trim_blanks(text)) : text;
}
}  // namespace

pugi::xml_node parse_xml(std::string_view text, pugi::xml_document& document) {
  DepthLimit limit;
  const bool good = !has_unknown_entity(text) &&
                    document.load_buffer(text.data(), text.size(),
                                         pugi::parse_default | pugi::parse_ws_pcdata | pugi::parse_comments,
                                         pugi::encoding_utf8) &&
                    document.traverse(limit);
  if (good && text.contains("<![CDATA[")) merge_text_runs(document);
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
