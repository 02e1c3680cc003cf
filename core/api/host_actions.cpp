#include "core/api/host_actions.h"

#include "core/actions/kinds.h"
#include "core/behavior/edits.h"
#include "core/behavior/vitals.h"
#include "core/load/builtin_registry.h"
#include "core/scenario/format.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve {
namespace {

/// What one node gives a host's action.
struct Arguments {
    Value written;
    SlotId at;
    std::map<std::string, GoodsChoice, std::less<>> goods;
    std::uint32_t purpose = 0;
};

class Call final : public ActionCall {
public:
    Call(Context& context, const Arguments& arguments)
        : context_(context), arguments_(arguments), target_(context.slot(arguments.at).ref) {}

    bool beginning() const override { return context_.beginning(); }
    int tick() const override { return context_.now(); }
    std::string agent() const override { return sim().nameOf(context_.agent()); }
    std::string target() const override { return target_ ? sim().nameOf(target_) : ""; }
    double number(std::string_view parameter) const override { return arguments_.written[parameter].number(); }
    std::string text(std::string_view parameter) const override { return arguments_.written[parameter].text(); }

    int roll(int count) override {
        // The engine's dice give one number a tick for each purpose, so later throws take purposes far from any node's.
        const std::uint32_t purpose = arguments_.purpose + (rolls_++ << 20U);
        return count > 1 ? static_cast<int>(context_.roll(purpose, count)) : 0;
    }

    // The timer has the first two numbers of the record.
    std::int64_t memory() const override {
        const Record& record = context_.mind().record;
        return (std::int64_t{record[2]} << 32) | static_cast<std::uint32_t>(record[3]);
    }
    void remember(std::int64_t value) override {
        context_.record()[2] = static_cast<std::int32_t>(value >> 32);
        context_.record()[3] = static_cast<std::int32_t>(value);
    }

    int stock(std::string_view good) const override {
        const GoodId id = context_.rules().goods.find(good);
        return id && object() ? sim().available(object(), id, context_.agent()) : 0;
    }
    int make(std::string_view good, int count) override {
        const std::int64_t room = object() ? sim().object(object()).room() : 0;
        return change(good, static_cast<int>(std::clamp<std::int64_t>(count, 0, room)));
    }
    int use(std::string_view good, int count) override {
        return -change(good, -std::clamp(count, 0, std::max(0, stock(good))));
    }

    double need(std::string_view name) const override {
        const NeedId id = gauge(name);
        return id ? pointsOf(context_.world().levelOf(context_.agent(), id, context_.rules()).value_or(0)) : 0;
    }
    void setNeed(std::string_view name, double level) override {
        constexpr double mostPoints = 3000; // What a level can hold.
        if (!gauge(name) || std::isnan(level))
            return;
        if (level > need(name))
            context_.progress();
        setLevel(context_.edit(), context_.agent(), gauge(name), levelOf(std::clamp(level, 0.0, mostPoints)));
    }

    ActionResult wait(int ticks) override {
        ticks = std::clamp(ticks, 1, limits::ticks);
        context_.startTimer({ticks, ticks});
        return ActionResult::Waiting;
    }
    ActionResult fail(std::string_view reason) override {
        const ReasonId id = context_.rules().reasons.find(reason);
        return failed(context_.fail(id ? id : reason::gaveUp, target_));
    }
    ActionResult failForLackOf(std::string_view parameter) override {
        const auto goods = arguments_.goods.find(parameter);
        if (goods == arguments_.goods.end())
            return failed(context_.fail(reason::depleted, target_));
        return refuse({.only = target_, .holding = goods->second, .walks = false}, reason::depleted);
    }
    ActionResult failForLackOfRoom() override {
        return refuse({.only = target_, .needsRoom = true, .walks = false}, reason::destinationFull);
    }

    /// A host may return a result that it did not get from this call, so what the engine needs for it is made up here.
    Outcome outcomeOf(ActionResult result) {
        if (result == ActionResult::Success)
            return context_.succeed();
        if (result == ActionResult::Failure)
            return failure_ ? *failure_ : context_.fail(reason::gaveUp, target_);
        if (!context_.timerRuns())
            context_.startTimer({});
        return context_.waitForTimer();
    }

private:
    const SimView& sim() const { return context_.sim(); }
    ObjectId object() const { return context_.world().exists(target_) ? target_.object() : ObjectId(); }
    NeedId gauge(std::string_view name) const {
        return name == "health" ? healthGauge : context_.rules().needs.find(name);
    }

    int change(std::string_view good, int amount) {
        const GoodId id = context_.rules().goods.find(good);
        if (!id || amount == 0)
            return 0;
        SimEditor& sim = context_.edit();
        usedReserved(sim, context_.agent(), object(), id, std::max(0, -amount));
        addStock(sim, object(), id, amount, StockCause::Given);
        book(sim, id, amount, target_);
        vanishIfEmpty(sim, object());
        context_.progress();
        return amount;
    }

    /// By the engine's own filter if that agrees, as only then can it tell when the cause has gone.
    ActionResult refuse(const Search& search, ReasonId otherwise) {
        const std::optional<Outcome> refused = object() ? context_.require(search) : std::nullopt;
        return failed(refused ? *refused : context_.fail(otherwise, target_));
    }

    ActionResult failed(Outcome outcome) {
        failure_ = outcome;
        return ActionResult::Failure;
    }

    Context& context_;
    const Arguments& arguments_;
    Ref target_;
    std::uint32_t rolls_ = 0;
    std::optional<Outcome> failure_;
};

class Hosted : public Action {
public:
    Hosted(const HostAction& action, Args& args)
        : run_(action.run), arguments_{args.record(), args.slot("at"), {}, args.purpose()} {
        for (const HostAction::Parameter& parameter : action.parameters)
            if (parameter.kind == HostAction::Parameter::Kind::Good)
                arguments_.goods[parameter.name] = args.goods(parameter.name);
    }

    Outcome run(Context& context) const override {
        if (arguments_.at)
            if (const auto failed = context.requireAt(context.slot(arguments_.at)))
                return *failed;
        if (context.timerRuns())
            return context.waitForTimer();
        Call call(context, arguments_);
        return call.outcomeOf(run_(call));
    }

    bool mayRaise(NeedId /*need*/) const override { return true; }

private:
    std::function<ActionResult(ActionCall&)> run_;
    Arguments arguments_;
};

Params paramsOf(const HostAction& action) {
    constexpr std::array kinds{ParamKind::Number, ParamKind::Text, ParamKind::Good, ParamKind::Gauge};
    constexpr double anyNumber = 1e9;
    Params params{Param("at", ParamKind::Slot, "What it acts on, which the agent must be at.")};
    for (const HostAction::Parameter& each : action.parameters)
        params.push_back(Param(each.name, kinds.at(static_cast<std::size_t>(each.kind)), each.help)
                             .required()
                             .range(-anyNumber, anyNumber));
    return params;
}

std::string mistakeIn(const HostAction& action, const Registry& registry) {
    if (action.name.empty() || !action.run)
        return "needs a name and a function to run";
    if (registry.findAction(action.name))
        return "has the name of another action";
    const Params params = paramsOf(action);
    for (const Param& param : params)
        if (findParam(params, param.name) != &param || findParam(format::node(), param.name))
            return fmt::format("cannot have a parameter {}, as the name is taken", inQuotes(param.name));
    return {};
}

} // namespace

Result<std::shared_ptr<const Registry>> registryWith(const std::vector<HostAction>& actions) {
    if (actions.empty())
        return builtinRegistry();
    Registry registry = *builtinRegistry();
    for (const HostAction& action : actions) {
        if (const std::string mistake = mistakeIn(action, registry); !mistake.empty())
            return errorIn({}, fmt::format("the action {} {}", inQuotes(action.name), mistake));
        registry.actions.push_back({action.name, action.help, paramsOf(action),
                                    [action](Args& args) { return std::make_shared<const Hosted>(action, args); }});
        for (const HostAction::Reason& reason : action.reasons)
            if (const auto known = std::ranges::find(registry.reasons, reason.name, &ReasonDef::name);
                known == registry.reasons.end())
                registry.reasons.push_back({reason.name, reason.phrase});
            else if (!reason.phrase.empty())
                known->phrase = reason.phrase;
    }
    return std::make_shared<const Registry>(std::move(registry));
}

} // namespace reeve
