#pragma once
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "plan/node.h"

namespace skiff {
/// Views by name, ignoring case. Safe to use from many threads.
class ViewStore {
 public:
  ViewStore() = default;
  ViewStore(const ViewStore& other);

  /// `plan` is resolved or a SqlView. Throws TEMP_TABLE_OR_VIEW_ALREADY_EXISTS unless `replace` is set.
  void create(const std::string& name, PlanPtr plan, bool replace);
  /// Whether there was such a view.
  bool drop(const std::string& name);
  /// Null if there is none.
  PlanPtr find(const std::string& name) const;
  std::vector<std::string> names() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::pair<std::string, PlanPtr>> views_;  ///< By lower-case name.
};

/// The names that one session can see. Copying it clones the session's views.
class Catalog {
 public:
  /// `global_views` is the database `global_temp`, which all sessions share.
  explicit Catalog(std::shared_ptr<ViewStore> global_views) : global_views_(std::move(global_views)) {}

  ViewStore& temp_views() { return temp_views_; }
  ViewStore& global_views() { return *global_views_; }
  /// The plan of a view, or null.
  PlanPtr find(const std::vector<std::string>& parts) const;

 private:
  ViewStore temp_views_;
  std::shared_ptr<ViewStore> global_views_;
};
}  // namespace skiff
