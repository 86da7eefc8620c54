// Asks what the command line needs an option for: whether a model may write files, and its range of pixels.
// UI thread only.
#pragma once

#include "ui/document/model_session.h"

class QWidget;

namespace rs {

/// Opens a box over `window`. Once the answer is set in the session, calls `resume`; after Cancel, does nothing.
void askRunQuestion(QWidget* window, ModelSession& session, const RunQuestion& question,
                    const std::function<void()>& resume);

}  // namespace rs
