#include "world/persist/pack.hpp"

#include <algorithm>
#include <map>

#include "base/bytes.hpp"
#include "world/world.hpp"

namespace knoll {
namespace {

constexpr Envelope pack_envelope{"KNOLLPAK", 1, "pack"};

struct Files {
  std::map<std::string, Image> images;
  std::map<std::string, Model> models;
  std::map<std::pair<std::string, RasterHints>, SharedRaster> rasters;
};

/// Each `put_` function here mirrors a `get_` function of PackReader. Change them together.
class PackWriter : public ByteWriter {
 public:
  void put_files(const Files& files) {
    put<std::uint64_t>(files.images.size());
    for (const auto& [path, image] : files.images) {
      put_list(path);
      put_grid(image);
    }
    put<std::uint64_t>(files.models.size());
    for (const auto& [path, model] : files.models) {
      put_list(path);
      put_list(model.name);
      put_parts(model.parts);
      put_parts(model.distant);
    }
    put<std::uint64_t>(files.rasters.size());
    for (const auto& [key, raster] : files.rasters) {
      put_list(key.first);
      put_hints(key.second);
      put_raster(*raster);
    }
  }

 private:
  void put_flag(bool flag) { put<std::uint8_t>(flag ? 1 : 0); }

  template <class T>
  void put_optional(const std::optional<T>& value) {
    put_flag(value.has_value());
    if (value) put(*value);
  }

  template <class T>
  void put_grid(const Grid<T>& grid) {
    for (const std::size_t size : {grid.width, grid.rows, grid.channels}) put(static_cast<std::uint32_t>(size));
    put_list(grid.values);
  }

  /// Parts share textures, so each is written once and then goes by its number, from 1.
  void put_texture(const Image* texture) {
    const auto known = std::ranges::find(textures_, texture);
    put(static_cast<std::uint32_t>(known - textures_.begin()));
    if (known != textures_.end()) return;
    textures_.push_back(texture);
    put_grid(*texture);
  }

  void put_parts(const std::vector<ModelPart>& parts) {
    put<std::uint64_t>(parts.size());
    for (const ModelPart& part : parts) {
      put_list(part.mesh.positions);
      put_list(part.mesh.normals);
      put_list(part.mesh.indices);
      put_list(part.colors);
      put_list(part.uvs);
      put(part.color);
      put_texture(part.texture.get());
      put(part.cutoff);
      put_flag(part.is_double_sided);
      put(part.glow);
    }
  }

  void put_hints(const RasterHints& hints) {
    put(hints.width);
    put(hints.rows);
    put_optional(hints.type);
    put_flag(hints.is_big_endian);
  }

  void put_raster(const Raster& raster) {
    put(static_cast<SampleType>(raster.samples.index()));
    std::visit([this](const auto& grid) { put_grid(grid); }, raster.samples);
    put(raster.bits);
    put_flag(raster.is_metres);
    put_optional(raster.nodata);
    put_optional(raster.cell);
  }

  std::vector<const Image*> textures_{nullptr};
};

class PackReader : public ByteReader {
 public:
  using ByteReader::ByteReader;

  /// The argument of `get_count` is the least number of bytes in an entry, which bounds the count in a damaged pack.
  Files get_files() {
    Files files;
    for (std::size_t left = get_count(29); left > 0; --left) {
      const auto path = get_list<std::string>();
      files.images[path] = get_grid<std::uint8_t>();
    }
    for (std::size_t left = get_count(32); left > 0; --left) {
      const auto path = get_list<std::string>();
      files.models[path] = {get_list<std::string>(), get_parts(), get_parts()};
    }
    for (std::size_t left = get_count(44); left > 0; --left) {
      const auto path = get_list<std::string>();
      const RasterHints hints = get_hints();
      files.rasters[{path, hints}] = std::make_shared<Raster>(get_raster());
    }
    return files;
  }

 private:
  bool get_flag() { return get<std::uint8_t>() != 0; }

  template <class T>
  std::optional<T> get_optional() {
    return get_flag() ? std::optional(get<T>()) : std::nullopt;
  }

  template <class T>
  Grid<T> get_grid() {
    Grid<T> grid;
    for (std::size_t* size : {&grid.width, &grid.rows, &grid.channels}) *size = get<std::uint32_t>();
    grid.values = get_list<std::vector<T>>();
    const std::uint64_t samples = std::uint64_t{grid.width} * grid.rows;
    require(samples > 0 && samples <= grid.values.size() && grid.channels <= 4 &&
            samples * grid.channels == grid.values.size());
    return grid;
  }

  std::shared_ptr<const Image> get_texture() {
    const auto number = get<std::uint32_t>();
    if (number == textures_.size()) {
      textures_.push_back(std::make_shared<Image>(get_grid<std::uint8_t>()));
      require(textures_.back()->channels == 4);
    }
    return require(number < textures_.size()) ? textures_[number] : nullptr;
  }

  std::vector<ModelPart> get_parts() {
    std::vector<ModelPart> parts(get_count(65));
    for (ModelPart& part : parts) {
      part = {{get_list<std::vector<Vec3>>(), get_list<std::vector<Vec3>>(), get_list<std::vector<std::uint32_t>>()},
              get_list<std::vector<Vec3>>(),
              get_list<std::vector<Vec2>>(),
              get<Vec3>(),
              get_texture(),
              get<float>(),
              get_flag(),
              get<float>()};
      const Mesh& mesh = part.mesh;
      const std::size_t count = mesh.positions.size();
      require(mesh.normals.size() == count && (part.colors.empty() || part.colors.size() == count) &&
              (part.uvs.empty() || part.uvs.size() == count) && mesh.indices.size() % 3 == 0 &&
              std::ranges::all_of(mesh.indices, [&](std::uint32_t index) { return index < count; }) &&
              std::ranges::all_of(mesh.positions, [](const Vec3& at) { return std::isfinite(length(DVec3(at))); }));
    }
    return parts;
  }

  RasterHints get_hints() {
    return {get<std::uint32_t>(), get<std::uint32_t>(), get_optional<SampleType>(), get_flag()};
  }

  Raster get_raster() {
    Raster raster;
    const auto type = get<SampleType>();
    if (type == SampleType::uint8) raster.samples = get_grid<std::uint8_t>();
    if (type == SampleType::uint16) raster.samples = get_grid<std::uint16_t>();
    if (type == SampleType::int16) raster.samples = get_grid<std::int16_t>();
    if (type == SampleType::float32) raster.samples = get_grid<float>();
    raster.bits = get<std::uint8_t>();
    raster.is_metres = get_flag();
    raster.nodata = get_optional<float>();
    raster.cell = get_optional<DVec2>();
    const DVec2 cell = raster.cell.value_or(DVec2(1));
    require(raster.width() > 0 && raster.bits >= 1 && raster.bits <= 32 && cell.x > 0 && cell.y > 0 &&
            std::isfinite(cell.x + cell.y));
    return raster;
  }

  std::vector<std::shared_ptr<const Image>> textures_{nullptr};
};

/// The same loader, except that it keeps a copy of all that it gives.
Loader recording(const Loader& loader, Files& files) {
  const auto kept = [](auto loaded, auto& shelf, const auto& key) {
    if (loaded) shelf[key] = *loaded;
    return loaded;
  };
  Loader recorder;
  if (loader.image)
    recorder.image = [&, kept](const std::string& path) { return kept(loader.image(path), files.images, path); };
  if (loader.model)
    recorder.model = [&, kept](const std::string& path) { return kept(loader.model(path), files.models, path); };
  if (loader.raster) {
    recorder.raster = [&, kept](const std::string& path, const RasterHints& hints) {
      return kept(loader.raster(path, hints), files.rasters, std::pair(path, hints));
    };
  }
  return recorder;
}

/// A loader that reads from `files`. `is_packed` chooses the message for a missing file.
Loader serving(const std::shared_ptr<const Files>& files, bool is_packed) {
  const auto find = [is_packed](const auto& shelf, const auto& key) -> Result<std::decay_t<decltype(shelf.at(key))>> {
    if (const auto found = shelf.find(key); found != shelf.end()) return found->second;
    if (is_packed) return failure("it is not in the pack", "run 'knoll pack' on a recipe that uses it in this way");
    return failure("a recipe's text comes with no files", "run 'knoll pack', and load the file that it writes");
  };
  return {.image = [=](const std::string& path) { return find(files->images, path); },
          .model = [=](const std::string& path) { return find(files->models, path); },
          .raster = [=](const std::string& path,
                        const RasterHints& hints) { return find(files->rasters, std::pair(path, hints)); }};
}

}  // namespace

Result<Pack> pack_world(const Recipe& recipe, const Loader& loader, const Jobs& jobs) {
  Files files;
  const Result<World> world = World::compile(recipe, recording(loader, files), {.jobs = jobs});
  if (!world) return failure(world);
  PackWriter writer;
  writer.put_list(recipe.text());
  writer.put_files(files);
  return Pack{pack_envelope.seal(writer.bytes()), files.images.size() + files.models.size() + files.rasters.size(),
              world->warnings()};
}

bool is_pack(std::string_view bytes) {
  return !bytes.empty() && pack_envelope.magic.starts_with(bytes.substr(0, pack_envelope.magic.size()));
}

Result<Unpacked> unpack(std::string_view bytes, const std::string& name) {
  const auto with_files = [&](std::string_view text, Files files, bool is_packed) -> Result<Unpacked> {
    Result<Recipe> recipe = Recipe::parse(text, name);
    if (!recipe) return failure(recipe);
    return Unpacked{std::move(*recipe), serving(std::make_shared<Files>(std::move(files)), is_packed)};
  };
  if (!is_pack(bytes)) return with_files(bytes, {}, false);

  Result<std::string_view> content = pack_envelope.open(bytes);
  if (content) {
    PackReader reader(*content);
    const auto text = reader.get_list<std::string>();
    Files files = reader.get_files();
    if (reader.is_done()) return with_files(text, std::move(files), true);
    content = failure("the pack is damaged: its entries make no sense");
  }
  content.error().front().file = name;
  return failure(content);
}

}  // namespace knoll
