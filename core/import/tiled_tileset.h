#pragma once

#include "core/import/foreign_map.h"
#include "core/import/tiled_document.h"

#include <map>

namespace reeve::tiled {

/// The keys that a class and custom properties give, in the order in which a mapping tries them.
MappingKeys keysOf(const std::string& className, const Properties& properties);

/// The top bits of a global tile id.
namespace flip {
inline constexpr std::uint32_t horizontal = 0x80000000;
inline constexpr std::uint32_t vertical = 0x40000000;
inline constexpr std::uint32_t diagonal = 0x20000000;
inline constexpr std::uint32_t all = 0xF0000000;
} // namespace flip

class Tileset {
public:
    using Point = ForeignMap::Point;

    /// `file` holds the tileset: its pictures are relative to that. `name` is what its keys call it.
    Tileset(const Value& document, const std::filesystem::path& file, std::string name, const Fields& fields);

    /// Its keys and its picture.
    ForeignMap::Tile tile(std::uint32_t id) const;
    /// The point of a tile object that its position names, as fractions of its width and height.
    Point anchor() const { return anchor_; }
    /// In pixels, or 0 where the file does not say.
    Point sizeOf(std::uint32_t id) const;
    /// The size at which a tile layer with this grid draws it.
    Point sizeInLayer(std::uint32_t id, Point grid) const;
    /// Its picture and then its collision shapes, as Tiled draws them into a box of this size, in pixels from the box's
    /// top left.
    std::vector<ForeignMap::Figure> draw(std::uint32_t id, std::uint32_t flips, Point size) const;

private:
    struct Details {
        std::string className;
        Properties properties;
        std::vector<std::string> terrains;
        /// In a collection of images, each tile has its own.
        ForeignMap::Picture picture;
        std::vector<ForeignMap::Figure> collision;
    };

    void readTile(const Value& tile, Details& details, const Value& document, const std::filesystem::path& file,
                  const Fields& fields);
    void readWangSet(const Value& set, const Fields& fields);

    std::string name_;
    /// The first tile's picture.
    ForeignMap::Picture sheet_;
    int columns_ = 0;
    int spacing_ = 0;
    Point anchor_;
    Point offset_;
    bool fitsGrid_ = false;
    bool keepsAspect_ = false;
    std::map<std::uint32_t, Details> details_;
};

} // namespace reeve::tiled
