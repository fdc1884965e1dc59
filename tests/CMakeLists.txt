# Needs only the runtime, so that it can be built for other compilers and processors.
add_executable(knoll-hashes hashes.cpp hash_of_file.cpp)
target_link_libraries(knoll-hashes PRIVATE knoll knoll_world)
knoll_program(knoll-hashes)
if(NOT KNOLL_TOOLS)
  # The tests in which threads share something, for ThreadSanitizer.
  if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    find_package(GTest REQUIRED)
    add_executable(knoll-thread-tests
      stream/streamer_test.cpp stream/edits_test.cpp stream/objects_test.cpp stream/reload_test.cpp
      stream/caches_test.cpp base/tile_levels_test.cpp capi/threads_test.cpp
      support/worlds.cpp support/meshes.cpp)
    target_include_directories(knoll-thread-tests PRIVATE .)
    target_link_libraries(knoll-thread-tests PRIVATE knoll_capi GTest::gtest_main)
  endif()
  # scripts/windows-tests names this, since a cross-compiler has no GoogleTest of its own.
  if(KNOLL_GOOGLETEST_SOURCE)
    add_subdirectory(${KNOLL_GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
    foreach(library gtest gtest_main gmock)
      target_compile_options(${library} PRIVATE -O0)
    endforeach()
    add_subdirectory(system)
  endif()
  return()
endif()

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(editor|system)/[^/]*$")
string(COMPARE EQUAL ${CMAKE_SYSTEM_NAME} Linux has_every_test)
if(NOT has_every_test)
  # The other tests need a shell and GNU's programs, or draw.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} needs_linux REGEX
      "^#include (\"(support/(system|pictures)|io/downloaded_maps|fuzz/targets|render/context)\\.hpp|<(unistd|sys/))")
    if(needs_linux)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
endif()
add_executable(knoll-tests)
knoll_program(knoll-tests)
# These tests use the public C++ header, whose names are also those of the runtime's own classes.
string(JOIN "|" KNOLL_SEPARATE_FOLDERS tests_capi ${KNOLL_SEPARATE_FOLDERS})
knoll_sources(knoll-tests ${sources})
target_include_directories(knoll-tests PRIVATE .)
target_link_libraries(knoll-tests PRIVATE
  knoll knoll_bake knoll_view knoll_reference GTest::gmock GTest::gtest_main rapidcheck TinyGLTF::TinyGLTF nlohmann_json::nlohmann_json
  pugixml::pugixml)
target_link_libraries(knoll-tests PRIVATE PkgConfig::epoxy draco::draco meshoptimizer::meshoptimizer)
if(NOT MSVC)
  target_compile_options(knoll-tests PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
if(has_every_test)
  add_executable(knoll-starve starve.cpp)
  target_link_libraries(knoll-starve PRIVATE knoll knoll_settings)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/draw draw)
  target_link_libraries(draw PRIVATE knoll_settings)
  add_dependencies(knoll-tests draw knoll_cli knoll-hashes knoll-starve knoll_static knoll_manual)
else()
  add_test(NAME same_bits
    COMMAND ${CMAKE_COMMAND} -DHASHES=$<TARGET_FILE:knoll-hashes> -P ${CMAKE_CURRENT_SOURCE_DIR}/same_bits.cmake)
endif()
set(timeout 900)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(timeout 3600)
endif()
gtest_discover_tests(knoll-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT ${timeout}
  ENVIRONMENT KNOLL_SOURCE_DIR=${PROJECT_SOURCE_DIR})

if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND CMAKE_CXX_FLAGS MATCHES sanitize=address)
  # The parsers are compiled again, with the counters that guide the fuzzer.
  set(parsers recipe/*.cpp base/bytes.cpp io/codecs/raw.cpp field/image/*.cpp field/layers/image.cpp
    world/settings/recipe.cpp world/edit_bytes.cpp world/persist/*.cpp world/edits/*.cpp)
  list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/)
  file(GLOB parsers ${parsers})
  add_executable(knoll-fuzzer EXCLUDE_FROM_ALL fuzzer.cpp fuzz/targets.cpp ${parsers})
  target_include_directories(knoll-fuzzer PRIVATE .)
  target_compile_options(knoll-fuzzer PRIVATE -fsanitize=fuzzer)
  # The libraries' units hold some of these sources too. The first definition, which has the counters, is the one used.
  target_link_options(knoll-fuzzer PRIVATE -fsanitize=fuzzer LINKER:--allow-multiple-definition)
  target_link_libraries(knoll-fuzzer PRIVATE knoll_world knoll_io tomlplusplus::tomlplusplus)
endif()

add_subdirectory(system)
if(TARGET knoll_editor AND has_every_test)
  add_subdirectory(editor)
endif()

add_test(NAME layering COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)
