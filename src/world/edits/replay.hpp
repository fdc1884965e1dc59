// Making an edit again, from a saved log or another player's message.
#pragma once

#include "world/edits/digging.hpp"

namespace knoll {

/// The index of a brush's material in this world. A patch may have moved it in its list. If it is gone, this is the one
/// that is now in its place, or else the first, since a fill still has to fill.
std::uint32_t material_of(const World& world, const Brush& brush, const std::string& name);

/// Makes the entry's edit. Only a brush reports more than the world. It fails if the edit's target is gone.
Result<BrushResult> redo(const World& world, const LoggedEdit& entry, Scratch& scratch);

/// The outcome of `redo`, whose history has gained exactly this entry, even if the edit failed or changed nothing.
World with_entry(const World& world, const Result<BrushResult>& outcome, LoggedEdit entry);

}  // namespace knoll
