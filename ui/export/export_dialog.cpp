#include "ui/export/export_dialog.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QPushButton>
#include <QRadioButton>

#include "core/dataset/dataset.h"
#include "core/profile/describe.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

enum RecordChoice : std::uint8_t { Selected, Listed, Everything };

struct FormatChoice {
  const char* name;
  const char* title;
  const char* note;
  const char* ending;
  std::optional<ExportFormat> format;
};

constexpr std::array<FormatChoice, 5> kFormatChoices{{
    {"asTfRecord", "&TFRecord", "The records, byte for byte", ".tfrecord", ExportFormat::TfRecord},
    {"asGzip", "TFRecord with &gzip", "The same, compressed", ".tfrecord.gz", ExportFormat::GzipTfRecord},
    {"asJsonLines", "&JSON Lines", "A line for each record, with exact values", ".jsonl", ExportFormat::JsonLines},
    {"asCsv", "&CSV", "A column for each key", ".csv", ExportFormat::Csv},
    {"asPictures", "&Pictures", "A file for each, in a new folder", "-pictures", std::nullopt},
}};

}  // namespace

ExportDialog::ExportDialog(Document& document, Browsing& browsing, QWidget* parent)
    : QDialog(parent), document_(document), browsing_(browsing) {
  setWindowTitle("Export records");
  setAttribute(Qt::WA_DeleteOnClose);
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(16, 14, 16, 12);
  grid->setHorizontalSpacing(18);
  grid->setVerticalSpacing(6);
  grid->setSizeConstraint(QLayout::SetFixedSize);
  const auto addHeading = [grid](const char* text) {
    auto* heading = new QLabel(text);
    heading->setFont(boldFont());
    grid->addWidget(heading, grid->rowCount(), 0, 1, 2);
  };
  const auto addChoice = [grid](QButtonGroup* group, const char* name, const char* text, int span) {
    auto* button = new QRadioButton(text);
    button->setObjectName(name);
    group->addButton(button, static_cast<int>(group->buttons().size()));
    grid->addWidget(button, grid->rowCount(), 0, 1, span);
  };
  const auto addGap = [grid] { grid->setRowMinimumHeight(grid->rowCount(), 6); };
  addHeading("Which records");
  for (const char* name : {"ofSelection", "ofList", "ofAll"}) addChoice(records_, name, "", 2);
  const DatasetPtr& dataset = document.dataset();
  const auto splits = dataset ? splitsOf(*dataset, dataset->allRecords()) : std::vector<std::string>();
  for (const std::string& split : splits) split_->addItem(qt("Only from the split " + split), qt(split));
  split_->insertItem(0, qt("From every split, merging " + listText(splits)));
  split_->setCurrentIndex(0);
  grid->addWidget(split_, grid->rowCount(), 0, 1, 2);
  split_->setVisible(splits.size() > 1);
  clean_->setObjectName("withoutFindings");
  for (QCheckBox* box : {clean_, distinct_}) grid->addWidget(box, grid->rowCount(), 0, 1, 2);
  addGap();
  addHeading("As");
  for (const FormatChoice& choice : kFormatChoices) {
    addChoice(formats_, choice.name, choice.title, 1);
    grid->addWidget(mutedLabel(choice.note), grid->rowCount() - 1, 1);
  }
  const Project& project = *document.project().shared();
  asShown_->setChecked(!project.columns.empty() || !project.tagged.empty());
  grid->addWidget(asShown_, grid->rowCount(), 0, 1, 2);
  connect(formats_, &QButtonGroup::idToggled, this,
          [this] { asShown_->setEnabled(kFormatChoices.at(formats_->checkedId()).format >= ExportFormat::JsonLines); });
  addGap();
  grid->addWidget(mutedLabel("Records keep their stored order. Damaged ones are left out."), grid->rowCount(), 0, 1, 2);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  grid->addWidget(buttons, grid->rowCount(), 0, 1, 2);
  proceed_ = buttons->addButton("Export…", QDialogButtonBox::AcceptRole);
  proceed_->setDefault(true);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  const bool packed = dataset && !dataset->shards().empty() && dataset->shard(0).index.compression == Compression::Gzip;
  formats_->button(packed ? 1 : 0)->setChecked(true);
  formats_->buttons().back()->setEnabled(!document.pictureKeys().empty());
  const RecordChoice wider = browsing.isNarrowed() ? Listed : Everything;
  records_->button(browsing.selectedCount() > 1 ? Selected : wider)->setChecked(true);
  describeChoices();
  connect(&browsing, &Browsing::rowsChanged, this, &ExportDialog::describeChoices);
  connect(split_, &QComboBox::currentIndexChanged, this, &ExportDialog::describeChoices);
  connect(records_, &QButtonGroup::idToggled, this, &ExportDialog::describeChoices);
  connect(&document, &Document::reset, this, &QDialog::reject);
}

void ExportDialog::describeChoices() {
  const DatasetPtr& dataset = document_.dataset();
  if (!dataset) return;
  const auto describe = [this](RecordChoice choice, const std::string& text, bool possible) {
    records_->button(choice)->setText(qt(text));
    records_->button(choice)->setEnabled(possible);
  };
  const std::string split = split_->currentData().toString().toStdString();
  const RecordSet all = split.empty() ? dataset->allRecords() : recordsOfSplit(*dataset, split);
  const RecordSet& rows = browsing_.unsortedRows()->records();
  const std::uint64_t listed = split.empty() ? rows.size() : rows.among(all).size();
  const std::uint64_t selected = split.empty() ? browsing_.selectedCount() : browsing_.selection().among(all).size();

  const std::string list = browsing_.filter().empty() ? "Those &listed" : "The fi&lter's matches";
  describe(Selected, "The &selection (" + grouped(selected) + ")", browsing_.selectedCount() > 0);
  describe(
      Listed,
      browsing_.isNarrowed() ? fmt::format("{} ({}{})", list, grouped(listed), listIsWhole() ? "" : " so far") : list,
      browsing_.isNarrowed());
  describe(Everything, dataset->complete() ? "&All (" + grouped(all.size()) + ")" : "&All", true);
  const std::array possible{selected > 0, listed > 0 || !listIsWhole(), true};
  proceed_->setEnabled(possible.at(std::max(0, records_->checkedId())));
}

bool ExportDialog::listIsWhole() const {
  return browsing_.search() == Browsing::Search::Done && document_.dataset()->complete();
}

ExportChoice ExportDialog::order() const {
  const FormatChoice& format = kFormatChoices.at(formats_->checkedId());
  const int which = records_->checkedId();
  constexpr std::array kParts{"-selected", "-listed", "-all"};
  const QString split = split_->currentData().toString();
  const QString part = clean_->isChecked() ? "-clean" : kParts.at(which);
  ExportChoice order{nullptr, clean_->isChecked(), format.format,
                     (split.isEmpty() ? "" : "-" + split) + part + format.ending};
  order.split = split.toStdString();
  if (which == Selected) order.records = std::make_shared<const RecordSet>(browsing_.selection());
  if (which == Listed) order.records = {browsing_.unsortedRows(), &browsing_.unsortedRows()->records()};
  order.partial = which == Listed && !listIsWhole();
  order.withoutRepeats = distinct_->isChecked();
  order.asShown = asShown_->isChecked();
  return order;
}

}  // namespace rs

#include "moc_export_dialog.cpp"
