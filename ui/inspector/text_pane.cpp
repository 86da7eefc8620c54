#include "ui/inspector/text_pane.h"

#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

/// Qt lays out a paragraph in one step, which must stay short.
constexpr std::size_t kPageBytes = 16'384;
constexpr std::size_t kPageValues = 1000;
constexpr std::size_t kPageStrings = 50;

std::size_t valuesOnPage(const Array& array) {
  return array.dtype == DType::String ? kPageStrings : kPageValues;
}

Bytes pageOfText(Bytes text, std::size_t page) {
  const auto letterAt = [&](std::size_t at) {
    for (int back = 0; back < 3 && at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80; ++back) --at;
    return std::min(at, text.size());
  };
  const std::size_t begin = letterAt(page * kPageBytes);
  return text.substr(begin, letterAt((page + 1) * kPageBytes) - begin);
}

std::string indexText(const Shape& shape, std::size_t index) {
  std::string text;
  for (auto size = shape.rbegin(); size != shape.rend(); index /= *size++) {
    text.insert(0, std::to_string(index % *size) + (text.empty() ? "" : ", "));
  }
  return '[' + text + "]  ";
}

/// A line for each run along the last axis, or for each ten of a vector, led by the index of its first value.
QString pageOfValues(const Array& array, std::size_t page) {
  const bool strings = array.dtype == DType::String;
  const std::size_t across = strings ? 1 : array.shape.size() > 1 ? array.shape.back() : 10;
  const std::size_t begin = page * valuesOnPage(array);
  std::string text;
  for (std::size_t at = begin; at < std::min(begin + valuesOnPage(array), array.size()); ++at) {
    const bool starts = at == begin || at % across == 0;
    if (at != begin) text += starts ? "\n" : ", ";
    if (starts && array.size() > 1) text += indexText(array.shape, at);
    text += strings ? printable(array.strings[at], kPageBytes / std::min(array.size(), kPageStrings)) : array.text(at);
  }
  return qt(text);
}

}  // namespace

TextPane::TextPane() {
  text_->setReadOnly(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  text_->setFrameShape(QFrame::NoFrame);
  text_->setPlaceholderText("There are no values.");
  text_->document()->setDocumentMargin(8);
  setFocusProxy(text_);
  setLayout(vbox({{text_, 1}, pages_}));
  connect(pages_, &Stepper::moved, this, &TextPane::showPage);
}

void TextPane::setInspection(InspectionPtr inspection) {
  inspection_ = std::move(inspection);
  const std::size_t size = inspection_->text ? inspection_->text->size() : inspection_->decoded->array.size();
  const std::size_t each = inspection_->text ? kPageBytes : valuesOnPage(inspection_->decoded->array);
  pages_->offer("Page", (size + each - 1) / each, 0);
  if (isVisible()) showPage();
}

void TextPane::showEvent(QShowEvent* /*event*/) {
  if (inspection_) showPage();
}

void TextPane::showPage() {
  text_->clear();
  text_->setFont(inspection_->text ? font() : fixedFont());
  text_->setPlainText(inspection_->text ? shownLines(pageOfText(*inspection_->text, pages_->current()))
                                        : pageOfValues(inspection_->decoded->array, pages_->current()));
}

}  // namespace rs
