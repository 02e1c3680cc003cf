#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include <functional>

namespace reeve::editor {

/// A table whose cells are asked for as they come into view, so that it may have any number of rows.
class TextTable : public QTableView {
public:
    using Cell = std::function<QVariant(int row, int column, int role)>;

    explicit TextTable(Cell cell);
    /// Shows the cells anew. The selection stays if the shape does.
    void reshape(int rows, const QStringList& columns, std::function<QString(int)> rowName = {});
    void setEmptyText(const QString& text);
    std::vector<int> selectedRows() const;
    void selectRows(const std::vector<int>& rows);

    /// Returns whether it used the key.
    std::function<bool(const QKeyEvent&)> keyPressed;

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;
    Model* model_;
    QString emptyText_;
};

} // namespace reeve::editor
