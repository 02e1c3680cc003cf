#pragma once

#include <QStyledItemDelegate>

namespace reeve::editor {

/// Draws a bar behind a cell's text, if the cell has a share.
class BarDelegate : public QStyledItemDelegate {
public:
    /// A number from 0 to 1, and a `Tone`.
    enum Role : int { Share = Qt::UserRole + 1, ToneOfBar };
    /// It becomes a colour only when drawn, as the palette may change.
    enum Tone : int { Plain, Good, Warning, Bad };

    using QStyledItemDelegate::QStyledItemDelegate;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace reeve::editor
