#pragma once

#include <optional>
#include <span>
#include <vector>

#include "field/compiler.hpp"
#include "field/noise/noise.hpp"
#include "world/biomes/land_survey.hpp"
#include "world/settings/biome_settings.hpp"

namespace knoll {

/// The fields by which biomes are placed. One that no biome has a range for may be a constant.
struct BiomeClimate {
  Source temperature;
  Source moisture;
};

/// Decides how much of each biome there is at a place, from the climate there.
///
/// Each biome makes a claim, and one more if it is painted. Claims lie over each other as materials do.
class BiomeMap {
 public:
  /// Shares are measured on the `land`, in the `climate`.
  BiomeMap(const Settings& settings, std::shared_ptr<const LandSurvey> land, const BiomeClimate& climate,
           FieldCompiler& fields);

  enum class Use : std::uint8_t { heights, cover };

  /// Writes the weights of one biome after the other. At each sample they add up to at most 1, and the rest is no
  /// biome. The batch needs only the trait `altitude`.
  void weigh(Batch& batch, const BiomeClimate& climate, Use use, std::span<float> out) const;

 private:
  /// From the lowest to the highest.
  enum class Sort : std::uint8_t { rest, climate, mask, share, painted };
  /// Altitude, temperature and moisture, in the unit of blends: 1 is half of the land, 40 °C, or all moisture.
  static constexpr std::size_t measures = 3;
  using Measures = std::array<Buffer<>, measures>;

  struct Claim {
    Sort sort = Sort::rest;
    int priority = 0;
    std::size_t biome = 0;
    Source mask = {};
    std::array<std::optional<Range>, measures> ranges = {};
    std::array<float, 2> blends = {};  ///< For each `Use`.
    std::optional<Noise> patches = {};
    double share = 0;
    float threshold = 0;  ///< A share lies where its `misfit` is below this.
  };

  [[nodiscard]] Measures measure(Batch& batch, const BiomeClimate& climate) const;
  /// How far each sample is from the claim's ranges, and negative inside them. A share's has noise added.
  static void misfit(const Claim& claim, const Measures& values, Batch& batch, std::span<float> out);
  void add_claims(const Settings& settings, std::size_t position, FieldCompiler& fields);
  void measure_shares(const BiomeClimate& climate, std::size_t dimensions);

  std::shared_ptr<const LandSurvey> land_;
  std::vector<Claim> claims_;  ///< From the lowest to the highest.
};

}  // namespace knoll
