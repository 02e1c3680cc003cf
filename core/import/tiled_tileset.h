#pragma once

#include "core/import/foreign_map.h"
#include "core/import/tiled_document.h"

#include <map>

namespace reeve::tiled {

/// The keys that a class and custom properties give, in the order in which a mapping tries them.
MappingKeys keysOf(const std::string& className, const Properties& properties);

class Tileset {
public:
    /// `file` holds the tileset: its pictures are relative to that.
    Tileset(const Value& document, const std::filesystem::path& file, const Fields& fields);

    ForeignMap::Tile tile(std::uint32_t id) const;
    /// The point of a tile object that its position names, as fractions of its width and height.
    ForeignMap::Point anchor() const { return anchor_; }
    ForeignMap::Point tileSize() const {
        return {static_cast<double>(sheet_.width), static_cast<double>(sheet_.height)};
    }

private:
    struct Details {
        std::string className;
        Properties properties;
        std::vector<std::string> terrains;
        std::filesystem::path image;
    };

    void readTerrains(const Value& set, const Fields& fields);

    std::string name_;
    /// The first tile's picture.
    ForeignMap::Picture sheet_;
    int columns_ = 0;
    int spacing_ = 0;
    ForeignMap::Point anchor_;
    std::map<std::uint32_t, Details> details_;
};

} // namespace reeve::tiled
