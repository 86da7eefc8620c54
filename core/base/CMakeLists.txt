folder_library(core_base
  PUBLIC fmt::fmt tl::expected absl::strings absl::flat_hash_map absl::flat_hash_set Threads::Threads PkgConfig::xxhash
  PRIVATE nlohmann_json::nlohmann_json)
