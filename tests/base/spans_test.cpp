#include "core/base/spans.h"
#include "tests/support/suite.h"

#include <QTest>
#include <rapidcheck.h>

#include <set>

using namespace reeve;

namespace {

/// Random spans, and the same ticks one by one.
std::pair<Spans, std::set<Tick>> someSpans() {
    std::pair<Spans, std::set<Tick>> made;
    for (int count = *rc::gen::inRange(0, 8); count > 0; --count) {
        const Tick from = *rc::gen::inRange(0, 60);
        const Tick to = from + *rc::gen::inRange(0, 12);
        made.first.add(from, to);
        for (Tick tick = from; tick < to; ++tick)
            made.second.insert(tick);
    }
    return made;
}

} // namespace

class SpansTest : public QObject {
    Q_OBJECT

private slots:
    void theyCountAsSetsOfTicksDo() {
        QVERIFY(rc::check([] {
            auto [spans, ticks] = someSpans();
            const auto [otherSpans, otherTicks] = someSpans();
            const auto isOwn = [&others = otherTicks](Tick tick) { return !others.contains(tick); };
            RC_ASSERT(spans.without(otherSpans).ticks() == std::ranges::count_if(ticks, isOwn));
            spans.add(otherSpans);
            ticks.insert(otherTicks.begin(), otherTicks.end());
            RC_ASSERT(spans.ticks() == std::ssize(ticks));
        }));
    }
};

REEVE_TEST(SpansTest)
#include "spans_test.moc"
