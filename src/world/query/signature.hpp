#pragma once

// Hashes that tell a front end which of its cached results are still valid after a change to the recipe.

#include <cstdint>

namespace knoll {

class World;

/// Two unedited worlds with the same files and signature have the same chunks, unless one is a draft.
std::uint64_t chunk_signature(const World& world);

/// A hash of the inputs of the whole-map steps, such as erosion. It is 0 for a world without those steps.
std::uint64_t whole_map_signature(const World& world);

/// Whether compiling it as a draft has made it differ from the true world.
bool is_draft(const World& world);

}  // namespace knoll
