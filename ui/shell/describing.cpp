#include "ui/shell/describing.h"

#include "core/media/infer/key_words.h"
#include "core/media/infer/vocabulary_file.h"
#include "ui/document/strings.h"
#include "ui/shell/message_dialog.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/path_dialog.h"

namespace rs {

Describing::Describing(Document& document, Banner& offers, QWidget* window)
    : QObject(window),
      document_(document),
      offers_(offers),
      window_(window),
      openVocabulary_(makeAction(this, "openVocabulary", "Open a &vocabulary…",
                                 [this] {
                                   askFor("Open a vocab.txt or a SentencePiece model",
                                          [this](const std::string& file) { document_.setVocabulary(file); });
                                 })),
      closeVocabulary_(makeAction(this, "closeVocabulary", "Close the vocabulary",
                                  [&document] { document.setVocabulary(std::nullopt); })),
      openProto_(makeAction(this, "openProto", "Read by a .pro&to…",
                            [this] {
                              askFor("Open a .proto file or a descriptor set", [this](const std::string& file) {
                                (new MessageDialog(document_, file, window_))->open();
                              });
                            })),
      closeProto_(
          makeAction(this, "closeProto", "Close the .proto", [&document] { document.setMessage(std::nullopt, ""); })) {
  connect(&document, &Document::stateChanged, this, &Describing::refresh);
  connect(&document, &Document::readingsChanged, this, &Describing::lookForVocabulary);
  connect(&document, &Document::reset, &looking_, &Job::cancel);
  connect(&document, &Document::reset, &offers, &QWidget::hide);
  refresh();
}

void Describing::refresh() {
  const auto& files = document_.project().shared()->files;
  for (QAction* action : {openVocabulary_, openProto_}) action->setEnabled(document_.dataset() != nullptr);
  closeVocabulary_->setVisible(files.contains("vocab"));
  closeProto_->setVisible(files.contains("proto"));
}

void Describing::askFor(const QString& title, std::function<void(const std::string&)> use) {
  askForPaths(window_, {.title = title, .folder = document_.dataset()->fileList().files.front().path.parent_path()},
              [use = std::move(use)](const QStringList& paths) { use(localPath(paths[0])); });
}

/// Once for each dataset.
void Describing::lookForVocabulary() {
  refresh();
  const auto isText = [](const std::string& key) { return namesTokens(wordsOf(key)); };
  if (closeVocabulary_->isVisible() || !document_.project().recalled("vocabularyOffered").empty() ||
      document_.dataset()->fileList().remote || std::ranges::none_of(document_.keys(), isText))
    return;
  looking_.start([this, first = document_.dataset()->shard(0).file](const Job::Context& job) {
    job.post([this, found = vocabularyBeside(first, job.stop)] {
      if (!found) return;
      document_.project().remember("vocabularyOffered", {"true"});
      offers_.say(Severity::Note,
                  shown(found->filename().native()) + " lies beside the data, and may turn its token ids into text.",
                  "Use it", [this, file = found->native()] { document_.setVocabulary(file); });
    });
  });
}

}  // namespace rs
