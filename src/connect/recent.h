#pragma once
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

namespace skiff {
/// A map that forgets its oldest entries beyond `kCapacity`.
template <class Item, size_t kCapacity>
class Recent {
 public:
  void put(const std::string& key, Item item) {
    if (items_.insert_or_assign(key, std::move(item)).second) order_.push_back(key);
    if (order_.size() <= kCapacity) return;
    items_.erase(order_.front());
    order_.pop_front();
  }
  std::optional<Item> find(const std::string& key) const {
    const auto found = items_.find(key);
    return found == items_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::unordered_map<std::string, Item> items_;
  std::deque<std::string> order_;
};
}  // namespace skiff
