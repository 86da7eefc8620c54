#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>
#include <array>
#include <utility>

#include "ui/document/settings.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

QColor byTheme(QRgb light, QRgb dark) {
  return {isDarkTheme() ? dark : light};
}

QPalette paletteOf(bool dark) {
  const auto pick = [dark](QRgb onLight, QRgb onDark) { return QColor(dark ? onDark : onLight); };
  QPalette palette(pick(0xF3F4F6, 0x383B41), pick(0xF3F4F6, 0x2B2D31));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, pick(0x1C1F24, 0xE4E6EA));
    palette.setColor(QPalette::Disabled, role, pick(0x9AA0A8, 0x777C85));
  }
  palette.setColor(QPalette::Base, pick(0xFFFFFF, 0x1E1F22));
  palette.setColor(QPalette::AlternateBase, pick(0xF7F8FA, 0x25272B));
  palette.setColor(QPalette::ToolTipBase, pick(0xFFFFFF, 0x383B41));
  palette.setColor(QPalette::PlaceholderText, pick(0x666D78, 0x9BA1AB));
  palette.setColor(QPalette::Mid, pick(0xCDD1D7, 0x4A4E55));
  palette.setColor(QPalette::Highlight, pick(0x2563C9, 0x3569BE));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, pick(0x1D57B5, 0x7FB0FF));
  return palette;
}

/// Fusion outlines a check box with a shade of the window's colour, which is lost on a dark background.
class OutlinedFusion : public QProxyStyle {
 public:
  OutlinedFusion() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    const auto* box = qstyleoption_cast<const QStyleOptionButton*>(option);
    if (box == nullptr || !isDarkTheme() || (element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton))
      return QProxyStyle::drawPrimitive(element, option, painter, widget);
    QStyleOptionButton lighter = *box;
    lighter.palette.setColor(QPalette::Window, mutedColour());
    QProxyStyle::drawPrimitive(element, &lighter, painter, widget);
  }
};

}  // namespace

void applyTheme(Theme theme) {
  static const bool systemIsDark = isDarkTheme();
  QApplication::setAttribute(Qt::AA_UseStyleSheetPropagationInWidgetStyles);
  if (static bool styled = false; !std::exchange(styled, true)) QApplication::setStyle(new OutlinedFusion);
  QApplication::setPalette(paletteOf(theme == Theme::System ? systemIsDark : theme == Theme::Dark));
  QToolTip::setPalette(QApplication::palette());
}

Theme savedTheme() {
  const QString name = Settings().value("window/theme").toString();
  if (name == "dark") return Theme::Dark;
  return name == "light" ? Theme::Light : Theme::System;
}

bool isDarkTheme() {
  return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

QColor mutedColour() {
  return QApplication::palette().color(QPalette::PlaceholderText);
}

QColor severityColour(Severity severity) {
  if (severity == Severity::Note) return QApplication::palette().color(QPalette::Link);
  return severity == Severity::Warning ? byTheme(0xA85F00, 0xF0B248) : byTheme(0xC4281C, 0xFF8177);
}

QColor tinted(const QColor& colour) {
  const QColor base = QApplication::palette().color(QPalette::Base);
  const auto mix = [](int ground, int ink) { return (ground * 86 + ink * 14) / 100; };
  return {mix(base.red(), colour.red()), mix(base.green(), colour.green()), mix(base.blue(), colour.blue())};
}

QColor translucent(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

QColor selectionTint() {
  return translucent(QApplication::palette().color(QPalette::Highlight), isDarkTheme() ? 100 : 50);
}

QColor seriesColour(std::size_t index) {
  constexpr std::array<QRgb, 10> kColours{0x3B82E0, 0xEE8A1D, 0x27A567, 0x9A63D8, 0x18A9B8,
                                          0xDB5FA6, 0xB3A216, 0xA26B4A, 0x7B8794, 0x6EBB2E};
  return {kColours.at(index % kColours.size())};
}

QColor cellColour(const Cell& cell) {
  if (!cell.problem.isEmpty()) return severityColour(Severity::Error);
  switch (cell.emptiness) {
    case Emptiness::Absent: return mutedColour();
    case Emptiness::NoKind: return byTheme(0x7D3FBF, 0xC69CF5);
    case Emptiness::NoValues: return byTheme(0x0B7A85, 0x5CCFDB);
    case Emptiness::EmptyString: return severityColour(Severity::Warning);
    case Emptiness::NotEmpty: break;
  }
  return cell.description ? byTheme(0x3D5A85, 0xA9C0E4) : QApplication::palette().color(QPalette::Text);
}

QFont cellFont(const Cell& cell, QFont font) {
  font.setItalic(cell.emptiness != Emptiness::NotEmpty);
  return font;
}

QString cellTooltip(const Cell& cell) {
  QStringList lines{cell.exact.isEmpty() ? cell.text : cell.exact, emptinessMeaning(cell.emptiness), cell.problem};
  if (cell.guess) lines << "The type and shape are a guess from the content. “Decode as…” overrules it.";
  return tooltip(joinNonEmpty(lines, "\n"));
}

QFont boldFont() {
  QFont font = QApplication::font();
  font.setBold(true);
  return font;
}

QFont fixedFont() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(QApplication::font().pointSizeF());
  return font;
}

}  // namespace rs
