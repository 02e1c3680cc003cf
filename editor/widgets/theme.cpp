#include "editor/widgets/theme.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

#include <array>
#include <map>

namespace reeve::editor::theme {
namespace {

QColor pick(QRgb light, QRgb dark) {
    return QColor::fromRgb(isDark() ? dark : light);
}

QPalette paletteFor(bool dark) {
    const auto of = [dark](QRgb light, QRgb other) { return QColor::fromRgb(dark ? other : light); };
    const QColor window = of(0xf1f0ec, 0x25282e);
    const QColor text = of(0x22262b, 0xe4e6ea);
    QPalette palette(of(0xf8f7f4, 0x33373f), window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, of(0xa2a4a6, 0x6d727b));
    }
    palette.setColor(QPalette::Base, of(0xffffff, 0x1c1e23));
    palette.setColor(QPalette::AlternateBase, of(0xf8f7f4, 0x212429));
    palette.setColor(QPalette::ToolTipBase, of(0xffffff, 0x33373f));
    palette.setColor(QPalette::PlaceholderText, of(0x858a90, 0x8b919b));
    palette.setColor(QPalette::Highlight, of(0x2b6cc4, 0x356cb5));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, of(0x2361b5, 0x7db3ff));
    palette.setColor(QPalette::LinkVisited, of(0x2361b5, 0x7db3ff));
    palette.setColor(QPalette::Mid, of(0xd6d4cd, 0x3c414a));
    return palette;
}

/// Fusion outlines a field in a darker shade of the window, which a dark window hides.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, data);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_FrameLineEdit || element == PE_IndicatorCheckBox)
            outline(*painter, *option);
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        if (control == CC_SpinBox || control == CC_ComboBox)
            outline(*painter, *option);
    }

private:
    static void outline(QPainter& painter, const QStyleOption& option) {
        if (!isDark())
            return;
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(option.state & State_HasFocus ? accent() : rule().lighter(135));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
        painter.restore();
    }
};

QString styleSheet() {
    return QStringLiteral(R"(
QMainWindow::separator { background: palette(window); width: 5px; height: 5px; }
QMainWindow::separator:hover { background: %3; }
QToolBar { border: none; spacing: 2px; }
QMainWindow > QToolBar { border-bottom: 1px solid %1; padding: 3px 6px; }
QToolBar::separator { background: %1; width: 1px; margin: 5px 6px; }
QToolButton[segment] { border: 1px solid %1; background: palette(base); padding: 3px 9px; }
QToolButton[segment=first] { border-top-left-radius: 5px; border-bottom-left-radius: 5px; border-right: none; }
QToolButton[segment=last] { border-top-right-radius: 5px; border-bottom-right-radius: 5px; border-left: none; }
QToolButton[segment]:checked { background: palette(highlight); border-color: palette(highlight); color: white; }
QStatusBar::item { border: none; }
QMainWindow > QTabBar { qproperty-drawBase: 0; }
QMainWindow > QTabBar::tab { border: none; border-bottom: 2px solid transparent; padding: 4px 8px 3px; color: %2; }
QMainWindow > QTabBar::tab:selected { border-bottom-color: %3; color: palette(text); }
QMainWindow > QTabBar::tab:hover { color: palette(text); }
QHeaderView::section { background: palette(base); color: %2; border: none; border-bottom: 1px solid %1; padding: 3px 5px; }
QScrollBar { background: palette(base); border: none; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: %1; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: %2; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
)")
        .arg(rule().name(), muted().name(), accent().name());
}

} // namespace

bool isDark() {
    return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

void apply(bool dark) {
    const QPalette palette = paletteFor(dark);
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(new Style);
    else if (dark == isDark())
        return;
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    qApp->setStyleSheet(styleSheet());
}

QColor accent() {
    return pick(0x2b6cc4, 0x6aa7f8);
}

QColor good() {
    return pick(0x2a8545, 0x62c57e);
}

QColor warning() {
    return pick(0xb36200, 0xf2b04c);
}

QColor bad() {
    return pick(0xc73a32, 0xf47c72);
}

QColor muted() {
    return pick(0x676c73, 0x9da3ad);
}

QColor rule() {
    return pick(0xd6d4cd, 0x3f444d);
}

QColor series(int index) {
    static constexpr std::array<QRgb, 10> light{0xd9730d, 0x2b7bd0, 0xb09200, 0x2f9a62, 0xb052b8,
                                                0xd04a5a, 0x159aa5, 0x7663d6, 0x8d6a45, 0x6f8f1f};
    static constexpr std::array<QRgb, 10> dark{0xf59b45, 0x62aaf5, 0xe0c642, 0x58c98c, 0xd98be0,
                                               0xf57f8c, 0x4bc9d3, 0xa596f5, 0xc29c72, 0xa4c654};
    const auto at = static_cast<std::size_t>(index) % light.size();
    return pick(light[at], dark[at]);
}

QColor stateColour(int index) {
    // Hue, saturation and lightness. Those next to each other differ most, and so do the first eight.
    static constexpr std::array<std::array<int, 3>, 14> colours{{{88, 170, 100},
                                                                 {205, 230, 115},
                                                                 {320, 170, 150},
                                                                 {250, 130, 95},
                                                                 {168, 220, 80},
                                                                 {50, 235, 115},
                                                                 {22, 110, 95},
                                                                 {283, 220, 140},
                                                                 {130, 150, 65},
                                                                 {215, 25, 120},
                                                                 {345, 150, 85},
                                                                 {186, 240, 135},
                                                                 {232, 240, 170},
                                                                 {65, 120, 70}}};
    const auto [hue, saturation, lightness] = colours[static_cast<std::size_t>(index) % colours.size()];
    return QColor::fromHsl(hue, saturation, std::min(235, lightness + (isDark() ? 45 : 0)));
}

QColor teamColour(int index) {
    // None is the green of the ground or the orange of a warning.
    static constexpr std::array<QRgb, 8> colours{0x1f5fe0, 0xd81e3c, 0x8e2fd0, 0x00b5c8,
                                                 0xff6ec7, 0x20242c, 0xf5f5f5, 0x7a4a1e};
    return colours[static_cast<std::size_t>(index) % colours.size()];
}

QColor colourOf(std::string_view name) {
    // Hashing would give two names of a short list one colour, so they are dealt in the order first seen.
    static std::map<std::string, int, std::less<>> dealt;
    auto found = dealt.find(name);
    if (found == dealt.end())
        found = dealt.emplace(name, static_cast<int>(dealt.size())).first;
    return series(found->second);
}

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

} // namespace reeve::editor::theme
