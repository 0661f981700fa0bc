#include "benchmarks/descent.hpp"

#include <fmt/format.h>

namespace approxgap::benchmarks {

Timing time_on_host(const std::function<void()>& work) {
  const Stopwatch clock;
  work();
  return {clock.seconds()};
}

Descent::Descent(Backend& backend, const std::string& sweep, Timer timer)
    : backend_(backend),
      timer_(std::move(timer)),
      work_("optimizer=lm/activation=tanh/" + sweep, "expression = 'sin(2*pi*x) * exp(x)'"),
      models_(work_.models(work_.seeds)),
      population_(backend, work_.shape, work_.precision, models_) {}

void Descent::reach(double goal) {
  constexpr long long kMostSteps = 3000;
  while (!(median_error() <= goal)) {
    if (steps_ > kMostSteps)
      throw std::runtime_error(fmt::format("the error did not reach {}", goal));
    const long long more = 1 + steps_ / 10;
    const Timing stretch = timer_([&] { population_.advance(more); });
    timing_ = {timing_.seconds + stretch.seconds, timing_.throttled || stretch.throttled};
    steps_ += more;
    population_.fetch();
  }
}

double Descent::median_error() const {
  std::vector<Network> networks;
  networks.reserve(models_.size());
  for (const Model& model : models_)
    networks.push_back(work_.meter->normalisation().unscale({work_.shape, model.state.parameters}));
  std::vector<Measurement> errors = work_.meter->measure(backend_, networks);
  std::ranges::sort(errors, {}, &Measurement::l2_error);
  return errors[errors.size() / 2].l2_error / work_.meter->target_norm();
}

}  // namespace approxgap::benchmarks
