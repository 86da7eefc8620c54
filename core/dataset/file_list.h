// Turns what the user named (files, folders, globs, name@N, addresses, pipes) into the files of one dataset. Usable on
// any thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/record_set.h"
#include "core/dataset/missed_samples.h"
#include "core/dataset/shard_names.h"
#include "core/messages/translator.h"
#include "core/storage/file_system.h"

namespace rs {

struct ListedFile {
  Path path;
  /// Named by the user, or named like records. Any other file only happened to lie in a folder.
  bool expected = true;
  FileSystemPtr fileSystem = localFileSystem();

  [[nodiscard]] Result<FileVersion> version() const { return fileSystem->versionOf(path); }
  [[nodiscard]] Result<FilePtr> open() const { return fileSystem->open(path); }
  /// Whether the files beside it may describe it: not so for a pipe, or for an address that needs a secret.
  [[nodiscard]] bool hasNeighbours() const;
};

struct FileList {
  /// As the user gave them, less any secret.
  std::vector<std::string> names;
  /// In natural order.
  std::vector<ListedFile> files;
  std::vector<MissingShards> missing;
  /// That of all its remote files; null if it has none.
  FileSystemPtr remote;
  /// If not 0, the dataset is only this many records at the start of each file.
  std::uint64_t head = 0;
  /// The user has asked only for a look, so a scan that would fetch much is refused.
  bool onlyLooking = false;
  /// Whether a second pass over the files would fetch them again.
  bool outgrowsCache = false;
  /// Ends the reads that have no stop token of their own, once nobody waits for them.
  std::stop_token closed;
  std::shared_ptr<MissedSamples> missedSamples = std::make_shared<MissedSamples>();

  /// If the user, or the folder, says what the records are.
  TranslatorPtr translator;
  /// Otherwise `translatorOf` looks at the first records, once.
  struct Guess {
    std::once_flag once;
    std::atomic<bool> made = false;
    TranslatorPtr translator;
  };
  std::shared_ptr<Guess> guess = std::make_shared<Guess>();
  /// `Dataset.save` writes each tensor of an element as a TFRecord of its own.
  std::size_t framesPerRecord = 1;

  /// Reads nothing, so it may be null only because no record has been read.
  [[nodiscard]] TranslatorPtr knownTranslator() const {
    return translator ? translator : guess->made ? guess->translator : nullptr;
  }

  /// The size of the files whose bytes must be fetched.
  [[nodiscard]] std::uint64_t remoteBytes() const;
  /// "the first 100 records of each file", for a `head`.
  [[nodiscard]] std::string headText() const;
};

/// Fetching this much needs no asking.
inline constexpr std::uint64_t kSmallDownload = 64 << 20;

/// Fails if a name matches no file of records, or a request fails. With no `fileSystem`, each name tells its own.
Result<FileList> listFiles(std::span<const std::string> names, const std::stop_token& stop = {},
                           const FileSystem* fileSystem = nullptr);

/// The part of a dataset that a file's path puts it in: "train", "validation", …; empty if it names none.
std::string splitOf(const Path& path);

}  // namespace rs
