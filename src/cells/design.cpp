#include "cells/design.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "base/assert.hpp"
#include "base/limits.hpp"

namespace knoll::cells {
namespace {

using Form = TileType::Form;

/// The letters of marks, in the order of their values.
constexpr std::string_view mark_letters = "?.*+#";

void report(Diagnostics& faults, Path path, std::string message, std::string hint) {
  faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = std::move(path)});
}

/// Splits a text grid into lines of equal length, without blank lines at either end or the indent that all share. Empty
/// if the text has more than 4096 lines or columns.
std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  std::size_t indent = text.size();
  std::size_t longest = 0;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (line.empty() && lines.empty()) continue;
    indent = std::min(indent, line.find_first_not_of(" \t"));
    longest = std::max(longest, line.size());
    lines.emplace_back(line);
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  constexpr std::size_t most = 4096;
  if (lines.size() > most || longest > most) return {};
  for (std::string& line : lines) {
    line.resize(longest, ' ');
    line.erase(0, indent);
  }
  return lines;
}

std::string named_letter(char letter) {
  return letter >= ' ' && letter <= '~' ? fmt::format("'{}'", letter) : "a letter that is not ASCII";
}

/// The letter for a type or resource: `symbol`, or else the first letter of `name`. It is added to `taken`. A letter
/// that is unusable or already taken gives '\n', which no grid contains; that is an error only if `symbol` is given.
char symbol_of(const std::string& symbol, const std::string& name, const Path& path, std::string& taken,
               Diagnostics& faults) {
  const char letter = (symbol + name + " ").front();
  const bool is_free = letter > ' ' && letter <= '~' && taken.find(letter) == std::string::npos;
  if (!symbol.empty() && (!is_free || symbol.size() > 1)) {
    report(faults, path / "symbol", fmt::format("'{}' cannot be a symbol", symbol),
           fmt::format("give one ASCII character that is none of {}", taken));
  }
  if (is_free) taken += letter;
  return is_free ? letter : '\n';
}

Rule rule_of(const TileAutomaton& automaton, std::string_view key, Diagnostics& faults) {
  const int all = neighbours_in(automaton.neighbourhood);
  const std::string usual =
      key == "smooth" ? fmt::format("B{}-{}/S{}-{}", all / 2 + 1, all, all / 2, all) : fmt::format("B/S{}", all);
  const Result<Rule> rule = parse_rule(automaton.rule.empty() ? usual : automaton.rule, automaton.neighbourhood);
  if (!rule) report(faults, tiles_path(key) / "rule", rule.error()[0].message, rule.error()[0].hint);
  return rule.value_or(Rule{});
}

void check_room(Design& design, Diagnostics& faults) {
  const double wall = design.settings.fill.wall_width;
  design.gate = design.unit + (design.side - design.unit) % 2;
  const double spare = static_cast<double>(design.side - 2 * design.unit - 1) - wall;
  // With more than 0.227 of a side, the knots of a wall could pass each other.
  design.sway = std::clamp(spare / 2 - 0.5, 0.0, 0.22 * static_cast<double>(design.side));
  if (spare >= 0) return;
  report(faults, tiles_path("unit_width"),
         fmt::format("'unit_width' of {} and 'fill.wall_width' of {:g} leave no room to turn in a 'tile_size' of {}",
                     design.unit, wall, design.side),
         fmt::format("make 'tile_size' at least {:g}, or one of the others smaller",
                     std::ceil(static_cast<double>(design.side) - spare)));
}

void read_resources(Design& design, Diagnostics& faults) {
  std::vector<TileResource>& resources = design.settings.resources;
  if (resources.empty()) resources.push_back({.name = "crystal"});
  std::string taken(mark_letters);
  for (std::size_t i = 0; i < resources.size(); ++i) {
    const Path path = tiles_path("resources") / i;
    const std::string& name = resources[i].name;
    resources[i].symbol.assign(1, symbol_of(resources[i].symbol, name, path, taken, faults));
    if (name.empty() || name == "open" || name == "breakable" || name == "unbreakable")
      report(faults, path / "name", fmt::format("a resource cannot be named '{}'", name), "give it another name");
  }
}

void read_types(Design& design, Diagnostics& faults) {
  std::vector<TileType> written = design.settings.types;
  if (written.empty()) {
    written = {{.name = "glade", .weight = 5},
               {.name = "thicket", .weight = 3},
               {.name = "grove", .weight = 2, .symbol = "r"}};
  }
  const Names forms = tile_form_names();
  const auto form_of = [&](const TileType& type) {
    const auto named = std::ranges::find(forms, type.name);
    const Form plain = type.grid.empty() ? Form::glade : Form::drawn;
    return type.form.value_or(named != forms.end() ? static_cast<Form>(named - forms.begin()) : plain);
  };
  if (std::ranges::count(written, Form::base, form_of) == 0) written.push_back({.name = "base"});
  std::string taken = "?-|";
  for (const TileType& type : written) {
    const Path path = tiles_path("types") / design.types.size();
    const Form form = form_of(type);
    const auto usual = [&](const std::array<double, 5>& by_form) { return by_form[static_cast<std::size_t>(form)]; };
    if (form == Form::drawn && type.grid.empty())
      report(faults, path, "a template needs a 'grid'", "draw its cells, or give the type another 'form'");
    design.types.push_back({.name = type.name,
                            .symbol = symbol_of(type.symbol, type.name, path, taken, faults),
                            .is_base = form == Form::base,
                            .weight = type.weight.value_or(usual({1, 1, 1, 0, 1})),
                            .fill = type.fill.value_or(design.settings.fill.share),
                            .glade = type.glade.value_or(usual({1, 0, 0.6, 1.3, 0})) * design.settings.glade.radius *
                                     static_cast<double>(design.side),
                            .richness = type.richness.value_or(usual({1, 0, 5, 3, 0})),
                            .marks = type.grid.empty() ? Bytes() : design.read_grid(type.grid, path / "grid", faults)});
    if (std::cmp_greater(std::max(design.types.back().marks.width, design.types.back().marks.rows), design.side)) {
      report(faults, path / "grid", fmt::format("the 'grid' is larger than the 'tile_size' of {}", design.side),
             "draw fewer cells, or make the tiles larger");
    }
  }
  if (std::ranges::all_of(design.types, [](const Type& type) { return type.weight == 0; }))
    report(faults, tiles_path("types"), "every type of tile has a 'weight' of 0", "give one of them more");
}

std::optional<Coord> tile_at(const Design& design, const Axes& place, const Path& path, Diagnostics& faults) {
  const Coord tile = cell_at({place.x, place.z});
  if (to_vector(tile) != DVec2(place.x, place.z)) {
    report(faults, path, "a tile's column and row are whole numbers", "they count tiles from [0, 0], not metres");
  } else if (!design.has(tile)) {
    report(faults, path, fmt::format("tile [{}, {}] is outside the map's 'size'", tile.x, tile.y),
           fmt::format("its tiles run from [0, 0] to [{}, {}]", design.tiles->x - 1, design.tiles->y - 1));
  } else if (std::max(std::fabs(place.x), std::fabs(place.z)) + 1 >
             limits::coordinate / (design.settings.cell_size * design.settings.tile_size)) {
    report(
        faults, path,
        fmt::format("tile [{}, {}] is beyond the limit of {:g} m from the origin", tile.x, tile.y, limits::coordinate),
        "its column and row count tiles, not metres");
  } else {
    return tile;
  }
  return std::nullopt;
}

void pin(Design& design, Coord tile, std::size_t type, const Path& path, Diagnostics& faults) {
  KNOLL_ASSERT(type < design.types.size());
  const std::size_t earlier = design.pinned.try_emplace(design.symmetry.origin_of_tile(tile).place, type).first->second;
  if (earlier == type) return;
  report(faults, path,
         fmt::format("tile [{}, {}] cannot be a '{}': 'layout' or 'pins' make it{} a '{}'", tile.x, tile.y,
                     design.types[type].name, design.starts.size() > 1 ? ", or one that 'symmetry' copies it to," : "",
                     design.types[earlier].name),
         "give both the same type, or leave one out");
}

void read_pins(Design& design, Diagnostics& faults) {
  Names names(design.types.size());
  std::ranges::transform(design.types, names.begin(), &Type::name);
  for (std::size_t i = 0; i < design.settings.pins.size(); ++i) {
    const TilePin& own = design.settings.pins[i];
    const Path path = tiles_path("pins") / i;
    const auto type = static_cast<std::size_t>(std::ranges::find(names, own.type) - names.begin());
    if (type == names.size()) {
      report(faults, path / "type", fmt::format("there is no type of tile named '{}'", own.type),
             suggest(own.type, names));
    } else if (const std::optional<Coord> tile = tile_at(design, own.tile, path / "tile", faults)) {
      pin(design, *tile, type, path, faults);
    }
  }
}

void read_players(Design& design, Diagnostics& faults) {
  const int players = design.settings.players;
  const Path path = tiles_path("players");
  if (players == 3) return report(faults, path, "square tiles cannot be fair to 3 'players'", "make it 2 or 4");
  if (players > 1 && !design.tiles) {
    return report(faults, path, fmt::format("{} 'players' need a map with a 'size'", players),
                  "add one at the top, or make 'players' 1");
  }
  if (design.symmetry.turns().back().swaps && design.tiles->x != design.tiles->y) {
    report(faults, path,
           fmt::format("4 'players' with a rotated 'symmetry' need a square 'size', not {} by {} tiles",
                       design.tiles->x, design.tiles->y),
           R"(make it square, or write symmetry = "mirrored")");
    design.symmetry = Symmetry(design.tiles, 1, false);
    return;
  }
  const auto first = players > 0 ? tile_at(design, design.settings.start, tiles_path("start"), faults) : std::nullopt;
  if (!first) return;
  for (const Turn& turn : design.symmetry.turns()) design.starts.push_back(design.symmetry.image(turn, *first, 1));
  if (design.symmetry.origin_of_tile(*first).turns.size() == 1) return;
  report(faults, tiles_path("start"),
         fmt::format("'symmetry' puts several of the {} 'players' in the 'start' tile [{}, {}] of {} by {}", players,
                     first->x, first->y, design.tiles->x, design.tiles->y),
         "move 'start' off the middle of the map, or make 'size' larger");
}

/// The first tile of a layout that its exits do not join to tile [0, 0].
std::optional<Coord> first_cut_off(const Design& design, const Box& box) {
  std::set<Coord> joined{{}};
  for (std::vector<Coord> front{{}}; !front.empty();) {
    const Coord tile = front.back();
    front.pop_back();
    for (const Coord step : steps) {
      if (box.contains(tile + step) && *design.laid_out_exit(knot_of(tile, step)) && joined.insert(tile + step).second)
        front.push_back(tile + step);
    }
  }
  std::optional<Coord> found;
  box.for_each([&](Coord tile) { found = found || joined.contains(tile) ? found : tile; });
  return found;
}

void read_layout_letter(Design& design, Coord place, char letter, Diagnostics& faults) {
  const Path path = tiles_path("layout");
  std::string allowed = place.x % 2 == place.y % 2 ? " " : (place.y % 2 == 0 ? " -" : " |");
  const bool is_tile = place.x % 2 == 0 && place.y % 2 == 0;
  if (is_tile) {
    allowed = "?";
    for (const Type& type : design.types) allowed += type.symbol;
  }
  const std::size_t found = allowed.find(letter);
  if (found == std::string::npos) {
    std::erase(allowed, '\n');
    report(faults, path,
           fmt::format("'layout' has {} in line {}, column {}", named_letter(letter), place.y + 1, place.x + 1),
           fmt::format(R"(that place takes one of "{}")", allowed));
  } else if (is_tile && found > 0) {
    pin(design, place / 2, found - 1, path, faults);
  } else if (place.x % 2 != place.y % 2) {
    const Coord origin = design.symmetry.origin_of_knot(knot_of({}, place)).place;
    if (design.laid_out.try_emplace(origin, found > 0).first->second == (found > 0)) return;
    report(faults, path, fmt::format("'layout' breaks the 'symmetry' in line {}, column {}", place.y + 1, place.x + 1),
           "draw the same exits for each player, or only the first player's part");
  }
}

void read_layout(Design& design, Diagnostics& faults) {
  if (design.settings.layout.empty()) return;
  const Path path = tiles_path("layout");
  const std::vector<std::string> lines = lines_of(design.settings.layout);
  if (lines.size() % 2 == 0 || lines[0].size() % 2 == 0) {
    return report(faults, path, "'layout' must begin and end with a tile on each side, and have at most 4096 letters",
                  "tiles are in the odd lines and columns, and exits between them");
  }
  const Box letters{{}, {std::ssize(lines[0]), std::ssize(lines)}};
  const Box box = letters.coarsened(2);
  if (!design.has(box.end - Coord{1, 1})) {
    return report(faults, path,
                  fmt::format("'layout' has {} by {} tiles, and the map's 'size' only {} by {}", box.end.x, box.end.y,
                              design.tiles->x, design.tiles->y),
                  "make the layout smaller, or the size larger");
  }
  const std::size_t earlier = faults.size();
  letters.for_each([&](Coord place) {
    if (faults.size() > earlier) return;
    read_layout_letter(design, place, lines[static_cast<std::size_t>(place.y)][static_cast<std::size_t>(place.x)],
                       faults);
  });
  if (const std::optional<Coord> tile = faults.size() == earlier ? first_cut_off(design, box) : std::nullopt) {
    report(faults, path, fmt::format("no exits in 'layout' lead from tile [0, 0] to tile [{}, {}]", tile->x, tile->y),
           "join it to a neighbour with - or |");
  }
}

}  // namespace

Coord tiles_in(const DVec2& size, const TileSettings& settings) {
  const Coord count = cell_at(size / (settings.cell_size * settings.tile_size) + 0.5);
  return {std::max<std::int64_t>(count.x, 1), std::max<std::int64_t>(count.y, 1)};
}

Design::Design(TileSettings read, std::optional<DVec2> size, Random world_seed, Diagnostics& faults)
    : settings(std::move(read)),
      seed(world_seed.with("tiles")),
      side(settings.tile_size),
      unit(settings.unit_width),
      tiles(size ? std::optional(tiles_in(*size, settings)) : std::nullopt),
      symmetry(tiles, settings.players == 3 ? 1 : settings.players,
               settings.symmetry == TileSettings::Symmetry::mirrored),
      smooth(rule_of(settings.smooth, "smooth", faults)),
      harden(rule_of(settings.harden, "harden", faults)) {
  check_room(*this, faults);
  read_resources(*this, faults);
  read_types(*this, faults);
  read_players(*this, faults);
  read_layout(*this, faults);
  read_pins(*this, faults);
  if (starts.empty()) return;
  const auto base = std::ranges::find(types, true, &Type::is_base);
  pinned.try_emplace(symmetry.origin_of_tile(starts.front()).place, base - types.begin());
}

const Type& Design::type_of(Coord tile) const {
  if (const auto found = pinned.find(symmetry.origin_of_tile(tile).place); found != pinned.end())
    return types[found->second];
  const Random random = symmetry.random_at(knot_of(tile), seed.with("type"));
  // Weighted reservoir sampling: each type replaces the choice so far with its share of the weights so far.
  const Type* chosen = types.data();
  double sum = 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    sum += types[i].weight;
    if (random.with(i).share() * sum < types[i].weight) chosen = &types[i];
  }
  return *chosen;
}

std::optional<bool> Design::laid_out_exit(Coord knot) const {
  const auto found = laid_out.empty() ? laid_out.end() : laid_out.find(symmetry.origin_of_knot(knot).place);
  return found != laid_out.end() ? std::optional(found->second) : std::nullopt;
}

Bytes Design::read_grid(std::string_view text, const Path& path, Diagnostics& faults) const {
  const std::vector<std::string> lines = lines_of(text);
  if (lines.empty()) {
    report(faults, path, "a 'grid' has from 1 to 4096 lines and columns", "draw a letter for each cell");
    return {};
  }
  std::string letters(mark_letters);
  for (const TileResource& resource : settings.resources) letters += resource.symbol;
  Bytes grid(lines[0].size(), lines.size());
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    const char letter = lines[i / grid.width][i % grid.width];
    const std::size_t value = letter == ' ' ? mark::none : letters.find(letter);
    grid.values[i] = static_cast<std::uint8_t>(value);
    if (value != std::string::npos) continue;
    std::erase(letters, '\n');
    report(faults, path,
           fmt::format("the 'grid' has {} in line {}, column {}", named_letter(letter), i / grid.width + 1,
                       i % grid.width + 1),
           fmt::format(R"(its letters are "{}")", letters));
    return {};
  }
  return grid;
}

}  // namespace knoll::cells
