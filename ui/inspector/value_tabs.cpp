#include "ui/inspector/value_tabs.h"

#include <array>

#include "ui/widgets/layouts.h"

namespace rs {

ValueTabs::ValueTabs(Saver& saver) : picture_(new PicturePane(saver)) {
  bar_->setDocumentMode(true);
  bar_->setExpanding(false);
  for (const char* title : {"Episode", "Tokens", "Picture", "Plot", "Text", "Steps", "Bytes"}) bar_->addTab(title);
  for (QWidget* page :
       std::initializer_list<QWidget*>{episode_, tokens_, picture_, plot_, text_, steps_, bytes_, placeholder_}) {
    pages_->addWidget(page);
  }
  for (const Tab tab : {kEpisode, kTokens, kPicture, kPlot, kText, kSteps}) bar_->setTabVisible(tab, false);
  placeholder_->setBackgroundRole(QPalette::Base);
  placeholder_->setAutoFillBackground(true);
  // Otherwise the wrapped labels of hidden pages claim height.
  pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pages_->setMinimumSize(240, 150);
  setLayout(vbox({bar_, {pages_, 1}}));
  showPage();

  connect(bar_, &QTabBar::currentChanged, this, [this](int tab) {
    wanted_ = static_cast<Tab>(tab);
    showPage();
  });
  const auto pass = [this](Bytes bytes) {
    wanted_ = static_cast<Tab>(bar_->currentIndex());
    emit bytesChosen(bytes);
  };
  connect(bytes_, &HexView::byteChosen, this, pass);
  connect(steps_, &StepsPane::stepChosen, this, pass);
}

void ValueTabs::setLine(const LoadedRecordPtr& record, const Line& line) {
  // The features of another message do not lie in its bytes.
  const bool isStored = record->translated.empty();
  bytes_->setRecord(record, isStored ? line.span : Bytes(), isStored ? line.content : Bytes());
  steps_->setRecord(record, line.target.feature);
}

ValueTabs::Tab ValueTabs::bestTab(const Inspection& found) {
  const Display display = found.reading.display;
  const std::string key = found.target.key.value_or("");
  const bool runsOverSteps = found.target.list != nullptr || key.starts_with("steps/") || found.items > 1;
  if (found.isEpisode && (runsOverSteps || found.isMinor)) return kEpisode;
  if (found.photo) return kPicture;
  if (found.tokens != nullptr && found.value &&
      (found.isMinor || (found.value->count == found.tokens->count && !found.hasPicture())))
    return kTokens;
  if (key.starts_with("examples/") && found.target.list != nullptr && !found.record->translated.empty()) return kSteps;
  if (found.hasPicture() && (display == Display::Picture || display == Display::HeatMap)) return kPicture;
  if (!found.traces.empty() && display != Display::Numbers) return kPlot;
  const bool wholeSequence = found.target.feature == nullptr && !found.record->example.featureLists().empty();
  if (wholeSequence) return kSteps;
  return found.text || found.decoded ? kText : kBytes;
}

void ValueTabs::setInspection(const InspectionPtr& found, bool chosen) {
  const QSignalBlocker quiet(bar_);
  std::array<bool, kTabs> offered{
      found->isEpisode,
      found->tokens != nullptr,
      found->hasPicture() || found->photo,
      !found->traces.empty() && (found->tokens == nullptr || found->target.feature != found->tokens),
      found->text || found->decoded,
      !found->record->example.featureLists().empty(),
      true};
  episode_->setInspection(found);
  tokens_->setInspection(found);
  if (offered[kPicture]) picture_->setInspection(found->photo ? found->photo : found);
  if (offered[kPlot]) plot_->setInspection(found, chosen);
  if (offered[kText]) text_->setInspection(found);
  placeholder_->setText(found->photo ? "" : found->nothing);

  const bool sameKey = std::exchange(key_, found->target.key) == key_;
  Tab tab = bestTab(*found);
  if (placeholder_->text().isEmpty()) {
    const bool sameReading = std::exchange(display_, found->reading.display) == found->reading.display;
    if (!(sameKey && sameReading) && wanted_ < kSteps) wanted_.reset();
    bar_->setTabText(kPicture, display_ == Display::Picture || found->photo ? "Picture" : "Heat map");
    bar_->setTabText(kText, found->text ? "Text" : "Values");
  } else {
    // The tabs stay as they were, so that they do not jump while the user goes through records.
    for (const Tab each : {kPicture, kPlot, kText}) offered[each] = sameKey && bar_->isTabVisible(each);
    tab = static_cast<Tab>(bar_->currentIndex());
    if (tab >= kSteps || !offered[tab]) tab = kText;
    if (!offered[tab]) bar_->setTabText(kText, "Values");
    offered[tab] = true;
  }
  for (int each = 0; each < kTabs; ++each) {
    // A call that changes nothing makes Qt forget that an earlier one needs a new layout.
    if (bar_->isTabVisible(each) != offered[each]) bar_->setTabVisible(each, offered[each]);
  }
  bar_->setCurrentIndex(wanted_ && offered[*wanted_] ? *wanted_ : tab);
  showPage();
}

void ValueTabs::showWaiting() {
  placeholder_->setText("Decoding…");
  showPage();
}

void ValueTabs::turn(int step) {
  int tab = bar_->currentIndex();
  do {
    tab = (tab + step + kTabs) % kTabs;
  } while (!bar_->isTabVisible(tab));
  bar_->setCurrentIndex(tab);
  pages_->currentWidget()->setFocus();
}

void ValueTabs::showPage() {
  const bool covered =
      bar_->currentIndex() > kTokens && bar_->currentIndex() < kSteps && !placeholder_->text().isEmpty();
  pages_->setCurrentIndex(covered ? kTabs : bar_->currentIndex());
  emit turned();
}

}  // namespace rs

#include "moc_value_tabs.cpp"
