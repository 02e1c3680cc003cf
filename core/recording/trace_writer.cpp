#include "core/recording/trace_writer.h"

#include "core/base/json.h"
#include "core/behavior/stage.h"

namespace reeve {

EventKinds TraceWriter::wanted() const {
    using enum EventKind;
    return eventKinds(Start, Enter, End, Idle, Accident, Death, Rejected);
}

void TraceWriter::on(const Event& event, const Stage& stage) {
    const Rules& rules = stage.rules;
    Value line = Value::object({{"tick", event.tick}, {"event", {}}});
    if (event.agent)
        line.set("agent", stage.nameOf(event.agent));
    if (event.state)
        line.set("state", rules.states[event.state].name);
    switch (event.kind) {
    case EventKind::Start:
        line.set("event", "start").set("priority", nameOf(event.rank.priority));
        line.set("category", rules.categories[event.rank.category].name);
        break;
    case EventKind::Enter:
        line.set("event", "enter").set("path", pathOf(stage.mind(event.agent), rules));
        break;
    case EventKind::End:
        line.set("event", "end").set("result", nameOf(event.ending));
        break;
    case EventKind::Rejected:
        line.set("event", "rejected").set("order", event.amount).set("text", event.text);
        break;
    default:
        line.set("event", event.kind == EventKind::Idle    ? "idle"
                          : event.kind == EventKind::Death ? "death"
                                                           : "accident");
    }
    if (event.subject)
        line.set("target", stage.nameOf(event.subject));
    if (event.reason)
        line.set("reason", rules.reasons[event.reason].name);
    out_ << toJson(line) << '\n';
}

} // namespace reeve
