#include "core/base/json.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <iterator>

namespace reeve {
namespace {

void appendIndented(std::string& out, const Value& value, int indent, int width) {
    const std::size_t start = out.size();
    const std::size_t column = start - (out.rfind('\n') + 1);
    appendJson(out, value);
    if (column + out.size() - start < static_cast<std::size_t>(width) || !(value.isArray() || value.isObject()))
        return;
    out.resize(start + 1);
    const std::string margin = '\n' + std::string(indent + 2, ' ');
    const char* separator = "";
    for (const Value& item : value.items()) {
        out += std::exchange(separator, ",") + margin;
        appendIndented(out, item, indent + 2, width);
    }
    for (const Member& member : value.members()) {
        out += std::exchange(separator, ",") + margin;
        appendJsonString(out, member.key);
        out += ": ";
        appendIndented(out, member.value, indent + 2, width);
    }
    out += '\n' + std::string(indent, ' ') + (value.isArray() ? ']' : '}');
}

} // namespace

void appendJsonString(std::string& out, std::string_view text) {
    const std::size_t start = out.size();
    bool ascii = true;
    out += '"';
    for (const char byte : text) {
        ascii = ascii && static_cast<unsigned char>(byte) < 0x7F;
        if (byte == '"' || byte == '\\')
            out += {'\\', byte};
        else if (byte == '\n')
            out += "\\n";
        else if (static_cast<unsigned char>(byte) < 0x20)
            fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<int>(byte));
        else
            out += byte;
    }
    out += '"';
    // A file's name need not be UTF-8, but JSON must be.
    if (!ascii)
        out.replace(start, std::string::npos, printable(std::string_view(out).substr(start)));
}

void appendJson(std::string& out, const Value& value) {
    const char* separator = "";
    if (value.isString()) {
        appendJsonString(out, value.text());
    } else if (value.isNumber()) {
        fmt::format_to(std::back_inserter(out), "{}", value.number());
    } else if (value.isArray()) {
        out += '[';
        for (const Value& item : value.items()) {
            out += std::exchange(separator, ", ");
            appendJson(out, item);
        }
        out += ']';
    } else if (value.isObject()) {
        out += '{';
        for (const Member& member : value.members()) {
            out += std::exchange(separator, ", ");
            appendJsonString(out, member.key);
            out += ": ";
            appendJson(out, member.value);
        }
        out += '}';
    } else if (value.isBool()) {
        out += value.flag() ? "true" : "false";
    } else {
        out += "null";
    }
}

std::string toJson(const Value& value) {
    std::string out;
    appendJson(out, value);
    return out;
}

std::string toIndentedJson(const Value& value, int width) {
    std::string out;
    appendIndented(out, value, 0, width);
    return out + '\n';
}

} // namespace reeve
