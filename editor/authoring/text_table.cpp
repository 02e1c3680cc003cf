#include "editor/authoring/text_table.h"

#include "editor/widgets/theme.h"

#include <QHeaderView>
#include <QPainter>

#include <set>

namespace reeve::editor {

class TextTable::Model : public QAbstractTableModel {
public:
    Model(Cell cell, QObject* parent) : QAbstractTableModel(parent), cell_(std::move(cell)) {}

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : rows_; }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_.size());
    }
    QVariant data(const QModelIndex& at, int role) const override {
        return at.isValid() ? cell_(at.row(), at.column(), role) : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role != Qt::DisplayRole)
            return {};
        return orientation == Qt::Horizontal ? columns_.value(section)
               : rowName_                    ? rowName_(section)
                                             : QString::number(section + 1);
    }

    void reshape(int rows, const QStringList& columns, std::function<QString(int)> rowName) {
        rowName_ = std::move(rowName);
        if (rows != rows_ || columns != columns_) {
            beginResetModel();
            rows_ = rows;
            columns_ = columns;
            endResetModel();
        } else if (rows > 0 && !columns.empty()) {
            emit dataChanged(index(0, 0), index(rows - 1, columnCount({}) - 1));
            emit headerDataChanged(Qt::Vertical, 0, rows - 1);
        }
    }

private:
    Cell cell_;
    std::function<QString(int)> rowName_;
    int rows_ = 0;
    QStringList columns_;
};

TextTable::TextTable(Cell cell) : model_(new Model(std::move(cell), this)) {
    setModel(model_);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
}

void TextTable::reshape(int rows, const QStringList& columns, std::function<QString(int)> rowName) {
    model_->reshape(rows, columns, std::move(rowName));
}

void TextTable::setEmptyText(const QString& text) {
    emptyText_ = text;
}

std::vector<int> TextTable::selectedRows() const {
    std::set<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows.insert(row);
    return {rows.begin(), rows.end()};
}

void TextTable::selectRows(const std::vector<int>& rows) {
    QItemSelection selection;
    for (const int row : rows)
        selection.select(model_->index(row, 0), model_->index(row, 0));
    // A row that has just been added can only be scrolled to once the scroll bar knows of it.
    updateGeometries();
    if (!rows.empty())
        selectionModel()->setCurrentIndex(model_->index(rows.back(), 0), QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void TextTable::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model_->rowCount({}) > 0 && model_->columnCount({}) > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(theme::muted());
    painter.drawText(viewport()->rect() - QMargins(24, 8, 24, 8), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
}

void TextTable::keyPressEvent(QKeyEvent* event) {
    if (!keyPressed || !keyPressed(*event))
        QTableView::keyPressEvent(event);
}

} // namespace reeve::editor
