#include "ui/document/finding_board.h"

#include <algorithm>

#include "core/scans/saved_scan.h"
#include "ui/document/document.h"
#include "ui/document/finding_records.h"
#include "ui/document/settings.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

constexpr const char* kSilencesSetting = "silenced";

}  // namespace

FindingList shareFindings(std::vector<Finding> findings) {
  FindingList shared;
  for (Finding& finding : findings) shared.push_back(std::make_shared<const Finding>(std::move(finding)));
  return shared;
}

bool namesRecords(const Finding& finding) {
  return !finding.records.empty() || finding.filter;
}

QString silenceTitle(const Silence& silence) {
  return qt(ruleName(silence.rule) +
            (silence.feature ? " for " + quoteName(printable(*silence.feature, 80)) : " everywhere"));
}

FindingBoard::FindingBoard(Document& document, Browsing& browsing) : document_(document), browsing_(browsing) {
  connect(&document, &Document::stateChanged, this, &FindingBoard::followState);
  connect(&document, &Document::datasetChanged, this, [this](const DatasetPtr& before) {
    if (before && numbersMoved(*before, *document_.dataset())) gather();
  });
  connect(&document, &Document::reset, this, [this] {
    seeking_.cancel();
    sets_.clear();
    silences_.clear();
    gather();
  });
}

void FindingBoard::followState() {
  if (document_.scan() && document_.state() == Document::State::Open) {
    for (const Silence& silence : document_.scan()->silences) {
      if (std::ranges::count(silences_, silence) == 0) silences_.push_back(silence);
    }
    gather();
  }
  if (document_.state() != Document::State::Indexing) return;
  for (const std::string& text : Settings(document_.names()).bytesList(kSilencesSetting)) {
    if (const auto silence = Silence::parse(text)) silences_.push_back(*silence);
  }
  gather();
}

void FindingBoard::post(const std::string& name, FindingSet set) {
  sets_[name] = std::move(set);
  gather();
}

void FindingBoard::withdraw(const std::string& name) {
  sets_.erase(name);
  gather();
}

void FindingBoard::gather() {
  all_.clear();
  hidden_ = 0;
  FindingList marking;
  for (const auto& [name, set] : sets_) {
    // Other slots may get the reset signal first, and withdraw their sets.
    const bool marks = document_.dataset() && !numbersMoved(*set.dataset, *document_.dataset());
    for (const FindingPtr& finding : set.findings) {
      if (isSilenced(*finding, silences_)) {
        ++hidden_;
        continue;
      }
      all_.push_back(finding);
      if (marks) marking.push_back(finding);
    }
  }
  for (FindingList* list : {&all_, &marking}) std::ranges::stable_sort(*list, std::greater(), &Finding::severity);
  marks_ = std::make_shared<Marks>(marking);
  emit changed();
}

void FindingBoard::silence(const Silence& silence) {
  std::erase(silences_, silence);
  silences_.push_back(silence);
  saveSilences();
}

void FindingBoard::restore(const Silence& silence) {
  std::erase(silences_, Silence(silence));
  saveSilences();
}

void FindingBoard::restoreAll() {
  silences_.clear();
  saveSilences();
}

void FindingBoard::saveSilences() {
  std::vector<std::string> texts;
  for (const Silence& silence : silences_) texts.push_back(silence.text());
  Settings(document_.names()).setBytesList(kSilencesSetting, texts);
  gather();
}

const FindingSet* FindingBoard::setOf(const FindingPtr& finding) const {
  for (const auto& [name, set] : sets_) {
    if (std::ranges::count(set.findings, finding) > 0) return &set;
  }
  return nullptr;
}

void FindingBoard::showRecords(const FindingPtr& finding) {
  if (const FindingSet* set = setOf(finding); set != nullptr && namesRecords(*finding))
    listRecordsOf(finding, *set, document_, browsing_);
}

void FindingBoard::goToExample(const FindingPtr& finding) {
  if (const FindingSet* set = setOf(finding)) goToFirstOf(finding, *set, document_, browsing_);
}

void FindingBoard::goToMarked(Direction direction) {
  seeking_.start([this, direction, marks = marks_, rows = browsing_.sharedRows(), sorted = browsing_.isSorted(),
                  from = browsing_.currentRow().value_or(0)](const Job::Context& job) {
    job.post([this, marks, record = marks->neighbour(*rows, sorted, from, direction, job.stop)] {
      const auto row = record ? browsing_.rows().rowOf(*record) : std::nullopt;
      if (!row) return emit noneMarked();
      browsing_.choose(*row);
      emit arrived(marks->ofRecord(*record).findings.front(), *record);
    });
  });
}

}  // namespace rs

#include "moc_finding_board.cpp"
