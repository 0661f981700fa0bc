#include "host/store/network_file.hpp"

#include <fmt/format.h>

#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/common/text.hpp"
#include "host/store/json_values.hpp"
#include "host/store/zip_file.hpp"

namespace approxgap {
namespace {

struct LayerArrays {
  std::vector<std::vector<double>> weight;  // a row for each output
  std::vector<double> bias;
};

std::vector<LayerArrays> split_layers(const Network& network) {
  std::vector<LayerArrays> layers;
  const double* unit = network.parameters.data();
  for (const Layer& layer : network.shape.layers()) {
    LayerArrays& arrays = layers.emplace_back();
    for (int output = 0; output < layer.outputs; ++output, unit += layer.inputs + 1) {
      arrays.weight.emplace_back(unit, unit + layer.inputs);
      arrays.bias.push_back(unit[layer.inputs]);
    }
  }
  return layers;
}

// The two forms of the sigmoid differ only in how they round.
std::string function_name(const Network& network) {
  const Activation activation = network.shape.activation;
  return activation_name(activation == Activation::kSigmoidByTanh ? Activation::kSigmoid
                                                                  : activation);
}

void write_json(const std::filesystem::path& path, const Network& network) {
  Json document{{"activation", function_name(network)}};
  for (const LayerArrays& layer : split_layers(network)) {
    document["layers"].push_back({{"weight", layer.weight}, {"bias", layer.bias}});
  }
  publish_text(path, document.dump() + "\n");
}

// Version 1.0 of the .npy format: a magic string, a length, and a dictionary padded to 64 bytes.
std::string npy_header(const std::string& type, const std::string& shape) {
  constexpr std::size_t kPreamble = 10;
  std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}", type, shape);
  dictionary.resize(round_up<std::size_t>(kPreamble + dictionary.size() + 1, 64) - kPreamble, ' ');
  dictionary.back() = '\n';
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(dictionary.size() % 256) +
         static_cast<char>(dictionary.size() / 256) + dictionary;
}

void write_npz(const std::filesystem::path& path, const Network& network) {
  const std::string name = function_name(network);
  std::vector<ZipEntry> entries{
      {"activation.npy", npy_header(fmt::format("<U{}", name.size()), "")}};
  for (const char letter : name) entries[0].bytes += std::string{letter, 0, 0, 0};  // UTF-32

  int index = 0;
  for (const LayerArrays& layer : split_layers(network)) {
    std::string weight =
        npy_header("<f8", fmt::format("{}, {}", layer.bias.size(), layer.weight[0].size()));
    for (const std::vector<double>& row : layer.weight) append_doubles(weight, row);
    std::string bias = npy_header("<f8", fmt::format("{},", layer.bias.size()));
    append_doubles(bias, layer.bias);
    entries.push_back({fmt::format("weight_{}.npy", index), std::move(weight)});
    entries.push_back({fmt::format("bias_{}.npy", index++), std::move(bias)});
  }
  write_zip(path, entries);
}

}  // namespace

void write_network(const std::filesystem::path& path, const Network& network) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".json" && extension != ".npz") {
    throw BadInput(fmt::format("--out must end in .json or .npz, not {}", path.string()));
  }
  check_output_path(path);
  (extension == ".json" ? write_json : write_npz)(path, network);
}

}  // namespace approxgap
