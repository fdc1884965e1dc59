# In order: a part uses only parts above it. The test `layering` checks the includes against this list.

if(KNOLL_FAST_DEBUG AND NOT MSVC)
  # Unoptimised kernels are a hundred times slower, or more. MSVC refuses to optimise beside its run-time checks.
  add_compile_options($<$<CONFIG:Debug>:-O2>)
endif()

# The runtime, which a game links. It touches no file and no graphics interface.
knoll_part(base PUBLIC glm::glm tl::expected fmt::fmt Threads::Threads PRIVATE hwy::hwy knoll::utfcpp knoll::fast_float)
include(${PROJECT_SOURCE_DIR}/cmake/Unicode.cmake)
knoll_unicode_tables(knoll_base)
knoll_part(scene USES base)
knoll_part(look USES base scene)
knoll_embed(knoll_look look_files ${PROJECT_SOURCE_DIR}/src/look/shaders/*)
knoll_part(field USES base scene PRIVATE hwy::hwy)
knoll_part(cells USES base scene field PRIVATE hwy::hwy)
knoll_part(recipe USES base PRIVATE tomlplusplus::tomlplusplus)
knoll_part(mesh USES base scene PRIVATE hwy::hwy)
knoll_part(hydro USES base scene field PRIVATE hwy::hwy)
knoll_part(voxel USES base scene field)
knoll_part(paint USES base scene field PRIVATE hwy::hwy)
knoll_part(models USES base scene paint)
knoll_part(place USES base scene field paint models PRIVATE hwy::hwy)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway turns this on for its kernels alone, and GCC then cannot inline vectors into implicit constructors.
  # No instruction of the extension is used.
  foreach(part field cells mesh hydro paint place)
    target_compile_options(knoll_${part} PRIVATE -march=armv8-a+crypto)
  endforeach()
endif()
knoll_part(world USES base scene field recipe mesh hydro cells voxel paint models place)
target_compile_definitions(knoll_world PRIVATE KNOLL_VERSION="${PROJECT_VERSION}")
knoll_embed(knoll_world presets ${PROJECT_SOURCE_DIR}/presets/*.toml)
knoll_embed(knoll_world biome_library ${PROJECT_SOURCE_DIR}/biomes/*.toml)
knoll_part(stream USES base scene mesh world)
knoll_part(capi USES base scene look recipe cells voxel world stream)
include(capi/library.cmake)

if(KNOLL_TOOLS)
  knoll_part(io USES base scene PUBLIC nlohmann_json::nlohmann_json
    PRIVATE PNG::PNG TIFF::TIFF OpenEXR::OpenEXR TinyGLTF::TinyGLTF pugixml::pugixml)
  # GDAL brings a hundred libraries with it, so it is loaded when a file first needs it. See io/gdal/library.hpp.
  target_include_directories(knoll_io SYSTEM PRIVATE $<TARGET_PROPERTY:GDAL::GDAL,INTERFACE_INCLUDE_DIRECTORIES>)
  set(gdal_file $<TARGET_SONAME_FILE:GDAL::GDAL>)
  if(WIN32 OR APPLE)
    set(gdal_file $<TARGET_FILE:GDAL::GDAL>)
  endif()
  target_compile_definitions(knoll_io PRIVATE KNOLL_GDAL_LIBRARY="${gdal_file}")
  target_link_libraries(knoll_io PRIVATE knoll_system_io draco::draco meshoptimizer::meshoptimizer)
  knoll_part(render USES base scene look PRIVATE PkgConfig::epoxy knoll_system_gl)
  knoll_embed(knoll_render shader_files ${PROJECT_SOURCE_DIR}/src/render/shaders/*.glsl)
  knoll_part(reference USES base recipe world io)
  knoll_part(bake USES base scene look recipe mesh cells models world stream io PRIVATE meshoptimizer::meshoptimizer ZLIB::ZLIB)
  # A bake for Godot has the add-on's shaders, some of its scripts, and its packing of vertices.
  set(godot ${PROJECT_SOURCE_DIR}/engines/godot)
  target_include_directories(knoll_bake PRIVATE ${godot}/native)
  knoll_embed(knoll_bake godot_shaders ${godot}/addons/knoll/shaders/*.gdshader)
  knoll_embed(knoll_bake godot_shader_includes ${godot}/addons/knoll/shaders/*.gdshaderinc)
  knoll_embed(knoll_bake godot_scripts
    "${godot}/baked/*.gd;${godot}/addons/knoll/internal/*.gd;${godot}/addons/knoll/knoll_fly_camera.gd")
  knoll_embed(knoll_bake unreal_scripts ${PROJECT_SOURCE_DIR}/engines/unreal/import_knoll.py)
  target_compile_definitions(knoll_bake PRIVATE KNOLL_VERSION="${PROJECT_VERSION}")
  knoll_part(view USES base scene recipe cells world stream render)
endif()

if(CMAKE_CXX_FLAGS MATCHES "sanitize=address,undefined")
  # Checks on the kernel's thousands of inlined references take over ten minutes to compile. Those on memory stay.
  set_property(SOURCE field/noise/noise_kernel.cpp ${PROJECT_BINARY_DIR}/units/knoll_field/src_field_noise_kernels.cpp
    PROPERTY COMPILE_OPTIONS
    -fno-sanitize=null,alignment,object-size,pointer-overflow -fno-sanitize-address-use-after-scope)
endif()
