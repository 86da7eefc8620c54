#include "ui/controls/row_input.h"

#include <algorithm>

namespace rs {

Browsing::Choice choiceForClick(Qt::KeyboardModifiers modifiers) {
  if (modifiers.testFlag(Qt::ShiftModifier)) return Browsing::Choice::Extend;
  return modifiers.testFlag(Qt::ControlModifier) ? Browsing::Choice::Toggle : Browsing::Choice::Only;
}

bool moveByKey(Browsing& browsing, const QKeyEvent& event, std::int64_t across, std::int64_t lines) {
  const auto count = static_cast<std::int64_t>(browsing.rows().size());
  if (count == 0 || event.modifiers().testFlag(Qt::AltModifier)) return false;
  const auto current = static_cast<std::int64_t>(browsing.currentRow().value_or(0));
  Browsing::Choice choice = choiceForClick(event.modifiers());
  // Ctrl+Home and Ctrl+End act as plain Home and End.
  const bool toEnd = event.key() == Qt::Key_Home || event.key() == Qt::Key_End;
  if (choice == Browsing::Choice::Toggle) choice = toEnd ? Browsing::Choice::Only : Browsing::Choice::Keep;
  std::int64_t step = 0;
  switch (event.key()) {
    case Qt::Key_Up: step = -across; break;
    case Qt::Key_Down: step = across; break;
    case Qt::Key_Left: step = -1; break;
    case Qt::Key_Right: step = 1; break;
    case Qt::Key_PageUp: step = -across * lines; break;
    case Qt::Key_PageDown: step = across * lines; break;
    case Qt::Key_Home: step = -count; break;
    case Qt::Key_End: step = count; break;
    case Qt::Key_Space: choice = Browsing::Choice::Toggle; break;
    default: return false;
  }
  browsing.choose(std::clamp<std::int64_t>(current + step, 0, count - 1), choice);
  return true;
}

}  // namespace rs
