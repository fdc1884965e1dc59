#include "bake/area/area_bake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bake/area/manifest.hpp"
#include "bake/engines/engine.hpp"
#include "bake/maps/cell_files.hpp"
#include "bake/maps/vox_file.hpp"
#include "bake/maps/water_file.hpp"
#include "bake/scene/ground_scene.hpp"
#include "bake/scene/mesh_files.hpp"
#include "bake/scene/objects.hpp"
#include "bake/scene/pieces.hpp"
#include "bake/store/memory.hpp"
#include "bake/store/output_folder.hpp"
#include "io/gltf_writer.hpp"
#include "io/png.hpp"
#include "io/tiff.hpp"
#include "world/query/queries.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

void list_images(const Baking& baking, const Sheet& sheet, const std::string& prefix, FileList& list) {
  list.samplings.push_back({sheet, {baking.wants("color"), baking.wants("normal"), baking.wants("splat")}});
  const Maps& maps = list.samplings.back().maps;
  const auto add_png = [&](std::string_view name, std::function<Result<std::string>()> encode) {
    list.images.push_back(encoded(fmt::format("{}{}.png", prefix, name), std::move(encode)));
  };
  if (baking.wants("height")) {
    list.images.push_back(
        {prefix + "height.tif", [&](const fs::path& path) { return write_tiff(path, maps.heights); }});
    add_png("height", [&] { return encode_png(to_sixteen_bits(maps.heights, baking.heights)); });
  }
  if (baking.wants("color")) add_png("color", [&] { return encode_png(maps.color); });
  if (baking.wants("normal")) add_png("normal", [&] { return encode_png(maps.normals); });
  for (std::size_t group = 0; baking.wants("splat") && 4 * group < baking.world.palette().size(); ++group)
    add_png(fmt::format("splat_{}", group), [&maps, group] { return encode_png(maps.splats[group]); });
}

/// A thin tile at the edge of a bake may hold the middle of no cell.
bool wants_cells(const Baking& baking) {
  return baking.wants("cells") && (!baking.tile || holds_cells(baking.world, baking.atlas));
}

FileList files_of(const Baking& baking) {
  const World& world = baking.world;
  const Atlas& atlas = baking.atlas;
  FileList list;
  list.scene = mesh_files(baking);
  if (baking.wants("objects")) list.scene.push_back(objects_file(baking));
  if (baking.wants("water") && has_part(world, "water"))
    list.scene.push_back(encoded("water.json", [&] { return waters_json(world, atlas); }));
  for (const CellFile& file : wants_cells(baking) ? cell_files(world, atlas, baking.jobs) : std::vector<CellFile>())
    list.scene.push_back(encoded(file.name, file.encode));
  if (has_part(world, "height")) list_images(baking, atlas.map, "", list);
  if (baking.wants("vox") && has_part(world, "vox"))
    list.scene.push_back(encoded("world.vox", [&] { return make_vox(world, atlas, baking.jobs); }));
  for (std::size_t i = 0; baking.options.cube_faces && i < atlas.meshes.size(); ++i)
    list_images(baking, atlas.meshes[i], fmt::format("face_{}_", atlas.meshes[i].face), list);
  list_engine_files(baking, list);
  return list;
}

Result<double> checked(const Baking& baking, double bytes) {
  return check_memory(bytes, baking.options.max_memory).map([&] { return bytes; });
}

/// A glTF is held as meshes, as a buffer, and as the writer's copy of that.
double copies_of_glb(const Baking& baking) { return baking.options.collision || baking.options.lods > 0 ? 4 : 3.5; }

Result<double> memory_for_heights(const Baking& baking, double objects, double kept_share) {
  const World& world = baking.world;
  const double glb = baking.wants_triangles() ? estimate_glb_bytes(baking.atlas, kept_share) + 250 * objects : 0;
  if (glb > largest_glb) {
    return failure(fmt::format("the glTF would take about {:.1f} GiB, over the limit of 4 GiB", glb / 0x1p30),
                   "ask for a smaller area, a lower resolution, a larger --max-error or a --tile, or leave the mesh "
                   "out with --only");
  }
  // Each image is held, and for a while its file too. Godot's are made over with three channels of floats.
  const double for_splats = 6 + 1.5 * static_cast<double>(world.palette().size());
  double images = 0;
  for (const FileList::Sampling& sampling : files_of(baking).samplings) {
    const auto [color, normals, splats] = sampling.wanted;
    const double bytes = 8 + (color ? 5 : 0) + (normals ? 5 : 0) + (splats ? for_splats : 0) +
                         (baking.options.target == Target::godot ? 20 : 0);
    images += bytes * static_cast<double>(sampling.sheet.width * sampling.sheet.rows);
  }
  constexpr double overhead = 48 * 0x1p20;
  const std::optional<DVec2> size = world.domain().bounds().size;
  const double cell = world.domain().spacing(0);
  const double map = size ? 20 * size->x * size->y / (cell * cell) : 0;
  const Result<double> cells = wants_cells(baking) ? estimate_cell_files(world, baking.atlas) : 0;
  if (!cells) return failure(cells);
  const double scene = copies_of_glb(baking) * glb + objects * (baking.wants_triangles() ? 1500 : 700) + *cells;
  return checked(baking, overhead + map + std::max(scene, images));
}

Result<double> memory_for_volume(const Baking& baking) {
  const Result<VolumeSize> size = estimate_volume(baking.world, baking.atlas, baking.wants("vox"));
  if (!size) return failure(size);
  const double glb = baking.wants_triangles() ? size->glb_bytes : 0;
  if (glb > largest_glb) return failure("the glTF would be over the limit of 4 GiB", "ask for a lower --resolution");
  constexpr double overhead = 80 * 0x1p20;
  return checked(baking, overhead + std::max(copies_of_glb(baking) * glb, 3 * size->vox_bytes) +
                             (baking.wants("objects") ? 1500 * size->objects : 0));
}

Status write_scene(Baking& baking, std::vector<OutputFile> files, const OutputFolder& folder) {
  const World& world = baking.world;
  if (baking.wants("objects")) {
    Result<std::vector<Object>> found = gather_objects(world, baking.atlas, baking.jobs);
    if (!found) return failure(found);
    baking.objects = std::move(*found);
    Scratch scratch;
    baking.shortfalls = shortfalls_under(world, baking.atlas.cover, scratch);
  }
  for (OutputFile& file : files) {
    if (Status status = file.write(folder.draft_of(file.name)); !status) return status;
    file.write = nullptr;  // Lets go of what no later file shares.
  }
  baking.objects = std::vector<Object>();
  return {};
}

Status write_images(Baking& baking, FileList& list, const OutputFolder& folder) {
  for (FileList::Sampling& sampling : list.samplings) {
    Result<Maps> made = make_maps(baking.world, baking.materials, sampling.sheet, sampling.wanted, baking.jobs);
    if (!made) return failure(made);
    sampling.maps = std::move(*made);
    if (sampling.is_in_range && !baking.tile) baking.heights = widened(baking.heights, sampling.maps.heights.values);
  }
  std::vector<Status> results(list.images.size());
  const Status status = baking.jobs.for_each("Writing", results.size(), [&](std::size_t i, Scratch& /*scratch*/) {
    results[i] = list.images[i].write(folder.draft_of(list.images[i].name));
  });
  const auto failed = std::ranges::find(results, false, &Status::has_value);
  return failed == results.end() ? status : *failed;
}

}  // namespace

Result<double> memory_for(const Baking& baking) {
  if (baking.world.abilities().has_voxels) return memory_for_volume(baking);
  const Result<double> objects =
      baking.wants("objects") ? estimate_objects(baking.world, baking.atlas, baking.jobs) : 0;
  if (!objects) return failure(objects);
  // What fits in full fits simplified, and needs no trial.
  Result<double> bytes = memory_for_heights(baking, *objects, 1);
  if (bytes || !baking.options.max_error || !baking.wants_triangles()) return bytes;
  return estimate_kept_share(baking.world, baking.atlas, *baking.options.max_error, *objects, baking.jobs)
      .and_then([&](double share) { return memory_for_heights(baking, *objects, share); });
}

Status check_least_work(const Baking& baking) {
  if (baking.world.abilities().has_voxels) return memory_for_volume(baking).map([](double /*bytes*/) {});
  return (baking.wants("objects") ? check_search(baking.world, baking.atlas) : Status())
      .and_then([&] { return memory_for_heights(baking, 0, baking.options.max_error ? 0 : 1); })
      .map([](double /*bytes*/) {});
}

Result<Range> measure_heights(const Baking& baking) {
  Range range = no_heights;
  for (const FileList::Sampling& sampling : files_of(baking).samplings) {
    if (!sampling.is_in_range) continue;
    const Result<Maps> maps = make_maps(baking.world, {}, sampling.sheet, {}, baking.jobs);
    if (!maps) return failure(maps);
    range = widened(range, maps->heights.values);
  }
  return range;
}

Result<Baked> bake_area(Baking& baking, const fs::path& path) {
  FileList list = files_of(baking);
  std::vector<std::string> names;
  for (const auto* files : {&list.scene, &list.images}) {
    for (const OutputFile& file : *files) names.push_back(file.name);
  }
  OutputFolder folder(path);
  Baked baked;
  return folder.open(names, baking.options.force)
      .and_then([&] { return write_scene(baking, std::move(list.scene), folder); })
      .and_then([&] { return write_images(baking, list, folder); })
      .and_then([&] {
        baked.files = folder.drafted();
        baked.manifest = manifest_of(baking, baked.files);
        baked.shortfalls = engine_warnings(baking);
        baked.shortfalls.insert(baked.shortfalls.end(), baking.shortfalls.begin(), baking.shortfalls.end());
        return folder.commit(baked.manifest);
      })
      .map([&] { return baked; });
}

}  // namespace knoll
