#pragma once

#include "core/problems/comparison.h"
#include "core/run/run.h"

namespace reeve {

class History;

struct LogEntry {
    Tick tick = 0;
    EventKind kind = EventKind::Note;
    std::string agent;
    std::string object;
    std::optional<Pos> at;
    /// A sentence without its subject: "starts gather".
    std::string text;
    /// A failure, an idle spell, an accident.
    bool trouble = false;
    /// It stands for the entries before it, which were too costly to find.
    bool isCut = false;
};

struct LogQuery {
    Tick from = 0;
    Tick to = never;
    /// An agent or object. Empty for all.
    std::string subject;
    /// Whether to list every node entered.
    bool nodes = false;
    /// Of the entries that `keep` accepts, the latest so many.
    std::size_t limit = 1000;
    std::function<bool(const LogEntry&)> keep;
};

/// The events of a run in words, the oldest first, found by replaying it. In a large run, only as far back as is quick.
std::vector<LogEntry> logOf(History& history, const LogQuery& query);

/// Plays two runs that have not started side by side, and notes where their events first differ.
void findParting(Run& a, Run& b, Tick to, Comparison& comparison, Progress& progress);

} // namespace reeve
