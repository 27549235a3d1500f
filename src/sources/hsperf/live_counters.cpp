#include "sources/hsperf/live_counters.hpp"

#include <cerrno>

#include "sources/hsperf/decode.hpp"
#include "sources/proc/process_root.hpp"

namespace gcmeter::sources::hsperf {

using enum model::CountersGap::Reason;

void LiveCounters::find(const proc::Process& process, const std::optional<proc::MappedFiles>& files) {
  if (file_) return;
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

tl::expected<model::Counters, model::CountersGap> LiveCounters::read() const {
  if (!file_) return tl::unexpected{gap_};
  return hsperf::read(file_).map_error([](const std::string& why) { return model::CountersGap{unreadable, why}; });
}

tl::expected<model::Counters, model::CountersGap> LiveCounters::read_some(const proc::Process& process, Filter wanted) {
  if (!mapping_) return tl::unexpected{gap_};
  if (!file_) file_ = proc::open_mapped(process, *mapping_);
  auto counters = hsperf::read_some(file_, wanted);
  if (!file_.can_be_kept()) file_ = {};
  return std::move(counters).map_error([](const std::string& why) { return model::CountersGap{unreadable, why}; });
}

}  // namespace gcmeter::sources::hsperf
