#pragma once

#include "core/base/geometry.h"

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace reeve {

/// A byte of some source text, numbered through all the texts of one `Sources`. 0 is nowhere.
using Offset = std::uint32_t;

struct Member;

/// A JSON value that knows where it was written. Copies are cheap, and share their content until one is changed.
class Value {
public:
    using Array = std::vector<Value>;
    using Members = std::vector<Member>;

    Value() = default;
    Value(bool flag) : data_(flag) {}
    template <class Number>
    requires(std::is_arithmetic_v<Number> && !std::same_as<Number, bool>) Value(Number number)
        : data_(static_cast<double>(number)) {}
    Value(std::string text);
    Value(std::string_view text) : Value(std::string(text)) {}
    Value(const char* text) : Value(std::string(text)) {}
    Value(Array items);
    Value(Members members);
    Value(Pos tile);

    static Value array(std::initializer_list<Value> items = {});
    static Value object(std::initializer_list<Member> members = {});

    bool isNull() const { return data_.index() == 0; }
    bool isBool() const { return data_.index() == 1; }
    bool isNumber() const { return data_.index() == 2; }
    bool isString() const { return data_.index() == 3; }
    bool isArray() const { return data_.index() == 4; }
    bool isObject() const { return data_.index() == 5; }

    // Reading a value of another kind gives the fallback, or something empty.
    bool flag(bool fallback = false) const;
    double number(double fallback = 0) const;
    int integer(int fallback = 0) const;
    const std::string& text() const;
    const Array& items() const;
    const Members& members() const;
    /// `[x, y]`, if this is two whole numbers that a position can hold.
    std::optional<Pos> pos() const;

    const Value* find(std::string_view key) const;
    /// Null when there is no such key.
    const Value& operator[](std::string_view key) const;
    bool has(std::string_view key) const { return find(key) != nullptr; }

    // Changing a value of another kind first makes it an empty object or array.
    Value& set(std::string_view key, Value value);
    void erase(std::string_view key);
    void push(Value item);
    Array& editItems();
    Members& editMembers();

    /// Compares content, in the order written, and not places.
    bool operator==(const Value& other) const;

    Offset begin = 0;
    Offset end = 0;

private:
    std::variant<std::monostate, bool, double, std::shared_ptr<const std::string>, std::shared_ptr<Array>,
                 std::shared_ptr<Members>>
        data_;
};

struct Member {
    std::string key;
    Value value;
    /// Where the key's opening quote is.
    Offset begin = 0;
};

/// Leaves out an empty text, or a value that is absent.
inline void setIfAny(Value& record, std::string_view key, const std::string& text) {
    if (!text.empty())
        record.set(key, text);
}

template <class T>
void setIfAny(Value& record, std::string_view key, const std::optional<T>& value) {
    if (value)
        record.set(key, *value);
}

} // namespace reeve
