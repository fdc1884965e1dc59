#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/jobs.hpp"
#include "paint/palette.hpp"
#include "world/ground.hpp"
#include "world/recipe.hpp"

namespace knoll {

/// A window of a sheet, shaped and painted.
struct Patch {
  Surface surface;
  Paint paint;
  Grid<float> heights;  ///< Altitudes in finished metres.
};

/// A compiled recipe. It never changes, and any number of threads may use it.
/// All lengths that it takes and gives are finished metres, with `world_scale` applied.
class World {
 public:
  /// Fails with every fault in the recipe and its files.
  static Result<World> compile(const Recipe& recipe, const Loader& loader = {});

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }
  [[nodiscard]] const Domain& domain() const { return *domain_; }
  [[nodiscard]] const Palette& palette() const { return palette_; }
  [[nodiscard]] const std::vector<ScatterRule>& scatter() const { return scatter_; }
  /// With lengths in finished metres, and `air_height` filled in.
  [[nodiscard]] Look look() const;
  [[nodiscard]] std::optional<double> sea_level() const;
  /// The altitudes that nearly all the ground lies between; see Field::measure_range.
  [[nodiscard]] Range height_range() const;
  /// `height` or a named field; null if there is none. Fields work in the recipe's metres.
  [[nodiscard]] const Field* field(const std::string& name) const;

  [[nodiscard]] Chunk generate(const ChunkKey& key, Scratch& scratch) const;
  [[nodiscard]] Patch patch(const Sheet& sheet, const Window& window, Scratch& scratch) const;
  /// One rule's objects in a rectangle. They are the same however the world is cut up.
  [[nodiscard]] std::vector<Object> objects(const ScatterRule& rule, const ChartRect& rect, Scratch& scratch) const;
  /// Roughly where a chunk is, for a fiftieth of the work of making it.
  [[nodiscard]] Ball estimate_bounds(const ChunkKey& key, Scratch& scratch) const;
  /// The height field's ground above or below each point.
  [[nodiscard]] std::vector<DVec3> drop(std::span<const DVec3> points, Scratch& scratch) const;

  /// One number for a fixed sample of chunks: their samples, weights and objects, but not the order of their triangles.
  [[nodiscard]] Result<std::uint64_t> hash(const Jobs& jobs = {}) const;

 private:
  World(Settings settings, std::shared_ptr<const Domain> domain, FieldCompiler& fields);

  Settings settings_;
  Diagnostics warnings_;
  std::shared_ptr<const Domain> domain_;
  Field height_;
  Range heights_;
  Ground ground_;
  Painter painter_;
  Palette palette_;
  std::vector<ScatterRule> scatter_;
  std::map<std::string, Field> fields_;
};

}  // namespace knoll
