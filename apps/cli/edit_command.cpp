// The editor is a program of its own, so that `knoll` starts without Qt.

#include <fmt/format.h>

#ifdef _WIN32
#include <process.h>
#else
#include <unistd.h>
#endif

#include "base/assert.hpp"
#include "commands.hpp"
#include "io/files.hpp"

namespace knoll::cli {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
constexpr std::string_view editor_name = "knoll-editor.exe";
#else
constexpr std::string_view editor_name = "knoll-editor";
#endif

/// The folder of this executable, with symbolic links resolved. It is empty if there is no /proc/self/exe and `called`
/// is a bare name that was found on the PATH.
fs::path folder_of_program(const fs::path& called) {
  std::error_code error;
  const fs::path own = fs::canonical("/proc/self/exe", error);
  if (!error) return own.parent_path();
  return called.has_parent_path() ? fs::canonical(called, error).parent_path() : fs::path();
}

}  // namespace

Status open_editor(const Options& options) {
  KNOLL_ASSERT(options.words.size() >= 2);
  const fs::path editor = folder_of_program(options.words[0]) / editor_name;
  std::vector<std::string> words(options.words.begin() + 1, options.words.end());
  words[0] = editor.string();
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  execvp(arguments[0], arguments.data());
  const std::error_code error(errno, std::generic_category());
  if (error != std::errc::no_such_file_or_directory) return file_failure("run", editor, error);
  return failure(fmt::format("the editor was not built or not installed: there is no '{}'", editor.string()),
                 "it needs Qt 6, and the CMake option KNOLL_BUILD_EDITOR");
}

}  // namespace knoll::cli
