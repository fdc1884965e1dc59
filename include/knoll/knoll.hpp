#pragma once

// Owners for the handles of knoll.h, whose rules all hold here too. Errors become exceptions, and KNOLL_NONE an empty
// optional. Each class converts to its handle, so that any C function can take it. It needs C++17.

#include <knoll/knoll.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): this header is C++17.
namespace knoll {
/// Keeps these names apart from those inside the library, in a program that links it statically.
inline namespace api {

class Error : public std::runtime_error {
 public:
  explicit Error(knoll_status code) : std::runtime_error(knoll_message()), status(code) {}

  knoll_status status;
};

/// False for KNOLL_NONE.
inline bool check(knoll_status status) {
  if (status < 0) throw Error(status);
  return status == KNOLL_OK;
}

using Point = std::array<double, 3>;

/// A drawn road, or a street from one junction to the next. See `knoll_road_point`.
struct Road {
  std::string name;
  double width;
  std::vector<Point> points;
  std::vector<std::uint32_t> junctions;
};

/// See `knoll_settlement`.
struct Settlement {
  std::uint64_t id;
  std::string name;
  Point position;
  double radius;
  std::uint32_t buildings;
};

template <class T, knoll_status (*Destroy)(T*)>
class Handle {
 public:
  explicit Handle(T* owned) : owned_(owned) {}
  operator T*() const { return owned_.get(); }

 private:
  struct Destroyer {
    void operator()(T* handle) const { Destroy(handle); }
  };
  std::unique_ptr<T, Destroyer> owned_;
};

/// Calls a function whose last parameter gets a result, and returns that.
template <class T, class Function, class... Arguments>
T result_of(Function function, const Arguments&... arguments) {
  T result{};
  check(function(arguments..., &result));
  return result;
}

/// The same for one whose last two are a struct and its size.
template <class T, class Function, class... Arguments>
T filled_by(Function function, const Arguments&... arguments) {
  T result{};
  check(function(arguments..., &result, sizeof result));
  return result;
}

/// Copies an array's items, and destroys it.
template <class T>
std::vector<T> items_of(knoll_array* array) {
  const Handle<knoll_array, knoll_array_destroy> owner(array);
  const void* items = nullptr;
  std::size_t count = 0;
  check(knoll_array_items(owner, &items, &count));
  return {static_cast<const T*>(items), static_cast<const T*>(items) + count};
}

inline knoll_world_options world_options() { return filled_by<knoll_world_options>(knoll_world_options_init); }
inline knoll_streamer_options streamer_options() {
  return filled_by<knoll_streamer_options>(knoll_streamer_options_init);
}
inline knoll_viewer viewer() { return filled_by<knoll_viewer>(knoll_viewer_init); }
inline knoll_brush brush() { return filled_by<knoll_brush>(knoll_brush_init); }
inline knoll_view view() { return filled_by<knoll_view>(knoll_view_init); }
inline const char* shader_text(std::uint32_t which = KNOLL_SHADERS_GLSL) {
  return result_of<const char*>(knoll_shader_text, which);
}
inline knoll_map_options map_options() { return filled_by<knoll_map_options>(knoll_map_options_init); }

struct Preset {
  const char* name;
  const char* summary;
};

inline std::vector<Preset> preset_list() {
  std::vector<Preset> all;
  Preset one{};
  for (std::uint32_t i = 0; check(knoll_preset_at(i, &one.name, &one.summary)); ++i) all.push_back(one);
  return all;
}

/// Copies an array of bytes, and destroys it.
inline std::string string_of(knoll_array* array) {
  const std::vector<char> bytes = items_of<char>(array);
  return {bytes.begin(), bytes.end()};
}

/// The keys of a recipe. It owns their texts.
class Parameters : public Handle<knoll_array, knoll_array_destroy> {
 public:
  explicit Parameters(knoll_array* owned) : Handle(owned) { check(knoll_array_items(*this, &items_, &count_)); }

  [[nodiscard]] const knoll_parameter* begin() const { return static_cast<const knoll_parameter*>(items_); }
  [[nodiscard]] const knoll_parameter* end() const { return begin() + count_; }

 private:
  const void* items_ = nullptr;
  std::size_t count_ = 0;
};

class Recipe : public Handle<knoll_recipe, knoll_recipe_destroy> {
 public:
  using Handle::Handle;

  static Recipe load(std::string_view bytes, const char* name = nullptr) {
    return Recipe(result_of<knoll_recipe*>(knoll_recipe_load, bytes.data(), bytes.size(), name));
  }
  static Recipe preset(const char* name) { return Recipe(result_of<knoll_recipe*>(knoll_recipe_preset, name)); }

  [[nodiscard]] std::string text() const { return result_of<const char*>(knoll_recipe_text, *this); }
  void set(const char* path, const std::string& value) { check(knoll_recipe_set(*this, path, value.c_str())); }
  void set(const char* path, double value) { check(knoll_recipe_set_number(*this, path, value)); }
  void set_text(const std::string& whole) { check(knoll_recipe_set_text(*this, whole.c_str())); }
  void add_include(const char* path, std::string_view bytes) {
    check(knoll_recipe_add_include(*this, path, bytes.data(), bytes.size()));
  }
  /// The path of the next file for `add_include`, if one is missing.
  [[nodiscard]] std::optional<std::string> missing_include() {
    const char* path = nullptr;
    if (check(knoll_recipe_missing_include(*this, &path))) return path;
    return std::nullopt;
  }
  [[nodiscard]] std::string pack() const { return string_of(result_of<knoll_array*>(knoll_recipe_pack, *this)); }
  [[nodiscard]] Parameters parameters() const {
    return Parameters(result_of<knoll_array*>(knoll_recipe_parameters, *this));
  }
};

class Chunk : public Handle<knoll_chunk, knoll_chunk_destroy> {
 public:
  using Handle::Handle;

  /// Keeps an event's chunk.
  static Chunk share(const knoll_chunk* chunk) { return Chunk(result_of<knoll_chunk*>(knoll_chunk_share, chunk)); }

  [[nodiscard]] knoll_chunk_info info() const { return filled_by<knoll_chunk_info>(knoll_chunk_get_info, *this); }
  [[nodiscard]] knoll_mesh mesh(std::uint32_t which = KNOLL_MESH_GROUND, std::uint32_t seams = 0) const {
    return filled_by<knoll_mesh>(knoll_chunk_mesh, *this, which, seams);
  }
  /// One group for each rule of which it holds objects.
  [[nodiscard]] std::vector<knoll_instances> instances() const {
    std::vector<knoll_instances> groups;
    knoll_instances group{};
    for (std::uint32_t i = 0; check(knoll_chunk_instances(*this, i, &group, sizeof group)); ++i)
      groups.push_back(group);
    return groups;
  }
  /// Empty unless it is a finest chunk of a tile map.
  [[nodiscard]] std::optional<knoll_cells> cells() const {
    knoll_cells own{};
    if (check(knoll_chunk_cells(*this, &own, sizeof own))) return own;
    return std::nullopt;
  }
};

class Report : public Handle<knoll_report, knoll_report_destroy> {
 public:
  using Handle::Handle;
  [[nodiscard]] knoll_report_info info() const { return filled_by<knoll_report_info>(knoll_report_get_info, *this); }
};

class World : public Handle<knoll_world, knoll_world_destroy> {
 public:
  explicit World(const Recipe& recipe, const knoll_world_options& options = world_options())
      : Handle(result_of<knoll_world*>(knoll_world_create, recipe, &options)) {}

  [[nodiscard]] knoll_world_info info() const { return filled_by<knoll_world_info>(knoll_world_get_info, *this); }
  [[nodiscard]] std::uint64_t hash() const { return result_of<std::uint64_t>(knoll_world_hash, *this); }
  [[nodiscard]] std::uint64_t fingerprint() const { return result_of<std::uint64_t>(knoll_world_fingerprint, *this); }
  [[nodiscard]] knoll_material material(std::uint32_t index) const {
    return filled_by<knoll_material>(knoll_world_material, *this, index);
  }
  [[nodiscard]] knoll_rule rule(std::uint32_t index) const {
    return filled_by<knoll_rule>(knoll_world_rule, *this, index);
  }
  [[nodiscard]] knoll_mesh model_part(std::uint32_t rule_index, std::uint32_t part) const {
    return filled_by<knoll_mesh>(knoll_world_model_part, *this, rule_index, part);
  }
  /// Empty unless the part is a cut-out.
  [[nodiscard]] std::vector<std::uint8_t> cutout_mipmaps(std::uint32_t rule_index, std::uint32_t part) const {
    auto* const bytes = result_of<knoll_array*>(knoll_cutout_mipmaps, *this, rule_index, part);
    return bytes != nullptr ? items_of<std::uint8_t>(bytes) : std::vector<std::uint8_t>();
  }
  /// One for each level of a rule's model.
  [[nodiscard]] std::vector<knoll_model_range> model_ranges(std::uint32_t rule_index,
                                                            double detail_distance = -1) const {
    std::vector<knoll_model_range> ranges;
    knoll_model_range range{};
    for (std::uint32_t i = 0;
         check(knoll_world_model_range(*this, rule_index, i, detail_distance, &range, sizeof range)); ++i)
      ranges.push_back(range);
    return ranges;
  }

  [[nodiscard]] std::optional<Chunk> chunk(const Point& point, std::uint32_t level = 0, double max_error = -1) const {
    auto* const made = result_of<knoll_chunk*>(knoll_chunk_create, *this, point.data(), level, max_error);
    return made != nullptr ? std::optional(Chunk(made)) : std::nullopt;
  }
  [[nodiscard]] knoll_ground ground(const Point& point) const {
    return result_of<knoll_ground>(knoll_world_ground, *this, point.data(), std::size_t{1});
  }
  [[nodiscard]] knoll_biome biome(const Point& point) const {
    return result_of<knoll_biome>(knoll_world_biome, *this, point.data(), std::size_t{1});
  }
  [[nodiscard]] const char* biome_name(std::uint32_t index) const {
    return result_of<const char*>(knoll_world_biome_name, *this, index);
  }
  [[nodiscard]] std::optional<knoll_ground> cast_ray(const Point& origin, const Point& direction,
                                                     double max_distance) const {
    knoll_ground hit{};
    if (check(knoll_world_cast_ray(*this, origin.data(), direction.data(), max_distance, nullptr, &hit))) return hit;
    return std::nullopt;
  }
  [[nodiscard]] std::vector<knoll_object> objects(const knoll_area& area, const char* rule_name = nullptr) const {
    return items_of<knoll_object>(result_of<knoll_array*>(knoll_world_objects, *this, &area, rule_name));
  }
  [[nodiscard]] std::vector<knoll_lane_point> lanes(const knoll_area& area) const {
    return items_of<knoll_lane_point>(result_of<knoll_array*>(knoll_world_lanes, *this, &area));
  }
  [[nodiscard]] std::vector<Road> roads(const knoll_area& area) const {
    const Handle<knoll_array, knoll_array_destroy> array(result_of<knoll_array*>(knoll_world_roads, *this, &area));
    const void* items = nullptr;
    std::size_t count = 0;
    check(knoll_array_items(array, &items, &count));
    std::vector<Road> found;
    for (std::size_t i = 0; i < count; ++i) {
      const knoll_road_point& point = static_cast<const knoll_road_point*>(items)[i];
      if (point.road == found.size()) found.push_back({point.name, point.width, {}, {}});
      found.back().points.push_back({point.position[0], point.position[1], point.position[2]});
      found.back().junctions.push_back(point.junction);
    }
    return found;
  }
  [[nodiscard]] std::vector<Settlement> settlements(const Point& point, std::uint32_t count,
                                                    double max_distance) const {
    const Handle<knoll_array, knoll_array_destroy> array(
        result_of<knoll_array*>(knoll_world_settlements, *this, point.data(), count, max_distance));
    const void* items = nullptr;
    std::size_t size = 0;
    check(knoll_array_items(array, &items, &size));
    std::vector<Settlement> found(size);
    for (std::size_t i = 0; i < size; ++i) {
      const knoll_settlement& own = static_cast<const knoll_settlement*>(items)[i];
      found[i] = {own.id, own.name, {own.position[0], own.position[1], own.position[2]}, own.radius, own.buildings};
    }
    return found;
  }
  [[nodiscard]] std::vector<Point> route(const Point& from, const Point& to) const {
    std::vector<Point> points;
    for (const knoll_road_point& at :
         items_of<knoll_road_point>(result_of<knoll_array*>(knoll_world_route, *this, from.data(), to.data())))
      points.push_back({at.position[0], at.position[1], at.position[2]});
    return points;
  }
  [[nodiscard]] std::vector<knoll_water_point> waters() const {
    return items_of<knoll_water_point>(result_of<knoll_array*>(knoll_world_waters, *this));
  }
  [[nodiscard]] std::vector<knoll_water_point> waters(const knoll_area& area) const {
    return items_of<knoll_water_point>(result_of<knoll_array*>(knoll_world_waters_in, *this, &area));
  }
  [[nodiscard]] knoll_flow flow(const Point& point) const {
    return result_of<knoll_flow>(knoll_world_flow, *this, point.data(), std::size_t{1});
  }
  /// Returns whether queries near the point are now quick.
  [[nodiscard]] bool prepare(const Point& point, std::uint32_t steps) const {
    return check(knoll_world_prepare(*this, point.data(), steps));
  }
  [[nodiscard]] float sample(const char* field, const Point& point) const {
    return result_of<float>(knoll_world_sample, *this, field, point.data(), std::size_t{1});
  }

  /// Empty if the rule is not solid.
  [[nodiscard]] std::vector<knoll_collision_shape> collision_shapes(std::uint32_t rule_index) const {
    std::vector<knoll_collision_shape> shapes;
    knoll_collision_shape shape{};
    for (std::uint32_t i = 0; check(knoll_world_collision_shape(*this, rule_index, i, &shape, sizeof shape)); ++i)
      shapes.push_back(shape);
    return shapes;
  }
  [[nodiscard]] std::vector<float> height_grid(const knoll_grid& grid) const {
    // A grid of over a billion points gets no memory here, and is refused by the call.
    double points = 1;
    for (const std::uint64_t count : grid.count) points *= static_cast<double>(count);
    std::vector<float> heights(points <= 1e9 ? static_cast<std::size_t>(points) : 0);
    check(knoll_world_height_grid(*this, &grid, heights.size(), heights.data()));
    return heights;
  }
  [[nodiscard]] std::optional<Chunk> collision_chunk(const Point& point) const {
    auto* const made = result_of<knoll_chunk*>(knoll_chunk_create_collision, *this, point.data());
    return made != nullptr ? std::optional(Chunk(made)) : std::nullopt;
  }
  /// Four bytes for each pixel.
  [[nodiscard]] std::vector<std::uint8_t> draw_map(const knoll_map_options& options = map_options()) const {
    // A size over the limit gets no memory here, and is refused by the call.
    const bool may_fit = options.width <= 16'384 && options.rows <= 16'384;
    std::vector<std::uint8_t> pixels(may_fit ? std::size_t{4} * options.width * options.rows : 0);
    check(knoll_world_draw_map(*this, &options, pixels.data(), pixels.size()));
    return pixels;
  }

  std::vector<knoll_object> request_sites(const char* rule_name, const knoll_area& area, std::uint32_t count) {
    return items_of<knoll_object>(result_of<knoll_array*>(knoll_world_request_sites, *this, rule_name, &area, count));
  }
  void remove_object(const knoll_object& object) { check(knoll_world_remove_object(*this, &object)); }
  /// Returns the number of the resource that the cell held, or 0. Empty if it was open already.
  std::optional<std::uint32_t> clear_cell(std::int64_t column, std::int64_t row) {
    std::uint32_t resource = 0;
    if (check(knoll_world_clear_cell(*this, column, row, &resource))) return resource;
    return std::nullopt;
  }
  Report brush(const knoll_brush& stroke) {
    return Report(result_of<knoll_report*>(knoll_world_brush, *this, &stroke));
  }
  [[nodiscard]] std::string save_edits() const {
    const std::vector<char> bytes = items_of<char>(result_of<knoll_array*>(knoll_world_save_edits, *this));
    return {bytes.begin(), bytes.end()};
  }
  void load_edits(std::string_view bytes) { check(knoll_world_load_edits(*this, bytes.data(), bytes.size())); }

  void set_player(std::uint32_t player) { check(knoll_world_set_player(*this, player)); }
  /// Moves `point` past the edits that it gives.
  [[nodiscard]] std::optional<std::string> edits_since(std::uint64_t& point, std::size_t max_bytes = 0) const {
    auto* const message = result_of<knoll_array*>(knoll_world_edits_since, *this, &point, max_bytes);
    if (message == nullptr) return std::nullopt;
    const std::vector<char> bytes = items_of<char>(message);
    return std::string(bytes.begin(), bytes.end());
  }
  Report apply_edits(std::uint32_t sender, std::string_view message) {
    return Report(result_of<knoll_report*>(knoll_world_apply_edits, *this, sender, message.data(), message.size()));
  }
  [[nodiscard]] knoll_edits_info edits_info() const {
    return filled_by<knoll_edits_info>(knoll_world_get_edits_info, *this);
  }

  struct TaskResult {
    std::string answer;
    std::optional<Chunk> chunk;
  };
  TaskResult run_task(std::string_view task) {
    knoll_array* answer = nullptr;
    auto* const made = result_of<knoll_chunk*>(knoll_world_run_task, *this, task.data(), task.size(), &answer);
    std::optional<Chunk> owned = made != nullptr ? std::optional(Chunk(made)) : std::nullopt;
    return {string_of(answer), std::move(owned)};
  }
};

struct LookImage {
  std::uint32_t side = 0;
  std::uint32_t layers = 0;
  std::vector<std::uint8_t> bytes;
};

class Look : public Handle<knoll_look, knoll_look_destroy> {
 public:
  explicit Look(const World& world, std::uint32_t max_side = 1024)
      : Handle(result_of<knoll_look*>(knoll_look_create, world, max_side)) {}

  [[nodiscard]] LookImage image(std::uint32_t which) const {
    LookImage made;
    made.bytes =
        items_of<std::uint8_t>(result_of<knoll_array*>(knoll_look_image, *this, which, &made.side, &made.layers));
    return made;
  }
  [[nodiscard]] knoll_look_values values(const knoll_view& from) const {
    return filled_by<knoll_look_values>(knoll_look_get_values, *this, &from);
  }
};

class Streamer : public Handle<knoll_streamer, knoll_streamer_destroy> {
 public:
  explicit Streamer(const World& world, const knoll_streamer_options& options = streamer_options())
      : Handle(result_of<knoll_streamer*>(knoll_streamer_create, world, &options)) {}

  void update(const knoll_viewer* viewers, std::size_t count, double budget_seconds) {
    check(knoll_streamer_update(*this, viewers, count, budget_seconds));
  }
  std::optional<knoll_event> next() {
    knoll_event event{};
    if (check(knoll_streamer_next(*this, &event, sizeof event))) return event;
    return std::nullopt;
  }
  [[nodiscard]] knoll_streamer_stats stats() const {
    return filled_by<knoll_streamer_stats>(knoll_streamer_get_stats, *this);
  }
  void watch(const char* rule_name, double range) { check(knoll_streamer_watch(*this, rule_name, range)); }
  /// Returns the `world_number` that the world's events will have.
  std::uint32_t replace_world(const World& world) {
    return result_of<std::uint32_t>(knoll_streamer_replace_world, *this, world);
  }
  std::optional<std::string> take_task(std::uint32_t worker, std::uint32_t* world_number = nullptr) {
    auto* const task = result_of<knoll_array*>(knoll_streamer_take_task, *this, worker, world_number);
    return task != nullptr ? std::optional(string_of(task)) : std::nullopt;
  }
  /// False if the answer is no longer wanted.
  bool finish_task(std::string_view answer) {
    return check(knoll_streamer_finish_task(*this, answer.data(), answer.size()));
  }
};

}  // namespace api
}  // namespace knoll
