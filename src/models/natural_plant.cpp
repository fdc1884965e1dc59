#include "models/natural_plant.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "base/float_mode.hpp"
#include "models/models.hpp"
#include "models/plants/atlas.hpp"
#include "models/plants/impostor.hpp"
#include "models/plants/plant_mesh.hpp"

namespace knoll {
namespace {

static_assert(plants::triangle_budgets.size() + 1 == natural_plant_levels);

/// Stretches the meshes to the faceted plant's height, and draws in what would reach further than it does.
void fit_within(const Model& faceted, Model& plant) {
  const ModelBounds box = faceted.bounds();
  const float stretch = box.high.y / plant.bounds().high.y;
  const float reach = faceted.reach();
  // A plant that lies on the ground keeps its girth.
  const bool is_upright = box.high.y > 0.4F * reach;
  for (std::size_t level = 0; level < plants::triangle_budgets.size(); ++level) {
    for (Vec3& position : plant.level(level).front().mesh.positions) {
      position.y = std::clamp(position.y * (is_upright ? stretch : 1), box.low.y, box.high.y);
      position *= std::min(reach / std::max(length(position), 1e-6F), 1.0F);
    }
  }
}

Model grown_plant(const std::string& name, const PlantRequest& request) {
  const ExactFloatMode mode;
  plants::Species species = *plants::find_species(name);
  const Color color = request.tint.value_or(usual_color(name));
  // The tint of a plant without leaves is that of its wood.
  if (species.leaf.length == 0) species.bark.color = color;
  species = plants::reshaped(species, request.shape);

  const Random seed = request.seed.with("plant").with(request.shape.variant);
  Image atlas(plants::atlas_side, plants::atlas_side, 4);
  plants::paint_bark(species.bark, seed.with("bark"), atlas);
  plants::paint_cards(species, color, seed.with("cards"), atlas);
  const auto texture = std::make_shared<const Image>(std::move(atlas));
  const plants::Skeleton skeleton = plants::grow(species, seed);
  const plants::CrownLight light(species, skeleton);
  const auto level = [&](std::size_t number) {
    ModelPart part = plants::plant_mesh(species, skeleton, light, number);
    part.texture = texture;
    part.cutoff = 0.45F;
    part.is_double_sided = true;
    return std::vector{std::move(part)};
  };
  Model plant{.name = name, .parts = level(0), .distant = {ModelPart()}, .middle_levels = {level(1), level(2)}};

  Model faceted = *make_model(name, {}, request.seed);
  fit_within(faceted, plant);
  plant.distant = {plants::impostor_of(plant.parts.front())};
  apply_fit(request.fit, request.scale, faceted, &plant);
  return plant;
}

std::uint64_t digest_of_plant(const std::string& name, const PlantRequest& request) {
  constexpr Color none{-1, -1, -1};
  const auto& [variant, width, branches, droop, gnarl, foliage, leaf_size, bark_color] = request.shape;
  const ModelFit& fit = request.fit;
  Digest digest;
  digest.add(name);
  digest.add(std::array{request.seed.bits});
  digest.add(std::array{request.tint.value_or(none), bark_color.value_or(none)});
  digest.add(std::array{width, branches, droop, gnarl, foliage, leaf_size, request.scale, fit.turn, fit.sink,
                        fit.height.value_or(0)});
  digest.add(std::array{variant, static_cast<int>(fit.up), fit.pivot == ModelFit::Pivot::base ? 1 : 0});
  return digest.value();
}

struct LazyPlant {
  std::once_flag is_grown;
  Model model;
};

/// Worlds that live at the same time share equal plants, so that a change to a recipe does not grow them all again.
std::shared_ptr<LazyPlant> shared_plant(std::uint64_t digest) {
  static std::mutex mutex;
  static std::map<std::uint64_t, std::weak_ptr<LazyPlant>> living;
  const std::scoped_lock lock(mutex);
  std::erase_if(living, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<LazyPlant> plant = living[digest].lock();
  if (!plant) living[digest] = plant = std::make_shared<LazyPlant>();
  return plant;
}

}  // namespace

std::function<const Model&()> natural_plant(const std::string& name, const PlantRequest& request) {
  if (plants::find_species(name) == nullptr) return {};
  return [plant = shared_plant(digest_of_plant(name, request)), name, request]() -> const Model& {
    std::call_once(plant->is_grown, [&] { plant->model = grown_plant(name, request); });
    return plant->model;
  };
}

}  // namespace knoll
