// The tabs under the tree. Only those that suit the value are offered, and the best one is chosen. UI thread only.
#pragma once

#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>

#include "ui/inspector/episode_pane.h"
#include "ui/inspector/hex_view.h"
#include "ui/inspector/inspection.h"
#include "ui/inspector/picture_pane.h"
#include "ui/inspector/plot_pane.h"
#include "ui/inspector/steps_pane.h"
#include "ui/inspector/text_pane.h"
#include "ui/inspector/tokens_pane.h"
#include "ui/widgets/labels.h"

namespace rs {

class Saver;

class ValueTabs : public QWidget {
  Q_OBJECT

 public:
  explicit ValueTabs(Saver& saver);

  /// Bytes and Steps, which need no decoding.
  void setLine(const LoadedRecordPtr& record, const Line& line);
  /// `chosen` is whether the user asked for this feature.
  void setInspection(const InspectionPtr& found, bool chosen);
  /// Covers the former value until the next inspection comes.
  void showWaiting();
  /// Goes to the next tab, or the one before, and gives it the focus.
  void turn(int step);
  /// Whether the tab in front has a slider of its own for the steps.
  [[nodiscard]] bool plays() const { return bar_->currentIndex() == kEpisode; }
  /// Forgets which tab the user chose.
  void reset() { wanted_.reset(); }

 signals:
  /// The user went to these bytes of the record, in Bytes or Steps.
  void bytesChosen(rs::Bytes bytes);
  void turned();

 private:
  enum Tab : std::uint8_t { kEpisode, kTokens, kPicture, kPlot, kText, kSteps, kBytes, kTabs };

  [[nodiscard]] static Tab bestTab(const Inspection& found);
  void showPage();

  QTabBar* bar_ = named(new QTabBar, "valueTabs", "Views of the value");
  QStackedWidget* pages_ = new QStackedWidget;
  EpisodePane* episode_ = new EpisodePane;
  TokensPane* tokens_ = new TokensPane;
  PicturePane* picture_;
  PlotPane* plot_ = new PlotPane;
  TextPane* text_ = new TextPane;
  StepsPane* steps_ = new StepsPane;
  HexView* bytes_ = new HexView;
  QLabel* placeholder_ = named(placeholderLabel(), "nothing");
  /// The user's tab. Steps and Bytes stay; the others, only while key and reading are the same.
  std::optional<Tab> wanted_;
  std::optional<std::string> key_;
  Display display_ = Display::Hex;
};

}  // namespace rs
