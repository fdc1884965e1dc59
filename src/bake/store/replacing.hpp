#pragma once

// Decides which of the files in a folder a bake may replace or remove.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "bake/store/inputs.hpp"
#include "base/diagnostic.hpp"

namespace knoll {

struct ReplaceRules {
  const InputFiles& inputs;  ///< These are never replaced or removed.
  bool force = false;        ///< Also replace files that are not from a bake, or have changed since.
  /// Picks out files of the earlier bake that the caller checks by other means.
  std::function<bool(const std::string& name)> is_checked_apart = {};
};

/// Checks that a bake may write these files and a manifest into a folder, and remove the rest of the bake that is
/// there.
Status check_replacing(const std::filesystem::path& folder, std::vector<std::string> names, const ReplaceRules& rules);

/// Fails if links make one file of two names, since each would be written over the other.
Status check_distinct(const std::filesystem::path& folder, const std::vector<std::string>& names);

}  // namespace knoll
