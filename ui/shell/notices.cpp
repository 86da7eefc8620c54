#include "ui/shell/notices.h"

#include "core/checks/files/container_rules.h"
#include "ui/document/strings.h"
#include "ui/filter/filter_help.h"
#include "ui/shell/workspace.h"

namespace rs {

Notices::Notices(Workspace& workspace, QAction* salvage) : workspace_(workspace), salvage_(salvage) {
  connect(&workspace.document, &Document::stateChanged, this, &Notices::showState);
  connect(&workspace.document, &Document::datasetChanged, this, &Notices::showDamage);
  connect(&workspace.document, &Document::datasetChanged, this, &Notices::tellOfRenumbering);
  connect(&workspace.document, &Document::fetchFailed, this, [this](const QString& why) {
    failure->say(Severity::Error, why, "Reload", [this] { workspace_.document.reload(); });
    emit failed(why);
  });
  connect(&workspace.browsing, &Browsing::recordNotFound, this, &Notices::fail);
  connect(&workspace.browsing, &Browsing::filterDropped, this, [this](std::uint64_t record) {
    failure->say(Severity::Note, qt("Record " + grouped(record) + " does not match, so the filter was cleared."));
  });
  connect(&workspace.browsing, &Browsing::navigated, failure, &QWidget::hide);
  connect(&workspace.filtering, &Filtering::textChanged, this, &Notices::showFilterError);
  connect(&workspace.sorting, &Sorting::failed, this, &Notices::fail);
  connect(&workspace.model, &ModelSession::modelChanged, failure, &QWidget::hide);
  connect(&workspace.model, &ModelSession::runChanged, this, [this] {
    if (workspace_.model.running() && workspace_.model.answered() == 0) failure->hide();
  });
  connect(&workspace.document.project(), &ProjectSession::failed, this, &Notices::fail);
  connect(&workspace.labels, &Labelling::failed, this, &Notices::fail);
  connect(&workspace.labels, &Labelling::changed, labels, &QWidget::hide);
  connect(&workspace.labels, &Labelling::offerChanged, this, &Notices::offerLabels);
  connect(&workspace.findings, &FindingBoard::noneMarked, this,
          [this] { failure->say(Severity::Note, "None of the listed records is marked."); });
}

/// Once for each dataset; after that the File menu has the offer.
void Notices::offerLabels() {
  const std::optional<Path> offer = workspace_.labels.offer();
  ProjectSession& project = workspace_.document.project();
  if (!offer || !project.recalled("labelsOffered").empty()) return;
  project.remember("labelsOffered", {"true"});
  labels->say(Severity::Note, shown(offer->filename().string()) + " lies beside the data, and may name its classes.",
              "Use it", [this, path = *offer] { workspace_.labels.open(path); });
}

void Notices::showFilterError() {
  Filtering& filtering = workspace_.filtering;
  const std::optional<ExpressionError>& error = filtering.error();
  if (!error) return filter->hide();
  const std::string mended =
      std::string(filtering.text()).replace(error->begin, error->end - error->begin, error->replacement);
  filter->say(Severity::Error, filterErrorText(filtering.text(), *error),
              error->replacement.empty() ? "" : "Use " + menuText(shown(error->replacement, 40)),
              [&filtering, mended] { filtering.apply(mended, Filtering::Among::Scope); });
}

void Notices::showState() {
  Document& document = workspace_.document;
  const Document::State state = document.state();
  const auto reload = [&document] { document.reload(); };
  if (state == Document::State::Empty) {
    dataset->hide();
    failure->hide();
    output->hide();
    damageReported_.clear();
    renumberingReported_ = false;
  } else if (state == Document::State::Failed) {
    fail(sentence(document.problem()));
  } else if (state == Document::State::Changed) {
    dataset->say(Severity::Error, sentence(document.problem()) + " What is shown may be out of date.", "Reload",
                 reload);
  } else if (state == Document::State::Open && !document.dataset()->complete() && !document.isOnlyLooking()) {
    dataset->say(Severity::Warning, "Indexing was cancelled, so these are only the first records.", "Reload", reload);
  }
}

void Notices::showDamage() {
  const Dataset& open = *workspace_.document.dataset();
  if (!open.complete()) return;
  std::vector<Finding> findings = fileSetFindings(open);
  std::size_t faultyFiles = 0;
  for (std::size_t shard = 0; shard < open.shards().size(); ++shard) {
    if (healthOf(open.shard(shard)).severity != Severity::Note && faultyFiles++ == 0) {
      findings.insert(findings.begin(), shardFindings(open, shard).front());
    }
  }
  if (findings.empty()) dataset->hide();
  // A growing file is cut off at a new place every moment; a dismissed banner must not return for that.
  const QString gist = findings.empty() ? QString() : qt(ruleName(findings[0].rule) + findings[0].file.value_or(""));
  if (findings.empty() || (std::exchange(damageReported_, gist) == gist && dataset->isHidden())) return;
  QString text =
      shown(findings[0].message).remove(shown(Path(findings[0].file.value_or("")).remove_filename().string()));
  if (faultyFiles > 1)
    text += qt(fmt::format(" {} faults too.", counted(faultyFiles - 1, "other file has", "other files have")));
  dataset->say(findings[0].severity, text, "Details", [this, records = findings[0].records.first(1)] {
    if (!records.empty()) workspace_.browsing.goToRecord(records[0]);
    emit fileDetailsAsked();
  });
  if (findings[0].offset && open.recordCount() > 0) dataset->alsoOffer(salvage_);
}

void Notices::tellOfRenumbering(const DatasetPtr& before) {
  if (workspace_.document.isOnlyLooking() || !before || !numbersMoved(*before, *workspace_.document.dataset()) ||
      std::exchange(renumberingReported_, true))
    return;
  output->say(Severity::Note,
              "A file has grown, so the records after it have new numbers. Each time that happens, predictions, "
              "a spec's result and a comparison are cleared.");
}

void Notices::fail(const QString& why) {
  failure->say(Severity::Error, why);
  emit failed(why);
}

}  // namespace rs

#include "moc_notices.cpp"
