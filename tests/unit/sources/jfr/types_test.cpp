#include "sources/jfr/types.hpp"

#include <gtest/gtest.h>

namespace gcmeter::sources::jfr {
namespace {

std::string text_in(std::string_view bytes) {
  Cursor cursor{bytes, true};
  return read_text(cursor).text;
}

TEST(JfrText, JavasCharactersBecomeUtf8) {
  EXPECT_EQ(text_in("\x05\x02n\xe9"), "n\u00e9");
  // The surrogates D842 and DFB7 are one character.
  EXPECT_EQ(text_in("\x04\x02\xc2\xb0\x03\xb7\xbf\x03"), "\U00020BB7");
}

}  // namespace
}  // namespace gcmeter::sources::jfr
