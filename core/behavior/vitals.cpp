#include "core/behavior/vitals.h"

#include "core/behavior/edits.h"
#include "core/behavior/queue.h"

namespace reeve {
namespace {

void setGauge(SimEditor& sim, AgentId agent, NeedId need, Gauge& gauge, Level level, Level rate) {
    gauge = {level, rate, sim.now()};
    sim.announce({.kind = EventKind::Gauge, .agent = agent, .need = need});
}

class Review {
public:
    Review(SimEditor& sim, AgentId agent)
        : sim_(sim), agent_(agent), body_(sim.editBody(agent)), mind_(sim.editMind(agent)), type_(sim.typeOf(agent)),
          now_(sim.now()) {}

    bool run() {
        if (body_.health.at(now_, type_.health) == 0)
            return false;
        mind_.reviewAt = never;
        mind_.activities = mind_.isRunning() ? mind_.stack.back().activities : 0;
        for (std::size_t i = 0; i < type_.needs.size(); ++i)
            reviewNeed(type_.needs[i], body_.needs[i]);
        for (const Call& call : calls_)
            followNeed(sim_, agent_, call.state, call.need, call.rank);
        reviewDanger();
        reviewHealth();
        reviewCategories();
        return true;
    }

private:
    /// The rank at which a state is queued, combined over all the needs that queue it.
    struct Call {
        StateId state;
        NeedId need;
        std::optional<Rank> rank;
    };

    void lookAgainAt(Tick tick) { mind_.reviewAt = std::min(mind_.reviewAt, tick); }

    /// The nearest lines on either side of a level. A level exactly at a line counts as below it.
    struct Lines {
        void add(Level line) {
            below = line < level ? std::max(below, line) : below;
            above = line >= level ? std::min(above, line) : above;
        }

        Level level = 0;
        Level below = -1;
        Level above = fullNeed;
    };

    /// Schedules a review for when the gauge crosses one of them.
    void watch(const Gauge& gauge, Lines lines) {
        if (gauge.rate < 0 && lines.below >= 0)
            lookAgainAt(gauge.reaches(lines.below));
        else if (gauge.rate > 0 && lines.above < fullNeed)
            lookAgainAt(gauge.reaches(lines.above + 1));
    }

    Level rateOf(const NeedDef& need) const {
        for (const NeedDef::During& during : need.during)
            if ((mind_.activities & during.activity) != 0)
                return during.rate;
        return need.rate;
    }

    void reviewNeed(NeedId id, Gauge& gauge) {
        const NeedDef& need = sim_.rules.needs[id];
        Level level = gauge.at(now_);
        if (level == 0 && need.accident) {
            sim_.announce({.kind = EventKind::Accident, .agent = agent_, .need = id});
            loseRetained(sim_, agent_);
            setGauge(sim_, agent_, id, gauge, level = fullNeed, rateOf(need));
        } else if (rateOf(need) != gauge.rate) {
            setGauge(sim_, agent_, id, gauge, level, rateOf(need));
        }
        Lines lines{level};
        lines.add(0);
        harm_ += level == 0 ? need.harm : 0;

        std::optional<Rank> rank;
        for (const NeedDef::Threshold& threshold : need.thresholds) {
            lines.add(threshold.level);
            if (level <= threshold.level)
                rank = threshold.rank;
        }
        if (need.queues) {
            const auto call = std::ranges::find(calls_, need.queues, &Call::state);
            if (call == calls_.end())
                calls_.push_back({need.queues, id, rank});
            else if (rank && (!call->rank || rank->priority > call->rank->priority))
                *call = {need.queues, id, rank};
        }
        if (need.low)
            reviewLow(id, *need.low, lines);
        watch(gauge, lines);
    }

    void reviewLow(NeedId id, const NeedDef::Low& low, Lines& lines) {
        const std::uint32_t bit = std::uint32_t{1} << id.index;
        const bool wasLow = (mind_.lowNeeds & bit) != 0;
        const bool isLow = lines.level < (wasLow ? low.ends : low.begins);
        lines.add((isLow ? low.ends : low.begins) - 1);
        if (isLow != wasLow) {
            mind_.lowNeeds ^= bit;
            if (isLow)
                record(sim_, {.what = Change::What::Low, .detail = id.index, .subject = agent_});
            sim_.announce({.kind = EventKind::Low, .agent = agent_, .need = id, .amount = isLow ? 1 : 0});
        }
    }

    void reviewDanger() {
        const Tile& tile = sim_.world()[body_.at];
        if (tile.dangerous()) {
            mind_.frightenedAt = body_.at;
            const int harm = (tile.airless ? sim_.rules.settings.airlessHarm : 0) + std::max(tile.threat - 1, 0);
            harm_ += std::int64_t{harm} * levelsPerPoint / sim_.clock.hour();
        }
        if (tile.dangerous() != mind_.endangered && !type_.fearless)
            mind_.scaredUntil = tile.dangerous() ? never : now_ + sim_.rules.settings.scaredFor;
        mind_.endangered = tile.dangerous();
        if (mind_.scaredUntil > now_)
            lookAgainAt(mind_.scaredUntil);
    }

    void reviewHealth() {
        const Level rate =
            harm_ > 0 ? -static_cast<Level>(std::min<std::int64_t>(harm_, type_.health)) : type_.recovery;
        if (rate != body_.health.rate)
            setGauge(sim_, agent_, healthGauge, body_.health, body_.health.at(now_, type_.health), rate);
        if (rate < 0)
            lookAgainAt(body_.health.reaches(0));
    }

    void reviewCategories() {
        CategorySet allowed = ~setOf(category::scared);
        if (mind_.schedule) {
            const Schedule& schedule = sim_.rules.schedules[mind_.schedule];
            allowed = schedule.allowedAt(sim_.clock.timeOfDay(now_));
            lookAgainAt(now_ + schedule.untilChange(sim_.clock, now_));
        }
        if (mind_.lowNeeds != 0)
            for (const NeedId id : type_.needs)
                if (const auto& low = sim_.rules.needs[id].low;
                    (mind_.lowNeeds >> id.index & 1) != 0 && (allowed & setOf(low->replaces)) != 0)
                    allowed = (allowed & ~setOf(low->replaces)) | setOf(low->with);
        if (mind_.scaredUntil > now_)
            allowed = setOf(category::scared) | setOf(category::any);
        if (std::exchange(mind_.allowed, allowed) != allowed)
            sim_.announce({.kind = EventKind::Allowed, .agent = agent_});
    }

    SimEditor& sim_;
    AgentId agent_;
    Body& body_;
    Mind& mind_;
    const TypeDef& type_;
    Tick now_;
    std::int64_t harm_ = 0;
    SmallVector<Call, 8> calls_;
};

} // namespace

bool review(SimEditor& sim, AgentId agent) {
    return Review(sim, agent).run();
}

void setLevel(SimEditor& sim, AgentId agent, NeedId need, std::int64_t level) {
    auto* gauge = const_cast<Gauge*>(sim.world().gaugeOf(agent, need, sim.rules));
    if (!gauge)
        return;
    const bool isHealth = need == healthGauge;
    const auto bounded =
        static_cast<Level>(std::clamp<std::int64_t>(level, 0, isHealth ? sim.typeOf(agent).health : fullNeed));
    // Nobody recovers from no health at all.
    setGauge(sim, agent, need, *gauge, bounded, isHealth && bounded == 0 ? 0 : gauge->rate);
    if (isHealth)
        sim.editBody(agent).hurt = sim.actor;
    sim.editMind(agent).reviewAt = sim.now();
    sim.alarms.set(agent, sim.now());
}

void freezeGauges(SimEditor& sim, AgentId agent) {
    Body& body = sim.editBody(agent);
    const TypeDef& type = sim.typeOf(agent);
    setGauge(sim, agent, healthGauge, body.health, body.health.at(sim.now(), type.health), 0);
    for (std::size_t i = 0; i < body.needs.size(); ++i)
        setGauge(sim, agent, type.needs[i], body.needs[i], body.needs[i].at(sim.now()), 0);
}

void loseRetained(SimEditor& sim, AgentId agent) {
    for (const GoodCount& each : std::exchange(sim.editBody(agent).retained, {}))
        book(sim, each.good, -each.count, agent);
}

} // namespace reeve
