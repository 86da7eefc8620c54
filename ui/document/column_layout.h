// Which columns there are, which are shown, in what order and how wide. Remembered per dataset. UI thread only.
#pragma once

#include <QObject>
#include <map>
#include <optional>
#include <vector>

#include "core/query/columns.h"
#include "core/query/output_columns.h"
#include "ui/document/deferred_save.h"
#include "ui/document/fwd.h"
#include "ui/document/settings.h"

namespace rs {

class ColumnLayout : public QObject {
  Q_OBJECT

 public:
  explicit ColumnLayout(Document& document);

  /// What filters, sorting and the table may name with an `@`. Background work takes a copy.
  [[nodiscard]] const ComputedColumns& computed() const { return computed_; }
  /// Replaces those that `source` provided before; call it again when their values change. They are shown at first.
  void provide(const ComputedColumns& columns, std::string_view source = "");
  /// Adds a column of the user's, or replaces the one of that name, and shows it first.
  void define(const OutputColumn& column);
  void undefine(const std::string& name);
  /// `[NAME=]EXPR` for each column that is shown, in order.
  [[nodiscard]] std::vector<std::string> shownAsText(absl::FunctionRef<bool(const ColumnName&)> wanted) const;

  /// In the user's order, with the hidden ones.
  [[nodiscard]] std::vector<ColumnName> all() const;
  [[nodiscard]] bool isShown(const ColumnName& column) const;
  /// How many of the document's keys the user has hidden.
  [[nodiscard]] std::size_t hiddenKeys() const;
  void setShown(const std::vector<ColumnName>& columns, bool shown);
  /// Keys that a whole profile has shown to be constant, each with its value. They are hidden until they are unfolded.
  void fold(std::map<std::string, std::string> constants);
  void unfold();
  [[nodiscard]] const std::map<std::string, std::string>& folded() const { return folded_; }
  /// Moves `column` to the position of `target`.
  void move(const ColumnName& column, const ColumnName& target);
  /// Shows it first, even a key beyond `Document::kMaxKeys`.
  void bringToFront(const ColumnName& column);
  /// Only of those that the user has sized.
  [[nodiscard]] std::optional<int> widthOf(const ColumnName& column) const;
  void setWidth(const ColumnName& column, int width);
  void restoreDefaults();

 signals:
  void changed();
  void computedChanged();
  void broughtToFront();
  void widthsForgotten();
  /// The user wants to see how its values are spread.
  void chartAsked(const rs::ColumnName& column);

 private:
  [[nodiscard]] bool isShownByDefault(const ColumnName& column) const;
  void gatherComputed();
  void followProject();
  void load();
  void save();

  Document& document_;

  ComputedColumns computed_ = recordColumns();
  std::map<std::string, ComputedColumns, std::less<>> provided_;
  std::vector<OutputColumn> defined_;
  /// These come first. The rest follow in the document's order.
  std::vector<ColumnName> placed_;
  /// Departures from the default.
  std::map<ColumnName, bool> chosen_;
  /// Hides keys by default, so that showing three of 10,000 stores three choices.
  bool hidesKeys_ = false;
  std::map<std::string, std::string> folded_;
  std::map<ColumnName, int> widths_;
  DeferredSave widthSave_;
};

}  // namespace rs
