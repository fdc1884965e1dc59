#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/param.hpp"
#include "cells/automaton.hpp"
#include "scene/model_fit.hpp"

namespace knoll {

struct TileFill {
  double share = 0.7;
  double wall_width = 3;
};

struct TilePaths {
  std::optional<double> width = {};
  double winding = 0.7;
  double fray = 3;
  double spurs = 1;
};

struct TileGlade {
  double radius = 0.2;
  double variety = 0.6;
};

struct TileAutomaton {
  std::string rule = {};
  cells::Neighbourhood neighbourhood = cells::Neighbourhood::square;
  int steps = 3;
};

struct TileMark {
  enum class Force : std::uint8_t { open, filled, breakable, unbreakable };

  std::string name = {};
  Places points = {};
  double radius = 6;
  Force cells = Force::open;
  std::string grid = {};
  std::string image = {};
  Axes position = {};
};

struct TileType {
  enum class Form : std::uint8_t { glade, thicket, grove, base, drawn };

  std::string name = {};
  std::optional<Form> form = {};
  std::optional<double> weight = {};
  std::string symbol = {};
  std::optional<double> fill = {};
  std::optional<double> glade = {};
  std::optional<double> richness = {};
  std::string grid = {};
};

struct TilePin {
  Axes tile = {};
  std::string type = {};
};

struct TileResource {
  std::string name = {};
  std::string symbol = {};
  double deposits = 0.4;
  int size = 5;
};

struct TileObject {
  std::string name = {};
  std::optional<Seed> salt = {};
  std::string on = "breakable";
  std::string model = "broadleaf";
  std::optional<Color> tint = {};
  ModelFit fit = {};
  Input weight = {1};
  double density = 1;
  double jitter = 0.8;
  Range scale = {0.8, 1.2};
  Range turn = {0, 360};
  Range tilt = {0, 0};
  double align = 0;
};

/// How the model on each start is fitted.
struct StartFit {
  std::optional<double> scale = {};
  ModelFit fit = {};
};

struct TileSettings {
  enum class Symmetry : std::uint8_t { rotated, mirrored };

  double cell_size = 4;
  int tile_size = 32;
  int unit_width = 1;
  double loops = 0.2;
  std::string layout = {};
  int players = 1;
  Symmetry symmetry = Symmetry::rotated;
  Axes start = {};
  std::string start_model = {};
  StartFit start_fit = {};
  TileFill fill = {};
  TilePaths paths = {};
  TileGlade glade = {};
  std::vector<TileMark> marks = {};
  TileAutomaton smooth = {};
  TileAutomaton harden = {.neighbourhood = cells::Neighbourhood::round, .steps = 1};
  std::vector<TileType> types = {};
  std::vector<TilePin> pins = {};
  std::vector<TileResource> resources = {};
  std::vector<TileObject> objects = {};
};

Params describe(StartFit& start);
Params describe(TileFill& fill);
Params describe(TilePaths& paths);
Params describe(TileGlade& glade);
Params describe(TileAutomaton& automaton);
Params describe(TileMark& mark);
Params describe(TileType& type);
Params describe(TilePin& pin);
Params describe(TileResource& resource);
Params describe(TileObject& object);
Params describe(TileSettings& tiles);

/// The words for TileType::Form.
Names tile_form_names();

}  // namespace knoll
