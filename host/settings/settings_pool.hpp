#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "host/settings/settings.hpp"

namespace approxgap {

// Keeps one copy of equal settings: each takes ten times the memory of a run. Threads may share it.
class SettingsPool {
 public:
  std::shared_ptr<const Settings> share(Settings settings) {
    auto own = std::make_shared<const Settings>(std::move(settings));
    const std::lock_guard lock(mutex_);
    return *kept_.insert(std::move(own)).first;
  }

  // Calls `visit` on each, in order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& settings : kept_) visit(settings.get());
  }

 private:
  struct ByValue {
    bool operator()(const auto& a, const auto& b) const { return *a < *b; }
  };

  std::mutex mutex_;
  std::set<std::shared_ptr<const Settings>, ByValue> kept_;
};

}  // namespace approxgap
