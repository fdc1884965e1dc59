// A log of version 1 names neither its seed nor its ground, so its world is told from its edits.
#pragma once

#include <cstdint>
#include <span>

#include "world/world.hpp"

namespace knoll {

enum class Verdict : std::uint8_t { own, another, unknown };

/// Whether the entries were made in this unedited world. It says `another` only on evidence that no patch of the rules
/// and no correction explains, since a refusal loses a save.
Verdict judge_unnamed_log(const World& world, std::span<const LoggedEdit> entries, Scratch& scratch);

}  // namespace knoll
