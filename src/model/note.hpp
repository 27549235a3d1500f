#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/facts.hpp"

namespace gcmeter::model {

struct Run;

/// A note on a run: why a figure is unknown or in doubt, and the remedy.
struct Warning {
  std::string code{};
  std::string message{};
  Facts facts{};

  bool operator==(const Warning& other) const { return code == other.code && message == other.message; }

  static void fields(auto& field) {
    field(&Warning::code, {"code"});
    field(&Warning::message, {"message", "The reason and the remedy."});
    field(&Warning::facts, {"facts", Presence::if_set, "The values in its message."});
  }
};

/// What follows from a note, for code that does not know its kind.
struct NoteTraits {
  bool is_advice_on_logging = false;  ///< It is only for those who choose the log's options.
  bool may_hide_a_jvm = false;
  bool file_is_cut = false;
  bool leaves_time_unseen = false;  ///< Part of the time that was asked about is in no input.
  bool concerns_a_gate = false;
  bool concerns_memory = false;                  ///< `memory` prints it, and leaves the others out.
  bool forbids_findings = false;                 ///< The figures may be of several JVMs, so nothing can be concluded.
  bool (*is_answered_by)(const Run&) = nullptr;  ///< Whether another file has since supplied what it misses.
};

/// One code. Define it as a constant beside the code that raises it, and the reference page lists it.
class NoteKind {
 public:
  /// `meaning` is for that page. `words` make the message, with a {name} for each fact.
  NoteKind(std::string_view code, std::string_view meaning, std::string_view words, NoteTraits traits = {}) noexcept;
  NoteKind(const NoteKind&) = delete;
  NoteKind& operator=(const NoteKind&) = delete;
  ~NoteKind() = default;

  Warning operator()(Facts facts = {}) const { return worded(words_, std::move(facts)); }
  /// For a code that has several messages.
  Warning worded(std::string_view words, Facts facts = {}) const;
  bool is(const Warning& warning) const { return warning.code == code_; }
  bool is_among(std::span<const Warning> warnings) const;

  /// A code that this release does not know has no trait set.
  static NoteTraits traits_of(const Warning& warning);
  /// The page that lists every kind.
  static std::string reference();

 private:
  std::string_view code_;
  std::string_view meaning_;
  std::string_view words_;
  NoteTraits traits_;
  const NoteKind* next_;
};

/// Whether any of the notes has the trait.
bool any_note(std::span<const Warning> warnings, bool NoteTraits::* trait);

/// Removes the notes whose figures another file has since supplied.
void drop_answered_notes(Run& run);

}  // namespace gcmeter::model
