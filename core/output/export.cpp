#include "core/output/export.h"

#include <mutex>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "core/base/output.h"
#include "core/output/csv_table.h"
#include "core/output/record_text.h"
#include "core/records/record_writer.h"

namespace rs {
namespace {

constexpr int kJsonLinesVersion = 1;

Compression compressionOf(ExportFormat format) {
  return format == ExportFormat::GzipTfRecord ? Compression::Gzip : Compression::None;
}

struct WrittenPiece {
  std::string bytes;
  PackedRecords packed;
  Exported counts;
};

/// Hands out buffers that earlier pieces have grown: fresh memory costs more than filling it.
class PiecePool {
 public:
  std::shared_ptr<WrittenPiece> take() {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) return std::make_shared<WrittenPiece>();
    auto piece = std::move(spare_.back());
    spare_.pop_back();
    return piece;
  }

  void giveBack(std::shared_ptr<WrittenPiece> piece) {
    piece->bytes = std::move(piece->packed.piece.deflated);
    piece->bytes.clear();
    piece->counts = {};
    const std::scoped_lock lock(mutex_);
    spare_.push_back(std::move(piece));
  }

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<WrittenPiece>> spare_;
};

/// A key keeps the form that it has among all features.
void writeColumnMembers(JsonWriter& json, const Example& example, std::span<const OutputColumn> columns,
                        std::span<const Values> values) {
  for (const bool lists : {false, true}) {
    if (lists && example.kind() != PayloadKind::SequenceExample) break;
    json.key(lists ? "feature_lists" : "features").beginObject();
    for (std::size_t place = 0; place < columns.size(); ++place) {
      const auto& [name, expression] = columns[place];
      const Feature* feature = expression.isKey() && !lists ? example.find(expression.keys()[0]) : nullptr;
      const FeatureList* list = expression.isKey() && lists ? example.findList(expression.keys()[0]) : nullptr;
      if (feature != nullptr) writeFeatureValues(json.key(name), *feature);
      if (list != nullptr) writeSteps(json.key(name), *list);
      if (!expression.isKey() && !lists) writeValues(json.key(name), values[place]);
    }
    json.endObject();
  }
}

void writePiece(Piece& piece, ExportFormat format, const CsvTable& table, ColumnReader& reader, WrittenPiece& written) {
  const bool framed = format == ExportFormat::TfRecord || format == ExportFormat::GzipTfRecord;
  Example example;
  piece.forEach([&](const Record& record) {
    const bool skipped = record.damage != nullptr || (!framed && example.parse(record.payload) == PayloadKind::Other &&
                                                      format == ExportFormat::Csv);
    ++(skipped ? written.counts.skipped : written.counts.records);
    if (skipped) return;
    const bool hasColumns = !framed && !reader.columns().empty() && example.kind() != PayloadKind::Other;
    const std::span<const Values> values = hasColumns ? reader.read(record) : std::span<const Values>();
    if (framed) {
      written.bytes += record.frame;
    } else if (format == ExportFormat::Csv) {
      hasColumns ? appendCsvRow(written.bytes, record.number, example, reader.columns(), values)
                 : table.appendRow(written.bytes, record.number, example);
    } else {
      JsonWriter json;
      json.beginObject().field("version", kJsonLinesVersion).field("record", record.number);
      hasColumns ? writeColumnMembers(json, example, reader.columns(), values) : writeRecordMembers(json, example);
      if (record.original.data() != nullptr)
        json.field("base64", absl::Base64Escape({record.original.data(), record.original.size()}));
      written.bytes += json.endObject().endLine().take();
    }
  });
  written.packed = PackedRecords::of(compressionOf(format), std::move(written.bytes));
}

}  // namespace

Result<ExportFormat> exportFormatOf(const Path& path) {
  const std::string ending = absl::AsciiStrToLower(path.extension().string());
  const std::string inner = absl::AsciiStrToLower(path.stem().extension().string());
  if (ending == ".gz" && inner != ".csv" && inner != ".jsonl" && inner != ".json") return ExportFormat::GzipTfRecord;
  if (ending == ".jsonl" || ending == ".ndjson") return ExportFormat::JsonLines;
  if (ending == ".csv") return ExportFormat::Csv;
  if (ending.starts_with(".tfrec") || ending.starts_with(".record") || ending == ".tfr") return ExportFormat::TfRecord;
  return fail("{} must end in .tfrecord, .tfrecord.gz, .jsonl or .csv, to say what to write", path.string());
}

Result<Exported> exportRecords(const Dataset& dataset, const RecordSet& records, const Path& path, ExportFormat format,
                               const QueryOptions& query, std::span<const OutputColumn> columns) {
  const ScanOptions& options = query.scan;
  auto file = refuseInput(dataset, path).and_then([&] { return RecordWriter::create(path, compressionOf(format)); });
  if (!file) return fail(file);

  const auto table =
      format == ExportFormat::Csv && columns.empty() ? CsvTable::of(dataset, records, options) : CsvTable();
  if (!table) return fail(table);
  Status written =
      format == ExportFormat::Csv ? file->add(PackedRecords::of(Compression::None, table->header(columns))) : Status();
  const std::stop_source halt;
  const std::stop_callback relay(options.stop, [&halt] { halt.request_stop(); });
  Exported exported;

  PiecePool pool;
  const auto work = [&](Piece& piece) -> Delivery {
    auto own = pool.take();
    ColumnReader reader(dataset, columns, query);
    writePiece(piece, format, *table, reader, *own);
    own->counts.failures = reader.failures();
    return [&, own] {
      if (written) written = file->add(own->packed);
      if (!written) halt.request_stop();

      exported.records += own->counts.records;
      exported.skipped += own->counts.skipped;
      exported.failures += own->counts.failures;
      pool.giveBack(own);
    };
  };
  ScanOptions halting = options;
  halting.stop = halt.get_token();
  const Status read = scan(dataset, records, work, halting);
  if (!read || !written) return fail(read ? written : read);
  if (options.stop.stop_requested()) return fail("stopped; nothing was written");
  if (exported.records == 0)
    return fail("there is no {} to write, so {} was not touched",
                format == ExportFormat::Csv ? "undamaged Example" : "undamaged record", path.string());
  return file->commit().map([&] { return exported; });
}

}  // namespace rs
