#include "models/made_gltf.hpp"

#include "base/exact.hpp"
#include "io/codecs/png.hpp"
#include "io/gltf/reader.hpp"
#include "support/worlds.hpp"

namespace knoll::test {

int MadeGltf::add(const std::string& list, const Json& entry) {
  json[list].push_back(entry);
  return static_cast<int>(json[list].size()) - 1;
}

int MadeGltf::view(std::span<const std::byte> bytes) {
  const int number = add("bufferViews", {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}});
  binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  binary_.resize((binary_.size() + 3) / 4 * 4);
  return number;
}

Json MadeGltf::texture(const Image& image, const Json& sampler) {
  const std::string png = must(encode_png(image));
  const int source = add("images", {{"bufferView", view(std::as_bytes(std::span(png)))}, {"mimeType", "image/png"}});
  const int own_sampler = add("samplers", sampler);
  return {{"index", add("textures", {{"source", source}, {"sampler", own_sampler}})}};
}

int MadeGltf::mesh(const Mesh& shape, const Json& material) {
  std::vector<Vec2> uvs;
  uvs.reserve(shape.positions.size());
  for (const Vec3& at : shape.positions) uvs.emplace_back((at.x + 1) / 2, 1 - at.y / 2);
  Json own;
  own["attributes"]["POSITION"] = accessor(shape.positions, "VEC3");
  own["attributes"]["TEXCOORD_0"] = accessor(uvs, "VEC2");
  if (!shape.normals.empty()) own["attributes"]["NORMAL"] = accessor(shape.normals, "VEC3");
  own["indices"] = accessor(shape.indices, "SCALAR", 5125);
  if (!material.is_null()) own["material"] = add("materials", material);
  return add("meshes", {{"primitives", Json::array({own})}});
}

int MadeGltf::root(const Json& node) {
  const int number = add("nodes", node);
  json["scenes"][0]["nodes"].push_back(number);
  return number;
}

std::string MadeGltf::glb() const {
  Json whole = json;
  whole["buffers"][0] = {{"byteLength", binary_.size()}};
  std::string text = whole.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t number) {
    const auto bits = static_cast<std::uint32_t>(number);
    return std::string(reinterpret_cast<const char*>(&bits), sizeof bits);
  };
  return "glTF" + word(2) + word(28 + text.size() + binary_.size()) + word(text.size()) + "JSON" + text +
         word(binary_.size()) + "BIN" + '\0' + binary_;
}

Model MadeGltf::decoded() const { return must(decode_gltf(glb(), ".")); }

Mesh card_mesh(float width, float height) {
  return {{{-width / 2, 0, 0}, {width / 2, 0, 0}, {width / 2, height, 0}, {-width / 2, height, 0}},
          std::vector(4, Vec3(0, 0, 1)),
          {0, 1, 2, 0, 2, 3}};
}

Mesh ball_mesh(std::uint32_t rings) {
  Mesh ball;
  for (std::uint32_t row = 0; row <= rings; ++row) {
    for (std::uint32_t column = 0; column < rings; ++column) {
      const double down = 180.0 * row / rings;
      const double round = 360.0 * column / rings;
      const Vec3 normal(sin_degrees(down) * sin_degrees(round), cos_degrees(down),
                        sin_degrees(down) * cos_degrees(round));
      ball.normals.push_back(normal);
      ball.positions.push_back(normal + Vec3(0, 1, 0));
      const std::uint32_t own = row * rings + column;
      const std::uint32_t next = row * rings + (column + 1) % rings;
      if (row < rings)
        ball.indices.insert(ball.indices.end(), {own, own + rings, next, next, own + rings, next + rings});
    }
  }
  return ball;
}

MadeGltf card_file(const Json& material) {
  MadeGltf file;
  file.root({{"mesh", file.mesh(card_mesh(), material)}});
  return file;
}

}  // namespace knoll::test
