#include "editor/flow/bar_delegate.h"

#include "editor/widgets/theme.h"

#include <QApplication>
#include <QPainter>

namespace reeve::editor {

void BarDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    if (!index.data(Share).isValid())
        return QStyledItemDelegate::paint(painter, option, index);
    QApplication::style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
    const std::array tones{theme::accent(), theme::good(), theme::warning(), theme::bad()};
    const QRectF track = QRectF(option.rect).adjusted(3, 3, -3, -3);
    const double share = std::clamp(index.data(Share).toDouble(), 0.0, 1.0);
    const QColor colour = tones.at(index.data(ToneOfBar).toUInt());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    for (const QColor& ground : {option.palette.color(QPalette::Base), theme::faded(colour, 0.1)}) {
        painter->setBrush(ground);
        painter->drawRoundedRect(track, 3, 3);
    }
    painter->setBrush(theme::faded(colour, 0.45));
    painter->drawRoundedRect(QRectF(track.topLeft(), QSizeF(track.width() * share, track.height())), 3, 3);
    painter->setPen(option.palette.color(QPalette::Text));
    painter->drawText(
        track.adjusted(5, -2, -4, 2), Qt::AlignVCenter,
        option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, static_cast<int>(track.width()) - 9));
    painter->restore();
}

QSize BarDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    return QStyledItemDelegate::sizeHint(option, index).expandedTo({0, option.fontMetrics.height() + 9});
}

} // namespace reeve::editor
