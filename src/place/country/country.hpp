#pragma once

// Towns that repeat without end, and the highways between them. docs/settlements.md tells how they are planned.

#include "place/country/highway.hpp"

namespace knoll {

namespace country {

/// What is remembered of a repeated town for longer than its plan.
struct TownRecord {
  /// Their rules are indices into `Country::rules`. It is empty where no building fits.
  std::vector<Object> objects = {};
  DVec3 middle{0};  ///< A point of its streets.
  std::size_t buildings = 0;
  std::string why_short = {};  ///< See `Repeat`.
};

}  // namespace country

/// Plans each town and each highway when it is first needed. Each is a pure function of the recipe, so neither the
/// order of the calls nor the size of a cache changes a result. Any number of threads may use it.
class Country final : public PlannedRoads, public std::enable_shared_from_this<Country> {
 public:
  /// The widest area that one query may plan, in mean distances between towns.
  static constexpr double widest_query = 70;

  /// Null if no town repeats, and after an error.
  static std::shared_ptr<const Country> of(const std::vector<TownSettings>& towns, const HighwaySettings& highways,
                                           country::CountryLand land, FieldCompiler& fields);
  explicit Country(country::CountryPlan plan);
  Country(const Country&) = delete;
  Country& operator=(const Country&) = delete;

  [[nodiscard]] const country::CountryPlan& plan() const { return plan_; }
  [[nodiscard]] const country::Siting& siting() const { return siting_; }
  [[nodiscard]] const country::LinkGraph& graph() const { return graph_; }
  [[nodiscard]] std::shared_ptr<const country::Settlement> settlement(const country::Node& node) const;
  [[nodiscard]] std::shared_ptr<const country::TownRecord> record(const country::Node& node) const;
  [[nodiscard]] std::shared_ptr<const country::Highway> highway(const country::Link& link) const;
  /// What stops a link's highway, if anything does. The answer is remembered for longer than the highway.
  [[nodiscard]] std::optional<country::Obstacle> obstacle(const country::Link& link) const;

  /// One for each model of each kind of town.
  [[nodiscard]] const std::vector<RuleInfo>& rules() const { return rules_; }
  /// At least one rule's objects in a rectangle, in the recipe's metres.
  [[nodiscard]] std::vector<Placement> objects(std::size_t rule, const ChartRect& rect) const;

  /// Adds the ground that is levelled for towns and highways, which keeps the country alive.
  void add_to(Earthworks& earthworks) const;
  /// Visits sets that have meshes, and no lines.
  void for_each(const ChartRect& rect, double cell, const Visit& visit) const override;
  /// Visits at least the sets in a rectangle, with their lines. It makes no mesh.
  void for_each_plan(const ChartRect& rect, const std::function<void(const RoadSet&)>& visit) const;
  /// A lower bound on the distance from a foot to the ground that is changed, if that is within `CountryLand::sight`.
  [[nodiscard]] double clearance(const DVec3& foot, bool minds_highways) const;
  /// The nearest highway that has a foot on its bed or its banks.
  [[nodiscard]] std::optional<Ribbon::Section> highway_at(const DVec3& foot) const;
  /// A hash of the town that is nearest to a foot, and of its highways.
  [[nodiscard]] std::uint64_t hash_near(const DVec3& foot) const;

 private:
  class Levelling;
  /// Names a settlement by its node twice, or a highway by its link.
  using WorksKey = std::pair<country::NodeKey, country::NodeKey>;

  [[nodiscard]] std::shared_ptr<const country::Repeat> repeat(const country::Node& node) const;
  /// Visit the meshes that may reach into a ball of feet.
  void visit_meshes(const country::Node& node, const Ball& feet, const Visit& visit) const;
  void visit_meshes(const country::Link& link, const Ball& feet, const Visit& visit) const;
  void visit_meshes(const WorksKey& key, const country::Works& works, const Ball& feet, const Visit& visit) const;

  /// What may reach into one cell of `grid_`, in the order of the keys.
  [[nodiscard]] std::shared_ptr<const std::vector<country::Node>> nodes_in(const PlanCell& cell) const;
  [[nodiscard]] std::shared_ptr<const std::vector<country::Link>> links_in(const PlanCell& cell) const;
  /// The same for a rectangle.
  [[nodiscard]] std::vector<country::Node> nodes_under(const ChartRect& rect) const;
  [[nodiscard]] std::vector<country::Link> links_under(const ChartRect& rect) const;
  /// Holds the feet of a cell, and all within the reach of banks and of `clearance`.
  [[nodiscard]] Ball ball_of(const PlanCell& cell) const;

  country::CountryPlan plan_;
  country::Siting siting_{plan_};
  country::LinkGraph graph_{plan_, siting_};
  PlanGrid grid_;
  std::vector<RuleInfo> rules_;
  std::vector<std::size_t> first_rules_;  ///< Of each kind, and then the number of rules.

  /// How many settlements are kept, and how many highways: about those that one viewer sees. Each takes about 0.3 MB.
  std::size_t kept_;
  Memo<PlanCell, std::vector<country::Node>> cell_nodes_{4096};
  Memo<PlanCell, std::vector<country::Link>> cell_links_{2048};
  Memo<country::NodeKey, country::Repeat> repeats_{kept_};
  Memo<country::NodeKey, country::Settlement> settlements_{kept_};
  Memo<country::NodeKey, country::TownRecord> records_{8192};
  Memo<WorksKey, country::Highway> highways_{kept_};
  Memo<WorksKey, std::optional<country::Obstacle>> obstacles_{8192};
  /// The meshes that one viewer sees. A section takes about 0.07 MB.
  Memo<std::pair<WorksKey, std::size_t>, RoadSet> sections_{160};
  std::vector<Memo<country::NodeKey, RoadSet>> streets_;  ///< For each kind of town.
};

}  // namespace knoll
