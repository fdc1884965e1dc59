#include "bake/engines/engine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bake/engines/assets.hpp"
#include "bake/job/names.hpp"
#include "bake/scene/ground_scene.hpp"
#include "bake/scene/mesh_files.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

const Importer* importer_for(Target target) {
  const std::array<const Importer*, 4> importers{nullptr, &unity_importer(), &unreal_importer(), &godot_importer()};
  return importers[static_cast<std::size_t>(target)];
}

bool is_flat(const World& world) { return world.abilities().is_flat; }

bool has_terrain(const Baking& baking) {
  return is_flat(baking.world) && (baking.wants("height") || baking.wants("splat"));
}

std::string folder_of(const Baking& baking) { return target_names()[static_cast<std::size_t>(baking.options.target)]; }

void append(std::vector<OutputFile> files, const Baking& baking, std::vector<OutputFile>& to) {
  for (OutputFile& file : files) to.push_back({folder_of(baking).append("/").append(file.name), std::move(file.write)});
}

std::vector<OutputFile> asset_files(const Importer& importer, const Baking& baking) {
  std::vector<OutputFile> files;
  if (is_flat(baking.world) && baking.wants("splat")) append(layer_files(importer, baking), baking, files);
  if (baking.wants("objects")) append(model_files(importer, baking.world), baking, files);
  return files;
}

/// Whether the bake's own samples serve. Tiles must all agree on that, for their edges to be the same to the bit.
bool is_the_map(const TerrainGrid& grid, const Baking& baking) {
  const Atlas& atlas = baking.atlas;
  const auto is_even = [&](std::size_t samples) { return (samples - 1) % *baking.options.tile == 0; };
  return grid.width == atlas.map.width && grid.rows == atlas.map.rows &&
         grid.area.across.high == atlas.area.across.high && grid.area.down.high == atlas.area.down.high &&
         (!baking.tile || (is_even(baking.tile->whole.map.width) && is_even(baking.tile->whole.map.rows)));
}

std::string assets_note(const Baking& baking) {
  return baking.tile ? fmt::format("All tiles share the files in `../../{}/`.\n\n", folder_of(baking)) : "";
}

std::string layer_table(const Importer& importer, const Baking& baking) {
  std::string text =
      "| Layer | Material | Textures, ending in `_color.png` and `_normal.png` | Metres across |\n|---|---|---|---|\n";
  for (std::size_t i = 0; i < baking.materials.size(); ++i) {
    text += fmt::format("| {} | {} | `layers/{}` | {:.6g} |\n", i, markdown_text(baking.world.palette().name(i)),
                        layer_name(importer, baking.world, i), baking.materials[i].near_scale);
  }
  return text;
}

std::string model_table(const World& world) {
  std::string text = "| `rule` | Model |\n|---|---|\n";
  for (std::size_t i = 0; i < world.rules().size(); ++i) {
    const ObjectRule& rule = world.rules()[i];
    text += fmt::format(
        "| {} | {} |\n", markdown_text(rule.name),
        rule.model.parts.empty() ? "None; it marks a place" : fmt::format("`{}`", model_file_name(world, i)));
  }
  return text;
}

std::string guide_to(const Importer& importer, const Baking& baking) {
  const World& world = baking.world;
  const DVec3& anchor = baking.anchor();
  std::string text = fmt::format("# Importing into {}\n\nThe engine's origin is at ({}, {}, {}) in Knoll's world.\n",
                                 importer.conventions().title, anchor.x, anchor.y, anchor.z);
  const auto add = [&](std::string_view title, const std::string& steps) {
    text += fmt::format("\n## {}\n\n{}", title, steps);
  };
  const bool is_godot = baking.options.target == Target::godot;
  if (baking.wants("mesh") && (is_godot || !is_flat(world) || !baking.wants("height"))) {
    add("The whole scene as meshes",
        is_godot ? "The ground and the buildings get colliders, and with `--collision` all other objects too.\n" +
                       importer.mesh_steps(baking, "`world.glb`")
                 : "This ground comes as a mesh, with its water and objects.\n" +
                       importer.mesh_steps(baking, "`../world.glb`"));
  }
  if (is_flat(world) && baking.wants("height")) add("Terrain", importer.height_steps(baking));
  if (is_flat(world) && baking.wants("splat"))
    add("Layers",
        fmt::format("{}\n{}{}", importer.layer_steps(baking), assets_note(baking), layer_table(importer, baking)));
  if (is_flat(world) && baking.wants("water")) {
    add("Water and roads", (world.sea_level() ? fmt::format("The sea's level is {:.9g} m. ", *world.sea_level()) : "") +
                               "These files are there only if the area has any.\n" +
                               importer.mesh_steps(baking, "`water.glb` and `roads.glb`"));
  }
  if (baking.wants("objects") && !world.rules().empty())
    add("Objects", fmt::format("{}\n{}{}", importer.object_steps(), assets_note(baking), model_table(world)));
  return text;
}

}  // namespace

void list_engine_files(const Baking& baking, FileList& list) {
  const Importer* const importer = importer_for(baking.options.target);
  if (importer == nullptr) return;
  std::vector<OutputFile> scene;
  if (baking.wants("objects")) scene.push_back(objects_file(baking, frame_for(*importer, baking)));
  if (is_flat(baking.world) && baking.wants("water")) {
    const auto roads = [&] {
      SceneGraph graph;
      add_roads(graph, baking.world, baking.atlas);
      return graph;
    };
    scene.push_back(glb_file("water.glb", [&] { return water_scene(baking); }, false));
    scene.push_back(glb_file("roads.glb", roads, false));
  }
  append(std::move(scene), baking, list.scene);

  if (has_terrain(baking)) {
    const TerrainGrid grid = importer->grid(baking);
    if (is_the_map(grid, baking)) {
      importer->list_terrain(baking, list.samplings.front(), list);
    } else {
      list.samplings.push_back({baking.world.heights().domain().map_sheet(grid.area, grid.width, grid.rows), {}});
      importer->list_terrain(baking, list.samplings.back(), list);
    }
  }
  append({encoded("IMPORT.md", [&, importer] { return guide_to(*importer, baking); })}, baking, list.images);
  if (!baking.tile) std::ranges::move(asset_files(*importer, baking), std::back_inserter(list.images));
}

std::vector<OutputFile> shared_engine_files(const Baking& whole) {
  const Importer* const importer = importer_for(whole.options.target);
  if (importer == nullptr) return {};
  std::vector<OutputFile> files = asset_files(*importer, whole);
  const auto guide = [&, importer] {
    return fmt::format(
        "# Importing into {}\n\nThis bake is in tiles. Follow `tile_COLUMN_ROW/{}/IMPORT.md` for each: it has that "
        "tile's "
        "position.\nAll have one height range, and share the layers and models in this folder.\n",
        importer->conventions().title, folder_of(whole));
  };
  append({encoded("IMPORT.md", guide)}, whole, files);
  return files;
}

Json terrain_json(const Baking& baking) {
  const Importer* const importer = importer_for(baking.options.target);
  if (importer == nullptr || !has_terrain(baking)) return {};
  const TerrainGrid grid = importer->grid(baking);
  Json json{{"width", grid.width}, {"rows", grid.rows}};
  json.update(importer->numbers(baking));
  return json;
}

Diagnostics engine_warnings(const Baking& baking) {
  const Importer* const importer = importer_for(baking.options.target);
  if (importer == nullptr || !has_terrain(baking)) return {};
  const TerrainGrid grid = importer->grid(baking);
  const Sheet& map = baking.atlas.map;
  if (100 * grid.width >= 98 * (map.width - 1) && 100 * grid.rows >= 98 * (map.rows - 1)) return {};
  return {{.message = fmt::format("{}'s terrain has only {} by {} samples for the bake's {} by {}",
                                  importer->conventions().title, grid.width, grid.rows, map.width, map.rows),
           .hint = "it takes none larger; to keep the detail, bake with --tile 4096",
           .severity = Severity::warning}};
}

Status check_engine_tiles(const World& world, const BakeOptions& options) {
  if (options.target != Target::godot || !is_flat(world) || *options.tile % 64 == 0) return {};
  return failure("Terrain3D's regions need tiles that are a multiple of 64 cells", "try --tile 1024");
}

}  // namespace knoll
