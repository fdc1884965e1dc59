#pragma once

#include <thread>
#include <utility>
#include <vector>

namespace knoll {

/// A group of threads that the destructor joins. The standard libraries of Apple and Android lack std::jthread.
class Threads {
 public:
  Threads() = default;
  ~Threads() {
    for (std::thread& thread : threads_) thread.join();
  }
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;

  template <class Work>
  void start(Work&& work) {
    threads_.emplace_back(std::forward<Work>(work));
  }
  [[nodiscard]] std::size_t size() const { return threads_.size(); }
  [[nodiscard]] bool empty() const { return threads_.empty(); }

 private:
  std::vector<std::thread> threads_;
};

}  // namespace knoll
