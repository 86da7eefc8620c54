// Our line icons, drawn at any scale in the palette's text colour. UI thread only.
#pragma once

#include <QIcon>

#include "core/checks/finding.h"

namespace rs {

/// `name` is one of those in icons.cpp.
QIcon icon(std::string_view name);
QIcon severityIcon(Severity severity);

}  // namespace rs
