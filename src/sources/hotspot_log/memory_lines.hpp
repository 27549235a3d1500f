#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "model/events.hpp"

namespace gcmeter::sources::hotspot_log {

/// The lines that tell of pools, ages and references. They come before the line that ends their collection.
class MemoryLines {
 public:
  /// False if it is no such line.
  bool add(std::string_view text, std::optional<std::int64_t> region_bytes);
  /// A generation or Metaspace, by the name that either kind of log gives it.
  void add_pool(std::string_view name, model::Sizes sizes);
  void set_live(std::optional<std::int64_t> bytes) { detail_.live = bytes; }

  /// What has come since the last call.
  model::CollectionDetail take() { return std::exchange(detail_, {}); }
  const model::CollectionDetail& so_far() const { return detail_; }

 private:
  bool add_regions(model::Pool pool, std::string_view text, std::optional<std::int64_t> region_bytes);
  bool add_generation(std::string_view text);
  bool add_metaspace(std::string_view text);
  bool add_age(std::string_view text);
  bool add_phantoms(std::string_view text);

  model::CollectionDetail detail_;
  bool is_in_phantoms_ = false;
};

/// Takes what a line from the JVM's start says of its settings. False if it says nothing.
bool add_setting(std::string_view text, model::Settings& settings);

}  // namespace gcmeter::sources::hotspot_log
