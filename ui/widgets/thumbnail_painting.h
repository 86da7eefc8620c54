// Draws a small picture the same way in the table and in the gallery. UI thread only.
#pragma once

#include <QPainter>

#include "ui/document/thumbnail.h"

namespace rs {

/// As large as fits `area`, centred. Enlarged pixels stay sharp. Returns where it was drawn.
QRect paintThumbnail(QPainter& painter, const QRect& area, const QImage& image);
/// Over a picture that was drawn at `picture`. False if a box is out of range or inverted.
bool paintBoxes(QPainter& painter, const QRectF& picture, const std::vector<Box>& boxes, double lineWidth);

}  // namespace rs
