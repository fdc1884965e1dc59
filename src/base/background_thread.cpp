#include "base/background_thread.hpp"

#include "base/assert.hpp"

namespace knoll {

void BackgroundThread::start(std::function<void()> work) {
  stop();
  is_stopping_ = false;
  thread_ = std::thread(std::move(work));
}

void BackgroundThread::request_stop() {
  const Lock held = lock();
  is_stopping_ = true;
  wake_.notify_one();
}

void BackgroundThread::stop() {
  request_stop();
  if (thread_.joinable()) thread_.join();
}

bool BackgroundThread::wait(Lock& lock, const std::function<bool()>& has_work) {
  KNOLL_ASSERT(lock.owns_lock() && lock.mutex() == &mutex_);
  wake_.wait(lock, [&] { return is_stopping_ || has_work(); });
  return !is_stopping_;
}

bool BackgroundThread::wait_for(Lock& lock, std::chrono::milliseconds longest, const std::function<bool()>& has_work) {
  KNOLL_ASSERT(lock.owns_lock() && lock.mutex() == &mutex_);
  wake_.wait_for(lock, longest, [&] { return is_stopping_ || has_work(); });
  return !is_stopping_;
}

}  // namespace knoll
