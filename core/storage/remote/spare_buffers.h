// Buffers of blocks that are done with. Fresh ones would cost a page fault for each 4 KiB. Usable on any thread.
#pragma once

#include <string>

namespace rs {

/// Its content is arbitrary.
std::string takeBlockBuffer(std::size_t size);
void returnBlockBuffer(std::string buffer);

}  // namespace rs
