#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <glm/ext/vector_float4.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/image.hpp"

namespace knoll {

/// Triangles that wind counter-clockwise as seen from outside.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<std::uint32_t> indices;
};

/// How an image is read between its pixels and beyond its edges.
struct Sampler {
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool is_nearest = false;  ///< From close by its pixels are sharp squares.

  bool operator==(const Sampler&) const = default;
};

/// A further texture of a part, with coordinates of its own.
struct TextureMap {
  std::shared_ptr<const Image> image = {};  ///< Four channels. Null if the part has no such map.
  std::vector<Vec2> uvs = {};               ///< Empty without an image.
  Sampler sampler = {};
};

/// A mesh with one material. Its colour is the product of `color`, the vertex colour and the texture, in linear light.
struct ModelPart {
  Mesh mesh = {};
  std::vector<Vec3> colors = {};  ///< Empty for white.
  std::vector<Vec2> uvs = {};     ///< Empty without a texture.
  Vec3 color{1};
  std::shared_ptr<const Image> texture = {};  ///< sRGB with alpha.
  float cutoff = 0;                           ///< It has holes where its alpha is below this.
  bool is_double_sided = false;
  float glow = 0;        ///< Emitted light. At 1 it emits as much as it would reflect in sunlight.
  Sampler sampler = {};  ///< Of `texture`.
  /// Its alpha is the product of `opacity`, the vertex's alpha and the texture's. That counts only if the part is
  /// blended or has a `cutoff`.
  float opacity = 1;
  std::vector<float> alphas = {};  ///< Empty for 1.
  bool is_blended = false;
  TextureMap normal_map = {};    ///< Red is right and green is up, as in OpenGL.
  float normal_scale = 1;        ///< Multiplies the normal map's red and green.
  Vec3 emissive{0};              ///< Emitted light that does not depend on its colour, in linear light.
  TextureMap emissive_map = {};  ///< sRGB. It multiplies `emissive`.
  float roughness = 1;
  float metalness = 0;
  TextureMap roughness_map = {};  ///< As in glTF, its green multiplies `roughness`, and its blue `metalness`.
  /// For each vertex of a built-in plant, what `knoll_plant` in look/shaders/foliage.glsl moves it by. Otherwise empty.
  std::vector<glm::vec4> limbs = {};

  /// Gives it the vertices with these numbers, in this order. The indices stay as they are.
  void pick_vertices(std::span<const std::uint32_t> numbers);
};

/// The corners of a box around a model. Both are 0 if it has no vertices.
struct ModelBounds {
  Vec3 low{0};
  Vec3 high{0};
};

/// How an object collides. The order is that of the recipe's choices.
enum class Collider : std::uint8_t { none, capsule, box, hull, mesh };

/// A shape for a physics engine, in the space of its model. Members that its type does not use keep their defaults.
struct CollisionShape {
  Collider type = Collider::none;
  Vec3 centre{0};                             ///< Of a capsule or a box.
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< Takes Y to a capsule's axis: x, y, z, w.
  Vec3 half_extents{0};                       ///< Of a box.
  float radius = 0;
  float half_height = 0;  ///< From a capsule's centre to the centre of either cap.
  /// The triangles of a hull or a mesh, without normals. A capsule and a box have them too, for file formats that hold
  /// nothing else.
  Mesh mesh = {};
};

/// What a built-in model is drawn as in the natural style.
enum class NaturalForm : std::uint8_t { none, plant, rock, building };

/// Something to place, in metres, standing on its origin with Y up as in glTF.
struct Model {
  std::string name = {};
  std::vector<ModelPart> parts = {};
  std::vector<ModelPart> distant = {};  ///< A cheaper version to draw from afar; empty if there is none.
  /// The radius of the ground that it takes up. If it is left out, `footing` measures it.
  std::optional<float> radius = {};
  /// The levels of detail between `parts` and `distant`, the finest first. Empty without `distant`.
  std::vector<std::vector<ModelPart>> middle_levels = {};
  std::vector<Mesh> colliders = {};         ///< Its own shapes for physics, without normals. They are never drawn.
  std::vector<std::string> omissions = {};  ///< What the loader had to leave out, each as the message of a warning.
  std::optional<Collider> collider = {};    ///< What the recipe asks for.
  /// What suits a built-in model. If both are left out, the choice is made from the model's geometry.
  std::optional<Collider> usual_collider = {};
  NaturalForm form = NaturalForm::none;
  /// Set for a model with a `form`, whose own meshes are plain ones that decide its reach and its collision. It gives
  /// the textured model, which is made by the first call and lasts as long as any copy of this.
  std::function<const Model&()> natural = {};
  /// Set for ground cover: the distance from the eye, in game metres, at which each level ends.
  std::vector<float> level_ends = {};

  [[nodiscard]] std::size_t level_count() const { return middle_levels.size() + (distant.empty() ? 1 : 2); }
  /// Level 0 is `parts`, and the last of several is `distant`.
  [[nodiscard]] const std::vector<ModelPart>& level(std::size_t number) const;
  [[nodiscard]] std::vector<ModelPart>& level(std::size_t number);
  [[nodiscard]] ModelBounds bounds() const;
  /// `radius`, or else that of its lowest tenth, but at least half of that of its widest part. So crowns may overlap,
  /// and no trunk stands in another's.
  [[nodiscard]] float footing() const;
  /// The distance from the origin to the furthest vertex.
  [[nodiscard]] float reach() const;
};

/// One placed instance of a model.
struct Object {
  /// Depends only on the seed, the rule's salt and the place, so it is the same in every chunk and every run.
  std::uint64_t id = 0;
  DVec3 position{0};
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< x, y, z, w.
  float scale = 1;
  std::uint32_t rule = 0;  ///< Also the index of its model.
};

}  // namespace knoll
