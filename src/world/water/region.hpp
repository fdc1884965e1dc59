#pragma once

// A bounded map, and the steps that see all of it.

#include <memory>

#include "field/whole_map.hpp"
#include "place/sites/planning.hpp"
#include "scene/waters.hpp"
#include "world/settings/settings.hpp"

namespace knoll {

/// The ground of a region, after water has shaped it. Lengths are the recipe's metres.
class Region {
 public:
  struct Maps;
  /// Where the maps will be. The masks that read them have to be defined before the shape is compiled.
  using MapSlot = std::shared_ptr<std::shared_ptr<Maps>>;
  static MapSlot define_masks(FieldCompiler& fields);

  struct Options {
    bool is_draft = false;            ///< Runs the steps on at most 300 samples a side.
    const Region* earlier = nullptr;  ///< Its maps are taken over if the steps would start from the same.
  };
  /// Runs the whole-map steps on a shape. The status of the whole map in `fields` tells whether the work was done.
  Region(const Settings& settings, const Field& shape, MapSlot maps_slot, FieldCompiler& fields,
         const Options& options);

  /// Works out the masks that the recipe has used. Any other waits until a game samples it.
  void prepare_masks(const FieldCompiler& fields) const;

  /// Beyond the map's edges it keeps their heights. It writes the trait `water_depth`.
  [[nodiscard]] const Field& height() const { return height_; }
  /// Exact.
  [[nodiscard]] Range heights() const { return heights_; }
  [[nodiscard]] const Waters& waters() const;
  [[nodiscard]] bool is_draft() const { return is_draft_; }
  /// Equal for regions whose whole-map steps started from the same.
  [[nodiscard]] std::uint64_t digest() const;
  /// Adds what the map knows to a probe of the ground at `foot`.
  [[nodiscard]] Probe probe_ground(const DVec3& foot, Probe probe) const;

 private:
  [[nodiscard]] Maps& maps() const { return **maps_; }

  MapSlot maps_;
  bool is_draft_;
  DVec2 size_;
  Field height_;
  Range heights_;
};

/// What a region without materials gets.
std::vector<MaterialSettings> default_region_materials(const Range& heights, std::optional<double> sea_level,
                                                       bool has_waters);

}  // namespace knoll
