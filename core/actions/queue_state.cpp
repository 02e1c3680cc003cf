#include "core/actions/kinds.h"
#include "core/behavior/queue.h"

namespace reeve {
namespace {

class QueueState : public Action {
public:
    explicit QueueState(Args& args) : target_(args.slot("target")), state_(args.state("state")), rank_(args.rank()) {}

    Outcome run(Context& context) const override {
        const Slot target = context.slot(target_);
        if (target_ && context.lost(target))
            return context.fail(reason::targetLost, target.ref);
        enqueue(context.edit(), context.agent(), state_, target.ref, rank_);
        return context.succeed();
    }

    StateId queues() const override { return state_; }

private:
    SlotId target_;
    StateId state_;
    Rank rank_;
};

} // namespace

ActionKind queueStateAction() {
    using K = ParamKind;
    return {"queue_state",
            "Puts a state in the agent's own queue.",
            {Param("target", K::Slot, "The entry's target, if the state needs one."),
             Param("state", K::State, "The state.").required(),
             Param("priority", K::Priority, "The entry's priority.").required(),
             Param("category", K::Category, "The entry's category.").orElse("any")},
            makeAction<QueueState>};
}

} // namespace reeve
