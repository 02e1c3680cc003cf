#include "core/edit/jobs.h"
#include "editor/authoring/given_orders.h"
#include "editor/canvas/map_view.h"
#include "editor/document/document.h"
#include "editor/explaining/findings.h"
#include "editor/explaining/order_preview.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QAction>

#include <set>

namespace reeve::editor {
namespace {

/// More labels would hide the map, and more orders would slow each repaint.
constexpr int mostOrdersLabelled = 12;
constexpr std::size_t mostOrdersDrawn = 2000;

void paintTimedOrders(QPainter& painter, const MapView& map, const Workbench& bench) {
    const Document& document = *bench.find<Document>();
    const Value::Array& own = document.root()["orders"].items();
    const std::vector<Value>& given = bench.find<GivenOrders>()->all();
    std::set<std::size_t> skipped;
    if (const auto& problems = bench.find<Findings>()->checked())
        for (const Problem& problem : *problems)
            if (problem.order)
                skipped.insert(*problem.order);
    const Clock clock = document.clock();
    int shown = 0;
    // From the last, since a fix that was just kept is at the end.
    const std::size_t count = own.size() + given.size();
    for (std::size_t index = count; index-- > count - std::min(count, mostOrdersDrawn);) {
        const Value& order = index < own.size() ? own[index] : given[index - own.size()];
        const bool fails = skipped.contains(index);
        std::optional<QString> caption;
        if (shown < mostOrdersLabelled || fails)
            caption = " · " + (fails ? tr("cannot apply") : clockText(clock, tickOf(order, clock).value_or(0)));
        shown += paintTimedOrder(painter, map, order, fails ? theme::bad() : theme::accent(), caption) ? 1 : 0;
    }
}

} // namespace

/// Shows on the Edit map what orders will place, paint, move or remove later in the run.
void addTimedOrders(Workbench& bench) {
    const auto repaint = [&bench] { bench.map().update(); };
    QAction* shown = bench.addAction(
        {"overlay_timed_orders", tr("What &orders will change"), Menu::Overlays, 110, {}, {}, Modes::Edit}, repaint);
    shown->setCheckable(true);
    shown->setChecked(true);
    QObject::connect(bench.find<Findings>(), &Findings::changed, &bench, repaint);
    bench.addOverlay(Modes::Edit, MapDepth::Top, [&bench, shown](QPainter& painter, const MapView& map) {
        if (shown->isChecked())
            paintTimedOrders(painter, map, bench);
    });
}

} // namespace reeve::editor
