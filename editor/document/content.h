#pragma once

#include "core/base/diagnostics.h"
#include "core/base/function_ref.h"
#include "core/edit/references.h"
#include "editor/document/tile_grid.h"

#include <set>

namespace reeve::editor {

/// A scenario at one point of its editing. Copies are cheap and independent, and may be read on other threads.
class Content {
public:
    /// Fails only if there is nothing to show: the text is not a JSON object, or is of another version or too large.
    /// What had to be changed for it to open goes to `mended`.
    [[nodiscard]] static Result<Content> read(std::string bytes, const std::string& name, Diagnostics& mended);
    /// A new file.
    static Content of(const Value& scenario);

    /// UTF-8, for the loader.
    std::string text() const;
    /// As saved.
    std::string bytes() const;
    bool isOpen() const { return origin_ != nullptr; }
    bool sameAs(const Content& other) const;

    /// For an edit that also changes the map: `change` gets the whole file, with its rows.
    void editWithRows(FunctionRef<void(Value& root)> change);
    /// Makes the change in `root`, and notes it in `relabellings`.
    void relabel(Relabelling change, const Rules& rules);
    /// If `root` has been given rows of its own, makes them the tiles.
    void adoptRows();
    /// Fills up short rows, and turns glyphs that are not `known` into floor.
    void mendRows(std::string_view known);

    /// The whole file, but for the map's rows: these are null here, and are in `tiles`.
    Value root;
    TileGrid tiles;
    /// Those made since the file was opened, the oldest first. They are not saved.
    std::vector<Relabelling> relabellings;
    /// The numbers of the orders, given while simulating, that have been written into `root`. They are not saved.
    std::set<int> keptOrders;

private:
    struct Origin;
    Value scenario() const;

    std::shared_ptr<const Origin> origin_;
};

} // namespace reeve::editor
