#include "base/float_mode.hpp"

#include <cfloat>
#include <limits>

static_assert(std::numeric_limits<float>::is_iec559 && std::numeric_limits<double>::is_iec559);
static_assert(FLT_EVAL_METHOD == 0,
              "this compiler keeps extra precision, as x87 does, which would change worlds; use -msse2 -mfpmath=sse");

// Each branch defines `exact_mode`, which rounds to nearest, keeps denormals and traps nothing, and a way to read and
// write the thread's mode.
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
namespace {
constexpr std::uint64_t exact_mode = 0x1F80;
std::uint64_t read_mode() { return _mm_getcsr(); }
void write_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
}  // namespace
#elif defined(__aarch64__)
namespace {
constexpr std::uint64_t exact_mode = 0;
std::uint64_t read_mode() {
  std::uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void write_mode(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
}  // namespace
#elif defined(_M_ARM64)
#include <intrin.h>
namespace {
constexpr std::uint64_t exact_mode = 0;
std::uint64_t read_mode() { return _ReadStatusReg(ARM64_FPCR); }
void write_mode(std::uint64_t mode) { _WriteStatusReg(ARM64_FPCR, static_cast<std::int64_t>(mode)); }
}  // namespace
#elif defined(__wasm__) || defined(__riscv)
// These cannot flush denormals, so rounding is their only mode.
#include <cfenv>
namespace {
constexpr std::uint64_t exact_mode = FE_TONEAREST;
std::uint64_t read_mode() { return static_cast<std::uint64_t>(std::fegetround()); }
void write_mode(std::uint64_t mode) { std::fesetround(static_cast<int>(mode)); }
}  // namespace
#else
#error "Knoll cannot turn off flush-to-zero on this processor, so its worlds might differ. Add a branch for it here."
#endif

namespace knoll {

ExactFloatMode::ExactFloatMode() : previous_(read_mode()) { write_mode(exact_mode); }
ExactFloatMode::~ExactFloatMode() { write_mode(previous_); }

}  // namespace knoll
