#include "ui/profile/feature_details.h"

#include "core/profile/describe.h"
#include "ui/document/finding_board.h"
#include "ui/document/strings.h"
#include "ui/widgets/finding_list.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

FeatureDetails::FeatureDetails(AnalysisSession& analysis, FindingBoard& board, Labelling& labels,
                               const TaskSource& tasks)
    : charts_(new FeatureCharts(analysis, labels)), inner_(new InnerFigures(tasks)) {
  sentence_->setFont(boldFont());
  sentence_->setContentsMargins(10, 6, 10, 6);
  links_->setTextFormat(Qt::RichText);
  links_->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
  links_->setWordWrap(true);
  links_->setContentsMargins(10, 0, 10, 8);
  figures_->setContentsMargins(10, 6, 10, 8);
  figures_->setHorizontalSpacing(14);
  figures_->setVerticalSpacing(3);
  figures_->setLabelAlignment(Qt::AlignLeft | Qt::AlignTop);
  charts_->setMaximumHeight(460);

  QWidget* page = widgetOf(vbox({sentence_, links_, inner_, {charts_, 100}, figures_, Spring{1}}));
  addWidget(placeholderLabel("The figures and charts of the chosen feature appear here."));
  addWidget(scrolling(page));

  connect(links_, &QLabel::linkActivated, this,
          [this, &board](const QString& link) { board.showRecords(FindingPtr(findings_.findings.at(link.toInt()))); });
}

void FeatureDetails::setFeature(const ProfilePtr& profile, const FeatureProfile& feature, FindingMark findings) {
  findings_ = std::move(findings);
  sentence_->setText(qt(featureSentence(*profile, feature)));
  showFindings();
  charts_->setFeature(*profile, {profile, &feature});
  showFigures(*profile, feature);
  inner_->setFeature(profile, feature);
  setCurrentIndex(1);
}

void FeatureDetails::showFindings() {
  QStringList lines;
  for (const FindingPtr& finding : findings_.findings) {
    QString line = QString("<span style='color:%1'>%2: %3</span>")
                       .arg(severityColour(finding->severity).name(), qt(severityName(finding->severity)),
                            qt(ruleName(finding->rule)).toHtmlEscaped());
    if (namesRecords(*finding))
      line += QString(" &nbsp;<a href='%1'>%2</a>").arg(lines.size()).arg(recordsOffer(*finding));
    lines << line;
  }
  links_->setText(lines.join("<br>"));
  links_->setToolTip(tooltip(findings_.text()));
  links_->setVisible(!lines.isEmpty());
}

void FeatureDetails::showFigures(const Profile& profile, const FeatureProfile& feature) {
  const auto figures = featureFigures(profile, feature);
  while (figures_->rowCount() > std::ssize(figures)) figures_->removeRow(0);
  while (figures_->rowCount() < std::ssize(figures)) figures_->addRow(mutedLabel(), dataLabel());
  for (int row = 0; row < figures_->rowCount(); ++row) {
    const auto label = [&](QFormLayout::ItemRole role) {
      return static_cast<QLabel*>(figures_->itemAt(row, role)->widget());
    };
    QLabel* figure = label(QFormLayout::FieldRole);
    label(QFormLayout::LabelRole)->setText(qt(figures[row].first));
    figure->setObjectName(qt("figure " + figures[row].first));
    figure->setText(qt(figures[row].second));
    figure->setToolTip(figure->text().contains(u'≈') ? "≈ marks an estimate: there are too many values to count each."
                                                     : "");
  }
}

}  // namespace rs
