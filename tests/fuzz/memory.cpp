// A libFuzzer target for the reader of a JVM's memory. Its input is a list of changes to a sound image.
#include <cstdlib>

#include "../unit/sources/memory/jvm_image.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using gcmeter::sources::memory::JvmImage;
  static const std::array sound{JvmImage{false}, JvmImage{true}};
  JvmImage image = sound.at(size % 2);
  for (std::size_t i = 0; i + 5 <= size; i += 5) {
    const auto word_at = [&](std::size_t at) {
      return 8 * ((data[at] + (std::size_t{256} * data[at + 1])) % (image.used / 8));
    };
    // It is a pointer into the image, a small number or a huge one.
    const std::array<std::uint64_t, 3> values{JvmImage::base + word_at(i + 2), word_at(i + 2) / 8,
                                              ~std::uint64_t{0} << (data[i + 2] % 64U)};
    std::memcpy(&image.bytes[word_at(i)], &values.at(data[i + 4] % values.size()), sizeof(std::uint64_t));
  }
  constexpr std::size_t longer_than_any_answer = 4 << 20U;
  if (JvmImage::read_all(std::move(image)).size() > longer_than_any_answer) std::abort();
  return 0;
}
