#include "app/worker/api.h"

#include <dlfcn.h>

namespace rs::worker {
namespace {

void* openLibrary(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw BadRequest(dlerror());
  return library;
}

}  // namespace

Api::Api(const std::string& library) : library_(openLibrary(library)) {}

Api::Symbol Api::find(const char* name) const {
  void* address = dlsym(library_, name);
  if (address == nullptr) throw BadRequest(std::string("it has no function ") + name);
  return {address};
}

}  // namespace rs::worker
