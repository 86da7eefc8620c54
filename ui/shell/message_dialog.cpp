#include "ui/shell/message_dialog.h"

#include <QDialogButtonBox>

#include "core/dataset/record_reader.h"
#include "core/messages/proto_schema.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

std::vector<std::string> sampledMessages(const Dataset& dataset, const std::optional<std::string>& key,
                                         const std::stop_token& stop) {
  constexpr std::uint64_t kSamples = 4;
  std::vector<std::string> samples;
  RecordReader(dataset, stop).sample(dataset.allRecords().within({0, 16 * kSamples}), [&](const Record& record) {
    const Example example(key ? record.stored() : Bytes());
    const Feature* feature = key ? example.find(*key) : nullptr;
    if (!key || feature != nullptr) samples.emplace_back(key ? feature->stringAt(0) : record.stored());
    return samples.size() < kSamples;
  });
  return samples;
}

}  // namespace

MessageDialog::MessageDialog(Document& document, std::string proto, QWidget* parent)
    : QDialog(parent), document_(document), proto_(std::move(proto)) {
  named(this, "messageDialog");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Choose the message");
  offerKeysIn(*subject_, "Each whole record", document.keys(), std::nullopt);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  setLayout(vbox({hbox({new QLabel("It is in"), {subject_, 1}}, {}, kStyleSpacing), {messages_, 1}, remark_, buttons},
                 kStyleMargins, kStyleSpacing));
  resize(520, 420);
  connect(subject_, &QComboBox::activated, this, &MessageDialog::rank);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(messages_, &FigureTable::activated, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::accepted, this, [this] {
    const std::string name = messages_->currentIndex().siblingAtColumn(0).data().toString().toStdString();
    const auto key = keyChosenIn(*subject_);
    if (!name.empty()) document_.setMessage(proto_, key ? *key + '=' + name : name);
  });
  rank();
}

void MessageDialog::rank() {
  ranking_.start([this, proto = proto_, key = keyChosenIn(*subject_),
                  dataset = document_.dataset()](const Job::Context& job) {
    const auto fits = ProtoSchema::read(proto).map(
        [&](const ProtoSchema& schema) { return schema.ranked(sampledMessages(*dataset, key, job.stop)); });
    job.post([this, fits] {
      if (!fits) return remark_->setText(sentence(fits.error().message));
      std::vector<FigureRow> rows;
      for (const auto& [name, share] : *fits) rows.push_back({{{qt(name)}, FigureCell::ofShare(share)}});
      messages_->setRows({"Message", "Fit"}, std::move(rows));
      messages_->setCurrentIndex(messages_->model()->index(0, 0));
      remark_->setText("The fit is the share of the first records' bytes that lie in fields which the message knows.");
    });
  });
}

}  // namespace rs
