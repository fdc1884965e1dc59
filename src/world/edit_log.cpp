#include "world/edit_log.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace knoll {
namespace {

constexpr Envelope envelope{"KNOLLLOG", 1, "edit log"};

enum class EditType : std::uint8_t { site_request = 1 };

}  // namespace

std::string edit_log_of(const World& world) {
  ByteWriter writer;
  writer.put(world.identity());
  writer.put<std::uint64_t>(world.edits().size());
  for (const SiteRequest& request : world.edits()) {
    writer.put(EditType::site_request);
    writer.put_list(request.rule);
    writer.put(request.tract.centre);
    writer.put(request.tract.size);
    writer.put(static_cast<std::uint32_t>(request.count));
  }
  return envelope.seal(writer.bytes());
}

Result<World> with_edit_log(const World& world, std::string_view log) {
  const Result<std::string_view> content = envelope.open(log);
  if (!content) return failure(content);
  ByteReader reader(*content);
  const auto identity = reader.get<std::uint64_t>();
  std::vector<SiteRequest> requests(reader.get_count(53));
  for (SiteRequest& request : requests) {
    reader.require(reader.get<EditType>() == EditType::site_request);
    request = {reader.get_list<std::string>(), {reader.get<DVec3>(), reader.get<DVec2>()}, reader.get<std::uint32_t>()};
  }
  if (!reader.is_done()) return failure("the edit log is damaged: its entries make no sense");
  if (identity != world.identity())
    return failure("the edit log is from another world",
                   "load the recipe with the seed and settings that it was saved with");

  // Edits that the world already has are kept, so that a log which only adds some changes nothing else.
  const bool is_longer = world.edits().size() <= requests.size() &&
                         std::ranges::equal(world.edits(), std::span(requests).first(world.edits().size()));
  World edited = is_longer ? world : world.unedited();
  Scratch scratch;
  for (const SiteRequest& request : std::span(requests).subspan(edited.edits().size())) {
    Result<Granted> granted = edited.with_sites(request, scratch);
    if (!granted) return failure(granted);
    edited = std::move(granted->world);
  }
  return edited;
}

}  // namespace knoll
