#include "ui/document/finding_board.h"

#include <algorithm>

#include "core/project/acceptance.h"
#include "core/scans/saved_scan.h"
#include "ui/document/document.h"
#include "ui/document/finding_records.h"
#include "ui/document/settings.h"
#include "ui/document/strings.h"

namespace rs {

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
    accepting_.cancel();
    rests_.clear();
    gather();
  });
  connect(&document.project(), &ProjectSession::changed, this, [this] {
    const ProjectPtr before = std::exchange(applied_, document_.project().shared());
    if (!before || before->accepted != applied_->accepted) applyAcceptance();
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
  silences_ = document_.project().shared()->silences;
  gather();
}

void FindingBoard::post(const std::string& name, FindingSet set) {
  sets_[name] = std::move(set);
  // Accepted findings should not flash up first.
  document_.project().shared()->accepted.empty() ? gather() : applyAcceptance();
}

void FindingBoard::withdraw(const std::string& name) {
  sets_.erase(name);
  gather();
}

void FindingBoard::gather() {
  all_.clear();
  hidden_ = 0;
  accepted_ = 0;
  FindingList marking;
  for (const auto& [name, set] : sets_) {
    // Other slots may get the reset signal first, and withdraw their sets.
    const bool marks = document_.dataset() && !numbersMoved(*set.dataset, *document_.dataset());
    for (const FindingPtr& whole : set.findings) {
      const FindingPtr finding = rests_.contains(whole) ? rests_[whole] : whole;
      if (!finding || isSilenced(*finding, silences_)) {
        ++(finding ? hidden_ : accepted_);
        continue;
      }
      all_.push_back(finding);
      if (marks) marking.push_back(finding);
    }
  }
  for (FindingList* list : {&all_, &marking}) std::ranges::stable_sort(*list, std::greater(), &Finding::severity);
  marks_ = std::make_shared<Marks>(marking, document_.dataset() ? document_.dataset()->recordCount() : 0);
  emit changed();
}

void FindingBoard::silence(const Silence& silence) {
  setSilenced(silence, true);
}

void FindingBoard::restore(const Silence& silence) {
  setSilenced(Silence(silence), false);
}

void FindingBoard::restoreAll() {
  while (!silences_.empty()) restore(silences_.back());
}

void FindingBoard::setSilenced(const Silence& silence, bool silenced) {
  std::erase(silences_, silence);
  if (silenced) silences_.push_back(silence);
  document_.project().edit([silence, silenced](ProjectEditor& editor) { editor.setSilenced(silence, silenced); });
  gather();
}

FindingList FindingBoard::posted() const {
  FindingList all;
  for (const auto& [name, set] : sets_) all.insert(all.end(), set.findings.begin(), set.findings.end());
  return all;
}

void FindingBoard::accept(const FindingPtr& finding, std::optional<std::uint64_t> record) {
  const FindingSet* set = setOf(finding);
  if (set == nullptr) return;
  document_.project().enqueue([finding, record, dataset = set->dataset](const ProjectPtr& project) {
    Acceptances more;
    const auto add = [&](ProjectEditor& editor) {
      for (const auto& [key, acceptance] : more) editor.accept(key, acceptance);
    };
    return addAcceptance(more, *finding, *dataset, {}, record)
        .and_then([&] { return Project::update(project->path, add); })
        .map([](const ProjectPtr& now) { return std::pair(now, Delivery()); });
  });
}

void FindingBoard::applyAcceptance() {
  accepting_.start([this, sets = sets_, project = document_.project().shared()](const Job::Context& job) {
    std::map<FindingPtr, FindingPtr> rests;
    for (const auto& [name, set] : sets) {
      for (const FindingPtr& finding : set.findings) {
        // If its records cannot be read, it stays.
        const auto rest = withoutAccepted(*finding, project->accepted, *set.dataset, {job.stop}).value_or(*finding);
        if (!rest || rest->count != finding->count)
          rests[finding] = rest ? std::make_shared<const Finding>(*rest) : nullptr;
      }
    }
    job.post([this, rests] {
      rests_ = rests;
      gather();
    });
  });
}

const FindingSet* FindingBoard::setOf(const FindingPtr& finding) const {
  const auto rest = std::ranges::find_if(rests_, [&](const auto& each) { return each.second == finding; });
  for (const auto& [name, set] : sets_) {
    if (std::ranges::count(set.findings, rest != rests_.end() ? rest->first : finding) > 0) return &set;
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
