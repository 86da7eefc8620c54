#include "ui/shell/manual.h"

#include <QDialog>
#include <QFile>
#include <QPushButton>
#include <QTextBrowser>
#include <QTextTable>

#include "core/base/files.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

constexpr int kManualWidth = 900;

class ManualPage final : public QTextBrowser {
 public:
  ManualPage() {
    connect(this, &QTextBrowser::sourceChanged, this, [this] {
      for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (table == nullptr) continue;
        QTextTableFormat format = table->format();
        format.setCellPadding(5);
        format.setCellSpacing(0);
        format.setBorderCollapse(true);
        table->setFormat(format);
      }
    });
  }

  QVariant loadResource(int type, const QUrl& name) override {
    QVariant resource = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) return resource;
    QImage picture = QImage::fromData(resource.toByteArray());
    picture.setDevicePixelRatio(std::max(1.0, picture.width() / (kManualWidth - 80.0)));
    return picture;
  }
};

}  // namespace

void showManual(QWidget& window) {
  auto* page = named(new ManualPage, "manualPage", "The manual");
  page->document()->setDocumentMargin(20);
  page->setOpenExternalLinks(true);
  page->setSource(QUrl::fromLocalFile(
      QFile::decodeName(bundledFile("../doc/recordscope/docs/README.md").lexically_normal().c_str())));
  auto* dialog = new QDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Manual");
  dialog->setLayout(vbox({toolRow({makeButton("manualBack", "Back", "back", [page] { page->backward(); }),
                                   makeButton("manualHome", "Contents", "", [page] { page->home(); }), Spring{1}}),
                          {page, 1}}));
  dialog->resize(kManualWidth, 660);
  dialog->show();
}

}  // namespace rs
