#pragma once

#include "core/explain/answer.h"
#include "core/recording/recording.h"

// A recording, as the plain values that the window and the command line show.

namespace reeve::recording {

/// One moment, with the names that it speaks in.
struct Snapshot {
    const Catalog& catalog;
    const Moment& moment;
    Tick now = 0;

    const std::string& operator[](Name name) const { return catalog.names[name]; }
    const AgentRecord* agent(Name name) const { return moment.agent(name, catalog); }
    const ObjectRecord* object(Name name) const { return moment.object(name, catalog); }
    /// Of an agent or an object, if the recording has said where it is.
    std::optional<Rect> areaOf(Name name) const;
};

RunInfo infoOf(const Recording& recording);
AgentView viewOf(const Snapshot& shot, Name name, const AgentRecord& agent);
Frame frameOf(const Snapshot& shot, const FrameRequest& request);
Layer<std::uint16_t> dangerOf(const Snapshot& shot, const Viewport& view);
std::vector<LogEntry> logOf(Recording& recording, const LogQuery& query);

/// The header's clause for a reason, or the reason as it is spelt.
std::string phraseOf(const Catalog& catalog, Name reason);
/// With a full stop, unless the game's own words end it.
std::string asSentence(const std::string& text);
/// "3 depleted and 2 out of radius": the largest count first.
std::string refusalsOf(const Catalog& catalog, const std::vector<Count>& refused);

[[nodiscard]] Result<Answer> answerOf(const Snapshot& shot, const WhyQuestion& question);

} // namespace reeve::recording
