#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/import/tiled_document.h"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>
#include <pugixml.hpp>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <map>

namespace reeve::tiled {
namespace {

/// The offset of the first byte that is not UTF-8.
std::optional<std::size_t> firstBadByte(std::string_view text) {
    rapidjson::MemoryStream stream(text.data(), text.size());
    for (std::size_t at = 0; at < text.size(); at = stream.Tell())
        if (unsigned code = 0; !rapidjson::UTF8<>::Decode(stream, &code))
            return at;
    return std::nullopt;
}

/// pugixml can convert Latin-1, but knows no windows-1252, and the places of its values would be lost.
bool declaresLatin1(std::string_view text) {
    const std::string declaration = foldedName(text.substr(0, std::min<std::size_t>(text.find("?>"), 200)));
    return declaration.find("8859_1") != std::string::npos || declaration.find("latin1") != std::string::npos ||
           declaration.find("windows_1252") != std::string::npos;
}

/// Child elements that the JSON format gathers in a list.
struct ListedChild {
    std::string_view parent;
    std::string_view element;
    std::string_view list;
    std::string_view layerType;
};

constexpr auto listedChildren = std::to_array<ListedChild>({
    {"map", "tileset", "tilesets"},
    {"map", "layer", "layers", "tilelayer"},
    {"map", "objectgroup", "layers", "objectgroup"},
    {"map", "imagelayer", "layers", "imagelayer"},
    {"map", "group", "layers", "group"},
    {"objectgroup", "object", "objects"},
    {"tileset", "tile", "tiles"},
    {"wangsets", "wangset", "wangsets"},
    {"terraintypes", "terrain", "terrains"},
    {"wangset", "wangcolor", "colors"},
    {"wangset", "wangcornercolor", "cornercolors"},
    {"wangset", "wangedgecolor", "edgecolors"},
    {"wangset", "wangtile", "wangtiles"},
});

class XmlReader {
public:
    XmlReader(const Sources::Text& text, Sources& sources)
        : buffer_(text.content), base_(text.base), sources_(sources) {}

    std::optional<Value> read() {
        pugi::xml_document document;
        const pugi::xml_parse_result parsed =
            document.load_buffer_inplace(buffer_.data(), buffer_.size(), pugi::parse_default, pugi::encoding_utf8);
        if (!parsed) {
            std::string cause = parsed.description();
            cause.front() = foldedName(cause).front();
            sources_.error(base_ + static_cast<Offset>(parsed.offset), "the XML is broken or cut short: " + cause);
            return std::nullopt;
        }
        const pugi::xml_node root = document.document_element();
        Value value = element(root, 0);
        value.set("type", root.name());
        return value;
    }

private:
    /// Parsed in place, every name and value points into the buffer.
    Value placed(Value value, const char* at) const {
        const bool inside =
            std::less_equal<>()(buffer_.data(), at) && std::less<>()(at, buffer_.data() + buffer_.size());
        value.begin = base_ + (inside ? static_cast<Offset>(at - buffer_.data()) : 0);
        return value;
    }

    Value attributes(pugi::xml_node node) const {
        Value::Members members;
        for (const pugi::xml_attribute attribute : node.attributes()) {
            members.push_back({attribute.name(), placed(attribute.value(), attribute.name())});
            if (firstBadByte(attribute.value()))
                sources_.error(members.back().value, "this refers to a character that does not exist");
        }
        return placed(std::move(members), node.name());
    }

    /// Comments and CDATA split a text in pieces.
    Value innerText(pugi::xml_node node) const {
        std::string text;
        for (const pugi::xml_node child : node.children())
            text += child.value();
        return placed(std::move(text), node.name());
    }

    Value cells(pugi::xml_node node) const {
        if (!node.child("tile"))
            return innerText(node);
        std::string csv;
        for (const pugi::xml_node tile : node.children("tile"))
            csv.append(tile.attribute("gid").as_string("0")).push_back(',');
        return placed(std::move(csv), node.name());
    }

    void addData(pugi::xml_node data, Value& layer) const {
        const Value format = attributes(data);
        layer.set("encoding", format["encoding"]).set("compression", format["compression"]);
        Value chunks = Value::array();
        for (const pugi::xml_node chunk : data.children("chunk"))
            chunks.push(attributes(chunk).set("data", cells(chunk)));
        if (chunks.items().empty())
            layer.set("data", cells(data));
        else
            layer.set("chunks", std::move(chunks));
    }

    bool tooDeep(pugi::xml_node node, int depth) const {
        if (depth > limits::jsonDepth)
            sources_.error(placed({}, node.name()),
                           fmt::format("XML is nested deeper than the limit of {}", limits::jsonDepth));
        return depth > limits::jsonDepth;
    }

    /// Of a property, or of an item of a list.
    Value propertyValue(pugi::xml_node node, int depth) const {
        if (const pugi::xml_node inner = node.child("properties"))
            return properties(inner, depth + 1);
        const Value given = attributes(node);
        if (given["type"].text() == "list") {
            Value items = Value::array();
            for (const pugi::xml_node item : node.children("item"))
                if (!tooDeep(item, depth))
                    items.push(Value::object({{"value", propertyValue(item, depth + 1)}}));
            return items;
        }
        Value value = given.has("value") ? given["value"] : innerText(node);
        if (firstBadByte(value.text()))
            sources_.error(value, "this refers to a character that does not exist");
        return value;
    }

    Value properties(pugi::xml_node node, int depth) const {
        Value::Members members;
        if (tooDeep(node, depth))
            return members;
        for (const pugi::xml_node property : node.children("property"))
            members.push_back(
                {std::string(trimmed(property.attribute("name").value())), propertyValue(property, depth)});
        return members;
    }

    Value points(pugi::xml_node node) const {
        Value list = placed(Value::array(), node.name());
        for (std::string_view rest = trimmed(node.attribute("points").value()); !rest.empty();) {
            const auto [pair, more] = splitAt(rest, ' ');
            const auto [x, y] = splitAt(pair, ',');
            list.push(Value::object({{"x", placed(x, node.name())}, {"y", placed(y, node.name())}}));
            rest = trimmed(more);
        }
        return list;
    }

    Value element(pugi::xml_node node, int depth) const {
        Value value = attributes(node);
        if (tooDeep(node, depth))
            return value;
        const std::string_view parent = std::string_view(node.name()) == "group" ? "map" : node.name();
        std::map<std::string_view, Value::Array> lists;
        for (const pugi::xml_node child : node.children()) {
            const std::string_view name = child.name();
            const auto* listed = std::ranges::find_if(
                listedChildren, [&](const ListedChild& each) { return each.parent == parent && each.element == name; });
            if (listed != listedChildren.end()) {
                Value item = element(child, depth + 1);
                if (!listed->layerType.empty())
                    item.set("type", listed->layerType);
                lists[listed->list].push_back(std::move(item));
            } else if (name == "wangsets" || name == "terraintypes") {
                const std::string_view list = name == "wangsets" ? name : "terrains";
                value.set(list, element(child, depth + 1)[list]);
            } else if ((parent == "template" && (name == "tileset" || name == "object")) || name == "tileoffset" ||
                       (parent == "tile" && name == "objectgroup")) {
                value.set(name, element(child, depth + 1));
            } else if (name == "properties") {
                value.set(name, properties(child, depth + 1));
            } else if (name == "data") {
                addData(child, value);
            } else if (name == "image") {
                const Value image = attributes(child);
                value.set(name, image["source"]).set("imagewidth", image["width"]).set("imageheight", image["height"]);
            } else if (name == "polygon" || name == "polyline") {
                value.set(name, points(child));
            } else if (name == "ellipse" || name == "capsule" || name == "point" || name == "text") {
                value.set(name, true);
            }
        }
        for (auto& [key, items] : lists)
            value.set(key, std::move(items));
        return value;
    }

    std::string buffer_;
    Offset base_;
    Sources& sources_;
};

} // namespace

std::optional<Value> parseDocument(std::string text, std::string name, Sources& sources) {
    if (!trimmed(text).starts_with('<'))
        return parseJson(sources.add(std::move(name), std::move(text)), sources);
    std::optional<std::size_t> badByte = firstBadByte(text);
    if (badByte && declaresLatin1(text)) {
        const auto* codes = reinterpret_cast<const unsigned char*>(text.data());
        text = boost::locale::conv::utf_to_utf<char>(std::u32string(codes, codes + text.size()));
        badByte.reset();
    }
    const Sources::Text& source = sources.add(std::move(name), std::move(text));
    if (!badByte)
        return XmlReader(source, sources).read();
    sources.error(source.base + static_cast<Offset>(*badByte), "this is not UTF-8; save the file as UTF-8");
    return std::nullopt;
}

} // namespace reeve::tiled
