#include "base/scratch.hpp"

#include <algorithm>
#include <iterator>
#include <new>

namespace knoll {
namespace {

constexpr std::align_val_t alignment{64};

}  // namespace

void Scratch::Release::operator()(void* memory) const { ::operator delete(memory, alignment); }

std::size_t Scratch::idle_bytes() const {
  std::size_t bytes = 0;
  for (const Block& block : idle_) bytes += block.bytes;
  return bytes;
}

Scratch::Block Scratch::lend(std::size_t bytes) {
  // The block returned last is the likeliest to be in the cache.
  for (auto block = idle_.rbegin(); block != idle_.rend(); ++block) {
    if (block->bytes < bytes || block->bytes > 2 * bytes + 4096) continue;
    Block found = std::move(*block);
    idle_.erase(std::next(block).base());
    return found;
  }
  constexpr std::size_t most_idle = 256;
  // The new block takes the place of one that is a little too small. Otherwise each record size would add a block, and
  // the pool would grow for as long as a game runs.
  const auto outgrown =
      std::ranges::find_if(idle_, [&](const Block& block) { return block.bytes < bytes && 2 * block.bytes >= bytes; });
  if (outgrown != idle_.end()) {
    idle_.erase(outgrown);
  } else if (idle_.size() >= most_idle) {
    idle_.erase(idle_.begin());
  } else if (++blocks_ > idle_.capacity()) {
    // Each block has a slot in `idle_` from the start, because the destructor that returns it must not allocate.
    idle_.reserve(2 * blocks_);
  }
  return {std::unique_ptr<void, Release>(::operator new(bytes, alignment)), bytes};
}

}  // namespace knoll
