#include "io/gltf_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>
#include <set>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "io/gltf_accessor.hpp"
#include "io/json.hpp"

namespace knoll {
namespace {

using gltf::Damaged;
using gltf::item;

glm::dmat4 transform_of(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  glm::dmat4 transform(1);
  if (node.translation.size() == 3) transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
  if (const auto& q = node.rotation; q.size() == 4) transform *= glm::mat4_cast(glm::dquat(q[3], q[0], q[1], q[2]));
  if (node.scale.size() == 3) transform = glm::scale(transform, glm::make_vec3(node.scale.data()));
  return transform;
}

/// Applies KHR_texture_transform.
void transform_uvs(const tinygltf::TextureInfo& texture, std::vector<Vec2>& uvs) {
  const auto found = texture.extensions.find("KHR_texture_transform");
  if (found == texture.extensions.end() || !found->second.IsObject()) return;
  const auto pair = [&](const std::string& key, double usual) {
    const tinygltf::Value& value = found->second.Get(key);
    return value.ArrayLen() == 2 ? DVec2(value.Get(0).GetNumberAsDouble(), value.Get(1).GetNumberAsDouble())
                                 : DVec2(usual);
  };
  const DVec2 offset = pair("offset", 0);
  const DVec2 scale = pair("scale", 1);
  const double angle = std::fmod(found->second.Get("rotation").GetNumberAsDouble() * 180 / pi, 360);
  const DVec2 turn(cos_degrees(angle), sin_degrees(angle));
  for (Vec2& uv : uvs) {
    const DVec2 scaled = DVec2(uv) * scale;
    uv = offset + DVec2(turn.x * scaled.x + turn.y * scaled.y, turn.x * scaled.y - turn.y * scaled.x);
  }
}

/// Converts the indices of a triangle list, strip or fan to a triangle list.
std::vector<std::uint32_t> triangles_of(const std::vector<std::uint32_t>& indices, int mode) {
  std::vector<std::uint32_t> list;
  for (std::size_t i = 2; i < indices.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    const std::size_t flip = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
    list.insert(list.end(),
                {indices[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2], indices[i - 1 + flip], indices[i - flip]});
  }
  return list;
}

/// Gives each triangle corners of its own, with its face's normal, as glTF asks where a file has no normals.
void shade_flat(ModelPart& part) {
  KNOLL_ASSERT(part.mesh.normals.empty() && part.mesh.indices.size() % 3 == 0);
  const auto unshare = [&]<class T>(std::vector<T>& values) {
    std::vector<T> apart;
    for (std::size_t i = 0; i < part.mesh.indices.size() && !values.empty(); ++i)
      apart.push_back(values[part.mesh.indices[i]]);
    values = std::move(apart);
  };
  unshare(part.mesh.positions);
  unshare(part.colors);
  unshare(part.uvs);
  std::iota(part.mesh.indices.begin(), part.mesh.indices.end(), 0U);
  const std::vector<Vec3>& p = part.mesh.positions;
  for (std::size_t i = 0; i < p.size(); i += 3) {
    part.mesh.normals.insert(part.mesh.normals.end(), 3, unit(cross(p[i + 1] - p[i], p[i + 2] - p[i]), Vec3(0, 1, 0)));
  }
}

class SceneReader {
 public:
  explicit SceneReader(const tinygltf::Model& file) : file_(file) {}

  Model read() {
    std::vector<std::pair<int, glm::dmat4>> pending;
    if (!file_.scenes.empty()) {
      for (const int root : item(file_.scenes, std::max(file_.defaultScene, 0), "a scene").nodes)
        pending.emplace_back(root, 1);
    }
    std::set<int> seen;
    for (std::size_t next = 0; next < pending.size(); ++next) {
      if (!seen.insert(pending[next].first).second) throw Damaged("a node has two parents, or is its own");
      const tinygltf::Node& node = item(file_.nodes, pending[next].first, "a node");
      const glm::dmat4 transform = pending[next].second * transform_of(node);
      for (const int child : node.children) pending.emplace_back(child, transform);
      if (node.mesh < 0) continue;
      for (const tinygltf::Primitive& primitive : item(file_.meshes, node.mesh, "a mesh").primitives)
        add(primitive, transform);
    }
    if (model_.parts.empty()) throw Damaged("its scene has no triangles");
    if (!std::isfinite(model_.reach())) throw Damaged("it has a number that is not finite");
    return std::move(model_);
  }

 private:
  std::shared_ptr<const Image> image_of(int texture) {
    const int source = item(file_.textures, texture, "a texture").source;
    const tinygltf::Image& stored = item(file_.images, source, "an image");
    if (stored.image.empty() || stored.component != 4)
      throw Damaged("its texture '" + stored.uri + "' is missing or unreadable");
    std::shared_ptr<Image>& image = images_[source];
    if (image) return image;
    image = std::make_shared<Image>(static_cast<std::size_t>(stored.width), static_cast<std::size_t>(stored.height), 4);
    // Samples are 8 or 16 bits, little-endian. Keep the high byte of each.
    const std::size_t bytes = stored.image.size() / image->values.size();
    for (std::size_t i = 0; i < image->values.size(); ++i) image->values[i] = stored.image[(i + 1) * bytes - 1];
    return image;
  }

  void add(const tinygltf::Primitive& primitive, const glm::dmat4& transform) {
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) return;
    const std::vector<glm::dvec4> positions = gltf::read_accessor(file_, primitive.attributes.at("POSITION"));
    const auto attribute = [&](const std::string& name) {
      const auto found = primitive.attributes.find(name);
      std::vector<glm::dvec4> values =
          found == primitive.attributes.end() ? std::vector<glm::dvec4>() : gltf::read_accessor(file_, found->second);
      if (!values.empty() && values.size() != positions.size()) throw Damaged("a mesh's attributes differ in length");
      return values;
    };
    std::vector<std::uint32_t> indices(primitive.indices < 0 ? positions.size() : 0);
    std::iota(indices.begin(), indices.end(), 0U);
    for (const glm::dvec4& index :
         primitive.indices < 0 ? std::vector<glm::dvec4>() : gltf::read_accessor(file_, primitive.indices)) {
      if (index.x < 0 || index.x >= static_cast<double>(positions.size()))
        throw Damaged("a triangle has a corner that its mesh lacks");
      indices.push_back(static_cast<std::uint32_t>(index.x));
    }

    ModelPart part{.mesh = {{}, {}, triangles_of(indices, primitive.mode)}};
    if (part.mesh.indices.empty()) return;
    const glm::dmat3 for_normals = glm::transpose(glm::inverse(glm::dmat3(transform)));
    if (glm::determinant(glm::dmat3(transform)) < 0) std::ranges::reverse(part.mesh.indices);
    for (const DVec3 position : positions) part.mesh.positions.emplace_back(transform * glm::dvec4(position, 1));
    for (const DVec3 normal : attribute("NORMAL"))
      part.mesh.normals.emplace_back(unit(for_normals * normal, DVec3(0, 1, 0)));
    for (const DVec3 color : attribute("COLOR_0")) part.colors.emplace_back(glm::clamp(color, 0.0, 1.0));
    if (primitive.material >= 0) {
      const tinygltf::Material& material = item(file_.materials, primitive.material, "a material");
      const auto& surface = material.pbrMetallicRoughness;
      part.color = glm::clamp(glm::make_vec3(surface.baseColorFactor.data()), 0.0, 1.0);
      part.is_double_sided = material.doubleSided;
      if (surface.baseColorTexture.index >= 0) {
        for (const DVec2 uv : attribute("TEXCOORD_" + std::to_string(surface.baseColorTexture.texCoord)))
          part.uvs.emplace_back(uv);
        transform_uvs(surface.baseColorTexture, part.uvs);
        if (!part.uvs.empty()) part.texture = image_of(surface.baseColorTexture.index);
        if (material.alphaMode != "OPAQUE") part.cutoff = static_cast<float>(material.alphaCutoff);
      }
    }
    if (part.mesh.normals.empty()) shade_flat(part);
    model_.parts.push_back(std::move(part));
  }

  const tinygltf::Model& file_;
  std::map<int, std::shared_ptr<Image>> images_;
  Model model_;
};

/// The file name in a URI. TinyGLTF reads a plus sign as a space, so this does too.
std::string name_in_uri(const std::string& uri) {
  std::string name;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned code = 0;
    const bool is_escape =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(&uri[i + 1], &uri[i + 3], code, 16).ptr == &uri[i + 3];
    if (is_escape) {
      name += static_cast<char>(code);
      i += 2;
    } else {
      name += uri[i] == '+' ? ' ' : uri[i];
    }
  }
  return name;
}

}  // namespace

std::vector<std::filesystem::path> gltf_side_files(std::string_view bytes, const std::filesystem::path& folder) {
  // In a binary file the length of the JSON is at byte 12, and the JSON starts at byte 20.
  if (bytes.starts_with("glTF") && bytes.size() >= 20) {
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[12], sizeof(length));
    bytes = bytes.substr(20, length);
  }
  const Json file = Json::parse(bytes, nullptr, false);
  std::vector<std::filesystem::path> found;
  for (const char* list : {"buffers", "images"}) {
    if (!file.contains(list)) continue;
    for (const Json& entry : file[list]) {
      if (!entry.contains("uri") || !entry["uri"].is_string()) continue;
      const auto& uri = entry["uri"].get_ref<const std::string&>();
      if (uri.starts_with("data:")) continue;
      // TinyGLTF looks beside the model, and then in the working folder.
      const std::filesystem::path name = name_in_uri(uri);
      std::error_code ignored;
      found.push_back(std::filesystem::exists(folder / name, ignored) ? folder / name : name);
    }
  }
  return found;
}

Result<Model> decode_gltf(std::string_view bytes, const std::filesystem::path& folder) {
  const std::string mend = "export it again as glTF 2.0, without compression";
  const std::size_t first = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  const bool is_binary = bytes.starts_with("glTF");
  if (!is_binary && (first == std::string_view::npos || bytes[first] != '{'))
    return failure("it is not a glTF file", mend);
  tinygltf::TinyGLTF loader;
  // An image that cannot be decoded stays empty, and is reported by name if a material uses it.
  loader.SetImageLoader(
      [](tinygltf::Image* image, int index, std::string*, std::string*, int width, int rows, const unsigned char* data,
         int size, void*) {
        tinygltf::LoadImageData(image, index, nullptr, nullptr, width, rows, data, size, nullptr);
        return true;
      },
      nullptr);
  tinygltf::Model file;
  std::string fault;
  std::string warning;
  const auto length = static_cast<unsigned>(bytes.size());
  const char* const text = std::to_address(bytes.begin());
  const bool loaded =
      is_binary ? loader.LoadBinaryFromMemory(&file, &fault, &warning, reinterpret_cast<const unsigned char*>(text),
                                              length, folder.string())
                : loader.LoadASCIIFromString(&file, &fault, &warning, text, length, folder.string());
  for (const std::string& extension : file.extensionsRequired) {
    if (extension != "KHR_texture_transform" && extension != "KHR_mesh_quantization" &&
        !extension.starts_with("KHR_materials_")) {
      return failure("it needs the extension " + extension + ", which Knoll does not read", mend);
    }
  }
  if (!loaded) return failure("the glTF is damaged: " + fault.substr(0, fault.find('\n')), mend);
  try {
    return SceneReader(file).read();
  } catch (const Damaged& damage) {
    return failure(damage.what(), "check that its other files are beside it, or " + mend);
  }
}

}  // namespace knoll
