// The parts of a chart that need nothing of QCustomPlot: where its bars stand, and what the mouse and keys do.
#include <QKeyEvent>
#include <QLocale>
#include <QMetaMethod>
#include <QToolTip>

#include "ui/document/strings.h"
#include "ui/widgets/chart.h"

namespace rs {
namespace {

constexpr double kCategoryWidth = 0.8;

}  // namespace

int Chart::barCount() const {
  return static_cast<int>(bars_.edges.empty() ? bars_.categories.size() : std::ssize(bars_.edges) - 1);
}

std::pair<double, double> Chart::barSpan(Hit bar) const {
  if (!bars_.edges.empty()) return {bars_.edges[bar.index], bars_.edges[bar.index + 1]};
  const double each = kCategoryWidth / bars_.series.size();
  const double left = bar.index - kCategoryWidth / 2 + bar.series * each;
  return {left, left + each};
}

QString Chart::describeHit(Hit hit) const {
  if (describer_) return describer_(hit.series, hit.index);
  const auto number = [](double value) {
    return QLocale(QLocale::English)
        .toString(value, value == std::floor(value) && std::abs(value) < 1e15 ? 'f' : 'g',
                  QLocale::FloatingPointShortest);
  };
  const Series& series = bars_.series[hit.series];
  QString place = bars_.categories.value(hit.index);
  if (form_ == Form::Points) place = number(series.x[hit.index]);
  if (place.isEmpty() && !bars_.edges.empty())
    place = number(barSpan(hit).first) + " to " + number(barSpan(hit).second);
  return (series.name.isEmpty() ? "" : series.name + '\n') + place + ": " + number(series.y[hit.index]);
}

bool Chart::event(QEvent* event) {
  const bool handled = QWidget::event(event);
  if (event->type() == QEvent::Resize || event->type() == QEvent::PaletteChange) layOut();
  if (event->type() != QEvent::ToolTip) return handled;
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), tooltip(describe(help->pos())), this);
  event->accept();
  return true;
}

void Chart::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPointF way((key == Qt::Key_Left) - (key == Qt::Key_Right), (key == Qt::Key_Up) - (key == Qt::Key_Down));
  if (form_ == Form::Bars && way.x() != 0) return chooseBar(way.x() < 0 ? 1 : -1);
  if (chosenBar_ && (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space)) {
    return emit clicked(chosenBar_->series, chosenBar_->index);
  }
  if (form_ == Form::Bars) return event->ignore();
  if (!way.isNull()) return moveView(1, {}, way * width() / 8);
  if (key == Qt::Key_Plus || key == Qt::Key_Equal) return zoom(2);
  if (key == Qt::Key_Minus) return zoom(0.5);
  if (key == Qt::Key_0) return fit();
  event->ignore();
}

void Chart::mousePressEvent(QMouseEvent* event) {
  pressed_ = dragged_ = event->pos();
}

void Chart::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() & Qt::LeftButton) return moveView(1, {}, event->pos() - std::exchange(dragged_, event->pos()));
  const bool clickable = legendEntryAt(event->pos()) >= 0 ||
                         (isSignalConnected(QMetaMethod::fromSignal(&Chart::clicked)) && hitAt(event->pos()));
  setCursor(clickable ? Qt::PointingHandCursor : Qt::ArrowCursor);
  if (QToolTip::isVisible()) QToolTip::showText(mapToGlobal(event->pos()), tooltip(describe(event->pos())), this);
}

void Chart::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || (event->pos() - pressed_).manhattanLength() > 4) return;
  if (const int entry = legendEntryAt(event->pos()); entry >= 0) {
    toggleSeries(entry);
  } else if (const auto hit = hitAt(event->pos())) {
    emit clicked(hit->series, hit->index);
  }
}

void Chart::mouseDoubleClickEvent(QMouseEvent* event) {
  if (legendEntryAt(event->pos()) < 0) fit();
}

void Chart::wheelEvent(QWheelEvent* event) {
  if (form_ == Form::Bars) return event->ignore();
  moveView(std::pow(1.4, event->angleDelta().y() / 120.0), event->position(), {});
}

}  // namespace rs
