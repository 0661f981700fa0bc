#include <fmt/format.h>

#include "host/cli/carry_out.hpp"
#include "host/common/stopwatch.hpp"
#include "host/paper/paper_folder.hpp"
#include "host/paper/verdicts.hpp"
#include "host/report/report.hpp"
#include "host/run/progress_bar.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::cli {

int reproduce_paper(const RunOptions& options, const PaperOptions& paper_options) {
  const Stopwatch clock;
  const std::filesystem::path out(options.out);
  paper::Experiments experiments =
      paper::load_experiments(paper_options.quick, paper_options.studies);
  const paper::PaperFolder folder(out);
  const std::unique_ptr<Backend> backend = open_backend(options);

  // A folder that would be refused must not come to light after an hour's work on the others.
  for (const auto& [name, experiment] : experiments) {
    print_notes(experiment.study());
    std::ignore = ResultsFolder(out / name)
                      .inspect(experiment.study().target, only_origin(options, *backend));
  }
  if (!options.dry_run) folder.begin();
  for (auto& [name, each] : experiments) {
    paper::Experiment& experiment = each;
    fmt::print(stderr, "\nStudy {}\n", name);
    RunOptions own = options;
    own.out = out / name;
    const int status = carry_out(experiment.study(), experiment.target(), own, *backend,
                                 [&](const ResultsFolder& results, const FolderContents& contents) {
                                   write_report(results, contents, &experiment.target());
                                   experiment.take_results(contents);
                                 });
    if (status != 0) return status;
  }
  if (options.dry_run) return 0;

  std::vector<paper::Chapter> chapters(paper::kChapters.size());
  parallel_for(chapters.size(),
               [&](std::size_t k) { chapters[k] = paper::kChapters[k](experiments); });
  folder.write(chapters, paper_options.quick);
  fmt::print("{}", paper::claims_as_text(chapters));
  std::fflush(stdout);
  fmt::print(stderr, "\nDone in {}. The page: {}\n", describe_duration(clock.seconds()),
             (out / kReportFile).string());
  return 0;
}

}  // namespace approxgap::cli
