#pragma once

#include "core/files/file_kind.h"

#include <QWidget>

#include <algorithm>
#include <functional>

class QAbstractItemView;
class QBoxLayout;
class QTableView;
class QToolButton;

namespace reeve::editor {

/// Makes `panel` a plain sheet with a row of controls at its top. Returns that row; the rest goes in `panel->layout()`.
QBoxLayout* beginPanel(QWidget* panel);
QToolButton* smallButton(const QString& glyph, const QString& tip);
/// Rows to read and select, with no grid.
void styleAsList(QTableView* table);
/// The width of a column that shows the longest of these rows' ids whole, within reason.
template <class Row>
int widthForIds(const QWidget& view, const std::vector<Row>& rows, std::string Row::*id) {
    constexpr int fewestLetters = 8;
    constexpr int mostLetters = 28;
    const auto longest = std::ranges::max_element(rows, {}, [id](const Row& row) { return (row.*id).size(); });
    const int letter = view.fontMetrics().horizontalAdvance('n');
    const int text =
        longest == rows.end() ? 0 : view.fontMetrics().horizontalAdvance(QString::fromStdString(*longest.*id));
    return std::clamp(text, fewestLetters * letter, mostLetters * letter) + 2 * letter;
}
/// Writes `text()` over a view for as long as it has no rows.
void showWhenEmpty(QAbstractItemView* view, std::function<QString()> text);

/// Asks where to save, and writes there whole or not at all, but never over `input`. Returns whether it did. A failure
/// is shown.
bool exportFile(QWidget* parent, const QString& suggested, const QString& filter, const QByteArray& bytes,
                FileKind kind = FileKind::Other, const QString& input = {});

/// One line of text that is cut short rather than widen its panel, and is cheap to change at every tick.
class TextLine : public QWidget {
public:
    explicit TextLine(QWidget* parent = nullptr);

    /// `strong` is written first, in bold.
    void setText(const QString& strong, const QString& rest);
    QString text() const { return strong_.isEmpty() ? rest_ : strong_ + ' ' + rest_; }
    QSize sizeHint() const override { return {60, fontMetrics().height() + 4}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString strong_;
    QString rest_;
};

} // namespace reeve::editor
