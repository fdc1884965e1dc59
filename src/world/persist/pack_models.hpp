#pragma once

#include <map>
#include <string>

#include "scene/model.hpp"
#include "world/persist/pack_bytes.hpp"

namespace knoll {

/// The models of a pack, by their paths in the recipe.
void put_models(PackWriter& writer, const std::map<std::string, Model>& models);
std::map<std::string, Model> get_models(PackReader& reader);

}  // namespace knoll
