#include "ui/widgets/icons.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>
#include <map>
#include <optional>

#include "ui/widgets/theme.h"

namespace rs {
namespace {

/// SVG path data on a grid of 24.
const char* iconPath(std::string_view name) {
  static const std::map<std::string_view, const char*> kPaths{
      {"back", "M20 12H5 M11 6l-6 6 6 6"},
      {"chart", "M4 4v16h16 M8 16v-4 M13 16V7 M18 16v-6"},
      {"close", "M6 6l12 12 M18 6L6 18"},
      {"cloud", "M7 19a4.5 4.5 0 0 1-.6-9a6 6 0 0 1 11.6 1a4 4 0 0 1-.5 8z"},
      {"code", "M8 7l-5 5 5 5 M16 7l5 5-5 5 M13.5 5l-3 14"},
      {"copy", "M9 9h11v11H9z M5 15H4V4h11v1"},
      {"error", "M12 3a9 9 0 1 0 .01 0z M9 9l6 6 M15 9l-6 6"},
      {"export", "M12 15V4 M8 8l4-4 4 4 M4 14v6h16v-6"},
      {"file", "M6 3h8l5 5v13H6z M14 3v5h5"},
      {"filter", "M4 5h16l-6 8v6l-4-2v-4z"},
      {"fit", "M4 9V4h5 M15 4h5v5 M20 15v5h-5 M9 20H4v-5"},
      {"folder", "M3 5h6l2 3h10v11H3z"},
      {"grid", "M4 4h6v6H4z M14 4h6v6h-6z M4 14h6v6H4z M14 14h6v6h-6z"},
      {"group", "M4 5h9 M4 10h15 M4 15h6 M4 20h12"},
      {"plus", "M12 5v14 M5 12h14"},
      {"down", "M6 9l6 6 6-6"},
      {"tag", "M4 4h8l8 8-8 8-8-8z M8.5 8.5h.1"},
      {"wrench", "M14.5 4a5 5 0 0 0-4.6 6.9L4 16.8 7.2 20l5.9-5.9A5 5 0 0 0 20 9.5l-3.2 1.7-3.2-3.2z"},
      {"help", "M12 3a9 9 0 1 0 .01 0z M9.5 9.5a2.5 2.5 0 1 1 3.8 2.1c-.9.6-1.3 1-1.3 1.9 M12 16.8v.1"},
      {"layers", "M12 4l9 5-9 5-9-5z M3 14l9 5 9-5"},
      {"model", "M12 3l8 4.5v9L12 21l-8-4.5v-9z M4 7.5l8 4.5 8-4.5 M12 12v9"},
      {"note", "M12 3a9 9 0 1 0 .01 0z M12 11v5 M12 8v.1"},
      {"play", "M7 4l13 8-13 8z"},
      {"recent", "M12 3a9 9 0 1 0 .01 0z M12 7v5l3 2"},
      {"reload", "M19 15a7.5 7.5 0 1 1 0-6 M20 4v5h-5"},
      {"save", "M12 4v11 M8 11l4 4 4-4 M4 14v6h16v-6"},
      {"search", "M10.5 4a6.5 6.5 0 1 0 .01 0z M15.5 15.5L20 20"},
      {"tick", "M5 13l4 4L19 7"},
      {"pause", "M8 5v14 M16 5v14"},
      {"previous", "M15 5l-7 7 7 7"},
      {"next", "M9 5l7 7-7 7"},
      {"stop", "M6 6h12v12H6z"},
      {"swap", "M4 8h16 M16 4l4 4-4 4 M20 16H4 M8 12l-4 4 4 4"},
      {"table", "M3 5h18v14H3z M3 10h18 M3 14.5h18 M9 5v14"},
      {"warning", "M12 4l9.5 16h-19z M12 10v4 M12 17v.1"},
      {"zoom-in", "M10.5 4a6.5 6.5 0 1 0 .01 0z M15.5 15.5L20 20 M8 10.5h5 M10.5 8v5"},
      {"zoom-out", "M10.5 4a6.5 6.5 0 1 0 .01 0z M15.5 15.5L20 20 M8 10.5h5"},
  };
  return kPaths.at(name);
}

/// Picks its colour when it is drawn, so icons follow a change of theme.
class LineIconEngine final : public QIconEngine {
 public:
  LineIconEngine(const char* path, std::optional<Severity> severity) : path_(path), severity_(severity) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QPalette palette = QApplication::palette();
    QColor ink = severity_ ? severityColour(*severity_) : palette.color(QPalette::WindowText);
    if (mode == QIcon::Disabled) ink = palette.color(QPalette::Disabled, QPalette::WindowText);
    if (mode == QIcon::Selected) ink = palette.color(QPalette::HighlightedText);
    const QString svg =
        "<svg viewBox='0 0 24 24'><path d='%1' fill='none' stroke='%2' stroke-width='1.9' stroke-linecap='round' "
        "stroke-linejoin='round'/></svg>";
    QSvgRenderer(svg.arg(path_, ink.name()).toUtf8()).render(painter, rect);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap pixmap(size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paint(&painter, pixmap.rect(), mode, state);
    return pixmap;
  }

  [[nodiscard]] QIconEngine* clone() const override { return new LineIconEngine(path_, severity_); }

 private:
  const char* path_;
  std::optional<Severity> severity_;
};

}  // namespace

QIcon icon(std::string_view name) {
  return QIcon(new LineIconEngine(iconPath(name), std::nullopt));
}

QIcon severityIcon(Severity severity) {
  return QIcon(new LineIconEngine(iconPath(severityName(severity)), severity));
}

}  // namespace rs
