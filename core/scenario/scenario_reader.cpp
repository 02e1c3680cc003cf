#include "core/scenario/format.h"
#include "core/scenario/plans.h"
#include "core/scenario/reader.h"
#include "core/scenario/registry.h"
#include "core/scenario/rule_parts.h"
#include "core/scenario/terrain.h"

#include <fmt/format.h>

#include <memory_resource>
#include <unordered_map>

namespace reeve {
namespace {

class ScenarioReader {
public:
    ScenarioReader(const Value& root, Scenario& scenario, Sources& sources)
        : root_(root), scenario_(scenario), rules_(scenario.rules), sources_(sources) {}

    void read() {
        Value rest = root_;
        for (const char* partOfRules : {"rules", "schedules"})
            if (rest[partOfRules].isObject())
                rest.erase(partOfRules);
        const bool fewEnough =
            withinLimit(root_["agents"].items().size(), limits::agents, "agents", root_["agents"], sources_);
        if (!fewEnough)
            rest.erase("agents");
        checkRecord(rest, format::scenario(), {rules_, sources_}, "the scenario");

        const Fields fields(root_, format::scenario(), rules_);
        scenario_.name = fields["name"].text();
        scenario_.note = root_["note"].text();
        scenario_.seed = static_cast<std::uint64_t>(std::clamp(fields["seed"].number(), 0.0, 9e15));
        scenario_.clock.start = parseTimeOfDay(fields.nested("clock")["start"].text()).value_or(0);
        scenario_.clock.perMinute = rules_.settings.perMinute;
        readMap(root_["map"]["rows"]);
        scenario_.ground = foldedName(root_["map"]["ground"].text());
        scenario_.objects.reserve(root_["objects"].items().size());
        ids_.reserve(root_["objects"].items().size() + root_["agents"].items().size());
        for (const Value& each : root_["objects"].items())
            readListedObject(each);
        if (fewEnough)
            for (const Value& each : root_["agents"].items())
                readListedAgent(each);
        checkOwners();
        scenario_.goals = readGoals(root_["goals"], scenario_, sources_);
        readOrders(itemsOf(root_["orders"]));
        const KnownIds ids = knownIds();
        for (const Value& each : root_["expect"].items())
            if (auto expectation = readExpectation(each, scenario_.clock, rules_, {rules_, sources_, {}, &ids}))
                scenario_.expectations.push_back(std::move(*expectation));
    }

private:
    enum class Cover : std::uint8_t { None, Stump, Blocked };

    void readMap(const Value& written) {
        const Value::Array rows = itemsOf(written);
        const std::size_t width = rows.empty() ? 0 : usualWidth(rows);
        if (width > limits::mapSide || rows.size() > limits::mapSide)
            return sources_.error(written, fmt::format("the map is {} × {}, larger than the limit of {} × {}", width,
                                                       rows.size(), limits::mapSide, limits::mapSide));
        if (width == 0 && !written.isNull())
            sources_.error(written, "the map has no tiles");
        if (width == 0)
            return;
        std::array<bool, 256> known{};
        for (const std::string& glyph : namesFor(ParamKind::Glyph, {rules_, sources_}))
            known[static_cast<unsigned char>(glyph[0])] = true;
        scenario_.width = static_cast<int>(width);
        scenario_.height = static_cast<int>(rows.size());
        scenario_.glyphs.reserve(width * rows.size());
        for (const Value& row : rows) {
            std::string glyphs = row.text();
            const auto isUnknown = [&](char glyph) { return !known[static_cast<unsigned char>(glyph)]; };
            if (const auto bad = std::ranges::find_if(glyphs, isUnknown); bad != glyphs.end()) {
                const auto end = std::find_if(bad + 1, glyphs.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
                sources_.error(row.begin == 0 ? 0 : row.begin + 1 + (bad - glyphs.begin()),
                               fmt::format("unknown glyph {}; the glyphs are {}", inQuotes(std::string(bad, end)),
                                           fmt::join(namesFor(ParamKind::Glyph, {rules_, sources_}), " ")));
                std::ranges::replace_if(glyphs, isUnknown, glyphOf(Terrain::Floor));
            } else if (glyphs.size() != width && row.isString()) {
                sources_.error(row, fmt::format("this row has {}, but the map is {} wide",
                                                counted(std::ssize(glyphs), "tile"), width));
            }
            glyphs.resize(width, glyphOf(Terrain::Floor));
            scenario_.glyphs += glyphs;
        }
        covered_.resize(scenario_.glyphs.size());
    }

    /// The width of most rows, so that a ragged map blames the odd one.
    static std::size_t usualWidth(const Value::Array& rows) {
        std::unordered_map<std::size_t, int> counts;
        std::size_t usual = rows[0].text().size();
        for (const Value& row : rows)
            if (const int count = ++counts[row.text().size()]; count > counts[usual])
                usual = row.text().size();
        return usual;
    }

    void declareId(const Value& id, bool isAgent) {
        if (id.isString() &&
            (isGlyphObject(id.text()) || !ids_.emplace(id.text(), isAgent ? agentBit : objectBit).second))
            sources_.error(id, fmt::format("the id {} is used twice", inQuotes(id.text())));
    }

    bool isGlyphObject(const std::string& id) const {
        const auto named = parseGlyphObjectName(rules_, id);
        return named && scenario_.bounds().contains(named->second) &&
               scenario_.glyphAt(named->second) == rules_.types[named->first].glyph;
    }

    bool onMap(Rect area, const Value& at, std::string_view what) {
        const bool inside = area.clipped(scenario_.bounds()) == area;
        if (!inside && scenario_.width > 0)
            sources_.error(at,
                           fmt::format("{} is off the map, which is {} × {}", what, scenario_.width, scenario_.height));
        return inside;
    }

    void requireFree(Rect area, const Value& record, Cover adds, bool onAnyGround = false) {
        const std::string id = inQuotes(record["id"].text());
        if (!record["at"].pos() || !onMap(area, record["at"], id))
            return;
        std::optional<Pos> blocked;
        area.forEach([&](Pos at) {
            const std::optional<Terrain> terrain = terrainOfGlyph(scenario_.glyphAt(at));
            Cover& cover = covered_[static_cast<std::size_t>(at.y) * scenario_.width + at.x];
            if (!terrain || (blocksWalking(*terrain) && !onAnyGround) || cover == Cover::Blocked ||
                (adds != Cover::None && cover != Cover::None))
                blocked = blocked.value_or(at);
            else
                cover = std::max(cover, adds);
        });
        if (blocked)
            sources_.error(record["at"], fmt::format("{} is on the blocked tile ({}, {}), {}", id, blocked->x,
                                                     blocked->y, blockerOf(*blocked)));
    }

    std::string blockerOf(Pos at) const {
        const std::optional<Terrain> terrain = terrainOfGlyph(scenario_.glyphAt(at));
        if (!terrain)
            return "where the map has " + glyphObjectName(rules_.types[rules_.typeOfGlyph(scenario_.glyphAt(at))], at);
        if (blocksWalking(*terrain))
            return terrain == Terrain::Water ? "which is water; put it on the shore" : "which is a wall";
        return "where an earlier object stands";
    }

    void report(const Value& record, const std::vector<std::pair<std::string, std::string>>& mistakes) {
        for (const auto& [key, message] : mistakes)
            sources_.error(record[key], message);
    }

    void readListedObject(const Value& record) {
        const Fields fields(record, format::object(), rules_);
        ObjectSpec spec = readObject(fields);
        declareId(record["id"], false);
        if (!spec.type || rules_.types[spec.type].isAgent)
            return;
        const TypeDef& type = rules_.types[spec.type];
        const bool isStump = type.whenEmpty == TypeDef::WhenEmpty::Stump && spec.stock.empty();
        requireFree(Rect::sized(spec.at, type.size.x, type.size.y), record,
                    !type.blocks ? Cover::None
                    : isStump    ? Cover::Stump
                                 : Cover::Blocked,
                    type.firstRecipe() && type.firstRecipe()->becomesTile);
        for (const Pos waypoint : spec.route)
            onMap(Rect::at(waypoint), record["route"], "a waypoint of " + inQuotes(spec.id));
        report(record, objectMistakes(fields));
        scenario_.objects.push_back(std::move(spec));
    }

    void readListedAgent(const Value& record) {
        const Fields fields(record, format::agent(), rules_);
        AgentSpec spec = readAgent(fields);
        declareId(record["id"], true);
        if (!spec.type || !rules_.types[spec.type].isAgent)
            return;
        requireFree(Rect::at(spec.at), record, Cover::None);
        report(record, agentMistakes(fields));
        scenario_.agents.push_back(std::move(spec));
    }

    /// An owner must be there from the start.
    void checkOwners() {
        const KnownIds listed = knownIds();
        for (const Value& object : root_["objects"].items())
            if (object["owner"].isString())
                checkValue(object["owner"], *findParam(format::object(), "owner"), {rules_, sources_, {}, &listed});
    }

    /// Finds the ids that orders bring into being, wherever in the list those stand.
    void declareLaterIds(const Value::Array& orders) {
        for (const Value& order : orders) {
            if (const Value& id = order["agent"]["id"]; id.isString())
                ids_[id.text()] |= agentBit;
            if (const Value& id = order["object"]["id"]; id.isString())
                ids_[id.text()] |= objectBit;
            if (const auto corner = order["at"].pos(); corner && order["tile"].text().size() == 1)
                if (const TypeId type = rules_.typeOfGlyph(order["tile"].text()[0]))
                    painted_.emplace_back(type, Rect::spanning(*corner, order["to"].pos().value_or(*corner)));
        }
    }

    bool existsAtSomeTime(ParamKind kind, const std::string& id) const {
        if (const auto found = ids_.find(id); found != ids_.end() && (found->second & bitsFor(kind)) != 0)
            return true;
        if (kind == ParamKind::Agent)
            return false;
        // What the run itself makes is named TYPE#NUMBER.
        const std::size_t sign = id.rfind('#');
        if (sign != std::string::npos && rules_.types.find(id.substr(0, std::min(sign, id.find('@')))))
            return true;
        const auto named = parseGlyphObjectName(rules_, id);
        return isGlyphObject(id) || (named && std::ranges::any_of(painted_, [&](const auto& paint) {
                                         return paint.first == named->first && paint.second.contains(named->second);
                                     }));
    }

    KnownIds knownIds() const {
        return {[this](ParamKind kind, const std::string& id) { return existsAtSomeTime(kind, id); },
                [this](ParamKind kind) {
                    std::vector<std::string> names;
                    for (const auto& [id, bits] : ids_)
                        if ((bits & bitsFor(kind)) != 0)
                            names.emplace_back(id);
                    std::ranges::sort(names);
                    return names;
                }};
    }

    void readOrders(const Value::Array& orders) {
        declareLaterIds(orders);
        const KnownIds ids = knownIds();
        for (const Value& written : orders) {
            std::optional<Order> order = readOrder(written, scenario_.clock, {rules_, sources_, {}, &ids}, 0);
            if (!order)
                continue;
            requireOnMap(written, order->kind->params);
            scenario_.orders.push_back(std::move(*order));
        }
    }

    void requireOnMap(const Value& record, const Params& params) {
        for (const Param& param : params) {
            const Value& value = record[param.name];
            if (param.kind == ParamKind::Record)
                requireOnMap(value, *param.fields);
            else if (param.kind == ParamKind::Position)
                for (const Value& at : itemsOf(value, param.kind))
                    onMap(Rect::at(*at.pos()), at, fmt::format("the tile ({}, {})", at.pos()->x, at.pos()->y));
        }
    }

    static constexpr int agentBit = 1;
    static constexpr int objectBit = 2;
    static int bitsFor(ParamKind kind) {
        return (kind == ParamKind::Object ? 0 : agentBit) | (kind == ParamKind::Agent ? 0 : objectBit);
    }

    const Value& root_;
    Scenario& scenario_;
    Rules& rules_;
    Sources& sources_;
    std::vector<Cover> covered_;
    std::pmr::monotonic_buffer_resource idMemory_;
    /// The texts belong to `root_`.
    std::pmr::unordered_map<std::string_view, int> ids_{&idMemory_};
    std::vector<std::pair<TypeId, Rect>> painted_;
};

} // namespace

Scenario readScenario(const Value& root, const Value& builtinRules, const std::vector<Value>& includedRules,
                      std::shared_ptr<const Registry> registry, Sources& sources) {
    std::vector<Value> layers = includedRules;
    if (root["rules"].isObject())
        layers.push_back(root["rules"]);
    Scenario scenario;
    scenario.ownRules = Value::object();
    for (const Value& layer : layers)
        scenario.ownRules = mergeRules(scenario.ownRules, layer);
    layers.insert(layers.begin(), builtinRules);
    if (root["schedules"].isObject())
        layers.push_back(Value::object({{"schedules", root["schedules"]}}));
    scenario.rules = readRules(layers, std::move(registry), sources);
    for (const Member& each : root["schedules"].members())
        if (const ScheduleId id = scenario.rules.schedules.find(each.key))
            scenario.rules.schedules[id].isScenarios = true;
    ScenarioReader(root, scenario, sources).read();
    return scenario;
}

} // namespace reeve
