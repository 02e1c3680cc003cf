#include "core/edit/definitions.h"

#include "core/base/text.h"
#include "core/scenario/merge.h"
#include "core/scenario/registry.h"
#include "core/scenario/terrain.h"
#include "core/scenario/validate.h"

namespace reeve {
namespace {

using K = ParamKind;

Value namedValue(const Value& table, std::string_view name) {
    const Member* member = findNamed(table, name);
    return member ? member->value : Value();
}

/// Also takes out the tables that this leaves empty.
void prune(Value& root, JsonPath path) {
    do {
        removeAt(root, path);
        path.pop_back();
    } while (!path.empty() && findAt(root, path) && valueAt(root, path).members().empty() &&
             valueAt(root, path).items().empty());
}

/// Makes `patch`, laid over `base`, give `wanted`. Null stands for what must not be inherited.
Value patched(Value patch, const Value& base, const Value& wanted) {
    for (const Member& member : wanted.members()) {
        if (base[member.key] != member.value)
            patch.set(member.key, member.value);
        else if (patch[member.key] != member.value)
            patch.erase(member.key);
    }
    std::erase_if(patch.editMembers(), [&](const Member& member) { return !wanted.has(member.key); });
    for (const Member& member : base.members())
        if (!wanted.has(member.key) && !member.value.isNull())
            patch.set(member.key, {});
    return patch;
}

void clearGlyph(Value& root, char glyph) {
    const JsonPath path{"map", "rows"};
    const Value::Array rows = itemsOf(valueAt(root, path));
    for (std::size_t y = 0; y < rows.size(); ++y) {
        std::string row = rows[y].text();
        std::ranges::replace(row, glyph, glyphOf(Terrain::Floor));
        if (row != rows[y].text())
            setAt(root, valueAt(root, path).isArray() ? path / y : path, row);
    }
}

bool losesKeys(const Value& base, const Value& wanted) {
    return std::ranges::any_of(base.members(), [&](const Member& member) { return !wanted.has(member.key); });
}

} // namespace

const Member* findNamed(const Value& table, std::string_view name) {
    const std::string folded = foldedName(name);
    for (const Member& member : table.members())
        if (foldedName(member.key) == folded)
            return &member;
    return nullptr;
}

JsonPath Definition::path() const {
    const Value& root = scenario_.root();
    const Value& table = root["rules"][table_.key];
    if (table_.kind == K::Category) {
        const Value::Array names = itemsOf(table);
        const auto found =
            std::ranges::find(names, foldedName(name_), [](const Value& name) { return foldedName(name.text()); });
        return table.isString() && found != names.end() ? JsonPath{"rules", table_.key}
                                                        : JsonPath{"rules", table_.key, found - names.begin()};
    }
    const Member* inRules = findNamed(table, name_);
    if (const Member* atTop = findNamed(root["schedules"], name_); table_.kind == K::Schedule && (atTop || !inRules))
        return {"schedules", atTop ? atTop->key : name_};
    return {"rules", table_.key, inRules ? inRules->key : name_};
}

bool Definition::isOwn() const {
    return findAt(scenario_.root(), path()) != nullptr;
}

bool Definition::isInherited() const {
    if (table_.kind == K::Category)
        return !isOwn();
    // The loader also derives some from others.
    return findNamed(scenario_.inheritedRules()[table_.key], name_) ||
           (!isOwn() && findNamed(scenario_.rules().written[table_.key], name_));
}

Value Definition::own() const {
    return valueAt(scenario_.root(), path());
}

bool Definition::standsAlone() const {
    const Value record = own();
    return !record.has("extends") && (record.has("start") || !isInherited());
}

Value Definition::inherited() const {
    Value base = namedValue((isOwn() ? scenario_.inheritedRules() : scenario_.rules().written)[table_.key], name_);
    if (table_.kind != K::Type && table_.kind != K::State)
        return base;
    const Value record = own();
    if (!base.isObject() || (table_.kind == K::State && (record.has("start") || record.has("extends"))))
        base = Value::object();
    if (record.has("extends"))
        base.set("extends", record["extends"]);
    Value table = scenario_.rules().written[table_.key];
    const Member* written = findNamed(table, name_);
    table.set(written ? std::string(written->key) : name_, base);
    return Inheritance(table).recordOf(name_);
}

Value Definition::effective() const {
    const Value& table = scenario_.rules().written[table_.key];
    if (isOwn() && (table_.kind == K::Schedule || (table_.kind == K::State && standsAlone())))
        return own();
    return table_.kind == K::Type || table_.kind == K::State ? Inheritance(table).recordOf(name_)
                                                             : namedValue(table, name_);
}

std::vector<Use> Definition::uses() const {
    std::vector<Use> all = usesOf(scenario_.root(), scenario_.rules(), {table_.kind, {name_}, {}});
    std::erase_if(all, [own = path()](const Use& use) { return startsWith(use.path, own); });
    return all;
}

char Definition::glyph() const {
    const TypeId type = table_.kind == K::Type ? scenario_.rules().types.find(name_) : TypeId();
    return type ? scenario_.rules().types[type].glyph : '\0';
}

void Definition::setOwn(Value& root, Value record) const {
    if (table_.kind == K::Category && root["rules"][table_.key].isString())
        setAt(root, {"rules", table_.key}, itemsOf(root["rules"][table_.key]));
    if (record != Value::object() || !isInherited())
        setAt(root, path(), table_.kind == K::Category ? Value(name_) : std::move(record));
    else if (isOwn())
        prune(root, path());
}

void Definition::setEffective(Value& root, const Value& wanted) const {
    if (standsAlone())
        return setAt(root, path(), wanted);
    const Value base = inherited();
    // A change to a state cannot take a key away, and one that names a start replaces the whole state.
    if (losesKeys(base, wanted) || losesKeys(base["variables"], wanted["variables"]) ||
        (!own().has("extends") && base["start"] != wanted["start"])) {
        Value whole = wanted;
        whole.erase("extends");
        return setAt(root, path(), whole);
    }
    Value patch = patched(own().isObject() ? own() : Value::object(), base, wanted);
    patch.set("nodes", patched(own()["nodes"], base["nodes"], wanted["nodes"]));
    if (patch["nodes"].members().empty())
        patch.erase("nodes");
    setOwn(root, patch);
}

void Definition::rename(Value& root, const std::string& to) const {
    renameUses(root, scenario_.rules(), {table_.kind, {name_}, {}}, to);
    if (table_.kind == K::Type && effective().has("build")) {
        renameUses(root, scenario_.rules(), {K::Type, {name_ + "_site"}, {}}, to + "_site");
        renameAt(root, {"rules", table_.key, name_ + "_site"}, to + "_site");
    }
    if (table_.kind == K::Category)
        setAt(root, path(), to);
    else
        renameAt(root, path(), to);
}

void Definition::remove(Value& root) const {
    if (!isInherited()) {
        removeUses(root, scenario_.rules(), {table_.kind, {name_}, {}});
        if (const char own = glyph(); own != 0)
            clearGlyph(root, own);
    }
    prune(root, path());
}

Value Definition::copy() const {
    Value record = table_.kind == K::Type ? namedValue(scenario_.rules().written[table_.key], name_) : effective();
    record.erase("glyph");
    if (table_.kind == K::State) {
        record.erase("extends");
        Value nodes = record["nodes"];
        std::erase_if(nodes.editMembers(), [](const Member& node) { return node.value.isNull(); });
        record.set("nodes", nodes);
    }
    return record;
}

std::string nameMistake(const Rules& rules, const RuleTable& table, const std::string& name) {
    if (name.empty())
        return "Type a name.";
    // A name has to be one word of a guard, and one step of a path.
    const auto odd = [](char byte) { return (byte & 0x80) == 0 && std::isalnum(byte) == 0 && byte != '_'; };
    if (std::ranges::any_of(name, odd) || std::isdigit(static_cast<unsigned char>(name[0])) != 0)
        return "Use letters, digits and _, and begin with a letter.";
    const K taken = table.kind == K::State ? K::Doing : table.kind == K::Need ? K::Gauge : table.kind;
    Sources unused;
    for (const std::string& other : namesFor(taken, {rules, unused}))
        if (foldedName(other) == foldedName(name))
            return "That name is taken.";
    const bool isReadByName = table.kind == K::Need || table.kind == K::Skill;
    if (isReadByName && (rules.registry->findTerm(name) || rules.needs.find(name) || rules.skills.find(name)))
        return "Guards already use that word.";
    return {};
}

std::string freeName(const Rules& rules, const RuleTable& table, const std::string& stem) {
    std::string name = stem;
    for (int number = 2; number < 1000 && !nameMistake(rules, table, name).empty(); ++number)
        name = stem + '_' + std::to_string(number);
    return name;
}

} // namespace reeve
