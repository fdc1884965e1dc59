# Needs only the runtime, so that it can be built for other compilers and processors.
add_executable(knoll-hashes hashes.cpp hash_of_file.cpp)
target_link_libraries(knoll-hashes PRIVATE knoll knoll_world)
if(MINGW)
  target_link_options(knoll-hashes PRIVATE -static)
endif()
if(NOT KNOLL_TOOLS)
  # The tests in which threads share something, for ThreadSanitizer.
  if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    find_package(GTest REQUIRED)
    add_executable(knoll-thread-tests
      stream/streamer_test.cpp capi/threads_test.cpp support/worlds.cpp support/meshes.cpp)
    target_include_directories(knoll-thread-tests PRIVATE .)
    target_link_libraries(knoll-thread-tests PRIVATE knoll_capi GTest::gtest_main)
  endif()
  return()
endif()

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/editor/[^/]*$")
add_executable(knoll-tests ${sources})
target_include_directories(knoll-tests PRIVATE .)
target_link_libraries(knoll-tests PRIVATE
  knoll knoll_bake knoll_view GTest::gmock GTest::gtest_main rapidcheck TinyGLTF::TinyGLTF nlohmann_json::nlohmann_json)
if(NOT MSVC)
  target_compile_options(knoll-tests PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
add_dependencies(knoll-tests knoll_cli knoll-hashes knoll_static knoll_manual)
gtest_discover_tests(knoll-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600
  ENVIRONMENT KNOLL_SOURCE_DIR=${PROJECT_SOURCE_DIR})

if(TARGET knoll_editor)
  add_subdirectory(editor)
endif()

add_test(NAME layering COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/src -P ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)
