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
    static const std::vector<std::string> kinds{"tile", "class", "property", "terrain", "tileset", "layer",
                                                "name", "shape", "overhang", "cell",    "empty"};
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

/// `isSolid`, `is_solid` and `Is Solid 2` are all `is`, `solid`.
std::vector<std::string> wordsIn(std::string_view name) {
    std::string spaced;
    for (const char letter : name) {
        const bool capital = letter >= 'A' && letter <= 'Z';
        if (capital && !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z')
            spaced += ' ';
        spaced += capital || (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0 ? letter : ' ';
    }
    std::vector<std::string> words;
    for (std::string_view rest = trimmed(spaced); !rest.empty(); rest = trimmed(splitAt(rest, ' ').second))
        words.push_back(foldedName(splitAt(rest, ' ').first));
    return words;
}

bool isListed(const std::string& word, std::string_view list) {
    return std::ranges::any_of(importDefaults()[list].items(),
                               [&](const Value& each) { return sameWord(word, each.text()); });
}

/// A name as one word, without its numbers or a first "is" or "has".
std::string bareWord(std::string_view name) {
    const std::vector<std::string> words = wordsIn(name);
    const bool asks = words.size() > 1 && (words.front() == "is" || words.front() == "has");
    return fmt::format("{}", fmt::join(words.begin() + (asks ? 1 : 0), words.end(), ""));
}

bool namesCollisions(std::string_view name) {
    const std::vector<std::string> words = wordsIn(name);
    const auto denies = [](const std::string& word) { return isListed(word, "excepting_words"); };
    const auto blocks = [](const std::string& word) { return isListed(word, "collision_words"); };
    return isListed(bareWord(name), "collision_names") || blocks(bareWord(name)) ||
           (std::ranges::any_of(words, blocks) && std::ranges::none_of(words, denies));
}

/// Before Tiled 0.16 every property was text.
std::optional<bool> truthOf(std::string_view value) {
    const std::string word = foldedName(value);
    if (word == "true" || word == "1" || word == "yes" || word == "t")
        return true;
    return word == "false" || word == "0" || word == "no" || word == "f" ? std::optional(false) : std::nullopt;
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
    targets.push_back({Kind::Ignore, std::string(Mapping::none)});
    return targets;
}

const Value& importDefaults() {
    static const Value defaults = parseJson(std::string(*embeddedText("import/defaults.json"))).value();
    return defaults;
}

std::pair<std::string_view, std::string_view> splitKey(std::string_view key) {
    return splitAt(key, ':');
}

std::optional<bool> saysBlocking(std::string_view key) {
    const auto [kind, rest] = splitKey(key);
    if (kind == "shape" ||
        ((kind == "class" || kind == "terrain" || kind == "layer" || kind == "name") && namesCollisions(rest)))
        return true;
    if (kind == "class" && isListed(bareWord(rest), "passable_names"))
        return false;
    if (kind != "property")
        return std::nullopt;
    const auto [name, value] = splitAt(rest, '=');
    const std::optional<bool> truth = truthOf(value);
    if (truth == true && isListed(bareWord(name), "passable_names"))
        return false;
    if (truth && isListed(bareWord(name), "walkable_names"))
        return !*truth;
    if (isListed(squeezed(name), "naming_properties") && namesCollisions(value))
        return true;
    return namesCollisions(name) ? truth : std::nullopt;
}

bool saysPassable(const MappingKeys& keys) {
    return std::ranges::any_of(keys, [](const std::string& key) { return saysBlocking(key) == false; });
}

bool Mapping::Decision::isGuess() const {
    return target != nullptr && !chosen && key != "empty" && !key.starts_with("cell:") &&
           !foldedName(key).starts_with("property:reeve=");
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
    if (kind == "overhang" && wanted != nullptr && wanted != &targets_.back())
        return tl::unexpected<std::string>("an overhang is what its tile is; it can only be made none");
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
    // "Walls 2" is more walls, unless the rules have a type of that very name.
    for (const std::string& wanted : {squeezed(word), bareWord(word)}) {
        for (const ImportTarget& each : targets_)
            if (sameWord(wanted, each.name))
                return &each;
        for (const Member& other : importDefaults()["words"].members())
            if (sameWord(wanted, other.key))
                return target(other.value.text());
    }
    return nullptr;
}

const ImportTarget* Mapping::namedBy(const std::string& key) const {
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

const ImportTarget* Mapping::defaultFor(const std::string& key) const {
    for (const Member& known : importDefaults()["keys"].members())
        if (foldedName(known.key) == foldedName(key))
            return target(known.value.text());
    if (const ImportTarget* named = namedBy(key); named != nullptr && named != &targets_.back())
        return named;
    return saysBlocking(key).value_or(false) ? &wall() : nullptr;
}

Mapping::Decision Mapping::decide(const MappingKeys& keys) const {
    // An object's name is only a hint: a camp that is called "Trees" is still a camp.
    Decision hinted;
    for (const std::string& key : keys) {
        const ImportTarget* chosen = chosenFor(key);
        if (chosen == &targets_.back())
            continue;
        if (chosen != nullptr)
            return {chosen, key, true};
        const ImportTarget* assumed = defaultFor(key);
        if (assumed != nullptr && splitKey(key).first != "name")
            return {assumed, key};
        if (assumed != nullptr)
            hinted = {assumed, key};
    }
    return hinted;
}

Mapping::Decision Mapping::meaningOf(const std::string& key) const {
    const ImportTarget* chosen = chosenFor(key);
    return {chosen != nullptr ? chosen : defaultFor(key), key, chosen != nullptr};
}

bool Mapping::ignoresLayer(const MappingKeys& keys) const {
    return std::ranges::any_of(keys, [&](const std::string& key) { return decide({key}).target == &targets_.front(); });
}

} // namespace reeve
