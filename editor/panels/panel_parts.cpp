#include "editor/panels/panel_parts.h"

#include "core/files/output.h"
#include "editor/canvas/art.h"
#include "editor/widgets/prompts.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QEvent>
#include <QFileInfo>
#include <QHeaderView>
#include <QMainWindow>
#include <QMessageBox>
#include <QPainter>
#include <QStatusBar>
#include <QTableView>
#include <QToolButton>

namespace reeve::editor {
namespace {

class EmptyText : public QObject {
public:
    EmptyText(QAbstractItemView* view, std::function<QString()> text)
        : QObject(view), view_(view), text_(std::move(text)) {
        view->viewport()->installEventFilter(this);
    }

    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::Paint || !view_->model() || view_->model()->rowCount() > 0)
            return false;
        QPainter painter(view_->viewport());
        painter.setPen(theme::muted());
        painter.drawText(view_->viewport()->rect() - QMargins(16, 4, 16, 4), Qt::AlignCenter | Qt::TextWordWrap,
                         text_());
        return true;
    }

private:
    QAbstractItemView* view_;
    std::function<QString()> text_;
};

struct Muffler : QObject {
    bool eventFilter(QObject*, QEvent* event) override { return event->type() == QEvent::PaletteChange; }
};

} // namespace

QBoxLayout* beginPanel(QWidget* panel) {
    // The panel is only half made, and must not yet hear that its colours change.
    Muffler muffler;
    panel->installEventFilter(&muffler);
    panel->setBackgroundRole(QPalette::Base);
    panel->setAutoFillBackground(true);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(0);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 4, 4, 3);
    row->setSpacing(4);
    column->addLayout(row);
    return row;
}

QToolButton* smallButton(const QString& glyph, const QString& tip) {
    auto* button = new QToolButton;
    button->setIcon(art::glyph(glyph));
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

void styleAsList(QTableView* table) {
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->verticalHeader()->hide();
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 7);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
}

void showWhenEmpty(QAbstractItemView* view, std::function<QString()> text) {
    new EmptyText(view, std::move(text));
}

bool exportFile(QWidget* parent, const QString& suggested, const QString& filter, const QByteArray& bytes,
                FileKind kind, const QString& input) {
    const QString path = askSavePath(parent, QObject::tr("Export"), suggested, filter);
    if (path.isEmpty())
        return false;
    const Result<void> written = writeOutput(QFileInfo(path).filesystemFilePath(), bytes.toStdString(), kind,
                                             {QFileInfo(input).filesystemFilePath()});
    if (written) {
        if (const auto* window = qobject_cast<QMainWindow*>(parent->window()))
            window->statusBar()->showMessage(QObject::tr("Saved %1").arg(path), 6000);
        return true;
    }
    QMessageBox box(QMessageBox::Warning, QObject::tr("Not exported"), qt(describe(written.error())), QMessageBox::Ok,
                    parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
    return false;
}

TextLine::TextLine(QWidget* parent) : QWidget(parent) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void TextLine::setText(const QString& strong, const QString& rest) {
    if (strong == strong_ && rest == rest_)
        return;
    strong_ = strong;
    rest_ = rest;
    setToolTip(plainTip(text()));
    update();
}

void TextLine::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    QRect room = rect().adjusted(2, 0, -2, 0);
    const auto write = [&](const QString& text) {
        const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideRight, room.width());
        painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, shown);
        room.setLeft(room.left() + (text.isEmpty() ? 0 : painter.fontMetrics().horizontalAdvance(shown) + 7));
    };
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    write(strong_);
    painter.setFont(font());
    painter.setPen(theme::muted());
    write(rest_);
}

} // namespace reeve::editor
