#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

#include <QWidget>

#include <array>
#include <functional>

namespace reeve::editor {

/// The day in quarter hours, a row a schedule, and under it how many agents may work at each time.
class ScheduleGrid : public QWidget {
public:
    static constexpr int quarters = 96;
    static constexpr Tick quarter = ticksPerDay / quarters;

    struct Row {
        std::string name;
        Value blocks;
        /// Negative to leave the count out.
        int agents = 0;
    };
    struct Day {
        std::vector<Row> rows;
        int current = 0;
        std::array<int, quarters> atWork{};
        int agents = 0;
    };

    ScheduleGrid();
    void setDay(Day day);
    QRect cellRect(int row, int column) const;

    std::function<void(int row)> rowChosen;
    std::function<void()> strokeBegan;
    /// The whole stroke so far, both ends included.
    std::function<void(int from, int to)> stroked;
    std::function<void()> strokeCancelled;
    std::function<void(const std::vector<std::string>& categories)> picked;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    int xOf(int column) const;
    int columnAt(int x) const;
    int rowAt(int y) const;
    int chartTop() const;
    void paintRow(QPainter& painter, int row) const;
    void paintChart(QPainter& painter) const;
    void extendStroke(int column);

    Day day_;
    /// Where the stroke began, while there is one.
    int anchor_ = -1;
    int cursor_ = -1;
};

} // namespace reeve::editor
