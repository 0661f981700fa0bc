// Compiled once for each instruction set, with APPROXGAP_ISA naming it.
#include "kernels/cpu/panels.hpp"
#include "kernels/cpu/pass_tiles.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

const PassKernels kPassKernels = {.panel_width = kPanelWidth,
                                  .run_tile = run_tile,
                                  .sum_products = sum_products,
                                  .add_rounded_products = add_rounded_products,
                                  .update_rounded = update_rounded,
                                  .fill_jacobian = fill_jacobian,
                                  .add_to_gram = add_to_gram,
                                  .factor_block = factor_block,
                                  .solve = solve};

}  // namespace approxgap::cpu::APPROXGAP_ISA
