#include "paint/tiling_noise.hpp"

#include "base/exact.hpp"

namespace knoll {
namespace {

/// Hashes a cell's wrapped coordinates. It needs fewer than 4,096 cells across. Adding eight repeats keeps the operands
/// of % positive.
Random cell_random(int x, int y, Cells cells, Random seed) {
  return seed.with((x + 8 * cells[0]) % cells[0] + 4096 * ((y + 8 * cells[1]) % cells[1]));
}

Vec2 two_shares(Random random) {
  return Vec2(static_cast<float>(random.bits & 0xFFFFU), static_cast<float>(random.bits >> 48U)) * (1.0F / 65536);
}

struct InCell {
  int x;
  int y;
  Vec2 fraction;
};

InCell in_cell(Vec2 at, Cells cells) {
  // The offset of four repeats makes the coordinates positive, so that the casts round down.
  const Vec2 scaled = (at + 4.0F) * Vec2(cells[0], cells[1]);
  const auto x = static_cast<int>(scaled.x);
  const auto y = static_cast<int>(scaled.y);
  return {x, y, scaled - Vec2(x, y)};
}

}  // namespace

float tiling_fractal(Vec2 at, Cells cells, int octaves, Random seed, float persistence) {
  float sum = 0;
  float weight = 2;
  for (int octave = 0; octave < octaves; ++octave) {
    seed = seed.with(octave);
    const InCell here = in_cell(at + two_shares(seed), cells);
    const auto corner = [&](int dx, int dy) {
      const Vec2 gradient = two_shares(cell_random(here.x + dx, here.y + dy, cells, seed)) * 2.0F - 1.0F;
      const Vec2 product = gradient * (here.fraction - Vec2(dx, dy));
      return product.x + product.y;
    };
    const float across = ease(here.fraction.x);
    sum += weight *
           mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across), ease(here.fraction.y));
    weight *= persistence;
    cells = {2 * cells[0], 2 * cells[1]};
  }
  return sum;
}

NearestPoint tiling_cells(Vec2 at, Cells cells, Random seed) {
  const InCell here = in_cell(at, cells);
  // Both distances are squared until the loop ends.
  NearestPoint nearest{{0, 0}, 9, 9, {}};
  float second = 9;
  for (int i = 0; i < 9; ++i) {
    const int dx = i % 3 - 1;
    const int dy = i / 3 - 1;
    const Random random = cell_random(here.x + dx, here.y + dy, cells, seed);
    const Vec2 offset = here.fraction - Vec2(dx, dy) - two_shares(random);
    const float squared = offset.x * offset.x + offset.y * offset.y;
    if (squared < second) second = squared < nearest.distance ? nearest.distance : squared;
    if (squared < nearest.distance) nearest = {offset, squared, 0, random};
  }
  nearest.distance = std::sqrt(nearest.distance);
  nearest.margin = std::sqrt(second) - nearest.distance;
  nearest.random = nearest.random.with(0);
  return nearest;
}

}  // namespace knoll
