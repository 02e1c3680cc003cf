#include "editor/flow/flow_view.h"

#include "core/flow/flow_output.h"
#include "editor/canvas/art.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBuffer>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace reeve::editor {
namespace {

constexpr double headHeight = 50;
constexpr double lineHeight = 14;
constexpr double portRadius = 6;

QFont cardFont(QFont font, int pixels, bool bold = false) {
    font.setPixelSize(pixels);
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

/// How many lines a dead end's words take on a card.
int rowsOf(const QFont& font, const QString& text) {
    return QFontMetricsF(cardFont(font, 11, true)).horizontalAdvance(text) > FlowLayout::cardWidth - 10 ? 2 : 1;
}

void drawPicture(QPainter& painter, const QRectF& place, std::string_view icon) {
    const double scale = painter.deviceTransform().m11();
    const QPixmap picture = art::pixmap(icon, qRound(place.width() * scale));
    painter.drawPixmap(place, picture, picture.rect());
}

QString cardTitle(const FlowNode& node) {
    return node.kind == FlowNode::Kind::Need || node.count == 1 ? titleOf(node.name)
                                                                : qt(counted(node.count, spoken(node.name)));
}

} // namespace

std::string mainGoodOf(const FlowGraph& graph, const FlowNode& node) {
    if (!node.made.empty())
        return node.made.begin()->first;
    const auto index = static_cast<std::size_t>(&node - graph.nodes.data());
    for (const auto end : {&FlowLink::from, &FlowLink::to})
        if (const auto link = std::ranges::find(graph.links, index, end); link != graph.links.end())
            return link->good;
    return !node.holds.empty()                                 ? node.holds.begin()->first
           : node.wants.empty() || node.wants[0].goods.empty() ? ""
                                                               : *node.wants[0].goods.begin();
}

FlowView::FlowView() {
    setMinimumSize(160, 100);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setAccessibleName(tr("The flow of goods"));
}

void FlowView::display(FlowGraph graph, Looks looks) {
    joining_.reset();
    graph_ = std::move(graph);
    looks_ = std::move(looks);
    arrange();
}

void FlowView::arrange() {
    std::vector<double> heights;
    for (const FlowNode& node : graph_.nodes) {
        double& height = heights.emplace_back(headHeight + 6);
        for (const Line& line : linesOf(node))
            height += lineHeight * (line.isDeadEnd ? rowsOf(font(), line.text) : 1);
    }
    // Links get what room there is, up to a length at which they read well.
    constexpr double leastGap = 52;
    layout_ = FlowLayout::of(graph_, heights, leastGap);
    const double columns = std::round(layout_.bounds.width() / (FlowLayout::cardWidth + leastGap));
    const double spare = width() / std::max(transform().m11(), 0.1) - layout_.bounds.width();
    if (columns > 1 && spare > 0 && !held_)
        layout_ = FlowLayout::of(graph_, heights, std::min(110.0, leastGap + spare / (columns - 1)));
    update();
}

void FlowView::setEmptyText(const QString& text) {
    emptyText_ = text;
    update();
}

void FlowView::setSelected(const std::string& name, bool isNeed) {
    selected_ = {name, isNeed};
    update();
}

QTransform FlowView::transform() const {
    const QRectF& bounds = layout_.bounds;
    if (held_ || bounds.isEmpty())
        return held_.value_or(QTransform());
    const double zoom = std::clamp(std::min(width() / bounds.width(), height() / bounds.height()), 0.1, 1.3);
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(zoom, zoom)
        .translate(-bounds.center().x(), -bounds.center().y());
}

QRectF FlowView::cardOf(const FlowNode& node) const {
    return transform().mapRect(layout_.cards[&node - graph_.nodes.data()]);
}

QPointF FlowView::portOf(const FlowNode& node) const {
    return transform().map(layout_.cards[&node - graph_.nodes.data()].topRight() + QPointF(-11, 11));
}

std::vector<FlowView::Line> FlowView::linesOf(const FlowNode& node) const {
    std::vector<Line> lines;
    const auto add = [&](const QString& verb, const GoodUnits& table, bool isRate) {
        int listed = 0;
        for (const auto& [good, units] : table)
            if ((units > 0 || (isRate && node.kind != FlowNode::Kind::Store)) && ++listed <= 3)
                lines.push_back({verb.arg(qt(roughly(isRate ? graph_.rate(units) : units)), spokenName(good))});
    };
    if (node.kind == FlowNode::Kind::Need && node.count > 0)
        lines.push_back({tr("of %1").arg(qt(counted(node.count, "agent")))});
    add(tr("uses %1 %2"), node.used, true);
    add(node.kind == FlowNode::Kind::Resource && graph_.isMeasured ? tr("yields %1 %2") : tr("makes %1 %2"), node.made,
        true);
    add(tr("recycles %1 %2"), node.returned, true);
    add(tr("holds %1 %2"), node.holds, false);
    if (const std::vector<std::string> offers(node.offers.begin(), node.offers.end()); !offers.empty())
        lines.push_back({tr("offers %1").arg(spokenName(listed(offers)))});
    for (const DeadEnd& deadEnd : node.deadEnds)
        lines.push_back({qt(describe(deadEnd)), true});
    return lines;
}

QColor FlowView::colourOf(const std::string& good) const {
    // None is the red of a dead end. A good keeps its colour while the chain is built around it.
    static constexpr std::array usable{2, 1, 3, 4, 8, 6, 7, 0, 9};
    std::set<std::string> goods;
    for (const FlowLink& link : graph_.links)
        goods.insert(link.good);
    std::set<std::size_t> taken;
    for (const std::string& each : goods) {
        std::size_t slot = qChecksum(QByteArray::fromStdString(each)) % usable.size();
        while (taken.size() < usable.size() && !taken.insert(slot).second)
            slot = (slot + 1) % usable.size();
        if (each == good)
            return theme::series(usable[slot]);
    }
    return theme::muted();
}

void FlowView::paintCard(QPainter& painter, std::size_t index) const {
    const FlowNode& node = graph_.nodes[index];
    const QRectF card = layout_.cards[index];
    const bool isNeed = node.kind == FlowNode::Kind::Need;
    const double corner = isNeed ? 22 : 8;
    if (selected_ == std::pair(node.name, isNeed)) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::faded(theme::accent(), 0.45));
        painter.drawRoundedRect(card.adjusted(-4, -4, 4, 4), corner + 3, corner + 3);
    }
    painter.setPen(node.deadEnds.empty() ? QPen(theme::faded(theme::muted(), 0.6), 1) : QPen(theme::bad(), 2));
    painter.setBrush(palette().button());
    painter.drawRoundedRect(card, corner, corner);
    drawPicture(painter, QRectF(card.center().x() - 14, card.top() + 4, 28, 28),
                isNeed ? "person" : art::iconOfType(looks_, node.name));

    double top = card.top() + 33;
    const auto write = [&](const QString& text, QFont font, const QColor& ink, int rows) {
        // A long line shrinks a little before it is cut short.
        const double room = card.width() - 8;
        for (int tries = 0; rows == 1 && tries < 2 && QFontMetricsF(font).horizontalAdvance(text) > room; ++tries)
            font.setPixelSize(font.pixelSize() - 1);
        painter.setFont(font);
        painter.setPen(ink);
        painter.drawText(QRectF(card.left() + 4, top, room, rows * lineHeight + 1), Qt::AlignCenter | Qt::TextWordWrap,
                         QFontMetricsF(font).elidedText(text, Qt::ElideRight, rows == 1 ? room : room * 1.7));
        top += rows * lineHeight;
    };
    write(cardTitle(node), cardFont(font(), 12, true), palette().color(QPalette::Text), 1);
    top = card.top() + headHeight;
    for (const Line& line : linesOf(node))
        write(line.text, cardFont(font(), 11, line.isDeadEnd), line.isDeadEnd ? theme::bad() : theme::muted(),
              line.isDeadEnd ? rowsOf(font(), line.text) : 1);
    if (node.workers > 0) {
        drawPicture(painter, QRectF(card.left() + 3, card.top() + 4, 15, 15), "person");
        painter.setFont(cardFont(font(), 11));
        painter.setPen(theme::muted());
        painter.drawText(QRectF(card.left() + 18, card.top() + 4, 26, 15), Qt::AlignVCenter,
                         QString::number(node.workers));
    }
}

void FlowView::paintLabel(QPainter& painter, std::size_t index) const {
    const FlowLink& link = graph_.links[index];
    const QString text = qt(roughly(graph_.rate(link.units)));
    painter.setFont(cardFont(font(), 11, true));
    QRectF pill(0, 0, QFontMetricsF(painter.font()).horizontalAdvance(text) + 23, 16);
    pill.moveCenter(layout_.links[index].label);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::faded(palette().color(QPalette::Base), 0.85));
    painter.drawRoundedRect(pill, 8.5, 8.5);
    drawPicture(painter, QRectF(pill.left() + 3, pill.top() + 1, 14, 14), art::iconOfGood(looks_, link.good));
    painter.setPen(link.units > 0 ? palette().color(QPalette::Text) : theme::muted());
    painter.drawText(pill.adjusted(18, 0, -4, 0), Qt::AlignCenter, text);
}

void FlowView::paint(QPainter& painter) const {
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    for (std::size_t index = 0; index < graph_.links.size(); ++index) {
        const FlowLink& link = graph_.links[index];
        const FlowLayout::Link& drawn = layout_.links[index];
        const auto endsIn = [&](const DeadEnd& each) {
            return each.good == link.good && each.kind != DeadEnd::Kind::NoWorker;
        };
        const QColor colour =
            std::ranges::any_of(graph_.nodes[link.to].deadEnds, endsIn) ? theme::bad() : colourOf(link.good);
        painter.strokePath(drawn.path, QPen(theme::faded(colour, drawn.width < 3 ? 0.9 : 0.6), drawn.width,
                                            link.units > 0 ? Qt::SolidLine : Qt::DashLine, Qt::FlatCap));
    }
    for (std::size_t index = 0; index < graph_.nodes.size(); ++index)
        paintCard(painter, index);
    for (std::size_t index = 0; index < graph_.links.size(); ++index)
        paintLabel(painter, index);
}

void FlowView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(theme::muted());
    if (graph_.nodes.empty())
        painter.drawText(rect() - QMargins(40, 10, 40, 10), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
    painter.setTransform(transform());
    paint(painter);
    painter.resetTransform();
    if (joining_) {
        painter.setPen(QPen(theme::accent(), 2, Qt::DashLine));
        painter.drawLine(portOf(graph_.nodes[*joining_]), pointer_);
    }
    for (const FlowNode& node : graph_.nodes) {
        if (!hasPort(node))
            continue;
        painter.setPen(QPen(palette().base(), 1.4));
        painter.setBrush(theme::accent());
        painter.drawEllipse(portOf(node), portRadius, portRadius);
        for (const QPointF arm : {QPointF(2.8, 0), QPointF(0, 2.8)})
            painter.drawLine(portOf(node) - arm, portOf(node) + arm);
    }
}

QByteArray FlowView::toPng(const QString& title) const {
    constexpr double titleHeight = 26;
    const QRectF area = layout_.bounds + QMarginsF(0, titleHeight, 0, 0);
    const double scale = std::min(2.0, 8000 / std::max(area.width(), area.height()));
    QImage image((area.size() * scale).toSize(), QImage::Format_RGB32);
    image.fill(palette().color(QPalette::Base));
    QPainter painter(&image);
    painter.scale(scale, scale);
    painter.translate(-area.topLeft());
    painter.setFont(cardFont(font(), 12));
    painter.setPen(theme::muted());
    painter.drawText(area - QMarginsF(12, 10, 12, 0), title);
    paint(painter);
    QBuffer buffer;
    image.save(&buffer, "png");
    return buffer.data();
}

const FlowNode* FlowView::nodeAt(QPointF pixel) const {
    const auto found =
        std::ranges::find_if(graph_.nodes, [&](const FlowNode& node) { return cardOf(node).contains(pixel); });
    return found == graph_.nodes.end() ? nullptr : &*found;
}

const FlowLink* FlowView::linkAt(QPointF pixel) const {
    for (std::size_t index = 0; index < graph_.links.size(); ++index)
        if (QPainterPathStroker(QPen(Qt::black, layout_.links[index].width + 12))
                .createStroke(layout_.links[index].path)
                .contains(transform().inverted().map(pixel)))
            return &graph_.links[index];
    return nullptr;
}

QString FlowView::tipAt(QPointF pixel) const {
    const QString unit = graph_.isMeasured ? tr("Measured, %1") : tr("At most, %1");
    QStringList lines;
    if (const FlowNode* node = nodeAt(pixel)) {
        lines << cardTitle(*node) + (node->workers > 0 ? ", " + qt(counted(node->workers, "worker")) : "")
              << qt(node->recipe) << unit.arg(qt(graph_.period())) + ':';
        for (const Line& line : linesOf(*node))
            lines << "   " + line.text;
    } else if (const FlowLink* link = linkAt(pixel)) {
        lines << tr("%1 from %2 to %3")
                     .arg(titleOf(link->good), spokenName(graph_.nodes[link->from].name),
                          spokenName(graph_.nodes[link->to].name))
              << unit.arg(qt(graph_.period())) + ": " + qt(roughly(graph_.rate(link->units)));
    }
    lines.removeAll(QString());
    return lines.join('\n');
}

bool FlowView::event(QEvent* event) {
    if (event->type() == QEvent::Resize)
        arrange();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTip(tipAt(help->pos())), this);
    return true;
}

void FlowView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::RightButton)
        return;
    pressedAt_ = pointer_ = event->position();
    panned_ = false;
    for (const FlowNode& node : graph_.nodes)
        if (hasPort(node) && QLineF(portOf(node), pointer_).length() <= portRadius + 3)
            joining_ = &node - graph_.nodes.data();
}

void FlowView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - std::exchange(pointer_, event->position());
    panned_ = pressedAt_ && !joining_ && (panned_ || QLineF(*pressedAt_, pointer_).length() > 5);
    if (panned_)
        held_ = transform() * QTransform::fromTranslate(moved.x(), moved.y());
    setCursor(nodeAt(pointer_) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (pressedAt_)
        update();
}

void FlowView::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<std::size_t> from = std::exchange(joining_, std::nullopt);
    const FlowNode* node = nodeAt(event->position());
    update();
    if (!std::exchange(pressedAt_, std::nullopt) || panned_)
        return;
    if (!from)
        clicked(node);
    else
        joined(graph_.nodes[*from], node == &graph_.nodes[*from] ? nullptr : node);
}

void FlowView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (nodeAt(event->position()))
        return mousePressEvent(event);
    held_.reset();
    arrange();
}

void FlowView::wheelEvent(QWheelEvent* event) {
    const double now = transform().m11();
    const double factor = std::clamp(now * std::pow(1.15, event->angleDelta().y() / 120.0), 0.1, 4.0) / now;
    const QPointF at = event->position();
    held_ = transform() * QTransform::fromTranslate(at.x(), at.y()).scale(factor, factor).translate(-at.x(), -at.y());
    update();
}

void FlowView::contextMenuEvent(QContextMenuEvent* event) {
    const FlowNode* node = nodeAt(event->pos());
    const FlowLink* link = node ? nullptr : linkAt(event->pos());
    if (menuAsked)
        menuAsked(event->globalPos(), node, node ? mainGoodOf(graph_, *node) : link ? link->good : std::string());
}

} // namespace reeve::editor
