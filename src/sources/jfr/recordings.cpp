#include "sources/jfr/recordings.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "core/parse.hpp"
#include "formats/jfr.hpp"
#include "model/common_notes.hpp"
#include "model/sums.hpp"
#include "model/tick_clock.hpp"
#include "sources/jfr/chunk.hpp"
#include "sources/jfr/host_events.hpp"
#include "sources/jfr/jvm_events.hpp"

namespace gcmeter::sources::jfr {
namespace {

const model::NoteKind file_unfinished_note{
    "file_unfinished",
    "The last chunk of a recording was never finished, as when its JVM was killed. Expect its last seconds to be "
    "missing.",
    "The last chunk of {file} was never finished, so its last events are missing.",
    {.file_is_cut = true, .concerns_a_gate = true}};

constexpr std::int64_t millisecond = 1'000'000;

using model::tick_clock::largest_drift_ns;

/// Whether two chunks count their ticks from the same moment, allowing for the drift of ticks from the date.
bool have_one_origin(const Header& a, const Header& b) {
  if (a.is_ours || b.is_ours) return a.origin_epoch_ns == b.origin_epoch_ns;
  return std::abs(a.origin_epoch_ns - b.origin_epoch_ns) <
         (100 * millisecond) + largest_drift_ns(a.start_ns - b.start_ns);
}

class Reader {
 public:
  Reader(model::RunSinks& sinks, model::Names& names) : sinks_{sinks}, names_{names}, decoder_{names} {}

  void read(const input::Input& input) {
    const auto stream = input.open();
    std::optional<std::string> damage;
    bool unfinished = false;
    try {
      while (!unfinished && !stream->peek(1).empty()) {
        const Header header{stream->peek(formats::jfr::header::size)};
        const std::uint64_t wanted = header.size > 0 ? header.size : largest_chunk;
        const std::string_view chunk = stream->peek(wanted).substr(0, wanted);
        const auto fault = add_chunk(chunk, header, input.name);
        if (!damage) damage = fault;
        stream->skip(chunk.size());
        // What a JVM wrote after its last flush follows the chunk.
        unfinished = chunk.size() < wanted || (!header.finished && !stream->peek(4).starts_with(formats::jfr::magic));
      }
    } catch (const Damage& error) {
      damage = error.what();
    }
    if (damage && !files_with_data_.contains(input.name)) return leave_out(input.name, *damage);
    if (!run_) return;
    const std::string file{core::base_name(input.name)};
    auto& warnings = run_->facts.warnings;
    if (unfinished) {
      warnings.push_back(file_unfinished_note({{"file", file}}));
    } else if (damage) {
      run_->facts.lost_events = true;
      warnings.push_back(
          model::notes::file_damaged.worded("{file} is damaged ({damage}). The figures cover what could be read.",
                                            {{"file", file}, {"damage", *damage}}));
    }
    input::warn_of_damage(input.name, *stream->damage, warnings);
  }

  /// For a file of which nothing can be read. It must not keep the others from being read.
  void leave_out(const std::string& file, const std::string& damage) {
    if (refusal_.empty()) refusal_ = fmt::format("{}: it is a cut or damaged recording: {}", file, damage);
    left_out_.push_back(
        model::notes::file_damaged.worded("{file} is cut or damaged ({damage}), and is left out.",
                                          {{"file", std::string{core::base_name(file)}}, {"damage", damage}}));
  }

  void finish() {
    if (files_with_data_.empty() && !refusal_.empty()) throw InputError{"{}", refusal_};
    end_run();
  }

  bool had_data(const std::string& file) const { return files_with_data_.contains(file); }

 private:
  void end_run() {
    if (!run_) return;
    run_->is_host ? run_->host.finish(run_->facts) : run_->jvm.finish(run_->facts);
    // The files that were left out may be of any run, so each run gets their notes.
    append_new(run_->facts.warnings, left_out_);
    run_->sink->on_run_end(std::move(run_->facts));
    run_.reset();
  }

  struct RecordCounts {
    std::size_t workers = 0;
    std::size_t others = 0;
  };
  struct Run {
    Run(model::RunSinks& sinks, model::Names& names, const Header& first)
        : sink{sinks.begin_run()}, jvm{*sink, names}, host{*sink}, last{first} {}

    std::unique_ptr<model::EventSink> sink;
    JvmEvents jvm;
    HostEvents host;
    Header last;
    model::RunFacts facts{.is_recording = true};
    bool is_host = false;
    bool knows_its_runtime = false;
    std::int64_t end_ns = 0;
    /// How many records each chunk has given, by its start. A later copy may have more.
    std::map<std::pair<std::int64_t, std::int64_t>, RecordCounts> chunks{};
  };

  void enter_run_of(const Header& header, const std::string& file) {
    const bool known = run_ && run_->chunks.contains({header.start_ns, header.origin_epoch_ns});
    // A chunk's start is in ticks, and its duration by the time of day.
    const std::int64_t drift = run_ ? largest_drift_ns(run_->last.duration_ns) : 0;
    if (!known && run_ &&
        (!have_one_origin(run_->last, header) || header.start_ns <= run_->last.start_ns ||
         header.start_ns + (50 * millisecond) + drift < run_->last.start_ns + run_->last.duration_ns)) {
      end_run();
    }
    if (!run_) run_ = std::make_unique<Run>(sinks_, names_, header);
    const model::Source source{model::SourceKind::jfr, std::string{core::base_name(file)}, std::nullopt, file};
    if (run_->facts.sources.empty() || run_->facts.sources.back() != source) run_->facts.sources.push_back(source);
    if (known) return;
    if (run_->end_ns > 0 && header.start_ns > run_->end_ns + (1000 * millisecond) + drift) run_->sink->on_gap();
    run_->sink->on_time(header.stamp(header.start_ns));
    run_->last = header;
  }

  std::optional<std::string> add_chunk(std::string_view chunk, const Header& header, const std::string& file) {
    enter_run_of(header, file);
    records_.workers.clear();
    records_.others.clear();
    auto damage = decoder_.decode(chunk, header, records_);
    const auto is_gc = [](const Record& record) {
      return record.what <= What::pause || record.what == What::configuration || record.what == What::host ||
             record.what == What::allocation_sample || record.what == What::allocation_buffer;
    };
    if (std::ranges::any_of(records_.others, is_gc)) files_with_data_.insert(file);

    const auto drop_repeats = [](auto& records, std::size_t& given) {
      const std::size_t repeated = std::min(given, records.size());
      given = std::max(given, records.size());
      records.erase(records.begin(), records.begin() + static_cast<std::ptrdiff_t>(repeated));
    };
    RecordCounts& given = run_->chunks[{header.start_ns, header.origin_epoch_ns}];
    drop_repeats(records_.workers, given.workers);
    drop_repeats(records_.others, given.others);
    run_->end_ns = std::max(run_->end_ns, header.start_ns + header.duration_ns);
    for (const Record& record : records_.others) {
      run_->is_host |= record.what == What::host;
      run_->end_ns = std::max(run_->end_ns, record.end());
    }
    if (!std::exchange(run_->knows_its_runtime, true))
      run_->sink->on_runtime(run_->is_host ? model::Runtime::native : model::Runtime::hotspot);
    run_->is_host ? run_->host.add(records_.others, header) : run_->jvm.add(records_, header);
    run_->sink->on_time(header.stamp(run_->end_ns));
    return damage;
  }

  model::RunSinks& sinks_;
  model::Names& names_;
  ChunkDecoder decoder_;
  Records records_;
  std::unique_ptr<Run> run_;
  std::set<std::string> files_with_data_;
  std::vector<model::Warning> left_out_;
  std::string refusal_;  ///< The error for the first file that was left out, in case none can be read.
};

}  // namespace

std::vector<std::string> read_recordings(std::span<const input::Input> inputs, model::RunSinks& sinks,
                                         model::Names& names) {
  std::vector<std::pair<Header, const input::Input*>> files;
  Reader reader{sinks, names};
  for (const input::Input& input : inputs) {
    input::naming_errors(input.name, [&] {
      try {
        files.emplace_back(Header{input.open()->peek(formats::jfr::header::size)}, &input);
      } catch (const Damage& error) {
        reader.leave_out(input.name, error.what());
      }
    });
  }
  // The files of one JVM come together, in order of time.
  std::ranges::sort(files, {}, [](const auto& file) { return file.first.origin_epoch_ns; });
  for (auto first = files.begin(), last = first; first != files.end(); first = last) {
    last = std::find_if(first + 1, files.end(),
                        [&](const auto& file) { return !have_one_origin(first->first, file.first); });
    std::ranges::sort(first, last, {},
                      [](const auto& file) { return std::pair{file.first.start_ns, file.first.origin_epoch_ns}; });
  }

  std::vector<std::string> without_data;
  for (const auto& file : files) {
    const input::Input& input = *file.second;
    input::naming_errors(input.name, [&] { reader.read(input); });
    if (!reader.had_data(input.name)) without_data.push_back(input.name);
  }
  reader.finish();
  return without_data;
}

}  // namespace gcmeter::sources::jfr
