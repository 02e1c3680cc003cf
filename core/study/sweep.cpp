#include "core/study/sweep.h"

#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/base/parallel.h"
#include "core/base/reasons.h"
#include "core/base/text.h"
#include "core/edit/json_edit.h"
#include "core/explain/sim_run.h"
#include "core/files/files.h"
#include "core/flow/head_count.h"
#include "core/planning/brain.h"
#include "core/problems/summary.h"
#include "core/scenario/plans.h"

#include <fmt/format.h>

#include <mutex>

namespace reeve {
namespace {

/// Of a long list only so many values are tried beforehand, the first and the last among them.
constexpr std::size_t mostValuesTried = 32;

std::map<std::string, std::string> measuresOf(const Summary& summary, const BrainState* brain) {
    std::map<std::string, std::string> measures{{"ticks", std::to_string(summary.ticks)},
                                                {"accidents", std::to_string(summary.accidents)},
                                                {"deaths", std::to_string(summary.deaths)}};
    for (const auto& [group, counts] : {std::pair{"output", &summary.output},
                                        {"busy", &summary.busy},
                                        {"idle", &summary.idle},
                                        {"stuck", &summary.stuck}}) {
        std::int64_t total = 0;
        for (const auto& [name, count] : *counts) {
            measures[fmt::format("{}.{}", group, name)] = std::to_string(count);
            total += count;
        }
        measures[group] = std::to_string(total);
    }
    for (const auto& [need, level] : summary.lowest)
        measures["lowest." + need] = toJson(level);
    for (std::size_t goal = 0; brain && goal < brain->goals.size(); ++goal)
        if (const Tick metAt = brain->goals[goal].metAt; metAt != never)
            measures[fmt::format("met_at.{}", goal)] = std::to_string(metAt);
    return measures;
}

} // namespace

Result<Sweep> Sweep::plan(std::string text, const std::filesystem::path& path, std::vector<SweepAxis> axes,
                          const std::string& asked) {
    Sweep sweep;
    sweep.loading_.files = std::make_shared<FileCache>();
    const Result<ScenarioPtr> base = loadScenarioText(text, path, sweep.loading_);
    if (!base)
        return tl::unexpected(base.error());
    const std::string until = asked.empty() ? std::to_string((*base)->clock.dayLength()) : asked;
    if (!(*base)->clock.parse(until))
        return errorIn({}, fmt::format(R"({} is not a tick or a time in the run; write 900, 14:30 or "2 14:30")",
                                       inQuotes(until)));
    sweep.path_ = path;
    sweep.root_ = parseJson(std::move(text)).value();
    // Expectations play no part, and may name an agent that a run leaves out.
    sweep.root_.erase("expect");
    sweep.base_ = *base;
    sweep.axes_ = std::move(axes);
    sweep.until_ = until;
    sweep.addMeasures(**base);

    Diagnostics mistakes;
    Value whatRuns = sweep.root_;
    removeAt(whatRuns, {"map", "ground"});
    std::string identity = toJson(whatRuns) + toJson((*base)->rules.written) + until;
    for (const SweepAxis& axis : sweep.axes_) {
        if (std::ranges::count(sweep.axes_, axis.path, &SweepAxis::path) > 1)
            return errorIn(axis.path, "this is varied twice");
        if (axis.values.empty() || axis.values.size() > mostSweepRuns / sweep.runCount_)
            return errorIn({}, fmt::format("a sweep has from 1 run to the limit of {}", mostSweepRuns));
        sweep.runCount_ *= axis.values.size();
        identity += axis.path + toJson(axis.values);
        const std::size_t tries = std::min(axis.values.size(), axis.path == "seed" ? 2 : mostValuesTried);
        for (std::size_t tried = 0; tried < tries; ++tried) {
            const Value& value = axis.values[tried * (axis.values.size() - 1) / std::max<std::size_t>(tries - 1, 1)];
            Value varied = sweep.root_;
            const auto loaded = sweep.load(sweep.set(varied, axis.path, value).map([&] { return varied; }));
            if (!loaded) {
                mistakes.push_back({axis.path + '=' + sweepValueText(value), 0, 0, loaded.error()});
                break;
            }
            sweep.addMeasures(**loaded);
        }
    }
    if (!mistakes.empty())
        return tl::unexpected(std::move(mistakes));
    Hasher hasher;
    for (const unsigned char byte : identity)
        hasher.add(byte);
    sweep.signature_ = fmt::format("{}/{}", formatHash(hasher.finish()), sweep.runCount_);
    return sweep;
}

namespace {

// A table that was begun without these reasons must keep its columns, so they get theirs only where they can occur.
bool isOfColonyRules(ReasonId id) {
    using namespace reason;
    return std::ranges::count(
               std::array{keptBack, orderMet, notAccepted, ruledOut, owned, locked, taskTaken, jammed, gridlock}, id) >
           0;
}

bool hasColonyRules(const Scenario& scenario) {
    const Rules& rules = scenario.rules;
    const auto setsThem = [](const Value& record) {
        return record.has("store") || record.has("owner") || record.has("locked");
    };
    return rules.works.size() > 0 || rules.hasStores || rules.settings.bodiesBlock ||
           std::ranges::any_of(rules.types,
                               [](const TypeDef& type) {
                                   return type.locked || type.hasStandingOrder() || (type.job && type.job->condition);
                               }) ||
           std::ranges::any_of(rules.nodes, [](const Node& node) { return node.written.has("if"); }) ||
           std::ranges::any_of(
               scenario.objects,
               [](const ObjectSpec& spec) { return !spec.owner.empty() || spec.locked || !spec.store.empty(); }) ||
           std::ranges::any_of(scenario.orders, [&](const Order& order) {
               return setsThem(order.written) || setsThem(order.written["object"]);
           });
}

} // namespace

void Sweep::addMeasures(const Scenario& scenario) {
    const auto add = [&](const std::string& name) {
        if (std::ranges::count(measures_, name) == 0)
            measures_.push_back(name);
    };
    add("ticks");
    for (const GoodDef& good : scenario.rules.goods)
        add("output." + good.name);
    for (std::size_t goal = 0; scenario.goals && goal < scenario.goals->size(); ++goal)
        add(fmt::format("met_at.{}", goal));
    for (const char* name : {"deaths", "accidents", "lowest.health"})
        add(name);
    for (const NeedDef& need : scenario.rules.needs)
        add("lowest." + need.name);
    for (const char* name : {"busy", "stuck", "idle"})
        add(name);
    for (const ReasonDef& cause : scenario.rules.reasons)
        if (const ReasonId id = scenario.rules.reasons.idOf(cause);
            id != reason::dead && id != reason::looping && (hasColonyRules(scenario) || !isOfColonyRules(id)))
            add("idle." + cause.name);
}

std::vector<std::size_t> Sweep::choicesOf(std::size_t run) const {
    std::vector<std::size_t> choices(axes_.size());
    for (std::size_t axis = axes_.size(); axis-- > 0; run /= axes_[axis].values.size())
        choices[axis] = run % axes_[axis].values.size();
    return choices;
}

std::string Sweep::describe(std::size_t run) const {
    const std::vector<std::size_t> choices = choicesOf(run);
    std::string text;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        text += fmt::format("{}{}={}", axis > 0 ? ", " : "", axes_[axis].path,
                            sweepValueText(axes_[axis].values[choices[axis]]));
    return text;
}

tl::expected<Value, std::string> Sweep::applyTo(Value scenario, std::size_t run) const {
    const std::vector<std::size_t> choices = choicesOf(run);
    for (const bool counts : {false, true})
        for (std::size_t axis = 0; axis < axes_.size(); ++axis)
            if (setsCount(axes_[axis].path) == counts)
                if (const auto done = set(scenario, axes_[axis].path, axes_[axis].values[choices[axis]]); !done)
                    return tl::unexpected(done.error());
    return scenario;
}

tl::expected<void, std::string> Sweep::set(Value& scenario, const std::string& path, const Value& value) const {
    const std::string name = path.substr(0, path.rfind('.'));
    const TypeId type = base_->rules.types.find(name);
    const bool isAgent = std::ranges::count(base_->agents, name, &AgentSpec::id) > 0;
    if (!setsCount(path) || isAgent ||
        ((!type || base_->rules.types[type].isAgent) && objectsNamed(*base_, name).empty()))
        return vary(scenario, base_->rules, path, value);
    constexpr int mostObjects = 10'000;
    if (value.number(-1) != value.integer() || value.integer() < 0 || value.integer() > mostObjects)
        return tl::unexpected(fmt::format("a count is a whole number from 0 to {}", mostObjects));
    // The Building Agent places the copies, and for that it needs the scenario as it is so far.
    return load(scenario).and_then(
        [&](const ScenarioPtr& loaded) { return setObjectCount(scenario, loaded, name, value.integer()); });
}

tl::expected<ScenarioPtr, std::string> Sweep::load(const tl::expected<Value, std::string>& varied) const {
    if (!varied)
        return tl::unexpected(varied.error());
    Result<ScenarioPtr> loaded = loadScenarioText(toJson(*varied), path_, loading_);
    if (!loaded)
        return tl::unexpected(loaded.error().front().message);
    if (!(*loaded)->clock.parse(until_))
        return tl::unexpected(fmt::format("the run would begin after its end, {}", until_));
    return *loaded;
}

CsvRow Sweep::header() const {
    CsvRow names{"run"};
    std::ranges::transform(axes_, std::back_inserter(names), &SweepAxis::path);
    names.insert(names.end(), measures_.begin(), measures_.end());
    names.insert(names.end(), {"hash", "error", "sweep"});
    return names;
}

std::optional<CsvRow> Sweep::run(std::size_t run, Progress& progress) const {
    CsvRow row{std::to_string(run + 1)};
    const std::vector<std::size_t> choices = choicesOf(run);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        row.push_back(sweepValueText(axes_[axis].values[choices[axis]]));
    const auto scenario = load(scenarioOf(run));
    if (!scenario) {
        row.resize(row.size() + measures_.size());
        row.insert(row.end(), {"", scenario.error(), signature_});
        return row;
    }
    SimRun played(*scenario);
    const Summary summary = summarise(played, (*scenario)->clock.parse(until_).value_or(0), progress);
    if (progress.cancelled())
        return std::nullopt;
    const Simulation& simulation = played.simulation();
    const std::map<std::string, std::string> measured = measuresOf(summary, simulation.brain());
    for (const std::string& name : measures_) {
        const auto found = measured.find(name);
        // A need that nobody has was never at any level, least of all 0, and likewise an unmet goal at no tick.
        row.push_back(found != measured.end()                                      ? found->second
                      : name.starts_with("lowest.") || name.starts_with("met_at.") ? ""
                                                                                   : "0");
    }
    row.insert(row.end(), {formatHash(simulation.hash()), "", signature_});
    return row;
}

void Sweep::runAll(const std::vector<std::size_t>& runs, unsigned threads, Progress& progress,
                   const std::function<void(std::size_t, CsvRow)>& finished) const {
    std::mutex oneAtATime;
    inParallel(runs.size(), threads, progress, [&](std::size_t index) {
        if (std::optional<CsvRow> row = run(runs[index], progress)) {
            const std::scoped_lock lock(oneAtATime);
            finished(runs[index], std::move(*row));
        }
    });
}

} // namespace reeve
