#include "recipe/read_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/axes_param.hpp"
#include "base/limits.hpp"
#include "recipe/literal.hpp"
#include "recipe/reader.hpp"

namespace knoll {
namespace {

std::optional<double> number_in(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* decimal = node.as_floating_point()) return decimal->get();
  return std::nullopt;
}

std::string bounds_of(const Param& param) {
  const std::string unit = param.unit_name.empty() || param.unit_name == "°" ? "" : " ";
  return fmt::format("from {:g} to {:g}{}{}", param.hard.low, param.hard.high, unit, param.unit_name);
}

bool has_decimal_comma(const std::string& text) {
  return text.find(',') != std::string::npos && text.find_first_not_of("+-,%0123456789") == std::string::npos;
}

tl::unexpected<Diagnostics> wrong_type(const toml::node& node, const Param& param) {
  const std::string usual = literal_of(param);
  std::string hint = usual.empty() || usual == "\"\"" ? "" : fmt::format("for example: {} = {}", param.key, usual);
  const std::string text = node.value_or(std::string());
  const bool takes_number = param.type != ParamType::flag && param.type != ParamType::choice;
  if ((takes_number && parse_number(text)) || text == "true" || text == "false") {
    const bool is_list = param.type == ParamType::range || param.type == ParamType::axes ||
                         param.type == ParamType::color || param.type == ParamType::curve ||
                         param.type == ParamType::places;
    hint = is_list ? fmt::format("remove the quotes round {}, in a list such as [1, 2]", text)
                   : fmt::format("remove the quotes: {} = {}", param.key, text);
  }
  if (has_decimal_comma(text)) hint = "a number has a decimal point, not a decimal comma";
  if (param.type == ParamType::color && hint.empty()) hint = fmt::format(R"(for example: {} = "#c08040")", param.key);
  return failure(fmt::format("'{}' must be {}, not {}", param.key, expectation(param), kind_of(node)), hint);
}

/// Checks a number against limits; NaN fails. Adding 0.0 turns -0 into +0, so that both spellings give the same world.
Result<double> within(double number, Range limits, const Param& param) {
  if (number >= limits.low && number <= limits.high) return number + 0.0;
  if (param.key == "format" && number > limits.high) {
    return failure(fmt::format("the recipe is in format {}, and this Knoll reads up to {}", number, limits.high),
                   "it needs a newer Knoll");
  }
  std::string hint = "it must be " + expectation(param);
  if (!std::isnan(number)) hint += fmt::format("; the nearest is {:g}", std::clamp(number, limits.low, limits.high));
  return failure(fmt::format("'{}' is out of range: {}", param.key, number), hint);
}

Result<double> read_number(const toml::node& node, const Param& param) {
  const std::optional<double> number = number_in(node);
  return number ? within(*number, param.hard, param) : wrong_type(node, param);
}

Result<std::vector<double>> read_numbers(const toml::node& node, const Param& param, Range count) {
  const toml::array* array = node.as_array();
  if (array == nullptr || static_cast<double>(array->size()) < count.low ||
      static_cast<double>(array->size()) > count.high) {
    return wrong_type(node, param);
  }
  std::vector<double> numbers;
  for (const toml::node& element : *array) {
    const Result<double> number = read_number(element, param);
    if (!number) return failure(number);
    numbers.push_back(*number);
  }
  return numbers;
}

Result<Value> read_integer(const toml::node& node, const Param& param) {
  const Result<double> number = read_number(node, param);
  if (!number) return failure(number);
  if (*number != std::floor(*number)) return wrong_type(node, param);
  return static_cast<int>(*number);
}

Result<Value> read_choice(const toml::node& node, const Param& param) {
  if (!node.is_string()) return wrong_type(node, param);
  const std::string& written = node.as_string()->get();
  if (std::ranges::find(param.choices, lower_case(written)) != param.choices.end()) return lower_case(written);
  return failure(fmt::format("'{}' cannot be {}", param.key, in_quotes(written)), suggest(written, param.choices));
}

Result<Value> read_seed(const toml::node& node, const Param& param) {
  if (node.is_string()) {
    // "007", "+7" and "7.0" are all the seed 7. The fraction 0.5 stands for text that is not a number.
    const std::string& text = node.as_string()->get();
    const double number =
        text.find_first_not_of("+-.0123456789") == std::string::npos ? parse_number(text).value_or(0.5) : 0.5;
    return Seed{number == std::floor(number) && std::fabs(number) < 0x1p53
                    ? std::to_string(static_cast<std::int64_t>(number))
                    : text};
  }
  if (node.is_integer()) return Seed{std::to_string(node.as_integer()->get())};
  const std::optional<double> number = number_in(node);
  if (!number || *number != std::floor(*number) || std::fabs(*number) > 0x1p53) return wrong_type(node, param);
  return Seed{std::to_string(static_cast<std::int64_t>(*number))};
}

Result<Value> read_color(const toml::node& node, const Param& param) {
  if (node.is_array()) {
    Param shares = param;
    shares.hard = {0, 1};
    return read_numbers(node, shares, {3, 3}).map([](const auto& n) { return Value(Color{n[0], n[1], n[2]}); });
  }
  const std::string text = node.value_or(std::string());
  unsigned hex = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, hex, 16).ptr != end) {
    return wrong_type(node, param);
  }
  return rgb(hex);
}

Result<Value> read_range(const toml::node& node, const Param& param) {
  const auto ends = read_numbers(node, param, {2, 2});
  if (!ends) return failure(ends);
  const Range range{(*ends)[0], (*ends)[1]};
  if (range.low <= range.high) return range;
  return failure(fmt::format("'{}' must begin with its lower end", param.key),
                 fmt::format("write {}", literal(Range{range.high, range.low})));
}

Result<Value> read_axes(const toml::node& node, const Param& param) {
  return read_numbers(node, param, {is_triple(param) ? 3.0 : 2.0, is_pair(param) ? 2.0 : 3.0})
      .map([&](const std::vector<double>& n) {
        const Value usual = param.get();
        const double y = std::holds_alternative<Axes>(usual) ? std::get<Axes>(usual).y : 0;
        return Value(Axes{n.front(), n.size() == 3 ? n[1] : y, n.back()});
      });
}

Result<Value> read_input(const toml::node& node, const Param& param) {
  const std::string name = node.value_or(std::string());
  if (!name.empty() && !parse_number(name) && !has_decimal_comma(name)) return Input{.field = name};
  return read_number(node, param).map([](double number) { return Value(Input{number}); });
}

Result<Value> read_level(const toml::node& node, const Param& param) {
  const std::string text = node.value_or(std::string());
  const std::optional<double> percent =
      text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1)) : std::nullopt;
  if (percent) return within(*percent, {-100, 200}, param).map([](double n) { return Value(Level{n / 100, true}); });
  return read_number(node, param).map([](double number) { return Value(Level{number}); });
}

Result<Value> read_curve(const toml::node& node, const Param& param) {
  const toml::array* array = node.as_array();
  if (array == nullptr || array->size() < 2 || array->size() > limits::curve_points) return wrong_type(node, param);
  CurvePoints points;
  for (const toml::node& element : *array) {
    const auto pair = read_numbers(element, param, {2, 2});
    if (!pair) return failure(pair);
    if (!points.empty() && (*pair)[0] <= points.back()[0]) {
      return failure(
          fmt::format("the inputs in '{}' must rise, but {} follows {}", param.key, (*pair)[0], points.back()[0]),
          "sort the pairs by their first number, and use each input once");
    }
    points.push_back({(*pair)[0], (*pair)[1]});
  }
  return points;
}

Result<Value> read_places(const toml::node& node, const Param& param) {
  const toml::array* array = node.as_array();
  if (array == nullptr || array->empty()) return wrong_type(node, param);
  Places places;
  for (const toml::node& element : *array) {
    auto place = read_numbers(element, param, {2, 3});
    if (!place) return failure(place);
    places.push_back(std::move(*place));
  }
  return places;
}

Result<Value> read_names(const toml::node& node, const Param& param) {
  if (node.is_string()) return Names{node.as_string()->get()};
  if (!node.is_array()) return wrong_type(node, param);
  Names names;
  for (const toml::node& element : *node.as_array()) {
    if (!element.is_string()) return wrong_type(element, param);
    names.push_back(element.as_string()->get());
  }
  return names;
}

}  // namespace

Result<Value> read_value(const toml::node& node, const Param& param) {
  switch (param.type) {
    case ParamType::flag:
      if (node.is_boolean()) return node.as_boolean()->get();
      break;
    case ParamType::text:
    case ParamType::file:
      if (node.is_string()) return node.as_string()->get();
      if (param.takes_list) return read_names(node, param);
      break;
    case ParamType::integer:
      return read_integer(node, param);
    case ParamType::number:
      return read_number(node, param).map([](double number) { return Value(number); });
    case ParamType::choice:
      return read_choice(node, param);
    case ParamType::seed:
      return read_seed(node, param);
    case ParamType::color:
      return read_color(node, param);
    case ParamType::range:
      return read_range(node, param);
    case ParamType::axes:
      return read_axes(node, param);
    case ParamType::input:
      return read_input(node, param);
    case ParamType::level:
      return read_level(node, param);
    case ParamType::curve:
      return read_curve(node, param);
    case ParamType::places:
      return read_places(node, param);
    case ParamType::names:
      return read_names(node, param);
    default:
      break;
  }
  return wrong_type(node, param);
}

std::string literal_of(const Param& param) {
  const Value value = param.get ? param.get() : Value();
  const auto* pair = is_pair(param) ? std::get_if<Axes>(&value) : nullptr;
  return pair != nullptr ? literal(Range{pair->x, pair->z}) : literal(value);
}

std::string kind_of(const toml::node& node) {
  if (node.is_table()) return "a table";
  if (node.is_array()) return fmt::format("a list of {}", node.as_array()->size());
  if (node.is_string()) return "the text " + in_quotes(node.as_string()->get());
  if (node.is_boolean()) return literal(node.as_boolean()->get());
  if (const std::optional<double> number = number_in(node)) return fmt::format("the number {}", *number);
  return "a date or time";
}

std::string expectation(const Param& param) {
  switch (param.type) {
    case ParamType::flag:
      return "true or false";
    case ParamType::integer:
      if (param.hard.width() == 0) return fmt::format("{}", param.hard.low);
      return "a whole number " + bounds_of(param);
    case ParamType::number:
      return "a number " + bounds_of(param);
    case ParamType::text:
      return "text in quotes";
    case ParamType::file:
      return param.takes_list ? "a file's path in quotes, or a list of them" : "a file's path in quotes";
    case ParamType::seed:
      return "a whole number or text";
    case ParamType::color:
      return R"("#rrggbb", or [red, green, blue] from 0 to 1)";
    case ParamType::range:
      return "[low, high], each " + bounds_of(param);
    case ParamType::axes:
      if (is_pair(param)) return fmt::format("[{}, {}], each {}", param.choices[0], param.choices[1], bounds_of(param));
      return fmt::format("{}[x, y, z], each {}", is_triple(param) ? "" : "[x, z] or ", bounds_of(param));
    case ParamType::input:
      return fmt::format("a field's name, or a number {}", bounds_of(param));
    case ParamType::level:
      return fmt::format(R"(a number {}, or a share of the height range such as "60%")", bounds_of(param));
    case ParamType::curve:
      return fmt::format("2 to {} pairs of [input, output]", limits::curve_points);
    case ParamType::places:
      return "a list of places, such as [[0, 0], [10, 5]]";
    case ParamType::names:
      return "a name, or a list of names";
    case ParamType::choice:
      break;
    default:
      return "a table";
  }
  std::string names;
  for (const std::string& name : param.choices) names += (names.empty() ? "" : ", ") + in_quotes(name);
  return param.choices.size() == 1 ? names : "one of " + names;
}

}  // namespace knoll
