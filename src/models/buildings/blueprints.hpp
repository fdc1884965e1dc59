#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/values.hpp"
#include "models/buildings/building_builder.hpp"

namespace knoll::town {

/// What one building of a blueprint is to be like.
struct Order {
  float height = 0;         ///< To its highest point, roughly: it is stretched to that afterwards.
  std::size_t variant = 0;  ///< Picks its colours.
  std::optional<Vec3> tint = {};
};

/// A built-in building. It stays within its footprint, and reaches a little below its origin.
struct Blueprint {
  std::string_view name;
  std::string_view set;
  void (*build)(BuildingBuilder&, const Order&);
  DVec2 footprint;
  Range usual;     ///< Heights.
  Range possible;  ///< Those at which it still looks right.
  int variants = 2;
  double weight = 1;
  int max_count = 100'000;
  double yard = 0;
};

std::span<const Blueprint> city_blueprints();
std::span<const Blueprint> works_blueprints();
std::span<const Blueprint> village_blueprints();

Model make_building(const Blueprint& blueprint, const Order& order, Random seed);
/// Its arm reaches toward +Z.
Model make_lamp();

/// The colours of a city's building.
struct Livery {
  Vec3 wall;
  Vec3 glass;
  Vec3 trim;  ///< For stripes, and for lights.
};

Livery livery_of(const Order& order);

constexpr Vec3 steel(0.3F, 0.32F, 0.35F);
constexpr Vec3 gunmetal(0.06F, 0.066F, 0.078F);
constexpr Vec3 roofing(0.13F, 0.135F, 0.145F);
constexpr Vec3 concrete(0.3F, 0.3F, 0.3F);

/// A low step that reaches into the ground.
void plinth(BuildingBuilder& make, const Outline& outline);
/// A thin mast with a red light on top.
void antenna(BuildingBuilder& make, const Vec2& place, float bottom, float top);
/// Vents, tanks and a stair head, within `half` of `centre` and up to 3 m tall.
void roof_gear(BuildingBuilder& make, const Vec2& half, const Vec2& centre, float y);

}  // namespace knoll::town
