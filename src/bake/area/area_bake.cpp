#include "bake/area/area_bake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bake/area/manifest.hpp"
#include "bake/engines/engine.hpp"
#include "bake/maps/cell_files.hpp"
#include "bake/maps/ground_roughness.hpp"
#include "bake/maps/vox_file.hpp"
#include "bake/maps/water_file.hpp"
#include "bake/scene/baked_ground.hpp"
#include "bake/scene/draping.hpp"
#include "bake/scene/ground_scene.hpp"
#include "bake/scene/mesh_files.hpp"
#include "bake/scene/objects.hpp"
#include "bake/scene/pieces.hpp"
#include "bake/store/memory.hpp"
#include "bake/store/output_folder.hpp"
#include "io/codecs/png.hpp"
#include "io/gdal/tiff.hpp"
#include "io/gltf/writer.hpp"
#include "world/query/map_place.hpp"
#include "world/query/queries.hpp"
#include "world/query/settlements.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

void list_images(const BakeContext& context, const Sheet& sheet, const std::string& prefix, FileList& list) {
  list.samplings.push_back({sheet, {context.wants("color"), context.wants("normal"), context.wants("splat")}});
  const Maps& maps = list.samplings.back().maps;
  const auto add_png = [&](std::string_view name, std::function<Result<std::string>()> encode) {
    list.images.push_back(encoded(fmt::format("{}{}.png", prefix, name), std::move(encode)));
  };
  if (context.wants("height")) {
    // The face of a cube lies in no coordinate system.
    const auto place = prefix.empty() ? std::optional(place_of_map(context.world, context.atlas)) : std::nullopt;
    list.images.push_back({prefix + "height.tif",
                           [&maps, place](const fs::path& path) { return write_tiff(path, maps.heights, place); }});
    add_png("height", [&] { return encode_png(to_sixteen_bits(maps.heights, context.heights)); });
  }
  if (context.wants("color")) add_png("color", [&] { return encode_png(maps.color); });
  if (context.wants("color") && GroundRoughness::varies(context.materials))
    add_png("roughness", [&] { return encode_png(maps.roughness); });
  if (context.wants("normal")) add_png("normal", [&] { return encode_png(maps.normals); });
  for (std::size_t group = 0; context.wants("splat") && 4 * group < context.world.palette().size(); ++group)
    add_png(fmt::format("splat_{}", group), [&maps, group] { return encode_png(maps.splats[group]); });
}

/// A thin tile at the edge of a bake may contain no cell's centre, and then has no cell files.
bool wants_cells(const BakeContext& context) {
  return context.wants("cells") && (!context.tile || holds_cells(context.world, context.atlas));
}

FileList files_of(const BakeContext& context) {
  const World& world = context.world;
  const Atlas& atlas = context.atlas;
  FileList list;
  list.scene = mesh_files(context);
  if (context.wants("objects")) list.scene.push_back(objects_file(context));
  if (context.wants("water") && has_part(world, "water")) {
    list.scene.push_back(encoded("water.json", [&] {
      return waters_on(context, BakedGround::of_atlas(context)).map([&](Waters waters) {
        return waters_json(std::move(waters), world, atlas);
      });
    }));
  }
  for (const CellFile& file : wants_cells(context) ? cell_files(world, atlas, context.jobs) : std::vector<CellFile>())
    list.scene.push_back(encoded(file.name, file.encode));
  if (has_part(world, "height")) list_images(context, atlas.map, "", list);
  if (context.wants("vox") && has_part(world, "vox"))
    list.scene.push_back(encoded("world.vox", [&] { return make_vox(world, atlas, context.jobs); }));
  for (std::size_t i = 0; context.options.cube_faces && i < atlas.meshes.size(); ++i)
    list_images(context, atlas.meshes[i], fmt::format("face_{}_", atlas.meshes[i].face), list);
  list_engine_files(context, list);
  return list;
}

Result<double> checked(const BakeContext& context, double bytes) {
  return check_memory(bytes, context.options.max_memory).map([&] { return bytes; });
}

/// Peak memory as a multiple of the glTF's size. Its data is held as meshes, with wider indices, beside its JSON and
/// the models' images. Godot's scene has larger vertices, and colliders.
double copies_of_glb(const BakeContext& context) {
  if (context.options.target == Target::godot && context.wants("mesh")) return 6;
  return context.options.collision || context.options.lods > 0 ? 3 : 2.5;
}

/// The estimated peak, in bytes. `kept_share` is the fraction of the vertices that survive simplification.
Result<double> memory_for_heights(const BakeContext& context, double objects, double kept_share) {
  const World& world = context.world;
  if (context.wants("objects") || context.wants_triangles()) {
    if (const Status status = check_country_area(world, context.atlas.cover); !status) return failure(status);
  }
  const double glb = context.wants_triangles() ? estimate_glb_bytes(context.atlas, kept_share) + 250 * objects : 0;
  if (glb > largest_glb) {
    return failure(fmt::format("the glTF would take about {:.1f} GiB, over the limit of 4 GiB", glb / 0x1p30),
                   "ask for a smaller area, a lower resolution, a larger --max-error or a --tile, or leave the mesh "
                   "out with --only");
  }
  // Bytes per sample cover each image and, for a while, its encoded file. Godot's images are also copied into three
  // float channels.
  const double for_splats = 6 + 1.5 * static_cast<double>(world.palette().size());
  double images = 0;
  for (const FileList::Sampling& sampling : files_of(context).samplings) {
    const auto [color, normals, splats] = sampling.wanted;
    const double bytes = 12 + (color ? 5 : 0) + (normals ? 5 : 0) + (splats ? for_splats : 0) +
                         (context.options.target == Target::godot ? 20 : 0);
    images += bytes * static_cast<double>(sampling.sheet.width * sampling.sheet.rows);
  }
  constexpr double overhead = 48 * 0x1p20;
  const std::optional<DVec2> size = world.domain().bounds().size;
  const double cell = world.domain().spacing(0);
  const double map = size ? 20 * size->x * size->y / (cell * cell) : 0;
  const Result<double> cells = wants_cells(context) ? estimate_cell_files(world, context.atlas) : 0;
  if (!cells) return failure(cells);
  const double scene = copies_of_glb(context) * glb + objects * (context.wants_triangles() ? 1500 : 700) + *cells;
  return checked(context, overhead + map + std::max(scene, images));
}

Result<double> memory_for_volume(const BakeContext& context) {
  const Result<VolumeSize> size = estimate_volume(context.world, context.atlas, context.wants("vox"));
  if (!size) return failure(size);
  const double glb = context.wants_triangles() ? size->glb_bytes : 0;
  if (glb > largest_glb) return failure("the glTF would be over the limit of 4 GiB", "ask for a lower --resolution");
  constexpr double overhead = 80 * 0x1p20;
  return checked(context, overhead + std::max(copies_of_glb(context) * glb, 3 * size->vox_bytes) +
                              (context.wants("objects") ? 1500 * size->objects : 0));
}

Status write_scene(BakeContext& context, std::vector<OutputFile> files, const OutputFolder& folder) {
  const World& world = context.world;
  if (context.wants("objects")) {
    Result<std::vector<Object>> found =
        gather_objects(world, context.atlas, context.jobs).and_then([&](std::vector<Object> objects) {
          return BakedGround::of_atlas(context).seated(std::move(objects));
        });
    if (!found) return failure(found);
    context.objects = std::move(*found);
    Scratch scratch;
    context.shortfalls = shortfalls_under(world, context.atlas.cover, scratch);
  }
  for (OutputFile& file : files) {
    if (Status status = file.write(folder.draft_of(file.name)); !status) return status;
    file.write = nullptr;  // Frees the data that no later file shares.
  }
  context.objects = std::vector<Object>();
  return {};
}

Status write_images(BakeContext& context, FileList& list, const OutputFolder& folder) {
  for (FileList::Sampling& sampling : list.samplings) {
    Result<Maps> made = make_maps(context.world, context.materials, sampling.sheet, sampling.wanted, context.jobs);
    if (!made) return failure(made);
    sampling.maps = std::move(*made);
    if (sampling.is_in_range && !context.tile) context.heights = widened(context.heights, sampling.maps.heights.values);
  }
  return write_in_parallel(list.images, folder, context.jobs);
}

}  // namespace

Result<double> memory_for(const BakeContext& context) {
  if (!context.world.abilities().has_maps) return memory_for_volume(context);
  const Result<double> objects =
      context.wants("objects") ? estimate_objects(context.world, context.atlas, context.jobs) : 0;
  if (!objects) return failure(objects);
  // If the full mesh fits, a simplified one does too, so the trial simplification can be skipped.
  Result<double> bytes = memory_for_heights(context, *objects, 1);
  if (bytes || !context.options.max_error || !context.wants_triangles()) return bytes;
  return estimate_kept_share(context.world, context.atlas, *context.options.max_error, *objects, context.jobs)
      .and_then([&](double share) { return memory_for_heights(context, *objects, share); });
}

Status check_best_case(const BakeContext& context) {
  if (!context.world.abilities().has_maps) return memory_for_volume(context).map([](double /*bytes*/) {});
  return (context.wants("objects") ? check_search(context.world, context.atlas) : Status())
      .and_then([&] { return memory_for_heights(context, 0, context.options.max_error ? 0 : 1); })
      .map([](double /*bytes*/) {});
}

Result<Range> measure_heights(const BakeContext& context) {
  Range range = no_heights;
  for (const FileList::Sampling& sampling : files_of(context).samplings) {
    if (!sampling.is_in_range) continue;
    const Result<Maps> maps = make_maps(context.world, {}, sampling.sheet, {}, context.jobs);
    if (!maps) return failure(maps);
    range = widened(range, maps->heights.values);
  }
  return range;
}

std::vector<std::string> planned_files(const BakeContext& context) {
  const FileList list = files_of(context);
  std::vector<std::string> names;
  for (const auto* files : {&list.scene, &list.images}) {
    for (const OutputFile& file : *files) names.push_back(file.name);
  }
  return names;
}

Result<BakeResult> bake_area(BakeContext& context, const fs::path& path) {
  const BakeOptions& options = context.options;
  FileList list = files_of(context);
  OutputFolder folder(path, {options.inputs, options.force});
  BakeResult baked;
  // A launcher may have given all its processes this same bake, and then they take turns.
  return folder.lock(options.shard.is_rank ? FileLock::Wait::yes : FileLock::Wait::no)
      .and_then([&] { return folder.open(planned_files(context)); })
      .and_then([&] { return write_scene(context, std::move(list.scene), folder); })
      .and_then([&] { return write_images(context, list, folder); })
      .and_then([&] { return folder.drafted(); })
      .and_then([&](const std::vector<BakedFile>& files) {
        baked.files = names_of(files);
        baked.manifest = manifest_of(context, files);
        baked.shortfalls = engine_warnings(context);
        baked.shortfalls.insert(baked.shortfalls.end(), context.shortfalls.begin(), context.shortfalls.end());
        return folder.commit(baked.manifest);
      })
      .map([&] { return baked; });
}

}  // namespace knoll
