// Writes a recording that Reeve opens. Copy this file into your game; it needs C++17 and nothing else.
// The events and their keys are described in Reeve's docs/recording-format.md.
//
//     reeve::Recorder recorder("game.trace.jsonl");
//     recorder.header(60);
//     recorder.setTick(frame);                          // once a frame
//     recorder.enter("ada", "work/find_tree");
//     recorder.end("ada", "work", "fail").set("reason", "no_axe");
//
// Each call returns its line, which takes more keys and is written at the end of the statement. Use a recorder from one
// thread at a time. It throws nothing, and does nothing if its file cannot be written.
//
// SPDX-License-Identifier: MIT
#pragma once

#include <charconv>
#include <cmath>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace reeve {

class Recorder {
public:
    /// The text of one JSON value: a string, a number or a bool, or what `object`, `list` and `pair` make.
    class Json {
    public:
        Json(const char* text) : Json(std::string_view(text ? text : "")) {}
        /// A letter. `signed char` and `unsigned char`, which are `int8_t` and `uint8_t`, are numbers.
        template <class Letter, std::enable_if_t<std::is_same_v<Letter, char>, char> = 0>
        Json(Letter letter) : Json(std::string_view(&letter, 1)) {}
        Json(const std::string& text) : Json(std::string_view(text)) {}
        Json(std::string_view text) : text_("\"") {
            for (const char byte : text) {
                if (byte == '"' || byte == '\\')
                    text_ += {'\\', byte};
                else if (static_cast<unsigned char>(byte) < 32)
                    text_ += {'\\', 'u', '0', '0', byte < 16 ? '0' : '1', "0123456789abcdef"[byte & 15]};
                else
                    text_ += byte;
            }
            text_ += '"';
        }
        template <class Number,
                  std::enable_if_t<std::is_arithmetic_v<Number> && !std::is_same_v<Number, char>, int> = 0>
        Json(Number number) {
            if constexpr (std::is_same_v<Number, bool>) {
                text_ = number ? "true" : "false";
            } else if (!std::isfinite(static_cast<double>(number))) {
                text_ = "null";
            } else {
                // Unlike printf, this writes a decimal point in every locale.
                char digits[48];
                text_.assign(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
            }
        }

        static Json pair(double x, double y) { return list({x, y}); }
        static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {}) {
            Json made('{', '}');
            for (const auto& [key, value] : members)
                made.set(key, value);
            return made;
        }
        static Json list(std::initializer_list<Json> items = {}) {
            Json made('[', ']');
            for (const Json& item : items)
                made.add(item);
            return made;
        }

        /// For an object.
        Json& set(std::string_view key, const Json& value) { return append(Json(key).text_ + ':' + value.text_); }
        /// For a list.
        Json& add(const Json& item) { return append(item.text_); }
        const std::string& text() const { return text_; }

    private:
        explicit Json(char open, char close) : text_{open, close} {}
        Json& append(const std::string& part) {
            text_.insert(text_.size() - 1, text_.size() > 2 ? ',' + part : part);
            return *this;
        }

        std::string text_;
    };

    /// One event, written when it is destroyed.
    class Line {
    public:
        Line(Recorder& recorder, std::string_view event, std::initializer_list<std::pair<std::string_view, Json>> keys)
            : recorder_(recorder), json_(Json::object({{"tick", recorder.tick_}, {"event", event}})) {
            for (const auto& [key, value] : keys)
                set(key, value);
        }
        Line(const Line&) = delete;
        Line& operator=(const Line&) = delete;
        ~Line() {
            recorder_.file_ << json_.text() << '\n';
            recorder_.written_ = recorder_.tick_;
        }

        Line& set(std::string_view key, const Json& value) {
            json_.set(key, value);
            return *this;
        }

    private:
        Recorder& recorder_;
        Json json_;
    };

    explicit Recorder(const std::string& path) : file_(path, std::ios::binary) {}
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder() { markTime(); }

    /// False if the file could not be opened, or a write has failed.
    bool good() const { return file_.good(); }

    /// Stamps the events that follow. It hands those before to the system, so a crash loses one tick at most.
    void setTick(long long tick) {
        // So that a quiet game still moves on in a window that follows it.
        if (tick_ - written_ >= 30)
            markTime();
        file_.flush();
        tick_ = tick;
    }

    /// Any event, also one of your own.
    Line event(std::string_view name) { return {*this, name, {}}; }
    /// Optional, and first if it is there.
    Line header(double ticksPerSecond) { return {*this, "header", {{"version", 1}, {"tick_rate", ticksPerSecond}}}; }

    // An id is a string or a whole number.

    /// `path` is the state, then its node, then nodes within that: "work/go_to_tree".
    Line enter(const Json& agent, std::string_view path) {
        return {*this, "enter", {{"agent", agent}, {"path", path}}};
    }
    /// `result` is "success", "fail", "yield" or "interrupt". Set "reason" and "text" to say why.
    Line end(const Json& agent, std::string_view state, std::string_view result) {
        return {*this, "end", {{"agent", agent}, {"state", state}, {"result", result}}};
    }
    /// The present node has failed, and the state may go on.
    Line fail(const Json& agent, std::string_view reason) {
        return {*this, "fail", {{"agent", agent}, {"reason", reason}}};
    }
    Line idle(const Json& agent, std::string_view reason) {
        return {*this, "idle", {{"agent", agent}, {"reason", reason}}};
    }
    Line move(const Json& agent, double x, double y) {
        return {*this, "move", {{"agent", agent}, {"at", Json::pair(x, y)}}};
    }
    Line need(const Json& agent, std::string_view name, double level) {
        return {*this, "need", {{"agent", agent}, {"need", name}, {"level", level}}};
    }
    /// `entries` is a list of objects, each with a "state", the first choice first.
    Line queue(const Json& agent, const Json& entries) {
        return {*this, "queue", {{"agent", agent}, {"entries", entries}}};
    }
    /// `refused` is an object that counts the candidates by the reason for which each was refused.
    Line search(const Json& agent, const Json& refused) {
        return {*this, "search", {{"agent", agent}, {"refused", refused}}};
    }
    Line object(const Json& id, std::string_view type, double x, double y) {
        return {*this, "object", {{"object", id}, {"type", type}, {"at", Json::pair(x, y)}}};
    }
    /// `count` is what the object holds now. Set "agent" to say who changed it.
    Line stock(const Json& id, std::string_view good, double count) {
        return {*this, "stock", {{"object", id}, {"good", good}, {"count", count}}};
    }

private:
    void markTime() {
        if (written_ < tick_)
            event("tick");
    }

    std::ofstream file_;
    long long tick_ = 0;
    long long written_ = 0;
};

} // namespace reeve
