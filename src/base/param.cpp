#include "base/param.hpp"

#include <algorithm>
#include <iterator>

#include "base/assert.hpp"

namespace knoll {

Param&& Param::unit(std::string_view name) && {
  unit_name = name;
  return std::move(*this);
}

Param&& Param::limits(double low, double high) && {
  KNOLL_ASSERT(low <= high);
  hard = {low, high};
  return std::move(*this);
}

Param&& Param::slider(double low, double high) && {
  KNOLL_ASSERT(low <= high);
  soft = {low, high};
  return std::move(*this);
}

Param&& Param::help(std::string_view text) && {
  summary = text;
  return std::move(*this);
}

Param&& Param::required() && {
  is_required = true;
  return std::move(*this);
}

Param&& Param::works_with(std::string_view other_key, std::string_view choice) && {
  companions.push_back({other_key, choice});
  return std::move(*this);
}

Param&& Param::appearance() && {
  is_appearance = true;
  return std::move(*this);
}

Param&& Param::automatic() && {
  is_automatic = true;
  return std::move(*this);
}

std::string ListAccess::noun() const {
  std::string words(item_type);
  std::ranges::replace(words, '_', ' ');
  return words;
}

Params operator+(Params first, Params second) {
  std::ranges::move(second, std::back_inserter(first));
  return first;
}

const Param* find_param(const Params& params, std::string_view key) {
  const auto found = std::ranges::find(params, key, &Param::key);
  return found == params.end() ? nullptr : &*found;
}

Param param(std::string_view key, bool& member) { return bind_member(key, ParamType::flag, member); }
Param param(std::string_view key, int& member) { return bind_member(key, ParamType::integer, member); }
Param param(std::string_view key, double& member) { return bind_member(key, ParamType::number, member); }
Param param(std::string_view key, std::optional<double>& member) { return bind_member(key, ParamType::number, member); }
Param param(std::string_view key, std::string& member) { return bind_member(key, ParamType::text, member); }
Param param(std::string_view key, Seed& member) { return bind_member(key, ParamType::seed, member); }
Param param(std::string_view key, std::optional<Seed>& member) { return bind_member(key, ParamType::seed, member); }
Param param(std::string_view key, Color& member) { return bind_member(key, ParamType::color, member); }
Param param(std::string_view key, std::optional<Color>& member) { return bind_member(key, ParamType::color, member); }
Param param(std::string_view key, Range& member) { return bind_member(key, ParamType::range, member); }
Param param(std::string_view key, std::optional<Range>& member) { return bind_member(key, ParamType::range, member); }
Param param(std::string_view key, Axes& member) { return bind_member(key, ParamType::axes, member); }
Param param(std::string_view key, std::optional<Axes>& member) { return bind_member(key, ParamType::axes, member); }
Param param(std::string_view key, Input& member) { return bind_member(key, ParamType::input, member); }
Param param(std::string_view key, std::optional<Level>& member) { return bind_member(key, ParamType::level, member); }
Param param(std::string_view key, CurvePoints& member) { return bind_member(key, ParamType::curve, member); }
Param param(std::string_view key, Places& member) { return bind_member(key, ParamType::places, member); }
Param param(std::string_view key, Names& member) { return bind_member(key, ParamType::names, member); }
Param param(std::string_view key, std::optional<Input>& member) { return bind_member(key, ParamType::input, member); }
Param file_param(std::string_view key, std::string& member) { return bind_member(key, ParamType::file, member); }

Param file_param(std::string_view key, Names& member) {
  return {
      .key = key,
      .type = ParamType::file,
      .takes_list = true,
      .get =
          [&member] { return member.size() > 1 ? Value(member) : Value(member.empty() ? std::string() : member[0]); },
      .set =
          [&member](const Value& value) {
            const auto* const one = std::get_if<std::string>(&value);
            member = one != nullptr ? Names{*one} : std::get<Names>(value);
          }};
}

Param choice_param(std::string_view key, std::vector<std::string> names, std::function<int()> get,
                   std::function<void(int)> set) {
  Param row{.key = key, .type = ParamType::choice};
  row.get = [names, get = std::move(get)] {
    return get() < 0 ? Value() : Value(names[static_cast<std::size_t>(get())]);
  };
  row.set = [names, set = std::move(set)](const Value& value) {
    set(static_cast<int>(std::ranges::find(names, std::get<std::string>(value)) - names.begin()));
  };
  row.choices = std::move(names);
  return row;
}

}  // namespace knoll
