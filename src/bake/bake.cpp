#include "bake/bake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bake/manifest.hpp"
#include "bake/maps.hpp"
#include "bake/memory.hpp"
#include "bake/objects.hpp"
#include "bake/output_folder.hpp"
#include "bake/scene_export.hpp"
#include "bake/tile_export.hpp"
#include "bake/volume_export.hpp"
#include "bake/waters_json.hpp"
#include "io/files.hpp"
#include "io/gltf_writer.hpp"
#include "io/png.hpp"
#include "io/tiff.hpp"
#include "world/queries.hpp"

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
            return Result<std::string>(encode()).and_then(
                [&](const std::string& bytes) { return write_file(path, bytes); });
          }};
}

/// One bake. The files are listed first, so that the folder can be checked, and read what is made later.
class Bake {
 public:
  Bake(const World& world, Atlas atlas, const BakeOptions& options, const Jobs& jobs)
      : world_(world),
        atlas_(std::move(atlas)),
        options_(options),
        jobs_(jobs),
        sheets_(world.has_heights() ? 1 : 0, atlas_.map),
        folder_(options.folder) {
    if (options.cube_faces) sheets_.insert(sheets_.end(), atlas_.meshes.begin(), atlas_.meshes.end());
    maps_.resize(sheets_.size());
    if (wants("mesh"))
      scene_.push_back(encoded("world.glb", [this] {
        return world_.has_heights() ? make_glb(world_, atlas_, objects_, simplifying_, jobs_)
                                    : make_volume_glb(world_, atlas_, objects_, jobs_);
      }));
    if (wants("objects"))
      scene_.push_back(encoded("objects.json", [this] { return objects_json(world_, atlas_, objects_, shortfalls_); }));
    if (wants("water") && world.domain().space().size)
      scene_.push_back(encoded("water.json", [this] { return waters_json(world_, atlas_); }));
    for (const CellFile& file : wants("cells") ? cell_files(world, atlas_, jobs) : std::vector<CellFile>())
      scene_.push_back(encoded(file.name, file.encode));
    if (wants("vox") && !world.has_heights())
      scene_.push_back(encoded("world.vox", [this] { return make_vox(world_, atlas_, jobs_); }));
    for (std::size_t i = 0; i < sheets_.size(); ++i)
      list_images(maps_[i], i == 0 ? "" : fmt::format("face_{}_", sheets_[i].face));
  }

  Result<Baked> run() {
    Baked baked;
    for (const auto* files : {&scene_, &images_}) {
      for (const OutputFile& file : *files) baked.files.push_back(file.name);
    }
    std::vector<std::string> all_names = baked.files;
    all_names.emplace_back(OutputFolder::manifest_name);
    return check_size()
        .and_then([&] { return folder_.open(all_names, options_.force); })
        .and_then([&] { return write_scene(); })
        .and_then([&] { return write_images(); })
        .and_then([&] {
          baked.manifest =
              manifest_of(world_, atlas_, heights_, wants("mesh") ? options_.max_error : std::nullopt, baked.files);
          return write_file(folder_.draft_of(OutputFolder::manifest_name), baked.manifest);
        })
        .and_then([&] { return folder_.commit(); })
        .map([&] {
          baked.shortfalls = shortfalls_;
          return baked;
        });
  }

 private:
  [[nodiscard]] bool wants(std::string_view part) const {
    return options_.only.empty() || std::ranges::find(options_.only, part) != options_.only.end();
  }

  void list_images(const Maps& maps, const std::string& prefix) {
    if (wants("height")) {
      images_.push_back({prefix + "height.tif", [&](const fs::path& path) { return write_tiff(path, maps.heights); }});
      images_.push_back(
          encoded(prefix + "height.png", [&] { return encode_png(to_sixteen_bits(maps.heights, heights_)); }));
    }
    if (wants("color")) images_.push_back(encoded(prefix + "color.png", [&] { return encode_png(maps.color); }));
    if (wants("normal")) images_.push_back(encoded(prefix + "normal.png", [&] { return encode_png(maps.normals); }));
    for (std::size_t group = 0; wants("splat") && 4 * group < world_.palette().size(); ++group) {
      images_.push_back(encoded(fmt::format("{}splat_{}.png", prefix, group),
                                [&maps, group] { return encode_png(maps.splats[group]); }));
    }
  }

  [[nodiscard]] Status check_size() const {
    if (!world_.has_heights()) return check_volume_size();
    const Result<double> objects = wants("objects") ? estimate_objects(world_, atlas_, jobs_) : 0;
    if (!objects) return failure(objects);
    // What fits in full fits simplified, and needs no trial.
    Status status = check_size(*objects, 1);
    if (status || !options_.max_error || !wants("mesh")) return status;
    return estimate_kept_share(world_, atlas_, *options_.max_error, *objects, jobs_).and_then([&](double share) {
      return check_size(*objects, share);
    });
  }

  [[nodiscard]] Status check_size(double objects, double kept_share) const {
    const double glb = wants("mesh") ? estimate_glb_bytes(atlas_, kept_share) + 250 * objects : 0;
    if (glb > GltfWriter::largest_file) {
      return failure(
          fmt::format("the glTF would take about {:.1f} GiB, over the limit of 4 GiB", glb / 0x1p30),
          "ask for a smaller area, a lower resolution or a larger --max-error, or leave the mesh out with --only");
    }
    // Each image is held, and for a while its file too. The glTF is held as meshes, as a buffer and as a file.
    const double bytes_a_sample = 8 + (wants("color") ? 5 : 0) + (wants("normal") ? 5 : 0) +
                                  (wants("splat") ? 6 + 1.5 * static_cast<double>(world_.palette().size()) : 0);
    double images = 0;
    for (const Sheet& sheet : sheets_) images += bytes_a_sample * static_cast<double>(sheet.width * sheet.rows);
    constexpr double overhead = 48 * 0x1p20;
    const std::optional<DVec2> size = world_.domain().space().size;
    const double cell = world_.settings().spacing;
    const double map = size ? 20 * size->x * size->y / (cell * cell) : 0;
    const Result<double> cells = wants("cells") ? estimate_cell_files(world_, atlas_) : 0;
    if (!cells) return failure(cells);
    return check_memory(overhead + map + std::max(3.5 * glb + objects * (wants("mesh") ? 1500 : 700) + *cells, images),
                        options_.max_memory);
  }

  [[nodiscard]] Status check_volume_size() const {
    return estimate_volume(world_, atlas_, wants("vox")).and_then([&](const VolumeSize& size) -> Status {
      const double glb = wants("mesh") ? size.glb_bytes : 0;
      if (glb > GltfWriter::largest_file)
        return failure("the glTF would be over the limit of 4 GiB", "ask for a lower --resolution");
      constexpr double overhead = 80 * 0x1p20;
      return check_memory(
          overhead + std::max(3.5 * glb, 3 * size.vox_bytes) + (wants("objects") ? 1500 * size.objects : 0),
          options_.max_memory);
    });
  }

  Status write_scene() {
    Status status;
    if (wants("objects"))
      status = (world_.has_heights() ? gather_objects(world_, atlas_, jobs_) : gather_volume_objects(world_, jobs_))
                   .map([&](std::vector<Object> found) { objects_ = std::move(found); });
    Scratch scratch;
    if (status && wants("objects")) shortfalls_ = shortfalls_under(world_, atlas_.cover, scratch);
    if (options_.max_error && wants("mesh")) {
      status = status.and_then([&] { return wants("objects") ? objects_around(world_, atlas_, jobs_) : objects_; })
                   .map([&](std::vector<Object> standing) {
                     standing.insert(standing.end(), objects_.begin(), objects_.end());
                     simplifying_ = plan_simplifying(world_, atlas_, standing, *options_.max_error);
                   });
    }
    for (const OutputFile& file : scene_)
      status = status.and_then([&] { return file.write(folder_.draft_of(file.name)); });
    objects_ = std::vector<Object>();
    simplifying_.reset();
    return status;
  }

  Status write_images() {
    for (std::size_t i = 0; i < sheets_.size(); ++i) {
      Result<Maps> made = make_maps(world_, sheets_[i], {wants("color"), wants("normal"), wants("splat")}, jobs_);
      if (!made) return failure(made);
      maps_[i] = std::move(*made);
      const auto [low, high] = std::ranges::minmax(maps_[i].heights.values);
      heights_ = {std::min<double>(heights_.low, low), std::max<double>(heights_.high, high)};
    }
    std::vector<Status> results(images_.size());
    const Status status = jobs_.for_each("Writing", images_.size(), [&](std::size_t i, Scratch& /*scratch*/) {
      results[i] = images_[i].write(folder_.draft_of(images_[i].name));
    });
    const auto failed = std::ranges::find(results, false, &Status::has_value);
    return failed == results.end() ? status : *failed;
  }

  const World& world_;
  Atlas atlas_;
  const BakeOptions& options_;
  const Jobs& jobs_;
  std::vector<Sheet> sheets_;  ///< The map, then any cube faces.
  std::vector<Maps> maps_;
  Range heights_{1e300, -1e300};
  std::vector<Object> objects_;
  Diagnostics shortfalls_;
  std::optional<Simplifying> simplifying_;
  std::vector<OutputFile> scene_;
  std::vector<OutputFile> images_;
  OutputFolder folder_;
};

}  // namespace

std::vector<std::string> bake_parts() {
  return {"mesh", "objects", "water", "vox", "cells", "height", "color", "normal", "splat"};
}

Result<Baked> bake(const World& world, const BakeOptions& options, const Jobs& jobs) {
  if (options.max_error && (*options.max_error < 0 || !std::isfinite(*options.max_error))) {
    return failure(fmt::format("the greatest error cannot be {}", *options.max_error),
                   "give a number of metres, 0 or more");
  }
  Result<Atlas> atlas = world.domain().atlas(options.area, options.resolution);
  if (!atlas) return failure(atlas);
  if (options.max_error && !world.has_heights())
    return failure("only a height field can be simplified",
                   "leave out --max-error; a lower --resolution makes a volume coarser");
  if (options.cube_faces && (atlas->meshes.empty() || atlas->meshes.front().face.empty())) {
    return failure("only a whole planet has cube faces", "leave out --cube-faces, or --area");
  }
  return Bake(world, std::move(*atlas), options, jobs).run();
}

}  // namespace knoll
