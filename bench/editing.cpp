#include "bench/bench.h"
#include "core/edit/map_generator.h"
#include "editor/authoring/scenario_file.h"
#include "editor/canvas/map_view.h"
#include "editor/document/checker.h"
#include "editor/shell/workbench.h"
#include "editor/tools/map_editor.h"
#include "editor/window/main_window.h"

#include <QApplication>
#include <QMouseEvent>
#include <QThread>

#include <fmt/format.h>

#include <stdexcept>

namespace reeve::bench {
namespace {

using namespace editor;

constexpr int plotSide = 128;
constexpr int strokeTiles = 20;
constexpr Pos clearing(plotSide / 2, plotSide / 2);

/// The same land and settlement over and over, so that any size shows the same picture and is as crowded.
Value colony(int side) {
    const std::vector<std::string> land =
        generateMap({.width = plotSide, .height = plotSide, .houses = 8, .resources = {{'T', 14}}});
    const int plotsAcross = side / plotSide;
    Value rows = Value::array();
    for (int y = 0; y < side; ++y) {
        std::string row;
        for (int plot = 0; plot < plotsAcross; ++plot)
            row += land[y % plotSide];
        rows.push(row);
    }
    Value objects = Value::array();
    Value agents = Value::array();
    Value orders = Value::array();
    for (int plot = 0; plot < plotsAcross * plotsAcross; ++plot) {
        const Pos middle = clearing + Pos(plot % plotsAcross * plotSide, plot / plotsAcross * plotSide);
        const std::string camp = fmt::format("camp{}", plot);
        objects.push(Value::object({{"id", camp}, {"type", "lumber_camp"}, {"at", middle}}));
        for (int worker = 0; worker < 4; ++worker) {
            const std::string id = fmt::format("w{}", 4 * plot + worker);
            agents.push(Value::object({{"id", id}, {"type", "villager"}, {"at", middle + Pos(worker - 2, 2)}}));
            orders.push(Value::object({{"do", "assign"}, {"agent", id}, {"to", camp}}));
        }
    }
    return Value::object({{"reeve", 1},
                          {"map", Value::object({{"rows", rows}})},
                          {"objects", objects},
                          {"agents", agents},
                          {"orders", orders}});
}

struct Costs {
    double stroke = 0;
    double undo = 0;
    double repaint = 0;
    double overview = 0;
    double check = 0;
    double stepBytes = 0;
};

class Studio {
public:
    explicit Studio(int side) {
        window_.resize(1366, 768);
        window_.show();
        bench_.find<ScenarioFile>()->openNew(Content::of(colony(side)));
        bench_.find<MapEditor>()->choose({'#', {}});
        awaitCheck();
        awaitQuiet();
        // In the last plot, so that nothing gains from being near the top of the file.
        middle_ = clearing + Pos(side - plotSide, side - plotSide);
        view_.setZoom(24);
        view_.centreOn(MapView::centreOf(middle_));
        window_.repaint();
    }

    Costs measure() {
        constexpr int repeats = 15;
        Costs costs{.stroke = 1e9, .undo = 1e9};
        for (int round = 0; round < repeats; ++round) {
            costs.stroke = std::min(costs.stroke, cpuSeconds([this] { stroke(true); }));
            costs.undo = std::min(costs.undo, cpuSeconds([this] { undo(); }));
        }
        int pans = 0;
        const auto pan = [&] {
            view_.centreOn(MapView::centreOf(middle_ + Pos(++pans % 2, 0)));
            window_.repaint();
        };
        costs.repaint = cpuSeconds(pan, repeats);

        const auto before = static_cast<double>(heapBytes());
        for (int round = 0; round < repeats; ++round)
            stroke(false, -1 - round);
        costs.stepBytes = (static_cast<double>(heapBytes()) - before) / repeats;
        costs.check = wallSeconds([this] { awaitCheck(); });

        view_.fit();
        window_.repaint();
        const auto toggle = [this] {
            stack_.canRedo() ? stack_.redo() : stack_.undo();
            view_.repaint();
        };
        costs.overview = cpuSeconds(toggle, 4);
        return costs;
    }

private:
    void send(QEvent::Type type, Pos tile) {
        const QPointF at = view_.toPixel(MapView::centreOf(tile));
        QMouseEvent event(type, at, at, type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                          type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, {});
        QApplication::sendEvent(&view_, &event);
    }

    void stroke(bool drawn, int row = 4) {
        const Pos from = middle_ + Pos(-strokeTiles / 2, row);
        const int steps = stack_.index();
        send(QEvent::MouseButtonPress, from);
        for (int x = 1; x < strokeTiles; ++x) {
            send(QEvent::MouseMove, from + Pos(x, 0));
            if (drawn)
                view_.repaint();
        }
        send(QEvent::MouseButtonRelease, from + Pos(strokeTiles - 1, 0));
        if (stack_.index() != steps + 1)
            throw std::logic_error("the stroke painted nothing");
    }

    void undo() {
        stack_.undo();
        view_.repaint();
    }

    void awaitCheck() const {
        while (!bench_.find<Checker>()->current()) {
            QApplication::processEvents();
            QThread::msleep(1);
        }
    }

    /// Time and memory are the whole process's, so the search for problems that follows an opening must be over.
    static void awaitQuiet() {
        const auto pause = [] {
            QThread::msleep(100);
            QApplication::processEvents();
        };
        for (int calm = 0; calm < 3;)
            calm = cpuSeconds(pause) < 0.005 ? calm + 1 : 0;
    }

    MainWindow window_;
    Workbench& bench_ = window_.bench();
    MapView& view_ = bench_.map();
    QUndoStack& stack_ = bench_.find<Document>()->undoStack();
    Pos middle_;
};

void measureEditing(Table& table) {
    const Costs small = Studio(plotSide).measure();
    const Costs large = Studio(4096).measure();
    const auto both = [&](const char* what, double Costs::*cost, double scale, const char* unit) {
        table.note(fmt::format("{}: {:.1f} {} on 128 × 128, {:.1f} {} on 4096 × 4096", what, small.*cost * scale, unit,
                               large.*cost * scale, unit));
    };
    both("a stroke of 20 tiles, drawn after each", &Costs::stroke, 1e3, "ms");
    both("its undo, drawn", &Costs::undo, 1e3, "ms");
    both("a repaint of the window", &Costs::repaint, 1e3, "ms");
    both("a step of undo holds", &Costs::stepBytes, 1e-3, "kB");
    both("an undo with the whole map in view", &Costs::overview, 1e3, "ms");
    both("until mistakes are listed, in the background", &Costs::check, 1e3, "ms");
    table.atMost("a brush stroke on 4096 × 4096 / on 128 × 128", large.stroke / small.stroke, 2);
    table.atMost("its undo on 4096 × 4096 / on 128 × 128", large.undo / small.undo, 2);
    table.atMost("a repaint on 4096 × 4096 / on 128 × 128", large.repaint / small.repaint, 2);
}

REEVE_BENCH("editing", measureEditing)

} // namespace
} // namespace reeve::bench
