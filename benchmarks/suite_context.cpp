#include "benchmarks/suite_context.hpp"

#include <benchmark/benchmark.h>

#include <fstream>

#include "benchmarks/gpu_monitor.hpp"
#include "host/common/build_info.hpp"

namespace approxgap::benchmarks {
namespace {

// Virtual machines give many generations one name, so the numbers go with it.
std::string processor_name() {
  std::string name;
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::string key = line.substr(0, line.find('\t'));
    const std::string value = line.substr(std::min(line.find(": "), line.size() - 2) + 2);
    if (key == "model name") name.insert(0, value);
    if (key == "cpu family" || key == "model" || key == "CPU part")
      name.append(" ").append(key).append(" ").append(value);
  }
  return name;
}

}  // namespace

void describe_setting(const OpenedDevice& device) {
  using benchmark::AddCustomContext;
  AddCustomContext("commit_time", kBuild.commit_time);
  AddCustomContext("compiler", kBuild.compiler);
  AddCustomContext("device", device.backend->device());
  AddCustomContext("processor", processor_name());
  AddCustomContext("driver", device.gpus.empty() ? "none" : describe_gpu_driver(device.gpus[0]));
}

}  // namespace approxgap::benchmarks
