#include "analyzer/name_index.h"

#include <unicode/unistr.h>

#include <algorithm>

#include "analyzer/scope.h"

namespace skiff {
namespace {
std::string folded(std::string_view name) {
  if (std::ranges::all_of(name, [](char letter) { return (letter & 0x80) == 0; })) return ascii_lower(name);
  std::string text;
  return icu::UnicodeString::fromUTF8(name).foldCase().toUTF8String(text);
}
}  // namespace

void NameIndex::add(std::string_view name) {
  places_[folded(name)].push_back(names_.size());
  names_.emplace_back(name);
}

std::vector<size_t> NameIndex::places_of(std::span<const std::string> names) const {
  std::vector<size_t> places;
  for (const std::string& name : names) {
    if (const auto found = places_.find(folded(name)); found != places_.end())
      places.append_range(found->second);
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

std::vector<size_t> NameIndex::find(const std::string& name, const SqlSettings& settings) const {
  std::vector<size_t> places = names_.size() == 1 ? std::vector<size_t>{0} : places_of({&name, 1});
  std::erase_if(places, [&](size_t place) { return !same_name(names_[place], name, settings); });
  return places;
}
}  // namespace skiff
