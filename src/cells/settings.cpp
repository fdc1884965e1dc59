#include "cells/settings.hpp"

#include "base/axes_param.hpp"
#include "base/limits.hpp"
#include "field/layer.hpp"

namespace knoll {
namespace {

Param name_param(std::string& name) {
  return param("name", name).help("What `--set` and the rest of the recipe call it");
}

}  // namespace

Names tile_form_names() { return {"glade", "thicket", "grove", "base", "template"}; }

Params describe(TileFill& fill) {
  return {param("share", fill.share).limits(0, 1).help("The share of the cells that start filled"),
          param("wall_width", fill.wall_width)
              .limits(0, 32)
              .slider(0, 8)
              .help("Cells across the growth, with an unbreakable core, that winds along each side without an exit. "
                    "0 for none")};
}

Params describe(TilePaths& paths) {
  return {param("width", paths.width)
              .limits(0, 64)
              .slider(1, 10)
              .automatic()
              .help("In cells; by default `unit_width` and 1.5 more"),
          param("winding", paths.winding).limits(0, 1).help("0 takes the short way, 1 meanders"),
          param("fray", paths.fray)
              .limits(0, 16)
              .slider(0, 8)
              .help("Cells over which the growth thins out beside paths and glades, which leaves bays and copses"),
          param("spurs", paths.spurs).limits(0, 8).help("The mean number of side paths that end within a tile")};
}

Params describe(TileGlade& glade) {
  return {param("radius", glade.radius).limits(0, 0.5).help("As a share of a tile's side"),
          param("variety", glade.variety)
              .limits(0, 1)
              .help("0 is a disc in the very middle; 1 has lobes, and varies in size and place")};
}

Params describe(TileAutomaton& automaton) {
  return {param("rule", automaton.rule)
              .automatic()
              .help("The counts of live neighbours at which a cell is born and survives, as in \"B5-8/S4-8\". By "
                    "default `smooth` follows the majority, and `harden` keeps cells whose neighbours are all alive"),
          choice("neighborhood", automaton.neighbourhood, {"cross", "square", "round", "wide"})
              .help("4 or 8 cells next to it, or 20 or 24 within two"),
          param("steps", automaton.steps).limits(0, 16).help("How often the rule is applied")};
}

Params describe(TileMark& mark) {
  return {name_param(mark.name).appearance(),
          param("points", mark.points)
              .limits(-limits::coordinate, limits::coordinate)
              .help("A stroke's path: [x, z] in metres"),
          param("radius", mark.radius)
              .unit("m")
              .limits(1e-3, 1e6)
              .slider(1, 50)
              .works_with("points")
              .help("Of the stroke's brush"),
          choice("cells", mark.cells, {"open", "filled", "breakable", "unbreakable"})
              .works_with("points")
              .help("What the stroke makes. `filled` leaves it to `harden` which kind"),
          param("grid", mark.grid)
              .help("In place of a stroke, a letter for each cell: `.` open, `+` breakable, `#` unbreakable, `*` "
                    "filled, `?` left alone, or a resource's symbol"),
          file_param("image", mark.image)
              .help("Or a pixel for each cell: light is open, mid-grey breakable, dark unbreakable, and transparent "
                    "left alone"),
          pair_param("position", mark.position)
              .unit("m")
              .limits(-limits::coordinate, limits::coordinate)
              .works_with("grid")
              .works_with("image")
              .help("A place in the north-western cell of the grid or image")};
}

Params describe(TileType& type) {
  return {
      param("name", type.name).help("What pins call it"),
      choice("form", type.form, tile_form_names())
          .automatic()
          .help("It gives the keys below their defaults. By default the one that the type is named after, else "
                "`template` with a grid and `glade` without"),
      param("weight", type.weight)
          .limits(0, 1e6)
          .slider(0, 10)
          .automatic()
          .help("How often it is chosen, against the other types. By default 1, or 0 for a base"),
      param("symbol", type.symbol).automatic().help("Its letter in `layout`; by default the first of its name"),
      param("fill", type.fill).limits(0, 1).help("Takes the place of `fill.share`"),
      param("glade", type.glade)
          .limits(0, 4)
          .automatic()
          .help("Multiplies `glade.radius`. By default 1, 0 for a thicket or template, 0.6 for a grove and 1.3 "
                "for a base"),
      param("richness", type.richness)
          .limits(0, 16)
          .automatic()
          .help("Multiplies each resource's `deposits`. By default 1, 0 for a thicket or template, 5 for a "
                "grove and 3 for a base"),
      param("grid", type.grid).help("A template's cells, in the letters of a mark's grid, stretched over the tile")};
}

Params describe(TilePin& pin) {
  return {pair_param("tile", pin.tile, {"column", "row"}).required().help("Which tile"),
          param("type", pin.type).required().help("The name of its type")};
}

Params describe(TileResource& resource) {
  return {name_param(resource.name).required(),
          param("symbol", resource.symbol).automatic().help("Its letter in grids; by default the first of its name"),
          param("deposits", resource.deposits).limits(0, 16).slider(0, 2).help("The mean number in a tile"),
          param("size", resource.size).limits(1, 1024).slider(1, 30).help("Cells in a deposit")};
}

Params describe(TileObject& object) {
  return describe_identity(object.name, object.salt) +
         Params{
             param("on", object.on).help("`open`, `breakable`, `unbreakable`, or the name of a resource"),
             param("model", object.model).help("A built-in model or a glTF file, as for scatter"),
             param("tint", object.tint).appearance().help("Its colour, as for scatter"),
             param("weight", object.weight)
                 .limits(0, 1e6)
                 .slider(0, 10)
                 .help("How often a cell draws it, against the others for such cells"),
             param("density", object.density).limits(0, 1).help("The share of the cells that draw it and get it"),
             param("jitter", object.jitter).limits(0, 1).help("0 is the middle of its cell, 1 anywhere in it"),
             param("scale", object.scale).limits(1e-4, 1e5).slider(0.1, 5).help("Its least and greatest size"),
             param("turn", object.turn).unit("°").limits(-360, 360).help("How far it is turned, anticlockwise"),
             param("tilt", object.tilt).unit("°").limits(0, 180).slider(0, 45).help("How far it leans"),
             param("align", object.align).limits(0, 1).help("0 is upright, 1 square to the slope"),
         } +
         describe(object.fit);
}

Params describe(StartFit& start) {
  Params rows = describe_scale(start.scale) + describe(start.fit);
  for (Param& row : rows) row.is_appearance = true;
  return rows;
}

Params describe(TileSettings& tiles) {
  return {
      param("cell_size", tiles.cell_size).unit("m").limits(0.01, 1e4).slider(1, 16).help("The side of a cell"),
      param("tile_size", tiles.tile_size).limits(8, 128).help("Cells along a side of a tile"),
      param("unit_width", tiles.unit_width)
          .limits(1, 16)
          .slider(1, 4)
          .help("Cells across the square unit that can walk between all exits, glades and starts"),
      param("loops", tiles.loops).limits(0, 1).help("The share of the maze's walls that get an exit all the same"),
      param("layout", tiles.layout)
          .help("In place of the maze, from tile [0, 0]: a type's symbol or `?` for each tile, with `-` or `|` "
                "between those that an exit joins"),
      param("players", tiles.players).limits(0, 4).help("How many starts: 0, 1, or on a bounded map 2 or 4"),
      choice("symmetry", tiles.symmetry, {"rotated", "mirrored"})
          .works_with("players")
          .help("How each player's part repeats the first's"),
      pair_param("start", tiles.start, {"column", "row"}).help("The first player's tile, which is a base"),
      param("start_model", tiles.start_model).appearance().help("What stands on each start. By default nothing"),
      table("start_fit", tiles.start_fit).help("Sizes, turns and seats `start_model`"),
      table("fill", tiles.fill).help("Stage 1: cells are filled at random"),
      table("paths", tiles.paths).help("Stage 2: paths are drawn to the tile's exits"),
      table("glade", tiles.glade).help("Stage 3: a glade is cleared in the middle"),
      list("marks", "mark", tiles.marks)
          .limits(0, 1024)
          .help("Stage 4: cells of your own, each mark over those before. No later stage changes them"),
      table("smooth", tiles.smooth).help("Stage 5: an automaton in which the filled cells are alive"),
      table("harden", tiles.harden).help("Stage 6: another, after which the filled cells still alive are unbreakable"),
      list("types", "type", tiles.types)
          .limits(0, 64)
          .help("The types of tile. Without any there are glades, thickets, groves and bases"),
      list("pins", "pin", tiles.pins).limits(0, 4096).help("Tiles whose type is not left to chance"),
      list("resources", "resource", tiles.resources)
          .limits(0, 16)
          .help("What breakable cells can hold, numbered from 1. Without any there is `crystal`"),
      list("objects", "cell_rule", tiles.objects)
          .limits(0, limits::scatter_rules)
          .help("What stands in the cells, at most one in each. Without any there are trees, rocks and crystals"),
  };
}

}  // namespace knoll
