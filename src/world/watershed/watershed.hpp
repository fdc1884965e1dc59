#pragma once

// Erosion, rivers and lakes without bounds. docs/architecture.md tells how the levels work together.

#include <memory>

#include "field/compiler.hpp"
#include "world/domain/height_domain.hpp"
#include "world/settings/settings.hpp"
#include "world/water/inland_water.hpp"

namespace knoll {

/// The ground of an endless world or a planet, after water has shaped it. Lengths are the recipe's metres.
class Watershed final : public InlandWater {
 public:
  struct Land;
  /// A slot that is filled with the land later, for the same reason as a region's.
  using LandSlot = std::shared_ptr<std::shared_ptr<const Land>>;
  static LandSlot define_masks(FieldCompiler& fields);

  struct Options {
    bool is_draft = false;
    std::size_t cached_tiles = 0;
    /// If its ground has the same settings, the two share their tiles.
    const Watershed* earlier = nullptr;
  };
  /// It makes no tile. Each is made when the ground there is first sampled.
  Watershed(const Settings& settings, std::shared_ptr<const HeightDomain> domain, const Field& shape,
            const LandSlot& slot, FieldCompiler& fields, const Options& options);

  [[nodiscard]] const Field& height() const override { return height_; }
  [[nodiscard]] bool has_water() const override;
  [[nodiscard]] bool is_draft() const override;
  [[nodiscard]] Result<Waters> waters_under(std::span<const CellBox> boxes, double stride,
                                            const Jobs& jobs) const override;
  [[nodiscard]] std::vector<Reach> reaches_near(const Ball& feet, double stride) const override;

  /// Whether meshes of two strides may have different heights at a vertex that they share.
  [[nodiscard]] bool differs_between(double stride, double coarser) const;
  /// See `Ground::prepare`.
  [[nodiscard]] bool prepare(const ChartRect& rect, double stride, bool may_work) const;
  [[nodiscard]] float distance_to_water(const DVec3& foot) const override;
  [[nodiscard]] std::vector<float> distances_to_water(std::span<const DVec3> feet) const override;
  [[nodiscard]] double cell() const override;

 private:
  std::shared_ptr<const Land> land_;
  Field height_;
  std::optional<std::uint64_t> digest_;  ///< Of all that the tiles depend on, if the settings alone tell that.
};

}  // namespace knoll
