#include "field/latitude.hpp"

#include "field/layers/amplitude.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/latitude.cpp"
#include <hwy/foreach_target.h>

#include "field/noise/stripes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

void latitude_kernel(const Space& space, double pole_distance, const Positions& points, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const Floats z = to_floats(load(points.axes[points.dimensions - 1], i));
    Floats latitude = z * static_cast<float>(-1 / pole_distance);
    if (space.radius > 0) {
      const Floats x = to_floats(load(points.axes[0], i));
      latitude = turns_of(to_floats(load(points.axes[1], i)), hn::Sqrt(x * x + z * z)) * 4.0F;
    }
    store(clamp(latitude, -1, 1) + 0.0F, out, i);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(latitude_kernel);

struct Latitude {
  Input amplitude = {1};
  bool is_signed = false;
  double pole_distance = 1e7;
};

Params describe(Latitude& latitude) {
  return {amplitude_param(latitude.amplitude, "The value at the poles"),
          param("signed", latitude.is_signed).help("Makes the south negative"),
          param("pole_distance", latitude.pole_distance)
              .unit("m")
              .limits(1, 1e11)
              .slider(1000, 1e7)
              .help("In a flat world, how far north and south of the origin the poles lie")};
}

Step compile(const Latitude& latitude, LayerContext& context) {
  return [latitude, space = context.space,
          amplitude = context.input(latitude.amplitude, "amplitude")](const LayerWork& work) {
    sample_latitude(space, latitude.pole_distance, work.batch, work.out);
    if (!latitude.is_signed) {
      for (float& value : work.out) value = std::fabs(value);
    }
    amplify(work, amplitude);
  };
}

}  // namespace

void sample_latitude(const Space& space, double pole_distance, Batch& batch, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(latitude_kernel)(space, pole_distance, batch.points(), out);
}

LayerType latitude_layer() {
  return layer_type<Latitude>("latitude", LayerRole::source, "Rises evenly from the equator to the poles");
}

}  // namespace knoll
#endif
