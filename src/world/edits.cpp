// A game's changes to a world.

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "world/compiled.hpp"
#include "world/queries.hpp"

namespace knoll {

Result<Granted> World::with_sites(const SiteRequest& request, Scratch& scratch) const {
  const ExactFloatMode mode;
  const std::vector<SiteRule>& rules = earthworks().rules();
  std::vector<std::string> names(rules.size());
  std::ranges::transform(rules, names.begin(), [](const SiteRule& rule) { return rule.settings().name; });
  const auto rule = static_cast<std::size_t>(std::ranges::find(names, request.rule) - names.begin());
  if (rule == rules.size()) {
    return failure(fmt::format("there is no site rule named '{}'", request.rule),
                   names.empty() ? "the recipe has no [[sites]]" : suggest(request.rule, names));
  }
  if (request.count > limits::sites)
    return failure(fmt::format("{} sites in one request is over the limit of {}", request.count, limits::sites));
  const Result<Tract> tract = unscaled(*this, request.tract);
  if (!tract) return failure(tract);

  Commissions commissions = ground_.commissions();
  const auto made =
      std::make_shared<Commission>(earthworks().commission(rule, *tract, request.count, commissions, scratch));
  commissions.push_back(made);
  Granted granted{*this, {}, {}};
  granted.world.ground_ = compiled_->natural.levelled(earthworks(), std::move(commissions));
  granted.world.edits_.push_back(request);
  granted.sites = granted.world.posed(rule, made->plan.sites, scratch);
  if (!made->plan.why_short.empty()) {
    granted.shortfall.push_back(
        {.message = rules[rule].tally_of(made->plan), .hint = made->plan.why_short, .severity = Severity::warning});
  }
  return granted;
}

std::vector<Ball> World::changes_from(const World& other) const {
  const Commissions& own = ground_.commissions();
  const Commissions& others = other.ground_.commissions();
  const auto [own_first, others_first] = std::ranges::mismatch(own, others);
  const double scale = settings().world_scale;
  std::vector<Ball> changes;
  for (const auto& unshared : {std::span(own_first, own.end()), std::span(others_first, others.end())}) {
    for (const auto& commission : unshared) {
      if (!commission->plan.sites.empty())
        changes.push_back({commission->ground.centre * scale, commission->ground.radius * scale});
    }
  }
  return changes;
}

}  // namespace knoll
