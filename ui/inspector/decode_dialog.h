// "Decode as…": previews of the other ways to read a feature, and a field in which to type one. UI thread only.
#pragma once

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "ui/document/document.h"
#include "ui/inspector/inspection.h"
#include "ui/widgets/labels.h"

namespace rs {

/// Deletes itself when it closes.
class DecodeDialog : public QDialog {
 public:
  DecodeDialog(Document& document, InspectionPtr inspection, QWidget* parent);

 private:
  void listCandidates();
  void addCandidate(const Candidate& candidate, const QImage& image);
  void previewTyped();
  /// Nothing, for an empty field, is the inferred reading.
  [[nodiscard]] Result<std::optional<View>> typedView() const;

  InspectionPtr inspection_;
  QListWidget* candidates_ = named(new QListWidget, "candidates", "Ways to read the feature");
  QLineEdit* typed_ = named(new QLineEdit, "typedView");
  QLabel* preview_ = named(plainLabel(), "preview", "Preview");
  QLabel* verdict_ = named(plainLabel(), "verdict");
  QPushButton* use_ = nullptr;
  Job listing_;
  Job previewing_;
};

}  // namespace rs
