// A list of findings above the details of the current one. It holds no shared state, so any panel may show its own
// findings in one. UI thread only.
#pragma once

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

#include "core/checks/silence.h"
#include "ui/widgets/finding_list.h"
#include "ui/widgets/labels.h"

namespace rs {

class FindingsView : public QStackedWidget {
  Q_OBJECT

 public:
  enum class Silencing : std::uint8_t { Offered, NotOffered };

  explicit FindingsView(Silencing silencing = Silencing::NotOffered);

  /// With no findings, `headline` and `explanation` stand in their place.
  void setFindings(FindingList findings, const QString& headline, const QString& explanation = {});

  /// The current record, which can then be accepted by itself.
  std::function<std::optional<std::uint64_t>()> currentRecord;

  /// Gives the space under the details to `widget`.
  void addBelowDetails(QWidget* widget) { details_->addWidget(widget, 1); }
  [[nodiscard]] FindingPtr current() const { return list_->current(); }

 signals:
  void shownChanged();
  /// The user went to a finding.
  void chosen(const rs::FindingPtr& finding);
  void recordsAsked(const rs::FindingPtr& finding);
  void silenceAsked(const rs::Silence& silence);
  void fixAsked(const rs::FindingPtr& finding);
  void acceptAsked(const rs::FindingPtr& finding, std::optional<std::uint64_t> record);

 private:
  QWidget* buildDetails();
  QWidget* buildCodeBox();
  QWidget* buildEmptyPage();
  void showCurrent();
  void offerSilences();
  void offerAcceptance();

  FindingListView* list_ = new FindingListView;
  QSplitter* splitter_ = new QSplitter(Qt::Vertical);
  QLabel* headline_ = named(plainLabel(), "noFindings");
  QLabel* explanation_ = named(placeholderLabel(), "whatWasChecked");
  QFormLayout* form_ = new QFormLayout;
  QLabel* severity_ = new QLabel;
  QLabel* message_ = named(plainLabel(), "findingMessage");
  QLabel* where_ = named(dataLabel(), "findingPlaces");
  QLabel* effect_ = named(plainLabel(), "findingEffect");
  QLabel* fix_ = named(plainLabel(), "findingFix");
  QWidget* codeBox_ = new QWidget;
  QPlainTextEdit* code_ = named(new QPlainTextEdit, "findingCode", "Code for the fix");
  QBoxLayout* details_ = nullptr;
  QPushButton* copy_ = named(new QPushButton("Copy"), "copyCode");
  QPushButton* show_ = named(new QPushButton, "showFindingRecords");
  QPushButton* mend_ = named(new QPushButton, "fixFinding");
  QPushButton* accept_ = named(new QPushButton("Accept"), "acceptFinding");
  QPushButton* silence_ = named(new QPushButton("Silence"), "silence");
};

}  // namespace rs
