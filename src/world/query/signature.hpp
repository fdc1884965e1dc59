#pragma once

// What tells a front end how much of its work a change to a recipe has undone.

#include <cstdint>

#include <cstdint>

namespace knoll {

class World;

/// Two unedited worlds with the same files and signature have the same chunks, unless one is a draft.
std::uint64_t chunk_signature(const World& world);

/// Equal for worlds whose steps over the whole map gave the same, or that have none.
std::uint64_t whole_map_signature(const World& world);

/// Whether compiling it as a draft has made it differ from the true world.
bool is_draft(const World& world);

}  // namespace knoll
