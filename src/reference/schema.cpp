#include "base/axes_param.hpp"
#include "base/limits.hpp"
#include "io/json.hpp"
#include "recipe/literal.hpp"
#include "reference/reference.hpp"
#include "world/settings/settings.hpp"

namespace knoll {
namespace {

/// A whole number is written without a fraction.
Json number(double value) {
  return value == std::floor(value) && std::fabs(value) < 0x1p53 ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

/// Converts a parameter's value to JSON, in the form in which a recipe would write it.
struct ValueWriter {
  const Param& param;

  Json operator()(std::monostate /*none*/) const { return {}; }
  Json operator()(bool flag) const { return flag; }
  Json operator()(int whole) const { return whole; }
  Json operator()(double value) const { return number(value); }
  Json operator()(const std::string& text) const { return text; }
  Json operator()(const Seed& seed) const { return number_of(seed) ? Json(*number_of(seed)) : Json(seed.text); }
  Json operator()(const Range& range) const { return (*this)(std::array{range.low, range.high}); }
  Json operator()(const Axes& axes) const {
    return is_pair(param) ? (*this)(std::array{axes.x, axes.z}) : (*this)(std::array{axes.x, axes.y, axes.z});
  }
  Json operator()(const Input& input) const { return input.field.empty() ? number(input.number) : Json(input.field); }
  Json operator()(const Level& level) const {
    return level.is_share ? Json(unquoted(literal(level))) : number(level.amount);
  }
  Json operator()(const Color& color) const {
    const std::string written = literal(color);
    return written.starts_with('"') ? Json(unquoted(written)) : (*this)(std::array{color.red, color.green, color.blue});
  }
  template <std::ranges::range List>
  Json operator()(const List& list) const {
    Json items = Json::array();
    for (const auto& item : list) items.push_back((*this)(item));
    return items;
  }
};

Json of_type(std::string_view type) { return {{"type", type}}; }

Json bounded(std::string_view type, const Range& limits) {
  return {{"type", type}, {"minimum", number(limits.low)}, {"maximum", number(limits.high)}};
}

Json matching(std::string_view pattern) { return {{"type", "string"}, {"pattern", pattern}}; }

Json array_of(const Json& item, std::size_t least, std::size_t most) {
  return {{"type", "array"}, {"items", item}, {"minItems", least}, {"maxItems", most}};
}

Json either(const Json& one, const Json& other) { return {{"anyOf", Json::array({one, other})}}; }

Json described(std::string_view summary, const Json& rule) {
  Json json{{"description", summary}};
  json.update(rule);
  return json;
}

class SchemaWriter {
 public:
  Json definitions = Json::object();

  /// The schema of a table. `properties` holds any keys that the table has besides `params`, such as `type`.
  Json object(const Params& params, Json properties = Json::object()) {
    Json required = Json::array();
    for (const Param& param : params) {
      Json rule = described(param.summary, rule_for(param));
      const Json value = std::visit(ValueWriter{param}, param.get ? param.get() : Value());
      if (!value.is_null() && !param.is_required) rule["default"] = value;
      if (param.is_required) required.push_back(param.key);
      properties[std::string(param.key)] = rule;
    }
    return {{"type", "object"}, {"additionalProperties", false}, {"required", required}, {"properties", properties}};
  }

 private:
  Json one_of(const ListAccess& items) {
    const Json required = Json::array({"type"});
    Json names = Json::array();
    Json cases = Json::array();
    for (std::size_t variant = 0; variant < items.variants.size(); ++variant) {
      const Variant& about = items.variants[variant];
      const Json type{{"type", {{"const", about.name}}}};
      names.push_back(about.name);
      cases.push_back({{"if", {{"required", required}, {"properties", type}}},
                       {"then", described(about.summary, object(items.append(variant), type))}});
    }
    return {
        {"type", "object"}, {"required", required}, {"properties", {{"type", {{"enum", names}}}}}, {"allOf", cases}};
  }

  Json item_of(const ListAccess& items) {
    const std::string name(items.item_type);
    if (!definitions.contains(name)) {
      const Json rule = items.variants.empty() ? object(items.append(0)) : one_of(items);
      definitions[name] = rule;
    }
    return {{"$ref", "#/definitions/" + name}};
  }

  Json rule_for(const Param& param) {
    const Json any_number = bounded("number", param.hard);
    switch (param.takes_list ? ParamType::names : param.type) {
      case ParamType::flag:
        return of_type("boolean");
      case ParamType::integer:
        return bounded("integer", param.hard);
      case ParamType::number:
        return bounded("number", param.hard);
      case ParamType::choice:
        return {{"enum", param.choices}};
      case ParamType::seed:
        return {{"type", Json::array({"integer", "string"})}};
      case ParamType::color:
        return either(matching("^#[0-9a-fA-F]{6}$"), array_of(bounded("number", {0, 1}), 3, 3));
      case ParamType::range:
        return array_of(any_number, 2, 2);
      case ParamType::axes:
        return array_of(any_number, is_triple(param) ? 3 : 2, is_pair(param) ? 2 : 3);
      case ParamType::input:
        return either(any_number, of_type("string"));
      case ParamType::level:
        return either(any_number, matching("%$"));
      case ParamType::curve:
        return array_of(array_of(any_number, 2, 2), 2, limits::curve_points);
      case ParamType::places:
        return array_of(array_of(any_number, 2, 3), 1, limits::recipe_bytes);
      case ParamType::names:
        return {{"type", Json::array({"string", "array"})}, {"items", of_type("string")}};
      case ParamType::table:
        return object(param.members());
      case ParamType::list:
        return array_of(item_of(param.items), 0, static_cast<std::size_t>(param.hard.high));
      case ParamType::named:
        return {{"type", "object"},
                {"maxProperties", number(param.hard.high)},
                {"additionalProperties", rule_for(param.by_name("NAME"))}};
      case ParamType::text:
      case ParamType::file:
        break;
    }
    return of_type("string");
  }
};

}  // namespace

std::string recipe_schema() {
  Settings settings;
  SchemaWriter writer;
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Knoll recipe"}};
  schema.update(writer.object(describe(settings)));
  schema["definitions"] = writer.definitions;
  return json_text(schema, 1) + '\n';
}

}  // namespace knoll
