#include "host/study/precision.hpp"

namespace approxgap {
namespace {

constexpr std::pair<const char*, Arithmetic> kNamed[] = {
    {"fp32", {Precision::kFp32, fp32_format()}},
    {"fp64", {Precision::kFp64, {}}},
    {"fp16", {Precision::kEmulated, {11, 5}}},
    {"bf16", {Precision::kEmulated, {8, 8}}},
    {"tf32", {Precision::kTf32, fp32_format()}},
    {"bf16-mixed", {Precision::kBf16Mixed, fp32_format()}}};

}  // namespace

Key precision_key() {
  Key key{.name = "precision",
          .kind = KeyKind::kChoice,
          .pattern = {"e([2-9]|1[01])m([3-9]|[1-4][0-9]|5[0-2])",
                      R"(a format from "e2m3" to "e11m52", by exponent and fraction bits)"}};
  for (const auto& entry : kNamed) key.choices.emplace_back(entry.first);
  return key;
}

Arithmetic arithmetic_named(const std::string& name) {
  for (const auto& [known, arithmetic] : kNamed) {
    if (name == known) return arithmetic;
  }
  return {Precision::kEmulated,
          {.significand_bits = std::stoi(name.substr(name.find('m') + 1)) + 1,
           .exponent_bits = std::stoi(name.substr(1))}};
}

}  // namespace approxgap
