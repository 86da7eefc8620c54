#include "ui/filter/filter_help.h"

#include <QLabel>
#include <QMenu>
#include <QWidgetAction>

#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/theme.h"

namespace rs {

void showFilterHelp(QWidget& anchor) {
  static constexpr std::array<std::pair<const char*, const char*>, 15> kExamples{{
      {"label == 7", "also != < <= > >=; any value of a list may match"},
      {"0.2 <= score < 0.8", "one value within a range"},
      {"label in [1, 2]", "also not in"},
      {"title contains \"fox\"", "a part of a string"},
      {"name matches \"^img_[0-9]+\"", "a regular expression"},
      {"len(tokens) > 128", "the number of values"},
      {"size(raw_image) != 799", "the bytes of a value"},
      {"missing(label)", "also empty() and nonfinite()"},
      {"shape(image) != \"28x28\"", "also type(), format(), dtype() and channels()"},
      {"xmax - xmin < 0.01", "also + * / %; put spaces around - and /"},
      {"sum(mask) < 6 or ids[-1] != 0", "also mean(), min(), max(), abs(), clip() and if()"},
      {"count(area > 9 and class == 2) > 1", "lists, value by value; also any() and all()"},
      {"@bytes > 100000", "the record's size; also @record and @file"},
      {"not (a == 1 or b == 2) and c > 0", "tests combined"},
      {"`odd key` == 1", "backticks quote any key"},
  }};
  QString page = "<table cellspacing='0' cellpadding='3'>";
  for (const auto& [example, meaning] : kExamples) {
    page += QString("<tr><td style=\"font-family:'%1'; white-space:pre\">%2   </td><td style='color:%3'>%4</td></tr>")
                .arg(fixedFont().family(), QString(example).toHtmlEscaped(), mutedColour().name(),
                     QString(meaning).toHtmlEscaped());
  }
  auto* label = new QLabel(page +
                           "</table><p><b>Enter</b> applies · <b>Tab</b> completes · <b>Ctrl+Space</b> lists choices · "
                           "<b>↓</b> earlier filters · <b>Esc</b> clears</p>");
  label->setMargin(10);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QMenu* popup = makePopupMenu(&anchor, "filterGuide");
  auto* holder = new QWidgetAction(popup);
  holder->setDefaultWidget(label);
  popup->addAction(holder);
  popup->popup(anchor.mapToGlobal(anchor.rect().bottomLeft()));
}

QString filterErrorText(std::string_view filter, const ExpressionError& error) {
  if (error.end == 0) return sentence(error.message);
  const std::string place = error.begin == filter.size()
                                ? "At the end of the filter"
                                : "At character " + grouped(qt(filter.substr(0, error.begin)).size() + 1);
  return sentence(place + ": " + error.message);
}

}  // namespace rs
