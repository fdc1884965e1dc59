#include "base/scratch.hpp"

#include <new>

namespace knoll {
namespace {

constexpr std::align_val_t alignment{64};

}  // namespace

void Scratch::Release::operator()(void* memory) const { ::operator delete(memory, alignment); }

Scratch::Block Scratch::lend(std::size_t bytes) {
  // The block returned last is the likeliest to be in the cache.
  for (auto block = idle_.rbegin(); block != idle_.rend(); ++block) {
    if (block->bytes < bytes || block->bytes > 2 * bytes + 4096) continue;
    Block found = std::move(*block);
    idle_.erase(std::next(block).base());
    return found;
  }
  constexpr std::size_t most_idle = 256;
  // Reserve a slot in `idle_` for each new block now, because the destructor that returns the block must not allocate.
  if (idle_.size() >= most_idle) {
    idle_.erase(idle_.begin());
  } else if (++blocks_ > idle_.capacity()) {
    idle_.reserve(2 * blocks_);
  }
  return {std::unique_ptr<void, Release>(::operator new(bytes, alignment)), bytes};
}

}  // namespace knoll
