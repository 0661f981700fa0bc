// The commands that take a study.
#include <fmt/format.h>

#include "host/cli/carry_out.hpp"
#include "host/common/files.hpp"
#include "host/diagnose/findings.hpp"
#include "host/report/report.hpp"

namespace approxgap::cli {
namespace {

void print_result(const std::string& text) {
  fmt::print("{}", text);
  std::fflush(stdout);
}

}  // namespace

int run_study(const RunOptions& options) {
  const Study study = load_study(options);
  Target& target = *study.function;
  return carry_out(study, target, options, *open_backend(options),
                   [&](const ResultsFolder& folder, const FolderContents& contents) {
                     print_result(write_report(folder, contents, &target));
                     fmt::print(stderr, "\nPlots: {}\n", (folder.path() / kReportFile).string());
                   });
}

int diagnose_study(const RunOptions& options, bool as_json) {
  const Study study = load_study(options);
  Target& target = *study.function;
  const std::vector<Experiment> experiments = plan_experiments(study, target.domain());
  return carry_out(
      study_of(study.target, experiments), target, options, *open_backend(options),
      [&](const ResultsFolder& folder, const FolderContents& contents) {
        write_report(folder, contents, &target);
        ResultsById results;
        for (const RunResult& result : contents.results) results.emplace(result.run.id, &result);
        std::vector<Diagnosis> diagnoses;
        diagnoses.reserve(experiments.size());
        for (const Experiment& experiment : experiments)
          diagnoses.push_back(diagnose(experiment, results, target.domain().box.volume()));

        const std::string json = findings_as_json(diagnoses, study.target);
        publish_text(folder.path() / kDiagnosisFile, json);
        publish_text(folder.path() / kNextStudyFile, next_study(diagnoses, study.target));
        print_result(as_json ? json : findings_as_text(diagnoses, study.target));
        fmt::print(stderr, "\nThe study to run next: {}\n",
                   (folder.path() / kNextStudyFile).string());
      });
}

}  // namespace approxgap::cli
