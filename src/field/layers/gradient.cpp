#include <algorithm>

#include "base/limits.hpp"
#include "field/layers/amplitude.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/gradient.cpp"
#include <hwy/foreach_target.h>

#include "field/noise/stripes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

void gradient_kernel(const Positions& points, std::array<double, 3> from, std::array<double, 3> span, bool radial,
                     bool smooth, std::span<float> out) {
  double squared = 0;
  for (std::size_t axis = 0; axis < points.dimensions; ++axis) squared += span[axis] * span[axis];
  const Doubles per_squared = hn::Set(double_tag, 1 / std::max(squared, 1e-12));
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    Coordinates sum{hn::Zero(double_tag), hn::Zero(double_tag)};
    for (std::size_t axis = 0; axis < points.dimensions; ++axis) {
      const Coordinates at = load(points.axes[axis], i);
      const Doubles lower = at.lower - hn::Set(double_tag, from[axis]);
      const Doubles upper = at.upper - hn::Set(double_tag, from[axis]);
      const Doubles along = hn::Set(double_tag, span[axis]);
      sum = {sum.lower + lower * (radial ? lower : along), sum.upper + upper * (radial ? upper : along)};
    }
    Floats share = saturate(to_floats({sum.lower * per_squared, sum.upper * per_squared}));
    if (radial) share = hn::Sqrt(share + 0.0F);
    store(smooth ? ease(share) : share, out, i);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(gradient_kernel);

struct Gradient {
  enum class Shape : std::uint8_t { linear, radial };

  Shape shape = Shape::linear;
  Axes from = {0, 0, 0};
  Axes to = {1000, 0, 0};
  Input amplitude = {1};
  bool smooth = false;
};

Params describe(Gradient& gradient) {
  const auto place = [](std::string_view key, Axes& member) {
    return param(key, member).unit("m").limits(-limits::coordinate, limits::coordinate).slider(-5000, 5000);
  };
  return {choice("shape", gradient.shape, {"linear", "radial"}).help("A ramp, or a bowl around `from`"),
          place("from", gradient.from).help("Where the value is 0"),
          place("to", gradient.to).help("Where the value reaches the amplitude, and levels off"),
          amplitude_param(gradient.amplitude, "The value at `to` and beyond"),
          param("smooth", gradient.smooth).help("Eases into both ends")};
}

Step compile(const Gradient& gradient, LayerContext& context) {
  const std::array<double, 3> from = per_axis(gradient.from, context.space.dimensions);
  std::array<double, 3> span = per_axis(gradient.to, context.space.dimensions);
  for (std::size_t axis = 0; axis < 3; ++axis)
    span[axis] = axis < context.space.dimensions ? span[axis] - from[axis] : 0;
  if (span == std::array<double, 3>{}) {
    context.report("to", "the gradient's 'from' and 'to' are the same place", "move one of them");
  }
  return [=, amplitude = context.input(gradient.amplitude, "amplitude")](const LayerWork& work) {
    const bool radial = gradient.shape == Gradient::Shape::radial;
    HWY_DYNAMIC_DISPATCH(gradient_kernel)(work.batch.points(), from, span, radial, gradient.smooth, work.out);
    amplify(work, amplitude);
  };
}

}  // namespace

LayerType gradient_layer() {
  return layer_type<Gradient>("gradient", LayerRole::source, "Rises from one place to another");
}

}  // namespace knoll
#endif
