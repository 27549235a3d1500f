#include <gmock/gmock.h>

#include "sources/proc/cgroup.hpp"

namespace gcmeter::sources::proc {
namespace {

const std::string id = "3f4e0a1b2c3d4e5f60718293a4b5c6d7e8f90123456789abcdef0123456789ab";

TEST(Placement, EachRuntimeGivesItsContainer) {
  for (const std::string& path : {"/docker/" + id, "/system.slice/docker-" + id + ".scope",
                                  "/machine.slice/libpod-" + id + ".scope/container", "/../crio-" + id + ".scope"})
    EXPECT_EQ(placement_of(path).container_id, id) << path;
  EXPECT_EQ(placement_of("/lxc.payload.web/system.slice/app.service").container_id, "web");
  EXPECT_EQ(placement_of("/system.slice/kafka.service").container_id, "");
  EXPECT_EQ(placement_of("/machine.slice/libpod-conmon-" + id + ".scope").container_id, "");
}

TEST(Placement, BothDriversOfKubernetesGiveThePod) {
  const std::string uid = "0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0";
  EXPECT_EQ(placement_of("/kubepods/burstable/pod" + uid + '/' + id).pod_uid, uid);
  const auto placement =
      placement_of("/kubepods.slice/kubepods-burstable-pod0f1e2d3c_4b5a_6978_8796_a5b4c3d2e1f0.slice/cri-containerd-" +
                   id + ".scope");
  EXPECT_EQ(placement.pod_uid, uid);
  EXPECT_EQ(placement.container_id, id);
  const auto joined = placement_of(
      "/system.slice/containerd.service/kubepods-pod0f1e2d3c_4b5a_6978_8796_a5b4c3d2e1f0.slice:cri-containerd:" + id);
  EXPECT_EQ(joined.pod_uid, uid);
  EXPECT_EQ(joined.container_id, id);
  EXPECT_EQ(placement_of("/kubepods/burstable/pod" + id.substr(32) + '/' + id).pod_uid, id.substr(32));
}

}  // namespace
}  // namespace gcmeter::sources::proc
