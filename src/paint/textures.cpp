#include "paint/textures.hpp"

#include <algorithm>
#include <array>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "paint/texture_canvas.hpp"
#include "scene/color.hpp"

namespace knoll {
namespace {

using Texel = TextureCanvas::Texel;

float share_of(Random random, int which) { return static_cast<float>(random.with(which).share()); }
float signed_share(Random random, int which) { return 2 * share_of(random, which) - 1; }
float column_of(std::size_t texel) { return static_cast<float>(static_cast<int>(texel % canvas_side)); }
float row_of(std::size_t texel) { return static_cast<float>(static_cast<int>(texel / canvas_side)); }

/// Lays broad swells and stains and a fine grain over everything that has been painted.
void weather(TextureCanvas& canvas, float swell, float stain, float grain, Random seed) {
  const std::vector<float> broad = canvas_noise(8, 8, 5, 0.62F, seed.with("weather"));
  for (std::size_t i = 0; i < canvas_area; ++i) {
    const float speck = broad[(i + canvas_area / 3) % canvas_area];
    const float fine = canvas.fray[i];
    canvas.texels[i].height += swell * broad[i] + grain * fine;
    canvas.texels[i].shade *= warmed(stain * (0.6F * speck + 0.5F * fine), 0.2F * stain * broad[i]);
  }
}

void sand(TextureCanvas& canvas, Random seed) {
  const std::vector<float> bend = canvas_noise(8, 8, 3, 0.4F, seed.with(0));
  const std::vector<float> grains = canvas_noise(512, 512, 1, 1, seed.with(1));
  for (std::size_t i = 0; i < canvas_area; ++i) {
    const float phase = 8 + (23 * column_of(i) + 9 * row_of(i)) / float{canvas_side} + 1.5F * bend[i];
    const float saw = phase - static_cast<float>(static_cast<int>(phase));
    const float strength = saturate(0.55F + 0.8F * bend[(i + canvas_area / 3) % canvas_area]);
    const float ripple = (std::min(saw / 0.68F, (1 - saw) / 0.32F) - 0.5F) * strength;
    canvas.texels[i] = {1.3F * ripple + 0.07F * grains[i], warmed(0.07F * ripple + 0.07F * grains[i], 0), 0.95F};
  }
  canvas.strew({.count = 260, .least = 1, .most = 2.6F, .height = 0.6F, .shade = Vec3(0.8F), .variety = 0.5F},
               seed.with(2));
  weather(canvas, 1.5F, 0.06F, 0.08F, seed);
}

/// Adds a layer of broken faces to the heights.
void fracture(TextureCanvas& canvas, const Stones& faces, Random seed) {
  const std::vector<Texel> before = canvas.texels;
  std::ranges::fill(canvas.texels, Texel{.height = 0.3F * faces.height * faces.least});
  canvas.strew(faces, seed);
  for (std::size_t i = 0; i < canvas_area; ++i) {
    canvas.texels[i].height += before[i].height;
    canvas.texels[i].shade *= before[i].shade;
  }
}

void rock(TextureCanvas& canvas, Random seed) {
  constexpr Vec2 grain(0.5F, 1.1F);
  fracture(canvas, {.count = 110, .least = 45, .most = 100, .height = 0.26F, .variety = 0.16F, .grain = grain},
           seed.with(0));
  fracture(canvas, {.count = 900, .least = 10, .most = 36, .height = 0.17F, .variety = 0.12F, .grain = grain},
           seed.with(1));
  const std::vector<float> growth = canvas_noise(16, 16, 5, 0.8F, seed.with(2));
  for (std::size_t i = 0; i < canvas_area; ++i) {
    // Pale lichen grows where the noise is high, and a thin crack follows one of its contours.
    const float crack = saturate(1 - 14 * std::fabs(growth[i] + 0.55F)) * saturate(canvas.fray[i] + 0.3F);
    canvas.texels[i].height -= 0.8F * crack;
    canvas.texels[i].shade *= mix(Vec3(1 - 0.4F * crack), Vec3(1.35F, 1.38F, 1.2F), ease(5 * growth[i] - 3.5F));
  }
  weather(canvas, 4, 0.26F, 0.75F, seed);
}

void layered_rock(TextureCanvas& canvas, Random seed) {
  struct Bed {
    Random random;
    float top;
    float thickness;
  };
  std::vector<Bed> beds(canvas_side);
  for (std::size_t top = 0; top < canvas_side;) {
    const Random random = seed.with(top);
    const float size = share_of(random, 0);
    const std::size_t thickness = std::min(static_cast<std::size_t>(5 + 60 * size * size * size), canvas_side - top);
    std::fill_n(&beds[top], thickness, Bed{random, static_cast<float>(top), static_cast<float>(thickness)});
    top += thickness;
  }
  const std::vector<float> wander = canvas_noise(16, 16, 4, 0.55F, seed.with("wander"));
  for (std::size_t i = 0; i < canvas_area; ++i) {
    const float y = row_of(i) + float{canvas_side} + 150 + 1.3F * wander[i];
    const auto row = static_cast<std::size_t>(static_cast<int>(y));
    const Bed& bed = beds[row % canvas_side];
    const float below = y - static_cast<float>(row - row % canvas_side) - bed.top;
    // Thick beds are hard: they stand out, and break into wider blocks.
    const int blocks = 3 + static_cast<int>(260 / (bed.thickness + 14));
    const float x = (column_of(i) + 3 * bed.top + 64 + 9 * wander[(i + canvas_area / 3) % canvas_area]) *
                    static_cast<float>(blocks) / float{canvas_side};
    const Random block = bed.random.with(static_cast<int>(x) % blocks + 9);
    const float across = x - static_cast<float>(static_cast<int>(x));
    const float edge = ease(std::min(below / 3, (bed.thickness - below) / 2));
    const float joint = ease(std::min(across, 1 - across) * 170 / static_cast<float>(blocks));
    const float face = 1 + 0.7F * signed_share(block, 0) + (across - 0.5F) * signed_share(block, 1);
    const float paleness = signed_share(bed.random, 1);
    canvas.texels[i] = {
        edge * (0.6F + 0.05F * bed.thickness) * (1 + face * joint * 0.6F),
        warmed(0.36F * paleness + 0.06F * face - 0.25F * (1 - edge) * saturate(0.7F + wander[i]), -0.11F * paleness)};
  }
  fracture(canvas, {.count = 900, .least = 8, .most = 34, .height = 0.15F, .variety = 0.07F, .grain = {3, 0}},
           seed.with("faces"));
  weather(canvas, 1.5F, 0.14F, 0.45F, seed);
}

void grass(TextureCanvas& canvas, Random seed) {
  const std::vector<float> vigour = canvas_noise(16, 16, 3, 0.8F, seed.with(0));
  const std::vector<float> dryness = canvas_noise(8, 8, 4, 0.75F, seed.with(1));
  std::ranges::fill(canvas.texels, Texel{0, Vec3(0.78F, 0.66F, 0.7F)});
  for (int tuft = 0; tuft < 7000; ++tuft) {
    const Random own = seed.with("tufts").with(tuft);
    const Vec2 root = (Vec2(share_of(own, 0), share_of(own, 1)) + 1.0F) * float{canvas_side};
    const std::size_t home = texel_at(static_cast<int>(root.x), static_cast<int>(root.y));
    const float size = saturate(0.5F + 0.35F * vigour[home] + 0.3F * signed_share(own, 2));
    const float dry = saturate(0.25F + 0.4F * dryness[home] + 0.2F * signed_share(own, 3));
    for (int number = 4; number < 13; ++number) {
      const Random blade = own.with(number);
      Vec2 step(signed_share(blade, 0), signed_share(blade, 1));
      const Vec2 curl = Vec2(-step.y, step.x) * (0.07F * signed_share(blade, 2));
      const bool is_straw = share_of(blade, 3) < 0.02F + 0.3F * dry * dry;
      const Vec3 shade = (is_straw ? Vec3(2, 1.4F, 1.7F) : Vec3(0.8F + 0.7F * dry, 1 + 0.1F * dry, 0.9F)) *
                         (1 + 0.3F * signed_share(blade, 4));
      const int length = 5 + static_cast<int>(8 * size);
      Vec2 at = root + 2.0F * step;
      for (int i = 1; i <= length; ++i, at += step, step += curl) {
        const float share = static_cast<float>(i) / static_cast<float>(length);
        const float height = (0.4F + 0.8F * size) * (0.3F + share * (1.6F - share));
        Texel& texel = canvas.texels[texel_at(static_cast<int>(at.x), static_cast<int>(at.y))];
        if (height > texel.height) texel = {height, shade * (0.75F + 0.55F * share)};
      }
    }
  }
  // Tussocks keep it rough from further away than blades can be seen.
  for (std::size_t i = 0; i < canvas_area; ++i) {
    canvas.texels[i].height += 1.1F * vigour[i] + 0.7F * canvas.fray[i];
    canvas.texels[i].shade *= 1 + 0.14F * canvas.fray[i];
  }
}

void dirt(TextureCanvas& canvas, Random seed) {
  canvas.strew({.count = 3500, .least = 2, .most = 11, .height = 0.2F, .variety = 0.08F, .roughness = 1}, seed.with(0));
  canvas.strew({.count = 2600, .least = 1.3F, .most = 4.5F, .height = 0.6F, .variety = 0.45F}, seed.with(1));
  canvas.strew({.count = 110, .least = 4, .most = 11, .shade = {1.05F, 1.15F, 1.3F}, .variety = 0.35F}, seed.with(2));
  weather(canvas, 2.5F, 0.2F, 0.55F, seed);
}

void snow(TextureCanvas& canvas, Random seed) {
  const std::vector<float> drifts = canvas_noise(8, 16, 4, 0.45F, seed.with(0));
  for (std::size_t i = 0; i < canvas_area; ++i) {
    // The wind leaves crests, and a few crystals lie flat and sparkle.
    const bool is_crystal = share_of(seed.with(i), 0) < 0.02F;
    canvas.texels[i] = {-3.2F * std::fabs(drifts[i]), Vec3(1), is_crystal ? 0.3F : 0.9F};
  }
  weather(canvas, 2, 0.02F, 0.16F, seed);
  // Light scatters through snow, so its hollows are hardly darker than its crests.
  for (Texel& texel : canvas.texels) texel.shade *= 1 - 0.035F * texel.height;
}

void regolith(TextureCanvas& canvas, Random seed) {
  canvas.strew({.count = 5200, .least = 1.2F, .most = 4, .height = 0.55F, .variety = 0.4F, .roughness = 1},
               seed.with(0));
  canvas.strew({.count = 170, .least = 3, .most = 11, .height = 0.6F, .shade = Vec3(1.25F)}, seed.with(1));
  for (int crater = 0; crater < 150; ++crater) {
    const Random own = seed.with("craters").with(crater);
    const float size = share_of(own, 0) * share_of(own, 1);
    const float radius = 4 + 38 * size * size;
    const int reach = static_cast<int>(2 * radius);
    const auto centre = static_cast<int>(share_of(own, 2) * float{canvas_area});
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const std::size_t at = texel_at(centre + x, centre / int{canvas_side} + y);
        const float r = std::sqrt(static_cast<float>(x * x + y * y)) / radius;
        const float rim = 1 - saturate(r - 1);
        const float profile = r < 1 ? 1.3F * r * r - 1 : 0.3F * rim * rim * rim;
        canvas.texels[at].height += 0.22F * radius * profile;
        canvas.texels[at].shade *= 1 + 0.2F * profile;
      }
    }
  }
  weather(canvas, 3, 0.22F, 0.6F, seed);
}

void scree(TextureCanvas& canvas, Random seed) {
  std::ranges::fill(canvas.texels, Texel{0, Vec3(0.8F, 0.76F, 0.7F)});
  canvas.strew({.count = 9000, .least = 2, .most = 7, .variety = 0.3F, .roughness = 0.92F}, seed.with(0));
  canvas.strew({.count = 900, .least = 6, .most = 22, .height = 0.42F, .shade = Vec3(1.08F)}, seed.with(1));
  weather(canvas, 3, 0.17F, 0.25F, seed);
}

void pebbles(TextureCanvas& canvas, Random seed) {
  std::ranges::fill(canvas.texels, Texel{0, Vec3(0.95F, 0.85F, 0.7F)});
  canvas.strew({.count = 6500, .least = 3, .most = 7, .is_round = true, .variety = 0.4F, .roughness = 0.9F},
               seed.with(0));
  canvas.strew({.count = 700, .least = 7, .most = 17, .is_round = true, .variety = 0.45F, .roughness = 0.78F},
               seed.with(1));
  weather(canvas, 2.5F, 0.12F, 0.08F, seed);
}

void ore(TextureCanvas& canvas, Random seed) {
  fracture(canvas, {.count = 900, .least = 10, .most = 36, .height = 0.17F, .roughness = 1}, seed.with(0));
  weather(canvas, 0, 0.3F, 0.7F, seed);
  const std::vector<Texel> matrix = canvas.texels;
  std::ranges::fill(canvas.texels, Texel{});
  canvas.strew({.count = 4500, .least = 4, .most = 15, .height = 0.42F, .variety = 0.35F, .roughness = 0.36F},
               seed.with(1));
  // Bright crystals fill the veins of a dull, dark stone.
  const std::vector<float> veins = canvas_noise(8, 8, 4, 0.6F, seed.with(2));
  for (std::size_t i = 0; i < canvas_area; ++i) {
    Texel& texel = canvas.texels[i];
    const float richness = 0.8F - 3 * std::fabs(veins[i]);
    if (texel.height * (0.35F + richness) < 1)
      texel = {0.6F * matrix[i].height, matrix[i].shade * Vec3(0.13, 0.21, 0.7)};
  }
}

struct Design {
  std::string_view name;
  void (*paint)(TextureCanvas&, Random);
  Color mean;
};

constexpr std::array<Design, 10> designs{{{"sand", sand, rgb(0xC9B287)},
                                          {"rock", rock, rgb(0x77726C)},
                                          {"layered_rock", layered_rock, rgb(0x9C6A4C)},
                                          {"grass", grass, rgb(0x586E35)},
                                          {"dirt", dirt, rgb(0x7A654E)},
                                          {"snow", snow, rgb(0xE6EAF0)},
                                          {"regolith", regolith, rgb(0x858381)},
                                          {"scree", scree, rgb(0x8A847B)},
                                          {"pebbles", pebbles, rgb(0x8A857C)},
                                          {"ore", ore, rgb(0x857048)}}};

}  // namespace

Color mean_color_of(BuiltInTexture texture) { return designs[static_cast<std::size_t>(texture)].mean; }

std::vector<std::string> built_in_texture_names() {
  std::vector<std::string> names;
  names.reserve(designs.size());
  for (const Design& design : designs) names.emplace_back(design.name);
  return names;
}

TextureSet make_texture(BuiltInTexture texture) {
  KNOLL_ASSERT(static_cast<std::size_t>(texture) < designs.size());
  const ExactFloatMode mode;
  const Design& design = designs[static_cast<std::size_t>(texture)];
  const Random seed = Random{}.with(design.name);
  TextureCanvas canvas(seed);
  design.paint(canvas, seed);
  return canvas.finished(to_linear(design.mean));
}

}  // namespace knoll
