#pragma once

#include "core/edit/things.h"
#include "editor/document/content.h"
#include "editor/tools/clip.h"

#include <QString>

#include <map>
#include <set>
#include <unordered_set>

namespace reeve {
struct TypeDef;
}

namespace reeve::editor {

class Document;

/// What the tools put down: a glyph of the map, or an object or agent of a type.
struct Swatch {
    char glyph = 0;
    std::string type;

    bool operator==(const Swatch&) const = default;
};

/// "wall", "tree".
QString glyphName(const Document& document, char glyph);
Rect footprint(const TypeDef& type, Pos at);

/// Changes to the map that keep it sound: nothing ends up off it, or on a blocked tile.
class MapEdit {
public:
    /// The document must not change until `content` has been taken.
    explicit MapEdit(const Document& document);

    /// Why the swatch cannot go there. Empty if it can.
    QString obstacle(const Swatch& swatch, Pos tile) const;
    /// Skips a tile with an obstacle.
    void put(const Swatch& swatch, Pos tile);
    /// The objects and agents there, or if there are none, the tile.
    void erase(Pos tile);
    void erase(const Selection& selection);

    /// Why the clip cannot be put down `by` away from its place. What is `lifted` is not in the way.
    QString obstacle(const Clip& clip, Pos by, const Selection& lifted) const;
    Selection move(const Selection& selection, Pos by);
    Selection paste(const Clip& clip, Pos by);

    /// The old top left tile ends up at `offset`. What falls off is removed.
    void resize(int width, int height, Pos offset);

    const std::set<std::string>& placed() const { return placed_; }
    const std::set<std::string>& removed() const { return removed_; }
    /// What refers to the removed things, and goes with them, in words.
    std::vector<std::string> dependants() const;
    /// Whether there were so many things to place that some were left out.
    bool overflowed() const { return overflowed_; }
    Content content() &&;

private:
    template <class GlyphAt>
    QString obstacle(Rect area, bool agent, bool blocks, const GlyphAt& glyphAt, const Selection& lifted) const;
    std::string freeId(std::string id);
    void stamp(const Clip& clip, Pos by);
    void clear(const Selection& selection);
    // `copies` has the new id of each pasted thing. One that was cut has its old id.
    void restoreUsers(const Clip& clip, const std::map<std::string, std::string>& copies);
    void restoreJobs(const Clip& clip, const std::map<std::string, std::string>& copies);

    const Document& document_;
    Content content_;
    std::set<std::string> placed_;
    std::set<std::string> removed_;
    std::unordered_set<std::string> newIds_;
    std::set<Pos> covered_;
    int nextNumber_ = 1;
    bool overflowed_ = false;
};

} // namespace reeve::editor
