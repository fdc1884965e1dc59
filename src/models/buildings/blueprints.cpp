#include "models/buildings/blueprints.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/float_mode.hpp"

namespace knoll::town {
namespace {

struct LazyBuilding {
  std::once_flag is_built;
  Model model;
};

Model built(const Blueprint& blueprint, const BuildingSpec& spec, Random seed, std::optional<Sheet> sheet) {
  const auto level = [&](bool is_near) {
    BuildingBuilder make(seed, is_near, sheet);
    blueprint.build(make, spec);
    return std::move(make).parts();
  };
  return {std::string(blueprint.name), level(true), level(false)};
}

void stretch_building(float top, float height, Model& model) {
  KNOLL_ASSERT(top > 0);
  const float stretch = height / top;
  for (std::vector<ModelPart>* parts : {&model.parts, &model.distant}) {
    for (ModelPart& part : *parts) {
      for (Vec3& position : part.mesh.positions) position.y = position.y / top * height;
      for (Vec3& normal : part.mesh.normals) normal = unit(normal * Vec3(stretch, 1, stretch));
    }
  }
}

}  // namespace

std::span<const Blueprint> all_blueprints() {
  static const std::vector<Blueprint> all = [] {
    std::vector<Blueprint> joined;
    for (const auto& some : {city_blueprints(), works_blueprints(), village_blueprints(), landmark_blueprints()})
      joined.insert(joined.end(), some.begin(), some.end());
    return joined;
  }();
  return all;
}

Model make_building(const Blueprint& blueprint, const BuildingSpec& spec, Random seed) {
  Model model = built(blueprint, spec, seed, {});
  const float top = model.bounds().high.y;
  stretch_building(top, spec.height, model);
  apply_fit(spec.fit, spec.scale, model);
  model.form = NaturalForm::building;
  model.natural = [lazy = std::make_shared<LazyBuilding>(), &blueprint, spec, seed, top]() -> const Model& {
    std::call_once(lazy->is_built, [&] {
      const ExactFloatMode mode;
      Model plain = built(blueprint, spec, seed, {});
      const bool is_urban = blueprint.set == "towers" || blueprint.set == "blocks" || blueprint.set == "works";
      lazy->model = built(blueprint, spec, seed, is_urban ? Sheet::city : Sheet::village);
      for (Model* own : {&plain, &lazy->model}) stretch_building(top, spec.height, *own);
      apply_fit(spec.fit, spec.scale, plain, &lazy->model);
    });
    return lazy->model;
  };
  return model;
}

Model make_lamp() {
  BuildingBuilder make({}, true);
  make.beam({0, -0.5F, 0}, {0, 7, 0}, 0.09F, steel);
  make.beam({0, 6.9F, 0}, {0, 7.3F, 1.3F}, 0.07F, steel);
  make.prism(oblong({0.25F, 0.6F}, {0, 1.7F}), 7.2F, 7.4F, {{1, 0.9F, 0.7F}, true});
  return {.name = "lamp", .parts = std::move(make).parts(), .usual_collider = Collider::capsule};
}

ColorScheme color_scheme_of(const BuildingSpec& spec) {
  constexpr std::array<ColorScheme, 5> schemes{{{{0.62F, 0.64F, 0.66F}, {0.025F, 0.065F, 0.12F}, {0.1F, 0.62F, 0.9F}},
                                                {{0.1F, 0.12F, 0.155F}, {0.06F, 0.16F, 0.25F}, {0.1F, 0.62F, 0.9F}},
                                                {{0.5F, 0.44F, 0.36F}, {0.03F, 0.045F, 0.065F}, {0.9F, 0.36F, 0.05F}},
                                                {{0.29F, 0.35F, 0.42F}, {0.02F, 0.075F, 0.1F}, {0.1F, 0.62F, 0.9F}},
                                                {{0.7F, 0.68F, 0.63F}, {0.035F, 0.09F, 0.11F}, {0.9F, 0.36F, 0.05F}}}};
  ColorScheme scheme = schemes[spec.variant % schemes.size()];
  if (!spec.tint) return scheme;
  scheme.trim = *spec.tint;
  scheme.wall = mix(scheme.wall, scheme.wall * *spec.tint, 0.18F);
  return scheme;
}

void plinth(BuildingBuilder& make, const Outline& outline) { make.prism(outline, -1, 0.25F, concrete); }

void antenna(BuildingBuilder& make, const Vec2& place, float bottom, float top) {
  const float thick = std::min(0.15F + 0.018F * (top - bottom), 0.7F);
  make.loft(circle(thick, 4, place), bottom, circle(0.12F, 4, place), top - 0.5F, steel);
  make.prism(circle(0.42F, 4, place), top - 0.6F, top, {{1, 0.06F, 0.04F}, true});
  for (const float share : {0.4F, 0.6F}) {
    const float y = mix(bottom, top, share);
    if (make.is_near) make.prism(oblong({2.4F * thick, 0.1F}, place), y, y + 0.2F, steel);
  }
}

void roof_gear(BuildingBuilder& make, const Vec2& half, const Vec2& centre, float y) {
  const int first = static_cast<int>(make.pick(900, 0, 4));
  for (int i = 0; i < (make.is_near ? 4 : 2); ++i) {
    const int quarter = (first + 3 * i) % 4;
    const Vec2 place = centre + half * Vec2(quarter % 2 == 0 ? 0.5F : -0.5F, quarter < 2 ? 0.5F : -0.5F);
    const Vec2 size = half * Vec2(make.pick(910 + i, 0.28F, 0.46F), make.pick(920 + i, 0.28F, 0.46F));
    const float round = std::min(size.x, size.y);
    if (i == 0) {
      make.prism(oblong(size, place), y, y + 2.8F, concrete * 1.4F);
    } else if (i == 1) {
      make.prism(oblong(size, place), y, y + 1.4F, steel * 1.4F);
      make.prism(circle(0.75F * round, 8, place), y + 1.4F, y + 1.6F, gunmetal);
    } else if (i == 2) {
      make.prism(circle(0.8F * round, 8, place), y, y + 2.2F, Vec3(0.55F));
    } else {
      const auto corner = [&](float x, float z) { return at_height(place + size * Vec2(x, z), y + 0.9F - 0.4F * z); };
      make.prism(oblong(size * 0.8F, place), y, y + 0.55F, gunmetal);
      make.face({corner(-1, 1), corner(1, 1), corner(1, -1), corner(-1, -1)}, Vec3(0.02F, 0.04F, 0.13F));
    }
  }
}

}  // namespace knoll::town
