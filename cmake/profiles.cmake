# The options and precompiled headers that each kind of code is built with.
set(common_headers
    <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
    <stop_token> <string> <thread> <variant> <vector> <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h>
    <absl/functional/function_ref.h> <absl/strings/ascii.h> <absl/strings/str_split.h> <fmt/format.h> <tl/expected.hpp>)
set(common_libraries fmt::fmt tl::expected absl::strings absl::flat_hash_map absl::flat_hash_set Threads::Threads)
# Code that does not run for every record compiles in two thirds of the time at this level.
set(quick $<$<CONFIG:Release>:-O1>)

compile_profile(hot_code HEADERS ${common_headers} LIBRARIES ${common_libraries})
compile_profile(cold_code OPTIONS ${quick} HEADERS ${common_headers} LIBRARIES ${common_libraries})
if(RECORDSCOPE_WINDOW)
  set(qt_headers <QAbstractItemView> <QAction> <QApplication> <QBoxLayout> <QComboBox> <QHeaderView> <QKeyEvent> <QLabel>
                 <QMenu> <QPainter> <QPushButton> <QTimer>)
  compile_profile(qt_code OPTIONS ${quick} HEADERS ${common_headers} ${qt_headers} LIBRARIES ${common_libraries} Qt6::Widgets)
endif()
if(RECORDSCOPE_TESTS)
  # Optimising tests would take longer than running them.
  compile_profile(test_code OPTIONS -O0 HEADERS ${common_headers} <gmock/gmock.h> <nlohmann/json.hpp>
                  LIBRARIES ${common_libraries} GTest::gmock GTest::gtest nlohmann_json::nlohmann_json)
endif()
if(RECORDSCOPE_TESTS AND RECORDSCOPE_WINDOW)
  compile_profile(qt_test_code OPTIONS -O0 HEADERS ${common_headers} ${qt_headers} <gmock/gmock.h>
                  LIBRARIES ${common_libraries} GTest::gmock GTest::gtest Qt6::Widgets)
endif()
