#include "editor/authoring/map_dialogs.h"

#include "core/base/limits.h"
#include "core/edit/map_generator.h"
#include "core/edit/things.h"
#include "core/load/load.h"
#include "core/scenario/format.h"
#include "core/scenario/terrain.h"
#include "editor/authoring/page.h"
#include "editor/authoring/scenario_file.h"
#include "editor/authoring/shared_rules.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/shell/workbench.h"
#include "editor/tools/tools.h"
#include "editor/widgets/prompts.h"
#include "editor/widgets/words.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGroupBox>
#include <QLabel>
#include <QLineEdit>
#include <QMainWindow>
#include <QPushButton>
#include <QRandomGenerator>
#include <QSpinBox>
#include <QToolButton>

namespace reeve::editor {
namespace {

QSpinBox* spinBox(const QString& name, int least, int most, int value, const QString& suffix = {}) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setAccessibleName(name);
    box->setRange(least, most);
    box->setValue(value);
    box->setSuffix(suffix);
    return box;
}

QDialogButtonBox* buttonsFor(QDialog& dialog, const QString& verb) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(verb);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return buttons;
}

/// The mean colour of a resource's picture, darkened to stand out from the floor.
QRgb colourOf(const TypeDef& type) {
    QColor colour = art::pixmap(pictureOf(type), 32)
                        .toImage()
                        .scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                        .pixelColor(0, 0);
    colour.setAlpha(255);
    return colour.rgb();
}

class NewDialog : public QDialog {
public:
    NewDialog(QWidget* parent, const Document& open) : QDialog(parent) {
        setWindowTitle("New scenario");
        name_->setPlaceholderText("optional");
        generated_->setObjectName("generated");
        generated_->setCheckable(true);
        generated_->setChecked(false);
        auto* land = new QFormLayout(generated_);
        land->addRow("Seed", row({seed_, textButton({}, "Another", [this] {
                                      seed_->setValue(QRandomGenerator::global()->bounded(100000));
                                  })}));
        for (const TypeDef& type : builtinRules().types) {
            if (type.glyph == 0)
                continue;
            // The first resource of the rules makes forests, and the others small deposits.
            const bool forest = resources_.empty();
            resources_.push_back({{type.glyph, 0, forest ? 12 : 5, forest ? 70 : 100},
                                  spinBox(qt(type.name), 0, 80, forest ? 14 : 1, " %")});
            colours_[static_cast<unsigned char>(type.glyph)] = colourOf(type);
            land->addRow(titleOf(type.name), resources_.back().second);
        }
        land->addRow("Lakes", lakes_);
        land->addRow("Rough ground", rough_);
        land->addRow("Houses", houses_);
        listChoices(open);

        auto* form = new QFormLayout;
        form->addRow("&Name", name_);
        form->addRow("Tiles", row({width_, new QLabel("×"), height_}));
        form->addRow("Gr&ound", ground_);
        form->addRow("&Rules", rules_);
        form->addRow(generated_);
        preview_->setFixedSize(400, 340);
        preview_->setAlignment(Qt::AlignCenter);
        auto* layout = new QGridLayout(this);
        layout->addLayout(form, 0, 0);
        layout->addWidget(preview_, 0, 1);
        layout->addWidget(buttonsFor(*this, "Create"), 1, 0, 1, 2);

        pause_.setSingleShot(true);
        pause_.setInterval(60);
        connect(&pause_, &QTimer::timeout, this, &NewDialog::preview);
        for (const QSpinBox* box : findChildren<QSpinBox*>())
            connect(box, &QSpinBox::valueChanged, &pause_, qOverload<>(&QTimer::start));
        connect(generated_, &QGroupBox::toggled, this, &NewDialog::preview);
        preview();
    }

    Value scenario() const {
        const std::vector<std::string> rows = rowsOf(width_->value(), height_->value());
        Value root =
            Value::object({{"reeve", 1}, {"map", Value::object({{"rows", Value::Array(rows.begin(), rows.end())}})}});
        if (const QString name = name_->text().trimmed(); !name.isEmpty())
            root.set("name", name.toStdString());
        if (ground_->currentIndex() > 0)
            root.set("map",
                     Value::object({{"ground", ground_->currentText().toStdString()}, {"rows", root["map"]["rows"]}}));
        if (const QStringList files = rules_->currentData().toStringList(); !files.isEmpty())
            root.set("include", includeOf(files));
        return root;
    }

private:
    void listChoices(const Document& open) {
        ground_->setObjectName("ground");
        for (const std::string& look : findParam(*findParam(format::scenario(), "map")->fields, "ground")->choices)
            ground_->addItem(qt(look));
        connect(ground_, &QComboBox::currentIndexChanged, this, &NewDialog::preview);
        rules_->setObjectName("rules");
        rules_->addItem("The built-in rules");
        for (const QStringList& files : ruleFileChoices(open))
            rules_->addItem("With " + ruleFilesText(files), files);
        rules_->addItem("With another rule file…");
        connect(rules_, &QComboBox::activated, this, [this, &open](int index) {
            if (index + 1 < rules_->count())
                return;
            const QString file = askRuleFile(this, open);
            if (!file.isEmpty())
                rules_->insertItem(index, "With " + ruleFilesText({file}), QStringList{file});
            rules_->setCurrentIndex(file.isEmpty() ? 0 : index);
        });
    }

    std::vector<std::string> rowsOf(int width, int height) const {
        if (!generated_->isChecked())
            return {static_cast<std::size_t>(height), std::string(width, TileGrid::floor)};
        MapRecipe recipe{width,
                         height,
                         static_cast<std::uint64_t>(seed_->value()),
                         1.0 * lakes_->value(),
                         1.0 * rough_->value(),
                         houses_->value(),
                         {}};
        for (const auto& [patches, share] : resources_)
            recipe.resources.emplace_back(patches).share = share->value();
        return generateMap(recipe);
    }

    void preview() {
        constexpr int largest = 1024 * 1024;
        if (width_->value() * height_->value() > largest)
            return preview_->setText("Too large to preview.");
        for (const char glyph : terrainGlyphs)
            colours_[static_cast<unsigned char>(glyph)] =
                art::terrainColour(glyph, ground_->currentText().toStdString()).rgb();
        const std::vector<std::string> rows = rowsOf(width_->value(), height_->value());
        QImage image(width_->value(), height_->value(), QImage::Format_RGB32);
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0; x < image.width(); ++x)
                image.setPixel(x, y, colours_[static_cast<unsigned char>(rows[y][x])]);
        preview_->setPixmap(QPixmap::fromImage(image.scaled(preview_->size(), Qt::KeepAspectRatio)));
    }

    QLineEdit* name_ = new QLineEdit;
    QSpinBox* width_ = spinBox("width", 1, limits::mapSide, 32);
    QSpinBox* height_ = spinBox("height", 1, limits::mapSide, 28);
    QComboBox* ground_ = new QComboBox;
    QComboBox* rules_ = new QComboBox;
    QGroupBox* generated_ = new QGroupBox("&Generate the land");
    QSpinBox* seed_ = spinBox("seed", 0, 999999999, 1);
    QSpinBox* lakes_ = spinBox("lakes", 0, 80, 6, " %");
    QSpinBox* rough_ = spinBox("rough", 0, 80, 8, " %");
    QSpinBox* houses_ = spinBox("houses", 0, 9999, 1);
    std::vector<std::pair<MapRecipe::Patches, QSpinBox*>> resources_;
    QLabel* preview_ = new QLabel;
    std::array<QRgb, 256> colours_{};
    QTimer pause_;
};

void resizeMap(MapEditor& map) {
    const TileGrid tiles = map.document().tiles();
    QDialog dialog(&map.bench().window());
    dialog.setWindowTitle("Resize the map");
    QSpinBox* width = spinBox("width", 1, limits::mapSide, tiles.width());
    QSpinBox* height = spinBox("height", 1, limits::mapSide, tiles.height());
    auto* anchors = new QButtonGroup(&dialog);
    auto* pad = new QWidget;
    auto* grid = new QGridLayout(pad);
    grid->setContentsMargins({});
    grid->setSpacing(2);
    const QString arrows = "↖↑↗←•→↙↓↘";
    for (int at = 0; at < arrows.size(); ++at) {
        QToolButton* button = textButton({}, arrows[at], [] {});
        button->setCheckable(true);
        button->setChecked(at == 0);
        button->setFixedSize(30, 30);
        anchors->addButton(button, at);
        grid->addWidget(button, at / 3, at % 3);
    }
    QLabel* loss = hint();
    loss->setMinimumSize(280, 36);
    auto* form = new QFormLayout(&dialog);
    form->addRow("Tiles", row({width, new QLabel("×"), height}));
    form->addRow("Keep the map at", row({pad}));
    form->addRow(loss);
    form->addRow(buttonsFor(dialog, "Resize"));

    const auto offset = [&] {
        return Pos((width->value() - tiles.width()) * (anchors->checkedId() % 3) / 2,
                   (height->value() - tiles.height()) * (anchors->checkedId() / 3) / 2);
    };
    const auto warn = [&] {
        const Rect kept = Rect::sized({-offset().x, -offset().y}, width->value(), height->value());
        const auto lost = std::ranges::count_if(map.document().things().all(), [&](const MapThing& thing) {
            return thing.area.clipped(kept) != thing.area;
        });
        loss->setText(lost == 0
                          ? "Every object and agent stays on the map."
                          : QString("⚠ %1 of the objects and agents will fall off the map, and be removed.").arg(lost));
    };
    for (const QSpinBox* box : {width, height})
        QObject::connect(box, &QSpinBox::valueChanged, warn);
    QObject::connect(anchors, &QButtonGroup::idClicked, warn);
    warn();
    if (dialog.exec() != QDialog::Accepted || (width->value() == tiles.width() && height->value() == tiles.height()))
        return;
    MapEdit edit(map.document());
    edit.resize(width->value(), height->value(), offset());
    if (!confirmRemoval(&map.bench().window(), "What falls off the map", edit.dependants(), {}))
        return;
    map.apply("Resize the map", std::move(edit));
    map.bench().map().fit();
}

} // namespace

void addMapDialogs(Workbench& bench, ScenarioFile& file, MapEditor& map) {
    bench.addAction({"new", "&New…", Menu::File, 100, QKeySequence::New, "new"}, [&] {
        NewDialog dialog(&bench.window(), map.document());
        if (dialog.exec() != QDialog::Accepted || !bench.mayClose())
            return;
        file.openNew(Content::of(dialog.scenario()));
        map.useTool("tool.brush");
    });
    bench.addAction({"resize", "Resi&ze the map…", Menu::Edit, 700, {}, "resize", Modes::Edit}, [&] {
        if (map.document().isOpen())
            resizeMap(map);
    });
}

} // namespace reeve::editor
