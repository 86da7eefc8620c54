// "Decode as…": previews of the other ways to read a feature, and a field in which to type one. UI thread only.
#pragma once

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "ui/document/document.h"
#include "ui/inspector/inspection.h"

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
  QListWidget* candidates_ = new QListWidget;
  QLineEdit* typed_ = new QLineEdit;
  QLabel* preview_;
  QLabel* verdict_;
  QPushButton* use_ = nullptr;
  Job listing_;
  Job previewing_;
};

}  // namespace rs
