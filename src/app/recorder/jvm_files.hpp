#pragma once

#include <deque>
#include <memory>

#include "app/recorder/record_folder.hpp"
#include "jfr_writer/chunk_file.hpp"
#include "sources/polled/file_encoder.hpp"

namespace gcmeter::app {

/// The files of one JVM in the recorder's folder. Times are its uptimes.
class JvmFiles {
 public:
  /// The folder must outlive it.
  JvmFiles(RecordFolder& folder, sources::polled::Jvm jvm, std::int64_t start)
      : folder_{folder}, jvm_{std::move(jvm)}, written_until_{start} {}
  JvmFiles(const JvmFiles&) = delete;
  JvmFiles& operator=(const JvmFiles&) = delete;
  ~JvmFiles() { finish_file(); }

  void add(model::polled::Event event) { waiting_.push_back(std::move(event)); }
  /// All that ended by `now` has been added. What cannot be written waits for the next call, within a limit.
  void flush(std::int64_t now, std::int64_t origin_epoch_ns);
  bool has_written_all() const { return waiting_.empty(); }

 private:
  struct Current {
    std::string path;
    std::int64_t start;
    std::int64_t origin_epoch_ns;
    std::int64_t room = 0;  ///< The bytes that the folder has given it.
    jfr_writer::ChunkFile file{};
    sources::polled::FileEncoder encoder{};
  };

  Result<void> begin_file(std::int64_t origin_epoch_ns);
  void finish_file();
  Result<void> grow(Current& current, std::size_t bytes);
  Result<void> write_some(std::int64_t now, std::int64_t origin_epoch_ns);

  RecordFolder& folder_;
  sources::polled::Jvm jvm_;
  std::unique_ptr<Current> current_;
  std::deque<model::polled::Event> waiting_;
  std::int64_t written_until_;
  std::chrono::steady_clock::time_point flushed_at_ = std::chrono::steady_clock::now();
};

}  // namespace gcmeter::app
