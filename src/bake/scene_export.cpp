#include "bake/scene_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/maps.hpp"
#include "bake/objects.hpp"
#include "base/exact.hpp"
#include "io/gltf_writer.hpp"
#include "io/png.hpp"
#include "mesh/grid_mesh.hpp"
#include "scene/color.hpp"
#include "world/simplify.hpp"
#include "world/town_ground.hpp"
#include "world/water.hpp"

namespace knoll {
namespace {

struct Piece {
  Mesh ground;
  std::vector<Vec2> uvs;
  Mesh water;
  Mesh fresh_water;
};

/// Also paints the piece's part of the sheet's texture, less the last row and column where a neighbour has them.
Piece make_piece(const World& world, const Atlas& atlas, const Sheet& sheet, const Window& window, const Patch& patch,
                 const GroundColor& colors, Image& texture) {
  Piece piece{.ground = {.positions = {}, .normals = patch.surface.normals, .indices = {}},
              .uvs = {},
              .water = {},
              .fresh_water = fresh_water_over(world, patch, atlas.origin)};
  const std::optional<double> sea = world.sea_level();
  if (sea) piece.water = water_over(patch, *sea, atlas.origin);
  const Look look = world.look();
  const Vec3 deep = to_linear(look.water_color);
  const Vec3 shallow = to_linear(look.shallows_color);
  for (std::size_t i = 0; i < patch.surface.size(); ++i) {
    const std::size_t column = static_cast<std::size_t>(window.column) + i % window.width;
    const std::size_t row = static_cast<std::size_t>(window.row) + i / window.width;
    piece.ground.positions.emplace_back(patch.surface.positions[i] - atlas.origin);
    piece.uvs.emplace_back((DVec2(column, row) + 0.5) / DVec2(sheet.width, sheet.rows));
    if ((i % window.width == piece_cells && column + 1 < sheet.width) ||
        (i / window.width == piece_cells && row + 1 < sheet.rows))
      continue;
    Vec3 color = colors.at(patch.surface, patch.paint, i, patch.heights.values[i]);
    // A stock viewer cannot darken water by its depth, so the bed carries that colour.
    if (sea && patch.heights.values[i] < *sea) {
      const auto murk = static_cast<float>((*sea - patch.heights.values[i]) / look.water_clarity);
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

/// glTF does not multiply emitted light by the vertices' colours, so it gets their mean.
Vec3 glow_of(const ModelPart& part) {
  Vec3 mean(part.colors.empty() ? 1 : 0);
  for (const Vec3& color : part.colors) mean += color / static_cast<float>(part.colors.size());
  const Vec3 light = mean * part.color * part.glow;
  return light / std::max({light.x, light.y, light.z, 1.0F});
}

/// One node for each rectangle of the atlas's cover.
void add_roads(GltfWriter& writer, const World& world, const Atlas& atlas) {
  // Roads lie higher on coarse ground, as they do in a coarse chunk.
  int level = 0;
  while (1.25 * world.domain().spacing(level) < atlas.meshes.front().spacing) ++level;
  std::optional<int> material;
  for (std::size_t number = 0; number < atlas.cover.size(); ++number) {
    ModelPart roads = roads_in(world, atlas.cover[number], atlas.origin, level);
    const std::vector<std::uint32_t> all = std::exchange(roads.mesh.indices, {});
    for (std::size_t i = 0; i < all.size(); i += 3) {
      if (!atlas.contains || atlas.contains(atlas.origin + DVec3(roads.mesh.positions[all[i]])))
        roads.mesh.indices.insert(roads.mesh.indices.end(), {all[i], all[i + 1], all[i + 2]});
    }
    if (roads.mesh.indices.empty()) continue;
    if (!material) material = writer.add_material({.name = "roads", .color = roads.color});
    const std::string name = fmt::format("roads_{}", number);
    const GltfWriter::Primitive primitive{roads.mesh, {}, roads.colors, *material};
    writer.add_node({.name = name, .mesh = writer.add_mesh(name, std::span(&primitive, 1))});
  }
}

Result<int> add_model(GltfWriter& writer, const Model& model) {
  std::vector<GltfWriter::Primitive> primitives;
  // Parts that look alike share a material, and so one copy of their texture.
  std::map<std::tuple<const Image*, float, float, float, float, float, bool>, int> materials;
  for (const ModelPart& part : model.parts) {
    const auto [known, is_new] = materials.try_emplace(
        {part.texture.get(), part.color.x, part.color.y, part.color.z, part.cutoff, part.glow, part.is_double_sided});
    if (is_new) {
      const Result<std::string> png = part.texture ? encode_png(*part.texture) : std::string();
      if (!png) return failure(png);
      known->second = writer.add_material({.name = model.name,
                                           .color = part.color,
                                           .png = *png,
                                           .cutoff = part.cutoff,
                                           .is_tiled = true,
                                           .is_double_sided = part.is_double_sided,
                                           .glow = glow_of(part)});
    }
    primitives.push_back({part.mesh, part.uvs, part.colors, known->second});
  }
  return writer.add_mesh(model.name, primitives);
}

}  // namespace

Status add_objects(GltfWriter& writer, const World& world, std::span<const Object> objects, const DVec3& origin) {
  std::map<std::uint32_t, int> meshes;
  for (const Object& object : objects) {
    if (!meshes.contains(object.rule)) {
      const Model& model = world.rules()[object.rule].model;
      const Result<int> mesh = model.parts.empty() ? GltfWriter::no_mesh : add_model(writer, model);
      if (!mesh) return failure(mesh);
      meshes[object.rule] = *mesh;
    }
    const auto& [x, y, z, w] = object.rotation;
    writer.add_node(
        {"object_" + id_text(object), meshes[object.rule], object.position - origin, {x, y, z, w}, object.scale});
  }
  return {};
}

double estimate_glb_bytes(const Atlas& atlas, double kept_share) {
  constexpr double bytes_a_vertex = 44;
  // The texture and the sea.
  constexpr double other_bytes_a_sample = 5;
  return mesh_samples(atlas) * (kept_share * bytes_a_vertex + other_bytes_a_sample);
}

Result<std::string> make_glb(const World& world, const Atlas& atlas, std::span<const Object> objects,
                             const std::optional<Simplifying>& simplifying, const Jobs& jobs) {
  GltfWriter writer(static_cast<std::size_t>(estimate_glb_bytes(atlas, simplifying ? 0 : 1)));
  const GroundColor colors(world.palette().materials(), atlas.meshes.front().spacing);
  std::optional<int> water;
  std::optional<int> fresh_water;
  std::size_t count = 0;
  for (std::size_t number = 0; number < atlas.meshes.size(); ++number) {
    const Sheet& sheet = atlas.meshes[number];
    const std::vector<Window> windows = windows_of(sheet, piece_cells, 1);
    std::vector<Piece> pieces(windows.size());
    Image texture(sheet.width, sheet.rows, 3);
    const Status status = jobs.for_each("Meshing", windows.size(), [&](std::size_t i, Scratch& scratch) {
      const Patch patch = world.patch(sheet, windows[i], scratch);
      Piece& piece = pieces[i] = make_piece(world, atlas, sheet, windows[i], patch, colors, texture);
      if (simplifying) {
        piece.ground.indices = simplified_triangles(world, atlas, {patch, windows[i], simplifying->footholds[number]},
                                                    simplifying->max_error, scratch);
        drop_unused(piece.ground, piece.uvs);
        if (world.domain().curvature() == 0) simplify_water(piece.water, simplifying->max_error);
      } else {
        piece.ground.indices = grid_triangles(patch.heights);
      }
    });
    const Result<std::string> png = status.and_then([&] { return encode_png(texture); });
    if (!png) return failure(png);

    const int ground = writer.add_material({.name = "ground", .png = *png});
    const auto add = [&](std::string_view kind, const GltfWriter::Primitive& primitive) {
      const std::string name = fmt::format("{}_{}", kind, count);
      writer.add_node({.name = name, .mesh = writer.add_mesh(name, std::span(&primitive, 1))});
    };
    for (Piece& piece : pieces) {
      add("ground", {piece.ground, piece.uvs, {}, ground});
      if (!piece.water.indices.empty()) {
        if (!water)
          water = writer.add_material(
              {.name = "water", .color = to_linear(world.look().water_color), .opacity = 0.45, .roughness = 0.15});
        add("water", {piece.water, {}, {}, *water});
      }
      if (!piece.fresh_water.indices.empty()) {
        if (!fresh_water)
          fresh_water = writer.add_material(
              {.name = "inland water", .color = to_linear(world.look().river_color), .opacity = 0.5, .roughness = 0.1});
        add("water_inland", {piece.fresh_water, {}, {}, *fresh_water});
      }
      piece = {};
      ++count;
    }
  }
  add_roads(writer, world, atlas);
  return add_objects(writer, world, objects, atlas.origin).and_then([&] { return writer.glb(); });
}

}  // namespace knoll
