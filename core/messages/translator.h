// Gives another message the form of an Example, so that all else works on it unchanged. Immutable, so usable on any
// thread.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/example/example_builder.h"

namespace rs {

class Translator {
 public:
  struct Traits {
    /// "ranking lists", "`rig.Sweep` messages". Printable.
    std::string title;
    /// Python that parses one record, as the lines of a function of `serialized`; empty if we know none.
    std::vector<std::string> parsing;
    /// Whether records differ in their keys and lengths by nature.
    bool isIrregular = false;
    /// Whether the records are Examples, which only gain features.
    bool extendsExamples = false;
    bool isSavedDataset = false;
  };

  explicit Translator(Traits traits) : traits_(std::move(traits)) {}
  Translator(const Translator&) = delete;
  Translator& operator=(const Translator&) = delete;
  virtual ~Translator() = default;

  [[nodiscard]] const Traits& traits() const { return traits_; }

  /// False if the bytes are not such a message.
  virtual bool translate(Bytes stored, ExampleBuilder& example) const = 0;

 private:
  Traits traits_;
};
using TranslatorPtr = std::shared_ptr<const Translator>;

/// For records that need no schema: ranking lists, event logs, serving logs, tensors, and messages with pictures in
/// them. Null if the samples are none of those.
TranslatorPtr translatorFitting(std::span<const std::string> samples);

/// For the elements of `Dataset.save`, each of which is the whole frames of its tensors.
TranslatorPtr elementTranslator(std::vector<std::string> keys);

/// Numbers and strings of rank 0 or 1 become plain lists, where a list can hold them. False if it is no tensor.
bool addTensor(ExampleBuilder& example, const std::string& key, Bytes tensor);

}  // namespace rs
