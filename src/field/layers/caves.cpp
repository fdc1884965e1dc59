#include <algorithm>

#include "base/exact.hpp"
#include "field/layers/amplitude.hpp"
#include "field/noise/noise.hpp"

namespace knoll {
namespace {

struct Caves {
  double scale = 120;
  Input amount = {0.3};
  double tunnels = 0.5;
  double roughness = 0.4;
};

Params describe(Caves& caves) {
  return {scale_param(caves.scale, "About the distance from one cavity to the next"),
          param("amount", caves.amount).limits(0, 1).help("0 opens none, and 1 about half of the rock"),
          param("tunnels", caves.tunnels).limits(0, 1).help("How wide the winding tunnels between them are"),
          param("roughness", caves.roughness).limits(0, 1).help("How uneven their walls are")};
}

Step compile(const Caves& caves, LayerContext& context) {
  const auto noise = [&](int which, double scale, int octaves) {
    return Noise({.scale = scale, .octaves = octaves, .persistence = 0.6 * caves.roughness, .lacunarity = 2.3},
                 context.space.dimensions, context.seed.with(which));
  };
  const std::array noises{noise(0, caves.scale, 4), noise(1, 1.4 * caves.scale, 3), noise(2, 1.4 * caves.scale, 3)};
  // Noise changes by about 1 over its scale, so multiplying by the scale gives rough distances in metres.
  const auto metres = static_cast<float>(caves.scale);
  return [noises, metres, tunnels = static_cast<float>(0.16 * caves.tunnels),
          amount = context.input(caves.amount, "amount")](const LayerWork& work) {
    const std::span<const float> amounts = work.batch.values_of(amount);
    std::array<Buffer<>, 3> values;
    for (std::size_t i = 0; i < 3; ++i) {
      values[i] = work.batch.scratch.take(work.out.size());
      noises[i].sample(work.batch.positions, values[i], work.batch.scratch);
    }
    // A tunnel is where two noises are both near 0. Tunnels pinch out away from the chambers.
    for (std::size_t i = 0; i < work.out.size(); ++i) {
      const float share = saturate(amounts[i]);
      const float chamber = values[0][i] - 0.42F * (1 - share) - 2 * saturate(1 - 20 * share);
      const float opening = saturate(4 * chamber + 2.2F);
      const float tunnel = tunnels * opening - 0.2F * (1 - opening) -
                           std::sqrt(values[1][i] * values[1][i] + values[2][i] * values[2][i]);
      work.out[i] = metres * (chamber > tunnel ? chamber : tunnel);
    }
  };
}

}  // namespace

LayerType caves_layer() {
  return layer_type<Caves>("caves", LayerRole::hollow, "Chambers and tunnels, carved out of the layers before");
}

}  // namespace knoll
