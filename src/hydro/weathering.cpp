#include "hydro/weathering.hpp"

#include "base/assert.hpp"
#include "hydro/levels.hpp"
#include "hydro/pick.hpp"
#include "hydro/rows.hpp"

namespace knoll {
namespace {

/// The exponent of the catchment in the stream power law. Valleys come out less concave, since their floors fill.
constexpr float concavity = 0.55F;

float positive(float value) { return value > 0 ? value : 0; }

/// The weights of the nine-point Laplacian, which favours no direction.
float mean_around(const float* at, std::ptrdiff_t width) {
  return ((at[-1] + at[1]) + (at[-width] + at[width])) * 0.2F +
         ((at[-1 - width] + at[1 + width]) + (at[1 - width] + at[width - 1])) * 0.05F;
}

/// Samples on the map's edges are outlets, so stream power does not erode them. They follow their inner neighbours
/// instead, and are cut down further where a large stream leaves the map.
void follow_at_edges(Grid<float>& heights, const Grid<float>& first, std::span<const Vec2> loads, const Rates& rates) {
  if (heights.width < 3 || heights.rows < 3) return;
  for (std::size_t y = 0; y < heights.rows; ++y) {
    const std::size_t inner_y = std::clamp<std::size_t>(y, 1, heights.rows - 2);
    for (std::size_t x = 0; x < heights.width; x += y == inner_y ? heights.width - 1 : 1) {
      const std::size_t inner_x = std::clamp<std::size_t>(x, 1, heights.width - 2);
      const float own = first.at(x, y);
      if (own <= rates.base) continue;
      const float stream = std::sqrt(loads[y * heights.width + x].x) * rates.cell / rates.unit;
      const float inner = heights.at(inner_x, inner_y);
      const float lowest =
          std::min(mix(rates.base, own, 0.5F / (1 + stream / 8)), std::max(inner, mix(rates.base, own, 0.01F)));
      const float beside = inner + 0.5F * (own - first.at(inner_x, inner_y));
      const float followed = std::max(lowest, mix(beside, std::min(own, beside), saturate(stream / 2 - 1)));
      heights.at(x, y) = mix(followed, lowest, saturate(rates.cutting * stream * rates.cell / (16 * rates.unit)));
    }
  }
}

float lowest_cut(const Rates& rates) { return rates.base + 1e-4F * rates.cell; }

constexpr std::size_t cut_at_once = 256;

/// Writes the new heights of some samples into `ground.spare`, from the last to the first. Only the last loop needs the
/// new heights of receivers, so the one before it can be vector code.
void cut_by_streams(Weathering& ground, const Grid<float>& first, std::span<const std::uint32_t> cells,
                    const Rates rates) {
  using Values = std::array<float, cut_at_once>;
  const float* const old = ground.heights.values.data();
  std::array<std::uint32_t, cut_at_once> receivers;
  Values owns, drops, slopes, runs, counts, steepnesses, hardnesses, firsts, sediments;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::uint32_t cell = cells[i];
    receivers[i] = ground.drainage.receiver(cell);
    owns[i] = old[cell];
    drops[i] = old[cell] - old[receivers[i]];
    slopes[i] = ground.slopes.values[cell];
    runs[i] = ground.drainage.run(cell);
    counts[i] = ground.loads[cell].x;
    steepnesses[i] = ground.loads[cell].y;
    hardnesses[i] = ground.hardness.values[cell];
    firsts[i] = first.values[cell];
    sediments[i] = ground.sediment.values[cell];
  }

  const float cell_area = rates.cell * rates.cell / (rates.unit * rates.unit);
  Values kept_shares, graded_rises, talus_rises, lifts;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    // The direction to the receiver is seldom straight downhill. Using only the downhill component of the distance
    // keeps the grid's axes from showing in the result.
    const float downhill = drops[i] / (slopes[i] + 1e-20F);
    const float at_least = downhill < 0.3F ? 0.3F : downhill;
    const float run = (runs[i] < at_least ? runs[i] : at_least) * rates.cell;
    const float catchment = counts[i] * cell_area;
    const float hard = hardnesses[i];
    const float power = rates.cutting * rough_pow(catchment, concavity) * (1 - 0.8F * hard) * rates.unit / run;
    kept_shares[i] = 1 / (1 + power);
    // A stream from steep ground carries much, and needs a steep bed to carry it on. That builds fans.
    const float steepness = steepnesses[i] / counts[i];
    const float load = 0.03F + (steepness < 0.6F ? steepness : 0.6F);
    graded_rises[i] = run * rates.fan_slope * load * rough_pow(catchment > 1 ? catchment : 1, -0.4F);
    talus_rises[i] = run * rates.talus * (1 + 0.5F * hard);
    lifts[i] = owns[i] + rates.uplift * (firsts[i] - rates.base);
  }

  const float lowest = lowest_cut(rates);
  float* const fresh = ground.spare.values.data();
  float* const sediment = ground.sediment.values.data();
  const auto above_zero = [](float value) { return pick(value > 0, value, 0); };
  for (std::size_t i = cells.size(); i-- > 0;) {
    const float lifted = lifts[i];
    const float below = std::max(fresh[receivers[i]], lowest);
    const float graded = below + graded_rises[i];
    const float cut = mix(graded, lifted, kept_shares[i]);
    const float slid = cut - rates.sliding * above_zero(cut - (below + talus_rises[i]));
    const float filled = lifted + std::min((graded - lifted) * rates.settling, 0.05F * rates.cell);
    fresh[cells[i]] = pick(lifted > graded, slid, filled);
    sediment[cells[i]] = above_zero(sediments[i] + pick(lifted > graded, -above_zero(owns[i] - slid), filled - lifted));
  }
}

}  // namespace

void Weathering::measure_slopes(const Jobs& jobs) {
  if (slopes.empty()) slopes = Grid<float>(heights.width, heights.rows);
  const auto width = static_cast<std::ptrdiff_t>(heights.width);
  for_rows(jobs, 1, heights.rows - 1, heights.width, [&, width](std::size_t row) {
    const float* __restrict const here = &heights.at(0, row);
    float* __restrict const out = &slopes.at(0, row);
    for (std::ptrdiff_t x = 1; x < width - 1; ++x) {
      const auto squared_drop = [&](std::ptrdiff_t step) {
        const float drop = positive(here[x] - (here[x - step] < here[x + step] ? here[x - step] : here[x + step]));
        return drop * drop;
      };
      out[x] = std::sqrt(0.5F * (squared_drop(1) + squared_drop(width)) +
                         0.25F * (squared_drop(width + 1) + squared_drop(width - 1)));
    }
  });
}

void Weathering::step(const Grid<float>& first, const Routing& routing, const Rates& given, const Jobs& jobs) {
  KNOLL_ASSERT(first.width == heights.width && first.rows == heights.rows);
  KNOLL_ASSERT(sediment.values.size() == heights.values.size() && hardness.values.size() == heights.values.size());
  const Rates rates = given;
  drainage.route(heights, routing, jobs);
  measure_slopes(jobs);
  if (spare.empty()) spare = heights;
  loads.resize(heights.values.size());
  const float per_cell = 1 / rates.cell;
  for (std::size_t i = 0; i < loads.size(); ++i) {
    const float slope = slopes.values[i] * per_cell;
    loads[i] = {1, slope * slope};
  }
  drainage.accumulate(loads);

  const float lowest = lowest_cut(rates);
  spare.values = heights.values;
  for (std::span<const std::uint32_t> rest = drainage.downstream(); !rest.empty();) {
    const std::size_t count = std::min(rest.size(), cut_at_once);
    cut_by_streams(*this, first, rest.last(count), rates);
    rest = rest.first(rest.size() - count);
  }

  const auto width = static_cast<std::ptrdiff_t>(heights.width);
  for_rows(jobs, 1, heights.rows - 1, heights.width, [&, width, rates, lowest](std::size_t row) {
    const float* __restrict const here = &spare.at(0, row);
    const float* __restrict const loose = &sediment.at(0, row);
    float* __restrict const out = &heights.at(0, row);
    const float per_metre = 1 / rates.thickness;
    for (std::ptrdiff_t x = 1; x < width - 1; ++x) {
      const float share = mix(rates.creep, rates.spreading, saturate(loose[x] * per_metre));
      const float crept = mix(here[x], mean_around(here + x, width), share);
      out[x] = here[x] > rates.base ? (crept > lowest ? crept : lowest) : here[x];
    }
  });
  follow_at_edges(heights, first, loads, rates);
}

void Weathering::floor_valleys(const Rates& rates, float amount, int passes, const Jobs& jobs) {
  KNOLL_ASSERT(loads.size() == heights.values.size());
  Grid<float> shares(heights.width, heights.rows);
  for (std::size_t i = 0; i < loads.size(); ++i) shares.values[i] = std::sqrt(loads[i].x);
  blur(shares, 0.5 + 0.5 * rates.unit / rates.cell);
  for (std::size_t i = 0; i < loads.size(); ++i) {
    const float is_gentle = saturate(2 - 3 * slopes.values[i] / rates.cell);
    shares.values[i] = heights.values[i] > rates.base ? saturate(0.09F * amount * shares.values[i] - 1) * is_gentle : 0;
  }
  const auto width = static_cast<std::ptrdiff_t>(heights.width);
  spare.values = heights.values;
  for (int pass = 0; pass < passes; ++pass) {
    std::swap(spare, heights);
    for_rows(jobs, 1, heights.rows - 1, heights.width, [&, width](std::size_t row) {
      const float* __restrict const here = &spare.at(0, row);
      const float* __restrict const share = &shares.at(0, row);
      float* __restrict const loose = &sediment.at(0, row);
      float* __restrict const out = &heights.at(0, row);
      for (std::ptrdiff_t x = 1; x < width - 1; ++x) {
        const float wanted = (mean_around(here + x, width) - here[x]) * share[x];
        const float gain = wanted > -loose[x] ? wanted : -loose[x];
        out[x] = here[x] + gain;
        loose[x] += gain;
      }
    });
  }
}

}  // namespace knoll
