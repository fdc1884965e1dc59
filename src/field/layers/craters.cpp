#include "field/layers/craters.hpp"

#include <algorithm>
#include <numbers>

#include "field/layers/amplitude.hpp"
#include "field/noise/warp.hpp"
#include "field/solid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/craters.cpp"
#include <hwy/foreach_target.h>

#include "field/noise/stripes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

/// The height at `x` radii from the centre, for a crater of depth 1.
HWY_INLINE Floats profile(Floats x, float floor, float rim, Floats wear) {
  const Floats bowl = smooth_max(x * x * (1 + floor) - (1 + floor), splat(-1), 0.3F) + rim;
  const Floats outside = at_least((1.9F - x) * (1 / 0.9F), 0);
  const Floats blanket = outside * outside * rim;
  const Floats sharp = 0.0F - smooth_max(0.0F - bowl, 0.0F - blanket, 0.12F);
  const Floats worn = 0.0F - smooth_max(0.0F - bowl, 0.0F - blanket, 0.9F);
  return mix(sharp, worn, wear);
}

/// Sums the craters of one size. Each corner of the point's cell owns one crater, whose centre lies within half a cell
/// of the corner and whose effect reaches at most half a cell further. In three dimensions a centre is projected onto
/// the ground, and its crater fades out if the centre is far above or below the ground.
template <std::size_t Dimensions>
HWY_INLINE Floats craters_of_size(const CratersPlan& plan, const CratersPlan::Size& size,
                                  const std::array<Coordinates, Dimensions>& at, const Tangents<Dimensions>& tangents) {
  std::array<Place, Dimensions> places;
  for (std::size_t axis = 0; axis < Dimensions; ++axis) places[axis] = place_on(size.lattice, axis, at[axis]);
  Floats sum = splat(0);
  for (unsigned corner = 0; corner < 1U << Dimensions; ++corner) {
    Bits keys = splat_bits(0);
    Vectors<Dimensions> toward;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      const unsigned far = corner >> axis & 1U;
      keys = hn::Xor(keys, step(places[axis].key, axis, static_cast<int>(far)));
      toward[axis] = static_cast<float>(far) - places[axis].fraction;
    }
    const Bits hashed = hash(keys);
    const Vectors<3> jitter{random<0>(hashed), random<1>(hashed), random<2>(hashed)};
    for (std::size_t axis = 0; axis < Dimensions; ++axis)
      toward[axis] = toward[axis] + jitter[axis] * (0.5F * random_unit);
    const Floats squared = dot(toward, toward);
    if (hn::AllFalse(float_tag, squared < splat(0.25F))) continue;

    const Bits more = hash(hashed);
    const Floats radius = 0.17F + random<0>(more) * (0.035F * random_unit);
    const Floats wear = saturate((0.5F + random<1>(more) * (0.5F * random_unit)) * (1.6F * plan.age));
    Floats strength =
        hn::IfThenElseZero(hn::Abs(random<2>(more)) * random_unit < splat(plan.density), 1.0F - 0.75F * wear);
    Floats level_squared = squared;
    if constexpr (Dimensions == 3) {
      const Floats above = dot(toward, tangents.up);
      level_squared = at_least(squared - above * above, 0) + 0.0F;
      strength = strength * ease((0.26F - hn::Abs(above + squared * (0.5F * size.curvature))) * 25.0F);
    }
    // The profile is 0 from 1.9 radii on.
    const Mask is_near = hn::And(squared < splat(0.25F), level_squared < radius * radius * 3.65F);
    if (hn::AllFalse(float_tag, hn::And(is_near, strength > splat(0)))) continue;
    const Floats x = at_most(hn::Sqrt(level_squared) / radius, 2);
    sum = sum + profile(x, size.floor, plan.rim, wear) * radius * strength * ease((0.25F - squared) * 25.0F);
  }
  return sum * size.depth;
}

template <std::size_t Dimensions>
void craters_in(const CratersPlan& plan, const Positions& points, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const auto at = load_points<Dimensions>(points, i);
    const auto tangents = Tangents<Dimensions>::at(at, plan.space);
    Floats sum = splat(0);
    for (const CratersPlan::Size& size : plan.sizes) sum = sum + craters_of_size(plan, size, at, tangents);
    store(sum, out, i);
  }
}

/// Craters in a volume, where `feet` are the samples projected onto the surface of its solids. Each size of crater is
/// evaluated only near the surface that the larger sizes left, which saves most of the work.
void craters_on_solids(const CratersPlan& plan, const Positions& feet, const SolidDepths& bearings,
                       std::span<const float> densities, std::span<const float> depths, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const auto at = load_points<3>(feet, i);
    const Tangents<3> tangents{{load(bearings.ups[0], i), load(bearings.ups[1], i), load(bearings.ups[2], i)}, {}};
    const Floats below = load(densities, i);
    const Floats depth = load(depths, i);
    Floats sum = splat(0);
    for (const CratersPlan::Size& size : plan.sizes) {
      const Floats nearness = ease(1.5F - 1.5F * hn::Abs(below + sum) / at_least(depth * size.reach, 1e-9F));
      if (!hn::AllTrue(float_tag, nearness == splat(0)))
        sum = sum + craters_of_size(plan, size, at, tangents) * depth * nearness;
    }
    store(sum + 0.0F, out, i);
  }
}

void craters_kernel(const CratersPlan& plan, const Positions& points, std::span<float> out) {
  (points.dimensions == 2 ? craters_in<2> : craters_in<3>)(plan, points, out);
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(craters_kernel);
HWY_EXPORT(craters_on_solids);

struct Craters {
  std::optional<double> scale = {};
  std::optional<double> smallest = {};
  double density = 0.7;
  Input depth = {0.2};
  double floor = 0.5;
  double rim = 0.28;
  double age = 0.5;
  double roughness = 0.3;
};

Params describe(Craters& craters) {
  return {scale_param(craters.scale,
                      "Width of the largest craters, 300 by default. On a planet at most its radius, and by default "
                      "half that. In a volume they lie on its solids")
              .automatic(),
          param("smallest", craters.smallest)
              .unit("m")
              .limits(1e-3, 1e9)
              .slider(1, 500)
              .automatic()
              .help("Width of the smallest, by default a fiftieth of that. Half the width brings four times as many, "
                    "down to a millionth of `scale`"),
          param("density", craters.density).limits(0, 1).help("How crowded they are"),
          param("depth", craters.depth).limits(0, 2).slider(0, 0.5).help("A fresh crater's depth over its width"),
          param("floor", craters.floor).limits(0, 1).help("How wide and level the floors of the large ones are"),
          param("rim", craters.rim).limits(0, 1).help("The share of the depth that stands above the ground as a rim"),
          param("age", craters.age).limits(0, 1).help("How worn and shallow they are; each is so to its own degree"),
          param("roughness", craters.roughness).limits(0, 1).help("How far their outlines stray from circles")};
}

Step volume_step(const CratersPlan& plan, const Warp& warp, const Source& depth, const Field& solids) {
  const float reach = 1.001F * std::ranges::max(plan.sizes, {}, &CratersPlan::Size::reach).reach;
  return [=](const LayerWork& work) {
    Scratch& scratch = work.batch.scratch;
    // Samples beyond the reach of every size get 0, so only the others are projected onto the solids.
    const std::span<const float> all_depths = work.batch.values_of(depth);
    const Buffer<std::uint32_t> near = scratch.take<std::uint32_t>(work.out.size());
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < work.out.size(); ++i) {
      near[count] = i;
      count += std::fabs(work.below[i]) < std::max(all_depths[i] * reach, 2e-9F) ? 1U : 0U;
    }
    std::ranges::fill(work.out, 0.0F);
    if (count == 0) return;
    const OwnedPositions feet = picked(warp.apply(work.batch.positions, scratch), {near.data(), count}, scratch);
    const SolidDepths bearings = solid_depths_at(solids, feet, scratch);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < count; ++i) feet.storage[axis][i] += bearings.depths[i] * bearings.ups[axis][i];
    }
    const std::array own{scratch.take(count), scratch.take(count), scratch.take(count)};
    const auto& [densities, depths, out] = own;
    for (std::size_t i = 0; i < count; ++i) {
      densities[i] = work.below[near[i]];
      depths[i] = all_depths[near[i]];
    }
    HWY_DYNAMIC_DISPATCH(craters_on_solids)(plan, feet, bearings, densities, depths, out);
    for (std::size_t i = 0; i < count; ++i) work.out[near[i]] = out[i];
  };
}

Step compile(const Craters& craters, LayerContext& context) {
  constexpr double widest_in_cells = 0.41;
  const double radius = context.space.radius;
  const double largest = radius > 0 ? std::min(craters.scale.value_or(radius / 2), radius)
                                    : craters.scale.value_or(context.space.box ? length(*context.space.box) / 8 : 300);
  CratersPlan plan{context.space,
                   {},
                   static_cast<float>(craters.density),
                   static_cast<float>(craters.rim),
                   static_cast<float>(craters.age)};
  double floor = 2.5 * craters.floor;
  for (double width = largest;
       plan.sizes.empty() || width >= std::max(craters.smallest.value_or(largest / 50), 1e-6 * largest);
       width /= std::numbers::sqrt2) {
    const double cell = width / widest_in_cells;
    // Large craters slump, so they are shallower for their width.
    plan.sizes.push_back({Lattice::seeded(context.seed.with(plan.sizes.size()), {1 / cell, 1 / cell, 1 / cell}),
                          static_cast<float>(radius > 0 ? cell / radius : 0),
                          static_cast<float>(2 * cell / (1 + 0.6 * floor)), static_cast<float>(floor),
                          static_cast<float>(3.5 * width / (1 + 0.6 * floor))});
    floor *= 0.78;
  }
  const Warp warp({.distance = 0.07 * largest * craters.roughness, .octaves = context.space.box ? 3 : 5},
                  0.25 * largest, context.space.dimensions, context.seed);
  const Source depth = context.input(craters.depth, "depth");
  if (context.space.box) return volume_step(plan, warp, depth, solids_of(context.program()));
  return [plan, warp, depth](const LayerWork& work) {
    const OwnedPositions warped = warp.apply(work.batch.positions, work.batch.scratch);
    HWY_DYNAMIC_DISPATCH(craters_kernel)(plan, warp.moves() ? warped : work.batch.points(), work.out);
    amplify(work, depth);
  };
}

}  // namespace

LayerType craters_layer() {
  return layer_type<Craters>("craters", LayerRole::source,
                             "Impact craters with bowl, floor and rim: a few large and many small");
}

}  // namespace knoll
#endif
