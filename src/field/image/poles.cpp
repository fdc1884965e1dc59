#include "field/image/poles.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "base/exact.hpp"

namespace knoll::imagery {
namespace {

/// How many times steeper than the rest of the map a ring of latitude must be to show that the map is a flat picture.
constexpr double steepest = 4;

/// The root mean square of the differences.
double difference(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (double{a[i]} - b[i]) * (double{a[i]} - b[i]);
  return std::sqrt(sum / static_cast<double>(a.size()));
}

/// The same between neighbours, all the way round.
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

/// Widens a blur until the ring is smooth enough, and takes only as much of the last as that needs.
void calm(std::span<float> ring, double allowed) {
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
  const bool on_edges = has_samples_on_edges(map.width, map.rows);
  const std::size_t around = map.width - (on_edges ? 1 : 0);
  const std::size_t down = map.rows - (on_edges ? 1 : 0);
  const auto ring = [&](std::size_t row) { return std::span(&map.at(0, row), around); };
  const double aspect = 2 * static_cast<double>(down) / static_cast<double>(around);

  // Slopes are in value for one row's distance.
  std::vector<double> southward(map.rows);
  double usual = 0;
  for (std::size_t row = 0; row < map.rows; ++row) {
    if (on_edges) map.at(0, row) = (map.at(0, row) + map.at(around, row)) / 2;
    if (row > 0) southward[row] = difference(ring(row - 1), ring(row));
    usual += std::max(southward[row], roughness(ring(row)) / aspect) / static_cast<double>(map.rows);
  }
  const auto girth_of = [&](std::size_t row) {
    return sin_degrees(180 * (static_cast<double>(row) + (on_edges ? 0 : 0.5)) / static_cast<double>(down));
  };
  const auto fitting_roughness = [&](std::size_t row) {
    return std::max({usual, southward[row], southward[std::min(row + 1, map.rows - 1)]}) * girth_of(row) * aspect;
  };
  bool is_squeezed = false;
  for (std::size_t row = 0; row < map.rows && !is_squeezed; ++row) {
    is_squeezed =
        girth_of(row) > 0 && girth_of(row) * steepest < 1 && roughness(ring(row)) > steepest * fitting_roughness(row);
  }
  for (std::size_t row = 0; row < map.rows; ++row) {
    const double girth = girth_of(row);
    if (girth == 0) {
      std::ranges::fill(ring(row), mean_of(ring(row)));
    } else if (is_squeezed && girth * steepest < 1) {
      // From no steeper than the rest at the pole, to the map's own squeeze where the blurring ends.
      calm(ring(row), mix(1.0, steepest, girth * steepest) * fitting_roughness(row));
    }
    if (on_edges) map.at(around, row) = map.at(0, row);
  }
}

}  // namespace knoll::imagery
