#include "models/plants/impostor.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "base/exact.hpp"
#include "scene/color.hpp"

namespace knoll::plants {
namespace {

/// The pictures lie in a row, each in a square with an empty border, which keeps them apart in the mipmaps.
constexpr std::size_t picture_side = 160;
constexpr float picture_border = 6;

/// One picture, whose axes are those of the model.
struct Elevation {
  Vec3 right;
  Vec3 up;
};

constexpr std::array<Elevation, 3> elevations{
    {{{1, 0, 0}, {0, 1, 0}}, {{0, 0, -1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}}}};

class ImpostorPicture {
 public:
  ImpostorPicture(const ModelPart& plant, std::size_t number)
      : plant_(plant), view_(elevations[number]), toward_(cross(view_.right, view_.up)), left_(number * picture_side) {
    for (const Vec3& position : plant.mesh.positions) {
      low_ = glm::min(low_, flat(position));
      high_ = glm::max(high_, flat(position));
    }
    high_ = glm::max(high_, low_ + 1e-3F);
  }

  void draw(Image& image) const {
    Grid<float> depths(picture_side, picture_side, 1, -1e30F);
    // With the nearest triangles first, few pixels are painted twice.
    const Mesh& mesh = plant_.mesh;
    std::vector<std::pair<float, std::size_t>> order(mesh.indices.size() / 3);
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = {-dot(mesh.positions[mesh.indices[3 * i]], toward_), i};
    std::ranges::sort(order);
    for (const auto& triangle : order) draw_triangle(&mesh.indices[3 * triangle.second], depths, image);
  }

  /// The card lies `depth` toward its viewer from the origin.
  void add_card(float depth, float code, ModelPart& part) const {
    const auto first = static_cast<std::uint32_t>(part.uvs.size());
    for (const Vec2 corner : {Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1)}) {
      const Vec2 place = low_ + (high_ - low_) * corner;
      part.mesh.positions.push_back(view_.right * place.x + view_.up * place.y + toward_ * depth);
      // It is lit like a dome.
      const Vec3 outward = view_.right * (2 * corner.x - 1) + view_.up * (2 * corner.y - 1);
      part.mesh.normals.push_back(unit(outward * Vec3(1, 0.6, 1) + Vec3(0, 0.65, 0)));
      part.uvs.push_back((pixel_at(place) + Vec2(left_, 0)) / Vec2(picture_side * elevations.size(), picture_side));
      part.limbs.emplace_back(toward_, code);
    }
    for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) part.mesh.indices.push_back(first + corner);
  }

 private:
  [[nodiscard]] Vec2 flat(const Vec3& position) const { return {dot(position, view_.right), dot(position, view_.up)}; }

  [[nodiscard]] Vec2 pixel_at(const Vec2& place) const {
    const Vec2 share = (place - low_) / (high_ - low_);
    return Vec2(share.x, 1 - share.y) * (picture_side - 2 * picture_border) + picture_border;
  }

  void draw_triangle(const std::uint32_t* corners, Grid<float>& depths, Image& image) const {
    const std::vector<Vec3>& positions = plant_.mesh.positions;
    const Vec2 a = pixel_at(flat(positions[corners[0]]));
    const Vec2 b = pixel_at(flat(positions[corners[1]]));
    const Vec2 c = pixel_at(flat(positions[corners[2]]));
    const auto wedge = [](const Vec2& u, const Vec2& v) { return u.x * v.y - u.y * v.x; };
    const float area = wedge(b - a, c - a);
    if (std::fabs(area) < 1e-6F) return;
    const Vec2 low = glm::min(a, glm::min(b, c));
    const Vec2 high = glm::max(a, glm::max(b, c));
    const Vec3 depths_of_corners(dot(positions[corners[0]], toward_), dot(positions[corners[1]], toward_),
                                 dot(positions[corners[2]], toward_));
    const Vec2 step = Vec2(c.y - a.y, a.y - b.y) / area;
    for (auto row = static_cast<std::size_t>(low.y); row <= static_cast<std::size_t>(high.y); ++row) {
      // The shares of b and c in the row's column 0, and the columns in which no corner's share is negative.
      const Vec2 offset = Vec2(0, row) + 0.5F - a;
      const Vec2 start = Vec2(wedge(offset, c - a), wedge(b - a, offset)) / area;
      Vec2 span(low.x - 0.5F, high.x - 0.5F);
      for (const Vec2 share :
           {Vec2(start.x, step.x), Vec2(start.y, step.y), Vec2(1 - start.x - start.y, -step.x - step.y)}) {
        if (share.y > 0) span.x = std::max(span.x, -share.x / share.y);
        if (share.y < 0) span.y = std::min(span.y, -share.x / share.y);
        if (share.y == 0 && share.x < 0) span.y = -1;
      }
      if (span.x > span.y) continue;
      for (auto column = static_cast<std::size_t>(span.x + 0.999F); column <= static_cast<std::size_t>(span.y);
           ++column) {
        const float to_b = start.x + step.x * static_cast<float>(column);
        const float to_c = start.y + step.y * static_cast<float>(column);
        const auto blend = [&](const auto& values) {
          return values[corners[0]] * (1 - to_b - to_c) + values[corners[1]] * to_b + values[corners[2]] * to_c;
        };
        const float depth = dot(depths_of_corners, Vec3(1 - to_b - to_c, to_b, to_c));
        if (depth <= depths.at(column, row)) continue;
        const Image& texture = *plant_.texture;
        const Vec2 uv = blend(plant_.uvs);
        const auto x =
            std::min(static_cast<std::size_t>(saturate(uv.x) * static_cast<float>(texture.width)), texture.width - 1);
        const auto y = std::min(static_cast<std::size_t>((uv.y - std::floor(uv.y)) * static_cast<float>(texture.rows)),
                                texture.rows - 1);
        if (static_cast<float>(texture.at(x, y, 3)) < 255 * plant_.cutoff) continue;
        depths.at(column, row) = depth;
        // A card cannot shade itself as a crown does, so what faces down is painted darker.
        const float shade = 0.64F + 0.34F * blend(plant_.mesh.normals).y;
        set_color(image, left_ + column, row, color_at(texture, x, y, Encoding::srgb) * blend(plant_.colors) * shade,
                  Encoding::srgb);
        image.at(left_ + column, row, 3) = 255;
      }
    }
  }

  const ModelPart& plant_;
  Elevation view_;
  Vec3 toward_;
  std::size_t left_;
  Vec2 low_{1e30F};
  Vec2 high_{-1e30F};
};

/// Gives the holes the mean colour of the rest, so that filtering leaves no dark fringe.
void fill_holes(Image& image) {
  std::array<std::size_t, 4> sums{0, 0, 0, 1};
  for (std::size_t i = 0; i < image.values.size(); ++i) sums[i % 4] += image.values[i];
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    if (i % 4 != 3 && image.values[i | 3U] == 0)
      image.values[i] = static_cast<std::uint8_t>(255 * sums[i % 4] / sums[3]);
  }
}

}  // namespace

ModelPart impostor_of(const ModelPart& plant) {
  // The level card lies where the crown is wide.
  float heights = 0;
  float weights = 1e-9F;
  for (const Vec3& position : plant.mesh.positions) {
    const float weight = position.x * position.x + position.z * position.z;
    heights += position.y * weight;
    weights += weight;
  }
  constexpr float code = 1.75F;  // See knoll_plant in look/shaders/foliage.glsl.
  Image image(picture_side * elevations.size(), picture_side, 4);
  ModelPart part{
      .cutoff = plant.cutoff, .is_double_sided = true, .sampler = {Sampler::Wrap::clamp, Sampler::Wrap::clamp}};
  for (std::size_t number = 0; number < elevations.size(); ++number) {
    const ImpostorPicture picture(plant, number);
    picture.draw(image);
    picture.add_card(number == 2 ? heights / weights : 0, plant.limbs.front().w < 0 ? -code : code, part);
  }
  fill_holes(image);
  part.texture = std::make_shared<const Image>(std::move(image));
  return part;
}

}  // namespace knoll::plants
