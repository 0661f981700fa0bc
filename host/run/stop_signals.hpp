#pragma once

#include <array>
#include <atomic>
#include <csignal>

namespace approxgap {

// While one lives, these signals only leave their number, so that a job can save its work.
class StopSignals {
 public:
  StopSignals() {
    caught_ = 0;
    struct sigaction action {};
    action.sa_handler = [](int signal) { caught_ = signal; };
    action.sa_flags = SA_RESTART;
    for (std::size_t k = 0; k < kSignals.size(); ++k) sigaction(kSignals[k], &action, &before_[k]);
  }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    for (std::size_t k = 0; k < kSignals.size(); ++k) sigaction(kSignals[k], &before_[k], nullptr);
  }

  static const std::atomic<int>& caught() { return caught_; }

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGUSR1};
  static inline std::atomic<int> caught_ = 0;
  std::array<struct sigaction, kSignals.size()> before_{};
};

}  // namespace approxgap
