#include "editor/authoring/page.h"

#include "core/scenario/rules.h"
#include "editor/authoring/field.h"
#include "editor/canvas/art.h"
#include "editor/tools/tools.h"
#include "editor/widgets/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QToolButton>

namespace reeve::editor {

namespace {

class Hint : public QLabel {
public:
    explicit Hint(const QString& text) {
        setTextFormat(Qt::PlainText);
        setText(text);
        setWordWrap(true);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(theme::muted());
        painter.drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextWordWrap, text());
    }
};

} // namespace

NameSource Page::names() const {
    return [this](ParamKind kind) { return document().names(kind); };
}

Document::Gesture Page::typingGesture() {
    const QWidget* editor = beingTypedIn();
    if (std::exchange(typingIn_, editor) != editor || !document().continues(typing_))
        typing_ = editor ? document().beginGesture() : Document::Gesture::None;
    return typing_;
}

QWidget* column(std::initializer_list<QWidget*> widgets, int stretched, int margin) {
    auto* box = new QWidget;
    auto* layout = new QVBoxLayout(box);
    layout->setContentsMargins(margin, margin, margin, margin);
    for (QWidget* widget : widgets)
        layout->addWidget(widget, layout->count() == stretched ? 1 : 0);
    if (stretched < 0)
        layout->addStretch(1);
    return box;
}

QWidget* row(std::initializer_list<QWidget*> widgets) {
    auto* box = new QWidget;
    auto* layout = new QHBoxLayout(box);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget : widgets)
        layout->addWidget(widget);
    layout->addStretch(1);
    return box;
}

QWidget* scrolled(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

QLabel* heading(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    QFont bold;
    bold.setBold(true);
    label->setFont(bold);
    return label;
}

QLabel* hint(const QString& text) {
    return new Hint(text);
}

QToolButton* textButton(const QString& glyph, const QString& text, std::function<void()> clicked) {
    QToolButton* button = glyphButton(glyph, {}, std::move(clicked));
    button->setText(text);
    button->setAutoRaise(false);
    button->setToolButtonStyle(glyph.isEmpty() ? Qt::ToolButtonTextOnly : Qt::ToolButtonTextBesideIcon);
    return button;
}

QIcon iconOf(const Rules& rules, ParamKind kind, const std::string& name) {
    if (const TypeId type = rules.types.find(name); type && kind == ParamKind::Type)
        return art::icon(pictureOf(rules.types[type]));
    if (const GoodId good = rules.goods.find(name); good && kind == ParamKind::Good)
        return art::icon(rules.goods[good].icon.empty() ? name : rules.goods[good].icon);
    return {};
}

} // namespace reeve::editor
