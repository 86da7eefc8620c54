// The field in which a filter is typed, with its completions, history and help. UI thread only.
#pragma once

#include <QCompleter>
#include <QLineEdit>
#include <QStandardItemModel>

#include "core/query/completion.h"
#include "ui/document/fwd.h"

namespace rs {

class FilterBar : public QLineEdit {
 public:
  FilterBar(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering);

  /// Empties the field and lists the records without a filter.
  void clearFilter();

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void offerCompletions(bool asked);
  void offerHistory();
  void offer(Completions completions);
  void take(int choice);
  void followFilter();
  void remember();

  Document& document_;
  Browsing& browsing_;
  ColumnLayout& columns_;
  Filtering& filtering_;
  QStandardItemModel* choices_ = new QStandardItemModel(this);
  QCompleter* completer_ = new QCompleter(choices_, this);
  Completions offered_;
  bool offersHistory_ = false;
  std::string remembered_;
};

}  // namespace rs
