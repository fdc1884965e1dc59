#include "field/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "base/limits.hpp"
#include "base/unicode.hpp"

namespace knoll {
namespace {

const Path fields_path{{"fields"}};

Step trait_step(std::size_t trait) {
  return [trait](const LayerWork& work) {
    const std::span<const float> values = work.batch.traits[trait];
    if (values.empty()) {
      std::ranges::fill(work.out, 0.0F);
    } else {
      KNOLL_ASSERT(values.size() == work.out.size());
      std::ranges::copy(values, work.out.begin());
    }
  };
}

}  // namespace

std::string salt_of(const std::optional<Seed>& salt, const std::string& name, const Path& path) {
  if (salt) return composed(salt->text);
  return composed(name.empty() ? path.text() : name);
}

FieldCompiler::FieldCompiler(const Space& where, Random world_seed, const NamedStacks& stacks, const Loader& files,
                             Diagnostics& faults)
    : space(where), seed(world_seed), loader(with_raster_cache(files)), diagnostics(faults), stacks_(stacks) {
  for (std::size_t trait = 0; trait < trait_infos.size(); ++trait) {
    const std::string name(trait_infos[trait].name);
    if (!define(name, trait_step(trait), true)) {
      diagnostics.push_back({.message = fmt::format("'{}' is the name of a built-in mask", name),
                             .hint = "give the field another name",
                             .path = fields_path / name,
                             .about_key = true});
    }
  }
}

bool FieldCompiler::define(const std::string& name, Step step, bool reads_traits) {
  KNOLL_ASSERT(step != nullptr);
  if (stacks_.contains(name) || compiled_.contains(name)) return false;
  const auto layer = std::make_shared<CompiledLayer>(CompiledLayer{.step = std::move(step), .is_self_contained = true});
  compiled_[name] =
      Field(std::make_shared<Program>(Program{.space = space, .layers = {layer}, .reads_traits = reads_traits}));
  return true;
}

void FieldCompiler::redefine(const std::string& name, const std::function<Step(const Field&)>& wrap) {
  const auto found = compiled_.find(name);
  if (found == compiled_.end() || stacks_.contains(name) || !found->second.program()->reads_traits) return;
  supersede(name, wrap(found->second));
}

void FieldCompiler::supersede(const std::string& name, Step step) {
  KNOLL_ASSERT(!stacks_.contains(name));
  compiled_.erase(name);
  define(name, std::move(step), true);
}

Field FieldCompiler::stack(const Stack& layers, const Path& path, Stage stage, const Field& base) {
  KNOLL_ASSERT(std::ranges::all_of(layers, [](const Layer& layer) { return layer.type != nullptr; }));
  Program program = base.program() != nullptr ? *base.program() : Program{.space = space};
  for (std::size_t position = 0; position < layers.size(); ++position) {
    const Layer& layer = layers[position];
    const Path place = path / position;
    const Blend usual =
        std::array{Blend::add, Blend::replace, Blend::unite, Blend::carve}[static_cast<std::size_t>(layer.type->role)];
    CompiledLayer compiled{.blend = layer.blend.value_or(usual), .smoothness = static_cast<float>(layer.smoothness)};
    compiled.is_solid = layer.type->role == LayerRole::solid;
    // A muted layer is checked like any other, and leaves no trace in the program.
    Program extended = program;
    LayerContext context(*this, extended, compiled, place, seed.with(salt_of(layer.salt, layer.name, place)), stage);
    compiled.mask = context.input(layer.mask, "mask");
    compiled.step = layer.type->compile_settings(layer.settings, context);
    KNOLL_ASSERT(compiled.step != nullptr);
    if (layer.mute) continue;
    extended.layers.push_back(std::make_shared<CompiledLayer>(std::move(compiled)));
    if (extended.layers.back()->cost > 1 &&
        cost_of(Field(std::make_shared<Program>(extended))) > limits::layer_evaluations) {
      context.report("type",
                     fmt::format("with this layer each sample takes more than the limit of {} layer evaluations",
                                 limits::layer_evaluations),
                     "it samples other layers several times over; use fewer such layers, with more octaves each");
      break;
    }
    program = std::move(extended);
  }
  return Field(std::make_shared<Program>(std::move(program)));
}

Source FieldCompiler::input(const Input& input, const Path& path, Stage stage) {
  if (input.field.empty()) return {.constant = static_cast<float>(input.number)};
  used.insert(input.field);
  const std::optional<Field> field = named(input.field, path);
  if (!field) return {};
  if (stage == Stage::shape && field->program()->reads_traits) {
    diagnostics.push_back(
        {.message = fmt::format("'{}' depends on the finished ground, so it cannot help to shape it", input.field),
         .hint = "built-in masks such as 'slope', and fields that use them, are for what lies on the ground",
         .path = path});
    return {};
  }
  return {.field = *field};
}

std::optional<Field> FieldCompiler::named(const std::string& name, const Path& used_at) {
  const auto too_deep = [&] {
    diagnostics.push_back({.message = fmt::format("fields use fields more than the limit of {} deep", limits::nesting),
                           .hint = "merge some of them into one stack",
                           .path = used_at});
    return std::nullopt;
  };
  if (const auto done = compiled_.find(name); done != compiled_.end()) {
    if (!in_progress_.empty() && done->second.program()->depth >= limits::nesting) return too_deep();
    return done->second;
  }
  const auto definition = stacks_.find(name);
  if (definition == stacks_.end()) {
    std::vector<std::string> known;
    for (const auto& entry : stacks_) known.push_back(entry.first);
    for (const auto& entry : compiled_) {
      if (!stacks_.contains(entry.first)) known.push_back(entry.first);
    }
    // Some built-in masks have a name of the recipe's after a colon.
    const auto mask = std::ranges::find_if(known, [&](const std::string& own) { return own.ends_with(':' + name); });
    const std::string meant = mask != known.end() ? fmt::format("did you mean '{}'?", *mask) : suggest(name, known);
    diagnostics.push_back({.message = fmt::format("there is no field or zone named '{}'", name),
                           .hint = fmt::format("{}; or define it with [[{}]]", meant, (fields_path / name).text()),
                           .path = used_at});
    return std::nullopt;
  }
  if (const auto start = std::ranges::find(in_progress_, name); start != in_progress_.end()) {
    std::string cycle;
    for (auto user = start; user != in_progress_.end(); ++user) cycle += *user + " -> ";
    diagnostics.push_back({.message = fmt::format("fields depend on each other in a cycle: {}{}", cycle, name),
                           .hint = "replace one of these references with a number or another field",
                           .path = used_at});
    return std::nullopt;
  }
  if (in_progress_.size() > limits::nesting) return too_deep();
  in_progress_.push_back(name);
  const Field field = stack(definition->second, fields_path / name, Stage::surface);
  in_progress_.pop_back();
  return compiled_[name] = field;
}

std::map<std::string, Field> FieldCompiler::finish() {
  KNOLL_ASSERT(in_progress_.empty());
  for (const auto& entry : stacks_) named(entry.first, fields_path / entry.first);
  return compiled_;
}

Source LayerContext::input(const Input& input, std::string_view key) {
  Source source = compiler_.input(input, path_ / key, stage_);
  if (!source.is_constant()) {
    layer_.inputs.push_back(source.field);
    program_.reads_traits = program_.reads_traits || source.field.program()->reads_traits;
    program_.depth = std::max(program_.depth, source.field.program()->depth + 1);
  }
  return source;
}

Field LayerContext::below(double resamplings) {
  const bool reads_traits = std::ranges::any_of(program_.layers, [](const auto& layer) {
    return std::ranges::any_of(layer->inputs, [](const Field& field) { return field.program()->reads_traits; });
  });
  if (reads_traits) {
    report("type", "this layer samples the layers before it elsewhere, where built-in masks are not known",
           "put it before the layers that use them; a 'remap' with a range of your own can stand in for 'normalize'");
  }
  Field field(std::make_shared<Program>(program_));
  layer_.cost += resamplings * cost_of(field);
  return field;
}

void LayerContext::resamples(const Source& source) {
  if (!source.is_constant()) layer_.cost += cost_of(source.field);
}

void LayerContext::report(std::string_view key, std::string message, std::string hint) {
  compiler_.diagnostics.push_back({.message = std::move(message), .hint = std::move(hint), .path = path_ / key});
}

void LayerContext::warn(std::string_view key, std::string message, std::string hint) {
  report(key, std::move(message), std::move(hint));
  compiler_.diagnostics.back().severity = Severity::warning;
}

}  // namespace knoll
