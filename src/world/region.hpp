#pragma once

// A bounded map, and the steps that see all of it.

#include <memory>

#include "field/whole_map.hpp"
#include "place/planning.hpp"
#include "scene/waters.hpp"
#include "world/world.hpp"

namespace knoll {

/// Settles a region's `size` and `spacing`, from the recipe or from its first image, so that it is whole cells.
std::unique_ptr<Domain> region_domain(Settings& settings, const Recipe& recipe, const Loader& loader,
                                      Diagnostics& faults);

/// Of settings that `region_domain` has settled.
WholeMap whole_map_of(const Settings& settings, const CompileOptions& options);

/// Reports each table of a whole-map step, for a world that has no whole map.
void refuse_whole_map_steps(const Recipe& recipe, Diagnostics& faults);

/// The ground of a region, after water has shaped it. Lengths are the recipe's metres.
class Region {
 public:
  /// Compiles `[[height]]`, runs the whole-map steps, and defines their masks. `fields` has a whole map, whose status
  /// tells whether the work was done. A draft does those steps on at most 300 samples a side.
  Region(const Settings& settings, FieldCompiler& fields, const CompileOptions& options);

  /// Works out the masks that the recipe has used. Any other waits until a game samples it.
  void prepare_masks(const FieldCompiler& fields) const;

  /// Beyond the map's edges it keeps their heights. It leaves the mark `water_depth`.
  [[nodiscard]] const Field& height() const { return height_; }
  /// Exact.
  [[nodiscard]] Range heights() const { return heights_; }
  [[nodiscard]] const Waters& waters() const;
  [[nodiscard]] bool is_draft() const { return is_draft_; }
  /// Equal for regions whose whole-map steps started from the same.
  [[nodiscard]] std::uint64_t digest() const;
  /// Adds what the map knows to a sounding of the ground at `foot`.
  [[nodiscard]] Sounding sound(const DVec3& foot, Sounding sounding) const;

 private:
  struct Maps;

  [[nodiscard]] Maps& maps() const { return **maps_; }

  /// The masks are defined before it is known whether the maps are new, or those of an earlier world.
  std::shared_ptr<std::shared_ptr<Maps>> maps_;
  bool is_draft_;
  DVec2 size_;
  Field height_;
  Range heights_;
};

/// What a region without materials gets.
std::vector<MaterialSettings> usual_region_materials(const Settings& settings, const Range& heights);

}  // namespace knoll
