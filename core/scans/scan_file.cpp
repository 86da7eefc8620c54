#include "core/scans/scan_file.h"

#include <fstream>

#include <absl/strings/match.h>
#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/delimited_message_util.h>

#include "core/base/output.h"
#include "core/base/text.h"
#include "core/proto/scan.pb.h"
#include "core/scans/fields.h"
#include "core/storage/address.h"

namespace rs {
namespace {

namespace io = google::protobuf::io;

constexpr std::string_view kScanMagic = "recordscope scan";
/// Raise it only for a change that older programs would misread. They skip new fields.
constexpr std::uint32_t kScanVersion = 1;
constexpr std::uint32_t kMaxMessageSize = 512 << 20;
constexpr int kStreamBuffer = 256 << 10;

class MessageWriter final : io::CopyingOutputStream {
 public:
  MessageWriter(const Path& path, ScanHead& head) : file_(OutputFile::create(path)), gzip_(&plain_, optionsFor(head)) {
    std::string start(kScanMagic);
    appendRaw(start, kScanVersion);
    status_ = file_.and_then([&](const auto& file) { return file->write(start); });
    add<saved::Head>([&](Fields& fields) { Stored::transfer(fields, head); });
  }

  template <class Message>
  void add(absl::FunctionRef<void(Fields&)> transfer) {
    Message message;
    bool sound = true;
    Fields fields(message, nullptr, sound);
    transfer(fields);
    if (status_ && !sound) status_ = fail("the scan contradicts itself, which is a fault of this program");
    add(message);
  }

  void add(const google::protobuf::Message& message) {
    if (status_ && message.ByteSizeLong() > kMaxMessageSize)
      status_ = fail("the scan would take more than the limit of {}; scan fewer files", roughSize(kMaxMessageSize));
    if (status_) google::protobuf::util::SerializeDelimitedToZeroCopyStream(message, &gzip_);
  }

  Status commit() {
    gzip_.Close();
    plain_.Flush();
    return status_.and_then([this] { return (*file_)->commit(); });
  }

 private:
  static io::GzipOutputStream::Options optionsFor(const ScanHead& head) {
    io::GzipOutputStream::Options options;
    // Hashes do not compress, and still get the stream's checksum.
    options.compression_level = head.content == ScanHead::Content::Fingerprints ? 0 : 1;
    return options;
  }

  bool Write(const void* buffer, int size) override {
    if (status_) status_ = (*file_)->write(Bytes(static_cast<const char*>(buffer), size));
    return status_.has_value();
  }

  Result<std::unique_ptr<OutputFile>> file_;
  Status status_;
  io::CopyingOutputStreamAdaptor plain_{this, kStreamBuffer};
  io::GzipOutputStream gzip_;
};

}  // namespace

class ScanReader::Messages final : io::CopyingInputStream {
 public:
  /// Reads as far as the head.
  Messages(const ScanReader& reader, std::stop_token stop) : name_(reader.name_), stop_(std::move(stop)) {
    status_ = reader.fileSystem_->open(name_).and_then([&](const FilePtr& file) -> Status {
      file_ = file;
      if (!file->version().sameContent(reader.version_)) return fail("{} changed while it was read", name_);
      std::string start(std::min(offset_, file->size()), '\0');
      if (Status read = file->read(0, start, stop_); !read) return read;
      if (start.size() < offset_ || !start.starts_with(kScanMagic))
        return fail("{} is not a saved scan; `recordscope scan` makes one", name_);
      if (const auto version = load<std::uint32_t>(start.data() + kScanMagic.size()); version > kScanVersion)
        return fail("{} was made by a newer recordscope: its format is version {}, and this one reads up to {}", name_,
                    version, kScanVersion);
      return {};
    });
    next(head);
  }

  bool next(google::protobuf::Message& message) {
    if (!status_) return false;
    io::CodedInputStream input(&gzip_);
    std::uint32_t size = 0;
    if (!require(input.ReadVarint32(&size) && size <= kMaxMessageSize)) return false;
    inflated_ += input.CurrentPosition() + size;
    input.PushLimit(static_cast<int>(size));
    return require(message.ParseFromCodedStream(&input) && input.BytesUntilLimit() == 0);
  }

  /// Reaching the end verifies the checksum.
  bool end() {
    const void* rest = nullptr;
    int size = 0;
    while (status_ && gzip_.Next(&rest, &size)) require(size == 0);
    // libprotobuf takes a stream that is cut inside its trailer for whole. The trailer ends with the inflated size.
    std::array<char, sizeof inflated_> last{};
    if (status_) status_ = file_->read(file_->size() - last.size(), last, stop_);
    return require(gzip_.ZlibErrorCode() == Z_STREAM_END && load<std::uint32_t>(last.data()) == inflated_);
  }

  bool require(bool sound) {
    if (status_ && !sound) status_ = fail("{} is damaged or cut short; scan its files again", name_);
    return status_.has_value();
  }
  [[nodiscard]] const Status& status() const { return status_; }

  saved::Head head;

 private:
  int Read(void* buffer, int size) override {
    const std::size_t count = std::min<std::uint64_t>(size, file_->size() - offset_);
    if (status_ && stop_.stop_requested()) status_ = fail("reading {} was stopped", name_);
    if (status_) status_ = file_->read(offset_, {static_cast<char*>(buffer), count}, stop_);
    offset_ += count;
    return status_ ? static_cast<int>(count) : -1;
  }

  const std::string& name_;
  std::stop_token stop_;
  FilePtr file_;
  std::uint64_t offset_ = kScanMagic.size() + sizeof kScanVersion;
  std::uint32_t inflated_ = 0;
  Status status_;
  io::CopyingInputStreamAdaptor plain_{this, kStreamBuffer};
  io::GzipInputStream gzip_{&plain_, io::GzipInputStream::GZIP};
};

bool isNamedAsScan(std::string_view name) {
  return absl::EndsWithIgnoreCase(publicName(name), ".rscan");
}

bool isScan(const std::string& name) {
  if (isNamedAsScan(name)) return true;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(name, ignored)) return false;
  std::string start(kScanMagic.size(), '\0');
  return std::ifstream(name).read(start.data(), std::ssize(start)) && start == kScanMagic;
}

Path fingerprintsBeside(const Path& scan) {
  return Path(scan).replace_extension(".rprints");
}

Status writeScan(const Path& path, ScanHead head, ScanState& state) {
  MessageWriter writer(path, head);
  writer.add<saved::State>([&](Fields& fields) { Stored::transfer(fields, state, head); });
  return writer.commit();
}

Status writeFingerprints(const Path& scan, ScanHead head, FingerprintSorter& fingerprints,
                         const std::stop_token& stop) {
  constexpr int kBatchSize = 1 << 16;
  head.content = ScanHead::Content::Fingerprints;
  head.partition = 0;
  head.spec.reset();
  for (ScannedFile& file : head.files) {
    file.index.layout = {.marks = {{}}, .end = file.index.layout.end};
    file.index.stream = {};
  }
  std::optional<MessageWriter> writer;
  saved::Fingerprints batch;
  Status status;
  const auto flush = [&] {
    const std::string number = fmt::format("-{:05}-of-{:05}", head.partition, head.partitions);
    if (!writer) writer.emplace(fingerprintsBeside(scan) += head.partitions > 1 ? number : "", head);
    writer->add(batch);
    batch.Clear();
  };
  const auto moveTo = [&](std::uint64_t partition) {
    for (; head.partition < partition && status; ++head.partition) {
      if (batch.ids_size() > 0) flush();
      flush();
      status = stop.stop_requested() ? fail("stopped; nothing was written") : writer->commit();
      writer.reset();
    }
  };
  const auto add = [&](const Fingerprint& each) {
    moveTo(static_cast<std::uint64_t>(static_cast<__uint128_t>(each.hash) * head.partitions >> 64));
    if (!status) return;
    batch.add_hashes(each.hash);
    batch.add_ids(each.owner);
    if (batch.ids_size() == kBatchSize) flush();
  };
  if (Status read = fingerprints.forEach(add, stop); !read) return read;
  moveTo(head.partitions);
  return status;
}

Result<ScanReader> ScanReader::open(const std::string& name, FileSystemPtr fileSystem, const std::stop_token& stop) {
  const auto found = fileSystem->stat(name, stop);
  if (!found) return fail(found);
  ScanReader reader;
  reader.name_ = name;
  reader.fileSystem_ = std::move(fileSystem);
  reader.version_ = found->version;
  Messages messages(reader, stop);
  const Renumbering none;
  bool sound = true;
  Fields fields(messages.head, &none, sound);
  if (messages.status()) Stored::transfer(fields, reader.head_);
  if (!messages.require(sound)) return fail(messages.status());
  return reader;
}

Result<ScanState> ScanReader::state(const Renumbering& renumbering, const std::stop_token& stop) const {
  Messages messages(*this, stop);
  saved::State message;
  ScanState state;
  bool sound = true;
  Fields fields(message, &renumbering, sound);
  if (messages.next(message) && messages.end()) Stored::transfer(fields, state, head_);
  if (!messages.require(sound)) return fail(messages.status());
  return state;
}

Status ScanReader::addFingerprintsTo(FingerprintSorter& all, const Renumbering& renumbering,
                                     const std::stop_token& stop) const {
  Messages messages(*this, stop);
  saved::Fingerprints batch;
  bool sound = true;
  Fields fields(batch, &renumbering, sound);
  while (messages.next(batch) && batch.ids_size() > 0 && fields.require(batch.ids_size() == batch.hashes_size())) {
    for (int place = 0; place < batch.ids_size(); ++place)
      all.add({batch.hashes(place), fields.renumbered(batch.ids(place)).bits});
  }
  if (messages.require(sound)) messages.end();
  return messages.status();
}

}  // namespace rs
