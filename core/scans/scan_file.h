// The files that hold scans and their fingerprints. These block their caller; one thread at a time.
#pragma once

#include "core/base/fingerprint_sorter.h"
#include "core/scans/scan_state.h"
#include "core/storage/file_system.h"

namespace rs {

struct Renumbering;

/// By its ending alone.
bool isNamedAsScan(std::string_view name);
/// By its ending or, if it is a local file, by its first bytes.
bool isScan(const std::string& name);
/// Where the fingerprints of a scan lie if they were kept, in one partition.
Path fingerprintsBeside(const Path& scan);

Status writeScan(const Path& path, ScanHead head, ScanState& state);
/// Writes a file beside the scan for each of `head.partitions`. Each fingerprint is owned by the bits of an id.
Status writeFingerprints(const Path& scan, ScanHead head, FingerprintSorter& fingerprints, const std::stop_token& stop);

/// Holds no open file, so there may be very many.
class ScanReader {
 public:
  static Result<ScanReader> open(const std::string& name, FileSystemPtr fileSystem, const std::stop_token& stop);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ScanHead& head() const { return head_; }
  /// Each gives the records the ids that `renumbering` asks for.
  [[nodiscard]] Result<ScanState> state(const Renumbering& renumbering, const std::stop_token& stop) const;
  Status addFingerprintsTo(FingerprintSorter& all, const Renumbering& renumbering, const std::stop_token& stop) const;

 private:
  class Messages;

  std::string name_;
  FileSystemPtr fileSystem_;
  FileVersion version_;
  ScanHead head_;
};

}  // namespace rs
