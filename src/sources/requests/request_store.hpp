#pragma once

#include <vector>

#include "model/request_log.hpp"
#include "sources/record_file.hpp"

namespace gcmeter::sources::requests {

/// Puts requests in order of their starts, through a temporary file. Unlike `Sorter` it keeps a bare 16 bytes for each
/// and merges as it is read, since there may be hundreds of millions. It throws `InputError`.
class RequestStore {
 public:
  void add(model::Period request) {
    if (batch_.size() == batch_size) close_batch();
    batch_.push_back(request);
  }
  /// Call it after the last `add`.
  void finish();
  void read(const model::RequestLog::OnRequests& on_requests) const;

 private:
  static constexpr std::size_t batch_size = std::size_t{1} << 19U;

  void close_batch();

  std::vector<model::Period> batch_;
  input::Spool spool_;
  std::vector<ByteRange> batches_;
};

}  // namespace gcmeter::sources::requests
