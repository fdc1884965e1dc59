#include "batcher.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>

namespace knoll::godot {
namespace {

/// Several chunks share a draw up to these. Beyond them the upload takes long, and much of it is out of view.
constexpr std::size_t most_instances = 2048;
constexpr std::size_t most_triangles = 90000;
/// Distant objects seldom change and cast no shadow, so their draws may be so many times as large.
constexpr std::size_t distant_factor = 2;

/// How far beyond a level's range its objects are kept, so that the eye can move a while. The shader hides those.
double margin_of(double distance) { return std::max(0.1 * distance, std::min(0.15 * distance + 0.1, 3.0)); }

glm::vec3 position_of(const knoll_instance& item) { return {item.transform[3], item.transform[7], item.transform[11]}; }

/// The radians by which an eye's cone is widened, so that it can turn a while.
constexpr double turn_margin = 0.15;

/// Whether a ball reaches into an eye's widened cone.
bool may_see(const Eye& eye, const glm::dvec3& center, double radius) {
  const glm::dvec3 offset = center - eye.position;
  const double angle = std::min(eye.half_angle + turn_margin, glm::pi<double>());
  const double aside = glm::length(glm::cross(offset, eye.forward));
  const double ahead = glm::dot(offset, eye.forward);
  // Straight behind the eye, the nearest point of the cone is its tip.
  if (ahead * std::cos(angle) + aside * std::sin(angle) < 0 && angle < glm::half_pi<double>())
    return glm::length(offset) <= radius;
  return aside * std::cos(angle) - ahead * std::sin(angle) <= radius;
}

}  // namespace

void Batcher::take(const knoll_event& event) {
  if (event.type == KNOLL_EVENT_READY) return add(event);
  if (event.type == KNOLL_EVENT_DROPPED) {
    chunks_.erase(event.id);
    return;
  }
  HeldChunk& held = chunks_.at(event.id);
  held.is_shown = event.type == KNOLL_EVENT_SHOWN;
  if (held.is_shown) return;
  for (Member& member : held.members) {
    leave(member);
    member.chosen = {};
    member.due_at = -1;
  }
}

void Batcher::add(const knoll_event& event) {
  HeldChunk& held = chunks_.emplace(event.id, HeldChunk{Chunk::share(event.chunk)}).first->second;
  const knoll_chunk_info info = held.chunk.info();
  const glm::dvec3 origin = glm::make_vec3(info.origin);
  for (const knoll_instances& group : held.chunk.instances()) {
    const std::span all(group.items, group.count);
    glm::vec3 low = position_of(all.front());
    glm::vec3 high = low;
    for (const knoll_instance& item : all) {
      low = glm::min(low, position_of(item));
      high = glm::max(high, position_of(item));
    }
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      if (levels_[level].rule != group.rule) continue;
      held.members.push_back({level, all, origin, origin + glm::dvec3(low + high) / 2.0, glm::length(high - low) / 2});
    }
  }
}

void Batcher::find_in_range(Member& member, std::span<const Eye> eyes) const {
  const DrawnLevel& level = levels_[member.level];
  const double inner = level.nearest - margin_of(level.nearest);
  const double outer = level.furthest + margin_of(level.furthest);
  double& gap = member.gap = std::numeric_limits<double>::max();
  for (const Eye& eye : eyes) gap = std::min(gap, glm::distance(eye.position, member.center) - member.radius);
  member.in_range.clear();
  double slack = gap > outer ? gap - level.furthest : margin_of(level.furthest);
  for (std::uint32_t i = 0; i < member.all.size() && gap <= outer; ++i) {
    const glm::dvec3 position = member.origin + glm::dvec3(position_of(member.all[i]));
    const auto is_in_range = [&](const Eye& eye) {
      const double range = glm::distance(eye.position, position);
      if (range < inner) slack = std::min(slack, level.nearest - range);
      return range >= inner && range <= outer;
    };
    if (std::ranges::any_of(eyes, is_in_range)) member.in_range.push_back(i);
  }
  // Members that began in the same frame come due in different ones.
  member.due_at = travelled_ + slack * (0.5 + 0.5 * glm::fract(gap));
}

void Batcher::choose(Member& member, std::span<const Eye> eyes) {
  const DrawnLevel& level = levels_[member.level];
  std::vector<std::uint32_t> chosen = member.in_range;
  member.turn_due_at = std::numeric_limits<double>::infinity();
  if (!level.casts_shadows && !chosen.empty()) {
    // It allows for objects that are somewhat enlarged, and for the eye's moves until they are next chosen.
    const double room = 1.2 * glm::length(level.half) + margin_of(level.furthest);
    std::erase_if(chosen, [&](std::uint32_t i) {
      const glm::dvec3 position = member.origin + glm::dvec3(position_of(member.all[i]));
      return std::ranges::none_of(eyes, [&](const Eye& eye) { return may_see(eye, position, room); });
    });
    member.turn_due_at = turned_ + turn_margin * (0.6 + 0.4 * glm::fract(member.gap));
  }
  if (chosen == member.chosen) return;
  leave(member);
  member.chosen = std::move(chosen);
  member.is_distant = level.nearest > 0 && member.gap > 0.25 * level.furthest;
  if (!member.chosen.empty()) join(member);
}

Batcher::Batch* Batcher::batch_with_room(const Batch& guests) {
  const Member& first = *guests.members.front();
  const std::size_t most = std::min(most_instances, most_triangles / (levels_[first.level].triangles + 1));
  const auto is_distant = [](const Batch& batch) { return std::ranges::all_of(batch.members, &Member::is_distant); };
  Batch* nearest = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (auto& [id, batch] : batches_[first.level]) {
    if (&batch == &guests || batch.members.empty()) continue;
    const double distance = glm::distance(batch.members.front()->center, first.center);
    // A large draw that reached round the eye would never be out of view.
    const bool may_be_large = distance < 0.5 * levels_[first.level].furthest && is_distant(batch) && is_distant(guests);
    if (distance >= least || batch.count + guests.count > most * (may_be_large ? distant_factor : 1)) continue;
    least = distance;
    nearest = &batch;
  }
  return nearest;
}

void Batcher::join(Member& member) {
  auto& own = batches_[member.level];
  member.batch = batch_with_room({{&member}, member.chosen.size()});
  if (member.batch == nullptr) {
    const auto emptied = std::ranges::find_if(own, [](const auto& entry) { return entry.second.members.empty(); });
    member.batch = emptied != own.end() ? &emptied->second : &own[++last_id_];
  }
  member.batch->members.push_back(&member);
  member.batch->count += member.chosen.size();
  has_changes_ = member.batch->has_changed = true;
}

void Batcher::leave(Member& member) {
  Batch* const batch = std::exchange(member.batch, nullptr);
  if (batch == nullptr) return;
  std::erase(batch->members, &member);
  batch->count -= member.chosen.size();
  has_changes_ = batch->has_changed = true;
  Batch* const other = batch->members.empty() ? nullptr : batch_with_room(*batch);
  if (other == nullptr) return;
  // What is left moves in with a neighbour, so that small draws do not pile up.
  for (Member* rest : std::exchange(batch->members, {})) other->members.emplace_back(rest)->batch = other;
  other->count += std::exchange(batch->count, 0);
  other->has_changed = true;
}

BatchContents Batcher::contents_of(std::uint64_t id, std::size_t level, const Batch& batch) const {
  BatchContents contents{.id = id, .level = level, .instances = {}};
  if (batch.members.empty()) return contents;
  const DrawnLevel& model = levels_[level];
  contents.origin = batch.members.front()->origin;
  contents.low = glm::vec3(std::numeric_limits<float>::max());
  contents.high = -contents.low;
  contents.instances.reserve(batch.count);
  for (const Member* member : batch.members) {
    const glm::vec3 offset(member->origin - contents.origin);
    for (const std::uint32_t index : member->chosen) {
      knoll_instance& item = contents.instances.emplace_back(member->all[index]);
      for (glm::length_t axis = 0; axis < 3; ++axis) {
        float* const row = item.transform + std::ptrdiff_t{4} * axis;
        row[3] += offset[axis];
        const float middle = glm::dot(glm::make_vec3(row), model.center) + row[3];
        const float reach = glm::dot(glm::abs(glm::make_vec3(row)), model.half);
        contents.low[axis] = std::min(contents.low[axis], middle - reach);
        contents.high[axis] = std::max(contents.high[axis], middle + reach);
      }
    }
  }
  return contents;
}

std::vector<BatchContents> Batcher::update(std::span<const Eye> eyes) {
  const bool has_same_eyes = eyes.size() == eyes_.size();
  double longest = 0;
  double widest = 0;
  for (std::size_t i = 0; has_same_eyes && i < eyes.size(); ++i) {
    longest = std::max(longest, glm::distance(eyes[i].position, eyes_[i].position));
    const double turn = 2 * std::asin(std::min(glm::distance(eyes[i].forward, eyes_[i].forward) / 2, 1.0));
    widest = std::max(widest, turn + std::fabs(eyes[i].half_angle - eyes_[i].half_angle));
  }
  travelled_ += longest;
  turned_ += widest;
  eyes_.assign(eyes.begin(), eyes.end());
  for (auto& [id, held] : chunks_) {
    if (!held.is_shown) continue;
    for (Member& member : held.members) {
      const bool has_moved = !has_same_eyes || travelled_ > member.due_at;
      if (has_moved) find_in_range(member, eyes);
      if (has_moved || turned_ > member.turn_due_at) choose(member, eyes);
    }
  }
  std::vector<BatchContents> changed;
  if (!std::exchange(has_changes_, false)) return changed;
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    for (auto& [id, batch] : batches_[level]) {
      if (std::exchange(batch.has_changed, false)) changed.push_back(contents_of(id, level, batch));
    }
    std::erase_if(batches_[level], [](const auto& entry) { return entry.second.members.empty(); });
  }
  return changed;
}

}  // namespace knoll::godot
