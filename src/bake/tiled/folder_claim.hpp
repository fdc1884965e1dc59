#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "bake/job/options.hpp"
#include "io/file_lock.hpp"

namespace knoll {

/// Reserves a folder for the processes of one tiled bake. It keeps every other bake out for as long as any of them
/// runs.
class FolderClaim {
 public:
  /// `bake` is the id that those processes share.
  FolderClaim(std::filesystem::path folder, const std::string& bake);

  /// Fails if the folder cannot be written, or if another bake is running in it, which `is_refused` then tells.
  Status take();
  [[nodiscard]] bool is_refused() const { return is_refused_; }
  /// Gives the claim up, and removes its files if no process has any use for them.
  void release();

  /// Records that a shard has come to this bake. The record outlasts its process.
  void sign_in(const Shard& shard) const;
  [[nodiscard]] bool has_other_shards(const Shard& shard) const;

  /// A hidden folder for this bake's unfinished work. Those of other bakes are beside it.
  [[nodiscard]] const std::filesystem::path& hidden() const { return hidden_; }

 private:
  std::filesystem::path folder_;
  std::filesystem::path hidden_;
  std::optional<FileLock> against_untiled_;
  std::optional<FileLock> running_;
  bool is_refused_ = false;
};

}  // namespace knoll
