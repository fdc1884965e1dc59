#include "field/layers/curve.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "field/layers/amplitude.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/curve.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

/// Each piece is {start, 1 / length, and the cubic's four coefficients}.
void curve_kernel(std::span<const float> inputs, std::span<float> out, std::span<const std::array<float, 6>> pieces) {
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const Floats input = load(inputs, i);
    std::array<Floats, 6> piece;
    for (std::size_t part = 0; part < 6; ++part) piece[part] = splat(pieces[0][part]);
    for (const auto& later : pieces.subspan(1)) {
      const Mask reached = input >= splat(later[0]);
      for (std::size_t part = 0; part < 6; ++part) piece[part] = select(reached, splat(later[part]), piece[part]);
    }
    const Floats t = saturate((input - piece[0]) * piece[1]);
    store(piece[2] + t * (piece[3] + t * (piece[4] + t * piece[5])), out, i);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(curve_kernel);

struct Curve {
  CurvePoints points = {{0, 0}, {1, 1}};
  Input amplitude = {1};
};

Params describe(Curve& curve) {
  return {
      param("points", curve.points).help("Pairs of [input, output]. Beyond the first and last the curve is level"),
      param("amplitude", curve.amplitude).slider(0, 2000).help("Multiplies the output, for curves drawn from 0 to 1")};
}

/// Tangents are harmonic means of the neighbouring secants (Fritsch and Butland), so no piece overshoots its ends.
std::vector<std::array<float, 6>> pieces_of(const CurvePoints& points) {
  KNOLL_ASSERT(points.size() >= 2);
  const auto length = [&](std::size_t i) { return std::max(points[i + 1][0] - points[i][0], 1e-18); };
  const auto secant = [&](std::size_t i) { return (points[i + 1][1] - points[i][1]) / length(i); };
  const auto tangent = [&](std::size_t i) {
    const double before = secant(i == 0 ? 0 : i - 1);
    const double after = secant(std::min(i, points.size() - 2));
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
  };
  std::vector<std::array<float, 6>> pieces;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const double rise = points[i + 1][1] - points[i][1];
    const double leaving = tangent(i) * length(i);
    const double arriving = tangent(i + 1) * length(i);
    const std::array piece{points[i][0],
                           1 / length(i),
                           points[i][1],
                           leaving,
                           3 * rise - 2 * leaving - arriving,
                           leaving + arriving - 2 * rise};
    std::ranges::transform(piece, pieces.emplace_back().begin(), [](double part) { return static_cast<float>(part); });
  }
  return pieces;
}

Step compile(const Curve& curve, LayerContext& context) {
  return [pieces = pieces_of(curve.points),
          amplitude = context.input(curve.amplitude, "amplitude")](const LayerWork& work) {
    HWY_DYNAMIC_DISPATCH(curve_kernel)(work.below, work.out, pieces);
    amplify(work, amplitude);
  };
}

}  // namespace

std::vector<float> outputs_at(const CurvePoints& points, std::span<const float> inputs) {
  std::vector<float> outputs(inputs.size());
  HWY_DYNAMIC_DISPATCH(curve_kernel)(inputs, outputs, pieces_of(points));
  return outputs;
}

LayerType curve_layer() {
  return layer_type<Curve>("curve", LayerRole::filter,
                           "Sends values through a smooth curve that never overshoots its points, so that flat plains "
                           "can lie under steep peaks");
}

}  // namespace knoll
#endif
