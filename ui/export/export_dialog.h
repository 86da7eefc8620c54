// Asks which records to export, and as what. UI thread only.
#pragma once

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <optional>

#include "core/output/export.h"
#include "ui/document/fwd.h"
#include "ui/widgets/labels.h"

namespace rs {

struct ExportChoice {
  /// Null for all of the dataset.
  std::shared_ptr<const RecordSet> records;
  bool withoutFindings = false;
  /// Nothing for pictures.
  std::optional<ExportFormat> format;
  /// The file's or the folder's name to suggest, after the dataset's own: "-selected.csv".
  QString ending;
  /// `records` are those of a list that a search, or indexing, had not finished.
  bool partial = false;
  bool withoutRepeats = false;
  /// Only the records of this split, unless it is empty.
  std::string split;
  /// Whether CSV and JSON Lines get the table's columns in place of all features.
  bool asShown = false;
};

class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(Document& document, Browsing& browsing, QWidget* parent);

  [[nodiscard]] ExportChoice order() const;

 private:
  void describeChoices();
  [[nodiscard]] bool listIsWhole() const;

  Document& document_;
  Browsing& browsing_;
  QButtonGroup* records_ = new QButtonGroup(this);
  QComboBox* split_ = named(new QComboBox, "exportedSplit", "Split");
  QCheckBox* clean_ = new QCheckBox("Leave out those with a &warning or an error in the Findings tab");
  QCheckBox* distinct_ = named(new QCheckBox("Leave out &repeats within this export"), "withoutRepeats");
  QCheckBox* asShown_ = named(new QCheckBox("Write the columns that the table s&hows, computed ones too"), "asShown");
  QPushButton* proceed_ = nullptr;
  QButtonGroup* formats_ = new QButtonGroup(this);
};

}  // namespace rs
