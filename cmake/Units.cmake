# Most of the time that a compiler or a linter spends on one of our files goes on its headers. So the sources of each
# folder are compiled together, as one unit, and a name that is local to a file must be unique in its folder.

# knoll_sources(TARGET FILES...)
# Adds sources to a target: as units, or with KNOLL_UNITY_BUILD off one by one, which finds missing includes.
function(knoll_sources target)
  if(NOT KNOLL_UNITY_BUILD)
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # GCC takes a file that another includes for a header, in which a type of an unnamed namespace would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set(units "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE unit)
    string(MAKE_C_IDENTIFIER ${unit} unit)
    file(STRINGS ${file} is_kernel REGEX "^#include <hwy/foreach_target.h>" LIMIT_COUNT 1)
    if(is_kernel)
      string(APPEND unit _kernels)
    endif()
    list(APPEND units ${unit})
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(APPEND includes_${unit} "#include \"${file}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()

  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    set(source ${PROJECT_BINARY_DIR}/units/${target}/${unit}.cpp)
    set(text "${includes_${unit}}")
    if(unit MATCHES "_kernels$")
      # Highway includes the named file once for each instruction set. Each kernel names itself, so the unit takes
      # the name back after them.
      set(name "#undef HWY_TARGET_INCLUDE\n#define HWY_TARGET_INCLUDE \"${target}/${unit}.cpp\"\n")
      set(text "${name}#include <hwy/foreach_target.h>\n${text}${name}")
      target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/units)
    endif()
    file(CONFIGURE OUTPUT ${source} CONTENT "${text}")
    target_sources(${target} PRIVATE ${source})
  endforeach()
endfunction()
