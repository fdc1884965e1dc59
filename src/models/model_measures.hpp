#pragma once

// Measurements of a model's triangles, from which its collision shapes are chosen and fitted.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "scene/model.hpp"

namespace knoll {

using ModelTriangle = std::array<Vec3, 3>;

void add_triangles(const Mesh& mesh, std::vector<ModelTriangle>& triangles);
/// There must be at least one triangle.
ModelBounds bounds_of(std::span<const ModelTriangle> triangles);
/// The volume that triangles enclose. Openings in a plane through `apex` count as closed.
double volume_inside(std::span<const ModelTriangle> triangles, const Vec3& apex);

/// The part of a tree or a pole that a body would run into.
struct Trunk {
  Vec3 foot;
  Vec3 top;
  float radius;
};

/// Finds a stem that is much narrower than what it carries, or than it is tall. `whole` bounds the model with its
/// leaves.
std::optional<Trunk> find_trunk(std::span<const ModelTriangle> triangles, const ModelBounds& whole);

/// A box round a building's walls, without its eaves and masts.
struct Walls {
  ModelBounds box;
  bool is_filled;  ///< The box holds most of the building, and nearly all of it is under a roof near its top.
};

Walls find_walls(std::span<const ModelTriangle> triangles);

}  // namespace knoll
