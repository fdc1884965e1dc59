#include "models/natural_rock.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"

namespace knoll {

class RockSkin {
 public:
  struct Images {
    std::shared_ptr<const Image> color;
    std::shared_ptr<const Image> normal;
    Vec3 mean;      ///< Of `color`.
    Vec3 material;  ///< The material's mean colour, with its tint.
  };

  explicit RockSkin(std::function<Material()> material) : material_(std::move(material)) {}

  const Images& images() {
    std::call_once(is_made_, [&] {
      const Material material = material_();
      // A part's colour cannot be over 1, so the image is light enough for any rock to be tinted down from it.
      constexpr Vec3 light(0.42F);
      const Vec3 mean = mean_color(material.textures->color) + 1e-4F;
      images_ = {opaque(material.textures->color, light / mean, Encoding::srgb),
                 opaque(material.textures->normal, Vec3(1), Encoding::linear), light, mean * material.tint};
    });
    return images_;
  }

 private:
  static std::shared_ptr<const Image> opaque(const Image& image, const Vec3& factor, Encoding encoding) {
    constexpr std::size_t largest = 512;
    const Image small = resized(image, std::min(image.width, largest), std::min(image.rows, largest), encoding);
    Image ramp(256, 1, 3);
    for (std::size_t i = 0; i < ramp.width; ++i) {
      std::fill_n(&ramp.at(i, 0), 3, static_cast<std::uint8_t>(i));
      set_color(ramp, i, 0, color_at(ramp, i, 0, encoding) * factor, encoding);
    }
    Image wide(small.width, small.rows, 4, 255);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      for (std::size_t i = 0; i < small.width * small.rows; ++i)
        wide.values[4 * i + channel] = ramp.at(small.values[3 * i + channel], 0, channel);
    }
    return std::make_shared<const Image>(std::move(wide));
  }

  std::function<Material()> material_;
  std::once_flag is_made_;
  Images images_;
};

namespace {

/// Splits each triangle into four, and dents the new corners toward the centre.
std::vector<Vec3> chipped(const std::vector<Vec3>& corners, const Vec3& centre) {
  // The dent depends only on the place, so that the two triangles of an edge agree.
  const auto between = [&](const Vec3& one, const Vec3& other) {
    const Vec3 middle = (one + other) * 0.5F;
    Digest digest;
    digest.add(std::array{middle.x, middle.y, middle.z});
    const auto depth = static_cast<float>(Random{digest.value()}.share());
    return mix(middle, centre, 0.11F * depth * depth);
  };
  std::vector<Vec3> finer;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Vec3 ab = between(corners[i], corners[i + 1]);
    const Vec3 bc = between(corners[i + 1], corners[i + 2]);
    const Vec3 ca = between(corners[i + 2], corners[i]);
    finer.insert(finer.end(), {corners[i], ab, ca, ab, corners[i + 1], bc, ca, bc, corners[i + 2], ab, bc, ca});
  }
  return finer;
}

/// `repeat` is the length of the texture in the model's space.
ModelPart rock_part(const std::vector<Vec3>& corners, const ModelBounds& box, float repeat) {
  const Vec3 centre = (box.low + box.high) * 0.5F;
  const auto face_of = [&](std::size_t corner) {
    const Vec3* const first = &corners[corner - corner % 3];
    return cross(first[1] - first[0], first[2] - first[0]);
  };
  ModelPart part{.mesh = {.positions = corners, .normals = {}, .indices = {}}};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3& point = corners[i];
    const Vec3 face = unit(face_of(i), Vec3(0, 1, 0));
    // Faces that meet at a shallow angle are shaded as one, and the other edges stay sharp.
    Vec3 normal(0);
    for (std::size_t j = 0; j < corners.size(); ++j) {
      if (corners[j] == point && dot(unit(face_of(j)), face) > 0.8F) normal += face_of(j);
    }
    part.mesh.normals.push_back(unit(normal, face));
    part.mesh.indices.push_back(static_cast<std::uint32_t>(i));
    // The texture is projected along the axis that the triangle faces, with strata level on the sides.
    const Vec3 facing = face * face;
    const Vec2 side(facing.x > facing.z ? point.z : point.x, -point.y);
    part.uvs.push_back((facing.y > 0.55F ? Vec2(point.x, point.z) : side) / repeat);
    // It is darker near the ground, which hides much of the sky.
    part.colors.emplace_back(0.68F + 0.32F * ease(0.6F + (point.y - centre.y) / (box.high.y - centre.y)));
  }
  return part;
}

Model textured_rock(Model rock, const RockSkin::Images& skin, bool keeps_color, double scale) {
  const ExactFloatMode mode;
  const ModelBounds box = rock.bounds();
  const float width = length(box.high - box.low);
  const float repeat = std::clamp(static_cast<float>(5 / scale), 0.4F * width, 1.5F * width);
  Vec3 own(0);
  for (const Vec3& color : rock.parts[0].colors) own += color / static_cast<float>(rock.parts[0].colors.size());
  for (std::size_t level = 0; level < rock.level_count(); ++level) {
    ModelPart& part = rock.level(level)[0];
    const std::vector<Vec3>& corners = part.mesh.positions;
    part = rock_part(level == 0 ? chipped(corners, (box.low + box.high) * 0.5F) : corners, box, repeat);
    part.color = (keeps_color ? own : skin.material) / (0.88F * skin.mean);
    for (int channel = 0; channel < 3; ++channel) part.color[channel] = saturate(part.color[channel]);
    part.texture = skin.color;
    part.normal_map = {skin.normal, part.uvs};
  }
  return rock;
}

struct LazyRock {
  std::once_flag is_made;
  Model model;
};

}  // namespace

std::shared_ptr<RockSkin> rock_skin(std::function<Material()> material) {
  return std::make_shared<RockSkin>(std::move(material));
}

std::function<const Model&()> natural_rock(const Model& faceted, std::shared_ptr<RockSkin> skin, bool keeps_color,
                                           double scale) {
  const auto rock = std::make_shared<LazyRock>();
  rock->model = faceted;
  return [rock, skin = std::move(skin), keeps_color, scale]() -> const Model& {
    std::call_once(rock->is_made,
                   [&] { rock->model = textured_rock(rock->model, skin->images(), keeps_color, scale); });
    return rock->model;
  };
}

}  // namespace knoll
