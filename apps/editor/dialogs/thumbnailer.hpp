#pragma once

#include <QImage>
#include <QObject>
#include <deque>

#include "base/background_thread.hpp"
#include "view/live/renderer_cache.hpp"

namespace knoll::editor {

/// Makes thumbnails of recipes, one after another, on a thread of its own.
class Thumbnailer final : public QObject {
 public:
  Thumbnailer();

  /// `done` runs on the main thread. The picture is null if the recipe has a fault.
  void order(Recipe recipe, const QString& folder, QSize size, std::function<void(const QImage&)> done);
  /// No `done` of an earlier order runs after this.
  void cancel();
  /// Waits for the picture that is being taken.
  void stop() { thread_.stop(); }

 private:
  struct Order {
    Recipe recipe;
    QString folder;
    QSize size;
    std::function<void(const QImage&)> done;
    std::uint64_t batch;
  };

  void run();
  QImage take(const Order& order, RendererCache& renderers);

  EnterGl enter_gl_;
  std::deque<Order> orders_;
  std::atomic<std::uint64_t> batch_ = 0;
  BackgroundThread thread_;
};

}  // namespace knoll::editor
