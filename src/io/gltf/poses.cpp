#include "io/gltf/poses.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "io/gltf/accessor.hpp"

namespace knoll::gltf {
namespace {

glm::dmat4 transform_of(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  glm::dmat4 transform(1);
  if (node.translation.size() == 3) transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
  if (const auto& q = node.rotation; q.size() == 4) transform *= glm::mat4_cast(glm::dquat(q[3], q[0], q[1], q[2]));
  if (node.scale.size() == 3) transform = glm::scale(transform, glm::make_vec3(node.scale.data()));
  return transform;
}

}  // namespace

NodeTree node_tree(const tinygltf::Model& file) {
  const char* const tangled = "a node has two parents, or is its own";
  NodeTree tree{std::vector(file.nodes.size(), -1), std::vector(file.nodes.size(), glm::dmat4(1))};
  for (std::size_t i = 0; i < file.nodes.size(); ++i) {
    for (const int child : file.nodes[i].children) {
      if (item(tree.parents, child, "a node") >= 0) throw Damaged(tangled);
      tree.parents[static_cast<std::size_t>(child)] = static_cast<int>(i);
    }
  }
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < file.nodes.size(); ++i) {
    if (tree.parents[i] < 0) order.push_back(i);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::size_t node = order[next];
    tree.transforms[node] *= transform_of(file.nodes[node]);
    for (const int child : file.nodes[node].children)
      tree.transforms[order.emplace_back(child)] = tree.transforms[node];
  }
  if (order.size() < file.nodes.size()) throw Damaged(tangled);
  return tree;
}

std::vector<glm::dmat4> joint_transforms(const tinygltf::Model& file, const NodeTree& tree, int skin) {
  const tinygltf::Skin& stored = item(file.skins, skin, "a skin");
  std::vector<glm::dmat4> joints(stored.joints.size());
  std::ranges::transform(stored.joints, joints.begin(),
                         [&](int node) { return item(tree.transforms, node, "a node"); });
  if (stored.inverseBindMatrices < 0) return joints;
  const std::vector<glm::dvec4> columns = read_accessor(file, stored.inverseBindMatrices);
  if (columns.size() < 4 * joints.size()) throw Damaged("a skin has more joints than matrices");
  for (std::size_t i = 0; i < joints.size(); ++i)
    joints[i] *= glm::dmat4(columns[4 * i], columns[4 * i + 1], columns[4 * i + 2], columns[4 * i + 3]);
  return joints;
}

std::vector<glm::dmat4> instance_transforms(const tinygltf::Model& file, const tinygltf::Node& node) {
  const tinygltf::Value& attributes = member(extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
  const auto read = [&](const char* name) {
    const int accessor = index_in(member(attributes, name));
    return accessor < 0 ? std::vector<glm::dvec4>() : read_accessor(file, accessor);
  };
  const std::vector<glm::dvec4> translations = read("TRANSLATION");
  const std::vector<glm::dvec4> rotations = read("ROTATION");
  const std::vector<glm::dvec4> scales = read("SCALE");
  const std::size_t count = std::max({translations.size(), rotations.size(), scales.size(), std::size_t{1}});
  if (count > most_elements / 25) throw Damaged("it has too many instances for one model");
  for (const std::size_t size : {translations.size(), rotations.size(), scales.size()}) {
    if (size != 0 && size != count) throw Damaged("the attributes of a node's instances differ in length");
  }
  std::vector transforms(count, glm::dmat4(1));
  for (std::size_t i = 0; i < count; ++i) {
    if (!translations.empty()) transforms[i] = glm::translate(transforms[i], glm::dvec3(translations[i]));
    if (!rotations.empty()) transforms[i] *= glm::mat4_cast(glm::dquat(rotations[i].w, glm::dvec3(rotations[i])));
    if (!scales.empty()) transforms[i] = glm::scale(transforms[i], glm::dvec3(scales[i]));
  }
  return transforms;
}

}  // namespace knoll::gltf
