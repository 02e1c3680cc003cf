#pragma once

#include "core/study/sweep_table.h"

#include <QWidget>

#include <functional>
#include <optional>

class QCustomPlot;
class QCPItemTracer;

namespace reeve::editor {

/// One measure against the first thing varied: a line for each combination of the other things, through the mean over
/// the seeds, with a band from the least to the most, and a dot for every run.
class SweepPlot : public QWidget {
public:
    struct Dot {
        std::size_t run = 0;
        double x = 0;
        double y = 0;
    };

    explicit SweepPlot(std::function<void(std::size_t run)> open);

    /// Both must outlive the showing.
    void display(const Sweep* sweep, const SweepTable* table, const std::string& measure, const QString& measureLabel);
    const std::vector<Dot>& dots() const { return dots_; }
    /// The widget that takes clicks, and where in it a dot is.
    QWidget* canvas() const;
    QPoint positionOf(const Dot& dot) const;

protected:
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void redraw();
    void applyPalette();
    std::vector<double> layOutXAxis();
    void addLine(const QString& name, const std::map<double, std::vector<double>>& values, int index);
    std::optional<std::size_t> dotNear(QPoint at) const;
    void mark(std::size_t dot);

    std::function<void(std::size_t)> open_;
    QCustomPlot* plot_;
    QCPItemTracer* marker_;
    const Sweep* sweep_ = nullptr;
    const SweepTable* table_ = nullptr;
    std::string measure_;
    QString measureLabel_;
    std::vector<Dot> dots_;
    std::optional<std::size_t> markedRun_;
};

} // namespace reeve::editor
