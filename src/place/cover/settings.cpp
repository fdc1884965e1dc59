#include "place/cover/settings.hpp"

#include <array>

#include "field/layer.hpp"
#include "scene/color.hpp"

namespace knoll {

Params describe(CoverSettings& cover) {
  const Params own{
      choice("model", cover.model, {"grass", "flowers", "pebbles"}).help("What it is"),
      param("materials", cover.materials)
          .help("The materials that it lies on. By default those with the texture `grass`, or for pebbles `dirt`, "
                "`scree`, `pebbles` or `regolith`"),
      param("tint", cover.tint)
          .automatic()
          .help("The colour of petals, by default white. Grass and pebbles by default take the ground's colour"),
      param("height", cover.height)
          .unit("m")
          .limits(0.01, 3)
          .slider(0.05, 1.2)
          .automatic()
          .help("Of the taller plants, by default 0.4; or the width of the larger pebbles, by default 0.12"),
      param("density", cover.density)
          .limits(0.01, 8)
          .slider(0.1, 3)
          .help("Multiplies the number of blades, flowers or pebbles, and so of triangles"),
      param("distance", cover.distance)
          .unit("m")
          .limits(4, 200)
          .slider(10, 100)
          .automatic()
          .help("How far from the eye the last of it vanishes; by default 48 for grass, and 30 for the rest"),
      param("clumping", cover.clumping)
          .limits(0, 1)
          .help("1 gathers it in drifts, and leaves over half the ground bare"),
      param("clump_scale", cover.clump_scale)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(4, 200)
          .help("Size of those drifts, and of stretches of taller and shorter grass"),
  };
  return describe_identity(cover.name, cover.salt) + own + describe(cover.where) +
         Params{param("mute", cover.mute).help("Covers nothing")};
}

Param cover_param(CoverList& cover) {
  return list<CoverSettings>("cover", "cover_rule", cover)
      .limits(0, 64)
      .appearance()
      .help(
          "Grass, flowers and pebbles, which are only drawn, and only near the eye. They need a `spacing` of at most "
          "5 m");
}

CoverShape shape_of(const CoverSettings& cover) {
  return {.kind = cover.model,
          .height = static_cast<float>(cover.height.value_or(cover.model == CoverKind::pebbles ? 0.12 : 0.4)),
          .density = static_cast<float>(cover.density),
          .distance = static_cast<float>(cover.distance.value_or(cover.model == CoverKind::grass ? 48 : 30)),
          .petals = to_linear(cover.tint.value_or(rgb(0xF4F2EA)))};
}

}  // namespace knoll
