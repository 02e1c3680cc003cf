#pragma once

#include <type_traits>
#include <utility>

namespace reeve {

/// A callback that is only borrowed for the length of a call, so passing one never allocates.
template <class Signature>
class FunctionRef;

template <class Return, class... Arguments>
class FunctionRef<Return(Arguments...)> {
public:
    template <class Callable>
    requires std::is_invocable_r_v<Return, const Callable&, Arguments...> FunctionRef(const Callable& callable)
        : callable_(&callable), call_([](const void* self, Arguments... arguments) -> Return {
              return (*static_cast<const Callable*>(self))(std::forward<Arguments>(arguments)...);
          }) {}

    Return operator()(Arguments... arguments) const { return call_(callable_, std::forward<Arguments>(arguments)...); }

private:
    const void* callable_;
    Return (*call_)(const void*, Arguments...);
};

} // namespace reeve
