#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "field/compiler.hpp"
#include "field/strokes/stroke_levels.hpp"

namespace knoll {
namespace {

struct SculptStroke {
  enum class Brush : std::uint8_t { raise, lower, flatten, smooth, ramp };

  Brush brush = Brush::raise;
  std::optional<double> height = {};
  StrokeSettings shape = {.softness = 1};
};

Params describe(SculptStroke& stroke) {
  return Params{
             choice("action", stroke.brush, {"raise", "lower", "flatten", "smooth", "ramp"})
                 .help("What the stroke does. `smooth` evens out what is smaller than the brush, and `ramp` makes an "
                       "even grade from the first point to the last"),
             param("height", stroke.height)
                 .limits(-1e8, 1e8)
                 .slider(0, 200)
                 .automatic()
                 .help(
                     "How far to raise or lower, 10 by default. For `flatten` the level, by default that of the ground "
                     "where the stroke starts. For `ramp` the level of its end, by default that of the ground there")} +
         describe(stroke.shape);
}

struct Sculpt {
  std::vector<SculptStroke> strokes;
};

Params describe(Sculpt& sculpt) {
  return {list("strokes", "brush_stroke", sculpt.strokes)
              .limits(0, limits::strokes)
              .help("The strokes of a `sculpt` layer, first to last")};
}

/// A layer's strokes, first to last.
class Sculpting {
 public:
  void add(Stroke stroke) {
    if (runs_.empty() || runs_.back().levels) runs_.emplace_back();
    runs_.back().strokes.push_back(std::move(stroke));
  }

  /// Adds a stroke that pulls the ground toward `levels`.
  void add(const Stroke& stroke, const StrokePath& path, StrokeLevels levels) {
    Ball bounds = ball_around(path.points);
    bounds.radius += 1.01 * path.radius;
    runs_.push_back({{stroke}, std::move(levels), bounds});
  }

  void apply(Batch& batch, std::span<float> values) const {
    std::optional<Ball> bounds;
    for (const Run& run : runs_) {
      if (!run.levels) {
        apply_strokes(run.strokes, batch, values);
      } else if (!values.empty()) {
        if (!bounds) bounds = bounds_of(batch.positions);
        if (run.bounds.touches(*bounds)) pull(run, batch, values);
      }
    }
  }

 private:
  /// Strokes with one value each, or one stroke with levels that vary.
  struct Run {
    std::vector<Stroke> strokes = {};
    StrokeLevels levels = {};
    Ball bounds = {};
  };

  static Ball bounds_of(const Positions& positions) {
    std::array corners{DVec3(0), DVec3(0)};
    for (std::size_t axis = 0; axis < positions.dimensions; ++axis) {
      const auto [low, high] = std::ranges::minmax(positions.axes[axis]);
      corners[0][static_cast<int>(axis)] = low;
      corners[1][static_cast<int>(axis)] = high;
    }
    return ball_around(corners);
  }

  static void pull(const Run& run, Batch& batch, std::span<float> values) {
    const Buffer<> cover = batch.scratch.take(values.size());
    std::ranges::fill(cover, 0.0F);
    apply_strokes(run.strokes, batch, cover);
    const Positions& all = batch.points();
    std::vector<DVec3> covered;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (cover[i] > 0) covered.emplace_back(all.axes[0][i], all.axes[1][i], all.dimensions == 3 ? all.axes[2][i] : 0);
    }
    const std::vector<float> levels = run.levels(covered);
    for (std::size_t i = 0, next = 0; i < values.size(); ++i) {
      if (cover[i] > 0) values[i] = values[i] * (1 - cover[i]) + levels[next++] * cover[i];
    }
  }

  std::vector<Run> runs_;
};

/// The most that the `smooth` strokes of a layer may add up to, in their own radii. A line counts for one more.
constexpr double most_smoothed_radii = 20'000;

Step compile(const Sculpt& sculpt, LayerContext& context) {
  using enum SculptStroke::Brush;
  Sculpting sculpting;
  std::optional<Field> below;
  Scratch scratch;
  const StrokeLevels so_far = [&](std::span<const DVec3> points) {
    if (!below) below = context.below();
    OwnedPositions positions{{.dimensions = context.space.dimensions}};
    for (std::size_t axis = 0; axis < positions.dimensions; ++axis) {
      std::ranges::transform(points, positions.allocate(axis, points.size(), scratch).begin(),
                             [&](const DVec3& point) { return point[static_cast<int>(axis)]; });
    }
    Batch batch(positions, scratch);
    // A grid that is many kilometres wide does without the finest valleys, which would take minutes to erode.
    if (points.size() > 2) batch.stride = std::max(ball_around(points).radius / 2048, 1.0);
    std::vector<float> levels(points.size());
    below->sample(batch, levels);
    sculpting.apply(batch, levels);
    return levels;
  };
  std::vector<Ball> footprint;
  double smoothed = 0;
  for (std::size_t i = 0; i < sculpt.strokes.size(); ++i) {
    const auto& [brush, height, shape] = sculpt.strokes[i];
    Stroke stroke(shape, context.space, context.path() / "strokes" / i, context.diagnostics());
    stroke.add_footprint(context.space.dimensions, footprint);
    if (brush == raise || brush == lower) {
      stroke.mode = brush == raise ? Blend::add : Blend::subtract;
      stroke.value = static_cast<float>(height.value_or(10));
      sculpting.add(std::move(stroke));
      continue;
    }
    Diagnostics repeated;
    const StrokePath path = path_of(shape, context.space, {}, repeated);
    const auto ground_at = [&](const DVec3& point) { return so_far(std::span(&point, 1))[0]; };
    if (brush == flatten) {
      stroke.value = height ? static_cast<float>(*height) : ground_at(path.points.front());
      sculpting.add(std::move(stroke));
    } else if (brush == ramp) {
      const float end = height ? static_cast<float>(*height) : ground_at(path.points.back());
      sculpting.add(stroke, path, ramp_levels(path, ground_at(path.points.front()), end));
    } else {
      smoothed += radii_along(path) + static_cast<double>(path.points.size() - 1);
      if (smoothed <= most_smoothed_radii) sculpting.add(stroke, path, smoothed_levels(path, context.space, so_far));
    }
  }
  if (smoothed > most_smoothed_radii) {
    context.report("strokes",
                   fmt::format("the 'smooth' strokes are {:.0f} times as long as their radii, over the limit of {}",
                               smoothed, most_smoothed_radii),
                   "smooth with a wider brush, or with fewer strokes");
  }
  context.confine_to(std::move(footprint));
  return [sculpting = std::move(sculpting)](const LayerWork& work) {
    std::ranges::copy(work.below, work.out.begin());
    sculpting.apply(work.batch, work.out);
  };
}

}  // namespace

LayerType sculpt_layer() {
  return layer_type<Sculpt>("sculpt", LayerRole::filter,
                            "Brush strokes that raise, lower, flatten and smooth the ground, and make ramps. Its one "
                            "key is the list `strokes`");
}

}  // namespace knoll
