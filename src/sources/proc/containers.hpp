#pragma once

#include <string_view>

#include "model/host.hpp"

namespace gcmeter::sources::proc {

/// What the path of a cgroup says, as Docker, Podman, containerd, CRI-O, Kubernetes, LXC and systemd name them.
model::Placement placement_of(std::string_view cgroup_path);

}  // namespace gcmeter::sources::proc
