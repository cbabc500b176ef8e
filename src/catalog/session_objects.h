#pragma once
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "errors/str_cat.h"

namespace skiff {
/// Things in memory by name, ignoring case. Safe to use from many threads.
template <class Object>
class SessionObjects {
 public:
  SessionObjects() = default;
  SessionObjects(const SessionObjects& other) {
    const std::scoped_lock lock(other.mutex_);
    objects_ = other.objects_;
  }

  /// False, with nothing done, if the name is taken and `replace` is not set.
  bool put(const std::string& name, Object object, bool replace = true) {
    const std::scoped_lock lock(mutex_);
    if (!replace && objects_.contains(ascii_lower(name))) return false;
    objects_.insert_or_assign(ascii_lower(name), std::move(object));
    return true;
  }
  /// Whether there was one.
  bool drop(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    return objects_.erase(ascii_lower(name)) > 0;
  }
  std::optional<Object> find(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(ascii_lower(name));
    return found == objects_.end() ? std::nullopt : std::optional(found->second);
  }
  /// In the order of their names.
  std::vector<Object> all() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Object> objects;
    objects.reserve(objects_.size());
    for (const auto& [name, object] : objects_) objects.push_back(object);
    return objects;
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Object> objects_;
};
}  // namespace skiff
