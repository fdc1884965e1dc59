#pragma once

#include "bake/job/bake_context.hpp"
#include "bake/store/listing.hpp"
#include "bake/tiled/tiling.hpp"

namespace knoll {

/// The folder of a tiled bake, which any number of processes share.
///
/// Tiles are written straight into place, unless the folder holds a different finished bake. In that case they wait in
/// a hidden folder until all are done. The hidden folder also caches each tile's measured range of heights.
class TileStore {
 public:
  TileStore(std::filesystem::path folder, std::string bake, const TiledAtlas& tiles, bool force);

  /// Whether the files that all tiles share could be written.
  [[nodiscard]] Status check(const std::vector<OutputFile>& shared) const;
  [[nodiscard]] Status open() const;

  [[nodiscard]] std::filesystem::path folder_for(std::size_t tile) const;
  [[nodiscard]] bool is_done(std::size_t tile) const;
  /// The range that all tiles share, if one of them is done.
  [[nodiscard]] std::optional<Range> heights_of_done() const;

  /// Caches a tile's range of heights for other shards. If the file is lost or incomplete, the tile is measured again.
  void cache_heights(std::size_t tile, const Range& heights) const;
  [[nodiscard]] std::optional<Range> cached_heights(std::size_t tile) const;

  using Describe = std::function<std::string(const Range& heights, const std::vector<std::string>& files)>;
  /// Call when all tiles are done. Puts them in place and writes the shared files and the manifest, unless another
  /// process already has. `describe` returns the manifest's text.
  [[nodiscard]] Result<Listing> finish(const std::vector<OutputFile>& shared, const Describe& describe) const;

 private:
  /// The manifest in a folder, if it is of this bake and all its files are there.
  [[nodiscard]] std::optional<Listing> complete_bake_in(const std::filesystem::path& folder) const;
  [[nodiscard]] std::optional<Listing> done(std::size_t tile) const;
  [[nodiscard]] Result<Listing> put_in_place(std::size_t tile) const;
  [[nodiscard]] Status write_manifest(const std::vector<OutputFile>& shared, const Describe& describe) const;
  void remove_other_tiles() const;

  std::filesystem::path folder_;
  std::filesystem::path hidden_;
  std::string bake_;
  const TiledAtlas& tiles_;
  bool force_;
  bool is_occupied_ = false;
};

}  // namespace knoll
