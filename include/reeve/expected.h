#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace reeve {
inline namespace v1 {

/// A value, or a message for people that says why there is none. `Expected<>` only succeeds or fails.
template <class T = std::monostate>
class [[nodiscard]] Expected {
public:
    Expected(T value = {}) : value_(std::move(value)) {}
    static Expected failure(std::string message) { return {std::nullopt, std::move(message)}; }

    explicit operator bool() const { return value_.has_value(); }
    /// Only after a success.
    T& operator*() { return *value_; }
    const T& operator*() const { return *value_; }
    T* operator->() { return &*value_; }
    const T* operator->() const { return &*value_; }
    /// Empty after a success. Mistakes in a file come one to a line, as `FILE:LINE:COLUMN: message`.
    const std::string& error() const { return error_; }

private:
    Expected(std::nullopt_t /*none*/, std::string message) : error_(std::move(message)) {}

    std::optional<T> value_;
    std::string error_;
};

} // namespace v1
} // namespace reeve
