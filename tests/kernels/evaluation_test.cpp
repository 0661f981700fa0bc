#include <random>

#include "kernels/cpu/cpu_backend.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/scalar_trainer.hpp"

namespace approxgap::testing {
namespace {

using Evaluation = BackendTest;
APPROXGAP_ON_EVERY_BACKEND(Evaluation);

const std::vector<Shape> kShapes{{1, {1}, Activation::kSigmoid},
                                 {2, {5, 33}, Activation::kRelu},
                                 {3, {2, 9, 4}, Activation::kTanh}};

TEST_P(Evaluation, PointsAndLossesMatchTheOracle) {
  for (const Shape& shape : kShapes) {
    const std::vector<Model> models{random_model(shape, {.seed = 1}, 500),
                                    random_model(shape, {.seed = 2}, 3)};
    const std::vector<const Dataset*> data{models[0].data.get(), models[1].data.get(),
                                           models[0].data.get()};
    const std::vector<const Model*> networks{models.data(), &models[1], &models[1]};
    std::vector<std::vector<double>> values(3);
    std::vector<PointQuery> queries;
    std::vector<LossQuery> loss_queries;
    for (std::size_t k = 0; k < values.size(); ++k) {
      values[k].resize(data[k]->size());
      queries.push_back({networks[k]->state.parameters, data[k]->columns<double>().data(),
                         data[k]->stride(), values[k]});
      loss_queries.push_back({networks[k]->state.parameters, data[k]});
    }
    backend().evaluate(shape, queries);
    const std::vector<double> losses = backend().mean_squared_errors(shape, loss_queries);

    for (std::size_t k = 0; k < values.size(); ++k) {
      std::vector<double> expected;
      double loss = 0;
      for (int node = 0; node < data[k]->size(); ++node) {
        std::vector<double> point(shape.inputs);
        for (int axis = 0; axis < shape.inputs; ++axis)
          point[axis] = queries[k].coordinates[axis * queries[k].stride + node];
        expected.push_back(scalar_output(shape, networks[k]->state.parameters, point));
        loss += std::pow(expected.back() - data[k]->values()[node], 2) / data[k]->size();
      }
      EXPECT_NEAR(losses[k], loss, 1e-14 * loss) << shape.describe();
      EXPECT_LE(relative_gap(values[k], expected), 1e-14) << shape.describe();
    }
  }
}

TEST_P(Evaluation, TracesMatchTheOracleAndAgreeOnWhatIsUnseen) {
  std::mt19937 generator(5);
  std::uniform_real_distribution<double> uniform(-3, 3);
  std::vector<Segment> segments(75);
  for (Segment& segment : segments) {
    for (double* end : {segment.from, segment.to})
      std::generate_n(end, kMaxInputs, [&] { return uniform(generator); });
  }
  for (const Shape& shape : kShapes) {
    const std::vector<double> parameters = random_model(shape, {.seed = 3}, 1).state.parameters;
    std::vector<Trace<double>> traces(segments.size());
    std::vector<Trace<double>> on_cpu(segments.size());
    backend().trace(
        shape,
        std::array{
            SegmentQuery{parameters, std::span(segments).first(40), std::span(traces).first(40)},
            SegmentQuery{parameters, std::span(segments).last(35), std::span(traces).last(35)}});
    make_cpu_backend()->trace(shape, std::array{SegmentQuery{parameters, segments, on_cpu}});
    for (std::size_t s = 0; s < segments.size(); ++s) {
      for (int k = 0; k < kTraceNodes; ++k) {
        std::vector<double> point(shape.inputs);
        for (int axis = 0; axis < shape.inputs; ++axis)
          point[axis] = std::lerp(segments[s].from[axis], segments[s].to[axis], trace_node(k));
        EXPECT_NEAR(traces[s].values[k], scalar_output(shape, parameters, point), 1e-13);
      }
      EXPECT_NEAR(traces[s].unseen_squared, on_cpu[s].unseen_squared, 1e-12);
    }
  }
}

}  // namespace
}  // namespace approxgap::testing
