#include "cli/command_template.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <cstdio>

namespace gcmeter::cli {
namespace {

using testing::ElementsAre;

std::string shell_output(const std::string& script) {
  std::array<char, 4096> buffer{};
  FILE* pipe = ::popen(script.c_str(), "r");
  const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), pipe);
  ::pclose(pipe);
  return {buffer.data(), size};
}

TEST(CommandWords, NeedNoShellUnlessTheyHoldItsSyntax) {
  EXPECT_THAT(command_words(R"(java  -Xlog:gc* -Da="b c" '' x\ y {o})", {{"o", "-a -b"}}).value(),
              ElementsAre("java", "-Xlog:gc*", "-Da=b c", "", "x y", "-a", "-b"));
  for (const char* text : {"a | b", "a >f", "A=1 b", "a $B", "a \"$B\"", "a lib/*.jar", "a ~/b", "a ${o}"})
    EXPECT_THAT(command_words(text, {{"o", "x"}}).value(), ElementsAre("/bin/sh", "-c", text));
  EXPECT_FALSE(command_words("java 'a", {}));
  EXPECT_FALSE(command_words("  ", {}));
}

RC_GTEST_PROP(CommandWords, AValueIsTheSameTextWithTheShellAndWithout, ()) {
  const auto value = *rc::gen::container<std::string>(rc::gen::elementOf(std::string{"a '\"\\$`;|&*?~#(){}=\n"}));
  const std::string text = R"(printf '<%s>' x{v} '{v}' "{v}")";
  const auto words = command_words(text, {{"v", value}}).value();
  RC_ASSERT(words.back() == value);
  std::string expected;
  for (std::size_t i = 2; i < words.size(); ++i) expected += '<' + words[i] + '>';
  RC_ASSERT(shell_output(command_words(text + ';', {{"v", value}}).value().back()) == expected);
}

TEST(SplitValues, TakesEscapesAndSpaces) {
  EXPECT_THAT(split_values(R"(Serial, G1,,a\,b)"), ElementsAre("Serial", "G1", "", "a,b"));
}

}  // namespace
}  // namespace gcmeter::cli
