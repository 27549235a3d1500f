#include "sources/untangle/untangle.hpp"

#include <algorithm>
#include <set>

#include "core/parse.hpp"
#include "model/sums.hpp"
#include "sources/hotspot_log/log_reader.hpp"
#include "sources/untangle/copies.hpp"
#include "sources/untangle/lives.hpp"
#include "sources/untangle/order.hpp"
#include "sources/untangle/streams.hpp"
#include "sources/untangle/writers.hpp"

namespace gcmeter::sources::untangle {
namespace {

/// Fewer may be files of several runs that were joined end to end.
constexpr std::size_t fewest_turns = 2;
/// JVMs take turns if at least one cut in this many looks so.
constexpr std::size_t cuts_for_a_turn = 4;
constexpr std::size_t longest_origin = 200;

TapePtr without_copies(Tape& tape) {
  auto single = std::make_shared<Tape>(tape.shelf());
  without_copies([&tape](const OnLine& visit) { tape.for_each(visit); }, single->appender());
  return single;
}

/// Cuts streams into pieces, taking stronger measures for as long as those overlap.
class PieceMaker {
 public:
  explicit PieceMaker(const std::map<std::uint32_t, std::string>& hints) : hints_{hints} {}

  void add_stream(LabelledStream stream, Survey survey, bool is_newest_first) {
    ++stream_;
    TapePtr tape = std::move(stream.tape);
    if (is_newest_first) {
      tape = reversed(*tape);
      std::swap(survey.ties_in_order, survey.ties_reversed);
    }
    if (survey.repeats > 0) {
      tape = without_copies(*tape);
      survey = survey_of(*tape);
    }
    add(tape, survey, stream.origin, Measure::by_hint);
  }

  std::vector<Piece> pieces;

 private:
  enum class Measure : std::uint8_t { by_hint, by_start, sorting };

  void keep(Cutting cutting, const std::string& origin, bool has_scrambled_ties) {
    for (Piece& piece : cutting.pieces) {
      piece.origin = origin;
      piece.stream = stream_;
      piece.has_scrambled_ties = has_scrambled_ties;
      pieces.push_back(std::move(piece));
    }
    if (pieces.size() > most_pieces)
      throw InputError{"the logs have more than {} runs or parts that are out of order, the limit", most_pieces};
  }

  bool add_by_hint(Tape& tape, const std::string& origin) {
    const auto parts = split_by_hint(tape);
    for (const auto& [hint, part] : parts) {
      const auto name = hints_.find(hint);
      const Survey survey = survey_of(*part);
      add(part, survey,
          fmt::format("{}{}{}", origin, origin.empty() ? "" : " ",
                      name == hints_.end() ? std::to_string(hint) : name->second),
          Measure::by_start);
    }
    return !parts.empty();
  }

  bool add_by_start(Tape& tape, const std::string& origin) {
    const std::vector<TapePtr> parts = split_by_start(tape);
    for (const TapePtr& part : parts) {
      const Survey survey = survey_of(*part);
      add(part, survey, origin, Measure::sorting);
    }
    return !parts.empty();
  }

  /// It is kept only if dates, or ids without a gap, prove the result.
  bool add_sorted(Tape& tape, const Survey& before, const std::string& origin) {
    const bool are_dated = before.timed > 0 && before.with_epoch == before.timed;
    const bool have_uptimes = before.timed > 0 && before.with_uptime == before.timed;
    if (!are_dated && !have_uptimes) return false;
    const TapePtr single = without_copies(*sorted(tape, have_uptimes ? &LineFacts::uptime : &LineFacts::epoch));
    const Survey survey = survey_of(*single);
    Cutting cutting = cut(with_ties_in_order(single, survey));
    const auto with_events = std::ranges::count_if(cutting.pieces, &Piece::has_events);
    const bool ids_prove_it = cutting.gaps == 0 && std::ranges::any_of(cutting.pieces, &Piece::has_ids);
    if (cutting.overlaps > 0 || !cutting.is_whole || (!are_dated && (with_events > 1 || !ids_prove_it))) return false;
    keep(std::move(cutting), origin, are_ties_scrambled(survey));
    return true;
  }

  void add(const TapePtr& tape, const Survey& survey, const std::string& origin, Measure first) {
    Cutting cutting = cut(tape);
    if (cutting.overlaps > 0 || !cutting.is_whole) {
      const bool is_hinted = 10 * survey.hinted >= 9 * survey.timed && survey.hinted > 0;
      if (first <= Measure::by_hint && is_hinted && add_by_hint(*tape, origin)) return;
      if (first <= Measure::by_start && survey.with_epoch > 0 && add_by_start(*tape, origin)) return;
      if (add_sorted(*tape, survey, origin)) return;
    }
    const auto unannounced = static_cast<std::size_t>(std::ranges::count(cutting.pieces, false, &Piece::is_announced));
    if (cutting.turns >= fewest_turns && cutting.turns * cuts_for_a_turn >= unannounced) {
      Piece whole = std::move(cutting.pieces.front());
      whole.span = {tape, 0, tape->end()};
      whole.has_several_writers = true;
      return keep({.pieces = {std::move(whole)}}, origin, false);
    }
    if (const TapePtr ordered = with_ties_in_order(tape, survey); ordered != tape) cutting = cut(ordered);
    keep(std::move(cutting), origin, are_ties_scrambled(survey));
  }

  const std::map<std::uint32_t, std::string>& hints_;
  std::size_t stream_ = 0;
};

std::vector<Piece> pieces_of(Streams& streams) {
  std::vector<Survey> surveys;
  std::int64_t forward = 0;
  for (const LabelledStream& stream : streams.all) forward += surveys.emplace_back(survey_of(*stream.tape)).forward;
  PieceMaker maker{streams.hints};
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    const bool is_newest_first = (surveys[i].forward != 0 ? surveys[i].forward : forward) < 0;
    if (surveys[i].lines > 0) maker.add_stream(std::move(streams.all[i]), surveys[i], is_newest_first);
  }
  return std::move(maker.pieces);
}

/// For each origin, the words that the others do not all share. None if there is only one.
std::map<std::string, std::string> short_names(const std::vector<Piece>& pieces) {
  std::map<std::string, std::string> names;
  for (const Piece& piece : pieces) {
    if (!piece.origin.empty() && (piece.has_events() || piece.is_announced)) names[piece.origin];
  }
  const auto words_of_origin = [](std::string_view origin) {
    std::vector<std::string_view> words;
    for (auto word = core::take_word(origin); !word.empty(); word = core::take_word(origin)) append_new(words, {word});
    return words;
  };
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [origin, name] : names) {
    for (const std::string_view word : words_of_origin(origin)) ++counts[word];
  }
  for (auto& [origin, name] : names) {
    std::vector<std::string_view> words = words_of_origin(origin);
    std::erase_if(words, [&](std::string_view word) { return counts[word] == names.size(); });
    name = fmt::format("{}", fmt::join(words, " ")).substr(0, longest_origin);
  }
  return names;
}

void weave(const Life& life, const OnLine& visit) {
  const auto all_have = [&](Clock clock) {
    return std::ranges::all_of(life.pieces, [clock](const Piece* piece) {
      return piece->first.*clock != LineFacts::none && piece->last.*clock != LineFacts::none;
    });
  };
  Clock clock = all_have(&LineFacts::uptime) ? &LineFacts::uptime : &LineFacts::epoch;
  if (!all_have(clock)) clock = &LineFacts::gc_id;
  // Of one moment, the phases are written first and the safepoint last.
  std::vector<const Piece*> pieces = life.pieces;
  std::ranges::stable_sort(pieces, {}, [](const Piece* piece) {
    const bool is_side = piece->collections == 0 && !piece->is_announced;
    return std::pair{is_side && piece->has_safepoints, !is_side};
  });
  std::vector<MergedSpan> spans;
  spans.reserve(pieces.size());
  for (const Piece* piece : pieces) spans.push_back({piece->span, piece->first.*clock});
  without_copies([&](const OnLine& each) { merge(spans, clock, each); }, visit);
}

void read_life(const Life& life, std::span<const input::Input> inputs, hotspot_log::LogReader& reader) {
  reader.run().facts.has_several_writers = life.pieces.front()->has_several_writers;
  reader.run().has_scrambled_rows = std::ranges::any_of(life.pieces, &Piece::has_scrambled_ties);
  const OnLine read = [&](const Entry& entry, std::string_view text) {
    reader.add(text, {inputs[entry.file].name, entry.number});
  };
  if (life.is_woven) return weave(life, read);
  for (const Piece* piece : life.pieces) {
    if (piece->has_ids() && piece != life.pieces.front())
      reader.run().note_seam(piece->first_id, inputs[piece->file].name);
    for (Tape::Reader lines{*piece->span.tape, piece->span.from, piece->span.to}; lines.next();)
      read(lines.entry, lines.text);
  }
}

}  // namespace

std::vector<std::string> read_logs(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names) {
  Shelf shelf;
  Streams streams = deal_into_streams(inputs, shelf);
  const std::vector<Piece> pieces = pieces_of(streams);
  auto origins = short_names(pieces);
  hotspot_log::LogReader reader{sinks, names};
  std::set<std::size_t> files_with_data;
  for (const Life& life : lives_in(pieces)) {
    input::naming_errors(inputs[life.pieces.front()->file].name, [&] {
      read_life(life, inputs, reader);
      model::RunFacts& facts = reader.run().facts;
      for (const Piece* piece : life.pieces) {
        files_with_data.insert(piece->file);
        append_new(facts.warnings, streams.warnings[piece->file]);
        if (const std::string& name = origins[piece->origin]; !name.empty()) facts.subject.origin = name;
      }
      reader.end_run();
    });
  }
  std::vector<std::string> without_data;
  for (std::size_t file = 0; file < inputs.size(); ++file) {
    if (!files_with_data.contains(file))
      without_data.push_back(inputs[file].name + (streams.warnings[file].empty() ? "" : " (which is cut or damaged)"));
  }
  return without_data;
}

}  // namespace gcmeter::sources::untangle
