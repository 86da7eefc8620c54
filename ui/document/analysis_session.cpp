#include "ui/document/analysis_session.h"

#include "core/checks/files/container_rules.h"
#include "core/scans/saved_scan.h"
#include "core/tasks/check.h"
#include "ui/document/document.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

constexpr const char* kAnalysisSet = "survey";

FindingList deferred(FindingList findings, const ParseSpec& spec) {
  // A finding's records may be many, so only those that change are copied whole.
  Findings heads;
  for (const FindingPtr& each : findings)
    heads.push_back({.rule = each->rule, .severity = each->severity, .feature = each->feature});
  deferToSpec(heads, spec);
  for (std::size_t place = 0; place < findings.size(); ++place) {
    if (heads[place].severity == findings[place]->severity) continue;
    auto milder = std::make_shared<Finding>(*findings[place]);
    milder->severity = heads[place].severity;
    findings[place] = std::move(milder);
  }
  return findings;
}

}  // namespace

AnalysisSession::AnalysisSession(Document& document, Browsing& browsing, FindingBoard& findings,
                                 const Labelling& labels)
    : document_(document), browsing_(browsing), findings_(findings), labels_(labels) {
  rescanTimer_.setSingleShot(true);
  connect(&rescanTimer_, &QTimer::timeout, this, [this] { scan(false); });
  connect(&document, &Document::stateChanged, this, &AnalysisSession::followDocument);
  connect(&document, &Document::datasetChanged, this, &AnalysisSession::followGrowth);
  connect(&document, &Document::readingsChanged, this, &AnalysisSession::followSettings);
  connect(&labels, &Labelling::changed, this, &AnalysisSession::followSettings);
  connect(&document, &Document::reset, this, [this] {
    scanning_.cancel();
    rescanTimer_.stop();
    whole_.reset();
    outcome_ = {};
    spec_.reset();
    outdated_ = false;
    posted_.clear();
    state_ = State::Waiting;
    emit changed();
  });
  connect(&scanning_, &Job::busyChanged, this, [this] {
    if (!scanning_.busy() && state_ == State::Running && document_.dataset()) finish(fail("the scan ended early"));
  });
}

void AnalysisSession::followDocument() {
  const DatasetPtr& dataset = document_.dataset();
  if (document_.state() == Document::State::Changed) rescanTimer_.stop();
  if (state_ != State::Waiting || !dataset || document_.state() == Document::State::Indexing) return;
  if (document_.scan()) return showSaved();
  // A user who cancelled indexing does not want a scan to start instead, nor one who only looks at remote files.
  if (!dataset->complete() || document_.isOnlyLooking())
    return show({.found = {.dataset = dataset, .complete = false}}, State::Cancelled);
  if (document_.fullySampled()) begin({});
}

void AnalysisSession::showSaved() {
  const SavedScan& scan = *document_.scan();
  show({scan.analysis.profile, {scan.dataset, shareFindings(scan.analysis.findings)}, true}, State::Done);
  followSettings();
}

void AnalysisSession::followSettings() {
  whole_.reset();
  if (state_ == State::Waiting) return followDocument();
  if (state_ == State::Cancelled) return;
  if (outcome_.isSaved) {
    outdated_ = labels_.map() || document_.readings().views() != document_.scan()->readings.views();
    return emit changed();
  }
  const FileList& list = document_.dataset()->fileList();
  outdated_ = list.outgrowsCache && list.head == 0 && part().isWhole();
  outdated_ ? emit changed() : restart();
}

void AnalysisSession::followGrowth() {
  if (state_ != State::Done || outcome_.found.dataset == document_.dataset()) return;
  if (part().isWhole() && !rescanTimer_.isActive()) rescanTimer_.start();
  emit changed();
}

void AnalysisSession::restart() {
  if (!document_.dataset()) return;
  begin(carriedOver(part(), outcome_.found.dataset, document_.dataset()));
}

void AnalysisSession::cancel() {
  if (state_ != State::Running) return;
  show(outcome_, State::Cancelled);
  scanning_.cancel();
}

bool AnalysisSession::canAnalyzeListed() const {
  const RecordSet& listed = browsing_.unsortedRows()->records();
  return state_ != State::Waiting && browsing_.isNarrowed() && browsing_.search() == Browsing::Search::Done &&
         !listed.empty() && part().records.get() != &listed;
}

void AnalysisSession::analyzeListed() {
  if (!canAnalyzeListed()) return;
  if (state_ == State::Done && part().isWhole()) whole_ = outcome_;
  const std::shared_ptr<const Rows>& rows = browsing_.unsortedRows();
  begin({joinNonEmpty({browsing_.scope().title, shown(browsing_.filter(), 200)}, ", "), {}, {rows, &rows->records()}});
}

void AnalysisSession::analyzeAll() {
  if (!whole_ && !document_.scan()) return begin({});
  state_ = State::Done;
  scanning_.cancel();
  if (!whole_) return showSaved();
  show(*std::exchange(whole_, std::nullopt), State::Done);
  followGrowth();
}

void AnalysisSession::begin(Scope part) {
  outcome_ = {.found = {.dataset = document_.dataset(), .among = std::move(part), .complete = false}};
  scan(true);
}

void AnalysisSession::scan(bool showsPartials) {
  rescanTimer_.stop();
  scanTime_.start();
  progress_ = 0;
  // The pass that fetched the files knew no labels.
  auto first = document_.takeFirstAnalysis();
  outdated_ = first && labels_.map() && document_.dataset()->fileList().outgrowsCache;
  if (part().records || (labels_.map() && !outdated_)) first.reset();
  scanning_.start([this, showsPartials, dataset = document_.dataset(), among = part(), readings = document_.readings(),
                   map = labels_.map(), first](const Job::Context& job) {
    const auto outcomeOf = [&](Analysis analysis) {
      return Outcome{analysis.profile,
                     {dataset, shareFindings(std::move(analysis.findings)), among, analysis.complete}};
    };
    // Marks need every record of a finding; the analysis itself bounds the memory that they take.
    CheckRequest request{.data = {.dataset = dataset, .readings = readings}, .listed = UINT64_MAX};
    if (among.records) request.data.records = *among.records;
    if (map) request.labels = *map;
    if (first) request.earlier.analysis = *first;
    const auto onProgress = [&, told = 0.0](std::string_view, double share) mutable {
      if (share < 1 && share < told + 0.005) return;
      job.post([this, share = told = share] {
        progress_ = share;
        emit progressChanged();
      });
    };
    if (showsPartials) {
      request.onPartial = [&](Analysis analysis) {
        job.post([this, partial = outcomeOf(std::move(analysis))] { show(partial, State::Running); });
      };
      request.onPartial({.findings = containerFindings(*dataset)});
    }
    auto checked = runCheck(request, {job.stop, onProgress});
    job.post([this, outcome = checked.map([&](CheckOutcome& made) { return outcomeOf(std::move(made.analysis)); })] {
      finish(outcome);
    });
  });
  show(outcome_, State::Running);
}

void AnalysisSession::finish(const Result<Outcome>& outcome) {
  if (!outcome) {
    problem_ = sentence(outcome.error().message);
    return show(outcome_, State::Failed);
  }
  show(*outcome, State::Done);
  // A file that keeps growing must not keep the processor busy.
  rescanTimer_.setInterval(static_cast<int>(std::clamp<qint64>(scanTime_.elapsed() * 10, 1000, INT_MAX)));
  followGrowth();
}

void AnalysisSession::show(Outcome outcome, State state) {
  outcome_ = std::move(outcome);
  state_ = state;
  FindingSet found = outcome_.found;
  if (spec_) found.findings = deferred(std::move(found.findings), *spec_);
  posted_ = found.findings;
  findings_.post(kAnalysisSet, std::move(found));
  emit changed();
}

void AnalysisSession::deferTo(std::shared_ptr<const ParseSpec> spec) {
  if (spec == spec_) return;
  spec_ = std::move(spec);
  if (outcome_.found.dataset) show(outcome_, state_);
}

void AnalysisSession::showMatches(const std::string& filter, Scope within) {
  Scope scope = part();
  if (within.records && scope.records) {
    scope = {scope.title + ", " + within.title, {}, std::make_shared<RecordSet>(scope.records->among(*within.records))};
  } else if (within.records) {
    scope = std::move(within);
  }
  browsing_.filterBy(filter, carriedOver(std::move(scope), outcome_.found.dataset, document_.dataset()));
}

}  // namespace rs

#include "moc_analysis_session.cpp"
