#include <atomic>
#include <cfenv>
#include <cmath>
#include <glm/common.hpp>
#include <thread>

#include "base/exact.hpp"
#include "base/jobs.hpp"
#include "base/segment.hpp"
#include "place/earthworks/earthworks.hpp"
#include "scene/color.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

TEST(Assertions, AreOnInTheLibrariesUnderTest) {
  std::vector<float> too_few(1);
  const std::vector<DVec3> points(2);
  Scratch scratch;
  EXPECT_DEATH(Earthworks().level({points, too_few}, scratch), "earthworks.cpp.*batch.values.size");
}

TEST(Segment, IsNearestAtAnEndOrAtARightAngle) {
  EXPECT_EQ(nearest_share(DVec2(1, 7), DVec2(4, 0)), 0.25);
  EXPECT_EQ(distance_from_segment(DVec2(1, 7), DVec2(4, 0)), 7);
  EXPECT_EQ(distance_from_segment(DVec2(-3, 4), DVec2(4, 0)), 5);
  EXPECT_EQ(distance_from_segment(DVec3(3, 0, 6), DVec3(0, 0, 2)), 5);
  EXPECT_EQ(distance_from_segment(DVec3(3, 4, 0), DVec3(0)), 5);
}

TEST(Exact, AgreesWithTheStandardLibrary) {
  for (int i = -2000; i <= 2000; ++i) {
    const double x = i * 0.3719;
    ASSERT_NEAR(sin_degrees(x), std::sin(x * pi / 180), 5e-15);
    ASSERT_NEAR(cos_degrees(x), std::cos(x * pi / 180), 5e-15);
    ASSERT_NEAR(atan2_degrees(std::sin(x), std::cos(3 * x)), std::atan2(std::sin(x), std::cos(3 * x)) * 180 / pi,
                1e-12);
    ASSERT_NEAR(acos_degrees(i / 2000.0), std::acos(i / 2000.0) * 180 / pi, 2e-6);
    ASSERT_NEAR(exact_exp2(x) / std::exp2(x), 1, 1e-14);
    ASSERT_NEAR(exact_log2(std::exp2(x)), x, 1e-12);
  }
}

TEST(Exact, RightAnglesHaveNoError) {
  EXPECT_EQ(sin_degrees(180), 0);
  EXPECT_EQ(cos_degrees(-90), 0);
  EXPECT_EQ(sin_degrees(270), -1);
}

TEST(Exact, NegativeCoordinatesRoundDownToTheirChunk) {
  EXPECT_EQ(floor_div(-17, 16), -2);
  EXPECT_EQ(floor_div(-16, 16), -1);
  EXPECT_EQ(floor_div(-1, 16), -1);
  EXPECT_EQ(floor_div(0, 16), 0);
}

TEST(Color, BytesSurviveTheWayThroughLinearLight) {
  for (int byte = 0; byte < 256; ++byte) ASSERT_EQ(to_srgb(to_linear(static_cast<std::uint8_t>(byte))), byte);
  EXPECT_EQ(to_srgb(0.5F), 188);
  EXPECT_EQ(to_srgb(7), 255);
  EXPECT_EQ(to_srgb(-1), 0);
  for (int byte = 0; byte < 255; ++byte) {
    const auto between = [byte](double share) { return to_linear(Color{(byte + share) / 255, 0, 0}).x; };
    ASSERT_EQ(to_srgb(between(0.499)), byte);
    ASSERT_EQ(to_srgb(between(0.501)), byte + 1);
  }
}

TEST(Sizes, ThatOverflowAreRefusedAndNotWrappedRound) {
  constexpr std::size_t root = std::size_t{1} << (4 * sizeof(std::size_t));
  EXPECT_THROW(Image(root, root), std::length_error);
  EXPECT_THROW(Image(root, root / 4, 4), std::length_error);
  EXPECT_TRUE(Image(0, root, root).empty());
}

TEST(Jobs, RunsEachIndexOnce) {
  std::vector<std::atomic<int>> calls(1000);
  must(Jobs{.threads = 5}.for_each("", calls.size(), [&](std::size_t i, Scratch&) { ++calls[i]; }));
  for (const auto& count : calls) ASSERT_EQ(count, 1);
}

TEST(Jobs, StopsWhenProgressSaysSo) {
  int calls = 0;
  const Jobs jobs{.threads = 1, .progress = [](std::string_view, double share) { return share < 0.1; }};
  EXPECT_FALSE(jobs.for_each("", 100, [&](std::size_t, Scratch&) { ++calls; }));
  EXPECT_EQ(calls, 10);
}

TEST(Jobs, PassesAWorkersExceptionToTheCaller) {
  const auto fail = [](std::size_t, Scratch&) { throw std::bad_alloc(); };
  EXPECT_THROW(static_cast<void>(Jobs{.threads = 3}.for_each("", 9, fail)), std::bad_alloc);
}

TEST(Jobs, RunsOnTheHostsThreadsAndRestoresTheirRoundingMode) {
  const Jobs jobs{.threads = 4, .run_workers = [](int, const std::function<void()>& worker) { worker(); }};
  const std::thread::id host = std::this_thread::get_id();
  const volatile float one = 1;
  const volatile float tiny = 1e-10F;
  std::fesetround(FE_UPWARD);
  must(jobs.for_each("", 3, [&](std::size_t, Scratch&) {
    EXPECT_EQ(std::this_thread::get_id(), host);
    EXPECT_EQ(one + tiny, 1);
  }));
  const volatile float afterwards = one + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(afterwards, 1);
}

TEST(FloatMode, ABuildThatCouldGiveOtherBitsIsRefused) {
#ifndef __x86_64__
  GTEST_SKIP() << "the flags are those of x86";
#endif
  const auto errors = [](const std::string& flags) {
    const std::string source = source_path("src").string();
    const Folder folder;
    // Without the processor's macro, glibc asks for this header.
    return folder
        .run("mkdir gnu && touch gnu/stubs-32.h && g++ -std=c++20 -fsyntax-only -I. -I'" + source + "' '" + source +
             "/base/float_mode.cpp' " + flags)
        .err;
  };
  EXPECT_NE(errors("-mfpmath=387").find("extra precision"), std::string::npos);
  // With its macro gone, the processor is one that Knoll does not know.
  EXPECT_NE(errors("-U__x86_64__").find("cannot turn off flush-to-zero"), std::string::npos);
}

TEST(Exact, VectorsAreMixedAsNumbersAreEvenWhereGlmsOwnMixIsIncluded) {
  // 1 - 1e20 rounds to -1e20, so Knoll's sum is 0. GLM weighs the two ends, and gets 1.
  EXPECT_EQ(mix(1e20, 1.0, 1.0), 0);
  EXPECT_EQ(mix(DVec3(1e20), DVec3(1), 1.0), DVec3(0));
  EXPECT_EQ(glm::mix(DVec3(1e20), DVec3(1), 1.0), DVec3(1));
}

}  // namespace
}  // namespace knoll::test
