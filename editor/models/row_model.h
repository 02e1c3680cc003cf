#pragma once

#include <QAbstractTableModel>

#include <vector>

namespace reeve::editor {

/// A table that is given all its rows anew, many times a second, without its views losing their place.
template <class Row>
class RowModel : public QAbstractTableModel {
public:
    RowModel(QStringList headers, QObject* parent) : QAbstractTableModel(parent), headers_(std::move(headers)) {}

    const std::vector<Row>& rows() const { return rows_; }
    const Row& row(const QModelIndex& index) const { return rows_[static_cast<std::size_t>(index.row())]; }

    void setRows(std::vector<Row> rows) {
        const int before = rowCount();
        const int after = static_cast<int>(rows.size());
        if (after > before) {
            beginInsertRows({}, before, after - 1);
            rows_.resize(rows.size());
            endInsertRows();
        } else if (after < before) {
            beginRemoveRows({}, after, before - 1);
            rows_.resize(rows.size());
            endRemoveRows();
        }
        rows_ = std::move(rows);
        if (after > 0)
            emit dataChanged(index(0, 0), index(after - 1, columnCount() - 1));
    }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows_.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(headers_.size());
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return orientation == Qt::Horizontal && role == Qt::DisplayRole ? headers_.value(section) : QVariant();
    }

private:
    QStringList headers_;
    std::vector<Row> rows_;
};

} // namespace reeve::editor
