#pragma once

#include <iosfwd>

#include "base/diagnostic.hpp"
#include "io/meshes/scene_graph.hpp"

namespace knoll {

constexpr double largest_glb = 4294967295.0;

/// One self-contained binary glTF with float attributes. It needs no extension unless a node has instances.
/// The caller checks the stream.
Status write_glb(const SceneGraph& scene, std::ostream& stream);

}  // namespace knoll
