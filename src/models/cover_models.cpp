#include "models/cover_models.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "base/exact.hpp"
#include "models/mesh_builder.hpp"

namespace knoll {
namespace {

/// The colours of a cover's vertices are divided by this, since some engines hold none over 1.
constexpr float brightest_cover = 2;
constexpr Vec3 skyward(0, 1, 0);
/// Stems start this far under the patch's plane, so that they still meet ground that curves away from it.
constexpr float root_depth = 0.06F;

/// Adds one blade, flower or pebble to a level. Its random numbers are the same at every level.
class Sprig : public Dice {
 public:
  Sprig(ModelPart& part, Random seed, float mark) : Dice(seed), part_(part), mark_(mark) {}

  /// The shader scales `offset` to widen it or to shrink it away.
  void vertex(const Vec3& spine, const Vec3& offset, const Vec3& normal, const Vec3& color) {
    part_.mesh.positions.push_back(spine + offset);
    part_.mesh.normals.push_back(unit(normal));
    part_.colors.push_back(color / brightest_cover);
    part_.limbs.emplace_back(offset, mark_);
  }

  /// Its corners count back from the last vertex, which is 0.
  void triangle(int a, int b, int c) {
    for (const int back : {a, b, c})
      part_.mesh.indices.push_back(static_cast<std::uint32_t>(std::ssize(part_.mesh.positions) - 1 - back));
  }

  Vec3 any_way() { return MeshBuilder::bearing(between(0, 360)); }

 private:
  ModelPart& part_;
  float mark_;
};

/// Spread along a sunflower's spiral, and more thinly toward the rim.
Vec3 place_in_patch(int number, Random seed) {
  const double share = 0.7548777 * number + seed.share();
  const auto radius = static_cast<float>(exact_pow(share - std::floor(share), 0.58));
  return MeshBuilder::bearing(static_cast<float>(number) * 205.1425F) * (radius * (cover_radius - 0.05F));
}

/// Blades grow in tufts, which share a height and a hue, and lean away from their middle.
void add_blade(Sprig blade, const CoverShape& shape, const Vec3& tuft_place, Dice tuft, bool is_fine) {
  const float tallness = tuft.between(0, 1);
  const float dryness = tuft.between(-1, 1);
  const Vec3 out = blade.any_way();
  const float spread = blade.between(0.1F, 1);
  const float sort = blade.between(0, 1);
  const bool is_stalk = sort < 0.06F;
  const float height =
      shape.height * (0.55F + 0.6F * tallness * tallness) * blade.between(0.55F, 1.1F) * (is_stalk ? 1.6F : 1);
  const Vec3 root = tuft_place + out * (0.13F * spread);
  const Vec3 lean = (out * (0.15F + 0.6F * spread) + blade.any_way() * 0.25F) * (is_stalk ? 0.3F * height : height);
  const Vec3 facing = unit(out + blade.any_way() * 0.7F, out);
  const Vec3 side = cross(facing, skyward) * (shape.width * blade.between(0.009F, 0.016F) * (is_stalk ? 0.6F : 1));
  Vec3 hue = Vec3(1 + 0.12F * dryness, 1, 1 - 0.1F * dryness) * blade.between(0.82F, 1.18F);
  if (sort < 0.1F) hue *= Vec3(1.45F, 1.12F, 1.3F);
  const Vec3 normal = skyward + facing * 0.28F;
  const Vec3 foot = root - skyward * root_depth;
  if (is_fine) {
    const Vec3 middle = root + lean * (is_stalk ? 0.7F : 0.22F) + skyward * (height * (is_stalk ? 0.85F : 0.45F));
    blade.vertex(foot, Vec3(0), skyward, hue * 0.35F);
    blade.vertex(middle, side, normal + unit(side) * 0.2F, hue);
    blade.vertex(middle, -side, normal - unit(side) * 0.2F, hue);
    blade.triangle(2, 1, 0);
  } else {
    blade.vertex(foot, side * 1.25F, normal, hue * 0.6F);
    blade.vertex(foot, side * -1.25F, normal, hue * 0.6F);
  }
  blade.vertex(root + lean + skyward * height, Vec3(0), normal,
               glm::min(hue * Vec3(1.5F, 1.42F, 1.3F), brightest_cover));
  blade.triangle(1, 2, 0);
}

void add_flower(Sprig flower, const CoverShape& shape, const Vec3& root, bool is_fine) {
  const Vec3 lean = flower.any_way();
  const float height = shape.height * flower.between(0.55F, 1.05F);
  const Vec3 head = root + (lean * 0.2F + skyward) * height;
  const Vec3 facing = unit(skyward + lean * flower.between(0.4F, 1.4F));
  const Vec3 across = cross(skyward, lean);
  const Vec3 along = cross(facing, across);
  const float radius = flower.between(0.018F, 0.03F);
  const Vec3 petals = shape.petals * flower.between(0.65F, 0.9F);
  const Vec3 normal = skyward + facing * 0.5F;
  const auto rim = [&](float degrees) {
    const Vec3 way = MeshBuilder::bearing(degrees) * radius;
    return across * way.x + along * way.z;
  };
  if (!is_fine) {
    for (const float degrees : {0.0F, 120.0F, 240.0F}) flower.vertex(head, rim(degrees), normal, petals);
    return flower.triangle(2, 1, 0);
  }
  constexpr Vec3 green(0.08F, 0.14F, 0.03F);
  for (const float way : {-0.005F, 0.005F})
    flower.vertex(root - skyward * root_depth, across * (way * shape.width), skyward, green * 0.5F);
  flower.vertex(head, Vec3(0), skyward, green);
  flower.triangle(2, 1, 0);
  for (int petal = 0; petal < 5; ++petal) {
    flower.vertex(head, facing * (-0.3F * radius), normal, mix(petals, Vec3(0.7F, 0.4F, 0.02F), 0.8F));
    for (const int edge : {-25, 25}) flower.vertex(head, rim(static_cast<float>(72 * petal + edge)), normal, petals);
    flower.triangle(2, 1, 0);
  }
}

/// A chip of stone with flat faces: two rings, of which the lower is in the ground. From afar the upper is a point.
void add_pebble(Sprig pebble, const CoverShape& shape, const Vec3& place, float size, bool is_fine) {
  constexpr std::size_t sides = 5;
  const float radius = 0.5F * shape.height * size;
  const float top = radius * pebble.between(0.35F, 0.75F);
  const float turn = pebble.between(0, 360);
  const Vec3 length = pebble.any_way();
  const Vec3 tilt = pebble.any_way() * (0.6F * top / radius);
  const float warmth = pebble.between(-0.12F, 0.06F);
  const Vec3 color = Vec3(1 + warmth, 1, 1 - warmth) * pebble.between(0.85F, 1.5F);
  const auto ring = [&](float width, float rise, float twist) {
    std::array<Vec3, sides> corners{};
    for (std::size_t i = 0; i < sides; ++i) {
      const Vec3 way = MeshBuilder::bearing(turn + 72 * (static_cast<float>(i) + twist + pebble.between(-0.3F, 0.3F)));
      const Vec3 out = (way + length * (0.5F * dot(way, length))) * (width * radius * pebble.between(0.65F, 1.1F));
      corners[i] = out + skyward * (rise * (top + dot(out, tilt)));
    }
    return corners;
  };
  const auto face = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    const Vec3 shade = color * pebble.between(0.86F, 1.14F);
    for (const Vec3& corner : {a, b, c})
      pebble.vertex(place, corner, unit(cross(b - a, c - a), skyward) + skyward * 0.5F, shade);
    pebble.triangle(2, 1, 0);
  };
  const std::array low = ring(1.1F, -0.4F, 0);
  if (!is_fine) {
    for (std::size_t i = 0; i < sides; ++i) face(low[i], low[(i + 1) % sides], skyward * (1.2F * top));
    return;
  }
  const std::array high = ring(0.72F, 0.9F, 0.5F);
  for (std::size_t i = 0; i < sides; ++i) {
    const std::size_t next = (i + 1) % sides;
    face(low[i], low[next], high[i]);
    face(low[next], high[next], high[i]);
    if (i > 1) face(high[0], high[i - 1], high[i]);
  }
}

}  // namespace

Model cover_model(const CoverShape& shape, Random seed) {
  const bool is_grass = shape.kind == CoverKind::grass;
  const bool is_stone = shape.kind == CoverKind::pebbles;
  const int count = std::max(1, static_cast<int>(shape.density * (is_grass ? 230.0F : is_stone ? 18.0F : 14.0F)));
  Model model;
  model.level_ends = is_grass ? std::vector{0.15F, 0.235F, 0.38F, 0.61F, 1.0F} : std::vector{0.2F, 0.5F, 1.0F};
  for (float& end : model.level_ends) end *= shape.distance;
  model.middle_levels.resize(model.level_ends.size() - 2);
  model.distant.resize(1);
  for (std::size_t level = 0; level < model.level_ends.size(); ++level) {
    model.level(level).resize(1);
    ModelPart& part = model.level(level).front();
    part.color = Vec3(brightest_cover);
    part.is_double_sided = !is_stone;
    for (int i = 0; i < count; ++i) {
      // Fewer are left with nearly the square of the distance, which gives each level about as many triangles in view.
      const double rank = (i + 0.5) / count;
      const double far = is_grass ? 0.15 * exact_pow(rank, -0.53) : 0.3 * exact_pow(rank, -0.6);
      const double end = std::floor(4 * shape.distance * (far < 0.7 ? far : 1 - 0.09 / (far - 0.4)));
      // Engines draw a level from nine tenths of its start.
      if (level > 0 && i > 0 && end <= 4 * 0.9 * model.level_ends[level - 1]) break;
      const Sprig sprig(part, seed.with(i), static_cast<float>(is_stone ? -end - 0.9 : end + 0.9));
      const int tuft = is_grass ? i % (count / 6 + 1) : i;
      const Vec3 place = place_in_patch(tuft, seed);
      if (is_grass) {
        add_blade(sprig, shape, place, Dice(seed.with(-1 - tuft)), level == 0);
      } else if (is_stone) {
        // The largest are seen from furthest away.
        add_pebble(sprig, shape, place * 0.8F, static_cast<float>(0.38 * exact_pow(rank + 0.03, -0.45)), level == 0);
      } else {
        add_flower(sprig, shape, place, level == 0);
      }
    }
  }
  return model;
}

}  // namespace knoll
