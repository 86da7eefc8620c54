// Libraries that are loaded on first use, since linking them would slow the start of every local run.
#pragma once

#include <initializer_list>

#include <dlfcn.h>

namespace rs {

/// Derive from it, and name each function with `RS_LOADED`. The library is never unloaded.
class LoadedLibrary {
 public:
  /// Takes the first of these that can be loaded.
  explicit LoadedLibrary(std::initializer_list<const char*> names) {
    for (const char* name : names)
      if (handle_ == nullptr) handle_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  }

  [[nodiscard]] bool isWhole() const { return whole_; }

 protected:
  void* find(const char* name) {
    void* found = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
    whole_ = whole_ && found != nullptr;
    return found;
  }

 private:
  void* handle_ = nullptr;
  bool whole_ = true;
};

#define RS_LOADED(member, function) \
  decltype(&::function) member = reinterpret_cast<decltype(&::function)>(find(#function))

}  // namespace rs
