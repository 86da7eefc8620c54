#include "ui/document/current_record.h"

#include "core/checks/files/damage_findings.h"
#include "core/example/fingerprint.h"
#include "core/records/framing.h"
#include "core/records/record_writer.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

LoadedRecordPtr copyRecord(const Dataset& dataset, const Record& record, const Readings& readings) {
  auto loaded = std::make_shared<LoadedRecord>();
  loaded->number = record.number;
  loaded->label = dataset.labelOf(record.number);
  loaded->file = dataset.shard(record.shard).file.path;
  loaded->offset = record.offset;
  loaded->frame = record.frame;
  loaded->payload = loaded->stored =
      Bytes(loaded->frame).substr(record.stored().data() - record.frame.data(), record.stored().size());
  if (record.original.data() != nullptr) {
    appendFramed(loaded->translated, record.payload);
    loaded->payload = Bytes(loaded->translated).substr(kHeaderSize, record.payload.size());
  }
  if (record.damage != nullptr) loaded->damage = damageText(*record.damage);
  loaded->readings = readings;
  Example& example = loaded->example;
  example.parse(loaded->payload);
  if (record.damage == nullptr) loaded->fingerprint = fingerprintOf(example);
  return loaded;
}

}  // namespace

CurrentRecord::CurrentRecord(Document& document, Browsing& browsing) : document_(document), browsing_(browsing) {
  connect(&browsing, &Browsing::currentChanged, this, [this] {
    if (record_ && record_->number == browsing_.currentRecord()) {
      loading_.cancel();
    } else {
      load();
    }
  });
  // The record before must not pass for one that is slow to come.
  slow_.setSingleShot(true);
  slow_.setInterval(400);
  connect(&slow_, &QTimer::timeout, this, [this] {
    const auto wanted = browsing_.currentRecord();
    if (loading_.busy() && wanted && (!record_ || record_->number != wanted))
      show(nullptr, qt("Reading record " + document_.labelOf(*wanted) + "…"));
  });
  connect(&document, &Document::readingsChanged, this, &CurrentRecord::load);
  connect(&document, &Document::reset, this, [this] { setKey(std::nullopt); });
}

void CurrentRecord::setKey(std::optional<std::string> key) {
  if (key == key_) return;
  key_ = std::move(key);
  finding_.reset();
  emit keyChanged();
}

void CurrentRecord::lookAt(std::shared_ptr<const Finding> finding, std::optional<std::uint64_t> record) {
  const auto key = record ? finding->featureIn(*record) : finding->feature;
  if (!key) return;
  key_ = key;
  finding_ = std::move(finding);
  emit keyChanged();
}

void CurrentRecord::lookInto(const std::string& key, std::uint64_t record, const ValuePlace& place) {
  Finding pointer{.feature = key};
  pointer.places.add(record, place);
  lookAt(std::make_shared<const Finding>(std::move(pointer)));
}

ValuePlace CurrentRecord::faultPlace() const {
  return finding_ && record_ ? finding_->places.of(record_->number) : ValuePlace();
}

void CurrentRecord::load() {
  loading_.cancel();
  const std::optional<std::uint64_t> rowNumber = browsing_.currentRow();
  if (!rowNumber) return show(nullptr, {});
  const Row row = browsing_.rows().at(*rowNumber);
  if (row.gap != nullptr) {
    const Finding gap = damageFinding(*document_.dataset(), row.gapShard, *row.gap);
    return show(nullptr, shownLines(fmt::format("{}\n\n{}\n\n{}", gap.message, gap.effect, gap.fix)));
  }
  if (document_.scan() && !document_.sampled()) return show(nullptr, "Choose a finding or a record to fetch it.");
  if (!document_.sampled()) return;
  if (!slow_.isActive()) slow_.start();
  document_.lookPast(row.record);
  loading_.start([this, row, dataset = document_.dataset(), readings = document_.readings()](const Job::Context& job) {
    RecordReader reader(*dataset, job.stop);
    if (const auto record = reader.read(row.record)) {
      job.post([this, loaded = copyRecord(*dataset, *record, readings)] { show(loaded, {}); });
    } else {
      job.post([this, why = sentence(record.error().message)] { show(nullptr, why); });
    }
  });
}

void CurrentRecord::show(LoadedRecordPtr record, QString problem) {
  record_ = std::move(record);
  problem_ = std::move(problem);
  emit changed();
}

}  // namespace rs

#include "moc_current_record.cpp"
