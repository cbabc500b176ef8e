#pragma once
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace skiff {
struct SqlSettings;

/// Narrows a search by name in a long list, so that naming each of many columns does not take quadratic time.
class NameIndex {
 public:
  /// Gives the name the next place.
  void add(std::string_view name);
  size_t size() const { return names_.size(); }
  /// In ascending order, the places of the names that differ from one of `names` at most in letter case.
  std::vector<size_t> places_of(std::span<const std::string> names) const;
  /// In ascending order, the places of those that are the `same_name`.
  std::vector<size_t> find(const std::string& name, const SqlSettings& settings) const;

 private:
  std::unordered_map<std::string, std::vector<size_t>> places_;
  std::vector<std::string> names_;
};
}  // namespace skiff
