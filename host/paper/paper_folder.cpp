#include "host/paper/paper_folder.hpp"

#include <fmt/format.h>

#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/paper/paper_page.hpp"
#include "host/paper/verdicts.hpp"
#include "host/store/network_file.hpp"

namespace approxgap::paper {
namespace fs = std::filesystem;
namespace {

constexpr const char* kMarkFile = "approxgap-paper.json";
constexpr const char* kClaimsFile = "claims.json";
constexpr const char* kFigures = "figures";
constexpr const char* kNetworks = "networks";

}  // namespace

PaperFolder::PaperFolder(fs::path path) : path_(std::move(path)) {
  check_folder_is_ours(path_, kMarkFile, {kReportFile, kClaimsFile, kFigures, kNetworks});
}

void PaperFolder::begin() const {
  fs::create_directories(path_);
  publish_text(path_ / kMarkFile, fmt::format("{{\"format\": {}}}\n", kFormatVersion));
}

void PaperFolder::write(std::span<const Chapter> chapters, bool quick) const {
  publish_text(path_ / kClaimsFile, claims_as_json(chapters));
  for (const char* folder : {kFigures, kNetworks}) fs::create_directories(path_ / folder);
  std::vector<Figure> figures;
  for (const Chapter& chapter : chapters) {
    figures.insert(figures.end(), chapter.figures.begin(), chapter.figures.end());
    for (const auto& [name, network] : chapter.networks)
      write_network(path_ / kNetworks / (name + ".json"), network);
  }
  const std::vector<std::string> svgs = as_svg(figures);
  for (std::size_t k = 0; k < figures.size(); ++k) {
    publish_text(path_ / kFigures / (figures[k].id + ".svg"), svgs[k] + "\n");
    publish_text(path_ / kFigures / (figures[k].id + ".csv"), as_csv(figures[k]));
  }
  publish_text(path_ / kReportFile, render_paper_page(chapters, svgs, quick));
}

}  // namespace approxgap::paper
