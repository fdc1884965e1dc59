#pragma once

// What the tests of the public headers share.

#include <gtest/gtest.h>

#include <knoll/knoll.hpp>
#include <string>

namespace knoll::test {

inline const std::string start = "format = 1\nkind = 'endless'\n";
inline const std::string coast =
    start +
    "sea_level = -2.5\nheight = [{type = 'noise', scale = 90.5, octaves = 3, amplitude = 12}]\n"
    "materials = [{name = 'sand', texture_scale = 2.5}, {name = 'rock', min_altitude = 3}]\n"
    "scatter = [{name = 'trees', model = 'pine', min_distance = 9}]\n"
    "sites = [{name = 'post', count = 0, footprint = [4, 6]}]\n";

inline World world_from(const std::string& text) { return World(Recipe::load(text)); }

/// What a call throws.
template <class Call>
std::string refusal(const Call& call) {
  try {
    (void)call();
  } catch (const Error& error) {
    EXPECT_EQ(error.status, KNOLL_ERROR_ARGUMENT) << error.what();
    return error.what();
  }
  return "no error";
}

}  // namespace knoll::test
