#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace knoll {

/// A pool of working memory for one thread. A Buffer returns its memory to the pool when it is destroyed, so little is
/// allocated after the first chunk.
class Scratch {
  struct Release {
    void operator()(void* memory) const;
  };
  struct Block {
    std::unique_ptr<void, Release> memory;
    std::size_t bytes = 0;
  };

 public:
  /// An array of uninitialised items, aligned for any SIMD vector. It must not outlive its Scratch.
  template <class T>
  class Buffer : public std::span<T> {
   public:
    static_assert(std::is_trivially_copyable_v<T>);

    Buffer() = default;
    Buffer(Scratch& owner, std::size_t count) : owner_(&owner), block_(owner.lend(count * sizeof(T))) {
      std::span<T>::operator=({static_cast<T*>(block_.memory.get()), count});
    }
    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(Buffer&& other) noexcept {
      std::swap<std::span<T>>(*this, other);
      std::swap(owner_, other.owner_);
      std::swap(block_, other.block_);
      return *this;
    }
    ~Buffer() {
      if (block_.memory) owner_->idle_.push_back(std::move(block_));
    }

   private:
    Scratch* owner_ = nullptr;
    Block block_;
  };

  template <class T = float>
  Buffer<T> take(std::size_t count) {
    return {*this, count};
  }

 private:
  Block lend(std::size_t bytes);

  std::vector<Block> idle_;  ///< Has room for every block, so that returning one cannot fail.
  std::size_t blocks_ = 0;
};

template <class T = float>
using Buffer = Scratch::Buffer<T>;

}  // namespace knoll
