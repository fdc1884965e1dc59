# Writes the tables that src/base/unicode.cpp includes, from two files of the Unicode Character Database.
find_path(KNOLL_UNICODE_DATA UnicodeData.txt REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/share/unicode
  PATH_SUFFIXES ucd DOC "The folder with UnicodeData.txt and CompositionExclusions.txt")

function(knoll_unicode_tables target)
  # The fields are the code, name, category, combining class, direction and decomposition. One in <> is not canonical.
  set(start "^([0-9A-F]+);[^;]*;[^;]*;")
  file(STRINGS ${KNOLL_UNICODE_DATA}/UnicodeData.txt rows REGEX "${start}([1-9]|0;[^;]*;[0-9A-F])")
  set(characters "")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "${start}([0-9]+);[^;]*;([0-9A-F]*) ?([0-9A-F]*)" row "${row}")
    string(APPEND characters "{0x${CMAKE_MATCH_1}, ${CMAKE_MATCH_2}, 0x0${CMAKE_MATCH_3}, 0x0${CMAKE_MATCH_4}},\n")
  endforeach()
  file(STRINGS ${KNOLL_UNICODE_DATA}/CompositionExclusions.txt excluded REGEX "^[0-9A-F]+ +#")
  list(TRANSFORM excluded REPLACE "^([0-9A-F]+).*" "0x\\1")
  list(JOIN excluded ", " excluded)
  file(CONFIGURE OUTPUT unicode/unicode_tables.inc CONTENT
    "constexpr Character characters[] = {\n${characters}};\nconstexpr char32_t never_composed[] = {${excluded}};\n")
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/unicode)
endfunction()
