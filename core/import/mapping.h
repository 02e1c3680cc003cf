#pragma once

#include "core/import/foreign_map.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reeve {

struct Rules;

/// Something that a foreign tile or object can become.
struct ImportTarget {
    enum class Kind { Ignore, Terrain, Object, Agent };

    Kind kind = Kind::Ignore;
    std::string name;
    /// 0 for a type that has none.
    char glyph = 0;
    bool blocks = false;
    int width = 1;
    int height = 1;
    std::string icon;
};

/// `ignore`, then plain floor, then all else that the rules define, and last `none`.
std::vector<ImportTarget> importTargets(const Rules& rules);

/// The contents of resources/import/defaults.json.
const Value& importDefaults();

/// The kind of a key, and the rest: `class` and `Tree`.
std::pair<std::string_view, std::string_view> splitKey(std::string_view key);

/// Whether a key says that a thing blocks (`layer:Collision`, `shape`), or that it does not (`property:solid=false`).
/// Nothing for a key that is not about collisions.
std::optional<bool> saysBlocking(std::string_view key);
bool saysPassable(const MappingKeys& keys);

/// What each tile and object of a foreign map becomes: the user's choices, and defaults for the rest.
class Mapping {
public:
    /// As a target, takes a choice back.
    static constexpr std::string_view byDefault = "default";
    /// As a target, takes a key's meaning away, so that the next key decides.
    static constexpr std::string_view none = "none";

    struct Decision {
        /// Null when nothing decides.
        const ImportTarget* target = nullptr;
        std::string key;
        bool chosen = false;

        /// Whether it rests on what a name seems to mean, rather than on the user's word or on the format.
        bool isGuess() const;
    };

    explicit Mapping(std::vector<ImportTarget> targets) : targets_(std::move(targets)) {}

    const std::vector<ImportTarget>& targets() const { return targets_; }
    const ImportTarget& floor() const { return targets_[1]; }
    const ImportTarget& wall() const { return *target("wall"); }
    /// By name or glyph.
    const ImportTarget* target(std::string_view name) const;

    [[nodiscard]] tl::expected<void, std::string> choose(const std::string& key, std::string_view target);
    /// `KEY=TARGET` as typed. A key that is none of `present` is a mistake, and one with no kind is looked up there.
    [[nodiscard]] tl::expected<void, std::string> chooseTyped(std::string_view entry, const MappingKeys& present);
    /// An object of targets by key, in the order chosen.
    const Value& choices() const { return choices_; }

    const ImportTarget* chosenFor(const std::string& key) const;
    const ImportTarget* defaultFor(const std::string& key) const;
    /// The first key with a choice or a default decides.
    Decision decide(const MappingKeys& keys) const;
    /// What one key stands for, which may be `none`.
    Decision meaningOf(const std::string& key) const;
    /// Whether the user has left out the layer with these keys, or a group around it.
    bool ignoresLayer(const MappingKeys& keys) const;

private:
    const ImportTarget* calledLike(std::string_view word) const;
    const ImportTarget* namedBy(const std::string& key) const;

    std::vector<ImportTarget> targets_;
    Value choices_ = Value::object();
    /// Indices into `targets_`, by the form in which keys are compared.
    std::map<std::string, std::size_t> chosen_;
    /// The chosen keys that stand for many: a range of tiles, or a property with no value.
    std::vector<std::string> patterns_;
};

} // namespace reeve
