// Makes an Example, or a SequenceExample, value by value. Belongs to one thread.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/example/example.h"

namespace rs {

class ExampleBuilder {
 public:
  ExampleBuilder();
  ExampleBuilder(const ExampleBuilder&) = delete;
  ExampleBuilder& operator=(const ExampleBuilder&) = delete;
  ~ExampleBuilder();

  /// These append to the key's list. A key has one type.
  void add(const std::string& key, std::int64_t value);
  void add(const std::string& key, float value);
  void add(const std::string& key, double value);
  void add(const std::string& key, Bytes value);
  /// Makes the key's list, if it has none yet.
  void declare(const std::string& key, FeatureType type);

  /// All of an Example's features, with `prefix` before their keys.
  void addFeatures(const std::string& prefix, const Example& example);
  /// The same as the next step of feature lists. A key that a step lacks has no kind there.
  void addStep(const std::string& prefix, const Example& example);

  [[nodiscard]] std::string finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rs
