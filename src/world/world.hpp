#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/jobs.hpp"
#include "paint/palette.hpp"
#include "world/ground.hpp"
#include "world/recipe.hpp"

namespace knoll {

struct Compiled;
struct Waters;
struct Edits;
class Volume;

/// A window of a sheet, shaped and painted.
struct Patch {
  Surface surface;
  Paint paint;
  Grid<float> heights;  ///< Altitudes in finished metres.
  /// The same in the recipe's metres. These choose each cell's diagonal, since scaling rounds and so breaks ties.
  Grid<float> recipe_heights = {};
};

/// A game's wish for more sites.
struct SiteRequest {
  std::string rule;
  Tract tract;
  std::size_t count = 0;

  bool operator==(const SiteRequest&) const = default;
};

struct Granted;
class World;

struct CompileOptions {
  Jobs jobs = {};  ///< For the steps that see the whole map.
  /// Runs those steps at a low resolution, for a quick look.
  bool is_draft = false;
  /// Bytes. Work that would take more is refused before it starts.
  std::optional<double> max_memory = {};
  /// If those steps would start from the same ground and settings as in this world, its results are taken over.
  const World* earlier = nullptr;
};

/// A compiled recipe and a game's edits. It never changes, any number of threads may use it, and a copy is cheap.
/// All lengths that it takes and gives are finished metres, with `world_scale` applied.
class World {
 public:
  /// Fails with every fault in the recipe and its files.
  static Result<World> compile(const Recipe& recipe, const Loader& loader = {}, const CompileOptions& options = {});

  [[nodiscard]] const Settings& settings() const;
  [[nodiscard]] const Diagnostics& warnings() const;
  [[nodiscard]] const Domain& domain() const;
  [[nodiscard]] const Palette& palette() const;
  /// Whether its ground is a height field. If not, it is voxels, and nothing here that speaks of grids, sheets or
  /// rectangles applies.
  [[nodiscard]] bool has_heights() const { return volume() == nullptr; }
  [[nodiscard]] const Ground& ground() const { return ground_; }
  /// Null if it has heights.
  [[nodiscard]] const Volume* volume() const;
  [[nodiscard]] const Compiled& compiled() const { return *compiled_; }
  /// It works in the recipe's metres.
  [[nodiscard]] const Earthworks& earthworks() const;
  /// Those of scatter, then those of sites. An object's `rule` is a position here.
  [[nodiscard]] const std::vector<ObjectRule>& rules() const;
  /// With lengths in finished metres, and `air_height` filled in.
  [[nodiscard]] Look look() const;
  [[nodiscard]] std::optional<double> sea_level() const;
  /// The rivers and lakes of a region; see scene/waters.hpp.
  [[nodiscard]] Waters waters() const;
  /// The altitudes that nearly all the ground lies between; see Field::measure_range.
  [[nodiscard]] Range height_range() const;
  /// `height`, `density` or a named field. Fields work in the recipe's metres, and know nothing of lanes and pads.
  [[nodiscard]] Result<Field> field(const std::string& name) const;

  /// With a `max_error` it has fewer triangles, from which no vertex is further than that along its up. Pads, lanes,
  /// the ground under objects and the seams stay put, so it meets any neighbour, simplified or not.
  [[nodiscard]] Chunk generate(const ChunkKey& key, Scratch& scratch, std::optional<double> max_error = {}) const;
  [[nodiscard]] Patch patch(const Sheet& sheet, const Window& window, Scratch& scratch) const;
  /// One rule's objects in a rectangle. They are the same however the world is cut up.
  [[nodiscard]] std::vector<Object> objects(std::size_t rule, const ChartRect& rect, Scratch& scratch) const;
  /// Roughly where a chunk is, for a fiftieth of the work of making it. A void one has a hugely negative radius.
  [[nodiscard]] Ball estimate_bounds(const ChunkKey& key, Scratch& scratch) const;
  /// The height field's natural ground above or below each point.
  [[nodiscard]] std::vector<DVec3> drop(std::span<const DVec3> points, Scratch& scratch) const;

  /// This world with more sites. It fails only for a request that makes no sense; one that does not fit gets fewer.
  [[nodiscard]] Result<Granted> with_sites(const SiteRequest& request, Scratch& scratch) const;
  /// See world/edits.hpp.
  [[nodiscard]] const Edits& edits() const { return *edits_; }
  [[nodiscard]] World with(Edits edits) const;
  [[nodiscard]] World unedited() const { return World(compiled_); }
  /// Balls for `Domain::is_touched`, beyond which all is as in another edited copy of the same compiled recipe.
  [[nodiscard]] std::vector<Ball> changes_from(const World& other) const;

  /// One number for a fixed sample of chunks: their samples, weights and objects, but not the order of their triangles.
  [[nodiscard]] Result<std::uint64_t> hash(const Jobs& jobs = {}) const;
  /// What an edit log knows its world by: its shape and placement without edits, worked out once.
  [[nodiscard]] std::uint64_t identity() const;

 private:
  explicit World(std::shared_ptr<const Compiled> compiled);
  [[nodiscard]] std::vector<Object> posed(std::size_t site_rule, std::span<const Site> sites, Scratch& scratch) const;

  std::shared_ptr<const Compiled> compiled_;
  Ground ground_;
  std::shared_ptr<const Edits> edits_;
};

struct Granted {
  World world;
  std::vector<Object> sites;
  Diagnostics shortfall;  ///< One warning if they are fewer than were asked for.
};

}  // namespace knoll
