#include <algorithm>

#include "base/exact.hpp"
#include "field/layers/amplitude.hpp"
#include "field/noise/noise.hpp"
#include "field/whole_map.hpp"

namespace knoll {
namespace {

struct Falloff {
  enum class Shape : std::uint8_t { round, square };

  Shape shape = Shape::round;
  double extent = 0.72;
  double ragged = 0.5;
  std::optional<double> scale;
  double slope = 0.6;
  std::optional<double> lift;
  double shelf = 0.12;
  double shelf_depth = 5;
  double depth = 50;
};

Params describe(Falloff& layer) {
  return {
      choice("shape", layer.shape, {"round", "square"}).help("The outline of the land. It stretches with the map"),
      param("extent", layer.extent)
          .limits(0.05, 1)
          .help("Where the coast lies, as a share of the way from the centre to the edge"),
      param("ragged", layer.ragged)
          .limits(0, 4)
          .slider(0, 2)
          .help("How far noise moves the coast. Above 1 the land breaks into islands"),
      scale_param(layer.scale, "Size of the largest bays and headlands. By default a third of the map").automatic(),
      param("slope", layer.slope)
          .limits(0.01, 1)
          .help("Over what share of the way inland the layers before it come to full height"),
      param("lift", layer.lift)
          .unit("m")
          .limits(0, 1e6)
          .slider(0, 500)
          .automatic()
          .help("Added to them inland, to raise noise out of the sea. By default a twentieth of the map's width"),
      param("shelf", layer.shelf)
          .limits(0, 1)
          .slider(0, 0.3)
          .help("Width of the shallows, in the same measure as `extent`"),
      param("shelf_depth", layer.shelf_depth)
          .unit("m")
          .limits(0, 1e6)
          .slider(0, 30)
          .help("Their depth at the outer rim"),
      param("depth", layer.depth)
          .unit("m")
          .limits(0, 1e6)
          .slider(0, 300)
          .help("Of the open sea, and all round the map's edge"),
  };
}

/// The island's height profile. `x` and `z` run from -1 to 1 across the map.
struct Island {
  Falloff layer;
  float sea;
  float lift;

  [[nodiscard]] float height(float x, float z, float noise, float below) const {
    const auto share = [](double value) { return static_cast<float>(value); };
    const auto squared = [](float value) { return value * value; };
    // The eighth power rounds a square's corners, and leaves no crease along its diagonals.
    const float out = layer.shape == Falloff::Shape::round
                          ? std::sqrt(x * x + z * z)
                          : std::sqrt(std::sqrt(std::sqrt(squared(squared(x * x)) + squared(squared(z * z)))));
    const float to_edge = saturate(1 - x * x) * saturate(1 - z * z);
    const float plain = share(layer.extent) - out;
    // Strong noise may cut channels right through the middle, and is kept from raising land at the edge.
    const float wildness = std::max(1.0F, 1.3F * share(layer.ragged));
    const float border = 0.5F * wildness * squared(1 - ease(to_edge / (0.45F * std::sqrt(wildness))));
    const float inland =
        plain / (1 + squared(share(layer.ragged)) * std::max(plain, 0.0F) * 2) + share(layer.ragged) * noise - border;
    const float rise = saturate(inland / share(layer.extent * layer.slope));
    const float land = (below - sea + lift) * mix(ease(rise), rise * (2 - rise), 0.18F);
    const float offshore = std::max(-inland, 0.0F);
    const float shelf = share(layer.shelf) * std::max(1 + 2 * noise, 0.3F) + 1e-4F;
    const float shallows = share(std::min(layer.shelf_depth, layer.depth)) * saturate(offshore / shelf);
    const float drop = ease((offshore - 0.7F * shelf) / (shelf + 0.25F));
    return sea + mix(-share(layer.depth), land - mix(shallows, share(layer.depth), drop * drop), ease(to_edge / 0.2F));
  }
};

Step compile(const Falloff& layer, LayerContext& context) {
  const WholeMap* const map = whole_map_for(context, "falloff");
  const DVec2 size = map != nullptr ? *context.space.size : DVec2(1);
  const double side = std::min(size.x, size.y);
  // When the layer makes a mask rather than heights, the sea level does not apply.
  const double sea = map != nullptr && context.adds_height() ? map->sea_level.value_or(0) : 0;
  const Island island{layer, static_cast<float>(sea), static_cast<float>(layer.lift.value_or(side / 20))};
  const Noise coast({.scale = layer.scale.value_or(side / 3), .octaves = 7, .persistence = 0.5},
                    context.space.dimensions, context.seed, 1.1);
  return [island, coast, per_metre = 2.0 / size](const LayerWork& work) {
    coast.sample(work.batch.positions, work.out, work.batch.scratch);
    const Positions& points = work.batch.points();
    for (std::size_t i = 0; i < work.out.size(); ++i) {
      const auto across = [&](int axis) {
        return static_cast<float>(std::clamp(points.axes.begin()[axis][i] * per_metre[axis] - 1, -1.0, 1.0));
      };
      work.out[i] = island.height(across(0), across(1), work.out[i], work.below[i]);
    }
  };
}

}  // namespace

LayerType falloff_layer() {
  return layer_type<Falloff>(
      "falloff", LayerRole::filter,
      "In a region, makes an island: the land sinks towards a ragged coast, a shelf and open sea");
}

}  // namespace knoll
