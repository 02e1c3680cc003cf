#include "core/load/builtin_registry.h"

#include "core/actions/kinds.h"
#include "core/check/check.h"
#include "core/problems/detector.h"
#include "core/sim/orders/orders.h"

namespace reeve {

const std::shared_ptr<const Registry>& builtinRegistry() {
    static const auto registry = [] {
        Registry all{builtinActions(), builtinTerms(), builtinOrders(), builtinReasons()};
        for (const ProblemKind& kind : problemDetectors())
            all.problems.insert(all.problems.end(), kind.names.begin(), kind.names.end());
        all.problems.insert(all.problems.end(), checkedKinds.begin(), checkedKinds.end());
        return std::make_shared<const Registry>(std::move(all));
    }();
    return registry;
}

} // namespace reeve
