# The shared library `knoll`, and what installs it. It holds the whole runtime, and exports only the C API.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

target_include_directories(knoll_capi PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(knoll_capi PRIVATE KNOLL_BUILDING KNOLL_VERSION="${PROJECT_VERSION}")

add_library(knoll SHARED $<TARGET_OBJECTS:knoll_capi>)
add_library(Knoll::knoll ALIAS knoll)
target_link_libraries(knoll PRIVATE knoll_capi)
target_include_directories(knoll INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(knoll PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE CXX)
# Hidden visibility leaves the standard library's templates exported, so the linker is told too.
if(APPLE)
  target_link_options(knoll PRIVATE LINKER:-exported_symbol,_knoll_*)
elseif(NOT WIN32)
  target_link_options(knoll PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/knoll.map LINKER:--no-undefined)
  set_property(TARGET knoll PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/knoll.map)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Knoll)
write_basic_package_version_file(KnollConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS knoll EXPORT Knoll)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/knoll TYPE INCLUDE)
install(EXPORT Knoll NAMESPACE Knoll:: FILE KnollConfig.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/KnollConfigVersion.cmake DESTINATION ${package_folder})
