#include "sources/jfr/header.hpp"

#include <algorithm>
#include <cmath>

#include "formats/jfr.hpp"
#include "sources/jfr/cursor.hpp"

namespace gcmeter::sources::jfr {

namespace format = formats::jfr;

Header::Header(std::string_view bytes) {
  const auto field = [&](std::size_t offset, std::size_t width = 8) {
    if (offset + width > bytes.size()) throw Damage{"it ends inside a chunk's header"};
    return Cursor{bytes.substr(offset), false}.big_endian(width);
  };
  if (!bytes.starts_with(format::magic)) throw Damage{"what follows a chunk is not another"};
  if (const auto major = field(format::header::major_version, 2); major != format::major_version && major != 1) {
    throw InputError{"it is a JFR {}.{} recording{}; gcmeter reads JFR 2, from OpenJDK 8u262 and from JDK 11", major,
                     field(format::header::major_version + 2, 2), major == 0 ? ", from Oracle JDK 7 or 8" : ""};
  }
  size = field(format::header::chunk_size);
  finished =
      field(format::header::state, 1) == 0 && size > format::header::size && field(format::header::metadata) != 0;
  if (size <= format::header::size || field(format::header::metadata) == 0) size = 0;
  if (size > largest_chunk) throw Damage{"a chunk is larger than {} GiB, the limit", largest_chunk >> 30U};
  compressed = (field(format::header::flags, 1) & format::flag_compressed_integers) != 0;
  ticks_per_second = static_cast<std::int64_t>(field(format::header::ticks_per_second));
  is_ours = ticks_per_second == 1'000'000'000 && field(format::header::metadata) == format::header::size &&
            field(format::header::last_checkpoint) > format::header::size;
  start_ns = ticks_per_second > 0 ? to_ns(static_cast<std::int64_t>(field(format::header::start_ticks))) : -1;
  const auto start_epoch_ns = static_cast<std::int64_t>(field(format::header::start_epoch_ns));
  if (start_ns < 0 || start_epoch_ns < 0 || start_epoch_ns > 8 * longest_ns)
    throw Damage{"a chunk's header has impossible times"};
  origin_epoch_ns = start_epoch_ns - start_ns;
  duration_ns = static_cast<std::int64_t>(field(format::header::duration_ns));
  if (duration_ns < 0 || duration_ns > longest_ns) duration_ns = 0;
}

}  // namespace gcmeter::sources::jfr
