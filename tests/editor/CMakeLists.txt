find_package(Qt6 REQUIRED COMPONENTS Test)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(knoll-editor-tests)
knoll_sources(knoll-editor-tests ${sources} ../support/system.cpp ../support/worlds.cpp)
target_include_directories(knoll-editor-tests PRIVATE ..)
if(NOT MSVC)
  target_compile_options(knoll-editor-tests PRIVATE $<$<CONFIG:Release>:-O0>)
endif()
target_link_libraries(knoll-editor-tests PRIVATE knoll_editor_parts GTest::gmock Qt6::Test)
add_dependencies(knoll-editor-tests knoll_cli knoll_editor)

# Each half has a display of its own. Leaks are not looked for: a library that is unloaded before the end leaves a few
# blocks, which LeakSanitizer cannot then be told to leave out by name.
foreach(half 0 1)
  math(EXPR display "170 + 10 * ${half}")
  add_test(NAME editor_${half} COMMAND xvfb-run -a -n ${display} -s "-screen 0 1280x800x24" $<TARGET_FILE:knoll-editor-tests>)
  set_tests_properties(editor_${half} PROPERTIES TIMEOUT ${timeout} COST 100 ENVIRONMENT
    "KNOLL_SOURCE_DIR=${PROJECT_SOURCE_DIR};GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${half};ASAN_OPTIONS=detect_leaks=0")
endforeach()
