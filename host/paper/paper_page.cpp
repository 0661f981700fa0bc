#include "host/paper/paper_page.hpp"

#include <fmt/format.h>

#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <set>

#include "host/paper/verdicts.hpp"
#include "host/report/page_parts.hpp"

namespace approxgap::paper {
namespace {

std::string escaped(const std::string& text) {
  return boost::property_tree::xml_parser::encode_char_entities(text);
}

std::string badge(Verdict verdict) {
  return fmt::format(R"(<span class="verdict {0}">{0}</span>)", name_of(verdict));
}

std::string overview(std::span<const Chapter> chapters) {
  constexpr std::array kHeadings{"What survives", "What does not", "What holds in some cases only",
                                 "What this run cannot settle"};
  std::string html;
  for (const Verdict verdict :
       {Verdict::kHolds, Verdict::kConditional, Verdict::kFails, Verdict::kInconclusive}) {
    std::string rows;
    for (const Chapter& chapter : chapters) {
      for (const Claim& claim : chapter.claims) {
        if (claim.verdict() != verdict) continue;
        rows += fmt::format(R"(<tr><td class="name"><a href="#{0}">{0}</a><td class="long">{1})",
                            claim.id, escaped(claim.statement));
      }
    }
    if (!rows.empty())
      html += fmt::format("<h2>{} {}</h2><div class=\"scroll\"><table>{}</table></div>\n",
                          kHeadings[static_cast<int>(verdict)], badge(verdict), rows);
  }
  return html;
}

std::string claim_html(const Claim& claim) {
  const auto row = [](const std::string& quantity, const std::string& predicted,
                      const Reading& measured, const std::string& mark) {
    return fmt::format(R"(<tr><td class="long">{}<td>{}<td>{}<td>{})", escaped(quantity), predicted,
                       describe(measured), mark);
  };
  std::string rows;
  for (const Check& check : claim.checks)
    rows += row(check.quantity, check.prediction(), check.measured, badge(check.verdict()));
  for (const Remark& remark : claim.remarks) rows += row(remark.quantity, "", remark.measured, "");
  return fmt::format(R"(<h3 id="{0}">{0} {1} <span class="quiet">{2}</span></h3><p>{3}</p>
<div class="scroll"><table class="checks"><tr><th>{4}<th>predicted<th>measured<th>{5}</table></div>
)",
                     claim.id, badge(claim.verdict()), escaped(claim.source),
                     escaped(claim.statement), claim.combine == Combine::kParts ? "needs" : "case",
                     rows);
}

std::string experiment_html(const Experiment& experiment) {
  return fmt::format(
      R"(<details><summary>Our settings: the study {0}, {1} runs (<a href="{0}/report.html">its report</a>)</summary><pre>{2}</pre></details>
)",
      experiment.name(), experiment.study().runs.size(), escaped(experiment.text()));
}

std::string origins_html(std::span<const Chapter> chapters) {
  std::set<std::string> origins;
  for (const Chapter& chapter : chapters) {
    for (const Experiment* experiment : chapter.experiments) {
      for (const Origin& origin : experiment->summary().origins)
        origins.insert(
            fmt::format("commit {}, build {}, {}", origin.commit, origin.build, origin.device));
    }
  }
  return escaped(fmt::format("Trained by {}.", fmt::join(origins, "; ")));
}

}  // namespace

std::string render_paper_page(std::span<const Chapter> chapters, std::span<const std::string> svgs,
                              bool quick) {
  std::string html = fmt::format(
      R"(<h1>“Understanding the approximation gap of neural networks”, tested</h1>
<p>{} <a href="claims.json">claims.json</a> has them for programs.</p>
<p class="quiet">A check holds or fails only if it would for every value within its uncertainty, which is shown where it is over
1e-4 of the value. A claim that needs several things fails if one of them does. A claim with several cases is conditional if
some hold and some fail. Anything else is inconclusive. Networks are sigmoid. “SGD” is the paper's optimiser; “best optimiser” is
Levenberg-Marquardt to about 600 parameters, and tuned Adam beyond. Dots are attainable errors, and bands span the 10th to the 90th
percentile of the seeds. {}</p>
{})",
      tally(chapters), origins_html(chapters),
      quick
          ? R"(<p class="warning">This is a quick run, with small networks, few steps and few seeds.</p>)"
          : "");
  html += overview(chapters);
  auto svg = svgs.begin();
  for (const Chapter& chapter : chapters) {
    html += fmt::format("<section><h2>{}</h2><p class=\"quiet\">{}</p>\n", escaped(chapter.title),
                        escaped(chapter.method));
    for (const Experiment* experiment : chapter.experiments) html += experiment_html(*experiment);
    html += R"(<div class="plots">)";
    for (const Figure& figure : chapter.figures) {
      html += fmt::format(
          R"(<figure>{1}<figcaption class="quiet"><a href="figures/{0}.svg">SVG</a>, <a href="figures/{0}.csv">data</a></figcaption></figure>
)",
          figure.id, *svg++);
    }
    html += "</div>\n";
    for (const Claim& claim : chapter.claims) html += claim_html(claim);
    html += "</section>\n";
  }
  return framed_page(html);
}

}  // namespace approxgap::paper
