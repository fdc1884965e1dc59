#pragma once

// What the files of one area are made from, and how they are listed.

#include <deque>
#include <functional>

#include "bake/job/options.hpp"
#include "bake/maps/maps.hpp"

namespace knoll {

/// Where an area lies in a tiled bake.
struct TilePlace {
  std::string bake;  ///< The same text in all tiles of one bake.
  const Atlas& whole;
  std::size_t column = 0;
  std::size_t row = 0;
};

/// The members from `heights` on are filled in before the files that need them are written.
struct Baking {
  const World& world;
  const BakeOptions& options;
  const Jobs& jobs;
  Atlas atlas;
  std::optional<TilePlace> tile = {};
  std::vector<Material> materials = {};  ///< See `materials_for`.
  Range heights = no_heights;            ///< Of all its images of heights, and for a tile of all other tiles' too.
  std::vector<Object> objects = {};
  Diagnostics shortfalls = {};

  [[nodiscard]] bool wants(std::string_view part) const;
  /// Whether any file needs the ground's triangles.
  [[nodiscard]] bool wants_triangles() const;
  /// What an engine's files are measured from: the origin of the whole bake.
  [[nodiscard]] const DVec3& anchor() const { return tile ? tile->whole.origin : atlas.origin; }
};

/// Empty if no file needs them, since their textures take a while to make.
std::vector<Material> materials_for(const World& world, const BakeOptions& options);

struct OutputFile {
  std::string name;
  /// It makes no file if there turns out to be nothing to put in one. Others that it makes beside it count too.
  std::function<Status(const std::filesystem::path&)> write;
};

OutputFile encoded(std::string name, std::function<Result<std::string>()> encode);

/// The files are listed first, so that the folder can be checked, and read what is made later.
struct FileList {
  struct Sampling {
    Sheet sheet;
    MapChoice wanted;
    bool is_in_range = true;  ///< Whether its heights count toward the bake's range.
    Maps maps = {};
  };

  std::vector<OutputFile> scene;   ///< Written in order, while there are objects.
  std::deque<Sampling> samplings;  ///< Made next. The first is of the atlas's map.
  std::vector<OutputFile> images;  ///< Then written side by side.
};

}  // namespace knoll
