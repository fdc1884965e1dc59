#pragma once

// How objects are drawn: their tints and transforms, and the distances at which their models change.

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/values.hpp"
#include "scene/model.hpp"

namespace knoll {

/// What an object's colours are multiplied by, in linear light. Brightness and redness vary a little with the id.
Vec3 object_tint(std::uint64_t id);

/// The three rows of the matrix that takes an object's model to its place, relative to `origin`.
std::array<float, 12> object_transform(const Object& object, const DVec3& origin);

/// What decides the distances at which a rule's objects are drawn.
struct ModelDetail {
  double reach = 0;             ///< How far the largest object reaches from its position, in metres. 0 if unknown.
  std::size_t level_count = 1;  ///< The levels of detail of its model.
  double coarsest_cell = 1;     ///< Metres across a cell of the coarsest chunks that hold the rule.
};

// In the next four functions, `cell_angle` is the width of a cell of the ground divided by the greatest distance at
// which its level is wanted. For a streamer that is the finest spacing divided by the detail distance.

/// The distances between which objects fade out. They are gone before any chunk that lacks them is shown there.
Range fade_range(const ModelDetail& detail, double cell_angle);
/// The distances between which a level of the model is drawn. The ranges follow each other from 0 to the end of the
/// fade. That of a level which is never needed is empty.
Range model_level_range(const ModelDetail& detail, std::size_t level, double cell_angle);
/// The level whose range holds a distance, or beyond them all the coarsest that is used.
std::size_t model_level_at(const ModelDetail& detail, double distance, double cell_angle);

/// The distances between which ground with cells `cell` metres wide morphs to the next coarser level.
Range morph_range(double cell, double cell_angle);

}  // namespace knoll
