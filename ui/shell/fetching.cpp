#include "ui/shell/fetching.h"

#include <QInputDialog>
#include <QMessageBox>

#include "core/dataset/peek.h"
#include "core/scans/saved_scan.h"
#include "core/storage/remote/block_cache.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"
#include "ui/shell/banner.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/labels.h"

namespace rs {

Fetching::Fetching(Document& document, Browsing& browsing, Banner& banner, QWidget* window)
    : QObject(window),
      readAll(makeAction(this, "readAll", "Read &all", [this] { readEverything(); })),
      readHeads(makeAction(this, "readHeads", "Read the first records of each f&ile…", [this] { askForHead(); })),
      showCache(makeAction(this, "showCache", "&Downloads…", [this] { tellOfCache(false); })),
      document_(document),
      browsing_(browsing),
      banner_(banner),
      window_(window) {
  connect(&document, &Document::stateChanged, this, &Fetching::followState);
  followState();
}

void Fetching::followState() {
  const DatasetPtr& dataset = document_.dataset();
  const FileList* list = dataset ? &dataset->fileList() : nullptr;
  const bool partial = list != nullptr && (list->onlyLooking || list->head > 0 || document_.scan());
  readHeads->setEnabled(list != nullptr);
  readAll->setEnabled(partial);
  const std::uint64_t bytes = partial ? list->remoteBytes() : 0;
  readAll->setText(bytes > 0 ? qt("Read &all " + roughSize(bytes)) : "Read &all");
  if (!partial && list != nullptr && list->outgrowsCache) {
    return banner_.say(Severity::Note,
                       qt("These files do not fit the cache, so each filter, sort or export fetches up to " +
                          roughSize(list->remoteBytes()) + " again."));
  }
  if (!partial) return banner_.hide();
  const QString all = readAll->text().remove('&');
  if (const SavedScanPtr& scan = document_.scan()) return tellOfScan(*scan, all);
  if (list->head > 0) {
    return banner_.say(
        Severity::Warning,
        qt("Partial: this is only " + list->headText() + ". Every count, chart and finding is of those alone."), all,
        [this] { readEverything(); });
  }
  banner_.say(Severity::Note,
              "Only what you look at is fetched, so nothing is checked or profiled yet. The Files tab opens any file.",
              all, [this] { readEverything(); });
  banner_.alsoOffer(readHeads);
}

void Fetching::tellOfScan(const SavedScan& scan, const QString& readAllText) {
  const FileList& list = scan.dataset->fileList();
  std::string text = "This is a saved scan of " +
                     (list.head > 0 ? "only " + list.headText() : counted(list.files.size(), "file")) + '.';
  if (!scan.losses.empty()) {
    const std::string more =
        scan.losses.size() > 1 ? " and those of " + counted(scan.losses.size() - 1, "other file") : "";
    return banner_.say(
        Severity::Warning,
        qt(text + ' ') + sentence(scan.losses[0]) +
            qt(" Its records" + more + " cannot be shown; the profile and the findings are as they were saved."),
        "Open the data as it is now", [this] { readEverything(); });
  }
  if (list.remote)
    text += " Records are fetched from " + list.files[0].path.parent_path().string() + " as you look at them.";
  banner_.say(list.head > 0 ? Severity::Warning : Severity::Note, shown(text),
              list.remote ? readAllText : "Open the data itself", [this] { readEverything(); });
}

void Fetching::readEverything() {
  const Dataset& dataset = *document_.dataset();
  const auto record = browsing_.currentRecord();
  const bool keepsNumber = record && dataset.fileList().head == 0 && *record < dataset.numberedRecords();
  document_.readAll();
  if (keepsNumber) browsing_.goToRecord(*record);
}

void Fetching::askForHead() {
  constexpr int kUsualHead = 100;
  const Dataset& dataset = *document_.dataset();
  const std::size_t files = dataset.fileList().files.size();
  auto* dialog = named(new QInputDialog(window_), "headDialog");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("The start of each file");
  dialog->setIntRange(1, INT_MAX);
  const auto describe = [dialog, files, shared = document_.dataset()](int count) {
    // Files are fetched in blocks.
    constexpr std::uint64_t kLeastOfFile = 256 << 10;
    const std::uint64_t all = shared->fileList().remoteBytes();
    const std::uint64_t bytes = std::min(all, std::max(estimatedBytes(*shared, count * files), files * kLeastOfFile));
    dialog->setLabelText(qt(fmt::format("How many records from each of the {}?{}", counted(files, "file"),
                                        all > 0 ? "\nThat fetches about " + roughSize(bytes) + '.' : "")));
  };
  connect(dialog, &QInputDialog::intValueChanged, dialog, describe);
  dialog->setIntValue(kUsualHead);
  connect(dialog, &QInputDialog::intValueSelected, this,
          [this](int count) { document_.open(document_.dataNames(), {.head = static_cast<std::uint64_t>(count)}); });
  dialog->open();
}

void Fetching::tellOfCache(bool clear) {
  measuring_.start([this, clear](const Job::Context& job) {
    const Status cleared = clear ? clearDownloadCache() : Status();
    job.post([this, cleared, usage = downloadCacheUsage()] {
      const QString text =
          !cleared ? sentence(cleared.error().message)
                   : shownLines(fmt::format("Parts of remote files are kept, so that a second look is free. A model "
                                            "that is open stays.\n\nThey take {} of at most {}, in\n{}",
                                            roughSize(usage.bytes), roughSize(usage.capacity), usage.folder.string()));
      auto* box =
          named(new QMessageBox(QMessageBox::NoIcon, "Downloads", text, QMessageBox::Close, window_), "cacheBox");
      box->setTextFormat(Qt::PlainText);
      box->setAttribute(Qt::WA_DeleteOnClose);
      QPushButton* button = named(box->addButton("Clear", QMessageBox::DestructiveRole), "clearCache");
      box->setDefaultButton(QMessageBox::Close);
      button->setEnabled(usage.bytes > 0);
      connect(button, &QPushButton::clicked, this, [this] { tellOfCache(true); });
      box->open();
    });
  });
}

}  // namespace rs
