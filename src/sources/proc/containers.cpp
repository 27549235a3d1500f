#include "sources/proc/containers.hpp"

#include <algorithm>

#include "core/parse.hpp"

namespace gcmeter::sources::proc {

// /kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod<UID>.slice/cri-containerd-<ID>.scope
// /system.slice/containerd.service/kubepods-burstable-pod<UID>.slice:cri-containerd:<ID>
// /kubepods/burstable/pod<UID>/<ID>, /docker/<ID>, /lxc.payload.<NAME>, /machine.slice/machine-<NAME>.scope
model::Placement placement_of(std::string_view cgroup_path) {
  constexpr std::size_t id_size = 64;
  constexpr std::size_t uid_size = 36;
  constexpr std::size_t static_uid_size = 32;
  model::Placement placement{.cgroup = std::string{cgroup_path}};
  for (auto part = core::take_word(cgroup_path, "/:"); !part.empty(); part = core::take_word(cgroup_path, "/:")) {
    if (part.ends_with(".scope") || part.ends_with(".slice")) part = part.substr(0, part.rfind('.'));
    const std::size_t digits = part.size() - (part.find_last_not_of("0123456789abcdef") + 1);
    const std::size_t pod = part.rfind("pod");
    if (digits == id_size && part.find("conmon") == std::string_view::npos) {
      placement.container_id = part.substr(part.size() - id_size);
    } else if (pod != std::string_view::npos &&
               (part.size() == pod + 3 + uid_size || part.size() == pod + 3 + static_uid_size)) {
      placement.pod_uid = part.substr(pod + 3);
      std::ranges::replace(placement.pod_uid, '_', '-');
    }
    for (const std::string_view prefix : {"lxc.payload.", "machine-"}) {
      if (part.starts_with(prefix)) placement.container_id = part.substr(prefix.size());
    }
  }
  return placement;
}

}  // namespace gcmeter::sources::proc
