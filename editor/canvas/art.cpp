#include "editor/canvas/art.h"

#include "core/files/files.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QApplication>
#include <QDir>
#include <QIconEngine>
#include <QImageReader>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

#include <map>
#include <set>

namespace reeve::editor::art {
namespace {

bool exists(std::string_view name) {
    static const auto known = [] {
        std::set<std::string, std::less<>> found;
        for (const QString& file : QDir(":/icons").entryList(QDir::Files))
            found.insert(file.chopped(4).toStdString());
        return found;
    }();
    return known.contains(name);
}

bool hasPicture(std::string_view name) {
    return isPictureFile(name) || exists(name);
}

/// Returns whether the file could be read.
bool paintFile(QPainter& painter, const QString& path, int pixels) {
    QImageReader reader(path);
    if (!QFileInfo(path).isFile() || !reader.canRead())
        return false;
    if (reader.format().startsWith("svg"))
        reader.setScaledSize(reader.size().scaled(pixels, pixels, Qt::KeepAspectRatio));
    QImage image = reader.read();
    // Pixel art stays crisp when it is enlarged.
    const bool shrinks = std::max(image.width(), image.height()) > pixels;
    if (!image.isNull())
        image = image.scaled(pixels, pixels, Qt::KeepAspectRatio,
                             shrinks ? Qt::SmoothTransformation : Qt::FastTransformation);
    painter.drawImage((pixels - image.width()) / 2, pixels - image.height(), image);
    return !image.isNull();
}

void paintPlaque(QPainter& painter, const QString& name, int pixels) {
    QString initials;
    for (const QString& word : name.split(' ', Qt::SkipEmptyParts).mid(0, 2))
        initials += word.left(word[0].isHighSurrogate() ? 2 : 1).toUpper();
    const QColor colour = QColor::fromHsl(qChecksum(name.toUtf8()) % 360, 95, 112);
    const QRectF plaque = QRectF(0, 0, pixels, pixels) - QMarginsF(1, 1, 1, 1) * (pixels * 0.09);
    painter.setPen(QPen(colour.darker(170), pixels * 0.045));
    painter.setBrush(colour);
    painter.drawRoundedRect(plaque, pixels * 0.16, pixels * 0.16);
    QFont font = QApplication::font();
    font.setBold(true);
    font.setPixelSize(std::max(1, pixels * (initials.size() > 1 ? 38 : 52) / 100));
    painter.setFont(font);
    painter.setPen(Qt::white);
    painter.drawText(plaque, Qt::AlignCenter, initials);
}

QPixmap rendered(const QString& key, int pixels, const std::function<void(QPainter&)>& paint) {
    QPixmap result;
    const QString sized = key + '@' + QString::number(pixels);
    if (QPixmapCache::find(sized, &result))
        return result;
    result = QPixmap(pixels, pixels);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    painter.setRenderHint(QPainter::Antialiasing);
    paint(painter);
    painter.end();
    QPixmapCache::insert(sized, result);
    return result;
}

/// Draws an icon afresh at each size, and a glyph in the colour of the palette's text.
class Engine : public QIconEngine {
public:
    Engine(QString name, bool isGlyph) : name_(std::move(name)), isGlyph_(isGlyph) {}

    QIconEngine* clone() const override { return new Engine(name_, isGlyph_); }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        const int pixels = std::max(1, std::min(size.width(), size.height()));
        if (!isGlyph_)
            return art::pixmap(name_.toStdString(), pixels);
        const QColor ink =
            QApplication::palette().color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
                                          mode == QIcon::Selected ? QPalette::HighlightedText : QPalette::ButtonText);
        return rendered("ui/" + name_ + ink.name(), pixels, [&](QPainter& painter) {
            const QString file = ":/icons/ui/" + name_ + ".svg";
            QSvgRenderer(QFile::exists(file) ? file : ":/icons/ui/dot.svg").render(&painter);
            painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
            painter.fillRect(0, 0, pixels, pixels, ink);
        });
    }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        const int side = std::min(rect.width(), rect.height());
        const QRect square(rect.topLeft() + QPoint(rect.width() - side, rect.height() - side) / 2, QSize(side, side));
        painter->drawPixmap(square, pixmap(square.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

private:
    QString name_;
    bool isGlyph_;
};

} // namespace

QPixmap pixmap(std::string_view name, int pixels) {
    pixels = std::clamp(pixels, 1, 1024);
    return rendered("art/" + qt(name), pixels, [&](QPainter& painter) {
        constexpr std::string_view spent = "_spent";
        if (exists(name)) {
            QSvgRenderer(":/icons/" + qt(name) + ".svg").render(&painter);
        } else if (name.ends_with(spent)) {
            painter.setOpacity(0.3);
            painter.drawPixmap(0, 0, pixmap(name.substr(0, name.size() - spent.size()), pixels));
        } else if (!isPictureFile(name)) {
            paintPlaque(painter, spokenName(name), pixels);
        } else if (!paintFile(painter, qt(name), pixels)) {
            paintPlaque(painter, spokenName(QFileInfo(qt(name)).baseName().toStdString()), pixels);
        }
    });
}

QIcon icon(std::string_view name) {
    return name.empty() ? QIcon() : QIcon(new Engine(qt(name), false));
}

QStringList names() {
    QStringList found;
    for (const QString& file : QDir(":/icons").entryList(QDir::Files))
        if (!file.startsWith("badge_") && !file.endsWith("_spent.svg") && file != "reeve.svg")
            found << file.chopped(4);
    return found;
}

QIcon glyph(const QString& name) {
    return name.isEmpty() ? QIcon() : QIcon(new Engine(name, true));
}

std::string_view iconOfType(const Looks& looks, std::string_view type) {
    const auto found = looks.types.find(type);
    if (found == looks.types.end())
        return type;
    const std::string_view name = found->second.icon.empty() ? type : std::string_view(found->second.icon);
    return found->second.agent && !hasPicture(name) ? "person" : name;
}

std::string_view iconOfAgent(const Looks& looks, std::string_view type) {
    const std::string_view name = iconOfType(looks, type);
    return hasPicture(name) ? name : "person";
}

std::string_view iconOfGood(const Looks& looks, std::string_view good) {
    const auto found = looks.goods.find(good);
    return found == looks.goods.end() || found->second.empty() ? good : std::string_view(found->second);
}

std::string_view iconOfBadge(Badge badge) {
    static constexpr std::array<std::string_view, 9> icons{
        "",           "badge_time_off", "badge_no_orders", "badge_scared",
        "badge_idle", "badge_stuck",    "badge_circling",  "badge_neglect",
        "badge_dead"};
    return icons[static_cast<std::size_t>(badge)];
}

QColor terrainColour(char glyph, std::string_view ground) {
    const bool dark = theme::isDark();
    // Floor and rough ground, each in the light and the dark palette.
    static const std::map<std::string_view, std::array<QRgb, 4>> grounds{
        {"sand", {0xecd9a4, 0x7a6b48, 0xd9bc7e, 0x665535}},
        {"snow", {0xf3f6fa, 0x7c8794, 0xd3dfeb, 0x66717f}},
        {"rock", {0xb9b3aa, 0x4d4a47, 0x9c958b, 0x3c3936}},
        {"deck", {0xc3cad3, 0x434a55, 0xa9b0ba, 0x353b44}},
        {"space", {0x151a2e, 0x0d1020, 0x1d2238, 0x141829}}};
    if (const auto found = grounds.find(ground); found != grounds.end() && (glyph == '.' || glyph == ','))
        return QColor::fromRgb(found->second[(glyph == ',' ? 2 : 0) + (dark ? 1 : 0)]);
    switch (glyph) {
    case '.':
        return QColor::fromRgb(dark ? 0x4d6b45 : 0xb5d38b);
    case ',':
        return QColor::fromRgb(dark ? 0x676243 : 0xc9c18a);
    case '+':
        return QColor::fromRgb(dark ? 0xa4713b : 0xbd8445);
    case '#':
        return QColor::fromRgb(dark ? 0x858c99 : 0x7d8491);
    case '~':
        return QColor::fromRgb(dark ? 0x2f5f8a : 0x79bbe6);
    default:
        return QColor::fromRgb(dark ? 0x585b61 : 0xe6dfd0);
    }
}

QIcon terrainIcon(char glyph) {
    QPixmap swatch(64, 64);
    swatch.fill(Qt::transparent);
    QPainter painter(&swatch);
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor colour = terrainColour(glyph);
    painter.setPen(QPen(colour.darker(135), 3, Qt::SolidLine, Qt::RoundCap));
    painter.setBrush(colour);
    painter.drawRoundedRect(QRectF(5, 5, 54, 54), 8, 8);
    if (glyph == '#')
        painter.drawLines(QList<QLine>{
            {6, 23, 58, 23}, {6, 41, 58, 41}, {32, 6, 32, 23}, {20, 23, 20, 41}, {44, 23, 44, 41}, {32, 41, 32, 58}});
    else if (glyph == '+')
        painter.drawLines(QList<QLine>{{23, 6, 23, 58}, {41, 6, 41, 58}, {49, 31, 50, 33}});
    else if (glyph == '~')
        painter.drawLines(QList<QLine>{{15, 22, 33, 22}, {30, 34, 50, 34}, {17, 46, 31, 46}});
    else if (glyph == ',')
        for (const QPoint at : {QPoint(20, 22), QPoint(43, 28), QPoint(27, 44)})
            painter.drawEllipse(at, 4, 2);
    return swatch;
}

} // namespace reeve::editor::art
