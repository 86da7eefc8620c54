#include "ui/controls/record_copier.h"

#include <QClipboard>
#include <QGuiApplication>

#include "core/output/record_text.h"
#include "ui/document/current_record.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"

namespace rs {

RecordCopier::RecordCopier(CurrentRecord& current, QWidget* window)
    : QObject(window),
      current_(current),
      json_(makeAction(this, "copyJson", "Copy the record as &JSON", "", QKeySequence("Ctrl+J"),
                       [this] { copy(recordJson); })),
      textProto_(makeAction(this, "copyTextProto", "Copy the record as a &text proto", "", QKeySequence("Ctrl+Shift+J"),
                            [this] { copy(recordTextProto); })) {
  connect(&current, &CurrentRecord::changed, this, &RecordCopier::refresh);
  refresh();
}

void RecordCopier::offerIn(QMenu& menu, const QWidget& part) {
  const auto* copier = part.window()->findChild<RecordCopier*>();
  menu.addSeparator();
  menu.addActions({copier->json_, copier->textProto_});
}

void RecordCopier::refresh() {
  const LoadedRecordPtr& record = current_.record();
  json_->setEnabled(record && record->damage.empty());
  textProto_->setEnabled(json_->isEnabled() && record->example.kind() != PayloadKind::Other);
}

void RecordCopier::copy(std::string (*write)(const Example&)) {
  writing_.start([write, record = current_.record()](const Job::Context& job) {
    job.post([text = qt(write(record->example))] { QGuiApplication::clipboard()->setText(text); });
  });
}

}  // namespace rs

#include "moc_record_copier.cpp"
