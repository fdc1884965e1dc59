#pragma once

#include <memory>

#include "place/earthworks/earthwork.hpp"

namespace knoll {

struct Town;

/// A town's lots, roads and banks, levelled into a height field.
class TownOnHeights final : public Earthwork {
 public:
  explicit TownOnHeights(std::shared_ptr<const Town> town) : town_(std::move(town)) {}

  /// `radius` is a planet's, or 0.
  [[nodiscard]] Ball footprint(double radius) const;
  [[nodiscard]] Blend blend() const override { return Blend::strongest; }
  [[nodiscard]] Pull pull_at(const GroundSample& sample) const override;

 private:
  std::shared_ptr<const Town> town_;
};

/// A town's lots, roads and banks, levelled into a volume. The effect fades out a few cells above and below the ground
/// that it moves, so that the far side of a body is left alone.
class TownInVolume final : public Earthwork {
 public:
  TownInVolume(std::shared_ptr<const Town> town, double cell) : town_(std::move(town)), fade_(8 * cell) {}

  [[nodiscard]] Ball footprint() const;
  [[nodiscard]] Blend blend() const override { return Blend::strongest; }
  [[nodiscard]] Pull pull_at(const GroundSample& sample) const override;
  [[nodiscard]] bool may_reach(const Ball& samples) const override;

 private:
  std::shared_ptr<const Town> town_;
  double fade_;
};

}  // namespace knoll
