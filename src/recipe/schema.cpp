#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/axes_param.hpp"
#include "base/limits.hpp"
#include "recipe/literal.hpp"
#include "recipe/reader.hpp"
#include "recipe/reference.hpp"

namespace knoll {
namespace {

void add_item(std::string& list, const std::string& item, std::string_view separator = ", ") {
  if (!list.empty()) list += separator;
  list += item;
}

std::string array_of(const std::string& item, std::size_t least, std::size_t most) {
  return fmt::format(R"("type": "array", "items": {{{}}}, "minItems": {}, "maxItems": {})", item, least, most);
}

std::string either(const std::string& one, const std::string& other) {
  return fmt::format(R"("anyOf": [{{{}}}, {{{}}}])", one, other);
}

/// Each function returns the members of a JSON object, without its braces.
class SchemaWriter {
 public:
  std::map<std::string, std::string> definitions;

  std::string object(const Params& params, const std::string& type = {}) {
    std::string properties = type.empty() ? "" : fmt::format(R"("type": {{"const": {}}})", in_quotes(type));
    std::string required;
    for (const Param& param : params) {
      std::string rule = fmt::format(R"("description": {}, {})", in_quotes(param.summary), rule_for(param));
      const std::string usual = literal_of(param);
      if (!usual.empty() && !param.is_required) add_item(rule, R"("default": )" + usual);
      add_item(properties, fmt::format("{}: {{{}}}", in_quotes(param.key), rule), ",\n");
      if (param.is_required) add_item(required, in_quotes(param.key));
    }
    return fmt::format(R"("type": "object", "additionalProperties": false, "required": [{}], "properties": {{{}}})",
                       required, "\n" + properties);
  }

 private:
  std::string item_of(const ListAccess& items) {
    std::string noun(items.noun());
    std::ranges::replace(noun, ' ', '_');
    if (items.variants.empty()) {
      definitions[noun] = object(items.append(0));
    } else if (!definitions.contains(noun)) {
      std::string names;
      std::string cases;
      for (std::size_t variant = 0; variant < items.variants.size(); ++variant) {
        const auto& [name, summary] = items.variants[variant];
        add_item(names, in_quotes(name));
        add_item(cases,
                 fmt::format(R"({{"if": {{"required": ["type"], "properties": {{"type": {{"const": {}}}}}}}, )"
                             R"("then": {{"description": {}, {}}}}})",
                             in_quotes(name), in_quotes(summary), object(items.append(variant), name)),
                 ",\n");
      }
      definitions[noun] = fmt::format(
          R"("type": "object", "required": ["type"], "properties": {{"type": {{"enum": [{}]}}}}, "allOf": [{}])", names,
          "\n" + cases);
    }
    return fmt::format(R"("$ref": "#/definitions/{}")", noun);
  }

  std::string rule_for(const Param& param) {
    const std::string bounds = fmt::format(R"("minimum": {}, "maximum": {})", param.hard.low, param.hard.high);
    std::string number = R"("type": "number", )" + bounds;
    std::string choices;
    for (const std::string& name : param.choices) add_item(choices, in_quotes(name));
    switch (param.type) {
      case ParamType::flag:
        return R"("type": "boolean")";
      case ParamType::integer:
        return R"("type": "integer", )" + bounds;
      case ParamType::number:
        return number;
      case ParamType::choice:
        return fmt::format(R"("enum": [{}])", choices);
      case ParamType::seed:
        return R"("type": ["integer", "string"])";
      case ParamType::color:
        return either(R"("type": "string", "pattern": "^#[0-9a-fA-F]{6}$")",
                      array_of(R"("type": "number", "minimum": 0, "maximum": 1)", 3, 3));
      case ParamType::range:
        return array_of(number, 2, 2);
      case ParamType::axes:
        return array_of(number, is_triple(param) ? 3 : 2, is_pair(param) ? 2 : 3);
      case ParamType::input:
        return either(number, R"("type": "string")");
      case ParamType::level:
        return either(number, R"("type": "string", "pattern": "%$")");
      case ParamType::curve:
        return array_of(array_of(number, 2, 2), 2, limits::curve_points);
      case ParamType::places:
        return array_of(array_of(number, 2, 3), 1, limits::recipe_bytes);
      case ParamType::names:
        return R"("type": ["string", "array"], "items": {"type": "string"})";
      case ParamType::table:
        return object(param.members());
      case ParamType::list:
        return array_of(item_of(param.items), 0, static_cast<std::size_t>(param.hard.high));
      case ParamType::named:
        return fmt::format(R"("type": "object", "maxProperties": {}, "additionalProperties": {{{}}})", param.hard.high,
                           rule_for(param.by_name("NAME")));
      case ParamType::text:
      case ParamType::file:
        break;
    }
    return R"("type": "string")";
  }
};

}  // namespace

std::string json_schema(const Params& params) {
  SchemaWriter writer;
  const std::string root = writer.object(params);
  std::string definitions;
  for (const auto& [name, rule] : writer.definitions)
    add_item(definitions, fmt::format("{}: {{{}}}", in_quotes(name), rule), ",\n");
  return fmt::format(
      "{{\"$schema\": \"http://json-schema.org/draft-07/schema#\", \"title\": \"Knoll recipe\",\n{},\n"
      "\"definitions\": {{\n{}}}}}\n",
      root, definitions);
}

}  // namespace knoll
