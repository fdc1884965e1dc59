#pragma once

// A parameter is declared once: as a struct member whose initialiser is its default, and as a Param (called a row) in
// the list that the struct's `describe` function returns. The recipe reader, the range check, the reference page and
// the JSON Schema all work from the rows.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/values.hpp"

namespace knoll {

/// The value of a parameter. It is std::monostate for an optional parameter that is left out. A choice is held as its
/// name.
using Value = std::variant<std::monostate, bool, int, double, std::string, Seed, Color, Range, Axes, Input, Level,
                           CurvePoints, Places, Names>;

enum class ParamType : std::uint8_t {
  flag,
  integer,
  number,
  text,
  file,
  choice,
  seed,
  color,
  range,
  axes,
  input,
  level,
  curve,
  places,
  names,
  table,  ///< A group of parameters.
  list,   ///< Tables in order.
  named,  ///< Lists under names of the user's choosing.
};

struct Param;
using Params = std::vector<Param>;

/// One of the types of table that a list can hold, picked by the table's `type` key.
struct Variant {
  std::string name;
  std::string_view summary;
};

/// Type-erased access to the items of a list parameter.
struct ListAccess {
  /// Names the type of the items in the schema and the reference. Lists whose items have different keys must use
  /// different names.
  std::string_view item_type;
  std::vector<Variant> variants;  ///< Empty if all items are alike.
  std::function<std::size_t()> size;
  std::function<Params(std::size_t position)> item;
  std::function<Params(std::size_t variant)> append;
  std::function<std::size_t(std::size_t position)> variant = {};  ///< Set only if the list has variants.

  /// What messages and the editor call one item.
  [[nodiscard]] std::string noun() const;
};

/// A condition on another key of the same table. It holds if that key is written in the recipe or, when `choice` is not
/// empty, if that key has the value `choice`.
struct Companion {
  std::string_view key;
  std::string_view choice;
};

/// Describes one parameter, and gives access to it. A Param is bound to a member of one particular struct, which must
/// outlive it.
struct Param {
  std::string_view key;
  ParamType type = ParamType::number;
  std::string_view unit_name = {};
  std::string_view summary = {};
  Range hard = {-1e9, 1e9};  ///< The allowed values. For a list, the allowed number of items.
  std::optional<Range> soft = {};
  std::vector<std::string> choices = {};
  std::vector<Companion> companions = {};  ///< If not empty, the parameter has no effect unless one of these holds.
  bool is_required = false;
  bool is_appearance = false;
  bool is_automatic = false;
  bool is_shared = false;   ///< In a list with variants, whether every variant has this row.
  bool takes_list = false;  ///< Whether a file's row also takes several paths. Its value is then Names.

  std::function<Value()> get = {};
  std::function<void(Value)> set = {};
  std::function<Params()> members = {};                        ///< Of a table.
  ListAccess items = {};                                       ///< Of a list.
  std::function<std::vector<std::string>()> names = {};        ///< Of named lists.
  std::function<Param(const std::string& name)> by_name = {};  ///< Makes the list if it is new.

  Param&& unit(std::string_view name) &&;
  Param&& limits(double low, double high) &&;
  /// Sets the range of the editor's slider: the part of the limits that is usually useful.
  Param&& slider(double low, double high) &&;
  Param&& help(std::string_view text) &&;
  Param&& required() &&;
  /// Declares that the parameter has an effect only together with another key. See Companion.
  Param&& works_with(std::string_view other_key, std::string_view choice = {}) &&;
  /// Marks a parameter that changes how the world is drawn or named, and not its chunks.
  Param&& appearance() &&;
  /// Marks an optional parameter whose value Knoll chooses if it is left out, rather than doing without one.
  Param&& automatic() &&;
};

/// Concatenates two lists of rows.
Params operator+(Params first, Params second);

const Param* find_param(const Params& params, std::string_view key);

template <class T>
Param bind_member(std::string_view key, ParamType type, T& member) {
  return {.key = key,
          .type = type,
          .get = [&member] { return Value(member); },
          .set = [&member](Value value) { member = std::get<T>(std::move(value)); }};
}

template <class T>
Param bind_member(std::string_view key, ParamType type, std::optional<T>& member) {
  return {.key = key,
          .type = type,
          .get = [&member] { return member ? Value(*member) : Value(); },
          .set = [&member](Value value) { member = std::get<T>(std::move(value)); }};
}

Param param(std::string_view key, bool& member);
Param param(std::string_view key, int& member);
Param param(std::string_view key, double& member);
Param param(std::string_view key, std::optional<double>& member);
Param param(std::string_view key, std::string& member);
Param param(std::string_view key, Seed& member);
Param param(std::string_view key, std::optional<Seed>& member);
Param param(std::string_view key, Color& member);
Param param(std::string_view key, std::optional<Color>& member);
Param param(std::string_view key, Range& member);
Param param(std::string_view key, std::optional<Range>& member);
Param param(std::string_view key, Axes& member);
Param param(std::string_view key, std::optional<Axes>& member);
Param param(std::string_view key, Input& member);
Param param(std::string_view key, std::optional<Input>& member);
Param param(std::string_view key, std::optional<Level>& member);
Param param(std::string_view key, CurvePoints& member);
Param param(std::string_view key, Places& member);
Param param(std::string_view key, Names& member);
Param file_param(std::string_view key, std::string& member);
Param file_param(std::string_view key, Names& member);

/// A choice that is stored as an index into `names`, through `get` and `set`. An index of -1 means that the parameter
/// is left out.
Param choice_param(std::string_view key, std::vector<std::string> names, std::function<int()> get,
                   std::function<void(int)> set);

/// `names` are in the order of the enumerators.
template <class Enum>
Param choice(std::string_view key, Enum& member, std::vector<std::string> names) {
  return choice_param(
      key, std::move(names), [&member] { return static_cast<int>(member); },
      [&member](int position) { member = static_cast<Enum>(position); });
}

template <class Enum>
Param choice(std::string_view key, std::optional<Enum>& member, std::vector<std::string> names) {
  return choice_param(
      key, std::move(names), [&member] { return member ? static_cast<int>(*member) : -1; },
      [&member](int position) { member = static_cast<Enum>(position); });
}

template <class T>
Param table(std::string_view key, T& member) {
  return {.key = key, .type = ParamType::table, .members = [&member] { return describe(member); }};
}

template <class T>
Param list(std::string_view key, std::string_view item_type, std::vector<T>& member) {
  return {.key = key,
          .type = ParamType::list,
          .items = {.item_type = item_type,
                    .variants = {},
                    .size = [&member] { return member.size(); },
                    .item = [&member](std::size_t position) { return describe(member[position]); },
                    .append = [&member](std::size_t) { return describe(member.emplace_back()); }}};
}

template <class T>
Param named(std::string_view key, std::map<std::string, T>& member, Param (*describe_one)(std::string_view, T&)) {
  return {.key = key,
          .type = ParamType::named,
          .names =
              [&member] {
                std::vector<std::string> names;
                names.reserve(member.size());
                for (const auto& entry : member) names.push_back(entry.first);
                return names;
              },
          .by_name =
              [&member, describe_one](const std::string& name) {
                auto& entry = *member.try_emplace(name).first;
                return describe_one(entry.first, entry.second);
              }};
}

}  // namespace knoll
