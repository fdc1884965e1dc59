#include "world/persist/pack_models.hpp"

#include <algorithm>

namespace knoll {
namespace {

struct ModelWriter {
  /// Parts share textures, so each is written once and then goes by its number, from 1.
  void put_texture(const Image* texture) {
    const auto known = std::ranges::find(textures, texture);
    writer.put(static_cast<std::uint32_t>(known - textures.begin()));
    if (known != textures.end()) return;
    textures.push_back(texture);
    writer.put_grid(*texture);
  }

  void put_parts(const std::vector<ModelPart>& parts) {
    writer.put<std::uint64_t>(parts.size());
    for (const ModelPart& part : parts) {
      writer.put_list(part.mesh.positions);
      writer.put_list(part.mesh.normals);
      writer.put_list(part.mesh.indices);
      writer.put_list(part.colors);
      writer.put_list(part.uvs);
      writer.put(part.color);
      put_texture(part.texture.get());
      writer.put(part.cutoff);
      writer.put_flag(part.is_double_sided);
      writer.put(part.glow);
    }
  }

  PackWriter& writer;
  std::vector<const Image*> textures{nullptr};
};

struct ModelReader {
  std::shared_ptr<const Image> get_texture() {
    const auto number = reader.get<std::uint32_t>();
    if (number == textures.size()) {
      textures.push_back(std::make_shared<Image>(reader.get_grid<std::uint8_t>()));
      reader.require(textures.back()->channels == 4);
    }
    return reader.require(number < textures.size()) ? textures[number] : nullptr;
  }

  std::vector<ModelPart> get_parts() {
    std::vector<ModelPart> parts(reader.get_count(65));
    for (ModelPart& part : parts) {
      part = {{reader.get_list<std::vector<Vec3>>(), reader.get_list<std::vector<Vec3>>(),
               reader.get_list<std::vector<std::uint32_t>>()},
              reader.get_list<std::vector<Vec3>>(),
              reader.get_list<std::vector<Vec2>>(),
              reader.get<Vec3>(),
              get_texture(),
              reader.get<float>(),
              reader.get_flag(),
              reader.get<float>()};
      const Mesh& mesh = part.mesh;
      const std::size_t count = mesh.positions.size();
      reader.require(
          mesh.normals.size() == count && (part.colors.empty() || part.colors.size() == count) &&
          (part.uvs.empty() || part.uvs.size() == count) && mesh.indices.size() % 3 == 0 &&
          std::ranges::all_of(mesh.indices, [&](std::uint32_t index) { return index < count; }) &&
          std::ranges::all_of(mesh.positions, [](const Vec3& at) { return std::isfinite(length(DVec3(at))); }));
    }
    return parts;
  }

  PackReader& reader;
  std::vector<std::shared_ptr<const Image>> textures{nullptr};
};

}  // namespace

void put_models(PackWriter& writer, const std::map<std::string, Model>& models) {
  ModelWriter parts{writer};
  writer.put<std::uint64_t>(models.size());
  for (const auto& [path, model] : models) {
    writer.put_list(path);
    writer.put_list(model.name);
    parts.put_parts(model.parts);
    parts.put_parts(model.distant);
  }
}

std::map<std::string, Model> get_models(PackReader& reader) {
  ModelReader parts{reader};
  std::map<std::string, Model> models;
  for (std::size_t left = reader.get_count(32); left > 0; --left) {
    const auto path = reader.get_list<std::string>();
    models[path] = {reader.get_list<std::string>(), parts.get_parts(), parts.get_parts()};
  }
  return models;
}

}  // namespace knoll
