#include "editor/shell/error_bar.h"

#include "editor/canvas/art.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QFileInfo>
#include <QGridLayout>
#include <QLabel>
#include <QPainter>
#include <QPlainTextEdit>
#include <QToolButton>

namespace reeve::editor {

ErrorBar::ErrorBar(QWidget* parent) : QFrame(parent), title_(new QLabel), list_(new QPlainTextEdit) {
    setObjectName("errors");
    title_->setTextFormat(Qt::PlainText);
    title_->setWordWrap(true);
    QFont bold = font();
    bold.setBold(true);
    title_->setFont(bold);
    list_->setReadOnly(true);
    list_->setFrameShape(QFrame::NoFrame);
    list_->viewport()->setAutoFillBackground(false);
    auto* close = new QToolButton;
    close->setAutoRaise(true);
    close->setIcon(art::glyph("close"));
    close->setToolTip(tr("Dismiss"));
    connect(close, &QToolButton::clicked, this, &QWidget::hide);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(12, 4, 4, 4);
    layout->setSpacing(2);
    layout->addWidget(title_, 0, 0);
    layout->addWidget(close, 0, 1);
    layout->addWidget(list_, 1, 0, 1, 2);
    hide();
}

void ErrorBar::showErrors(const QString& title, const Diagnostics& errors) {
    QStringList lines;
    int rows = 0;
    for (Diagnostic error : errors) {
        error.file = QFileInfo(qt(error.file)).fileName().toStdString();
        lines << qt(error.text());
        rows += 1 + fontMetrics().horizontalAdvance(lines.back()) / std::max(200, parentWidget()->width() - 60);
    }
    title_->setText(title);
    list_->setPlainText(lines.join('\n'));
    list_->setVisible(!lines.isEmpty());
    list_->setFixedHeight(std::min(rows, 6) * fontMetrics().lineSpacing() + 14);
    show();
}

void ErrorBar::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::faded(theme::bad(), 0.13));
    painter.fillRect(0, 0, 4, height(), theme::bad());
}

} // namespace reeve::editor
