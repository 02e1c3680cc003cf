#pragma once

#include "editor/document/references.h"

// The named parts of the rules. Each is built in or included, the scenario's own, or the one changed by the other.

namespace reeve::editor {

class Document;

struct Table {
    /// Under `rules`.
    const char* key;
    const char* noun;
    ParamKind kind;
};

namespace tables {
inline constexpr Table types{"types", "type", ParamKind::Type};
inline constexpr Table goods{"goods", "good", ParamKind::Good};
inline constexpr Table needs{"needs", "need", ParamKind::Need};
inline constexpr Table states{"states", "state", ParamKind::State};
inline constexpr Table schedules{"schedules", "schedule", ParamKind::Schedule};
inline constexpr Table categories{"categories", "category", ParamKind::Category};
} // namespace tables

/// The member of a table of names, however its name is spelt.
const Member* findNamed(const Value& table, std::string_view name);

/// One of them, in a document as it is now.
class Definition {
public:
    Definition(Document& document, const Table& table, std::string name);

    const std::string& name() const { return name_; }
    ParamKind kind() const { return table_.kind; }
    /// Where the scenario has it, or would.
    JsonPath path() const;
    bool isOwn() const;
    /// Built in or included, so that it can be changed here but not renamed or deleted.
    bool isInherited() const;

    /// What the scenario itself says.
    Value own() const;
    /// What holds wherever the scenario says nothing.
    Value inherited() const;
    Value effective() const;
    std::vector<Use> uses() const;
    /// How many tiles of the map are its glyph.
    int tileCount() const;

    // These change a copy of the document's root or content.

    /// An empty record that would change nothing is taken out.
    void setOwn(Value& root, Value record) const;
    /// For a state: writes as little as makes `effective` this.
    void setEffective(Value& root, const Value& wanted) const;
    void rename(Value& root, const std::string& to) const;
    /// An inherited one goes back to how it was. Any other goes, with what cannot do without it.
    void remove(Content& content) const;
    /// What a copy under another name would be.
    Value copy() const;

private:
    bool standsAlone() const;
    char glyph() const;

    Document& document_;
    Table table_;
    std::string name_;
};

/// Why a name cannot be given to a new one. Empty if it can.
std::string nameMistake(const Document& document, const Table& table, const std::string& name);
/// The stem, with a number if it is taken.
std::string freeName(const Document& document, const Table& table, const std::string& stem);

} // namespace reeve::editor
