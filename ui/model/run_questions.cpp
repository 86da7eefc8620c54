#include "ui/model/run_questions.h"

#include <QMessageBox>
#include <QPushButton>

#include "core/model/metrics/pixel_trial.h"
#include "ui/document/strings.h"

namespace rs {

void askRunQuestion(QWidget* window, ModelSession& session, const RunQuestion& question,
                    const std::function<void()>& resume) {
  const bool writes = question.about == RunQuestion::About::Writes;
  auto* box =
      new QMessageBox(writes ? QMessageBox::Warning : QMessageBox::Question,
                      writes ? "The model writes files" : "Pixel range", question.text, QMessageBox::Cancel, window);
  box->setObjectName("runQuestion");
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setDefaultButton(QMessageBox::Cancel);
  // The answer is about this model and this data alone.
  QObject::connect(&session, &ModelSession::modelChanged, box, &QDialog::reject);
  const auto offer = [&](const QString& text, const std::function<void()>& answer) {
    QObject::connect(box->addButton(text, QMessageBox::AcceptRole), &QPushButton::clicked, &session, [answer, resume] {
      answer();
      resume();
    });
  };
  if (writes) {
    box->setInformativeText("It can replace any file that you can, your data included. Run it only if you trust it.");
    offer("Allow and run", [&session] { session.allowWrites(); });
  } else {
    box->setInformativeText(
        "Choose the range that it was trained on. A wrong one gives wrong predictions, and no error. "
        "You can change it under Model > Inputs.");
    for (const PixelRange& range : PixelRange::usual())
      offer(qt(pixelRangeText(range)), [&session, range] { session.setPixelRange(range); });
  }
  box->open();
}

}  // namespace rs
