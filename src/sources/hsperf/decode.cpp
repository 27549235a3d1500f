#include "sources/hsperf/decode.hpp"

#include <boost/endian/conversion.hpp>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "formats/hsperf.hpp"

namespace gcmeter::sources::hsperf {
namespace {

namespace format = formats::hsperf;

constexpr std::size_t most_chosen = 2048;

/// `bytes` holds at least a `T`.
template <class T>
T load(std::string_view bytes) {
  T value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

/// Gets the name of each counter, and the bytes of its value.
using Found = std::function<void(std::string_view, std::string_view)>;

class Decoder {
 public:
  explicit Decoder(format::ByteOrder order)
      : swapped_{(order == format::ByteOrder::little) != (std::endian::native == std::endian::little)} {}

  /// A negative field becomes a size too large to pass any bounds check.
  std::size_t size(std::int32_t field) const { return static_cast<std::uint32_t>(native(field)); }

  /// Adds the entry that `rest` starts with, and returns its length.
  Result<std::size_t> add_entry(std::string_view rest, Filter wanted, model::Counters& counters,
                                const Found& found) const {
    if (rest.size() < sizeof(format::Entry)) return failure("the file ends inside it");
    const auto header = load<format::Entry>(rest);
    const std::size_t length = size(header.length);
    const std::size_t name_at = size(header.name_offset);
    const std::size_t data_at = size(header.data_offset);
    if (name_at < sizeof header || name_at >= data_at || data_at >= length) return failure("its offsets are wrong");
    if (length > rest.size()) return failure("the file ends inside it");

    const std::string_view name_field = rest.substr(name_at, data_at - name_at);
    const std::size_t name_size = name_field.find('\0');
    if (name_size == 0 || name_size == std::string_view::npos) return failure("it has no proper name");
    if (found) found(name_field.substr(0, name_size), rest.substr(data_at, length - data_at));
    if (wanted && !wanted(name_field.substr(0, name_size))) return length;
    if (wanted && counters.values.size() == most_chosen) return failure("there are too many");
    auto value = decode_value(header, rest.substr(data_at, length - data_at));
    if (!value) return tl::unexpected{value.error()};
    counters.values.insert_or_assign(std::string{name_field.substr(0, name_size)}, std::move(*value));
    return length;
  }

 private:
  template <class Integer>
  Integer native(Integer value) const {
    return swapped_ ? boost::endian::endian_reverse(value) : value;
  }

  Result<model::Counters::Value> decode_value(const format::Entry& header, std::string_view data) const {
    const std::size_t elements = std::max<std::size_t>(1, size(header.vector_length));
    if (header.type == format::Type::bytes && elements <= data.size()) {
      return std::string{data.substr(0, std::min(elements, data.find('\0')))};
    }
    if (header.type == format::Type::int64 && elements <= data.size() / sizeof(std::int64_t)) {
      if (header.vector_length == 0) return native(load<std::int64_t>(data));
      std::vector<std::int64_t> numbers(elements);
      for (std::size_t i = 0; i < elements; ++i) numbers[i] = native(load<std::int64_t>(data.substr(8 * i)));
      return numbers;
    }
    return failure("its value has an unknown type or does not fit");
  }

  bool swapped_;
};

Result<format::Prologue> decode_prologue(std::string_view bytes) {
  if (bytes.empty()) return failure("the file is empty");
  if (bytes.size() < sizeof(format::Prologue)) return failure("{} bytes are too few for hsperfdata", bytes.size());
  const auto prologue = load<format::Prologue>(bytes);
  if (prologue.magic != format::magic) return failure("not hsperfdata: it does not start with CA FE C0 C0");
  if (prologue.major_version != format::major_version) {
    return failure("hsperfdata version {}.{} is not supported, only version 2", prologue.major_version,
                   prologue.minor_version);
  }
  if (prologue.byte_order != format::ByteOrder::big && prologue.byte_order != format::ByteOrder::little) {
    return failure("damaged hsperfdata: its byte order is neither big nor little");
  }
  return prologue;
}

Result<model::Counters> decode_entries(std::string_view bytes, Filter wanted, const Found& found) {
  const auto prologue = decode_prologue(bytes);
  if (!prologue) return tl::unexpected{prologue.error()};
  const Decoder decoder{prologue->byte_order};
  const std::size_t entries = decoder.size(prologue->entries);
  std::size_t offset = decoder.size(prologue->first_entry);
  if (offset < sizeof(format::Prologue)) return failure("damaged hsperfdata: its entries overlap its header");

  model::Counters counters;
  for (std::size_t index = 0; index < entries; ++index) {
    const auto length = decoder.add_entry(bytes.substr(std::min(offset, bytes.size())), wanted, counters, found);
    if (!length) {
      counters.damage =
          fmt::format("counter {} of {}, at byte {}, is damaged: {}", index + 1, entries, offset, length.error());
      break;
    }
    offset += *length;
  }
  return counters;
}

}  // namespace

Result<model::Counters> decode(std::string_view bytes, Filter wanted) {
  return decode_entries(bytes, wanted, nullptr);
}

std::map<std::string, Place, std::less<>> locate(std::string_view bytes) {
  std::map<std::string, Place, std::less<>> places;
  std::ignore = decode_entries(
      bytes, [](std::string_view) { return false; },
      [&](std::string_view name, std::string_view value) {
        places.emplace(name, Place{static_cast<std::size_t>(value.data() - bytes.data()), value.size()});
      });
  return places;
}

Result<model::Counters> read(const File& file) {
  ::lseek(file.descriptor(), 0, SEEK_SET);  // A pipe refuses, and is at its start anyway.
  auto bytes = file.read_rest(sizeof(format::Prologue));
  if (!bytes) return tl::unexpected{last_error()};
  if (const auto prologue = decode_prologue(*bytes); !prologue) return tl::unexpected{prologue.error()};
  const auto rest = file.read_rest(size_limit);
  if (!rest) return tl::unexpected{last_error()};
  if (rest->size() == size_limit) return failure("larger than {} MiB, the limit for hsperfdata", size_limit >> 20U);
  return decode(bytes->append(*rest));
}

Result<std::size_t> used_size(std::string_view start) {
  const auto prologue = decode_prologue(start);
  if (!prologue) return tl::unexpected{prologue.error()};
  const std::size_t used = Decoder{prologue->byte_order}.size(prologue->used);
  if (used > size_limit / 2) return failure("it claims more than {} MiB", size_limit >> 21U);
  return used;
}

}  // namespace gcmeter::sources::hsperf
