#include "catalog/catalog.h"

#include "errors/spark_error.h"

namespace skiff {
ViewStore::ViewStore(const ViewStore& other) {
  const std::scoped_lock lock(other.mutex_);
  views_ = other.views_;
}

void ViewStore::create(const std::string& name, PlanPtr plan, bool replace) {
  const std::scoped_lock lock(mutex_);
  if (!replace && views_.contains(ascii_lower(name))) {
    throw SparkError(
        ErrorKind::kAnalysis, "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
        str_cat("The temporary view `", name, "` already exists. Drop it, replace it or pick another name."),
        {{"relationName", str_cat('`', name, '`')}});
  }
  views_[ascii_lower(name)] = {name, std::move(plan)};
}

bool ViewStore::drop(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return views_.erase(ascii_lower(name)) > 0;
}

PlanPtr ViewStore::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = views_.find(ascii_lower(name));
  return found == views_.end() ? nullptr : found->second.second;
}

std::vector<std::string> ViewStore::names() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [key, view] : views_) names.push_back(view.first);
  return names;
}

PlanPtr Catalog::find(const std::vector<std::string>& parts) const {
  if (parts.size() == 1) return temp_views_.find(parts[0]);
  return parts.size() == 2 && ascii_lower(parts[0]) == "global_temp" ? global_views_->find(parts[1])
                                                                     : nullptr;
}
}  // namespace skiff
