#include "core/recording/views.h"

#include <fmt/format.h>

namespace reeve::recording {
namespace {

constexpr std::size_t stockCausesListed = 6;

std::string timeOf(const Snapshot& shot, Tick tick) {
    return shot.catalog.header.info.clock.phrase(tick, shot.now);
}

std::vector<std::string> namesOf(const Snapshot& shot, const Roster& roster) {
    constexpr std::size_t worthComparing = 5000;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(worthComparing, roster.names().size()); ++i)
        names.push_back(shot[roster.names()[i]]);
    return names;
}

/// Nothing if several goods have run out while others are left: which one was wanted is not known.
const ObjectRecord::Change* emptying(const ObjectRecord& object) {
    std::vector<const ObjectRecord::Change*> found;
    for (const ObjectRecord::Change& change : object.changes)
        if (change.fell && countOf(object.stock, change.good) <= 0)
            found.push_back(&change);
    return found.size() == 1 || (!found.empty() && countOf(object.stock, {}) <= 0) ? found.back() : nullptr;
}

const ObjectRecord::Change* filling(const ObjectRecord& object) {
    return object.changes.empty() || object.changes.back().fell ? nullptr : &object.changes.back();
}

/// Says only what the recording's lines say.
class Explainer {
public:
    Explainer(const Snapshot& shot, Name name, const AgentRecord& agent) : shot_(shot), id_(shot[name]), agent_(agent) {
        const AgentView view = viewOf(shot, name, agent);
        answer_.tick = shot.now;
        answer_.agent = id_;
        answer_.status = view.status;
        answer_.since = view.since;
        answer_.reason = view.reason;
        answer_.state = view.state;
        answer_.until = agent.until > shot.now ? agent.until : std::nullopt;
        answer_.hasCauses = true;
        for (const Queued& entry : agent.queue ? *agent.queue : std::vector<Queued>()) {
            answer_.queue.push_back({shot[entry.state], shot[entry.target], shot[entry.priority], shot[entry.category],
                                     shot[entry.verdict], verdictText(entry),
                                     entry.failed || entry.until <= shot.now ? std::nullopt : entry.until});
            if (entry.verdict == agent.spell.reason && entry.verdict && !answer_.until)
                answer_.until = answer_.queue.back().until;
        }
    }

    Answer aboutStatus() {
        const Spell& spell = agent_.spell;
        const FailureNote* failure = failureBehindStatus();
        const std::string since = timeOf(shot_, spell.since);
        const std::string why = !agent_.words.empty() ? agent_.words
                                : failure             ? wordsOf(*failure)
                                                      : phraseOf(shot_.catalog, spell.reason);
        const std::string because = why.empty() ? "" : ": " + why;
        switch (spell.standing) {
        case Standing::Unknown:
            answer_.text =
                fmt::format("The recording does not say what {} is doing. It wants “enter” and “end” events.", id_);
            break;
        case Standing::Busy:
            answer_.text = asSentence(fmt::format(
                "{} is busy{}{}", id_, answer_.state.empty() ? "" : " with " + spoken(answer_.state),
                agent_.path ? ", at " + shot_[agent_.path] + " since " + timeOf(shot_, agent_.enteredAt) : ""));
            break;
        case Standing::Dead:
            answer_.text = asSentence(fmt::format("{} died at {}{}", id_, since,
                                                  answer_.reason == "dead" && agent_.words.empty() ? "" : because));
            break;
        default:
            answer_.text = asSentence(fmt::format("{} has been {} since {}{}", id_, answer_.status, since, because));
            if (why.empty())
                answer_.text += ' ' + withoutReason();
            if (answer_.until)
                answer_.text += fmt::format(" That lasts until {}.", timeOf(shot_, *answer_.until));
        }
        if (failure)
            addCauses(*failure);
        return std::move(answer_);
    }

    Answer aboutState(const std::string& asked) {
        const auto isAsked = [&](Name state) { return state && foldedName(shot_[state]) == foldedName(asked); };
        const auto entry = std::ranges::find_if(
            answer_.queue, [&](const QueueVerdict& each) { return foldedName(each.state) == foldedName(asked); });
        const auto ending =
            std::ranges::find_if(agent_.endings, [&](const auto& each) { return isAsked(each->state); });
        const FailureNote* failure = ending == agent_.endings.end() ? nullptr : ending->get();
        const std::string notDoing = fmt::format("{} is not doing {}", id_, spoken(asked));
        if (entry != answer_.queue.end() && !entry->verdict.empty() && entry->verdict != "running") {
            answer_.verdict = entry->verdict;
            failure = failure && shot_[failure->reason] == entry->verdict ? failure : nullptr;
            answer_.text = asSentence(notDoing + ": " + (failure ? wordsOf(*failure) : entry->text));
        } else if (isAsked(agent_.running) || (entry != answer_.queue.end() && entry->verdict == "running")) {
            answer_.verdict = "running";
            answer_.text = fmt::format("{} is doing {}.", id_, spoken(asked));
            failure = nullptr;
        } else if (agent_.queue && entry == answer_.queue.end()) {
            answer_.verdict = "not_queued";
            answer_.text = notDoing + ": it is not queued.";
            failure = nullptr;
        } else if (failure) {
            answer_.verdict = failure->reason ? shot_[failure->reason] : "unknown";
            answer_.text = asSentence(fmt::format("{}. Its last try failed at {}: {}", notDoing,
                                                  timeOf(shot_, failure->tick), wordsOf(*failure)));
        } else {
            answer_.verdict = "unknown";
            answer_.text = notDoing + ". The recording does not say why: that takes “queue” events with verdicts.";
        }
        if (failure)
            addCauses(*failure);
        return std::move(answer_);
    }

private:
    std::string verdictText(const Queued& entry) const {
        const std::string& verdict = shot_[entry.verdict];
        std::string text = verdict.empty()                    ? "queued"
                           : verdict == "waiting_for_current" ? "it goes next"
                           : verdict == "outranked"           ? "another entry goes first"
                                                              : phraseOf(shot_.catalog, entry.verdict);
        if (entry.until > shot_.now)
            text += (entry.failed ? "; next try at " : ", until ") + timeOf(shot_, *entry.until);
        return text;
    }

    std::string wordsOf(const FailureNote& failure) const {
        if (!failure.text.empty())
            return failure.text;
        if (failure.reason)
            return phraseOf(shot_.catalog, failure.reason);
        return "a failure for which the recording gives no reason";
    }

    const FailureNote* failureBehindStatus() const {
        const Spell& spell = agent_.spell;
        if (spell.standing == Standing::Stuck)
            return agent_.failure.get();
        if (spell.standing != Standing::Idle)
            return nullptr;
        for (const FailureNote* failure :
             {agent_.endingOf(agent_.state()), agent_.endingOf(agent_.ended), agent_.failure.get()})
            if (failure && failure->reason == spell.reason && (spell.reason || failure->tick >= agent_.enteredAt))
                return failure;
        // The game's reason for idling may be another word than that of the failure which led to it.
        return agent_.ending == Outcome::Fail && agent_.endedAt == spell.reasonSince &&
                       isProblem(badgeFor("idle", shot_[spell.reason]))
                   ? agent_.endingOf(agent_.ended)
                   : nullptr;
    }

    std::string withoutReason() const {
        if (agent_.spell.standing != Standing::Idle || !agent_.ended || agent_.endedAt != agent_.spell.since)
            return "The recording gives no reason.";
        const char* verb = agent_.ending == Outcome::Success     ? "finished"
                           : agent_.ending == Outcome::Yield     ? "broke off"
                           : agent_.ending == Outcome::Interrupt ? "was interrupted in"
                                                                 : "ended";
        return fmt::format("It {} {}, and has started nothing since. The recording gives no reason.", verb,
                           spoken(shot_[agent_.ended]));
    }

    void addCauses(const FailureNote& failure) {
        const std::string where = failure.path ? shot_[failure.path] : spoken(shot_[failure.state]);
        std::string text = asSentence(fmt::format(
            "At {} {} failed{}{}: {}", timeOf(shot_, failure.tick), id_, where.empty() ? "" : " in " + where,
            failure.target ? " at " + shot_[failure.target] : "", wordsOf(failure)));
        if (failure.tries > 1)
            text += fmt::format(" Its last {} tries have ended so, the first at {}.", failure.tries,
                                timeOf(shot_, failure.firstTry));
        const std::optional<Rect> area = shot_.areaOf(failure.target);
        answer_.causes.push_back({.tick = failure.tick,
                                  .kind = "failure",
                                  .text = text,
                                  .agent = id_,
                                  .object = shot_[failure.target],
                                  .at = area ? std::optional(area->min) : std::nullopt});
        std::vector<Refused> refused;
        if (const SearchNote* search = failure.search.get()) {
            const std::string counts = refusalsOf(shot_.catalog, search->refused);
            if (!counts.empty())
                answer_.causes.push_back(
                    {.tick = search->tick,
                     .kind = "search",
                     .text = fmt::format("Its search{} refused what it found: {}.",
                                         search->type ? " for " + spoken(shot_[search->type]) : "", counts),
                     .agent = id_,
                     .depth = 1});
            refused = search->candidates;
        }
        if (refused.empty() && failure.target)
            refused.push_back({failure.target, failure.reason});
        addStockCauses(refused, failure.tick);
    }

    /// Two reasons are about a stock by their definition, so the line that last changed it is their cause.
    void addStockCauses(const std::vector<Refused>& refused, Tick failedAt) {
        std::vector<Cause> causes;
        for (const auto& [id, reason] : refused) {
            const std::optional<Rect> area = shot_.areaOf(id);
            if (area)
                answer_.candidates.push_back({shot_[id], *area, shot_[reason]});
            const ObjectRecord* object = shot_.object(id);
            const bool emptied = shot_[reason] == "depleted";
            const ObjectRecord::Change* change = !object                               ? nullptr
                                                 : emptied                             ? emptying(*object)
                                                 : shot_[reason] == "destination_full" ? filling(*object)
                                                                                       : nullptr;
            if (!change || change->tick > failedAt)
                continue;
            const std::string& who = shot_[change->by];
            const std::string good = spoken(shot_[change->good]);
            const std::string what =
                who.empty() ? fmt::format("{} {} {}", shot_[id], emptied ? "ran out of" : "filled up with", good)
                : emptied   ? fmt::format("{} took the last {} from {}", who, good, shot_[id])
                            : fmt::format("{} filled {} with {}", who, shot_[id], good);
            causes.push_back({.tick = change->tick,
                              .kind = emptied ? "took_last" : "filled",
                              .text = fmt::format("At {} {}.", timeOf(shot_, change->tick), what),
                              .agent = who,
                              .object = shot_[id],
                              .at = area ? std::optional(area->min) : std::nullopt,
                              .depth = answer_.causes.back().depth + 1});
        }
        std::ranges::sort(causes, [](const Cause& a, const Cause& b) {
            return std::tie(b.tick, a.object) < std::tie(a.tick, b.object);
        });
        causes.resize(std::min(causes.size(), stockCausesListed));
        answer_.causes.insert(answer_.causes.end(), causes.begin(), causes.end());
    }

    const Snapshot& shot_;
    const std::string& id_;
    const AgentRecord& agent_;
    Answer answer_;
};

Answer aboutObject(const Snapshot& shot, Name object) {
    Answer answer{.tick = shot.now, .object = shot[object]};
    for (std::size_t i = 0; i < shot.moment.agents.size(); ++i) {
        const AgentRecord& agent = shot.moment.agents[i];
        const std::string& id = shot[shot.catalog.agents.names()[i]];
        if (agent.spell.standing == Standing::Busy &&
            (agent.target == object || std::ranges::count(agent.stack, object, &AgentRecord::Level::target) > 0)) {
            answer.agents.push_back(
                {id, "using", shot[agent.running], "using it now, for " + spoken(shot[agent.running])});
        } else if (agent.search) {
            const auto candidate = std::ranges::find(agent.search->candidates, object, &Refused::id);
            if (candidate != agent.search->candidates.end() && candidate->reason)
                answer.agents.push_back({id,
                                         shot[candidate->reason],
                                         {},
                                         "refused it in the last search: " + spoken(shot[candidate->reason])});
        }
    }
    const auto users = std::ranges::count(answer.agents, "using", &Usage::verdict);
    answer.text = users > 0
                      ? fmt::format("{} is the target of {}.", answer.object, counted(users, "agent"))
                      : fmt::format("Nobody has {} as a target.{}", answer.object,
                                    answer.agents.empty()
                                        ? " The recording does not say why: that takes “search” events with candidates."
                                        : "");
    return answer;
}

} // namespace

std::string asSentence(const std::string& text) {
    return text.ends_with('.') || text.ends_with('!') || text.ends_with('?') ? text : text + '.';
}

Result<Answer> answerOf(const Snapshot& shot, const WhyQuestion& question) {
    const bool ofAgent = !question.agent.empty();
    const std::string& id = ofAgent ? question.agent : question.object;
    const Name name = shot.catalog.names.find(id);
    const Roster& roster = ofAgent ? shot.catalog.agents : shot.catalog.objects;
    if (!roster.find(name))
        return errorIn({}, unknownName(ofAgent ? "agent" : "object", id, namesOf(shot, roster)));
    if (ofAgent ? !shot.agent(name) : !shot.object(name))
        return errorIn({}, fmt::format("{} is not in the recording at tick {}", inQuotes(id), shot.now));
    if (!ofAgent)
        return aboutObject(shot, name);
    Explainer explainer(shot, name, *shot.agent(name));
    Answer answer = question.state.empty() ? explainer.aboutStatus() : explainer.aboutState(question.state);
    answer.hasFixes = true;
    const bool blocked =
        question.state.empty() ? isProblem(badgeFor(answer.status, answer.reason)) : answer.verdict != "running";
    if (blocked)
        answer.noFix = "Fixes are unavailable: a fix is proven by running it, and a recording cannot be run.";
    return answer;
}

} // namespace reeve::recording
