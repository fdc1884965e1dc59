#include "support/system.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "io/files.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

std::string for_shell(const fs::path& path) { return "'" + path.string() + "'"; }

}  // namespace

fs::path source_path(const std::string& relative) {
  const char* root = std::getenv("KNOLL_SOURCE_DIR");
  return fs::absolute(root != nullptr ? root : ".") / relative;
}

fs::path data_path(const std::string& relative) {
  if (const char* root = std::getenv("KNOLL_TEST_DATA")) return fs::path(root) / relative;
  const fs::path path = source_path("../shared/data") / relative;
  return fs::exists(path) ? path : fs::path();
}

std::string program(const std::string& name) { return for_shell(fs::canonical("/proc/self/exe").parent_path() / name); }

std::string contents(const fs::path& file) { return must(read_file(file, SIZE_MAX)); }

Folder::Folder() {
  std::string pattern = (fs::temp_directory_path() / "knoll-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("no temporary folder");
  path_ = fs::path(pattern) / "work";
  fs::create_directory(path_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_.parent_path(), ignored);
}

void Folder::write(const std::string& name, std::string_view bytes) const { must(save_file(path_ / name, bytes)); }

std::vector<std::string> Folder::names(const std::string& within) const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(path_ / within)) found.push_back(entry.path().filename().string());
  std::ranges::sort(found);
  return found;
}

Outcome Folder::run(const std::string& command) const {
  const int status = std::system(("cd " + for_shell(path_) + " && (" + command + ") >../out 2>../err").c_str());
  return {WEXITSTATUS(status), contents(path_ / "../out"), contents(path_ / "../err")};
}

Outcome Folder::node(const std::string& script, const std::string& arguments) const {
  return run("node " + for_shell(source_path("tests/tools/" + script)) + " " + arguments);
}

}  // namespace knoll::test
