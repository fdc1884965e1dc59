#include "field/image/poles.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll::imagery {
namespace {

/// If a ring of latitude near a pole is this many times steeper than the rest of the map, the map is taken to be a flat
/// picture that was not made for a sphere.
constexpr double steepest = 4;

/// The root mean square of the differences.
double difference(std::span<const float> a, std::span<const float> b) {
  KNOLL_ASSERT(a.size() == b.size());
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (double{a[i]} - b[i]) * (double{a[i]} - b[i]);
  return std::sqrt(sum / static_cast<double>(a.size()));
}

/// The root mean square of the differences between neighbours, all the way round a ring.
double roughness(std::span<const float> ring) {
  double sum = 0;
  double before = ring.back();
  for (const double value : ring) {
    sum += (value - before) * (value - before);
    before = value;
  }
  return std::sqrt(sum / static_cast<double>(ring.size()));
}

float mean_of(std::span<const float> ring) {
  return static_cast<float>(std::accumulate(ring.begin(), ring.end(), 0.0) / static_cast<double>(ring.size()));
}

/// Blurs a ring with ever wider kernels until its roughness is at most `allowed`. The last blur is blended in only as
/// far as is needed.
void smooth_ring(std::span<float> ring, double allowed) {
  const std::size_t count = ring.size();
  std::vector<float> blurred(count);
  double now = roughness(ring);
  for (std::size_t reach = 1; now > allowed; reach *= 2) {
    const bool is_last = 4 * reach > count;
    if (is_last) std::ranges::fill(blurred, mean_of(ring));
    for (std::size_t i = 0; i < count && !is_last; ++i) {
      blurred[i] = ((ring[(i + count - reach) % count] + ring[(i + reach) % count]) + 2 * ring[i]) * 0.25F;
    }
    const double then = roughness(blurred);
    const auto share = static_cast<float>(then < allowed ? (now - allowed) / (now - then) : 1);
    for (std::size_t i = 0; i < count; ++i) ring[i] = mix(ring[i], blurred[i], share);
    now = then;
  }
}

}  // namespace

void fit_to_globe(Grid<float>& map) {
  KNOLL_ASSERT(!map.empty() && map.channels == 1);
  const bool on_edges = has_samples_on_edges(map.width, map.rows);
  const std::size_t around = map.width - (on_edges ? 1 : 0);
  const std::size_t down = map.rows - (on_edges ? 1 : 0);
  const auto ring = [&](std::size_t row) { return std::span(&map.at(0, row), around); };
  const double aspect = 2 * static_cast<double>(down) / static_cast<double>(around);

  // Slopes are measured as the change in value over the distance between two rows.
  std::vector<double> southward(map.rows);
  double usual = 0;
  for (std::size_t row = 0; row < map.rows; ++row) {
    if (on_edges) map.at(0, row) = (map.at(0, row) + map.at(around, row)) / 2;
    if (row > 0) southward[row] = difference(ring(row - 1), ring(row));
    usual += std::max(southward[row], roughness(ring(row)) / aspect) / static_cast<double>(map.rows);
  }
  const auto ring_radius_of = [&](std::size_t row) {
    return sin_degrees(180 * (static_cast<double>(row) + (on_edges ? 0 : 0.5)) / static_cast<double>(down));
  };
  const auto fitting_roughness = [&](std::size_t row) {
    return std::max({usual, southward[row], southward[std::min(row + 1, map.rows - 1)]}) * ring_radius_of(row) * aspect;
  };
  bool is_squeezed = false;
  for (std::size_t row = 0; row < map.rows && !is_squeezed; ++row) {
    is_squeezed = ring_radius_of(row) > 0 && ring_radius_of(row) * steepest < 1 &&
                  roughness(ring(row)) > steepest * fitting_roughness(row);
  }
  for (std::size_t row = 0; row < map.rows; ++row) {
    const double ring_radius = ring_radius_of(row);
    if (ring_radius == 0) {
      std::ranges::fill(ring(row), mean_of(ring(row)));
    } else if (is_squeezed && ring_radius * steepest < 1) {
      // The allowed roughness rises from that of the rest of the map, at the pole, to `steepest` times as much at the
      // latitude where the smoothing ends.
      smooth_ring(ring(row), mix(1.0, steepest, ring_radius * steepest) * fitting_roughness(row));
    }
    if (on_edges) map.at(around, row) = map.at(0, row);
  }
}

}  // namespace knoll::imagery
