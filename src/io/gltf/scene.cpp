#include "io/gltf/scene.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <numeric>
#include <set>
#include <utility>

#include "io/gltf/accessor.hpp"
#include "io/gltf/materials.hpp"
#include "io/gltf/poses.hpp"
#include "io/gltf/roles.hpp"
#include "io/meshes/model_levels.hpp"

namespace knoll::gltf {
namespace {

/// The corners of a primitive's triangles, whether it is a list, a strip or a fan.
std::vector<std::uint32_t> triangles_of(const tinygltf::Model& file, const tinygltf::Primitive& primitive,
                                        std::size_t vertices) {
  std::vector<std::uint32_t> indices(primitive.indices < 0 ? vertices : 0);
  std::iota(indices.begin(), indices.end(), 0U);
  for (const glm::dvec4& index :
       primitive.indices < 0 ? std::vector<glm::dvec4>() : read_accessor(file, primitive.indices)) {
    if (index.x < 0 || index.x >= static_cast<double>(vertices))
      throw Damaged("a triangle has a corner that its mesh lacks");
    indices.push_back(static_cast<std::uint32_t>(index.x));
  }
  const int mode = primitive.mode;
  std::vector<std::uint32_t> list;
  for (std::size_t i = 2; i < indices.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    const std::size_t flip = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
    list.insert(list.end(),
                {indices[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2], indices[i - 1 + flip], indices[i - flip]});
  }
  return list;
}

/// The blend of its joints' transforms for each vertex. It is empty for a primitive without weights.
std::vector<glm::dmat4> skinning_of(const AttributeReader& attribute, const std::vector<glm::dmat4>& joints) {
  std::vector<glm::dmat4> blends;
  for (int set = 0;; ++set) {
    const std::vector<glm::dvec4> numbers = attribute("JOINTS_" + std::to_string(set));
    const std::vector<glm::dvec4> weights = attribute("WEIGHTS_" + std::to_string(set));
    if (numbers.empty() || weights.empty()) break;
    blends.resize(numbers.size(), glm::dmat4(0));
    for (std::size_t i = 0; i < blends.size(); ++i) {
      for (int k = 0; k < 4; ++k) {
        // As in three.js, a vertex without weights follows its first joint.
        const double weight = set == 0 && k == 0 && weights[i] == glm::dvec4(0) ? 1 : weights[i][k];
        if (weight > 0)
          blends[i] += item(joints, static_cast<int>(std::clamp(numbers[i][k], -1.0, 1e9)), "a joint") * weight;
      }
    }
  }
  // The last element is the sum of the weights, which exporters often leave a little off 1.
  for (glm::dmat4& blend : blends) blend = blend / blend[3][3];
  return blends;
}

/// Unlike the inverse transpose, the cofactors exist for a transform that flattens.
Vec3 turned_normal(const glm::dmat3& m, const DVec3& normal) {
  const glm::dmat3 cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return unit(cofactors * normal * (glm::determinant(m) < 0 ? -1.0 : 1.0), DVec3(0, 1, 0));
}

class SceneReader {
 public:
  SceneReader(const tinygltf::Model& file, const std::filesystem::path& folder)
      : file_(file), tree_(node_tree(file)), materials_(file, folder) {}

  Model read() {
    std::vector<std::pair<int, Role>> pending;
    if (!file_.scenes.empty()) {
      for (const int root : item(file_.scenes, std::max(file_.defaultScene, 0), "a scene").nodes)
        pending.emplace_back(root, Role{});
    }
    std::set<int> seen;
    std::vector<NodeParts> found;
    for (std::size_t next = 0; next < pending.size(); ++next) {
      const int number = pending[next].first;
      if (!seen.insert(number).second) throw Damaged("a node has two parents, or is its own");
      const tinygltf::Node& node = item(file_.nodes, number, "a node");
      Role role = role_of(node, pending[next].second);
      const tinygltf::Value& coarser = member(extension(node.extensions, "MSFT_lod"), "ids");
      for (std::size_t i = 0; i < coarser.ArrayLen(); ++i) {
        role = {.stem = std::to_string(number), .level = 0};
        pending.emplace_back(index_in(coarser.Get(static_cast<int>(i))), Role{role.stem, static_cast<unsigned>(i + 1)});
      }
      for (const int child : node.children) pending.emplace_back(child, role);
      if (node.mesh < 0) continue;
      NodeParts own{role, parts_of(node, item(tree_.transforms, number, "a node"), role.is_drawn)};
      if (!own.parts.empty()) found.push_back(std::move(own));
    }
    if (found.empty()) throw Damaged("its scene has no triangles");
    Model model = model_from(std::move(found));
    model.omissions.assign(materials_.omissions().begin(), materials_.omissions().end());
    return model;
  }

 private:
  /// A node has the role of its parent, or else the one in its own name, or else the one in its mesh's.
  [[nodiscard]] Role role_of(const tinygltf::Node& node, const Role& parent) const {
    Role own = role_in_name(node.name);
    if (!own.is_drawn) return own;
    if (!parent.is_drawn || parent.level) return parent;
    if (!own.is_plain() || node.mesh < 0) return own;
    const Role of_mesh = role_in_name(item(file_.meshes, node.mesh, "a mesh").name);
    return of_mesh.is_plain() ? own : of_mesh;
  }

  std::vector<ModelPart> parts_of(const tinygltf::Node& node, const glm::dmat4& transform, bool has_materials) {
    const tinygltf::Mesh& mesh = item(file_.meshes, node.mesh, "a mesh");
    const std::vector<glm::dmat4> joints =
        node.skin < 0 ? std::vector<glm::dmat4>() : joint_transforms(file_, tree_, node.skin);
    std::vector<glm::dmat4> places = instance_transforms(file_, node);
    for (glm::dmat4& place : places) place = transform * place;

    std::vector<ModelPart> parts;
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) continue;
      const std::size_t count = item(file_.accessors, primitive.attributes.at("POSITION"), "an accessor").count;
      const AttributeReader attribute = [&](const std::string& name) {
        std::vector<glm::dvec4> values = read_attribute(primitive.attributes, name, count);
        const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
        for (std::size_t t = 0; t < std::min(weights.size(), primitive.targets.size()) && !values.empty(); ++t) {
          if (weights[t] == 0) continue;
          const std::vector<glm::dvec4> shifts = read_attribute(primitive.targets[t], name, count, 0);
          for (std::size_t i = 0; i < shifts.size(); ++i) values[i] += shifts[i] * weights[t];
        }
        return values;
      };
      const std::vector<glm::dvec4> positions = attribute("POSITION");
      const std::vector<std::uint32_t> triangles = triangles_of(file_, primitive, count);
      if (triangles.empty()) continue;
      elements_ += places.size() * std::max(count, triangles.size());
      if (elements_ > most_elements) throw Damaged("it has over 16 million triangles, which is too many for one model");

      ModelPart& part = parts.emplace_back();
      materials_.apply(has_materials ? primitive.material : -1, attribute, part);
      std::vector<std::uint32_t> repeats(places.size() * count);
      for (std::size_t i = 0; i < repeats.size(); ++i) repeats[i] = static_cast<std::uint32_t>(i % count);
      part.pick_vertices(repeats);
      const std::vector<glm::dvec4> normals = attribute("NORMAL");
      const std::vector<glm::dmat4> skinning = joints.empty() ? joints : skinning_of(attribute, joints);
      for (const glm::dmat4& place : places) {
        // Joints put a skinned mesh in the scene, whatever its own node says.
        const auto transform_at = [&](std::size_t i) -> const glm::dmat4& {
          return skinning.empty() ? place : skinning[i];
        };
        append(part.mesh, positions, normals, triangles, transform_at);
      }
      if (normals.empty()) shade_flat(part);
    }
    return parts;
  }

  template <class TransformAt>
  static void append(Mesh& mesh, const std::vector<glm::dvec4>& positions, const std::vector<glm::dvec4>& normals,
                     std::vector<std::uint32_t> triangles, const TransformAt& transform_at) {
    if (glm::determinant(glm::dmat3(transform_at(triangles[0]))) < 0) std::ranges::reverse(triangles);
    for (const std::uint32_t index : triangles)
      mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()) + index);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const Vec3& position = mesh.positions.emplace_back(transform_at(i) * glm::dvec4(DVec3(positions[i]), 1));
      if (!std::isfinite(length(position))) throw Damaged("it has a number that is not finite");
      if (!normals.empty()) mesh.normals.push_back(turned_normal(glm::dmat3(transform_at(i)), normals[i]));
    }
  }

  /// `fourth` is the last component of an attribute that has only three, such as the alpha of a colour.
  [[nodiscard]] std::vector<glm::dvec4> read_attribute(const std::map<std::string, int>& attributes,
                                                       const std::string& name, std::size_t count,
                                                       double fourth = 1) const {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return {};
    std::vector<glm::dvec4> values = read_accessor(file_, found->second);
    if (values.size() != count) throw Damaged("a mesh's attributes differ in length");
    if (item(file_.accessors, found->second, "an accessor").type == TINYGLTF_TYPE_VEC3) {
      for (glm::dvec4& value : values) value.w = fourth;
    }
    return values;
  }

  const tinygltf::Model& file_;
  NodeTree tree_;
  MaterialReader materials_;
  std::size_t elements_ = 0;
};

}  // namespace

Model read_scene(const tinygltf::Model& file, const std::filesystem::path& folder) {
  return SceneReader(file, folder).read();
}

}  // namespace knoll::gltf
