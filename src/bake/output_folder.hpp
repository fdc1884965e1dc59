#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace knoll {

/// Where a bake goes. Files are written into a hidden draft folder, and take the place of the earlier bake's only
/// when all are complete. Files that the earlier manifest does not list are not Knoll's, and are left alone.
class OutputFolder {
 public:
  static constexpr std::string_view manifest_name = "world.json";

  explicit OutputFolder(std::filesystem::path folder);
  /// Drops the draft, and the folder too if this made it and nothing was committed.
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  /// Checks that these files, the manifest last, can be written without replacing a stranger's, unless `force`.
  Status open(std::vector<std::string> names, bool force);
  [[nodiscard]] std::filesystem::path draft_of(std::string_view name) const { return draft_ / name; }
  Status commit();

 private:
  std::filesystem::path folder_;
  std::filesystem::path draft_;
  std::vector<std::string> names_;
  std::vector<std::string> earlier_;
  bool made_folder_ = false;
  bool owns_draft_ = false;
  int lock_ = -1;
};

}  // namespace knoll
