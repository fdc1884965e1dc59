#include "session/history.hpp"

#include "base/assert.hpp"

namespace knoll::editor {

Status History::apply(const std::string& label, const Change& change) {
  Recipe changed = gesture_ ? gesture_->start : now_;
  if (Status status = change(changed); !status) return status;
  if (gesture_) {
    now_ = gesture_->start;
    done_.resize(gesture_->steps);
    undone_ = gesture_->undone;
  }
  if (changed.text() == now_.text()) return {};
  done_.push_back({label, now_.text()});
  undone_.clear();
  now_ = std::move(changed);
  return {};
}

void History::cancel_gesture() {
  if (gesture_) (void)apply({}, [](Recipe&) { return Status(); });
  end_gesture();
}

void History::rewrite(const Change& change) {
  end_gesture();
  (void)change(now_);
  for (std::vector<Step>* steps : {&done_, &undone_}) {
    for (Step& step : *steps) {
      if (Result<Recipe> recipe = Recipe::parse(step.text, {}); change(*recipe)) step.text = recipe->text();
    }
  }
}

void History::shift(std::vector<Step>& from, std::vector<Step>& to) {
  KNOLL_ASSERT(&from != &to);
  if (gesture_ || from.empty()) return;
  to.push_back({from.back().label, now_.text()});
  now_ = *Recipe::parse(from.back().text, {});
  from.pop_back();
}

std::optional<std::string> History::label_of(const std::vector<Step>& steps) {
  return steps.empty() ? std::nullopt : std::optional(steps.back().label);
}

}  // namespace knoll::editor
