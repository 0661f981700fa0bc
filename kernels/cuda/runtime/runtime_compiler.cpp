#include "kernels/cuda/runtime/runtime_compiler.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <memory>
#include <vector>

#include "kernels/cuda/kernel_policy.hpp"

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

std::string fused_kernel_source(const Shape& shape, Precision precision) {
  const int samples = visit_precision(
      precision, [&](auto type) { return fused_samples<decltype(type)>(shape.hidden_units()); });
  return fmt::format(R"(#include "kernels/cuda/device/cuda_block.cuh"
#include "kernels/cuda/device/fused_train.hpp"
using Body = approxgap::gpu::FusedTrain<{}, approxgap::Activation({}), {}, {}, {}>;
extern "C" __global__ void __launch_bounds__(Body::kMaxThreads) {}(const Body body) {{
  approxgap::gpu::run_block(body);
}}
)",
                     precision == Precision::kFp32 ? "float" : "double",
                     static_cast<int>(shape.activation), samples, shape.inputs,
                     fmt::join(shape.hidden, ", "), kFusedEntryPoint);
}

CompiledKernel compile_kernel(const std::string& source, int architecture,
                              const KernelCache* cache) {
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  const std::vector<const char*> options{target.c_str(), "--std=c++20", "--fmad=false",
                                         "--ptxas-options=-v"};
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
