// Colours and fonts that mean the same in every panel, in a light or a dark palette. UI thread only.
#pragma once

#include <QColor>
#include <QFont>
#include <cstdint>

#include "core/checks/finding.h"
#include "ui/document/cell.h"

namespace rs {

enum class Theme : std::uint8_t { System, Light, Dark };

/// Sets the application's style and palette.
void applyTheme(Theme theme);
/// The one that the user chose last.
Theme savedTheme();
bool isDarkTheme();

/// These follow the palette, so ask for them when painting.
QColor mutedColour();
QColor severityColour(Severity severity);
/// The window's base colour with a little of another in it, for backgrounds.
QColor tinted(const QColor& colour);
QColor translucent(QColor colour, int alpha);
/// Translucent, so that the colours in a selected row keep their meaning.
QColor selectionTint();
/// For curves, classes and masks: told apart on either palette, and repeating after ten.
QColor seriesColour(std::size_t index);

/// The colour and font that tell values, descriptions, problems and the four kinds of empty value apart.
QColor cellColour(const Cell& cell);
QFont cellFont(const Cell& cell, QFont font);
/// Ready to set as a tooltip.
QString cellTooltip(const Cell& cell);

QFont boldFont();
QFont fixedFont();

}  // namespace rs
