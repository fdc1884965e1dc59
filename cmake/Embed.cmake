# The script behind knoll_embed. Bytes are written as characters, since compilers limit a string literal's length.
set(arrays "")
set(entries "")
set(count 0)
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND arrays "constexpr char file_${count}[] = {${bytes}};\n")
  string(APPEND entries "  {\"${name}\", {file_${count}, sizeof file_${count}}},\n")
  math(EXPR count "${count} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.hpp\"
namespace knoll {
namespace {
${arrays}constexpr EmbeddedFile files[] = {
${entries}};
}
std::span<const EmbeddedFile> ${FUNCTION}() { return files; }
}
")
