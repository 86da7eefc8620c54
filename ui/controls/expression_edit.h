// A field in which an expression is typed, with completions. UI thread only.
#pragma once

#include <QAbstractItemView>
#include <QCompleter>
#include <QLineEdit>
#include <QStandardItemModel>

#include "core/query/completion.h"
#include "ui/document/fwd.h"

namespace rs {

class ExpressionEdit : public QLineEdit {
  Q_OBJECT

 public:
  ExpressionEdit(const Document& document, const ColumnLayout& columns);

  /// Adds a button that lists the keys and columns. Choosing one enters it.
  void offerKeys();
  [[nodiscard]] std::string expression() const { return text().trimmed().toStdString(); }

 signals:
  void entered();
  /// These keys, while no list is open.
  void escaped();
  void downPressed();

 protected:
  /// Choosing one replaces all the text, and enters it. `ifNone` stands in an empty list.
  void offerWhole(std::vector<Completions::Choice> choices, const QString& ifNone);
  void hideChoices() { completer_->popup()->hide(); }
  /// From bytes of the text.
  void selectBytes(std::size_t begin, std::size_t end);

  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void offerCompletions(bool asked);
  void offer(Completions completions, const QString& ifNone = {});
  void take(int choice);

  const Document& document_;
  const ColumnLayout& columns_;
  QStandardItemModel* choices_ = new QStandardItemModel(this);
  QCompleter* completer_ = new QCompleter(choices_, this);
  Completions offered_;
  bool offersWhole_ = false;
};

}  // namespace rs
