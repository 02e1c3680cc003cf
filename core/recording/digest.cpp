#include "core/recording/digest.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace reeve::recording {
namespace {

using Span = Digest::Span;
using Mark = Digest::Mark;
using Knot = Digest::Knot;

// Subjects of the series that belong to no agent or object.
constexpr Name idleCount{Name::none - 1};
constexpr Name losingCount{Name::none - 2};

/// With more stretches of output than this, they are joined in pairs.
constexpr std::size_t mostStretches = 512;

std::size_t stretchOf(Tick tick, Tick every) {
    return static_cast<std::size_t>(std::max(0, tick - 1) / every);
}

std::vector<double> inPairs(const std::vector<double>& amounts) {
    std::vector<double> joined((amounts.size() + 1) / 2);
    for (std::size_t i = 0; i < amounts.size(); ++i)
        joined[i / 2] += amounts[i];
    return joined;
}

std::uint64_t keyOf(Name subject, Name name) {
    return std::uint64_t{subject.index} << 32 | name.index;
}

bool losesWork(const Spell& spell, const Catalog& catalog) {
    return isProblem(badgeFor(nameOf(spell.standing), catalog.names[spell.reason]));
}

bool changesStatus(LineKind kind) {
    return (kind >= LineKind::Start && kind <= LineKind::Death) || kind == LineKind::Queue || kind == LineKind::Remove;
}

bool concernsStock(const Line& line) {
    return line.object &&
           (line.kind == LineKind::Object || line.kind == LineKind::Stock || line.kind == LineKind::Remove);
}

bool same(const Span& a, const Span& b) {
    return a.standing == b.standing && a.name == b.name;
}

/// Of the spans that begin within one grain of each other, the longest stands for all. The last one stays as it is.
std::vector<Span> merged(std::span<const Span> spans, Tick grain) {
    std::vector<Span> kept;
    for (std::size_t at = 0; at < spans.size();) {
        const auto length = [&](std::size_t i) {
            return i + 1 < spans.size() ? spans[i + 1].from - spans[i].from : never;
        };
        Span longest = spans[at];
        Tick best = length(at);
        const Tick from = longest.from;
        for (++at; best < grain && at < spans.size() && spans[at].from - from < grain && length(at) < grain; ++at)
            if (length(at) > best)
                std::tie(longest, best) = std::pair(spans[at], length(at));
        longest.from = from;
        if (kept.empty() || !same(kept.back(), longest))
            kept.push_back(longest);
    }
    return kept;
}

/// The gravest in each grain.
std::vector<Mark> merged(std::span<const Mark> marks, Tick grain) {
    std::vector<Mark> kept;
    for (const Mark& mark : marks)
        if (kept.empty() || kept.back().tick / grain != mark.tick / grain)
            kept.push_back(mark);
        else if (mark.kind > kept.back().kind)
            kept.back() = mark;
    return kept;
}

/// The lowest, the highest and the last in each grain.
template <class Point, class Level>
std::vector<Point> extremes(const std::vector<Point>& points, Tick grain, Level Point::*level) {
    std::vector<Point> kept;
    for (auto first = points.begin(); first != points.end();) {
        const auto last = std::find_if(first, points.end(),
                                       [&](const Point& point) { return point.tick / grain != first->tick / grain; });
        const auto [low, high] = std::ranges::minmax_element(first, last, {}, level);
        for (; first != last; ++first)
            if (first == low || first == high || first + 1 == last || first == points.begin())
                kept.push_back(*first);
    }
    return kept;
}

/// Those from the last one at or before `from` up to `to`.
template <class Item>
std::span<const Item> around(const std::vector<Item>& items, Tick Item::*tick, Tick from, Tick to) {
    const auto first = std::ranges::upper_bound(items, from, {}, tick);
    const auto begin = first == items.begin() ? first : first - 1;
    return {begin, std::max(begin, std::ranges::upper_bound(items, to, {}, tick))};
}

std::vector<TimelineMark> shown(const std::vector<Mark>& marks, const TimelineQuery& query, const Catalog& catalog) {
    std::vector<TimelineMark> result;
    const auto first = std::ranges::lower_bound(marks, query.from, {}, &Mark::tick);
    const auto last = std::max(first, std::ranges::upper_bound(marks, query.to, {}, &Mark::tick));
    for (const Mark& mark : merged(std::span(first, last), std::max(1, query.grain))) {
        using enum TimelineMark::Kind;
        const std::string what = mark.kind == Failure    ? "Fails"
                                 : mark.kind == Accident ? "Accident"
                                 : mark.kind == Death    ? "Dies"
                                                         : "Order";
        const std::string& name = catalog.names[mark.name];
        result.push_back({mark.tick, mark.kind, name.empty() ? what : what + ": " + spoken(name)});
    }
    return result;
}

std::vector<SeriesPoint> traced(std::span<const Knot> knots, Tick from, Tick to, bool stepped) {
    std::vector<SeriesPoint> points;
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const Gauge gauge{{}, knots[i].tick, knots[i].level, knots[i].rate, knots[i].most};
        const bool last = i + 1 == knots.size();
        const Tick begin = std::max(from, gauge.since);
        const Tick end = last ? to : knots[i + 1].tick - 1;
        points.push_back({begin, gauge.at(begin)});
        if (gauge.rate != 0) {
            const double knee = gauge.since + std::ceil(((gauge.rate < 0 ? 0 : gauge.most) - gauge.level) / gauge.rate);
            if (knee > begin && knee < end)
                points.push_back({static_cast<Tick>(knee), gauge.at(static_cast<Tick>(knee))});
        }
        if (end > begin && (last || !stepped))
            points.push_back({end, gauge.at(end)});
    }
    return points;
}

} // namespace

void findTroubles(Name name, const AgentRecord& agent, Tick now, const Catalog& catalog,
                  FunctionRef<void(const Trouble&)> found) {
    const Tick patience = catalog.minute();
    const Spell& spell = agent.spell;
    if (spell.standing == Standing::Stuck)
        found({Trouble::Kind::Stuck, spell.since, spell.reasonSince, name, spell.reason, agent.state()});
    if (agent.queue)
        for (const Queued& entry : *agent.queue)
            if (entry.failed && now - entry.blockedSince >= patience)
                found({Trouble::Kind::Blocked, entry.blockedSince, entry.blockedSince + patience, name, entry.verdict,
                       entry.state, entry.target});
    if (spell.standing != Standing::Idle || !spell.reason || (agent.queue && catalog.header.explicitStatus))
        return;
    // Each retry ends such a spell, so those with one reason are added up.
    Tick lost = now - spell.reasonSince;
    for (const AgentRecord::Lost& earlier : agent.lost)
        lost += earlier.standing == Standing::Idle && earlier.reason == spell.reason ? earlier.ticks : 0;
    if (lost < patience || !losesWork(spell, catalog))
        return;
    const FailureNote* failure = agent.endingOf(agent.state());
    found({Trouble::Kind::Blocked, failure && failure->reason == spell.reason ? failure->firstTry : spell.reasonSince,
           std::max(spell.reasonSince, now - (lost - patience)), name, spell.reason, agent.state()});
}

void Digest::addTrouble(const Trouble& trouble) {
    if (std::ssize(troubles_) < limits::agents && troubled_.emplace(trouble.agent, trouble.kind, trouble.reason).second)
        troubles_.push_back(trouble);
}

void Digest::addSpan(AgentLane& lane, const Span& span) {
    std::vector<Span>& spans = lane.spans;
    spans_.used -= spans.size();
    if (!spans.empty() && spans.back().from == span.from)
        spans.pop_back();
    if (spans.empty() || !same(spans.back(), span))
        spans.push_back(span);
    spans_.used += spans.size();
}

void Digest::addMark(std::vector<Mark>& marks, const Mark& mark) {
    marks.push_back(mark);
    ++marks_.used;
}

void Digest::addKnot(Name subject, Name name, const Knot& knot) {
    std::vector<Knot>& knots = levels_[keyOf(subject, name)];
    knots_.used -= knots.size();
    if (!knots.empty() && knots.back().tick == knot.tick)
        knots.pop_back();
    if (knots.empty() || knot.rate != 0 || knots.back().rate != 0 || knots.back().level != knot.level)
        knots.push_back(knot);
    knots_.used += knots.size();
}

void Digest::countIdle(const Spell& spell, int sign, const Catalog& catalog) {
    if (spell.standing != Standing::Idle && spell.standing != Standing::Stuck)
        return;
    idle_ += sign;
    losing_ += losesWork(spell, catalog) ? sign : 0;
}

void Digest::before(const Line& line, const Moment& moment, const Catalog& catalog) {
    if (concernsStock(line)) {
        const ObjectRecord* object = moment.object(line.object, catalog);
        static const ObjectRecord none;
        objectBefore_ = object ? *object : none;
    }
    if (!line.agent || !changesStatus(line.kind))
        return;
    const AgentRecord* agent = moment.agent(line.agent, catalog);
    spellBefore_ = agent ? agent->spell : Spell();
    if (agent)
        findTroubles(line.agent, *agent, line.tick, catalog, [this](const Trouble& trouble) { addTrouble(trouble); });
}

void Digest::noteStock(const Line& line, const Moment& moment, const Catalog& catalog) {
    static const ObjectRecord gone;
    const ObjectRecord* found = moment.object(line.object, catalog);
    const ObjectRecord& object = found ? *found : gone;
    const auto note = [&](Name good) {
        const auto was = static_cast<float>(countOf(objectBefore_.stock, good));
        const auto is = static_cast<float>(countOf(object.stock, good));
        const bool tracked = levels_.contains(keyOf(line.object, good));
        // Most of a map's objects never change, and need no series.
        if (!tracked && objectBefore_.present && was != is)
            addKnot(line.object, good, {objectBefore_.since, was});
        if (tracked || (objectBefore_.present && was != is))
            addKnot(line.object, good, {line.tick, is});
        addKnot({}, good, {line.tick, static_cast<float>(countOf(moment.stored, good))});
    };
    for (const Count& count : object.stock)
        note(count.name);
    if (line.kind != LineKind::Stock)
        for (const Count& count : objectBefore_.stock)
            note(count.name);
}

void Digest::noteOutput(const Line& line, const Catalog& catalog) {
    for (outputEvery_ = std::max(outputEvery_, catalog.minute()); stretchOf(line.tick, outputEvery_) >= mostStretches;
         outputEvery_ *= 2)
        for (auto& [good, amounts] : output_)
            amounts = inPairs(amounts);
    std::vector<double>& amounts = output_[line.good];
    amounts.resize(stretchOf(line.tick, outputEvery_) + 1);
    amounts.back() += line.amount;
}

void Digest::addOutput(const Moment& moment, Tick now, const Catalog& catalog, Report& report) const {
    int joins = 0;
    for (report.outputEvery = std::max(outputEvery_, catalog.minute());
         stretchOf(now, report.outputEvery) >= mostStretches; ++joins)
        report.outputEvery *= 2;
    for (const auto& [good, total] : moment.made) {
        std::vector<double> amounts = output_.contains(good) ? output_.at(good) : std::vector<double>();
        for (int i = 0; i < joins; ++i)
            amounts = inPairs(amounts);
        // The last stretch ends at the cursor.
        amounts.resize(stretchOf(now, report.outputEvery));
        amounts.push_back(total - std::accumulate(amounts.begin(), amounts.end(), 0.0));
        for (const double amount : amounts)
            report.output[catalog.names[good]].push_back(std::llround(std::clamp(amount, 0.0, 1e15)));
    }
}

void Digest::after(const Line& line, const Moment& moment, const Catalog& catalog) {
    using Kind = TimelineMark::Kind;
    if (concernsStock(line))
        noteStock(line, moment, catalog);
    if (line.kind == LineKind::Output)
        noteOutput(line, catalog);
    if (line.kind == LineKind::Order)
        addMark(orders_, {line.tick, {}, Kind::Order});
    const AgentRecord* agent = moment.agent(line.agent, catalog);
    if (line.kind == LineKind::Need) {
        const Gauge& gauge = *agent->gauge(line.need);
        addKnot(line.agent, line.need,
                {line.tick, static_cast<float>(gauge.level), static_cast<float>(gauge.rate),
                 static_cast<float>(gauge.most)});
    }
    if (line.agent && changesStatus(line.kind)) {
        lanes_.resize(catalog.agents.names().size());
        AgentLane& lane = lanes_[*catalog.agents.find(line.agent)];
        const Spell spell = agent ? agent->spell : Spell();
        addSpan(lane,
                {line.tick,
                 spell.standing == Standing::Busy ? (agent->running ? agent->running : agent->state()) : spell.reason,
                 spell.standing});
        if (spell.standing != spellBefore_.standing || spell.reason != spellBefore_.reason) {
            countIdle(spellBefore_, -1, catalog);
            countIdle(spell, 1, catalog);
            addKnot(idleCount, {}, {line.tick, static_cast<float>(idle_)});
            addKnot(losingCount, {}, {line.tick, static_cast<float>(losing_)});
        }
        // A retry that fails again is no news.
        if (line.kind == LineKind::End && line.result == Outcome::Fail) {
            if (const FailureNote* failure = agent->endingOf(agent->ended);
                failure->tries == 1 || spell.standing != Standing::Idle || spell.since == line.tick)
                addMark(lane.marks, {line.tick, failure->reason, Kind::Failure});
        } else if (line.kind == LineKind::Accident) {
            addMark(lane.marks, {line.tick, line.need, Kind::Accident});
            addTrouble({Trouble::Kind::Accident, line.tick, line.tick, line.agent, line.need});
        } else if (line.kind == LineKind::Death) {
            addMark(lane.marks, {line.tick, {}, Kind::Death});
            addTrouble({Trouble::Kind::Death, line.tick, line.tick, line.agent, line.reason});
        }
    }
    thin();
}

void Digest::thin() {
    const auto keepWithin = [](Budget& budget, const auto& merge) {
        if (budget.used <= budget.limit)
            return;
        // Halving leaves room, so this happens seldom. Very many short lists cannot shrink, and raise the limit
        // instead.
        for (int round = 0; round < 16 && budget.used > budget.limit / 2 && budget.grain < limits::ticks / 4; ++round) {
            budget.grain *= 2;
            budget.used = 0;
            merge(
                [&](auto& list, auto&& shorter) {
                    list = std::forward<decltype(shorter)>(shorter);
                    budget.used += list.size();
                },
                budget.grain);
        }
        budget.limit = std::max(budget.limit, 2 * budget.used);
    };
    keepWithin(spans_, [this](const auto& replace, Tick grain) {
        for (AgentLane& lane : lanes_)
            replace(lane.spans, merged(lane.spans, grain));
    });
    keepWithin(marks_, [this](const auto& replace, Tick grain) {
        for (AgentLane& lane : lanes_)
            replace(lane.marks, merged(lane.marks, grain));
        replace(orders_, merged(orders_, grain));
    });
    keepWithin(knots_, [this](const auto& replace, Tick grain) {
        for (auto& [key, knots] : levels_)
            replace(knots, extremes(knots, grain, &Knot::level));
    });
}

Timeline Digest::timeline(const TimelineQuery& query, Tick last, const Catalog& catalog) const {
    const std::vector<Name>& agents = catalog.agents.names();
    Timeline timeline{static_cast<int>(agents.size()), {}, shown(orders_, query, catalog)};
    const Tick to = std::min(query.to, last);
    for (int at = std::max(0, query.firstLane); at < timeline.laneCount && at - query.firstLane < query.lanes; ++at) {
        const auto index = static_cast<std::size_t>(at);
        Lane& lane = timeline.lanes.emplace_back(Lane{catalog.names[agents[index]]});
        if (index >= lanes_.size() || query.from > to)
            continue;
        const std::vector<Span> spans = merged(around(lanes_[index].spans, &Span::from, query.from, to), query.grain);
        for (std::size_t i = 0; i < spans.size(); ++i)
            if (spans[i].standing != Standing::Unknown)
                lane.spans.push_back({std::max(query.from, spans[i].from),
                                      i + 1 < spans.size() ? spans[i + 1].from : to + 1,
                                      std::string(nameOf(spans[i].standing)), catalog.names[spans[i].name]});
        lane.marks = shown(lanes_[index].marks, query, catalog);
    }
    return timeline;
}

std::vector<SeriesPoint> Digest::series(const SeriesKey& key, Tick from, Tick to, int points, const Moment& end,
                                        const Catalog& catalog) const {
    using enum SeriesKey::Kind;
    const Name named = catalog.names.find(key.subject);
    const Name subject = key.kind != IdleCount ? named : key.name == "lost" ? losingCount : idleCount;
    const Name name = key.kind == IdleCount ? Name() : catalog.names.find(key.kind == Health ? "health" : key.name);
    if (from > to || (key.kind != IdleCount && (!name || (!named && !key.subject.empty()))))
        return {};
    const auto found = levels_.find(keyOf(subject, name));
    if (found == levels_.end()) {
        const ObjectRecord* object = key.kind == Stock ? end.object(subject, catalog) : nullptr;
        if (object && object->since <= to)
            return {{std::max(from, object->since), countOf(object->stock, name)}, {to, countOf(object->stock, name)}};
        return key.kind == IdleCount ? std::vector<SeriesPoint>{{from, 0}, {to, 0}} : std::vector<SeriesPoint>();
    }
    const bool counts = key.kind == Stock || key.kind == IdleCount;
    std::vector<SeriesPoint> all = traced(around(found->second, &Knot::tick, from, to), from, to, counts);
    if (counts && (all.empty() || all.front().tick > from))
        all.insert(all.begin(), {from, 0});
    return std::ssize(all) <= points ? all
                                     : extremes(all, (to - from) / std::max(1, points / 3) + 1, &SeriesPoint::value);
}

} // namespace reeve::recording
