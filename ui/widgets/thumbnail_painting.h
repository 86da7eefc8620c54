// Draws a picture and its boxes the same way in every view. UI thread only.
#pragma once

#include <QPainter>

#include "ui/document/thumbnail.h"

namespace rs {

/// The tags of more boxes would hide the picture.
constexpr std::size_t kMaxTaggedBoxes = 200;

/// As large as fits `area`, centred. Enlarged pixels stay sharp. Returns where it was drawn.
QRect paintThumbnail(QPainter& painter, const QRect& area, const QImage& image);
/// Over a picture that was drawn at `picture`. False if a box is out of range or inverted.
bool paintBoxes(QPainter& painter, const QRectF& picture, const std::vector<Box>& boxes, double lineWidth);
void paintBoxTags(QPainter& painter, const QRectF& picture, const std::vector<Box>& boxes, const QRect& within);
/// The box's class, and what is wrong with it.
QString tagOf(const Box& box);
/// Above `corner`, but kept inside `within`.
void paintTag(QPainter& painter, QPointF corner, const QString& text, const QColor& colour, const QRect& within);

/// A record's own tags, at the top left of `area`. Nothing if there is no text.
void paintTagChip(QPainter& painter, const QRect& area, const QString& text);

}  // namespace rs
