# The runtime as one WebAssembly file that needs none of Emscripten's JavaScript. src/instance.ts gives it its imports.

# The download counts, so the preset asks for the smallest code. The folders that a chunk's time goes into are units of
# their own, by the preset's KNOLL_SEPARATE_FOLDERS, and are optimised more for speed.
set(fastest ".*_kernels|place_scatter|world_watershed")
file(GLOB units ${PROJECT_BINARY_DIR}/units/*/*.cpp)
foreach(unit IN LISTS units)
  cmake_path(GET unit STEM name)
  if(name MATCHES "^src_(${fastest})$")
    set_property(SOURCE ${unit} DIRECTORY ${PROJECT_SOURCE_DIR}/src PROPERTY COMPILE_OPTIONS -O2)
  elseif(name MATCHES "^(${KNOLL_SEPARATE_FOLDERS})$")
    set_property(SOURCE ${unit} DIRECTORY ${PROJECT_SOURCE_DIR}/src PROPERTY COMPILE_OPTIONS -Os)
  endif()
endforeach()
# Position-independent code is slower in WebAssembly, and nothing here is a shared library.
get_property(parts DIRECTORY ${PROJECT_SOURCE_DIR}/src PROPERTY BUILDSYSTEM_TARGETS)
set_target_properties(${parts} PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# Nothing asks for an object's type, runs a second thread or exits. libc++'s other std::function needs no virtual table
# for each lambda, and never crosses into the built library.
target_compile_options(knoll_settings INTERFACE -fno-rtti -fno-threadsafe-statics -fno-c++-static-destructors)
target_compile_definitions(knoll_settings INTERFACE _LIBCPP_ABI_OPTIMIZED_FUNCTION)
# An engine calls out of WebAssembly for each memory.copy. The C library's memcpy keeps that for long copies.
target_compile_options(knoll_settings INTERFACE -mno-bulk-memory -mno-bulk-memory-opt)
# These keep fmt and toml++ from linking libc++'s streams and locales.
target_compile_definitions(knoll_settings INTERFACE FMT_STATIC_THOUSANDS_SEPARATOR=44)
target_compile_definitions(knoll_recipe PRIVATE TOML_INT_CHARCONV=1 TOML_FLOAT_CHARCONV=1 TOML_ENABLE_FORMATTERS=0)
target_compile_options(knoll_recipe PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/native/from_chars.hpp)

# Optimising the whole program drops the clean-up after each call that cannot throw.
target_compile_options(knoll_settings INTERFACE -flto)

set(header ${PROJECT_SOURCE_DIR}/include/knoll/knoll.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} text)
string(REGEX MATCHALL "\nKNOLL_API [^(]+" exports "${text}")
list(TRANSFORM exports REPLACE ".* " "_")
list(JOIN exports "," exports)

add_executable(knoll_wasm native/host.cpp)
target_link_libraries(knoll_wasm PRIVATE knoll_capi)
set_target_properties(knoll_wasm PROPERTIES OUTPUT_NAME knoll SUFFIX .wasm)
# Above -O1 Emscripten passes options that conda-forge's wasm-opt lacks, so that is run afterwards.
# With at most 2 GB, no pointer is negative in JavaScript. The stack comes first, so that an overflow traps.
set(linking -O1 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=4MB LINKER:--stack-first)
# The units have been inlined, unrolled and vectorised as far as each deserves. More of that would only add bytes.
foreach(option inline-threshold=-30000 inlinehint-threshold=-30000 funcspec-max-clones=0 unroll-threshold=0
    unroll-max-count=1 unroll-runtime=false vectorize-loops=false force-vector-width=1)
  list(APPEND linking -Wl,-mllvm,-${option})
endforeach()
list(APPEND linking -Wl,--lto-O2)
target_link_options(knoll_wasm PRIVATE ${linking} -sSTANDALONE_WASM --no-entry -sINITIAL_HEAP=2MB
  -sEXPORTED_FUNCTIONS=_malloc,_free,${exports})
# Inlining makes a smaller file that compresses worse.
add_custom_command(TARGET knoll_wasm POST_BUILD
  COMMAND wasm-opt -Oz -Oz --low-memory-unused --skip-pass=inlining-optimizing --strip-debug
          $<TARGET_FILE:knoll_wasm> -o $<TARGET_FILE:knoll_wasm>
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/tools/order.js $<TARGET_FILE:knoll_wasm> VERBATIM)

if(TARGET knoll-hashes)
  target_link_options(knoll-hashes PRIVATE ${linking} -sNODERAWFS -sEXIT_RUNTIME)
endif()
