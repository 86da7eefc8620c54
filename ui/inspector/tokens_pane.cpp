#include "ui/inspector/tokens_pane.h"

#include "core/media/infer/tokens.h"
#include "core/query/columns.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {

TokensPane::TokensPane() {
  text_->setReadOnly(true);
  text_->setFrameShape(QFrame::NoFrame);
  text_->setFixedHeight(3 * fontMetrics().lineSpacing() + 10);
  setFocusProxy(table_);
  setLayout(vbox({text_, toolRow({{summary_, 1}}), {table_, 1}}));
}

void TokensPane::setInspection(InspectionPtr inspection) {
  inspection_ = std::move(inspection);
  if (isVisible()) fill();
}

void TokensPane::fill() {
  constexpr std::size_t kMaxTokens = 4096;
  constexpr std::size_t kMaxLists = 12;
  if (!inspection_ || inspection_->tokens == nullptr) return;
  const Example& example = inspection_->record->example;
  const Feature& feature = *inspection_->tokens;
  const VocabularyPtr& words = inspection_->record->readings.vocabulary();
  const std::vector<std::int64_t> ids = feature.ints();
  const Range real = tokensIn(example, feature);
  // An id that the mask hides is no padding.
  Range listed = real;
  for (std::size_t place = real.end; place < ids.size(); ++place) {
    if (ids[place] != ids.back()) listed.end = place + 1;
  }
  const bool isCut = listed.size() > kMaxTokens;
  listed.end = std::min(listed.end, listed.begin + kMaxTokens);

  std::vector<const Feature*> lists;
  for (const Feature& other : example.features()) {
    if (other.count == feature.count && &other != &feature) lists.push_back(&other);
  }
  std::ranges::sort(lists, {}, [&](const Feature* each) {
    return std::tuple(each != inspection_->target.feature, !each->key.ends_with("mask"),
                      !each->key.starts_with("segment"), !each->key.starts_with("label"), each->key);
  });
  lists.resize(std::min(lists.size(), kMaxLists));
  lists.insert(lists.begin(), &feature);
  QStringList titles{"Place"};
  if (words) titles << "Token";
  std::vector<FigureRow> rows;
  for (std::size_t place = listed.begin; place < listed.end; ++place) {
    rows.push_back({{FigureCell::ofCount(place)}});
    if (words) rows.back().cells.push_back({shown(words->token(ids[place]), 100)});
  }
  for (const Feature* list : lists) {
    titles << shown(list->key, 60);
    const Values values = valuesIn(*list);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Scalar& value = values[listed.begin + row];
      rows[row].cells.push_back({qt(roughText(value)), numberOf(value), qt(exactText(value))});
    }
  }
  table_->setRows(titles, std::move(rows));
  if (const auto index = inspection_->target.index; index && listed.contains(*index))
    table_->setCurrentIndex(table_->model()->index(static_cast<int>(*index - listed.begin), 0));

  const auto part = std::span(ids).subspan(listed.begin, listed.size());
  text_->setPlainText(words ? shown(words->text(part)) : qt(fmt::format("{}", fmt::join(part, " "))));
  summary_->setText(
      qt(counted(real.size(), "token") +
         (listed.end > real.end
              ? " by the mask, which hides more that are listed here."
              : (real.size() == ids.size() ? ", which fill the whole length."
                                           : fmt::format(", and {} of padding.", grouped(ids.size() - real.size())))) +
         (isCut ? fmt::format(" The first {} are listed.", grouped(kMaxTokens)) : "") +
         (words ? "" : " To read them, choose File > Open a vocabulary.")));
}

}  // namespace rs
