// Runs a game's calls on each recipe file that is named, with ever more memory until they all succeed. Until then each
// must fail with KNOLL_ERROR_MEMORY, and the world must work again once there is memory. It replaces operator new, and
// so is a program of its own.

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <knoll/knoll.hpp>
#include <span>
#include <sstream>

namespace {

constexpr std::int64_t plenty = std::int64_t{1} << 50U;
std::atomic<std::int64_t> in_use = 0;
std::atomic<std::int64_t> allowed = plenty;

std::int64_t size_of(void* block) { return static_cast<std::int64_t>(malloc_usable_size(block)); }

/// Calls `attempt` with more and more memory, until it no longer runs out. Returns how often it did.
template <class Attempt>
int starve(const Attempt& attempt) {
  int failures = 0;
  for (std::int64_t room = 0;; room += 40 + room / 5, ++failures) {
    allowed = in_use + room;
    const knoll_status status = attempt();
    allowed = plenty;
    if (status != KNOLL_ERROR_MEMORY) {
      knoll::check(status);
      return failures;
    }
    if (std::string_view(knoll_message()) != "error: out of memory") throw std::runtime_error(knoll_message());
  }
}

int stream(const knoll_world* world, const knoll_viewer& viewer, std::int32_t threads) {
  knoll_streamer_options options = knoll::streamer_options();
  options.threads = threads;
  knoll_streamer* made = nullptr;
  int failures = starve([&] { return knoll_streamer_create(world, &options, &made); });
  const knoll::Handle<knoll_streamer, knoll_streamer_destroy> streamer(made);
  failures += starve([&] {
    for (knoll_streamer_stats stats{}; stats.is_settled == 0;) {
      knoll_status status = knoll_streamer_update(streamer, &viewer, 1, 1);
      for (knoll_event event{}; status == KNOLL_OK;) status = knoll_streamer_next(streamer, &event, sizeof event);
      if (status >= 0) status = knoll_streamer_get_stats(streamer, &stats, sizeof stats);
      if (status < 0) return status;
    }
    return knoll_status{KNOLL_OK};
  });
  return failures;
}

int play(const std::string& text) {
  knoll_recipe* loaded = nullptr;
  int failures = starve([&] { return knoll_recipe_load(text.data(), text.size(), nullptr, &loaded); });
  const knoll::Recipe recipe(loaded);
  failures += starve([&] { return knoll_recipe_insert(recipe, "fields.more", 0, "noise"); });
  knoll_world* made = nullptr;
  failures += starve([&] { return knoll_world_create(recipe, nullptr, &made); });
  const knoll::Handle<knoll_world, knoll_world_destroy> world(made);
  std::uint64_t hash = 0;
  failures += starve([&] { return knoll_world_hash(world, &hash); });
  if (hash != knoll::World(knoll::Recipe::load(text)).hash()) throw std::runtime_error("the world has changed");

  const auto info = knoll::filled_by<knoll_world_info>(knoll_world_get_info, world);
  if (std::string_view(info.kind) == "volume") {
    auto brush = knoll::filled_by<knoll_brush>(knoll_brush_init);
    brush.radius = 20;
    failures += starve([&] { return knoll_world_brush(world, &brush, nullptr); });
  }
  knoll_ground ground{};
  failures += starve([&] { return knoll_world_ground(world, info.home, 1, &ground); });
  knoll_chunk* chunk = nullptr;
  failures += starve([&] { return knoll_chunk_create(world, ground.position, 0, -1, &chunk); });
  knoll_chunk_destroy(chunk);
  knoll_material material{};
  failures += starve([&] { return knoll_world_material(world, 0, &material, sizeof material); });
  knoll_array* log = nullptr;
  failures += starve([&] { return knoll_world_save_edits(world, &log); });
  const std::vector<char> bytes = knoll::items_of<char>(log);
  failures += starve([&] { return knoll_world_load_edits(world, bytes.data(), bytes.size()); });

  knoll_viewer viewer = knoll::viewer();
  std::copy_n(info.home, 3, viewer.position);
  viewer.radius = 40 * info.spacing;
  return failures + stream(world, viewer, 0) + stream(world, viewer, 2);
}

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  void* const block = static_cast<std::int64_t>(size) > allowed - in_use ? nullptr : std::malloc(size > 0 ? size : 1);
  in_use += size_of(block);
  return block;
}

void* operator new(std::size_t size) {
  if (void* const block = operator new(size, std::nothrow)) return block;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  in_use -= size_of(block);
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): an exception should end this with a trace.
  for (const char* const path : std::span(argv + 1, argv + argc)) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    std::cout << play(text.str()) << '\n';
  }
}
