// The field in which a filter is typed, with its history and help. UI thread only.
#pragma once

#include "ui/controls/expression_edit.h"

namespace rs {

class FilterBar : public ExpressionEdit {
 public:
  FilterBar(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering);

  /// Empties the field and lists the records without a filter.
  void clearFilter();

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void offerHistory();
  void followFilter();
  void remember();

  Browsing& browsing_;
  Filtering& filtering_;
  std::string remembered_;
};

}  // namespace rs
