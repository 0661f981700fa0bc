// What can be checked of the real CUDA code without a GPU. Only in CUDA builds.
#include "kernels/cuda/runtime/runtime_compiler.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <regex>

#include "host/train/disk_kernel_cache.hpp"
#include "kernels/cuda/kernel_policy.hpp"
#include "tests/support/test_files.hpp"

namespace approxgap::testing {
namespace {

struct Specialisation {
  Shape shape;
  Precision precision;
  int architecture;
  int most_stack_bytes;
  int models = 1;
};

int reported(const std::string& log, const std::string& pattern) {
  std::smatch match;
  if (!std::regex_search(log, match, std::regex(pattern)))
    throw std::runtime_error("no " + pattern + " in " + log);
  return std::stoi(match[1]);
}

TEST(RuntimeCompiler, TheFusedKernelsStayOnChipUpToTheirLimits) {
  using enum Activation;
  // ptxas spills a few values where that fits more blocks on a multiprocessor. An array that fell
  // out of the registers would take far more.
  const std::vector<Specialisation> covering_set{
      {{1, {1}, kRelu}, Precision::kFp64, 75, 0},
      {{2, {4, 4}, kSigmoid}, Precision::kFp32, 90, 16},
      {{2, {8, 8}, kTanh}, Precision::kFp32, 80, 0},
      {{2, {8, 8}, kSine}, Precision::kFp32, 90, 16},
      {{2, {32, 32}, kSine}, Precision::kFp64, 90, 16},
      {{2, std::vector(8, 4), kRelu}, Precision::kFp32, 90, 128},
      {{3, std::vector(8, 8), kSigmoid}, Precision::kFp64, 90, 128},
      {{2, {16, 16, 16}, kTanh}, Precision::kFp32, 75, 256},
      {{1, std::vector(32, 2), kSigmoid}, Precision::kFp32, 120, 256},
      {{2, {32, 32}, kRelu}, Precision::kBf16Mixed, 80, 16},
      {{3, {20, 7}, kTanh}, Precision::kFp64, 80, 16},
      {{2, {64, 64}, kSigmoid}, Precision::kFp64, 90, 16},
      {{2, {64, 64}, kSigmoid}, Precision::kFp32, 90, 16},
      {{2, {128, 128}, kTanh}, Precision::kFp32, 90, 16},
      {{2, {16, 16}, kSigmoid}, Precision::kFp32, 90, 128, 1024},
      {{2, {64, 64}, kSigmoid}, Precision::kFp32, 90, 16, 1024},
      {{2, {256, 256}, kSigmoid}, Precision::kFp32, 90, 128, 32}};
  for (const Specialisation& each : covering_set) {
    const gpu::KernelPlan plan = gpu::plan_kernel({each.architecture, 132, 227 << 10}, each.shape,
                                                  each.precision, 256, each.models);
    ASSERT_FALSE(plan.is_layered());
    const gpu::CompiledKernel kernel =
        gpu::compile_kernel(gpu::fused_kernel_source(plan), each.architecture, nullptr);
    SCOPED_TRACE(each.shape.describe() + "\n" + kernel.log);
    EXPECT_TRUE(kernel.cubin.starts_with("\177ELF"));
    EXPECT_EQ(kernel.log.find("warning"), std::string::npos);
    EXPECT_LE(reported(kernel.log, R"((\d+) bytes stack frame)"), each.most_stack_bytes);
  }
}

TEST(RuntimeCompiler, TheCacheGoesByContent) {
  const ScratchFolder scratch;
  const DiskKernelCache cache(scratch / "kernels");
  const std::string source =
      gpu::fused_kernel_source(gpu::plan_kernel({}, {1, {2}}, Precision::kFp32, 1));
  const gpu::CompiledKernel first = gpu::compile_kernel(source, 90, &cache);
  const gpu::CompiledKernel again = gpu::compile_kernel(source, 90, &cache);
  EXPECT_FALSE(first.log.empty());
  EXPECT_TRUE(again.log.empty());
  EXPECT_EQ(again.cubin, first.cubin);
  EXPECT_NE(gpu::compile_kernel(source, 80, &cache).cubin, first.cubin);
}

TEST(CudaModule, LoadsAndRefusesAGpuThatIsNotThere) {
  void* module = dlopen("libapproxgap_cuda.so", RTLD_NOW);
  ASSERT_NE(module, nullptr) << dlerror();
  const auto open =
      reinterpret_cast<decltype(&approxgap_open_cuda)>(dlsym(module, "approxgap_open_cuda"));
  ASSERT_NE(open, nullptr);
  std::string failure;
  EXPECT_EQ(open(9999, nullptr, failure), nullptr);
  EXPECT_NE(failure.find("GPU"), std::string::npos) << failure;
}

}  // namespace
}  // namespace approxgap::testing
