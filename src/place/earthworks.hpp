#pragma once

#include <memory>
#include <vector>

#include "place/sites.hpp"

namespace knoll {

/// A rectangle of ground around a point, as seen from above it.
struct Tract {
  DVec3 centre{0};
  DVec2 size{0};  ///< From west to east, and from north to south.

  bool operator==(const Tract&) const = default;
  /// Whether a point, at any altitude, is more than `inset` inside it.
  [[nodiscard]] bool contains(const DVec3& point, const Chart& chart, double radius, double inset = 0) const;
  /// Rectangles that hold all of it.
  [[nodiscard]] std::vector<ChartRect> cover(const Chart& chart, double radius) const;
};

/// Sites that a game asked for. Lengths are the recipe's metres.
struct Commission {
  std::size_t rule = 0;  ///< Among the site rules.
  SitePlan plan = {};
  Ball ground = {};  ///< At altitude 0, around all that it levels.
};

using Commissions = std::vector<std::shared_ptr<const Commission>>;

/// A world's lanes and sites: it plans them as they are needed, and levels the ground for them. Lanes come first, then
/// each rule's sites in order, then commissions in order; each keeps clear of all before it, and never moves them.
class Earthworks {
 public:
  Earthworks(const LaneSettings& lanes, const std::vector<SiteSettings>& sites, const Land& land, NaturalGround ground,
             FieldCompiler& fields);
  Earthworks(const Earthworks&) = delete;
  Earthworks& operator=(const Earthworks&) = delete;

  [[nodiscard]] bool is_empty() const { return !lanes_ && rules_.empty(); }
  [[nodiscard]] const std::vector<SiteRule>& rules() const { return rules_; }
  /// Null if there are none.
  [[nodiscard]] const Lanes* lanes() const { return lanes_.get(); }

  /// Turns natural altitudes into finished ones, and sets the marks `pads` and `lanes`, which start at 0.
  /// `stride` is the number of finest cells between the samples of the mesh that they belong to.
  void level(std::span<const DVec3> feet, double stride, const Commissions& commissions,
             const PerTrait<std::span<float>>& traits, Scratch& scratch) const;
  [[nodiscard]] std::vector<Site> sites(std::size_t rule, const ChartRect& rect, const Commissions& commissions,
                                        Scratch& scratch) const {
    return sites(rule, rect, rect, commissions, scratch);
  }
  /// For the planning cells under a rectangle.
  [[nodiscard]] std::vector<Shortfall> shortfalls(const ChartRect& rect, Scratch& scratch) const;
  /// Up to `count` more sites, whose footprints lie in the tract.
  [[nodiscard]] Commission commission(std::size_t rule, const Tract& tract, std::size_t count,
                                      const Commissions& earlier, Scratch& scratch) const;

 private:
  [[nodiscard]] std::shared_ptr<const SitePlan> plan(std::size_t rule, const PlanCell& cell, Scratch& scratch) const;
  /// Those in `rect`, from the planning cells under `cells` and from commissions.
  [[nodiscard]] std::vector<Site> sites(std::size_t rule, const ChartRect& cells, const ChartRect& rect,
                                        const Commissions& commissions, Scratch& scratch) const;
  /// What a rule's sites in `rects` must keep out of, because of the lanes and of the first `rules` rules.
  [[nodiscard]] std::vector<Claim> claims(std::size_t rule, std::span<const ChartRect> rects, std::size_t rules,
                                          const Commissions& commissions, Scratch& scratch) const;

  NaturalGround ground_;
  std::unique_ptr<const Lanes> lanes_;
  std::vector<SiteRule> rules_;
  std::vector<Memo<PlanCell, SitePlan>> plans_;
};

}  // namespace knoll
