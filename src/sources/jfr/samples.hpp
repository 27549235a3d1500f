#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/events.hpp"
#include "sources/jfr/header.hpp"
#include "sources/jfr/record.hpp"

namespace gcmeter::sources::jfr {

/// Adds up the events of one JVM that have stacks: who allocates, whose objects stay, and who calls System.gc().
class Samples {
 public:
  /// `records` are the samples of one chunk. It takes those that the sink covers.
  void add(std::span<const Record> records, const Header& header, const model::EventSink& sink);
  void finish(model::RunFacts& facts) const;

 private:
  /// A method and a class.
  using Site = std::pair<std::string, std::string>;

  /// The bytes that one kind of event attributes to each site, and to each frame of a call tree.
  class Weights {
   public:
    void add(std::string_view stack, const std::string& type, std::int64_t bytes);
    void count_sample(std::int64_t bytes) {
      ++samples_;
      heaviest_ = std::max(heaviest_, bytes);
    }
    bool empty() const { return sites_.empty(); }
    void finish(model::RunFacts& facts) const;

   private:
    struct Node {
      std::int64_t bytes = 0;
      std::map<std::string, std::size_t, std::less<>> callees{};
    };
    void list_callees(const Node& node, std::int64_t depth, std::vector<model::AllocationFrame>& frames) const;

    std::map<Site, std::int64_t> sites_;
    std::vector<Node> tree_{Node{}};
    std::int64_t samples_ = 0;
    std::int64_t heaviest_ = 0;
  };

  void add_survivor(const Record& record);

  Weights sampled_;
  Weights by_buffer_;  ///< The same allocations once more, if both kinds were recorded.
  /// When each object was allocated. Every dump of a recording lists those that are alive anew.
  std::map<Site, std::set<std::int64_t>> survivors_;
  std::map<std::string, std::set<std::int64_t>> chains_;  ///< The same, by the fields that keep them.
  std::int64_t last_dump_ = 0;
  std::int64_t last_chain_ = 0;
  std::map<std::string, std::int64_t> callers_;
};

}  // namespace gcmeter::sources::jfr
