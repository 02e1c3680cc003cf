#include "editor/planning/site_heat.h"

#include "core/behavior/edits.h"
#include "core/planning/colony_view.h"
#include "editor/canvas/map_view.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace reeve::editor {
namespace {

/// A square of this side is scored in about half a second.
constexpr int widestScored = 512;
constexpr int bestShown = 3;

/// From dark violet to pale yellow. It also rises in lightness, so that it reads without colour.
QColor heatColour(double heat) {
    const std::array<QColor, 4> stops = {QColor(70, 30, 130, 110), QColor(190, 50, 110, 140), QColor(250, 140, 30, 175),
                                         QColor(255, 250, 150, 215)};
    const double along = std::clamp(heat, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t low = std::min(static_cast<std::size_t>(along), stops.size() - 2);
    const auto mixed = [&](int (QColor::*channel)() const) {
        return qRound(
            std::lerp((stops[low].*channel)(), (stops[low + 1].*channel)(), along - static_cast<double>(low)));
    };
    return {mixed(&QColor::red), mixed(&QColor::green), mixed(&QColor::blue), mixed(&QColor::alpha)};
}

QImage imageOf(const SiteMap& map) {
    Score least = std::numeric_limits<Score>::max();
    Score most = std::numeric_limits<Score>::min();
    map.area.forEach([&](Pos at) {
        if (map.verdictAt(at) == Requirement::AllMet) {
            least = std::min(least, map.scoreAt(at));
            most = std::max(most, map.scoreAt(at));
        }
    });
    QImage image(map.area.width(), map.area.height(), QImage::Format_ARGB32);
    map.area.forEach([&](Pos at) {
        QColor colour = map.verdictAt(at) == Requirement::Room ? QColor(Qt::transparent) : QColor(15, 15, 25, 150);
        if (map.verdictAt(at) == Requirement::AllMet) {
            const double share =
                most == least ? 0.6 : static_cast<double>(map.scoreAt(at) - least) / static_cast<double>(most - least);
            // Most of the colours go to the good spots, which are the ones to tell apart.
            colour = heatColour(share * share);
        }
        image.setPixel(at.x - map.area.min.x, at.y - map.area.min.y, colour.rgba());
    });
    return image;
}

QPixmap legend(QSize size) {
    QImage image(size, QImage::Format_RGB32);
    for (int x = 0; x < size.width(); ++x)
        for (int y = 0; y < size.height(); ++y)
            image.setPixel(x, y, heatColour(1.0 * x / size.width()).rgb());
    return QPixmap::fromImage(image);
}

bool isBuilding(const Rules& rules, TypeId id) {
    const TypeDef& type = rules.types[id];
    const bool isSite = (type.firstRecipe() && type.firstRecipe()->becomes) ||
                        id == rules.types.find(rules.written["brain"]["sites_extend"].text());
    return !type.isAgent && !type.danger && !isSite && id != rules.settings.dropped && !(*rules.plans)[id].isSource;
}

QString pointsText(Score score) {
    return QString::number(std::llround(static_cast<double>(score) / 1000)).replace('-', "−");
}

/// A line for each term.
QString scoreText(const Site& site) {
    QString text = QString("(%1, %2) scores %3").arg(site.at.x).arg(site.at.y).arg(pointsText(site.score));
    for (const SiteTerm& term : site.terms) {
        const QString points = (term.score >= 500 ? "+" : "") + pointsText(term.score);
        // Figure spaces are as wide as digits.
        text += '\n' + points.rightJustified(5, QChar(0x2007)) + "   " + qt(term.text);
    }
    return text;
}

} // namespace

SiteHeat SiteHeat::of(const SimView& sim, const std::string& type, Pos centre, Progress& progress) {
    const TypeId id = sim.rules.types.find(type);
    if (!id || !isBuilding(sim.rules, id))
        return {};
    const Rect bounds = sim.world().bounds();
    const auto start = [](int middle, int length) {
        return std::clamp(middle - widestScored / 2, 0, std::max(0, length - widestScored));
    };
    const Rect area =
        Rect::sized({start(centre.x, bounds.width()), start(centre.y, bounds.height())}, widestScored, widestScored);
    SiteHeat heat{.type = type, .map = scoreSites(sim, {id, area}, &progress), .freeId = unusedId(sim, type)};
    if (heat.map.verdicts.empty())
        return {};
    heat.wholeMap = heat.map.area == bounds;
    heat.best = heat.map.best(bestShown, 5);
    heat.image = imageOf(heat.map);
    return heat;
}

std::vector<std::string> SiteHeat::typesIn(const SimView& sim) {
    std::vector<std::string> names;
    for (const TypeDef& type : sim.rules.types)
        if (isBuilding(sim.rules, sim.rules.types.idOf(type)))
            names.push_back(type.name);
    return names;
}

void SiteHeat::paintGround(QPainter& painter) const {
    if (empty())
        return;
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    painter.drawImage(MapView::rectOf(map.area), image);
}

void SiteHeat::paintBest(QPainter& painter, const MapView& view) const {
    for (std::size_t rank = best.size(); rank-- > 0;) {
        const QRectF box = MapView::rectOf(Rect::sized(best[rank].at, map.size.x, map.size.y));
        painter.setBrush(Qt::NoBrush);
        painter.setPen(MapView::pen(Qt::black, rank == 0 ? 3 : 1.5));
        painter.drawRect(box);
        view.label(painter, {box.center().x(), box.bottom()},
                   rank == 0 ? QObject::tr("Best") : QString::number(rank + 1));
    }
}

SiteBar::SiteBar(MapView& map, std::function<void()> placeAtBest, std::function<void()> dismiss)
    : QFrame(&map), map_(map), title_(new QLabel), text_(new QLabel(&map)),
      place_(new QPushButton(tr("Place at the best spot"))) {
    setFrameShape(QFrame::StyledPanel);
    setAutoFillBackground(true);
    setCursor(Qt::ArrowCursor);
    setAttribute(Qt::WA_NoMousePropagation);
    QFont bold = title_->font();
    bold.setBold(true);
    title_->setFont(bold);
    title_->setTextFormat(Qt::PlainText);
    text_->setObjectName("site_text");
    text_->setTextFormat(Qt::PlainText);
    text_->setWordWrap(true);
    text_->setFrameShape(QFrame::StyledPanel);
    text_->setAutoFillBackground(true);
    text_->setMargin(4);
    text_->setAttribute(Qt::WA_TransparentForMouseEvents);
    text_->hide();
    place_->setObjectName("place_at_best");
    place_->setFocusPolicy(Qt::TabFocus);
    auto* scale = new QLabel;
    scale->setPixmap(legend({48, 10}));
    scale->setToolTip(tr("Lighter is better. Grey tiles fail a requirement."));
    auto* close = new QToolButton;
    close->setText("✕");
    close->setAutoRaise(true);
    close->setToolTip(tr("Hide the scores"));
    close->setFocusPolicy(Qt::TabFocus);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 2, 2, 2);
    for (QWidget* each : std::initializer_list<QWidget*>{title_, scale, new QLabel(tr("better")), place_, close})
        layout->addWidget(each);

    connect(place_, &QPushButton::clicked, this, std::move(placeAtBest));
    connect(close, &QToolButton::clicked, this, std::move(dismiss));
    connect(&map, &MapView::hovered, this, [this](const MapHit& hit) {
        hovered_ = hit.onMap ? std::optional(hit.tile) : std::nullopt;
        describe();
    });
    map.installEventFilter(this);
    installEventFilter(this);
    hide();
}

void SiteBar::display(const SiteHeat& heat, bool canPlace) {
    heat_ = heat.empty() ? nullptr : &heat;
    place_->setEnabled(canPlace && !heat.best.empty());
    title_->setText((heat.wholeMap ? tr("Sites for %1") : tr("Sites nearby for %1")).arg(qt(oneOf(heat.type))));
    describe();
    setVisible(heat_ != nullptr);
    text_->setVisible(heat_ != nullptr);
}

bool SiteBar::eventFilter(QObject* watched, QEvent* event) {
    if (watched == &map_ && event->type() == QEvent::Resize)
        arrange();
    if (event->type() == (watched == this ? QEvent::Enter : QEvent::Leave)) {
        hovered_.reset();
        describe();
    }
    return false;
}

void SiteBar::describe() {
    if (!heat_)
        return;
    const SiteMap& map = heat_->map;
    if (heat_->best.empty())
        text_->setText(tr("There is no site: %1.").arg(qt(map.whyNone())));
    else if (!hovered_ || !map.area.contains(*hovered_))
        text_->setText(tr("The best: %1").arg(scoreText(heat_->best[0])));
    else if (const Requirement verdict = map.verdictAt(*hovered_); verdict == Requirement::AllMet)
        text_->setText(scoreText(map.siteAt(*hovered_)));
    else
        text_->setText(QString("(%1, %2) %3.")
                           .arg(hovered_->x)
                           .arg(hovered_->y)
                           .arg(qt(map.lacks[static_cast<std::size_t>(verdict)])));
    arrange();
}

void SiteBar::arrange() {
    constexpr int margin = 4;
    const int room = map_.width() - 2 * margin;
    const int width = std::min(room, sizeHint().width());
    setGeometry((map_.width() - width) / 2, margin, width, sizeHint().height());

    const int frame = 2 * (text_->margin() + text_->frameWidth()) + 2;
    const int widest = std::min(room, fontMetrics().averageCharWidth() * 55);
    const int cardWidth = std::min(widest, fontMetrics().size(0, text_->text()).width() + frame);
    QRect card(margin, 0, cardWidth, text_->heightForWidth(cardWidth));
    card.moveBottom(map_.height() - margin);
    // It keeps out of the pointer's way.
    if (hovered_ && map_.mapFromGlobal(QCursor::pos()).x() < map_.width() / 2)
        card.moveRight(map_.width() - margin);
    text_->setGeometry(card);
}

} // namespace reeve::editor
