#include "base/float_mode.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace knoll {
namespace {

#if defined(__x86_64__) || defined(_M_X64)
constexpr std::uint64_t exact_mode = 0x1F80;  // Exceptions masked, nearest, no flushing.
std::uint64_t read_mode() { return _mm_getcsr(); }
void write_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
constexpr std::uint64_t exact_mode = 0;
std::uint64_t read_mode() {
  std::uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void write_mode(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr std::uint64_t exact_mode = FE_TONEAREST;
std::uint64_t read_mode() { return static_cast<std::uint64_t>(std::fegetround()); }
void write_mode(std::uint64_t mode) { std::fesetround(static_cast<int>(mode)); }
#endif

}  // namespace

ExactFloatMode::ExactFloatMode() : previous_(read_mode()) { write_mode(exact_mode); }
ExactFloatMode::~ExactFloatMode() { write_mode(previous_); }

}  // namespace knoll
