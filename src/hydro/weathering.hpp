#pragma once

#include "base/vector.hpp"
#include "hydro/drainage.hpp"

namespace knoll {

/// The rates of one step of erosion at one resolution.
struct Rates {
  float cell = 1;       ///< Metres between samples.
  float unit = 1;       ///< The length that catchments are measured by, an eighth of the erosion's scale.
  float base = 0;       ///< Nothing is cut below this.
  float cutting = 0;    ///< How far a stream cuts towards its graded slope.
  float uplift = 0;     ///< The share of its original height above `base` that the ground gains.
  float talus = 1;      ///< The steepest slope that lasts, as rise over run.
  float sliding = 0;    ///< The share of the height in excess of `talus` that slides away.
  float fan_slope = 0;  ///< Scales the slope below which a stream drops its load.
  float settling = 0;   ///< How far a stream's deposits raise its bed towards that slope, from 0 to 1.
  float creep = 0;      ///< How far bare rock moves towards the mean of its neighbours.
  float spreading = 0;  ///< The same for sediment.
  float thickness = 1;  ///< Metres of sediment that hide the rock.

  /// Weakens streams and uplift and strengthens sliding, for the last steps at a resolution.
  void slacken() {
    cutting *= 0.4F;
    uplift *= 0.4F;
    sliding *= 1.4F;
  }
};

/// The ground at one resolution while it erodes.
struct Weathering {
  Grid<float> heights;
  Grid<float> sediment;  ///< Metres.
  Grid<float> hardness;  ///< From -1 to 1.

  /// One implicit step of stream power (Braun and Willett 2013), with talus and deposition, then creep. `first` holds
  /// the heights before any erosion, at this resolution.
  void step(const Grid<float>& first, const Routing& routing, const Rates& given, const Jobs& jobs);
  /// Fills the bottoms of the valleys that carried much water in the last step, and are not steep.
  void floor_valleys(const Rates& rates, float amount, int passes, const Jobs& jobs);
  /// Sets `slopes` to the drop per cell straight downhill, whichever way that is.
  void measure_slopes(const Jobs& jobs);

  Grid<float> slopes = {};
  Grid<float> spare = {};
  std::vector<Vec2> loads = {};  ///< Over each sample's catchment: the cells, and the sum of their squared slopes.
  Drainage drainage = {};
};

}  // namespace knoll
