#include "tests/audit/auditor.h"

#include "core/wording/causes.h"
#include "core/wording/colony.h"
#include "core/wording/obstacles.h"
#include "core/wording/rule_causes.h"

#include <fmt/format.h>

namespace reeve::test {
namespace {

const Checks& allChecks() {
    static const Checks checks = [] {
        Checks all;
        for (Checks some : {statusChecks(), deathAndUsageChecks(), searchChecks(), failureChecks(), changeChecks(),
                            deedChecks(), setupChecks(), supplyChecks(), graphChecks(), needChecks(),
                            ruleRefusalChecks(), taskChecks(), trafficChecks(), colonyCauseChecks()})
            all.merge(some);
        // These join facts or name things, and assert nothing of their own. What an order led to, and what a schedule
        // is to blame for, is tried by running without it.
        for (const Pattern* kind : std::initializer_list<const Pattern*>{&say::thing,
                                                                         &say::place,
                                                                         &say::name,
                                                                         &say::words,
                                                                         &say::inThePast,
                                                                         &say::sentences,
                                                                         &say::asSentence,
                                                                         &say::spoilage,
                                                                         &say::anyOf,
                                                                         &say::fewOf,
                                                                         &say::amount,
                                                                         &say::task,
                                                                         &say::agentsDo,
                                                                         &say::someGoods,
                                                                         &say::nothing,
                                                                         &say::anOrder,
                                                                         &say::itsTarget,
                                                                         &say::step,
                                                                         &say::aStep,
                                                                         &say::lastTask,
                                                                         &say::theBuilding,
                                                                         &say::beyondThat,
                                                                         &say::apartFromThat,
                                                                         &say::evenThen,
                                                                         &say::sameBefore,
                                                                         &say::notLookedFor,
                                                                         &say::notAssigned,
                                                                         &say::comesFrom,
                                                                         &say::growsAt,
                                                                         &say::becomesOne,
                                                                         &say::mustBeSupplied,
                                                                         &say::takesFrom,
                                                                         &say::noTaker,
                                                                         &say::heldUpAs,
                                                                         &say::beingStuck,
                                                                         &say::gettingNowhere,
                                                                         &say::onOtherTask,
                                                                         &say::notAllowedTo,
                                                                         &say::forEachWorker,
                                                                         &say::emptyForNow,
                                                                         &say::offShiftThen,
                                                                         &say::cannotBePaused,
                                                                         &say::waitsForRise,
                                                                         &say::ranksFirst,
                                                                         &say::withPriority,
                                                                         &say::risesToPriority,
                                                                         &say::freeButCutOff,
                                                                         &say::atTimesBy,
                                                                         &say::frightened,
                                                                         &say::endedTheJob,
                                                                         &say::withNoJob,
                                                                         &say::leftItOutside,
                                                                         &say::leftThemOutside,
                                                                         &say::makesDangerous,
                                                                         &say::madeDangerous,
                                                                         &say::madeLastDangerous,
                                                                         &say::madeOneDangerous,
                                                                         &say::cutOnlySafeRoute,
                                                                         &say::cutOnlyRoute,
                                                                         &say::cutLastRoute,
                                                                         &say::closedOneWay,
                                                                         &say::closedWayOut,
                                                                         &say::noRouteBack})
            all[kind] = nullptr;
        all[&say::butWhy] = [](Assertion& a) {
            a.agent = {};
            return true;
        };
        return all;
    }();
    return checks;
}

/// The kinds of fact that their own file keeps to itself, each with the reason or the kind of problem that it tells of.
bool isPrivate(const Fact& fact) {
    return std::ranges::any_of(std::array{"<goes> round", "<keeps>", "<leaves>", "there <is> no", "the goods <are>",
                                          "none <is>", "with nothing done"},
                               [&](std::string_view start) { return fact.kind->text.starts_with(start); });
}

} // namespace

Auditor::Auditor(const Value& scenario, Tick last)
    : file_(scenario), scenario_(loaded(scenario)), run_(scenario_, last + 1) {}

void Auditor::require(bool holds, const std::string& what) {
    if (!holds)
        lies.push_back(asked_ + ": " + what);
}

void Auditor::check(const Assertion& said, const Fact& whole) {
    Assertion assertion = said;
    const Fact fact = assertion.fact;
    if (!fact)
        return;
    const auto found = allChecks().find(fact.kind);
    if (found == allChecks().end())
        return require(isPrivate(fact), fmt::format("no check knows \"{}\"", fact.kind->text));
    if (found->second) {
        ++checked[fact.kind];
        if (!found->second(assertion))
            return require(false, fmt::format("\"{}\" is false in: {}", fact.kind->text,
                                              sentence(whole, {scenario_->clock, assertion.tick})));
    }
    for (const Detail& detail : assertion.isLeaf ? std::span<const Detail>() : *fact.details) {
        if (const Fact* inner = std::get_if<Fact>(&detail.value))
            check(assertion.about(*inner), whole);
        else if (const Facts* list = std::get_if<Facts>(&detail.value))
            for (const Fact& each : *list)
                check(assertion.about(each), whole);
    }
}

void Auditor::checkCauses(const std::vector<Cause>& causes, const Assertion& context) {
    std::vector<Tick> effects;
    // What led to an accident is told as things stood just before it.
    const bool isAccident = !run_.heard(EventKind::Accident, context.tick, context.tick).empty();
    bool isBefore = false;
    for (const Cause& cause : causes) {
        const std::string text = sentence(cause.whole(), {scenario_->clock, context.tick});
        require(cause.depth <= std::ssize(effects), "a depth is skipped at: " + text);
        effects.resize(std::min<std::size_t>(effects.size(), cause.depth));
        require(cause.tick <= (effects.empty() ? context.tick + 1 : effects.back()), "later than its effect: " + text);
        effects.push_back(cause.tick);
        Assertion about = context.about(cause.whole());
        if (cause.depth == 0)
            isBefore = isAccident && !cause.need.empty() && cause.tick == context.tick;
        about.tick -= isBefore && cause.depth > 0 ? 1 : 0;
        about.agent = {};
        about.where = cause.where;
        check(about, about.fact);
        if (cause.kind == Cause::Kind::Rule)
            tryWithoutRule(cause, context.tick);
    }
}

void Auditor::audit(const Answer& answer, const Question& question) {
    asked_ = fmt::format("why {}{} {} at {}", question.agent, question.object, question.state, answer.tick);
    Assertion now{run_, {}, answer.tick};
    for (const Usage& usage : answer.agents) {
        now.agent = run_.find({usage.agent}, answer.tick).agent();
        check(now.about(usage.why), usage.why);
    }
    now.agent = run_.find({answer.agent}, answer.tick).agent();
    check(now.about(answer.headline), answer.headline);
    if (!now.agent)
        return;
    const Mind& mind = now.mind(now.agent);
    require(answer.status == nameOf(mind.status) && answer.since == mind.since, "the status is not the run's");
    // The causes of a death are as things stood just before.
    now.tick = mind.status == Status::Dead ? std::max(0, mind.since - 1) : now.tick;
    // One state may be in the queue for several buildings.
    const bool hasFailed = std::ranges::any_of(mind.queue, [&](const Entry& entry) {
        return entry.serial != mind.running && !entry.failures.empty() &&
               run_.rules().states[entry.state].name == answer.state;
    });
    for (const QueueVerdict& entry : answer.queue) {
        Assertion row = now.about(entry.why);
        row.state = run_.rules().states.find(entry.state);
        row.target = run_.find({entry.target}, answer.tick);
        check(row, entry.why);
        require(!(answer.status == "idle" && entry.verdict == "running" && entry.state == answer.state &&
                  answer.blocked && question.state.empty() && !hasFailed),
                "the queue says that it runs, and the headline that it is blocked");
    }
    for (const Fact& remark : answer.nearly)
        check(now.about(remark), remark);
    for (const Blocker& blocker : answer.also)
        check(now.about(blocker.what), blocker.what);
    checkCauses(answer.causes, now);
    require(!answer.blocked || !answer.causes.empty(), "it has no cause: " + answer.text(answer.headline));
    tryWithoutOrders(answer, question);
    for (const Fix& fix : answer.fixes)
        tryFix(answer, fix);
    tryNoFix(answer);
}

void Auditor::audit(const Report& report) {
    asked_ = fmt::format("report up to {}", report.ticks);
    std::int64_t possible = 0;
    for (Tick tick = 0; tick < report.ticks; ++tick)
        possible += std::ssize(run_.at(tick).minds);
    std::set<std::string> texts;
    for (std::size_t index = 0; index < report.problems.size(); ++index) {
        const Problem& problem = report.problems[index];
        const std::string text = sentence(problem.what, report.voice());
        possible -= problem.lost;
        require(texts.insert(text).second, "told twice: " + text);
        require(problem.causedBy.value_or(0) < index || !problem.causedBy, "listed before its root: " + text);
        require(problem.causedBy || !problem.causes.empty(), "it has no cause: " + text);
        require(problem.tick <= problem.seenAt && problem.seenAt <= report.ticks,
                "it is seen outside its time: " + text);
        // Those of a death or an accident are as things stood just before.
        const bool isSudden = problem.kind == "death" || problem.kind == "accident";
        checkCauses(problem.causes, {run_, {}, std::max(0, *problem.seenAt - (isSudden ? 1 : 0))});
    }
    require(possible >= 0, "more time is lost than there was");
    require(report.lostInShortWaits() >= 0, "the problems lose more than the tables");
    for (const auto& [agent, table] : report.lost.byAgent) {
        std::int64_t sum = 0;
        for (const auto& [cause, ticks] : table)
            sum += ticks;
        require(sum <= report.ticks, agent + " is charged twice");
    }
}

} // namespace reeve::test
