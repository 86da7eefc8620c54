// The part of TensorFlow's C API that we call, looked up in a library at run time. Immutable once made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include <dlfcn.h>

namespace rs::worker {

/// Something that cannot work whatever is fed.
struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Opaque handles.
struct TfStatus;
struct TfGraph;
struct TfOperation;
struct TfOptions;
struct TfSession;
struct TfTensor;
struct TfImportOptions;
struct TfLibrary;

struct TfOutput {
  TfOperation* operation;
  int index;
};

struct TfBuffer {
  const void* data;
  std::size_t size;
  void (*release)(void*, std::size_t);
};

/// An element of a string tensor.
struct alignas(8) TfString {
  char opaque[24];
};

class Api {
 public:
  /// Throws BadRequest if the library does not load or lacks a function. It is never unloaded.
  explicit Api(const std::string& library) : library_(open(library)) {}

 private:
  /// Converts to whichever function pointer it initialises.
  struct Symbol {
    void* address;
    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };
  static void* open(const std::string& path) {
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw BadRequest(dlerror());
    return library;
  }

  [[nodiscard]] Symbol find(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw BadRequest(std::string("it has no function ") + name);
    return {address};
  }

  void* library_;

 public:
  TfStatus* (*const newStatus)() = find("TF_NewStatus");
  void (*const deleteStatus)(TfStatus*) = find("TF_DeleteStatus");
  int (*const code)(const TfStatus*) = find("TF_GetCode");
  const char* (*const message)(const TfStatus*) = find("TF_Message");

  TfGraph* (*const newGraph)() = find("TF_NewGraph");
  TfOperation* (*const operationByName)(TfGraph*, const char*) = find("TF_GraphOperationByName");
  int (*const outputCount)(TfOperation*) = find("TF_OperationNumOutputs");

  TfBuffer* (*const newBuffer)(const void*, std::size_t) = find("TF_NewBufferFromString");
  void (*const deleteBuffer)(TfBuffer*) = find("TF_DeleteBuffer");
  TfImportOptions* (*const newImportOptions)() = find("TF_NewImportGraphDefOptions");
  void (*const deleteImportOptions)(TfImportOptions*) = find("TF_DeleteImportGraphDefOptions");
  void (*const importGraph)(TfGraph*, const TfBuffer*, const TfImportOptions*,
                            TfStatus*) = find("TF_GraphImportGraphDef");
  TfLibrary* (*const loadOps)(const char* path, TfStatus*) = find("TF_LoadLibrary");

  TfBuffer* (*const allOps)() = find("TF_GetAllOpList");
  TfSession* (*const newSession)(TfGraph*, const TfOptions*, TfStatus*) = find("TF_NewSession");
  TfOptions* (*const newOptions)() = find("TF_NewSessionOptions");
  void (*const deleteOptions)(TfOptions*) = find("TF_DeleteSessionOptions");
  TfSession* (*const loadSavedModel)(const TfOptions*, const TfBuffer* runOptions, const char* folder,
                                     const char* const* tags, int tagCount, TfGraph*, TfBuffer* metaGraph,
                                     TfStatus*) = find("TF_LoadSessionFromSavedModel");
  void (*const run)(TfSession*, const TfBuffer* runOptions, const TfOutput* feeds, TfTensor* const* fed, int feedCount,
                    const TfOutput* fetches, TfTensor** fetched, int fetchCount, const TfOperation* const* targets,
                    int targetCount, TfBuffer* metadata, TfStatus*) = find("TF_SessionRun");

  std::size_t (*const typeSize)(int type) = find("TF_DataTypeSize");
  TfTensor* (*const allocateTensor)(int type, const std::int64_t* sizes, int rank,
                                    std::size_t bytes) = find("TF_AllocateTensor");
  void (*const deleteTensor)(TfTensor*) = find("TF_DeleteTensor");
  int (*const tensorType)(const TfTensor*) = find("TF_TensorType");
  int (*const tensorRank)(const TfTensor*) = find("TF_NumDims");
  std::int64_t (*const tensorSize)(const TfTensor*, int axis) = find("TF_Dim");
  std::size_t (*const tensorBytes)(const TfTensor*) = find("TF_TensorByteSize");
  void* (*const tensorData)(const TfTensor*) = find("TF_TensorData");

  void (*const initString)(TfString*) = find("TF_StringInit");
  void (*const copyString)(TfString*, const char*, std::size_t) = find("TF_StringCopy");
  const char* (*const stringData)(const TfString*) = find("TF_StringGetDataPointer");
  std::size_t (*const stringSize)(const TfString*) = find("TF_StringGetSize");
};

}  // namespace rs::worker
