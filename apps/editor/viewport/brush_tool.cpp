#include "style/text.hpp"
#include "tools/brushes.hpp"
#include "viewport/marks.hpp"
#include "viewport/viewport.hpp"

namespace knoll::editor {
namespace {

class BrushTool final : public MouseTool {
 public:
  explicit BrushTool(Viewport& viewport) : viewport_(viewport), brush_(viewport.options) {}

  void hover(const Pointer* pointer) override {
    ring_.clear();
    if (pointer != nullptr && pointer->ground)
      ring_ = ring_around(pointer->world, *pointer->ground, brush_.radius, scratch_);
  }

  bool press(const Pointer& pointer) override {
    target_after_ = target_after_stroke(viewport_.session().recipe(), pointer.world, brush_.target);
    is_idle_ = brush_.tool == Tool::erase && brush_.target.sort == BrushTarget::Sort::plain;
    return true;
  }

  void drag(const Pointer& pointer) override {
    hover(&pointer);
    const World& world = pointer.world;
    const double stride = brush_.radius * (world.abilities().has_voxels ? 0.7 : 0.35);
    if (!pointer.ground || (!path_.empty() && length(pointer.ground->position - path_.back().position) < stride))
      return;
    // A ramp is straight, and so leaves the ground where its end was before.
    DirtyRegion where = path_.empty() ? DirtyRegion() : reach_of(world, brush_, path_);
    const bool moves_end = brush_.tool == Tool::ramp && path_.size() == 2;
    if (moves_end) path_.pop_back();
    path_.push_back(*pointer.ground);
    where = moves_end ? united(where, reach_of(world, brush_, path_)) : reach_of(world, brush_, path_);
    is_idle_ = is_idle_ && !finds_scatter(world, brush_, path_, scratch_);
    if (is_idle_ || (brush_.tool == Tool::ramp && path_.size() < 2)) return;
    const auto change = [&](Recipe& recipe) {
      // Each dig or fill step is a separate stroke in the recipe, so keep the earlier ones and append only the latest.
      if ((brush_.tool != Tool::dig && brush_.tool != Tool::fill) || path_.size() <= 2)
        return add_stroke(recipe, world, brush_, path_);
      recipe = viewport_.session().recipe();
      return add_stroke(recipe, world, brush_, std::span(path_).last(2));
    };
    viewport_.session().edit(title_of(info_of(brush_.tool).name).toStdString(), change, where);
  }

  void release(bool is_kept) override {
    const std::size_t steps = std::exchange(path_, {}).size();
    if (!is_kept || steps == 0) return;
    if (is_idle_) {
      viewport_.session().refused(
          "The eraser met nothing scattered. To remove a building or a placed object, select it and press Delete.");
    } else if (brush_.tool == Tool::ramp && steps == 1) {
      viewport_.session().refused("Drag from one end of the ramp to the other.");
    } else if (brush_.target != target_after_) {
      brush_.target = target_after_;
      viewport_.options_changed();
    }
  }

  void paint(QPainter& painter) const override {
    const bool takes = brush_.tool == Tool::erase || brush_.tool == Tool::lower || brush_.tool == Tool::dig;
    const QColor color = takes ? QColor(0xFF, 0xB0, 0x70) : QColor(Qt::white);
    if (brush_.tool == Tool::ramp && path_.size() == 2)
      draw_line(painter, viewport_.projection(), std::array{path_[0].position, path_[1].position}, color);
    draw_ring(painter, viewport_.projection(), ring_, color, 0.05 + 0.2 * brush_.strength);
  }

 private:
  Viewport& viewport_;
  ToolState& brush_;
  Scratch scratch_;
  std::vector<DVec3> ring_;
  std::vector<Pick> path_;
  BrushTarget target_after_;
  bool is_idle_ = false;  ///< Whether it is an eraser that has met nothing so far, and so has written nothing.
};

}  // namespace

std::unique_ptr<MouseTool> make_brush_tool(Viewport& viewport) { return std::make_unique<BrushTool>(viewport); }

}  // namespace knoll::editor
