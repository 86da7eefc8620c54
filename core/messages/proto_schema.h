// The user's own messages, from a .proto file or a descriptor set. Usable on any thread; reading blocks its caller.
#pragma once

#include "core/base/files.h"
#include "core/messages/translator.h"

namespace rs {

class ProtoSchema {
 public:
  /// Imports are looked for in the file's folder, and in each one above it.
  static Result<ProtoSchema> read(const Path& path);

  struct Fit {
    std::string name;
    /// Of the samples' bytes that lie in fields which the message knows.
    double share = 0;
  };
  /// Every message, the best fit first.
  [[nodiscard]] std::vector<Fit> ranked(std::span<const std::string> samples) const;

  /// `choice` is a message's name; or `KEY=NAME`, for a message in a bytes feature of Examples.
  [[nodiscard]] Result<TranslatorPtr> translatorFor(const std::string& choice) const;

  struct Pool;

 private:
  std::shared_ptr<Pool> pool_;
};

}  // namespace rs
