#include "core/recording/recorded_evidence.h"

#include "core/base/reasons.h"
#include "core/recording/losses.h"
#include "core/wording/causes.h"
#include "core/wording/recorded.h"

#include <fmt/format.h>

#include <ranges>

namespace reeve::recording {
namespace {

using Kind = Cause::Kind;

/// Collects what the lines say of one agent.
class CauseCollector {
public:
    /// `downstream` are the agents that wait for this one's goods, through whom the question came.
    CauseCollector(const Player& player, AgentId id, std::vector<AgentId> downstream = {})
        : player_(player), rules_(player.rules), id_(id), agent_(player.record(id)), who_(thing(player, id)),
          chain_(std::move(downstream)) {
        chain_.push_back(id);
    }

    std::vector<Cause> causes;
    std::vector<Candidate> candidates;
    Facts remarks;
    std::vector<HoldUp> through;

    /// The header's clause for a reason, or the reason as it is spelt.
    Fact phraseOf(ReasonId reason) const {
        return !reason                                 ? Fact()
               : rules_.reasons[reason].phrase.empty() ? say::name(rules_.reasons[reason].name)
                                                       : say::words(rules_.reasons[reason].phrase);
    }

    Fact wordsOf(const FailureNote& failure) const {
        return !failure.text.empty() ? say::words(failure.text)
               : failure.reason      ? phraseOf(failure.reason)
                                     : say::unexplainedFailure();
    }

    Fact verdictOf(const QueueEntry& entry) const {
        using enum Verdict::Kind;
        const Verdict& verdict = entry.verdict;
        return say::verdictUntil(verdict.reason                      ? phraseOf(verdict.reason)
                                 : verdict.kind == Running           ? say::running()
                                 : verdict.kind == WaitingForCurrent ? say::goesNext()
                                 : verdict.kind == Outranked         ? say::anotherGoesFirst()
                                 : verdict.kind == Failed            ? say::unexplainedFailure()
                                                                     : say::isQueued(),
                                 entry.retryAt, verdict.until);
    }

    /// The failure behind being idle or stuck.
    const FailureNote* failureBehindStatus() const {
        const AgentState& state = agent_.state;
        if (state.status != Status::Idle)
            return state.status == Status::Stuck ? agent_.failure.get() : nullptr;
        const FailureNote* setback = agent_.setback ? agent_.setback->failure.get() : nullptr;
        for (const FailureNote* failure : {agent_.endingOf(state.state), setback, agent_.failure.get()})
            if (failure && failure->reason == state.reason && (state.reason || failure == setback))
                return failure;
        // The game's reason for idling may be another word than that of the failure which led to it.
        return rules_.weightOf(state.reason) == ReasonDef::Weight::Problem ? setback : nullptr;
    }

    /// Whether the game itself has given the reason, rather than its lines implying one.
    bool isReasonGiven() const {
        return (agent_.declared && agent_.declared->reason) ||
               (agent_.last && agent_.last->reason && agent_.last->reason == agent_.state.reason);
    }

    /// Why it is not busy, as a clause. Adds the causes.
    Fact explainStatus() {
        const ReasonId reason = agent_.state.reason;
        const FailureNote* failure = failureBehindStatus();
        const EndNote* last = agent_.last.get();
        if (failure)
            addFailure(*failure);
        if (agent_.state.status == Status::Idle && reason != reason::offSchedule && reason != reason::scared) {
            const bool searchExplains = !failure && agent_.idleSearch && !(agent_.setback && reason == reason::stopped);
            if (searchExplains)
                addSearches(*agent_.idleSearch, 0);
            addIdleHistory(failure || (searchExplains && reason != finishedReason));
        }
        if (agent_.reasonSince > agent_.state.since)
            remarks.insert(remarks.begin(), say::reasonSince(agent_.reasonSince));
        if (agent_.declared && !agent_.declared->text.empty())
            return say::words(agent_.declared->text);
        if (failure && failure->reason == reason)
            return wordsOf(*failure);
        if (agent_.state.status == Status::Idle && last && !last->text.empty() && last->ending != Ending::Fail &&
            !(agent_.declared && agent_.declared->reason) && (!agent_.setback || agent_.setback == agent_.last))
            return say::words(last->text);
        if (isReasonGiven() || agent_.state.status != Status::Idle)
            return phraseOf(reason);
        return reason == reason::noOrders ? (agent_.order ? say::onlyRefused() : say::neverOrdered())
               : reason == reason::stopped && agent_.setback
                   ? say::orderEnded(rules_.states.nameOf(agent_.setback->state))
               : reason == finishedReason && last ? say::finishedAll(rules_.states.nameOf(last->state))
                                                  : phraseOf(reason);
    }

    /// For an idle agent whose reason the lines leave open.
    Fact withoutReason() const {
        const EndNote* last = agent_.state.status == Status::Idle ? agent_.last.get() : nullptr;
        if (!last || !last->state)
            return say::noReasonGiven({});
        return say::noReasonGiven((last->ending == Ending::Yield       ? say::brokeOff
                                   : last->ending == Ending::Interrupt ? say::wasInterrupted
                                                                       : say::left)(rules_.states[last->state].name));
    }

    void addFailure(const FailureNote& failure) {
        const std::string& path = player_.catalog().names[failure.path];
        add(failure.tick, Kind::Failure,
            say::failedIn(failure.tick, who_, path.empty() ? spoken(rules_.states.nameOf(failure.state)) : path,
                          thing(player_, failure.target), wordsOf(failure),
                          failure.tries > 1 ? say::failedAgain(failure.tries, failure.firstTry) : Fact()),
            failure.target, 0);
        addSearches(failure, 1);
    }

    /// What a failure's searches met, and what had become of what they wanted.
    void addSearches(const FailureNote& failure, int depth) {
        const std::size_t before = causes.size();
        for (const SearchRecord& search : failure.searches) {
            Facts counts;
            for (const auto& [reason, count] : search.refused)
                counts.push_back(say::amount(count, rules_.reasons[reason].name));
            const Fact found = counts.empty() ? say::searchEmpty(search.type) : say::searchRefused(search.type, counts);
            if (std::ranges::count(causes, found, &Cause::what) > 0)
                continue;
            add(search.tick, Kind::Search, found, {}, depth);
            for (const auto& [ref, refusal] : search.candidates)
                addCandidate(ref, refusal);
        }
        if (candidates.empty())
            addCandidate(failure.target, failure.reason);
        addLosses(failure.losses, depth + (causes.size() > before ? 1 : 0));
    }

private:
    void add(Tick tick, Kind kind, Fact what, Ref subject, int depth) {
        const std::optional<Rect> area =
            subject.object() ? player_.record(subject.object()).state.area : player_.areaOf(subject ? subject : id_);
        causes.push_back(
            {.tick = tick,
             .kind = kind,
             .what = std::move(what),
             .agent = who_.id,
             .object = player_.nameOf(subject),
             .at = area && (subject || tick >= agent_.state.since) ? std::optional(area->min) : std::nullopt,
             .depth = depth});
    }

    void addCandidate(Ref ref, ReasonId refusal) {
        if (const std::optional<Rect> area = player_.areaOf(ref))
            candidates.push_back({player_.nameOf(ref), *area, rules_.reasons.nameOf(refusal)});
    }

    void addLosses(const std::vector<Loss>& losses, int depth) {
        using enum Loss::Kind;
        for (const Loss& loss : losses) {
            const Thing it = thing(player_, loss.thing);
            const Thing by = thing(player_, loss.by);
            const std::string good = rules_.goods.nameOf(loss.good);
            const Fact what = loss.kind == Died      ? say::died(it)
                              : loss.kind == Removed ? say::removed(it)
                              : loss.kind == Claimed ? say::claimedIt(by, it)
                              : loss.kind == Filled
                                  ? (loss.by ? say::filledWith(by, it, good) : say::filledUpWith(it, good))
                              : loss.by ? say::tookLast(say::thing(by), good, it)
                                        : say::ranOutOf(it, good);
            constexpr std::array kinds{Kind::TookLast, Kind::Filled, Kind::Removed, Kind::Death, Kind::Claimed};
            add(loss.tick, kinds[static_cast<std::size_t>(loss.kind)], say::at(loss.tick, what, {}), loss.thing, depth);
            causes.back().agent = loss.kind == Died ? it.id : by.id;
            if (loss.wasTarget)
                causes.back().note = say::itsLastTarget(who_);
            if (loss.supplier)
                addSupplier(loss, depth + 1);
        }
    }

    /// Why whoever last brought a good had stopped working by the time that this agent went without it.
    void addSupplier(const Loss& loss, int depth) {
        constexpr std::size_t longestChain = 4;
        const AgentState& supplier = player_.record(loss.supplier).state;
        const bool isHeldUp =
            supplier.isIdleOrStuck() && rules_.weightOf(supplier.reason) == ReasonDef::Weight::Problem;
        if ((!isHeldUp && supplier.status != Status::Dead) || supplier.since > agent_.state.since ||
            chain_.size() >= longestChain || std::ranges::count(chain_, loss.supplier) > 0)
            return;
        const Thing it = thing(player_, loss.supplier);
        const std::string good = rules_.goods.nameOf(loss.good);
        add(supplier.since, isHeldUp ? Kind::Status : Kind::Death,
            isHeldUp ? say::supplierStopped(it, good, std::string(nameOf(supplier.status)), supplier.since)
                     : say::supplierDied(it, good, supplier.since),
            loss.thing, depth);
        causes.back().agent = it.id;
        through.push_back({loss.supplier, isHeldUp ? supplier.state : StateId()});
        CauseCollector upstream(player_, loss.supplier, chain_);
        if (isHeldUp)
            upstream.explainStatus();
        for (Cause& cause : upstream.causes)
            causes.emplace_back(std::move(cause)).depth += depth + 1;
    }

    void addOrder(const OrderNote& order, const Fact& effect, int depth) {
        const Names& names = player_.catalog().names;
        const Fact words = !order.text.empty() ? say::words(order.text)
                           : order.command     ? say::name(names[order.command])
                                               : Fact();
        add(order.tick, Kind::Order,
            order.refused ? say::at(order.tick, say::orderRefused(who_, words), {})
                          : say::ordered(order.tick, who_, names[order.giver], words, thing(player_, order.object)),
            order.object, depth);
        causes.back().order = order.index;
        causes.back().note = effect;
    }

    /// The order or the ending that left it with nothing to do, and what has come of it since.
    void addIdleHistory(bool hasFailure) {
        const EndNote* setback = agent_.setback.get();
        const EndNote* last = agent_.last.get();
        if (setback && setback->endedBy && !hasFailure) {
            addOrder(*setback->endedBy, say::thatEnded(rules_.states.nameOf(setback->state)), 0);
        } else if (last && !hasFailure) {
            const std::string state = rules_.states.nameOf(last->state);
            const bool finished = last->ending == Ending::Success;
            add(last->tick, finished ? Kind::Finished : Kind::Status,
                say::at(last->tick, (finished ? say::finishedState : say::leftState)(who_, state), {}), {}, 0);
            addLosses(last->losses, 1);
            if (last->startedBy)
                addOrder(*last->startedBy, say::thatBegan(state), 1);
        } else if (!hasFailure && agent_.state.since <= agent_.appearedAt) {
            // A recording that begins in the middle of a game does not know when those in it came.
            const bool wasThere = agent_.appearedAt > 0 && agent_.appearedAt == player_.recording().firstTick();
            add(agent_.appearedAt, Kind::Appeared,
                say::at(agent_.appearedAt, (wasThere ? say::firstRecorded : say::appeared)(who_), {}), {}, 0);
        }
        if (setback && !agent_.errands.empty() && (hasFailure || setback->endedBy)) {
            RuleNames errands;
            for (const StateId state : agent_.errands)
                errands.emplace_back(rules_.states.nameOf(state));
            remarks.push_back(say::onlyErrands(setback->tick, errands));
        }
        if (const OrderNote* order = agent_.order.get();
            order && (!last || (order->tick > last->enteredAt && order != last->endedBy.get() &&
                                order != last->startedBy.get())))
            addOrder(*order, order->refused ? Fact() : say::startedNothing(), 0);
    }

    const Player& player_;
    const Rules& rules_;
    AgentId id_;
    const AgentRecord& agent_;
    Thing who_;
    std::vector<AgentId> chain_;
};

void explainState(const Player& player, AgentId id, StateId state, const std::string& asked, CauseCollector& collector,
                  Answer& answer) {
    const AgentRecord& agent = player.record(id);
    const Thing who = thing(player, id);
    const std::vector<QueueEntry> queue = player.queue(id);
    const auto entry = std::ranges::find(queue, state, &QueueEntry::state);
    const bool isQueued = entry != queue.end();
    const FailureNote* failure = state ? agent.endingOf(state) : nullptr;
    answer.verdict = isQueued ? nameOf(entry->verdict, player.rules) : "";
    if (!answer.verdict.empty() && entry->verdict.kind != Verdict::Kind::Running) {
        failure = failure && failure->reason == entry->verdict.reason ? failure : nullptr;
        answer.headline =
            say::notDoing(who, say::name(asked), failure ? collector.wordsOf(*failure) : collector.verdictOf(*entry));
    } else if ((state && state == agent.running) || !answer.verdict.empty()) {
        answer.verdict = "running";
        answer.headline = say::isDoing(who, asked);
        answer.blocked = false;
        return;
    } else if (failure && (!agent.queue || isQueued || (agent.setback && agent.setback->failure.get() == failure))) {
        answer.verdict = agent.queue && !isQueued ? "not_queued"
                         : failure->reason        ? player.rules.reasons[failure->reason].name
                                                  : "unknown";
        answer.headline = say::lastTryFailed(who, asked, failure->tick, collector.wordsOf(*failure));
    } else {
        failure = nullptr;
        answer.verdict = agent.queue && !isQueued ? "not_queued" : "unknown";
        answer.headline = agent.queue && !isQueued ? say::notDoing(who, say::name(asked), say::notQueued())
                                                   : say::notDoingUnknown(who, asked);
    }
    answer.blocked = true;
    if (failure)
        collector.addFailure(*failure);
}

} // namespace

void RecordedEvidence::explainAgent(AgentId id, StateId state, const Question& question, Answer& answer,
                                    Progress* /*progress*/) const {
    const AgentRecord& agent = player_.record(id);
    const Status status = agent.state.status;
    const Thing who = thing(player_, id);
    CauseCollector collector(player_, id);
    if (agent.declared && agent.declared->until > player_.now())
        answer.until = agent.declared->until;
    const std::vector<QueueEntry> queue = player_.queue(id);
    for (std::size_t i = 0; i < queue.size(); ++i) {
        answer.queue[i].why = collector.verdictOf(queue[i]);
        if (!answer.until && agent.state.reason && queue[i].verdict.reason == agent.state.reason)
            answer.until = queue[i].verdict.until;
    }
    answer.blocked =
        agent.state.isIdleOrStuck() && player_.rules.weightOf(agent.state.reason) <= ReasonDef::Weight::Delay;
    if (!question.state.empty()) {
        explainState(player_, id, state, question.state, collector, answer);
    } else if (status == Status::Unknown) {
        answer.headline = say::statusUnknown(who);
    } else if (status == Status::Busy) {
        const std::string path = agent.stack.empty() ? "" : player_.catalog().names[agent.path];
        answer.headline = say::recordedBusy(who, answer.state, path == answer.state ? "" : path,
                                            path.empty() ? When() : When(agent.enteredAt));
    } else if (status == Status::Dead) {
        const Death how = death(id);
        answer.headline = say::recordedDeath(who, how.manner, answer.since, how.words);
    } else {
        const Fact why = collector.explainStatus();
        answer.headline = say::heldUpSince(who, answer.status, answer.since, why,
                                           why ? Fact() : collector.withoutReason(), answer.until);
    }
    answer.hasCauses = answer.hasFixes = true;
    answer.causes = std::move(collector.causes);
    answer.candidates = std::move(collector.candidates);
    answer.nearly = std::move(collector.remarks);
    answer.noFix = answer.blocked ? say::noFixes() : Fact();
}

void RecordedEvidence::explainObject(ObjectId object, Answer& answer) const {
    const Rules& rules = player_.rules;
    std::int64_t users = 0;
    for (AgentId id(0); id.index < player_.agentCount(); ++id.index) {
        const AgentRecord& agent = player_.record(id);
        if (!agent.state.alive())
            continue;
        const bool holds =
            player_.recording().has(LineKind::Claim) && std::ranges::count(agent.holds, object, &Hold::object) > 0;
        const FailureNote* failure = CauseCollector(player_, id).failureBehindStatus();
        if (failure && failure->target == object) {
            answer.agents.push_back(
                {player_.nameOf(id), failure->reason ? rules.reasons[failure->reason].name : "unknown",
                 rules.states.nameOf(failure->state), say::failedAtIt(CauseCollector(player_, id).wordsOf(*failure))});
            continue;
        }
        if (holds || (agent.state.status != Status::Idle &&
                      (agent.target == object ||
                       std::ranges::count(agent.stack, Ref(object), &AgentRecord::Level::target) > 0))) {
            answer.agents.insert(answer.agents.begin() + users++,
                                 {player_.nameOf(id), "using", rules.states.nameOf(agent.running),
                                  say::usingFor(rules.states.nameOf(agent.running))});
            continue;
        }
        std::vector<SearchRecord> searches = agent.searches ? *agent.searches : std::vector<SearchRecord>();
        if (agent.setback && agent.setback->failure)
            searches.insert(searches.begin(), agent.setback->failure->searches.begin(),
                            agent.setback->failure->searches.end());
        for (const SearchRecord& search : searches | std::views::reverse) {
            const auto candidate = std::ranges::find(search.candidates, Ref(object), &SearchRecord::Candidate::ref);
            if (candidate == search.candidates.end() || !candidate->refusal)
                continue;
            const std::string& refusal = rules.reasons[candidate->refusal].name;
            answer.agents.push_back({player_.nameOf(id), refusal, {}, say::refusedIt(search.type, refusal)});
            break;
        }
    }
    answer.headline =
        users > 0 ? say::targetOf(thing(player_, object), {users, "agent"})
                  : say::nobodysTarget(thing(player_, object), answer.agents.empty() ? say::wantsSearches() : Fact());
}

std::string RecordedEvidence::whyAbsent(const std::string& id) const {
    const std::optional<Tick> first = player_.catalog().firstSeen(player_.catalog().names.find(id));
    if (!first)
        return {};
    return fmt::format("is not in the recording at tick {}: it {}", player_.now(),
                       *first > player_.now() ? fmt::format("appears at tick {}", *first)
                                              : fmt::format("was removed at tick {}", player_.removedAt(id)));
}

Blockage RecordedEvidence::blockage(AgentId id, StateId state, Ref target, bool /*withCauses*/) const {
    const AgentRecord& agent = player_.record(id);
    CauseCollector collector(player_, id);
    Blockage blockage;
    const FailureNote* failure = collector.failureBehindStatus();
    if (state) {
        const std::vector<QueueEntry> queue = player_.queue(id);
        const auto entry = std::ranges::find_if(
            queue, [&](const QueueEntry& each) { return each.state == state && each.target == target; });
        if (entry->verdict.waitsItsTurn())
            return blockage;
        failure = agent.endingOf(state, target);
        failure = failure && failure->reason == entry->verdict.reason ? failure : nullptr;
        blockage.why = failure ? collector.wordsOf(*failure) : collector.phraseOf(entry->verdict.reason);
        blockage.key = player_.rules.states[state].name;
        if (failure)
            collector.addFailure(*failure);
        else if (agent.idleSearch)
            collector.addSearches(*agent.idleSearch, 0);
    } else if (const Fact why = collector.explainStatus();
               failure || collector.isReasonGiven() || why.is(say::words) || agent.state.status == Status::Stuck ||
               (agent.state.reason && agent.state.reason != reason::noOrders && agent.state.reason != reason::stopped &&
                agent.state.reason != finishedReason)) {
        // An order or an ending is one agent's own, and does not describe a whole problem.
        blockage.why = why;
        blockage.key = agent.declared                                 ? agent.declared->text + '.'
                       : why.is(say::words) && !failure && agent.last ? agent.last->text
                                                                      : ".";
    }
    if (failure)
        blockage.key = failure->group ? player_.catalog().names[failure->group] : blockage.key + failure->text;
    blockage.causes = std::move(collector.causes);
    blockage.through = std::move(collector.through);
    return blockage;
}

bool RecordedEvidence::meansTaken(ReasonId why) const {
    // Where the game says who holds what, a word of its own needs no more proof than that.
    const Lack::Kind lack = lackOf(player_.rules, why).kind;
    const bool isOwnWord = why && why.index >= finishedReason.index;
    return lack == Lack::Kind::Turn ||
           (lack == Lack::Kind::Unknown && isOwnWord && player_.recording().has(LineKind::Claim));
}

Death RecordedEvidence::death(AgentId id) const {
    const Declared& death = *player_.record(id).declared;
    const Fact words = !death.text.empty()            ? say::words(death.text)
                       : death.reason == reason::dead ? Fact()
                                                      : CauseCollector(player_, id).phraseOf(death.reason);
    return {death.group
                ? player_.catalog().names[death.group]
                : fmt::format("{} {} {} {}", death.reason.index, player_.record(id).state.team.index,
                              death.killer ? int{player_.record(death.killer).state.type.index} : -1, death.text),
            death.killer ? say::atTheHandsOf({thing(player_, death.killer)}) : Fact(),
            words,
            death.killer,
            death.losesWork,
            player_.isThreat(id)};
}

} // namespace reeve::recording
