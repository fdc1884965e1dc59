#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "base/hash.hpp"

namespace knoll {

/// A persistent map from 64-bit keys to values: a digital search tree over the base-4 digits of the key's hash. Copies
/// share their nodes, and `set` copies only the few nodes on the path to its key.
template <class Value>
class Trie {
 public:
  [[nodiscard]] bool is_empty() const { return root_ == nullptr; }

  /// Null if the key has no value.
  [[nodiscard]] const Value* find(std::uint64_t key) const {
    const Node* node = root_.get();
    for (std::uint64_t digits = scramble(key); node != nullptr && node->key != key; digits /= branching)
      node = node->children[digits % branching].get();
    return node != nullptr ? &node->value : nullptr;
  }

  void set(std::uint64_t key, Value value) {
    std::shared_ptr<const Node>* link = &root_;
    for (std::uint64_t digits = scramble(key);; digits /= branching) {
      const auto node = std::make_shared<Node>(*link ? **link : Node{key, {}, {}});
      *link = node;
      if (node->key == key) {
        node->value = std::move(value);
        return;
      }
      link = &node->children[digits % branching];
    }
  }

 private:
  static constexpr std::uint64_t branching = 4;

  struct Node {
    std::uint64_t key;
    Value value;
    std::array<std::shared_ptr<const Node>, branching> children;
  };
  std::shared_ptr<const Node> root_;
};

}  // namespace knoll
