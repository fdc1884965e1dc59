#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace knoll::test {

namespace fs = std::filesystem;

/// A path in the repository. CTest says where that is; otherwise it is the working folder.
fs::path source_path(const std::string& relative);
/// A public test file, or an empty path if there is none. If KNOLL_TEST_DATA names their folder, the path is never
/// empty, so that a missing file fails its test and does not skip it.
fs::path data_path(const std::string& relative);
/// A program that was built beside the tests, quoted for the shell.
std::string program(const std::string& name);

std::string contents(const fs::path& file);

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

/// A new folder, which is removed afterwards.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  fs::path operator/(const std::string& name) const { return path_ / name; }
  void write(const std::string& name, std::string_view bytes) const;
  /// Sorted, hidden ones too.
  [[nodiscard]] std::vector<std::string> names(const std::string& within = ".") const;
  /// Runs a shell command in the folder.
  Outcome run(const std::string& command) const;
  Outcome knoll(const std::string& arguments) const { return run(program("knoll") + " " + arguments); }
  /// Runs a script of tests/tools.
  Outcome node(const std::string& script, const std::string& arguments) const;

 private:
  fs::path path_;
};

}  // namespace knoll::test
