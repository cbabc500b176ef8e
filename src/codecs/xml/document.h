#pragma once
#include <pugixml.hpp>
#include <vector>

#include "codecs/xml/options.h"

namespace skiff {
/// The root element of `text`, parsed into `document`; empty if it is malformed or nested more than 1,000
/// deep. An entity other than XML's own five counts as malformed, so none is expanded and no other file is
/// read.
pugi::xml_node parse_xml(std::string_view text, pugi::xml_document& document);

/// An attribute, child element or run of text of an element, under the name of the field that would hold it.
struct XmlMember {
  std::string name;
  pugi::xml_node element{};  ///< Empty for the other two.
  std::string text{};        ///< Of those, and of an element that holds no other.
  bool is_plain = true;      ///< Whether `text` is all that it holds but for attributes.
};
/// Attributes come first, and the rest in order. Blank text is left out.
std::vector<XmlMember> members_of(pugi::xml_node element, const XmlOptions& options);
/// Whether an element has attributes that count, or other elements.
bool has_structure(const XmlMember& member, const XmlOptions& options);
}  // namespace skiff
