// A file from a server that ignores ranges. It is fetched once, from its start and only as far as it is read, into a
// temporary copy. Usable on any thread.
#pragma once

#include "core/storage/remote/remote_object.h"

namespace rs {

FilePtr makeStreamedFile(ObjectPtr object);

}  // namespace rs
