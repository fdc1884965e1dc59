#pragma once

#include <optional>
#include <string>
#include <vector>

#include "world/settings/recipe.hpp"

namespace knoll::editor {

/// A recipe with its earlier and undone states.
class History {
 public:
  using Change = std::function<Status(Recipe&)>;

  explicit History(Recipe recipe) : now_(std::move(recipe)) {}

  [[nodiscard]] const Recipe& now() const { return now_; }
  /// One step, unless it fails or changes nothing. In a gesture it takes the place of the gesture's last change, and
  /// so is made to the recipe as it was before that.
  Status apply(const std::string& label, const Change& change);
  void begin_gesture() { gesture_ = Gesture{now_, undone_, done_.size()}; }
  void end_gesture() { gesture_.reset(); }
  [[nodiscard]] bool is_in_gesture() const { return gesture_.has_value(); }
  /// As if it had never begun.
  void cancel_gesture();
  /// Makes a change to every state, without a step.
  void rewrite(const Change& change);

  void undo() { shift(done_, undone_); }
  void redo() { shift(undone_, done_); }
  /// Nothing if there is no such step.
  [[nodiscard]] std::optional<std::string> undo_label() const { return label_of(done_); }
  [[nodiscard]] std::optional<std::string> redo_label() const { return label_of(undone_); }

 private:
  struct Step {
    std::string label;
    std::string text;
  };
  struct Gesture {
    Recipe start;
    std::vector<Step> undone;
    std::size_t steps;
  };

  void shift(std::vector<Step>& from, std::vector<Step>& to);
  static std::optional<std::string> label_of(const std::vector<Step>& steps);

  Recipe now_;
  std::vector<Step> done_;
  std::vector<Step> undone_;
  std::optional<Gesture> gesture_;
};

}  // namespace knoll::editor
