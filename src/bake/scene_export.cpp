#include "bake/scene_export.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bake/objects.hpp"
#include "bake/pieces.hpp"
#include "base/exact.hpp"
#include "io/png.hpp"
#include "mesh/grid_mesh.hpp"
#include "scene/color.hpp"
#include "world/simplify.hpp"
#include "world/town_ground.hpp"
#include "world/water.hpp"

namespace knoll {
namespace {

struct Piece {
  SceneGraph::Geometry ground;
  Mesh water;
  Mesh fresh_water;
};

Piece water_of(const World& world, const Patch& patch, const DVec3& origin) {
  const std::optional<double> sea = world.sea_level();
  return {{}, sea ? water_over(patch, *sea, origin) : Mesh(), fresh_water_over(world, patch, origin)};
}

/// Also paints the piece's part of the sheet's texture, less the last row and column where a neighbour has them.
Piece make_piece(const World& world, const Atlas& atlas, const Sheet& sheet, const Window& window, const Patch& patch,
                 const GroundColor& colors, Image& texture) {
  Piece piece = water_of(world, patch, atlas.origin);
  piece.ground.mesh.normals = patch.surface.normals;
  piece.ground.mesh.positions.reserve(patch.surface.size());
  piece.ground.uvs.reserve(patch.surface.size());
  const std::optional<double> sea = world.sea_level();
  const Look look = world.look();
  const Vec3 deep = to_linear(look.sea_color);
  const Vec3 shallow = to_linear(look.shallows_color);
  for (std::size_t i = 0; i < patch.surface.size(); ++i) {
    const std::size_t column = static_cast<std::size_t>(window.column) + i % window.width;
    const std::size_t row = static_cast<std::size_t>(window.row) + i / window.width;
    piece.ground.mesh.positions.emplace_back(patch.surface.positions[i] - atlas.origin);
    piece.ground.uvs.emplace_back((DVec2(column, row) + 0.5) / DVec2(sheet.width, sheet.rows));
    if ((i % window.width == piece_cells && column + 1 < sheet.width) ||
        (i / window.width == piece_cells && row + 1 < sheet.rows))
      continue;
    Vec3 color = colors.at(patch.surface, patch.paint, i, patch.heights.values[i]);
    // A stock viewer cannot darken water by its depth, so the bed carries that colour.
    if (sea && patch.heights.values[i] < *sea) {
      const auto murk = static_cast<float>((*sea - patch.heights.values[i]) / look.sea_clarity);
      color = mix(color * mix(Vec3(1), shallow, saturate(3 * murk)), deep, ease(0.5F * murk));
    } else if (const float depth = patch.surface.traits.of(Trait::water_depth)[i]; depth > 0) {
      const auto murk = static_cast<float>(depth / world.settings().look.river_clarity);
      color =
          mix(color * mix(Vec3(1), 0.7F * shallow, saturate(2 * murk)), to_linear(look.river_color), ease(0.7F * murk));
    }
    set_color(texture, column, row, color, Encoding::srgb);
  }
  return piece;
}

/// Adds pieces' water, and its finishes when they are first needed.
class WaterNodes {
 public:
  WaterNodes(SceneGraph& scene, const World& world, double sea_opacity)
      : scene_(scene), look_(world.look()), sea_opacity_(sea_opacity) {}

  void add(Piece& piece, std::size_t number) {
    if (!piece.water.indices.empty()) {
      if (!sea_)
        sea_ = scene_.add(
            {.name = "water", .color = to_linear(look_.sea_color), .opacity = sea_opacity_, .roughness = 0.15});
      scene_.add_node(fmt::format("water_{}", number), {{std::move(piece.water)}, *sea_});
    }
    if (!piece.fresh_water.indices.empty()) {
      if (!inland_)
        inland_ = scene_.add(
            {.name = "inland water", .color = to_linear(look_.river_color), .opacity = 0.5, .roughness = 0.1});
      scene_.add_node(fmt::format("water_inland_{}", number), {{std::move(piece.fresh_water)}, *inland_});
    }
  }

 private:
  SceneGraph& scene_;
  Look look_;
  double sea_opacity_;
  std::optional<int> sea_;
  std::optional<int> inland_;
};

Result<std::optional<Simplifying>> simplifying_for(const Baking& baking) {
  if (!baking.options.max_error) return std::nullopt;
  Result<std::vector<Object>> standing =
      baking.wants("objects") ? objects_around(baking.world, baking.atlas, baking.jobs) : std::vector<Object>();
  if (!standing) return failure(standing);
  standing->insert(standing->end(), baking.objects.begin(), baking.objects.end());
  return plan_simplifying(baking.world, baking.atlas, *standing, *baking.options.max_error);
}

}  // namespace

void add_roads(SceneGraph& scene, const World& world, const Atlas& atlas) {
  // Roads lie higher on coarse ground, as they do in a coarse chunk.
  int level = 0;
  while (1.25 * world.domain().spacing(level) < atlas.meshes.front().spacing) ++level;
  std::optional<int> finish;
  for (std::size_t number = 0; number < atlas.cover.size(); ++number) {
    ModelPart roads = roads_in(world, atlas.cover[number], atlas.origin, level);
    const std::vector<std::uint32_t> all = std::exchange(roads.mesh.indices, {});
    for (std::size_t i = 0; i < all.size(); i += 3) {
      if (!atlas.contains || atlas.contains(atlas.origin + DVec3(roads.mesh.positions[all[i]])))
        roads.mesh.indices.insert(roads.mesh.indices.end(), {all[i], all[i + 1], all[i + 2]});
    }
    if (roads.mesh.indices.empty()) continue;
    if (!finish) finish = scene.add({.name = "roads", .color = roads.color});
    scene.add_node(fmt::format("roads_{}", number), {{std::move(roads.mesh), {}, std::move(roads.colors)}, *finish});
  }
}

double estimate_glb_bytes(const Atlas& atlas, double kept_share) {
  constexpr double bytes_a_vertex = 44;
  // The texture and the sea.
  constexpr double other_bytes_a_sample = 5;
  return mesh_samples(atlas) * (kept_share * bytes_a_vertex + other_bytes_a_sample);
}

Result<SceneGraph> ground_scene(const Baking& baking) {
  const World& world = baking.world;
  const Atlas& atlas = baking.atlas;
  const Result<std::optional<Simplifying>> plan = simplifying_for(baking);
  if (!plan) return failure(plan);
  const std::optional<Simplifying>& simplifying = *plan;
  const GroundColor colors(baking.materials, atlas.meshes.front().spacing);
  SceneGraph scene;
  WaterNodes water(scene, world, 0.2);  // The bed has the colour of the depth.
  std::size_t count = 0;
  for (std::size_t number = 0; number < atlas.meshes.size(); ++number) {
    const Sheet& sheet = atlas.meshes[number];
    const std::vector<Window> windows = windows_of(sheet, piece_cells, 1);
    std::vector<Piece> pieces(windows.size());
    Image texture(sheet.width, sheet.rows, 3);
    const Status status = baking.jobs.for_each("Meshing", windows.size(), [&](std::size_t i, Scratch& scratch) {
      const Patch patch = world.patch(sheet, windows[i], scratch);
      Piece& piece = pieces[i] = make_piece(world, atlas, sheet, windows[i], patch, colors, texture);
      if (simplifying) {
        piece.ground.mesh.indices = simplified_triangles(
            world, atlas, {patch, windows[i], simplifying->footholds[number]}, simplifying->max_error, scratch);
        drop_unused(piece.ground);
        if (world.domain().curvature() == 0) simplify_water(piece.water, simplifying->max_error);
      } else {
        piece.ground.mesh.indices = grid_triangles(patch.recipe_heights);
      }
    });
    Result<std::string> png = status.and_then([&] { return encode_png(texture); });
    if (!png) return failure(png);
    const int ground = scene.add({.name = "ground", .png = std::make_shared<std::string>(std::move(*png))});
    for (Piece& piece : pieces) {
      scene.add_node(fmt::format("ground_{}", count), {std::move(piece.ground), ground});
      water.add(piece, count++);
    }
  }
  add_roads(scene, world, atlas);
  return scene;
}

Result<SceneGraph> water_scene(const Baking& baking) {
  const World& world = baking.world;
  SceneGraph scene;
  if (!world.sea_level() && !world.domain().space().size) return scene;
  const Sheet& sheet = baking.atlas.map;
  const std::vector<Window> windows = windows_of(sheet, piece_cells, 1);
  std::vector<Piece> pieces(windows.size());
  const Status status = baking.jobs.for_each("Water", windows.size(), [&](std::size_t i, Scratch& scratch) {
    pieces[i] = water_of(world, bare_patch(world, sheet, windows[i], scratch), baking.atlas.origin);
    simplify_water(pieces[i].water, sheet.spacing);
  });
  WaterNodes water(scene, world, 0.7);
  for (std::size_t i = 0; i < pieces.size(); ++i) water.add(pieces[i], i);
  return status.map([&] { return std::move(scene); });
}

}  // namespace knoll
