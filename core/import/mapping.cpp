#include "core/import/mapping.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/files/embedded.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace reeve {
namespace {

const std::vector<std::string>& keyKinds() {
    static const std::vector<std::string> kinds{"tile",  "class", "property", "terrain", "tileset",
                                                "layer", "name",  "cell",     "empty"};
    return kinds;
}

/// `LumberCamp`, `lumber camp` and `lumber_camp` are one word.
std::string squeezed(std::string_view name) {
    std::string word = foldedName(name);
    std::erase(word, '_');
    return word;
}

bool sameWord(const std::string& squeezedWord, std::string_view name) {
    return squeezedWord == squeezed(name) || squeezedWord == squeezed(plural(name));
}

struct TileRange {
    std::string tileset;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
};

/// `tile:outdoor/12` or `tile:outdoor/12-20`.
std::optional<TileRange> tileRange(std::string_view key) {
    const auto [kind, rest] = splitKey(key);
    const std::size_t slash = rest.rfind('/');
    if (foldedName(kind) != "tile" || slash == std::string_view::npos)
        return std::nullopt;
    const std::string_view ids = rest.substr(slash + 1);
    const auto first = toNumber<std::uint32_t>(splitAt(ids, '-').first);
    const auto last =
        ids.find('-') == std::string_view::npos ? first : toNumber<std::uint32_t>(splitAt(ids, '-').second);
    if (!first || !last || *first > *last)
        return std::nullopt;
    return TileRange{foldedName(rest.substr(0, slash)), *first, *last};
}

bool isPattern(std::string_view key) {
    const std::optional<TileRange> range = tileRange(key);
    return range ? range->first != range->last
                 : foldedName(splitKey(key).first) == "property" && key.find('=') == std::string_view::npos;
}

bool covers(std::string_view pattern, std::string_view key) {
    if (foldedName(pattern) == foldedName(key))
        return true;
    if (const std::optional<TileRange> range = tileRange(pattern)) {
        const std::optional<TileRange> tile = tileRange(key);
        return tile && tile->tileset == range->tileset && tile->first >= range->first && tile->first <= range->last;
    }
    const auto [name, value] = splitAt(key, '=');
    return isPattern(pattern) && foldedName(name) == foldedName(pattern) && !value.empty() && value != "0" &&
           foldedName(value) != "false";
}

} // namespace

std::vector<ImportTarget> importTargets(const Rules& rules) {
    using Kind = ImportTarget::Kind;
    std::vector<ImportTarget> targets{{Kind::Ignore, "ignore"}};
    for (const auto& [terrain, name] : {std::pair{Terrain::Floor, "floor"},
                                        {Terrain::Rough, "rough"},
                                        {Terrain::Door, "door"},
                                        {Terrain::Wall, "wall"},
                                        {Terrain::Water, "water"}})
        targets.push_back({Kind::Terrain, name, glyphOf(terrain), blocksWalking(terrain)});
    for (const TypeDef& type : rules.types)
        if (!type.isAgent)
            targets.push_back({Kind::Object, type.name, type.glyph, type.blocks, type.size.x, type.size.y, type.icon});
    for (const TypeDef& type : rules.types)
        if (type.isAgent)
            targets.push_back({.kind = Kind::Agent, .name = type.name, .icon = type.icon});
    return targets;
}

const Value& importDefaults() {
    static const Value defaults = parseJson(std::string(*embeddedText("import/defaults.json"))).value();
    return defaults;
}

std::pair<std::string_view, std::string_view> splitKey(std::string_view key) {
    return splitAt(key, ':');
}

const ImportTarget* Mapping::target(std::string_view name) const {
    auto found = std::ranges::find_if(targets_, [&](const ImportTarget& each) {
        return name.size() == 1 && each.glyph != 0 && name.front() == each.glyph;
    });
    if (found == targets_.end())
        found = std::ranges::find_if(targets_, [wanted = foldedName(name)](const ImportTarget& each) {
            return foldedName(each.name) == wanted;
        });
    return found == targets_.end() ? nullptr : &*found;
}

tl::expected<void, std::string> Mapping::choose(const std::string& key, std::string_view targetName) {
    const std::string kind = foldedName(splitKey(key).first);
    if (std::ranges::count(keyKinds(), kind) == 0)
        return tl::unexpected(unknownName("kind of key", splitKey(key).first, keyKinds()));
    if (kind == "tile" && !tileRange(key))
        return tl::unexpected(fmt::format("{} should read tile:TILESET/ID or tile:TILESET/FIRST-LAST", inQuotes(key)));
    const ImportTarget* wanted = target(targetName);
    if (wanted == nullptr && foldedName(targetName) != byDefault) {
        std::vector<std::string> names;
        std::ranges::transform(targets_, std::back_inserter(names), &ImportTarget::name);
        return tl::unexpected(unknownName("tile or type", targetName, names));
    }
    const std::string folded = foldedName(key);
    if (chosen_.erase(folded) > 0) {
        std::erase_if(patterns_, [&](const std::string& each) { return foldedName(each) == folded; });
        auto& members = choices_.editMembers();
        const auto old =
            std::ranges::find_if(members, [&](const Member& each) { return foldedName(each.key) == folded; });
        if (wanted != nullptr)
            *old = {key, wanted->name};
        else
            members.erase(old);
    } else if (wanted != nullptr) {
        choices_.editMembers().push_back({key, wanted->name});
    }
    if (wanted != nullptr) {
        chosen_[folded] = static_cast<std::size_t>(wanted - targets_.data());
        if (isPattern(key))
            patterns_.insert(patterns_.begin(), key);
    }
    return {};
}

tl::expected<void, std::string> Mapping::chooseTyped(std::string_view entry, const MappingKeys& present) {
    const std::size_t equals = entry.rfind('=');
    if (equals == std::string_view::npos)
        return tl::unexpected<std::string>("expected KEY=TARGET, such as class:Rock=wall");
    const std::string typed(trimmed(entry.substr(0, equals)));
    const std::string_view targetName = trimmed(entry.substr(equals + 1));
    if (chosen_.contains(foldedName(typed)) ||
        std::ranges::any_of(present, [&](const std::string& key) { return covers(typed, key); }))
        return choose(typed, targetName);
    MappingKeys meant;
    for (const std::string& kind : keyKinds())
        if (const std::string key = fmt::format("{}:{}", kind, typed);
            std::ranges::any_of(present, [&](const std::string& each) { return covers(key, each); }))
            meant.push_back(key);
    if (meant.size() == 1)
        return choose(meant.front(), targetName);
    if (!meant.empty())
        return tl::unexpected(fmt::format("{} could mean {}; say which", inQuotes(typed), listed(meant, "or")));
    const std::string nearest = nearestName(typed, present);
    return tl::unexpected(fmt::format("nothing in the map has the key {}{}", inQuotes(typed),
                                      nearest.empty() ? "" : fmt::format("; did you mean {}?", inQuotes(nearest))));
}

const ImportTarget* Mapping::chosenFor(const std::string& key) const {
    auto found = chosen_.find(foldedName(key));
    for (auto pattern = patterns_.begin(); found == chosen_.end() && pattern != patterns_.end(); ++pattern)
        if (covers(*pattern, key))
            found = chosen_.find(foldedName(*pattern));
    return found == chosen_.end() ? nullptr : &targets_[found->second];
}

const ImportTarget* Mapping::calledLike(std::string_view word) const {
    const std::string wanted = squeezed(word);
    for (const ImportTarget& each : targets_)
        if (sameWord(wanted, each.name))
            return &each;
    for (const Member& other : importDefaults()["words"].members())
        if (sameWord(wanted, other.key))
            return target(other.value.text());
    return nullptr;
}

const ImportTarget* Mapping::defaultFor(const std::string& key) const {
    for (const Member& known : importDefaults()["keys"].members())
        if (foldedName(known.key) == foldedName(key))
            return target(known.value.text());
    const auto [kind, rest] = splitKey(key);
    if (kind == "class" || kind == "terrain" || kind == "layer" || kind == "name")
        return calledLike(rest);
    if (kind != "property")
        return nullptr;
    const auto [name, value] = splitAt(rest, '=');
    if (foldedName(value) == "true")
        return calledLike(name);
    if (std::ranges::count(importDefaults()["naming_properties"].items(), Value(foldedName(name))) == 0)
        return nullptr;
    const ImportTarget* named = calledLike(value);
    return named != nullptr ? named : target(value);
}

Mapping::Decision Mapping::decide(const MappingKeys& keys) const {
    // An object's name is only a hint: a camp that is called "Trees" is still a camp.
    Decision hinted;
    for (const std::string& key : keys) {
        if (const ImportTarget* chosen = chosenFor(key))
            return {chosen, key, true};
        const ImportTarget* assumed = defaultFor(key);
        if (assumed != nullptr && splitKey(key).first != "name")
            return {assumed, key};
        if (assumed != nullptr)
            hinted = {assumed, key};
    }
    return hinted;
}

bool Mapping::ignoresLayer(const MappingKeys& keys) const {
    return std::ranges::any_of(keys, [&](const std::string& key) { return decide({key}).target == &targets_.front(); });
}

} // namespace reeve
