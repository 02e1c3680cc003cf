#include "core/base/text.h"
#include "core/behavior/action.h"
#include "core/edit/scenario_walker.h"
#include "core/repair/names.h"
#include "core/scenario/format.h"
#include "core/scenario/merge.h"

#include <cmath>

// Nothing here knows any action or key. Each record is asked for its `Param`s, and each of those gets the edits of its
// kind. A value weighs more if it differs from the built-in one, or from its kin: the same key in records like its own.

namespace reeve::repair {
namespace {

using K = ParamKind;

/// One key of one record, whether the record gives it or not.
struct Site {
    JsonPath path;
    const Param& param;
    /// As written, or null.
    Value value;
    double weight = 0;
    Param::Repair repair = Param::Repair::Freely;
    /// What the key is in the other records of this kind, with null where they leave it out.
    std::vector<Value> kin;
    /// Whether a cause names this very key.
    bool isPointedAt = false;

    const Value& inForce() const { return value.isNull() ? param.fallback : value; }
    bool mayGo() const { return !param.isRequired && param.repair != Param::Repair::KeepIt && !value.isNull(); }
    double shareOfKin(const Value& like) const {
        return static_cast<double>(std::ranges::count(kin, like)) / static_cast<double>(kin.size() + 1);
    }
};

bool isNumber(K kind) {
    return kind == K::Integer || kind == K::Number || kind == K::Duration;
}

double sizeOf(const Value& number) {
    if (number.isArray())
        return number.items().empty() ? 0 : sizeOf(number.items().back());
    return number.isString() ? ticksIn(number).value_or(0) : number.number();
}

/// A length of time, in words if the one that it replaces was.
Value speltLike(const Value& old, double number) {
    return old.isString() ? Value(spellDuration(static_cast<Tick>(number))) : Value(number);
}

Edit setting(const Design& design, const JsonPath& path, const Value& old, const Value& value, bool isTime) {
    const auto text = [&](const Value& each) {
        return isTime ? durationInWords(each, design.rules().settings.perMinute) : plainText(each);
    };
    const Fact key = nameOfKey(design, path);
    const Fact words = value.isBool() ? (value.flag() ? say::turnOn : say::turnOff)(key)
                       : path.back().key == "pause" && value.text() != "never" && old.text() != "always"
                           ? (value.text() == "after" ? say::letPause : say::letPauseAnyTime)(path[path.size() - 2].key)
                           : say::setKey(key, text(value), old.isNull() ? "" : text(old));
    return {0, {{path, value}}, within(design, path, words)};
}

class ValueEditor {
public:
    explicit ValueEditor(Edits& edits)
        : edits_(edits), design_(edits.design), names_(edits), types_(design_.rules().written["types"]) {
        const auto note = [&](const Guard* guard) { guards_.emplace(guard ? guard->text : "", guard); };
        const auto noteAll = [&](const std::vector<Edge>& edges) {
            std::ranges::for_each(edges, [&](const Edge& edge) { note(edge.guard.get()); });
        };
        for (const Node& node : design_.rules().nodes) {
            noteAll(node.onSuccess);
            noteAll(node.onFailure);
            note(node.action ? node.action->condition() : nullptr);
        }
        std::ranges::for_each(design_.rules().states, noteAll, &StateDef::start);
        for (const TypeDef& type : design_.rules().types) {
            std::ranges::for_each(type.triggers, [&](const Trigger& trigger) { note(trigger.when.get()); });
            note(type.job ? type.job->condition.get() : nullptr);
        }
        for (const WorkDef& kind : design_.rules().works)
            note(kind.condition.get());
    }

    void editAll(std::size_t part, std::size_t parts) {
        ScenarioWalker(
            design_.rules(), [](const ScenarioWalker::Leaf&) {},
            [&](const ScenarioWalker::Record& record) {
                if (record.repair == Param::Repair::Never || &record.fields == &format::rules() ||
                    isDerived(record.path))
                    return;
                families_[kindOf(record.fields, record.value)].push_back(records_.size());
                records_.push_back(
                    {record.path, record.value, &record.fields, record.more, record.repair, definitionOf(record.path)});
            })
            .walk(design_.view(), true);
        for (std::size_t at = part; at < records_.size(); at += parts)
            if (matters(records_[at]))
                editRecord(records_[at]);
    }

private:
    struct Record {
        JsonPath path;
        Value value;
        const Params* fields = nullptr;
        const Params* more = nullptr;
        Param::Repair repair = Param::Repair::Freely;
        std::string definition;
    };
    using Family = std::pair<const Params*, std::string>;

    static Family kindOf(const Params& fields, const Value& record) {
        return {&fields, record.has("do") ? record["do"].text() : record.has("id") ? record["type"].text() : ""};
    }

    /// Numbers compare only among records in use whose flags agree: a crop takes longer than a loaf.
    bool areComparable(const Record& one, const Record& other) const {
        return edits_.suspects.isInUse(other.definition) && std::ranges::all_of(*one.fields, [&](const Param& param) {
                   return param.kind != K::Flag || one.value[param.name] == other.value[param.name];
               });
    }

    /// The recipe of a building site is made from a `build`, and is edited there.
    bool isDerived(const JsonPath& path) const {
        return path.size() > 3 && path[1].key == "types" && path[2].key.ends_with("_site") &&
               !design_.scenario()->ownRules["types"][path[2].key].has(path[3].key);
    }

    /// Whether the run got as far as the record. Schedules have edits of their own.
    bool matters(const Record& record) const {
        const JsonPath& path = record.path;
        if (record.fields == &format::scheduleBlock() || path.size() < 2 ||
            !edits_.suspects.isWorthEditing(record.definition))
            return false;
        if (path[0].key == "orders")
            return design_.scenario()->orders[path[1].index].tick <= edits_.diagnosis.miss.tick;
        if (path.size() < 5 || path[3].key != "nodes")
            return path[1].key == "settings" || edits_.suspects.isInUse(definitionOf(path));
        const Coverage::NodeUse* use = edits_.suspects.useOf(pointerTo(firstSteps(path, 5)));
        return use && (path.size() == 5 || (path[5].key == "success" ? use->success : use->failure).count > 0);
    }

    /// A type has the keys of agents or of objects, and what it inherits is edited where that is defined.
    bool applies(const Record& record, const Param& param, const Value& inherited) const {
        if (param.repair == Param::Repair::Never || param.kind == K::Text ||
            (param.isOptIn && !record.value.has(param.name)))
            return false;
        if (record.fields != &format::type() || record.value.has(param.name))
            return true;
        const Rules& rules = design_.rules();
        const bool isAgent = rules.types[rules.types.find(record.path[2].key)].isAgent;
        return !inherited.has(param.name) &&
               !findParam(isAgent ? format::objectType() : format::agentType(), param.name);
    }

    void editRecord(const Record& record) {
        constexpr std::size_t mostKin = 40;
        const Value inherited = record.fields == &format::type() ? types_.recordOf(record.path[2].key) : Value();
        std::vector<const Record*> kin;
        std::vector<const Record*> comparable;
        for (const std::size_t index : families_[kindOf(*record.fields, record.value)]) {
            const Record& other = records_[index];
            if (kin.size() == mostKin)
                break;
            if (&other != &record && areComparable(record, *kin.emplace_back(&other)))
                comparable.push_back(&other);
        }
        for (const Params* params : {record.fields, record.more}) {
            for (const Param& param : params ? std::span(*params) : std::span<const Param>()) {
                if (!applies(record, param, inherited))
                    continue;
                Site site{record.path / param.name, param, record.value[param.name]};
                site.weight = edits_.suspects.of(site.path);
                site.repair = std::max(record.repair, param.repair);
                site.isPointedAt = edits_.suspects.isPointedAt(site.path);
                for (const Record* other : isNumber(param.kind) ? comparable : kin)
                    site.kin.push_back(other->value[param.name]);
                editSite(site, record);
            }
        }
        if (record.fields == &format::type())
            restoreTriggers(record);
        if (record.path.size() == 5 && record.path[3].key == "triggers")
            edits_.add(0.15 * edits_.suspects.of(record.path),
                       within(design_, record.path, say::dropKey(nameOfKey(design_, record.path), {})),
                       {{record.path}});
    }

    /// A trigger that the type would inherit, and takes away with null.
    void restoreTriggers(const Record& record) {
        for (const Member& trigger : record.value["triggers"].members())
            if (const JsonPath path = record.path / "triggers" / trigger.key; trigger.value.isNull())
                edits_.add(0.1 + edits_.suspects.of(path),
                           within(design_, path, say::bringBack(nameOfKey(design_, path))), {{path}});
    }

    void editSite(Site site, const Record& record) {
        goBackToBuiltIn(site);
        const Param& param = site.param;
        // Such a number is no mistake of the author's, if the author never set it.
        const bool isAsBuiltIn = site.value.isNull() || site.value == valueAt(builtInView(), site.path);
        if (param.repair == Param::Repair::Reluctantly && isNumber(param.kind) && isAsBuiltIn && !site.isPointedAt)
            return;
        site.weight *= site.repair == Param::Repair::Reluctantly ? 0.2 : 1;
        if (site.weight * 8 < edits_.lightest && !isNumber(param.kind))
            return;
        if (param.fields) {
            if (param.kind == K::Records)
                editRecords(site);
        } else if (param.shape == Param::Shape::Table) {
            editTable(site, record);
        } else if (isNumber(param.kind)) {
            if (record.fields != &format::order() || findParam(*record.more, param.name))
                editNumber(site, record);
        } else if (param.kind == K::Flag) {
            editFlag(site);
        } else if (param.kind == K::Guard && guards_[site.value.text()]) {
            addGuardEdits(edits_, names_, site.path, *guards_[site.value.text()], site.weight);
            if (site.mayGo())
                drop(site, 0.1);
        } else if (param.shape == Param::Shape::List) {
            editList(site);
        } else if (record.fields != &format::edge() && !site.value.isObject()) {
            editName(site, record);
        }
        swapWithTwin(site, record);
    }

    void set(const Site& site, double share, const Value& value) {
        if (site.weight * share < edits_.lightest)
            return;
        Edit& edit =
            edits_.all.emplace_back(setting(design_, site.path, site.inForce(), value, site.param.isLengthOfTime()));
        edit.weight = site.weight * share;
        const bool isAllowedMore = site.param.kind == K::Category && site.path[0].key == "rules";
        const bool turnsOffDefault = value.isBool() && site.value.isNull();
        edit.bluntness = value == valueAt(builtInView(), site.path)                                      ? 0
                         : isAllowedMore || turnsOffDefault || site.repair == Param::Repair::Reluctantly ? 1.1
                                                                                                         : 0;
        // A switch cannot be turned back to what is only just enough.
        edit.bluntness *= value.isBool() && site.repair == Param::Repair::Reluctantly ? 2.5 : 1;
        if (value == site.param.fallback && site.mayGo() && !findAt(builtInView(), site.path) &&
            site.path[1].key != "types")
            edit.changes[0].value.reset();
    }

    void change(const Site& site, double share, Fact words, const Value& value) {
        if (site.weight * share >= edits_.lightest)
            edits_.add(site.weight * share, within(design_, site.path, std::move(words)), {{site.path, value}});
    }

    void drop(const Site& site, double share) {
        edits_.add(site.weight * share,
                   within(design_, site.path, say::dropKey(nameOfKey(design_, site.path), plainText(site.value))),
                   {{site.path}});
    }

    void goBackToBuiltIn(const Site& site) {
        const Value* record = findAt(builtInView(), firstSteps(site.path, site.path.size() - 1));
        const Value& builtIn = valueAt(builtInView(), site.path);
        if (!record || !record->isObject() || builtIn == site.value || site.param.kind == K::NodeRecord ||
            site.weight == 0 || site.param.shape == Param::Shape::Table)
            return;
        // A number that is only a little off is the author's tuning.
        const double own = site.value.isArray() ? 0 : sizeOf(site.value);
        const double ratio = builtIn.number() * own > 0 ? own / builtIn.number() : 10;
        const double share = (site.param.fields ? 1.5 : 3) * std::min(1.0, 0.02 + std::pow(std::log10(ratio), 2)) *
                             std::max(1.0, 0.25 / site.weight);
        if (builtIn.isNull() && !site.param.fields && site.mayGo())
            drop(site, 0.3 * share);
        else if (!builtIn.isNull() && site.param.fields)
            change(site, share, say::backToBuiltIn(nameOfKey(design_, site.path)), builtIn);
        else if (!builtIn.isNull())
            set(site, share, builtIn);
    }

    /// How far the number is from the middle of its kin, in powers of ten, and that middle.
    static std::pair<double, double> oddnessOf(const Site& site) {
        const double own = sizeOf(site.inForce());
        if (site.param.kind == K::Duration && own > ticksPerDay)
            return {1.5, ticksPerHour};
        std::vector<double> sizes;
        for (const Value& each : site.kin)
            if (sizeOf(each) * own > 0 || (own == 0 && sizeOf(each) != 0))
                sizes.push_back(sizeOf(each));
        if (sizes.empty())
            return {0, own};
        std::ranges::sort(sizes);
        const double middle = sizes[sizes.size() / 2];
        if (own == 0)
            return {1, middle};
        const double beyond = std::abs(std::log10(own / std::clamp(own, sizes.front(), sizes.back())));
        const auto count = static_cast<double>(sizes.size());
        return {std::max(0.0, (std::abs(std::log10(own / middle)) + beyond) / 2 - 0.15) * count / (count + 1), middle};
    }

    void editNumber(const Site& site, const Record& record) {
        const Param& param = site.param;
        const Value& old = site.inForce();
        if (old.isNull())
            return;
        const double number = sizeOf(old);
        const bool isLevel = param.least == 0 && (param.most == 100 || param.fallback.number() == 100);
        const auto [oddness, middle] = oddnessOf(site);
        const auto dial = std::make_shared<const Dial>(
            Dial{number,
                 isLevel                   ? Dial::Steps::Level
                 : param.kind == K::Number ? Dial::Steps::Round
                                           : Dial::Steps::Whole,
                 site.repair != Param::Repair::Reluctantly || param.kind == K::Number,
                 [&design = design_, path = site.path, old, number, usual = isLevel ? 0 : middle,
                  isTime = param.isLengthOfTime(),
                  isEasing = site.repair == Param::Repair::Reluctantly && oddness < 0.5](double to) {
                     const double least =
                         old.isArray() ? Dial{0, Dial::Steps::Whole}.rounded(sizeOf(old.items()[0]) * to / number) : 0;
                     Edit edit = setting(design, path, old,
                                         old.isArray() ? Value::array({speltLike(old.items()[0], std::min(least, to)),
                                                                       speltLike(old.items()[1], to)})
                                                       : speltLike(old, to),
                                         isTime);
                     // A number that comes to stand out from its kin is more likely to make up for a mistake elsewhere.
                     if (to * usual > 0 && number * usual > 0)
                         edit.bluntness = std::clamp(
                             1.5 * (std::abs(std::log10(to / usual)) - std::abs(std::log10(number / usual))), 0.0, 2.0);
                     edit.bluntness += isEasing ? 1.5 : 0;
                     return edit;
                 }});
        const bool isAlwaysBelow = isLevel && param.isRequired && number >= 95;
        const double weight = site.weight * (site.value.isNull() ? 0.15 : isAlwaysBelow ? 4 : 1);
        // Times are mostly too long, rates too steep and costs too high; all else is mostly too small.
        const bool likelyTooLarge = param.kind == K::Duration || number < 0 || param.name.starts_with("ticks") ||
                                    site.path[site.path.size() - 2].key == "inputs" || isAlwaysBelow;
        const auto probe = [&, oddness = oddness, middle = middle](double share, double to) {
            to = std::clamp(dial->rounded(to), param.kind == K::Duration ? 1 : param.least, param.most);
            const bool shrinks = std::abs(to) < std::abs(number);
            const bool nearsKin = (to - number) * (middle - number) > 0;
            const double lean =
                std::max(shrinks == likelyTooLarge ? 1 : 0.15, nearsKin ? std::min(oddness * 2, 1.0) : 0);
            // Nearly any colony can be mended by making something faster, so an ordinary number is a poor suspect.
            const double odd = (site.repair == Param::Repair::Reluctantly ? 15 : 5) * std::min(oddness, 1.5);
            edits_.add(weight * share * lean * ((isLevel ? 1 : 0.3) + (nearsKin ? odd : 0)), dial, to);
        };
        if (isLevel) {
            for (const auto& [step, share] : {std::pair(45, 0.4), {20, 0.4}, {-45, 0.3}, {-20, 0.3}})
                probe(share, std::clamp(number + step, 5.0, param.isRequired ? 90.0 : 100.0));
            if (!param.fallback.isNull() && !site.value.isNull())
                set(site, 1, param.fallback);
        } else {
            for (const auto& [factor, share] : {std::pair(10.0, 0.7), {2.5, 0.25}, {100.0, 0.03}}) {
                probe(share, number == 0 ? factor : number * factor);
                probe(share, number / factor);
            }
            if (oddness > 0.3)
                probe(0.5, middle);
        }
        const auto kinWithSign = [&](double sign) {
            return std::ranges::any_of(site.kin, [&](const Value& other) { return sizeOf(other) * sign > 0; });
        };
        if (param.least < 0 && number != 0)
            set(site, kinWithSign(-number) && !kinWithSign(number) ? 5 : number < 0 ? 0.5 : 0.1, -number);
        // An object's own limit gives way to its type's.
        if (site.mayGo() && param.fallback.isNull() && param.kind == K::Integer)
            drop(site, record.value.has("id") ? 0.5 + 2 * site.shareOfKin({}) : 0.05);
        for (const Value& usual : site.kin)
            if (record.value.has("id") && usual.isNumber() && usual != old && site.shareOfKin(usual) >= 0.5)
                return set(site, 3, usual);
    }

    void editFlag(const Site& site) {
        const bool usual = site.param.fallback.flag();
        const bool isOn = site.inForce().flag();
        const double kinAgainst = site.shareOfKin(!isOn) + (isOn != usual ? site.shareOfKin({}) : 0);
        const double share = (isOn != usual ? 0.5 : 0.04) + 1.5 * kinAgainst;
        const std::size_t before = edits_.all.size();
        set(site, share, !isOn);
        if (edits_.all.size() > before && isOn != usual && site.param.fallback.isNull() && site.path[1].key != "types")
            edits_.all.back().changes[0].value.reset();
    }

    void editName(const Site& site, const Record& record) {
        const K kind = site.param.kind;
        const std::string& old = site.inForce().text();
        std::vector<Value> usual = site.kin;
        std::ranges::replace(usual, Value(), site.param.fallback);
        double share = site.isPointedAt ? 2 : !site.value.isNull() ? 1 : old.empty() ? 0.1 : 0.4;
        share *= names_.doubtOf(kind, old) * (familyOf(kind) == K::Slot || kind == K::Doing ? 0.4 : 1);
        // Few keys differ from all their kin on purpose, if they have only a few values to choose from.
        if ((kind == K::Priority || kind == K::Category || kind == K::Choice) && usual.size() >= 2 &&
            std::ranges::count(usual, site.inForce()) == 0)
            share *= 3;
        if (kind == K::Priority && !site.value.isNull() && !site.param.fallback.isNull())
            usual.push_back(site.param.fallback);
        for (const Alternative& other : names_.alternatives(site.param, kind, site.path, old, usual))
            if (kind != K::Doing || canBecome(record.value, other.name))
                set(site, share * other.fit * (kind == K::Doing ? 3 : 1), other.name);
        if (site.mayGo() && site.param.fallback.isNull() && familyOf(kind) != K::Slot && kind != K::State)
            drop(site, 0.1);
    }

    /// Whether a node has the keys for another action or state, and no others.
    bool canBecome(const Value& node, const std::string& doing) const {
        const ActionKind* action = design_.rules().registry->findAction(doing);
        const Params& params = action ? action->params : format::nestedState();
        const StateId state = design_.rules().states.find(doing);
        const auto runsIt = [&](const Node& other) {
            return other.kind == action && edits_.diagnosis.coverage.firstRun.contains(other.owner);
        };
        return (action ? std::ranges::any_of(design_.rules().nodes, runsIt)
                       : design_.rules().states[state].readsTarget) &&
               std::ranges::all_of(params,
                                   [&](const Param& each) { return !each.isRequired || node.has(each.name); }) &&
               std::ranges::all_of(node.members(), [&](const Member& each) {
                   return findParam(params, each.key) || findParam(format::node(), each.key) || each.key == "note";
               });
    }

    void editList(const Site& site) {
        const K kind = site.param.kind;
        const Value::Array items = itemsOf(site.value);
        const Fact key = nameOfKey(design_, site.path);
        const auto isNew = [&](const Alternative& other) { return std::ranges::count(items, Value(other.name)) == 0; };
        const auto written = [&](Value::Array list) {
            return list.size() == 1 && !site.value.isArray() && kind != K::NewName ? list[0] : Value(std::move(list));
        };
        double adding = site.isPointedAt      ? 2
                        : site.value.isNull() ? 0.75 - site.shareOfKin({}) / 2
                        : items.empty()       ? 1
                                              : 0.4;
        if (site.path[1].key == "goods")
            adding *= names_.isUseless(site.path[2].key) ? 4 : 0.5;
        for (const Alternative& other : names_.alternatives(site.param, kind, site.path, {}, site.kin)) {
            if (!isNew(other) || site.weight * other.fit < edits_.lightest)
                continue;
            Value::Array more = items;
            more.emplace_back(other.name);
            if (items.empty())
                set(site, adding * other.fit, written(more));
            else
                change(site, adding * other.fit, say::addItem(other.name, key), more);
            for (std::size_t at = 0; at < items.size(); ++at) {
                Value::Array swapped = items;
                swapped[at] = other.name;
                const bool isOfOtherSort = familyOf(kind) == K::Type && !names_.areAlike(items[at].text(), other.name);
                const double share = other.fit * names_.doubtOf(kind, items[at].text()) * (isOfOtherSort ? 0.1 : 1);
                if (items.size() == 1)
                    set(site, share, written(swapped));
                else
                    change(site, share, say::replaceItem(other.name, items[at].text(), key), swapped);
            }
        }
        for (std::size_t at = 0; at < items.size() && items.size() > 1 && items[at].isString(); ++at) {
            Value::Array fewer = items;
            fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
            change(site, 0.2, say::dropItem(items[at].text(), key), fewer);
        }
        if (site.mayGo() && kind != K::Position)
            drop(site, items.empty() ? 0.5 : 0.08);
    }

    void editTable(const Site& site, const Record& record) {
        Param item = site.param;
        item.isRequired = true;
        std::vector<Value> kin;
        for (const Value& table : site.kin)
            std::ranges::transform(table.members(), std::back_inserter(kin), &Member::value);
        // A rate during an activity is kin to the usual rate.
        for (const Param& other : *record.fields)
            if (other.kind == item.kind && other.least == item.least && record.value[other.name].isNumber())
                kin.push_back(record.value[other.name]);
        for (const Member& entry : site.value.members()) {
            Site inner{site.path / entry.key, item, entry.value, site.weight, site.repair, kin};
            goBackToBuiltIn(inner);
            const Record none;
            if (entry.value.isNumber())
                editNumber(inner, none);
            else
                editName(inner, none);
            const double share = 0.5 * names_.doubtOf(site.param.key, entry.key);
            for (const Alternative& other : names_.alternatives(item, site.param.key, inner.path, entry.key)) {
                if (Value table = site.value; site.param.key != K::NewSlot && renameAt(table, {entry.key}, other.name))
                    change(site, share * other.fit,
                           say::replaceItem(other.name, entry.key, nameOfKey(design_, site.path)), table);
            }
            if (site.value.members().size() > 1 || site.repair == Param::Repair::Freely)
                drop(inner, 0.05);
        }
    }

    /// A list of records, such as thresholds, may have one too many, or lack one that its kin end with.
    void editRecords(const Site& site) {
        const Value::Array& items = site.value.items();
        const Fact key = nameOfKey(design_, site.path);
        for (std::size_t at = 0; at < items.size() && items.size() > 1; ++at) {
            Value fewer = site.value;
            removeAt(fewer, {at});
            change(site, 0.05, say::dropItem('(' + plainText(items[at]) + ')', key), fewer);
        }
        Value::Array offered = items;
        for (const Value& other : site.kin) {
            if (items.empty() || other.items().empty() || std::ranges::count(offered, other.items().back()) > 0)
                continue;
            Value more = site.value;
            more.push(offered.emplace_back(other.items().back()));
            change(site, items.size() == 1 ? 0.2 : 0.06, say::addItem('(' + plainText(offered.back()) + ')', key),
                   more);
        }
    }

    /// Two keys of one kind, such as a trigger's `start` and `queue`, are easily mixed up.
    void swapWithTwin(const Site& site, const Record& record) {
        const Param& param = site.param;
        const Params& params = record.more && findParam(*record.more, param.name) ? *record.more : *record.fields;
        const bool mayHaveTwin = param.kind == K::State || param.kind == K::Edge ||
                                 param.shape == Param::Shape::Table ||
                                 (param.kind == K::Number && &params == record.more);
        for (const Param& twin : params) {
            if (!mayHaveTwin || site.value.isNull() || &twin == &param || twin.kind != param.kind ||
                twin.shape != param.shape || twin.repair == Param::Repair::Never ||
                (record.value.has(twin.name) && &twin < &param))
                continue;
            const Value* other = record.value.find(twin.name);
            const bool isEdges = param.kind == K::Edge;
            edits_.add(
                site.weight * (param.shape == Param::Shape::Table ? 1
                               : isEdges && !other                ? 0.08
                                                                  : 0.25),
                within(design_, site.path,
                       isEdges ? say::swapEndings(record.path.back().key)
                               : (other ? say::swapKeys : say::renameKey)(nameOfKey(design_, site.path), twin.name)),
                {{record.path / twin.name, site.value}, {site.path, other ? std::optional(*other) : std::nullopt}});
        }
    }

    Edits& edits_;
    const Design& design_;
    NameFinder names_;
    Inheritance types_;
    std::map<std::string, const Guard*> guards_;
    std::vector<Record> records_;
    std::map<Family, std::vector<std::size_t>> families_;
};

} // namespace

void addValueEdits(Edits& edits, std::size_t part, std::size_t parts) {
    ValueEditor(edits).editAll(part, parts);
}

} // namespace reeve::repair
