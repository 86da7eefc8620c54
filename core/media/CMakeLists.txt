find_package(GIF 5 REQUIRED)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET libjpeg libpng libwebp libwebpdemux stb)
folder_library(core_media
  PUBLIC core_example
  PRIVATE core_dataset GIF::GIF PkgConfig::pictures PkgConfig::zlib nlohmann_json::nlohmann_json)
