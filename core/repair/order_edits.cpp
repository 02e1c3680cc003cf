#include "core/edit/jobs.h"
#include "core/repair/edits.h"
#include "core/sim/order_text.h"

#include <cmath>

namespace reeve::repair {
namespace {

class OrderEditor {
public:
    explicit OrderEditor(Edits& edits)
        : edits_(edits), design_(edits.design), clock_(design_.scenario()->clock),
          orders_(design_.view()["orders"].items()), jobs_(jobsAtStart(design_.view(), clock_)) {
        for (const Value& order : orders_)
            if (order["do"].text() == "assign")
                assigned_.insert({order["agent"].text(), order["to"].text()});
        for (const auto& [id, type] : edits.diagnosis.coverage.things) {
            const TypeDef& def = design_.rules().types[type];
            // To assign a task would only get round the mistake in its kind of work.
            if (!design_.named(ParamKind::Entity, id).empty() && (def.isAgent ? !def.danger : def.job && !def.work))
                (def.isAgent ? workers_ : workplaces_).push_back(id);
        }
    }

    void editAll() {
        for (std::size_t index = 0; index < orders_.size(); ++index) {
            if (!edits_.suspects.isWorthEditing(pointerTo({"orders", index})))
                continue;
            drop(index);
            move(index);
            undoLater(index);
            keepEarlierJob(index);
            swapWithEarlierJob(index);
        }
        for (const auto& [agent, buildings] : jobs_)
            if (edits_.suspects.isWorthEditing(pointerTo(placeOf(agent))))
                rank(agent, buildings);
        // In a crowd, only the most suspect are worth pairing with all the others.
        constexpr std::size_t mostPaired = 24;
        for (std::vector<std::string>* ids : {&workers_, &workplaces_}) {
            std::set<std::pair<double, std::string>> ranked;
            for (const std::string& id : std::exchange(*ids, {}))
                ranked.emplace(-suspicionOf(id) * (assigned_.contains(id) ? 1 : 5), id);
            for (const auto& [suspicion, id] : ranked)
                if (ids->size() < mostPaired)
                    ids->push_back(id);
        }
        for (const std::string& worker : workers_) {
            for (const std::string& workplace : workplaces_)
                assign(worker, workplace);
            for (const std::string& other : workers_)
                swapJobs(worker, other);
        }
    }

private:
    Tick tickOfOrder(std::size_t index) const { return design_.scenario()->orders[index].tick; }
    JsonPath placeOf(const std::string& id) const {
        const std::vector<std::string> places = design_.named(ParamKind::Entity, id);
        return places.empty() ? JsonPath{"map"} : pathOf(places[0]);
    }
    double suspicionOf(const std::string& id) const { return edits_.suspects.of(placeOf(id)); }
    Tick arrivalOf(const std::string& id) const {
        const JsonPath place = placeOf(id);
        return place[0].key == "orders" ? tickOfOrder(place[1].index) : 0;
    }
    double joblessCount() const {
        return static_cast<double>(
            std::ranges::count_if(workers_, [&](const std::string& id) { return !assigned_.contains(id); }));
    }

    /// Written as a time, unless the order had a tick.
    Value timed(const Value& order, Tick tick) const {
        Value moved = stampedOrder(order, tick);
        if (!order.has("tick") && tick % clock_.perMinute == 0) {
            moved.erase("tick");
            if (tick > 0)
                moved.set("time", clock_.format(tick));
        }
        return inFixedOrder(moved, {"orders", 0});
    }

    void drop(std::size_t index) {
        const Value& order = orders_[index];
        // A colony is not mended by doing without its people, or its enemies.
        double share = order["agent"].isObject() ? 0.05 : order["object"].isObject() ? 0.2 : 1;
        // Two orders about one tile, such as a leak and its end, are an event that the author planned.
        const auto isOfSameTile = [&](const Value& other) { return other["at"] == order["at"]; };
        share *= order.has("at") && std::ranges::count_if(orders_, isOfSameTile) > 1 ? 0.15 : 1;
        const bool isFirstJob = tickOfOrder(index) == 0 && order["do"].text() == "assign";
        if (tickOfOrder(index) <= edits_.diagnosis.miss.tick)
            edits_.add(edits_.suspects.of({"orders", index}) * share * (isFirstJob ? 0.15 : 1.2),
                       say::dropOrder(nameOfOrder(design_, index)), {{{"orders", index}}});
    }

    void move(std::size_t index) {
        const Tick tick = tickOfOrder(index);
        const Tick missed = edits_.diagnosis.miss.tick;
        // Nobody means an order to come after all that is tested.
        const std::vector<Expectation>& expected = design_.scenario()->expectations;
        const bool isTooLate = !expected.empty() && tick > std::ranges::max(expected, {}, &Expectation::until).until;
        const double weight = edits_.suspects.of({"orders", index}) * (tick == 0 ? 0.01 : isTooLate ? 5 : 1);
        const Value& order = orders_[index];
        const bool isFirstJob = order["do"].text() == "assign" && !jobs_.contains(order["agent"].text());
        const Tick earliest = std::max(arrivalOf(order["agent"].text()), arrivalOf(order["to"].text()));
        std::map<Tick, double> times{{earliest, isFirstJob && tick > 0 ? std::max(2.0, 0.4 / weight) : 0.1}};
        for (const auto& [hours, share] :
             {std::pair(1, 0.08), {4, 0.1}, {12, 0.15}, {24, 0.25}, {48, 0.1}, {240, 0.02}})
            for (const int sign : {-1, 1})
                times.emplace(tick + sign * hours * clock_.hour(), sign < 0 ? share : share / 2);
        if (tick > missed)
            times.emplace(clock_.parse(formatTimeOfDay(clock_.timeOfDay(tick))).value_or(0), 0.3);
        // It may be the second of a pair, such as the end of a leak.
        for (std::size_t other = 0; other < index; ++other)
            if (tickOfOrder(other) > 0 && tickOfOrder(other) < tick && orders_[other]["at"] == orders_[index]["at"] &&
                orders_[other]["agent"] == orders_[index]["agent"])
                times.emplace(tickOfOrder(other) + ticksPerHour / 2, 0.3);
        // Moving it past the miss would only put the trouble off.
        for (const auto& [to, share] : times)
            if (to >= 0 && to != tick && to < missed + (tick <= missed ? clock_.dayLength() : 0))
                edits_.add(weight * share * (to >= missed ? 0.2 : 1), say::moveOrder(nameOfOrder(design_, index), to),
                           {{{"orders", index}, timed(orders_[index], to)}});
    }

    void add(double weight, const Value& order, Tick tick) {
        edits_.add(weight, say::addOrder(describeOrder(order), tick > 0 ? When(tick) : When()),
                   {{{"orders", orders_.size()}, timed(order, tick)}});
    }

    /// An order that switches something off, or takes a worker from a job, may lack the one that ends that.
    void undoLater(std::size_t index) {
        const Value& order = orders_[index];
        const Tick tick = tickOfOrder(index);
        std::vector<Value> undoings;
        for (const Param& param : design_.scenario()->orders[index].kind->params)
            if (param.kind == ParamKind::Flag && param.isRequired)
                undoings.push_back(Value(order).set(param.name, !order[param.name].flag()));
        if (const auto first = jobs_.find(order["agent"].text()); first != jobs_.end() && tick > 0)
            undoings.push_back(Value::object({{"do", "assign"}, {"agent", first->first}, {"to", first->second[0]}}));
        for (const Value& undoing : undoings)
            for (const Tick later : {ticksPerHour / 2, 4 * ticksPerHour})
                if (tick + later < edits_.diagnosis.miss.tick)
                    add(0.06 * edits_.suspects.of({"orders", index}), undoing, tick + later);
    }

    /// A job that is replaced in the tick in which it is given was meant to be kept.
    void keepEarlierJob(std::size_t index) {
        const Value& order = orders_[index];
        const auto isAssignOfSame = [&](const Value& other) {
            return other["do"].text() == "assign" && other["agent"] == order["agent"] &&
                   tickOf(other, clock_) == tickOfOrder(index);
        };
        if (isAssignOfSame(order) && !order["add"].flag() &&
            std::ranges::any_of(std::span(orders_).first(index), isAssignOfSame))
            edits_.add(1, within(design_, {"orders", index}, say::turnOn(say::words(std::string("add")))),
                       {{{"orders", index, "add"}, true}});
    }

    /// Ranks a job that is given later in the run.
    void swapWithEarlierJob(std::size_t index) {
        const Value& order = orders_[index];
        for (std::size_t other = 0; other < index && tickOfOrder(index) > 0 && order["do"].text() == "assign"; ++other)
            if (const Value& earlier = orders_[other];
                earlier["do"] == order["do"] && earlier["agent"] == order["agent"])
                edits_.add(0.3 * (edits_.suspects.of({"orders", index}) + edits_.suspects.of({"orders", other})),
                           say::swapOwnJobs(order["agent"].text(), earlier["to"].text(), order["to"].text()),
                           {{{"orders", index, "to"}, earlier["to"]}, {{"orders", other, "to"}, order["to"]}});
    }

    void setFirstJobs(double weight, const Fact& words, const Jobs& jobs) {
        if (weight < edits_.lightest)
            return;
        Value root = Value::object({{"orders", orders_}});
        setJobs(root, clock_, jobs);
        const Value::Array& orders = root["orders"].items();
        const auto first = std::ranges::find_if(orders, [&](const Value& order) {
            return jobs.contains(order["agent"].text()) && std::ranges::count(orders_, order) == 0;
        });
        edits_.add(weight, words, {{{"orders"}, orders}}, pointerTo({"orders", first - orders.begin()}));
    }

    /// That of the agent, or of the most suspect of its first orders.
    double suspicionOfJobs(const std::string& agent) const {
        double most = suspicionOf(agent);
        for (std::size_t index = 0; index < orders_.size(); ++index)
            if (tickOfOrder(index) == 0 && orders_[index]["agent"].text() == agent)
                most = std::max(most, edits_.suspects.of({"orders", index}));
        return most;
    }

    void rank(const std::string& agent, const std::vector<std::string>& buildings) {
        for (auto job = buildings.begin(); job != buildings.end(); ++job) {
            if (std::vector<std::string> ranked = buildings; buildings.end() - job > 2) {
                const auto moved = ranked.begin() + (job - buildings.begin());
                std::rotate(moved, moved + 1, ranked.end());
                setFirstJobs((suspicionOfJobs(agent) + suspicionOf(*job)) * 0.5, say::rankJobLast(agent, *job),
                             {{agent, ranked}});
            }
            for (auto above = buildings.begin(); above != job; ++above) {
                std::vector<std::string> ranked = buildings;
                const auto moved = ranked.begin() + (job - buildings.begin());
                std::rotate(ranked.begin() + (above - buildings.begin()), moved, moved + 1);
                setFirstJobs((suspicionOfJobs(agent) + suspicionOf(*job)) * 0.6, say::rankJob(agent, *job, *above),
                             {{agent, ranked}});
            }
        }
    }

    void assign(const std::string& worker, const std::string& workplace) {
        const std::vector<std::string> own = jobs_.contains(worker) ? jobs_.at(worker) : std::vector<std::string>();
        if (std::ranges::count(own, workplace) > 0)
            return;
        const bool isJobless = !assigned_.contains(worker);
        const bool isUnstaffed = !assigned_.contains(workplace);
        const double weight = (suspicionOf(worker) + suspicionOf(workplace)) * (isUnstaffed ? 1 : 0.2) *
                              (isJobless ? 5 / std::sqrt(joblessCount()) : 0.4 / static_cast<double>(workers_.size()));
        if (const Tick tick = std::max(arrivalOf(worker), arrivalOf(workplace)); tick > 0)
            return add(weight, Value::object({{"do", "assign"}, {"agent", worker}, {"to", workplace}}), tick);
        std::vector<std::string> more = own;
        more.push_back(workplace);
        setFirstJobs(weight, (own.empty() ? say::giveJob : say::giveLastJob)(worker, workplace), {{worker, more}});
        std::ranges::rotate(more, more.end() - 1);
        if (!own.empty())
            setFirstJobs(weight * 0.7, say::giveFirstJob(worker, workplace), {{worker, more}});
    }

    void swapJobs(const std::string& one, const std::string& other) {
        if (one < other && jobs_.contains(one) && jobs_.contains(other) && jobs_.at(one) != jobs_.at(other))
            setFirstJobs((suspicionOfJobs(one) + suspicionOfJobs(other)) * 0.3 / static_cast<double>(workers_.size()),
                         say::swapJobs(one, other), {{one, jobs_.at(other)}, {other, jobs_.at(one)}});
    }

    Edits& edits_;
    const Design& design_;
    const Clock& clock_;
    const Value::Array& orders_;
    Jobs jobs_;
    /// The agents and buildings that any `assign` names.
    std::set<std::string> assigned_;
    std::vector<std::string> workers_;
    std::vector<std::string> workplaces_;
};

} // namespace

void addOrderEdits(Edits& edits) {
    OrderEditor(edits).editAll();
}

} // namespace reeve::repair
