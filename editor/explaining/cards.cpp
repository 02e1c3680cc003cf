#include "editor/explaining/cards.h"

#include "editor/widgets/theme.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace reeve::editor {

QLabel* paragraph(const QString& text, const QString& name, const QColor& colour) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(40);
    if (colour.isValid()) {
        QPalette palette = label->palette();
        palette.setColor(QPalette::Text, colour);
        palette.setColor(QPalette::WindowText, colour);
        label->setPalette(palette);
    }
    return label;
}

QLabel* link(const QString& html, const QString& name, const std::function<void()>& clicked) {
    auto* label = new QLabel(html);
    label->setObjectName(name);
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    label->setMinimumWidth(40);
    label->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    if (clicked)
        QObject::connect(label, &QLabel::linkActivated, label, clicked);
    return label;
}

QString anchor(const QString& text, const QString& target) {
    return QString("<a href='%1' style='text-decoration:none;color:%2'>%3</a>")
        .arg(target, theme::accent().name(), text.toHtmlEscaped());
}

void clearRows(QLayout& rows) {
    while (const std::unique_ptr<QLayoutItem> row{rows.takeAt(0)}) {
        row->widget()->hide();
        row->widget()->deleteLater();
    }
}

FixCard::FixCard(const std::vector<QLabel*>& lines, const QString& buttonName, const QString& tip,
                 std::function<void(bool)> pointed, const std::function<void()>& apply)
    : pointed_(std::move(pointed)) {
    auto* words = new QVBoxLayout;
    words->setSpacing(1);
    for (QLabel* line : lines)
        words->addWidget(line);
    installEventFilter(this);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(7, 4, 5, 4);
    row->addLayout(words, 1);
    if (!apply)
        return;
    auto* button = new QPushButton(tr("Apply"));
    button->setObjectName(buttonName);
    button->setToolTip(tip);
    button->setAccessibleDescription(lines.front()->text());
    button->setFixedWidth(fontMetrics().horizontalAdvance(button->text()) + 20);
    button->installEventFilter(this);
    connect(button, &QPushButton::clicked, this, apply);
    row->addWidget(button, 0, Qt::AlignVCenter);
}

bool FixCard::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (watched == this ? type == QEvent::Enter || type == QEvent::Leave
                        : type == QEvent::FocusIn || type == QEvent::FocusOut) {
        lit_ = type == QEvent::Enter || type == QEvent::FocusIn;
        pointed_(lit_);
        update();
    }
    return false;
}

void FixCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(lit_ ? theme::accent() : theme::rule());
    painter.setBrush(theme::faded(theme::accent(), lit_ ? 0.12 : 0.04));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
}

} // namespace reeve::editor
