#include <algorithm>

#include "base/limits.hpp"
#include "field/layers/amplitude.hpp"
#include "field/noise/warp.hpp"

namespace knoll {
namespace {

struct NoiseLayer {
  NoiseSettings noise;
  std::optional<Input> amplitude;
  int seed = 0;
  WarpSettings warp;
};

Params describe(NoiseLayer& layer) {
  NoiseSettings& noise = layer.noise;
  return Params{
             choice("noise", noise.basis, {"perlin", "simplex", "value", "cellular"}).help("The pattern of one octave"),
             choice("fractal", noise.fractal, {"fbm", "ridged", "billow"})
                 .help("Rolling shapes, sharp crests, or round lumps with sharp valleys"),
             scale_param(noise.scale, "Size of the largest features"),
             amplitude_param(layer.amplitude,
                             "The result lies between minus and plus this. By default 0.15 of `scale` in `[[height]]`, "
                             "and 1 in a field or to multiply")
                 .automatic(),
             param("octaves", noise.octaves).limits(1, limits::octaves).slider(1, 12).help("Levels of detail"),
             param("persistence", noise.persistence).limits(0, 1).help("Strength of an octave against the one before"),
             param("lacunarity", noise.lacunarity).limits(1, 8).slider(1.5, 3).help("How much finer each octave is"),
             param("feedback", noise.feedback)
                 .limits(0, 1)
                 .help("How much detail fades in hollows, leaving smooth valleys"),
             choice("cell", noise.cell, {"f1", "f2", "edge", "value"})
                 .works_with("noise", "cellular")
                 .help("Cellular noise: distance to the nearest point, to the second, their difference, or a value a "
                       "cell"),
             param("jitter", noise.jitter)
                 .limits(0, 1)
                 .works_with("noise", "cellular")
                 .help("Cellular noise: 0 is a square grid, 1 is random"),
             param("seed", layer.seed).slider(0, 100).help("Another number gives this layer alone another pattern"),
             param("offset", noise.offset)
                 .unit("m")
                 .limits(-limits::coordinate, limits::coordinate)
                 .slider(-5000, 5000)
                 .help("Added to each position, which scrolls the pattern"),
             param("stretch", noise.stretch)
                 .limits(1e-3, 1e3)
                 .slider(0.1, 10)
                 .help("Lengthens features along each axis")} +
         describe(layer.warp);
}

Step compile(const NoiseLayer& layer, LayerContext& context) {
  const Random seed = context.seed.with(layer.seed);
  const double size = context.space.radius > 0 ? std::min(layer.noise.scale, context.space.radius) : layer.noise.scale;
  const Source amplitude =
      context.input(layer.amplitude.value_or(Input{context.adds_height() ? 0.15 * size : 1}), "amplitude");
  context.declare_self_contained();
  return [amplitude,
          noise = Noise(layer.noise, context.space.dimensions, seed, amplitude.is_constant() ? amplitude.constant : 1),
          warp = Warp(layer.warp, layer.noise.scale, context.space.dimensions, seed)](const LayerWork& work) {
    noise.sample(warp.apply(work.batch.positions, work.batch.scratch), work.out, work.batch.scratch);
    if (!amplitude.is_constant()) amplify(work, amplitude);
  };
}

}  // namespace

LayerType noise_layer() {
  return layer_type<NoiseLayer>("noise", LayerRole::source, "Fractal noise: hills, mountains, patches and cells");
}

}  // namespace knoll
