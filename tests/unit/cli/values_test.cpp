#include "cli/values.hpp"

#include <gtest/gtest.h>

namespace gcmeter::cli {
namespace {

using namespace std::chrono_literals;

TEST(ParseDuration, TakesUnitsAndSums) {
  EXPECT_EQ(parse_duration("250ms").value(), 250ms);
  EXPECT_EQ(parse_duration("1.5s").value(), 1500ms);
  EXPECT_EQ(parse_duration("1h30m").value(), 90min);
}

TEST(ParseDuration, RefusesWhatIsAmbiguousOrAbsurd) {
  for (const char* text : {"", "10", "s", "-1s", "1,5s", "1.2.3s", "1e3s", "99999999999999999999h"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(ParseGroup, SplitsAtTheFirstEqualsSign) {
  EXPECT_EQ(parse_group("pool=a=*", false, {}).value().glob, "a=*");
}

TEST(ParseGroup, RefusesNamesThatWouldBreakTheSums) {
  const std::vector<model::GroupRule> earlier{{"pool", "a*", true}};
  EXPECT_FALSE(parse_group("application=x", false, {}));
  EXPECT_FALSE(parse_group("pool=b*", false, earlier));
  EXPECT_TRUE(parse_group("pool=b*", true, earlier));
}

}  // namespace
}  // namespace gcmeter::cli
