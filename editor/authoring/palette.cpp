#include "editor/authoring/palette.h"

#include "core/edit/definitions.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"
#include "editor/authoring/page.h"
#include "editor/canvas/art.h"
#include "editor/tools/tools.h"
#include "editor/widgets/words.h"

#include <QGridLayout>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

namespace reeve::editor {

Palette::Palette(MapEditor& editor) : editor_(editor), size_(new QSpinBox) {
    size_->setRange(1, MapEditor::largestBrush);
    size_->setFocusPolicy(Qt::StrongFocus);
    size_->setAccessibleName("Brush size");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 2, 4, 6);
    layout->addWidget(row({new QLabel("Brush size"), size_}));
    layout->addStretch(1);
    connect(size_, &QSpinBox::valueChanged, &editor, &MapEditor::setBrushSize);
    connect(&editor, &MapEditor::handChanged, this, &Palette::showHand);
}

void Palette::refresh() {
    constexpr int columns = 4;
    const Rules& rules = editor_.document().rules();
    if (std::exchange(rules_, rules.written["types"]) == rules.written["types"])
        return;
    buttons_.clear();
    delete sheet_;
    sheet_ = new QWidget;
    auto* grid = new QGridLayout(sheet_);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    int cell = 0;
    const auto section = [&](const QString& title) {
        const int line = (cell + columns - 1) / columns;
        QLabel* label = heading(title);
        label->setContentsMargins(0, 3, 0, 1);
        grid->addWidget(label, line, 0, 1, columns);
        cell = (line + 1) * columns;
    };
    const auto add = [&](const Swatch& swatch, const QIcon& icon, const QString& name, const QString& note) {
        auto* button = new QToolButton;
        QFont smallFont = font();
        smallFont.setPixelSize(10);
        button->setFont(smallFont);
        button->setObjectName("swatch " + (swatch.glyph != 0 ? name : qt(swatch.type)));
        button->setText(menuText(QFontMetrics(smallFont).elidedText(name, Qt::ElideRight, 68)));
        button->setToolTip(plainTip((name + '\n' + note).trimmed()));
        button->setIcon(icon);
        button->setIconSize({26, 26});
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        button->setAutoRaise(true);
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        button->setMinimumWidth(52);
        connect(button, &QToolButton::clicked, this, [this, swatch] { editor_.choose(swatch); });
        grid->addWidget(button, cell / columns, cell % columns);
        grid->setColumnStretch(cell++ % columns, 1);
        buttons_.emplace_back(swatch, button);
    };
    section("Terrain and resources");
    for (const char glyph : terrainGlyphs)
        add({glyph, {}}, art::terrainIcon(glyph), glyphName(editor_.document(), glyph).section(' ', 0, 0), {});
    const auto addTypes = [&](const auto& wanted) {
        for (const TypeDef& type : rules.types)
            if (const Member* written = findNamed(rules_, type.name); written && wanted(type))
                add(type.glyph != 0 ? Swatch{type.glyph, {}} : Swatch{0, type.name}, art::icon(pictureOf(type)),
                    spokenName(type.name), qt(written->value["note"].text()));
    };
    addTypes([](const TypeDef& type) { return !type.isAgent && type.glyph != 0; });
    section("Agents");
    addTypes([](const TypeDef& type) { return type.isAgent; });
    section("Objects");
    const std::string& siteParent = rules.written["brain"]["sites_extend"].text();
    const auto isSite = [&](const TypeDef& type) { return type.parent && rules.types[type.parent].name == siteParent; };
    addTypes([&](const TypeDef& type) {
        return !type.isAgent && type.glyph == 0 && !isSite(type) && type.name != siteParent;
    });
    if (std::ranges::any_of(rules.types, isSite))
        section("Sites, to be built");
    for (const TypeDef& type : rules.types)
        if (isSite(type) && type.firstRecipe() && type.firstRecipe()->becomes)
            add({0, type.name}, art::icon(pictureOf(type)), spokenName(rules.types[type.firstRecipe()->becomes].name),
                "A site: a worker who is assigned to it builds this.");
    static_cast<QBoxLayout*>(layout())->insertWidget(0, sheet_);
    showHand();
}

void Palette::showHand() {
    for (const auto& [swatch, button] : buttons_)
        button->setChecked(swatch == editor_.swatch());
    const QSignalBlocker quiet(size_);
    size_->setValue(editor_.brushSize());
}

} // namespace reeve::editor
