// A record's picture, made small. Stateless; decodes, so not for the UI thread.
#pragma once

#include <QImage>
#include <optional>
#include <string>
#include <vector>

#include "core/dataset/record_reader.h"
#include "core/media/render/overlays.h"
#include "core/media/render/render.h"
#include "ui/document/cell.h"
#include "ui/document/class_naming.h"

namespace rs {

struct Thumbnail {
  /// No larger than asked for, and never enlarged. Null if there is no picture.
  QImage image;
  std::vector<Box> boxes;
  /// What the picture's feature holds, where that is no picture.
  Cell instead;
  Cell caption;
  QString problem;
  std::optional<std::uint64_t> fingerprint;

  [[nodiscard]] std::size_t cost() const { return image.sizeInBytes() + 512 + boxes.size() * sizeof(Box); }
};

struct ThumbnailOptions {
  /// In device pixels.
  int side = 0;
  /// Otherwise the record's main picture, and failing that what `usualKey` holds.
  std::optional<std::string> pictureKey;
  std::optional<std::string> usualKey;
  std::optional<std::string> captionKey;
  ClassNaming naming;
};

Thumbnail thumbnailOf(const Record& record, const Readings& readings, const ThumbnailOptions& options);

/// A copy that owns its pixels.
QImage imageOf(const Bitmap& bitmap);

}  // namespace rs
