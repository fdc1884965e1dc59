#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace knoll {

/// A thread that sleeps until its owner has work for it, and can be asked to stop. Some standard libraries lack
/// std::jthread. Declare it after the members that its work uses, so that it is joined before they go.
class BackgroundThread {
 public:
  using Lock = std::unique_lock<std::mutex>;

  BackgroundThread() = default;
  ~BackgroundThread() { stop(); }
  BackgroundThread(const BackgroundThread&) = delete;
  BackgroundThread& operator=(const BackgroundThread&) = delete;

  /// Stops any earlier work, and then runs `work` on a new thread.
  void start(std::function<void()> work);
  [[nodiscard]] bool is_started() const { return thread_.joinable(); }
  void request_stop();
  /// Asks the thread to stop, and waits until it has.
  void stop();
  [[nodiscard]] bool is_stopping() const { return is_stopping_; }

  /// Guards whatever the owner shares with the thread.
  [[nodiscard]] Lock lock() { return Lock(mutex_); }
  void wake() { wake_.notify_one(); }
  /// Called by the background thread, with the lock from `lock()` held, to sleep until `has_work` returns true. Both
  /// functions return false if the thread has been asked to stop.
  bool wait(Lock& lock, const std::function<bool()>& has_work);
  bool wait_for(Lock& lock, std::chrono::milliseconds longest, const std::function<bool()>& has_work);

 private:
  std::mutex mutex_;
  std::condition_variable wake_;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

}  // namespace knoll
