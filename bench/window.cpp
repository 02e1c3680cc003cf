#include "bench/bench.h"
#include "core/base/json.h"
#include "editor/canvas/map_view.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/window/main_window.h"

#include <QComboBox>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QTimer>

#include <fmt/format.h>

namespace reeve::bench {
namespace {

using namespace editor;

/// Square plots of 10 by 10 tiles, each with a camp, trees, what colonists need, and ten workers.
std::string colony(int plotsAcross, const char* workerType) {
    const int side = 10 * plotsAcross;
    Value objects = Value::array();
    Value agents = Value::array();
    Value orders = Value::array();
    for (int plot = 0; plot < plotsAcross * plotsAcross; ++plot) {
        const Pos corner(plot % plotsAcross * 10, plot / plotsAcross * 10);
        const auto add = [&](const std::string& type, Pos at, const char* good = nullptr) {
            const std::string id = fmt::format("{}{}", type, plot);
            Value object = Value::object({{"id", id}, {"type", type}, {"at", corner + at}});
            objects.push(good ? object.set("stock", Value::object({{good, 10'000'000}})) : object);
        };
        add("lumber_camp", {1, 1});
        add("tree", {7, 7}, "wood");
        add("pantry", {3, 8}, "food");
        add("water_tank", {1, 8}, "water");
        add("toilet", {8, 1});
        add("bed", {8, 3});
        add("chair", {1, 5});
        for (int i = 0; i < 10; ++i) {
            const std::string id = fmt::format("w{}", 10 * plot + i);
            agents.push(
                Value::object({{"id", id}, {"type", workerType}, {"at", corner + Pos(2 + i % 5, 2 + i / 5 * 3)}}));
            orders.push(Value::object({{"do", "assign"}, {"agent", id}, {"to", fmt::format("lumber_camp{}", plot)}}));
        }
    }
    const Value rows(Value::Array(static_cast<std::size_t>(side), std::string(static_cast<std::size_t>(side), '.')));
    return toJson(Value::object({{"reeve", 1},
                                 {"map", Value::object({{"rows", rows}})},
                                 {"objects", objects},
                                 {"agents", agents},
                                 {"orders", orders}}));
}

struct Window : MainWindow {
    Window(int plotsAcross, const char* workerType, Tick tick) {
        show();
        bench().runScenario("colony", colony(plotsAcross, workerType), false);
        bench().goTo(tick, "w0");
        settle(600'000);
        bench().map().setZoom(24);
        bench().map().centreOn({50, 50});
        settle();
    }
};

/// The view moves, so the worker makes a new frame; then the whole window is drawn.
double frameSeconds(int plotsAcross) {
    Window window(plotsAcross, "villager", 30);
    constexpr int frames = 20;
    const auto draw = [&] {
        for (int i = 0; i < frames; ++i) {
            window.bench().map().centreOn({45.0 + i % 2 * 8, 50});
            window.settle();
            window.repaint();
        }
    };
    return cpuSeconds(draw, 3) / frames;
}

double plotSeconds(int days) {
    Window window(1, "colonist", days * ticksPerDay);
    window.bench().showDock("plots");
    auto* span = window.findChild<QComboBox*>("plot_span");
    span->setCurrentIndex(span->count() - 1);
    window.settle();
    constexpr int plots = 10;
    const auto draw = [&] {
        for (int i = 0; i < plots; ++i) {
            emit span->currentIndexChanged(span->currentIndex());
            window.settle();
        }
    };
    return cpuSeconds(draw, 3) / plots;
}

void measureFlatOut(Table& table) {
    Window window(32, "villager", 30);
    int repaints = 0;
    window.bench().map().addOverlay(MapDepth::Top, [&repaints](QPainter&, const MapView&) { ++repaints; });
    // Input waits for as long as this timer does.
    std::vector<double> waits;
    QElapsedTimer sinceLast;
    QTimer probe;
    probe.setTimerType(Qt::PreciseTimer);
    QObject::connect(&probe, &QTimer::timeout, [&] { waits.push_back(static_cast<double>(sinceLast.restart())); });
    sinceLast.start();
    probe.start(2);
    Session& session = window.bench().session();
    session.setSpeed(0);
    session.setRunning(true);
    constexpr int seconds = 4;
    QEventLoop loop;
    QTimer::singleShot(seconds * 1000, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
    std::ranges::sort(waits);
    const double wait = waits[waits.size() * 99 / 100];
    table.note(
        fmt::format("10,240 agents flat out: {} ticks and {} repaints a second; input waits {:.0f} ms at the 99th "
                    "percentile, {:.0f} ms at worst",
                    (session.tick() - 30) / seconds, repaints / seconds, wait, waits.back()));
    table.atLeast("repaints while running flat out / a 60 Hz screen", repaints / 60.0 / seconds, 0.9);
    table.atMost("wait for input at the 99th percentile / a 60 Hz frame", wait * 60 / 1000, 1);
}

void measureWindow(Table& table) {
    const double few = frameSeconds(10);
    const double many = frameSeconds(100);
    table.note(fmt::format("a frame: {:.1f} ms with 1,000 agents, {:.1f} ms with 100,000", few * 1e3, many * 1e3));
    table.atMost("a frame with 100,000 agents / with 1,000", many / few, 2);
    const double day = plotSeconds(1);
    const double days = plotSeconds(100);
    table.note(fmt::format("the plots: {:.1f} ms for a day, {:.1f} ms for 100", day * 1e3, days * 1e3));
    table.atMost("plots of 100 days / of 1", days / day, 2);
    measureFlatOut(table);
}

REEVE_BENCH("window", measureWindow)

} // namespace
} // namespace reeve::bench
