#include "dialogs/thumbnailer.hpp"

#include "bake/store/memory.hpp"
#include "io/file_loader.hpp"
#include "style/text.hpp"
#include "view/stills/still.hpp"
#include "viewport/gl_context.hpp"

namespace knoll::editor {

Thumbnailer::Thumbnailer() : enter_gl_(gl_for_thread()) {}

void Thumbnailer::order(Recipe recipe, const QString& folder, QSize size, std::function<void(const QImage&)> done) {
  if (!thread_.is_started()) thread_.start([this] { run(); });
  const auto lock = thread_.lock();
  orders_.push_back({std::move(recipe), folder, size, std::move(done), batch_});
  thread_.wake();
}

void Thumbnailer::cancel() {
  const auto lock = thread_.lock();
  orders_.clear();
  ++batch_;
}

QImage Thumbnailer::take(const Order& order, RendererCache& renderers) {
  const Jobs jobs{
      .progress = [&](std::string_view, double) { return !thread_.is_stopping() && order.batch == batch_; }};
  const Result<World> world = World::compile(order.recipe, file_loader(file_path(order.folder)),
                                             {.jobs = jobs, .is_draft = true, .max_memory = available_memory()});
  if (!world) return {};
  const int width = order.size.width();
  const int rows = order.size.height();
  const StillRequest request{choose_shot(*world, View::overview, static_cast<double>(width) / rows), width, rows};
  return renderers.renderer_of(*world)
      .and_then([&](Renderer* renderer) { return render_still(*world, *renderer, request, jobs); })
      .map(image_of)
      .value_or(QImage());
}

void Thumbnailer::run() {
  const Result<std::shared_ptr<void>> context = enter_gl_();
  RendererCache renderers;
  auto lock = thread_.lock();
  while (thread_.wait(lock, [&] { return !orders_.empty(); })) {
    const Order order = std::move(orders_.front());
    orders_.pop_front();
    lock.unlock();
    QImage picture;
    try {
      if (context) picture = take(order, renderers);
    } catch (const std::bad_alloc&) {
      picture = {};
    }
    QMetaObject::invokeMethod(this, [this, order, picture] {
      if (order.batch == batch_) order.done(picture);
    });
    lock.lock();
  }
}

}  // namespace knoll::editor
