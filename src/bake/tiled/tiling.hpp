#pragma once

#include "bake/job/options.hpp"

namespace knoll {

/// An area of any size, cut into tiles. They are numbered row by row from the north-west.
class TiledAtlas {
 public:
  static constexpr std::size_t most_tiles = 65'536;

  static Result<TiledAtlas> make(const World& world, const BakeOptions& options);

  /// The atlas of the entire area. It may be far too large to sample at once.
  [[nodiscard]] const Atlas& whole() const { return whole_; }
  [[nodiscard]] std::size_t columns() const { return (whole_.map.width - 2) / cells_ + 1; }
  [[nodiscard]] std::size_t rows() const { return (whole_.map.rows - 2) / cells_ + 1; }
  [[nodiscard]] std::size_t size() const { return columns() * rows(); }
  /// The name of a tile's folder.
  [[nodiscard]] std::string name(std::size_t tile) const;
  /// The atlas of one tile. Its samples equal those of `whole()` bit for bit.
  [[nodiscard]] Result<Atlas> atlas(std::size_t tile) const;

 private:
  TiledAtlas(const Domain& domain, Atlas whole, std::size_t cells)
      : domain_(&domain), whole_(std::move(whole)), cells_(cells) {}

  const Domain* domain_;
  Atlas whole_;
  std::size_t cells_;
};

}  // namespace knoll
