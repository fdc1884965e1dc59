#include "bake/bake.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bake/manifest.hpp"
#include "bake/maps.hpp"
#include "bake/memory.hpp"
#include "bake/output_folder.hpp"
#include "bake/scene_export.hpp"
#include "io/files.hpp"
#include "io/gltf_writer.hpp"
#include "io/png.hpp"
#include "io/tiff.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

struct OutputFile {
  std::string name;
  std::function<Status(const fs::path&)> write;
};

template <class Encode>
OutputFile encoded(std::string name, Encode encode) {
  return {std::move(name), [encode](const fs::path& path) {
            return encode().and_then([&](const std::string& bytes) { return write_file(path, bytes); });
          }};
}

bool wants(const BakeOptions& options, std::string_view part) {
  return options.only.empty() || std::ranges::find(options.only, part) != options.only.end();
}

Status check_size(const World& world, const Atlas& atlas, const BakeOptions& options) {
  const double glb = wants(options, "mesh") ? estimate_glb_bytes(atlas) : 0;
  if (glb > GltfWriter::largest_file) {
    return failure(fmt::format("the glTF would take about {:.1f} GiB, over the limit of 4 GiB", glb / 0x1p30),
                   "ask for a smaller area or a lower resolution, or leave the mesh out with --only");
  }
  // Each image is held, and for a while its file too. The glTF is held as meshes, as a buffer and as a file.
  const double bytes_a_sample = 8 + (wants(options, "color") ? 5 : 0) + (wants(options, "normal") ? 5 : 0) +
                                (wants(options, "splat") ? 6 + 1.5 * static_cast<double>(world.palette().size()) : 0);
  constexpr double overhead = 48 * 0x1p20;
  return check_memory(
      overhead + std::max(3.5 * glb, bytes_a_sample * static_cast<double>(atlas.map.width * atlas.map.rows)),
      options.max_memory);
}

/// They read `maps` and `heights` only when they are written.
std::vector<OutputFile> image_files(const World& world, const BakeOptions& options, const Maps& maps,
                                    const Range& heights) {
  std::vector<OutputFile> files;
  if (wants(options, "height")) {
    files.push_back({"height.tif", [&](const fs::path& path) { return write_tiff(path, maps.heights); }});
    files.push_back(encoded("height.png", [&] { return encode_png(to_sixteen_bits(maps.heights, heights)); }));
  }
  if (wants(options, "color")) files.push_back(encoded("color.png", [&] { return encode_png(maps.color); }));
  if (wants(options, "normal")) files.push_back(encoded("normal.png", [&] { return encode_png(maps.normals); }));
  for (std::size_t group = 0; wants(options, "splat") && 4 * group < world.palette().size(); ++group) {
    files.push_back(
        encoded(fmt::format("splat_{}.png", group), [&maps, group] { return encode_png(maps.splats[group]); }));
  }
  return files;
}

Status write_all(const std::vector<OutputFile>& files, const OutputFolder& folder, const Jobs& jobs) {
  std::vector<Status> results(files.size());
  Status status = jobs.for_each("Writing", files.size(), [&](std::size_t i, Scratch& /*scratch*/) {
    results[i] = files[i].write(folder.draft_of(files[i].name));
  });
  const auto failed = std::ranges::find(results, false, &Status::has_value);
  return failed == results.end() ? status : *failed;
}

}  // namespace

std::vector<std::string> bake_parts() { return {"mesh", "height", "color", "normal", "splat"}; }

Result<Baked> bake(const World& world, const BakeOptions& options, const Jobs& jobs) {
  const Result<Atlas> atlas = world.domain().atlas(options.area, options.resolution);
  if (!atlas) return failure(atlas);
  if (const Status fits = check_size(world, *atlas, options); !fits) return failure(fits);

  Maps maps;
  Range heights;
  std::vector<OutputFile> scene;
  if (wants(options, "mesh")) scene.push_back(encoded("world.glb", [&] { return make_glb(world, *atlas, jobs); }));
  const std::vector<OutputFile> images = image_files(world, options, maps, heights);
  Baked baked;
  for (const auto& files : {scene, images}) {
    for (const OutputFile& file : files) baked.files.push_back(file.name);
  }
  std::vector<std::string> all_names = baked.files;
  all_names.emplace_back(OutputFolder::manifest_name);

  OutputFolder folder(options.folder);
  Status status = folder.open(all_names, options.force);
  for (const OutputFile& file : scene) status = status.and_then([&] { return file.write(folder.draft_of(file.name)); });
  const MapChoice choice{wants(options, "color"), wants(options, "normal"), wants(options, "splat")};
  return status.and_then([&] { return make_maps(world, atlas->map, choice, jobs); })
      .and_then([&](Maps made) {
        maps = std::move(made);
        heights = {std::ranges::min(maps.heights.values), std::ranges::max(maps.heights.values)};
        baked.manifest = manifest_of(world, *atlas, heights, baked.files);
        return write_all(images, folder, jobs);
      })
      .and_then([&] { return write_file(folder.draft_of(OutputFolder::manifest_name), baked.manifest); })
      .and_then([&] { return folder.commit(); })
      .map([&] { return baked; });
}

}  // namespace knoll
