#include "kernels/cuda/runtime/runtime_compiler.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <memory>
#include <vector>

namespace approxgap::gpu {
namespace {

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) {
    throw std::runtime_error(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(status)));
  }
}

std::string read_output(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, std::size_t*),
                        nvrtcResult (*get)(nvrtcProgram, char*)) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string output(size, '\0');
  check(get(program, output.data()));
  return output;
}

CompiledKernel run_compiler(const std::string& source, std::span<const char* const> options) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const EmbeddedFile& header : device_headers()) {
    names.push_back(header.name.data());
    texts.push_back(header.text.data());
  }
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", static_cast<int>(names.size()),
                           texts.data(), names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);
  const nvrtcResult status =
      nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  std::string log = read_output(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  if (status != NVRTC_SUCCESS) {
    throw std::runtime_error(fmt::format("NVRTC could not compile\n{}\n{}", source, log));
  }
  return {read_output(program, nvrtcGetCUBINSize, nvrtcGetCUBIN), std::move(log)};
}

}  // namespace

std::string fused_kernel_source(const KernelPlan& kernel) {
  const Shape& shape = kernel.shape;
  const bool narrow = kernel.kind == KernelKind::kNarrow;
  const int samples = visit_precision(kernel.precision, [&]<class T>(T /*type*/) {
    return narrow_samples<T>(shape.hidden_units());
  });
  const std::string tuning = narrow ? fmt::format("{}, {}", samples, kernel.threads / kWarpSize)
                                    : fmt::format("{}, {}, {}", operand_bits(kernel.precision),
                                                  kernel.team_warps, kernel.resident);
  const std::string bounds =
      narrow ? "Body::kMaxThreads" : fmt::format("{}, {}", kernel.threads, kernel.blocks_on_chip);
  const std::string needed = narrow ? "0"
                                    : fmt::format("Body::shared_bytes({})",
                                                  kernel.threads / (kernel.team_warps * kWarpSize));
  return fmt::format(R"(#include "kernels/cuda/device/cuda_block.cuh"
#include "kernels/cuda/device/{file}_train.hpp"
using Body = approxgap::gpu::{name}Train<{type}, approxgap::Activation({activation}), {tuning}, {inputs}, {hidden}>;
static_assert({given} == {needed});
extern "C" __global__ void __launch_bounds__({bounds}) {entry}(const Body body) {{
  approxgap::gpu::run_block<{given} != 0>(body);
}}
)",
                     fmt::arg("file", narrow ? "narrow" : "tensor"),
                     fmt::arg("name", narrow ? "Narrow" : "Tensor"),
                     fmt::arg("type", kernel.precision == Precision::kFp64 ? "double" : "float"),
                     fmt::arg("activation", static_cast<int>(shape.activation)),
                     fmt::arg("tuning", tuning), fmt::arg("inputs", shape.inputs),
                     fmt::arg("hidden", fmt::format("{}", fmt::join(shape.hidden, ", "))),
                     fmt::arg("bounds", bounds), fmt::arg("needed", needed),
                     fmt::arg("given", kernel.shared_bytes), fmt::arg("entry", kFusedEntryPoint));
}

CompiledKernel compile_kernel(const std::string& source, int architecture,
                              const KernelCache* cache) {
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  const std::vector<const char*> options{
      target.c_str(),      "--std=c++20",        "--fmad=false",   "--prec-div=false",
      "--prec-sqrt=false", "--ptxas-options=-v", "-default-device"};
  if (cache == nullptr) return run_compiler(source, options);

  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor));
  std::string recipe =
      fmt::format("// NVRTC {}.{} {}\n{}", major, minor, fmt::join(options, " "), source);
  for (const EmbeddedFile& header : device_headers()) recipe += header.text;
  if (auto cubin = cache->find(recipe)) return {std::move(*cubin), ""};
  CompiledKernel kernel = run_compiler(source, options);
  cache->keep(recipe, kernel.cubin);
  return kernel;
}

}  // namespace approxgap::gpu
