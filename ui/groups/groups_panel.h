// The Groups tab: counts and means of the listed records, by one or two expressions. UI thread only.
#pragma once

#include <QStackedWidget>

#include "core/tasks/group.h"
#include "ui/document/browsing.h"
#include "ui/document/user_task.h"

class QLabel;

namespace rs {

class Chart;
class ExpressionEdit;
class FigureTable;
class GroupKeyEdit;
class HeatMap;

class GroupsPanel : public QWidget {
 public:
  GroupsPanel(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
              const Labelling& labels, const TaskSource& tasks);

  /// Counts the records by one column, in bins if it has many numbers.
  void chart(const ColumnName& column);

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

 private:
  /// What the groups on screen are of.
  struct Question {
    std::vector<GroupKey> by;
    std::string of;
    std::string filter;
    QString scope;
    std::uint64_t records = 0;

    bool operator==(const Question&) const = default;
  };

  void forget();
  void refresh();
  void say(const QString& text);
  void showGroups(std::shared_ptr<const Groups> groups);
  void list(std::size_t group);

  Document& document_;
  Browsing& browsing_;
  Filtering& filtering_;
  const Labelling& labels_;
  std::array<GroupKeyEdit*, 2> by_;
  ExpressionEdit* of_;
  QLabel* summary_;
  QLabel* instead_;
  QStackedWidget* pages_ = new QStackedWidget;
  QStackedWidget* charts_ = new QStackedWidget;
  FigureTable* table_;
  Chart* bars_;
  HeatMap* heat_;
  std::optional<Question> asked_;
  std::shared_ptr<const Groups> groups_;
  /// The group of each bar or cell.
  std::vector<std::size_t> drawn_;
  UserTask task_;
};

}  // namespace rs
