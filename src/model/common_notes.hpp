#pragma once

#include "model/note.hpp"

/// The kinds of note that are raised in more than one file. All others stand beside the code that raises them.
namespace gcmeter::model::notes {

inline const NoteKind events_lost{"events_lost",
                                  "The input lacks events: its writer dropped them, or a stretch of collections is not "
                                  "in the log. Take the counts as lower bounds.",
                                  "",
                                  {.concerns_a_gate = true}};
inline const NoteKind file_damaged{"file_damaged",
                                   "Part of a file could not be read. Fetch the file again.",
                                   "",
                                   {.file_is_cut = true, .concerns_a_gate = true}};
inline const NoteKind interrupted{
    "interrupted", "A signal to gcmeter cut the window short. Take the figures as those of the shorter time.",
    "gcmeter was interrupted {covered_ns} into the window."};
inline const NoteKind log_unusable{
    "log_unusable",
    "The log of a live JVM could not be read. Mend the reason that the note gives, or do without phases.",
    "Phases are unknown: {reason}."};
inline const NoteKind no_jvm{
    "no_jvm", "The command started no JVM. Check the command, or name its GC threads with `--gc-group`.",
    "No JVM was seen to start in this command. If its work went to a daemon or a container, measure that JVM "
    "with `gcmeter stat PID`. For another runtime, name its GC threads with --gc-group NAME=GLOB."};

}  // namespace gcmeter::model::notes
