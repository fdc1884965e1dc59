#pragma once

namespace knoll {

/// Prints the condition and its place to standard error, and aborts.
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

}  // namespace knoll

/// States an invariant of Knoll's own code. Bad input must never break one: that gets a diagnostic.
/// Without the build option KNOLL_ASSERTIONS the condition is compiled but not evaluated.
#ifdef KNOLL_ASSERTIONS
#define KNOLL_ASSERT(...) ((__VA_ARGS__) ? void() : ::knoll::assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))
#else
#define KNOLL_ASSERT(...) static_cast<void>(false && (__VA_ARGS__))
#endif
