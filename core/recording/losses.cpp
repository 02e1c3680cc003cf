#include "core/recording/losses.h"

namespace reeve::recording {
namespace {

constexpr std::size_t lossesKept = 6;

bool hasAnyOf(std::string_view folded, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return folded.find(word) != std::string::npos; });
}

/// The good that words such as `no_flour` or "needs flour" say is lacking.
GoodId lackingGood(const Rules& rules, const std::string& words) {
    std::string all = '_' + foldedName(words) + '_';
    std::ranges::replace_if(
        all, [](unsigned char letter) { return std::ispunct(letter) != 0; }, '_');
    for (const auto& good : rules.goods)
        for (const char* lead : {"_no_", "_needs_", "_missing_", "_out_of_"})
            if (all.find(lead) != std::string::npos &&
                all.find(lead + foldedName(good.name) + '_') != std::string::npos)
                return rules.goods.idOf(good);
    return {};
}

/// Whether a failure is for want of something to go for, so that what became of the last target has a bearing on it.
bool wantsTarget(const Player& player, const FailureNote& failure, Lack lack) {
    return !failure.reason || !failure.searches.empty() || lack.kind != Lack::Kind::Unknown ||
           hasAnyOf(foldedName(player.rules.reasons.nameOf(failure.reason)),
                    {"no_", "none", "not", "missing", "gone", "lost", "out", "target", "invalid", "unavailable"}) ||
           (failure.node &&
            hasAnyOf(foldedName(player.rules[failure.node].name), {"find", "search", "seek", "look", "next"}));
}

class LossFinder {
public:
    LossFinder(const Player& player, AgentId id) : player_(player), id_(id) {}

    std::vector<Loss> losses;

    /// The last change that left an object with that lack.
    void addLack(ObjectId id, Lack lack) {
        const ObjectRecord& object = player_.record(id);
        if (lack.kind == Lack::Kind::Goods)
            addEmptied(id, lack.good, true, 0);
        else if (lack.kind == Lack::Kind::Room && !object.changes.empty() && !object.changes.back().fell)
            add({Loss::Kind::Filled, object.changes.back().tick, id, object.changes.back().good,
                 object.changes.back().by});
        else if (lack.kind == Lack::Kind::Turn && player_.recording().has(LineKind::Claim))
            for (AgentId other(0); other.index < player_.agentCount(); ++other.index)
                for (const Hold& hold : player_.record(other).holds)
                    if (hold.object == id && other != id_ && player_.record(other).state.present)
                        add({Loss::Kind::Claimed, hold.since, id, {}, other});
    }

    /// Whatever has become of something that the agent went for, from `since` on.
    void addFate(Ref thing, Lack lack, Tick since) {
        if (std::ranges::count(losses, thing, &Loss::thing) > 0)
            return;
        const std::size_t before = losses.size();
        if (const AgentId other = thing.agent()) {
            const AgentRecord& it = player_.record(other);
            if (it.state.status == Status::Dead || (it.declared && it.declared->status == Status::Dead))
                add({Loss::Kind::Died, it.declared->tick, thing}, since);
            else if (!it.state.present)
                add({Loss::Kind::Removed, it.removedAt, thing}, since);
        } else {
            if (lack.kind == Lack::Kind::Unknown || lack.kind == Lack::Kind::Goods)
                addEmptied(thing.object(), lack.good, false, since);
            if (const auto removedAt = player_.record(thing.object()).removedAt; removedAt && losses.size() == before)
                add({Loss::Kind::Removed, *removedAt, thing}, since);
        }
        for (Loss& loss : std::span(losses).subspan(before))
            loss.wasTarget = true;
    }

private:
    void add(const Loss& loss, Tick since = 0) {
        const auto isSame = [&](const Loss& other) {
            return other.thing == loss.thing && other.good == loss.good && other.by == loss.by;
        };
        if (loss.tick >= since && std::ranges::none_of(losses, isSame))
            losses.push_back(loss);
    }

    void addEmptied(ObjectId id, GoodId wanted, bool isRefusal, Tick since) {
        const ObjectRecord& object = player_.record(id);
        std::vector<Loss> emptied;
        for (const ObjectRecord::Change& change : object.changes)
            if (change.fell && (!wanted || change.good == wanted) &&
                std::ranges::find(object.stock, change.good, &GoodAmount::good)->units <= 0)
                emptied.push_back({Loss::Kind::Emptied, change.tick, id, change.good, change.by, change.supplier});
        // If several goods have run out while others are left, which one was wanted is not known.
        if (std::ranges::none_of(object.stock, [](const GoodAmount& each) { return each.units > 0; }) ||
            ((isRefusal || wanted) && emptied.size() == 1))
            for (const Loss& loss : emptied)
                add(loss, since);
    }

    const Player& player_;
    AgentId id_;
};

} // namespace

// Games spell their own reasons, so this goes by the words that docs/recordings.md lists.
Lack lackOf(const Rules& rules, ReasonId reason, const std::string& text) {
    using enum Lack::Kind;
    const std::string name = foldedName(rules.reasons.nameOf(reason));
    if (hasAnyOf(name, {"path", "route", "reach", "too_far", "radius", "range", "sight", "unsafe", "danger", "blocked",
                        "hands_full"}))
        return {Way};
    if (hasAnyOf(name, {"reserved", "occupied", "claimed", "in_use", "locked", "taken", "busy"}))
        return {Turn};
    if (hasAnyOf(name, {"full", "no_room", "no_space"}))
        return {Room};
    const GoodId good = lackingGood(rules, name + ' ' + text);
    return {good || hasAnyOf(name, {"depleted", "empty", "exhausted", "input"}) ? Goods : Unknown, good};
}

std::vector<Loss> lossesBehind(const Player& player, AgentId id, const FailureNote* failure) {
    const AgentRecord& agent = player.record(id);
    const Lack lack = failure ? lackOf(player.rules, failure->reason, failure->text) : Lack();
    LossFinder finder(player, id);
    for (const SearchRecord& search : failure ? std::span(failure->searches) : std::span<const SearchRecord>())
        for (const auto& [ref, refusal] : search.candidates)
            if (ref.object() && refusal &&
                (!player.record(ref.object()).changes.empty() || player.recording().has(LineKind::Claim)))
                finder.addLack(ref.object(), lackOf(player.rules, refusal));
    const Ref own = failure && failure->target ? failure->target
                    : agent.stack.empty()      ? Ref()
                                               : agent.stack.back().target;
    if (own.object())
        finder.addLack(own.object(), lack);
    if (own)
        finder.addFate(own, lack, 0);
    // A failure at one thing that is still there says nothing of the others.
    if (own ? own.object() && !player.record(own.object()).state.present
            : !failure || wantsTarget(player, *failure, lack))
        for (const AgentRecord::Target& target : agent.targets)
            if (finder.losses.empty() && target.state == agent.running && (failure || target.since >= agent.startedAt))
                finder.addFate(target.thing, lack, target.since);
    std::vector<Loss>& losses = finder.losses;
    std::ranges::sort(losses, {},
                      [](const Loss& each) { return std::tuple(-each.tick, each.thing, each.good, each.by); });
    losses.resize(std::min(losses.size(), lossesKept));
    return losses;
}

} // namespace reeve::recording
