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

  void put_sampler(const Sampler& sampler) {
    for (const Sampler::Wrap wrap : {sampler.wrap_u, sampler.wrap_v}) writer.put(static_cast<std::uint8_t>(wrap));
    writer.put_flag(sampler.is_nearest);
  }

  void put_map(const TextureMap& map) {
    put_texture(map.image.get());
    writer.put_list(map.uvs);
    put_sampler(map.sampler);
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
      put_sampler(part.sampler);
      writer.put(part.opacity);
      writer.put_list(part.alphas);
      writer.put_flag(part.is_blended);
      put_map(part.normal_map);
      writer.put(part.normal_scale);
      writer.put(part.emissive);
      put_map(part.emissive_map);
      writer.put(part.roughness);
      writer.put(part.metalness);
      put_map(part.roughness_map);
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

  Sampler::Wrap get_wrap() {
    const auto number = reader.get<std::uint8_t>();
    return reader.require(number <= static_cast<std::uint8_t>(Sampler::Wrap::mirror))
               ? static_cast<Sampler::Wrap>(number)
               : Sampler::Wrap::repeat;
  }

  Sampler get_sampler() { return {get_wrap(), get_wrap(), reader.get_flag()}; }

  TextureMap get_map(std::size_t vertices) {
    TextureMap map{get_texture(), reader.get_list<std::vector<Vec2>>(), get_sampler()};
    reader.require(map.uvs.size() == (map.image ? vertices : 0));
    return map;
  }

  void check(const Mesh& mesh) {
    reader.require(
        mesh.indices.size() % 3 == 0 &&
        std::ranges::all_of(mesh.indices, [&](std::uint32_t index) { return index < mesh.positions.size(); }) &&
        std::ranges::all_of(mesh.positions, [](const Vec3& at) { return std::isfinite(length(DVec3(at))); }));
  }

  std::vector<Mesh> get_colliders() {
    std::vector<Mesh> colliders(reader.get_count(16));
    for (Mesh& mesh : colliders) {
      mesh = {reader.get_list<std::vector<Vec3>>(), {}, reader.get_list<std::vector<std::uint32_t>>()};
      check(mesh);
      reader.require(!mesh.indices.empty());
    }
    return colliders;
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
      const std::size_t count = part.mesh.positions.size();
      if (reader.version >= 2) {
        part.sampler = get_sampler();
        part.opacity = reader.get<float>();
        part.alphas = reader.get_list<std::vector<float>>();
        part.is_blended = reader.get_flag();
        part.normal_map = get_map(count);
        part.normal_scale = reader.get<float>();
        part.emissive = reader.get<Vec3>();
        part.emissive_map = get_map(count);
        part.roughness = reader.get<float>();
        part.metalness = reader.get<float>();
        part.roughness_map = get_map(count);
      }
      check(part.mesh);
      reader.require(part.mesh.normals.size() == count);
      for (const std::size_t size : {part.colors.size(), part.uvs.size(), part.alphas.size()})
        reader.require(size == 0 || size == count);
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
    writer.put<std::uint64_t>(model.middle_levels.size());
    for (const std::vector<ModelPart>& level : model.middle_levels) parts.put_parts(level);
    writer.put<std::uint64_t>(model.colliders.size());
    for (const Mesh& collider : model.colliders) {
      writer.put_list(collider.positions);
      writer.put_list(collider.indices);
    }
  }
}

std::map<std::string, Model> get_models(PackReader& reader) {
  ModelReader parts{reader};
  std::map<std::string, Model> models;
  for (std::size_t left = reader.get_count(32); left > 0; --left) {
    const auto path = reader.get_list<std::string>();
    Model& model = models[path] = {reader.get_list<std::string>(), parts.get_parts(), parts.get_parts()};
    if (reader.version < 2) continue;
    model.middle_levels.resize(reader.get_count(8));
    for (std::vector<ModelPart>& level : model.middle_levels) level = parts.get_parts();
    reader.require(model.middle_levels.empty() || !model.distant.empty());
    model.colliders = parts.get_colliders();
  }
  return models;
}

}  // namespace knoll
