#include "core/model/graph/port.h"

#include <fmt/format.h>

namespace rs {

std::string portTypeText(const Port& port) {
  const std::string_view type = port.dtype ? dtypeName(*port.dtype) : "other";
  if (port.part != Port::Part::Whole && !port.shape) return fmt::format("{}, sparse", type);
  return port.shape ? fmt::format("{} {}", type, shapeText(*port.shape)) : fmt::format("{}, any shape", type);
}

}  // namespace rs
