#include "ui/shell/welcome_page.h"

#include <QPainter>
#include <QPushButton>

#include "ui/document/document.h"
#include "ui/widgets/layouts.h"

namespace rs {

WelcomePage::WelcomePage(Opening& opening, const QList<QAction*>& ways) {
  auto* title = new QLabel("Drop TFRecord files or a folder here");
  QFont large = title->font();
  large.setPointSizeF(large.pointSizeF() * 1.8);
  title->setFont(large);
  QBoxLayout* buttons = hbox({Spring()}, {}, kStyleSpacing);
  for (QAction* action : ways) {
    auto* button = new QPushButton(action->icon(), " " + action->text().remove('&'));
    button->setMinimumSize(160, 38);
    button->setAutoDefault(true);
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    buttons->addWidget(button);
    if (focusProxy() == nullptr) setFocusProxy(button);
  }
  buttons->addStretch();

  recent_->setHeaderLabels({"Recent", "Folder"});
  recent_->setRootIsDecorated(false);
  recent_->setTextElideMode(Qt::ElideMiddle);
  QBoxLayout* samples = hbox({Spring()}, {}, kStyleSpacing);
  for (const Opening::Sample& sample : Opening::kMoreSamples) {
    auto* button =
        named(new QPushButton(QString(sample.title) + '\n' + sample.about), QString(sample.folder) + "Sample");
    button->setMinimumSize(215, 52);
    button->setAutoDefault(true);
    connect(button, &QPushButton::clicked, this, [&opening, &sample] { opening.openSample(sample); });
    samples->addWidget(button);
  }
  samples->addStretch();
  recent_->setFixedSize(620, 170);
  recent_->setColumnWidth(0, 260);
  const auto reopen = [this, &opening](const QModelIndex& index) {
    if (isVisible()) opening.reopen(datasets_.at(index.row()));
  };
  connect(recent_, &QTreeWidget::clicked, this, reopen);
  connect(recent_, &QTreeWidget::activated, this, reopen);

  QLabel* hint =
      placeholderLabel("Plain or compressed, one file or thousands of shards. Your data is only read, never changed.");
  setLayout(vbox({Spring(),
                  {title, 0, Qt::AlignHCenter},
                  hint,
                  buttons,
                  Gap{16},
                  {mutedLabel("Or try another small sample"), 0, Qt::AlignHCenter},
                  samples,
                  Gap{12},
                  {recent_, 0, Qt::AlignHCenter},
                  Spring()},
                 kStyleMargins, kStyleSpacing));
}

void WelcomePage::showEvent(QShowEvent* /*event*/) {
  datasets_ = Settings().recentDatasets();
  recent_->clear();
  for (const DatasetNames& names : datasets_) new QTreeWidgetItem(recent_, {datasetTitle(names), datasetPlace(names)});
  recent_->setVisible(!datasets_.empty());
}

void WelcomePage::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(palette().color(QPalette::Mid), 2, Qt::DashLine));
  painter.drawRoundedRect(rect().adjusted(20, 20, -20, -12), 14, 14);
}

}  // namespace rs
