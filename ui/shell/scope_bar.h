// Says that the list is narrowed and to what, and offers the way out. Hidden otherwise. UI thread only.
#pragma once

#include <QWidget>

#include "ui/document/fwd.h"

namespace rs {

class ScopeBar : public QWidget {
 public:
  ScopeBar(const Document& document, Browsing& browsing, ModelSession& model);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace rs
