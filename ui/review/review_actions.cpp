#include "ui/review/review_actions.h"

#include <QApplication>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/storage/address.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"
#include "ui/document/tagging.h"
#include "ui/review/tag_list.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/path_dialog.h"

namespace rs {

ReviewActions::ReviewActions(Document& document, Browsing& browsing, Filtering& filtering, Tagging& tagging,
                             const TaskSource& tasks, QWidget* window)
    : QObject(window),
      document_(document),
      tagging_(tagging),
      window_(window),
      saver_(document, window),
      tag_(makeAction(this, "tag", "", "tag", Qt::Key_T,
                      [this] { tagging_.tag(tagging_.name(), TagRequest::Change::Toggle); })),
      tagAs_(
          makeAction(this, "tagAs", "Another tag, or a &note…", "", QKeySequence("Shift+T"), [this] { askForTag(); })),
      undo_(makeAction(this, "undoTag", "&Undo the last tag", "", QKeySequence::Undo, [this] { tagging_.undo(); })),
      list_(makeAction(
          this, "listTags", "&All tags and notes…",
          [this, &browsing, &filtering, &tasks] { (new TagList(browsing, filtering, tasks, window_))->show(); })),
      open_(makeAction(this, "openProject", "&Open a project…",
                       [this] {
                         askForPaths(window_, {.title = "Open a project", .setting = "folders/projects"},
                                     [this](const QStringList& paths) { openProject(localPath(paths[0])); });
                       })),
      save_(makeAction(this, "saveProject", "&Save the project as…",
                       [this] {
                         saver_.askForPath("Save tags, accepted findings and choices as", "review.json",
                                           "Projects (*.json)",
                                           [this](const Path& file) { document_.project().saveAs(file); });
                       })),
      close_(makeAction(this, "closeProject", "", [this] { document_.open(document_.names(), {.project = Path()}); })) {
  // A key that is held down must not tag record after record.
  tag_->setAutoRepeat(false);
  connect(&tagging, &Tagging::changed, this, &ReviewActions::refresh);
  connect(&document, &Document::stateChanged, this, &ReviewActions::refresh);
  connect(&document, &Document::datasetChanged, this, &ReviewActions::refresh);
  connect(&document.project(), &ProjectSession::changed, this, &ReviewActions::refresh);
  refresh();
}

void ReviewActions::addTo(QMenu& menu) const {
  menu.addActions(taggingActions() << list_);
  menu.addSeparator();
  menu.addActions({open_, save_, close_});
}

void ReviewActions::refresh() {
  const ProjectSession& project = document_.project();
  for (QAction* action : {tag_, tagAs_, list_, save_}) action->setEnabled(document_.dataset() != nullptr);
  tag_->setText("&Tag as “" + menuText(shown(tagging_.name(), 30)) + "”, and move on");
  undo_->setEnabled(tagging_.canUndo());
  close_->setVisible(project.isSaved());
  close_->setText("&Close the project " + menuText(shown(project.shared()->path.filename().native(), 40)));
}

void ReviewActions::openProject(const Path& file) {
  const auto project = Project::read(file);
  if (!project) return emit document_.project().failed(sentence(project.error().message));
  const DatasetNames& named = (*project)->data;
  const DatasetNames& open = document_.names();
  const bool isAtHand = !named.empty() && std::ranges::none_of(named, isAddress);
  if (!open.empty() || isAtHand) return document_.open(isAtHand ? named : open, {.project = file});
  emit document_.project().failed(named.empty() ? "The project names no data. Open the data first."
                                                : "The project's data is at " + shown(named[0]) +
                                                      ". Open that address first; a project fetches nothing.");
}

void ReviewActions::askForTag() {
  auto* dialog =
      named(new QDialog(QApplication::activeWindow() != nullptr ? QApplication::activeWindow() : window_), "tagDialog");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Tag the selection");
  auto* name = named(new QComboBox, "tagName");
  name->setEditable(true);
  for (const std::string& known : tagging_.names()) name->addItem(qt(known));
  name->setEditText(qt(tagging_.name()));
  name->lineEdit()->selectAll();
  auto* note = named(new QLineEdit, "tagNote");
  note->setMinimumWidth(380);
  note->setPlaceholderText("Optional");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* add = buttons->addButton("Tag", QDialogButtonBox::AcceptRole);
  QPushButton* remove = buttons->addButton("&Remove this tag", QDialogButtonBox::ActionRole);
  auto* form = new QFormLayout(dialog);
  form->addRow("&Tag", name);
  form->addRow("&Note", note);
  form->addRow(mutedLabel("From now on, T gives this tag."));
  form->addRow(buttons);
  add->setDefault(true);
  const auto apply = [=, this](TagRequest::Change change) {
    const std::string typed = name->currentText().trimmed().toStdString();
    if (typed.empty()) return;
    tagging_.tag(typed, change, note->text().isEmpty() ? std::nullopt : std::optional(note->text().toStdString()));
    dialog->accept();
  };
  connect(buttons, &QDialogButtonBox::accepted, dialog, [apply] { apply(TagRequest::Change::Add); });
  connect(remove, &QPushButton::clicked, dialog, [apply] { apply(TagRequest::Change::Remove); });
  connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  dialog->open();
}

}  // namespace rs
