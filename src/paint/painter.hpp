#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "field/strokes/stroke.hpp"
#include "paint/condition.hpp"
#include "paint/textures.hpp"
#include "scene/loader.hpp"
#include "scene/material.hpp"

namespace knoll {

enum class NormalStyle : std::uint8_t { opengl, directx };
enum class MaterialBlend : std::uint8_t { over, weight };

struct MaterialSettings {
  std::string name = {};
  std::optional<Seed> salt = {};
  std::optional<BuiltInTexture> texture = {};
  std::string color_map = {};
  std::string normal_map = {};
  std::string occlusion_map = {};
  std::string roughness_map = {};
  std::optional<NormalStyle> normal_style = {};
  std::optional<Color> tint = {};
  double tint_strength = 1;
  double texture_scale = 4;
  std::optional<double> far_scale = {};
  double relief = 1;
  double variation = 0.2;
  ConditionSettings where = {};
  MaterialBlend blend = MaterialBlend::over;
  bool mute = false;
};

Params describe(MaterialSettings& material);

struct PaintSettings {
  std::string material = {};
  StrokeSettings shape = {};
  bool mute = false;
};

Params describe(PaintSettings& stroke);

/// The materials for a recipe that lists none. `radius` is 0 unless the world is a planet.
std::vector<MaterialSettings> default_materials(std::optional<double> sea_level, double radius);

/// What biomes paint, under a recipe's own materials.
struct Underlay {
  /// Gives one material a share of each sample. The shares of all calls add up to at most 1.
  using Lay = std::function<void(std::size_t material, float variation, std::span<const float> shares)>;

  Names materials = {};  ///< Those that it adds. They are numbered after the recipe's own.
  std::function<void(Batch&, const Lay&)> paint = {};
};

/// Lays materials over each other, first to last. The first also covers whatever no other does.
class Painter {
 public:
  Painter(const std::vector<MaterialSettings>& materials, const Range& heights, FieldCompiler& fields,
          std::span<const PaintSettings> strokes = {}, Underlay underlay = {});

  /// The number of weights for each vertex: one for each material, padded to a multiple of four.
  [[nodiscard]] std::size_t stride() const { return (conditions_.size() + underlay_.materials.size() + 3) / 4 * 4; }
  /// Computes the material weights and the tone of each sample. The batch must have traits.
  [[nodiscard]] Paint paint(Batch& batch) const;
  /// The same without tones.
  [[nodiscard]] Paint weigh(Batch& batch) const;

 private:
  /// Consecutive strokes of one material.
  struct Coat {
    std::size_t material;
    std::vector<Stroke> strokes;
  };

  /// Also writes the strength of each sample's tone into `variation`.
  [[nodiscard]] Paint lay_all(Batch& batch, std::span<float> variation) const;
  void lay_coats(Batch& batch, Paint& paint) const;

  std::vector<Coat> coats_;
  std::vector<Condition> conditions_;
  std::vector<float> variations_;
  std::vector<MaterialBlend> blends_;
  /// Makes the broad light and dark patches.
  Noise tone_;
  Underlay underlay_;
  bool is_first_everywhere_;  ///< Then it lies only under the underlay, which it would otherwise hide.
};

}  // namespace knoll
