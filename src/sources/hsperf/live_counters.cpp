#include "sources/hsperf/live_counters.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "formats/hsperf.hpp"
#include "sources/hsperf/decode.hpp"
#include "sources/proc/process_root.hpp"

namespace gcmeter::sources::hsperf {

using enum model::CountersGap::Reason;

void LiveCounters::find(const proc::Process& process, const std::optional<proc::MappedFiles>& files) {
  if (found()) return;
  if (!files) {
    gap_ = {no_permission};
  } else if (!files->counters) {
    const auto uid = process.status().uid;
    gap_ = {uid && proc::lacks_passwd_entry(process, *uid) ? unknown_user : not_published};
  } else {
    file_ = proc::open_mapped(process, *files->counters);
    if (file_) {
      mapping_ = files->counters;
      return;
    }
    if (files->counters->deleted) {
      gap_ = {deleted};
    } else {
      gap_ = {errno == EACCES || errno == EPERM ? no_permission : unreadable, last_error()};
    }
  }
}

void LiveCounters::find_inside(std::shared_ptr<const memory::JvmMemory> jvm) {
  address_ = jvm->counters().value_or(0);
  if (address_ != 0) jvm_ = std::move(jvm);
}

std::optional<bool> LiveCounters::is_removed() const {
  struct stat info{};
  return file_ && ::fstat(file_.descriptor(), &info) == 0 ? std::optional{info.st_nlink == 0} : std::nullopt;
}

bool LiveCounters::read_at(std::size_t offset, std::span<char> bytes) const {
  if (jvm_) return jvm_->memory().read(address_ + offset, bytes);
  return ::pread(file_.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes);
}

Result<std::string> LiveCounters::image() const {
  // The runtime may add counters between the two reads.
  constexpr std::size_t growth = 1024;
  std::string bytes(sizeof(formats::hsperf::Prologue), '\0');
  if (!jvm_) {
    return used_size(file_.read_start(bytes).value_or("")).map([&](std::size_t used) {
      bytes.resize(used + growth);
      bytes.resize(file_.read_start(bytes).value_or("").size());
      return std::move(bytes);
    });
  }
  if (const auto used = read_at(0, bytes) ? used_size(bytes).value_or(0) : 0; used > 0) {
    bytes.resize(used + growth);
    if (!read_at(0, bytes)) bytes.resize(used);
    if (bytes.size() > used || read_at(0, bytes)) last_image_ = std::move(bytes);
  }
  return last_image_;
}

tl::expected<model::Counters, model::CountersGap> LiveCounters::read() const {
  if (!found()) return tl::unexpected{gap_};
  return (jvm_ ? decode(image().value_or("")) : hsperf::read(file_)).map_error([](const std::string& why) {
    return model::CountersGap{unreadable, why};
  });
}

tl::expected<model::Counters, model::CountersGap> LiveCounters::read_some(const proc::Process& process, Filter wanted) {
  if (!mapping_ && !jvm_) return tl::unexpected{gap_};
  if (mapping_ && !file_) file_ = proc::open_mapped(process, *mapping_);
  auto counters = image().and_then([wanted](const std::string& bytes) { return decode(bytes, wanted); });
  if (!file_.can_be_kept()) file_ = {};
  return std::move(counters).map_error([](const std::string& why) { return model::CountersGap{unreadable, why}; });
}

}  // namespace gcmeter::sources::hsperf
