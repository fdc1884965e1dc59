#pragma once

// Where a file's nodes, joints and instances are when no animation plays.

#include <tiny_gltf.h>

#include <glm/ext/matrix_double4x4.hpp>
#include <vector>

namespace knoll::gltf {

struct NodeTree {
  std::vector<int> parents;            ///< -1 for a root.
  std::vector<glm::dmat4> transforms;  ///< From each node's space to the scene's.
};

NodeTree node_tree(const tinygltf::Model& file);

/// For each of a skin's joints, the transform from a mesh's space to the scene's.
std::vector<glm::dmat4> joint_transforms(const tinygltf::Model& file, const NodeTree& tree, int skin);

/// Where a node's mesh is drawn, in the node's space: once, or at each instance of EXT_mesh_gpu_instancing.
std::vector<glm::dmat4> instance_transforms(const tinygltf::Model& file, const tinygltf::Node& node);

}  // namespace knoll::gltf
