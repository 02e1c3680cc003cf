#include "editor/import/import_dialog.h"

#include "core/base/text.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

namespace reeve::editor {
namespace {

enum Column { KeyColumn, AmountColumn, TargetColumn };
constexpr int keyRole = Qt::UserRole;

QString headingOf(std::string_view kind) {
    if (kind == "empty")
        return "Cells with no tile";
    if (kind == "shape")
        return "Tiles with collision shapes";
    if (kind == "overhang")
        return "Tiles that overhang their cell";
    if (kind == "name")
        return "Objects by name";
    if (kind == "class" || kind == "property")
        return kind == "class" ? "Classes" : "Properties";
    return titleOf(plural(kind));
}

QTreeWidget* makeTree(const QString& name, const QStringList& columns) {
    auto* tree = new QTreeWidget;
    tree->setObjectName(name);
    tree->setHeaderLabels(columns);
    tree->setUniformRowHeights(true);
    tree->header()->setStretchLastSection(false);
    tree->header()->setSectionResizeMode(KeyColumn, QHeaderView::Stretch);
    tree->setColumnWidth(AmountColumn, 130);
    tree->setColumnWidth(TargetColumn, 140);
    return tree;
}

} // namespace

ImportDialog::ImportDialog(const QString& fileName, ForeignMap map, std::vector<Destination> destinations,
                           QWidget* parent)
    : QDialog(parent), map_(std::move(map)), destinations_(std::move(destinations)), destination_(new QComboBox) {
    setObjectName("import");
    setWindowTitle("Import " + fileName);
    destination_->setObjectName("destination");
    for (const Destination& each : destinations_)
        destination_->addItem(each.label);
    destination_->setEnabled(destinations_.size() > 1);
    auto* into = new QLabel("Import &into:");
    into->setBuddy(destination_);

    auto* halves = new QSplitter;
    halves->setChildrenCollapsible(false);
    halves->addWidget(makeKeys());
    halves->addWidget(makeResult());
    halves->setSizes({450, 650});
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText("Import");
    auto* layout = new QGridLayout(this);
    layout->addWidget(halves, 0, 0, 1, 3);
    layout->addWidget(into, 1, 0);
    layout->addWidget(destination_, 1, 1);
    layout->addWidget(buttons, 1, 2);
    layout->setColumnStretch(2, 1);
    layout->setRowStretch(0, 1);
    resize(1120, 700);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(destination_, &QComboBox::currentIndexChanged, this, [this] {
        fillTargets();
        refresh();
    });
    fillKeys();
    fillTargets();
    refresh();
    keys_->setFocus();
}

const ImportDialog::Destination& ImportDialog::destination() const {
    return destinations_[destination_->currentIndex()];
}

QWidget* ImportDialog::makeKeys() {
    filter_ = new QLineEdit;
    filter_->setPlaceholderText("Filter");
    filter_->setClearButtonEnabled(true);
    keys_ = makeTree("keys", {"In the map", "Used by", "Becomes"});
    keys_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    keys_->setIconSize({22, 22});
    keys_->setContextMenuPolicy(Qt::CustomContextMenu);
    target_ = new QComboBox;
    target_->setObjectName("target");
    target_->setMaxVisibleItems(20);
    target_->setPlaceholderText("Select rows, or click a picture");
    auto* label = new QLabel("The selection &becomes:");
    label->setBuddy(target_);

    connect(filter_, &QLineEdit::textChanged, this, &ImportDialog::filterKeys);
    connect(keys_, &QTreeWidget::itemSelectionChanged, this, &ImportDialog::showSelection);
    connect(keys_, &QTreeWidget::itemDoubleClicked, this, [this] {
        if (target_->isEnabled())
            target_->showPopup();
    });
    connect(target_, &QComboBox::activated, this, [this] { choose(target_->currentData().toString().toStdString()); });
    connect(keys_, &QWidget::customContextMenuRequested, this, [this](QPoint at) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (int index = 0; index < target_->count(); ++index)
            menu->addAction(target_->itemIcon(index), menuText(target_->itemText(index)), this,
                            [this, index] { choose(target_->itemData(index).toString().toStdString()); })
                ->setEnabled(target_->isEnabled());
        menu->popup(keys_->viewport()->mapToGlobal(at));
    });

    auto* panel = new QWidget;
    auto* layout = new QGridLayout(panel);
    layout->setContentsMargins({});
    layout->addWidget(filter_, 0, 0, 1, 2);
    layout->addWidget(keys_, 1, 0, 1, 2);
    layout->addWidget(label, 2, 0);
    layout->addWidget(target_, 2, 1);
    layout->setColumnStretch(1, 1);
    return panel;
}

QWidget* ImportDialog::makeResult() {
    auto* panel = new QWidget;
    auto* layout = new QGridLayout(panel);
    layout->setContentsMargins({});
    const auto addPicture = [&](const QString& title, int column) {
        auto* picture = new TilePreview({map_.width, map_.height}, [this](QPoint tile) { selectTile(tile); });
        layout->addWidget(new QLabel(title), 0, column, Qt::AlignHCenter);
        layout->addWidget(picture, 1, column);
        return picture;
    };
    const QImage drawn = pictures_.whole();
    if (!drawn.isNull())
        addPicture("As drawn", 0)->setImage(drawn);
    preview_ = addPicture("As imported", drawn.isNull() ? 0 : 1);
    preview_->setObjectName("preview");

    summary_ = new QLabel;
    summary_->setWordWrap(true);
    guesses_ = makeTree("guesses", {"Guessed (click one, and choose None to take it back)", "Amount", "Becomes"});
    leftOut_ = makeTree("left_out", {"Left out", "Amount", "Why"});
    layout->addWidget(summary_, 2, 0, 1, -1);
    layout->setRowStretch(1, 3);
    for (QTreeWidget* tree : {guesses_, leftOut_}) {
        tree->setRootIsDecorated(false);
        tree->setColumnWidth(TargetColumn, 180);
        connect(tree, &QTreeWidget::itemClicked, this,
                [this](QTreeWidgetItem* item) { selectKey(item->data(KeyColumn, keyRole).toString().toStdString()); });
        layout->addWidget(tree, layout->rowCount(), 0, 1, -1);
        layout->setRowStretch(layout->rowCount() - 1, 1);
    }
    return panel;
}

void ImportDialog::fillKeys() {
    QTreeWidgetItem* group = nullptr;
    for (const KeyUse& use : keysInUse(map_)) {
        const auto [kind, name] = splitKey(use.key);
        if (group == nullptr || group->text(KeyColumn) != headingOf(kind)) {
            group = new QTreeWidgetItem(keys_, {headingOf(kind)});
            group->setFlags(Qt::ItemIsEnabled);
            QFont bold = keys_->font();
            bold.setBold(true);
            group->setFont(KeyColumn, bold);
            group->setExpanded(true);
        }
        auto* row =
            new QTreeWidgetItem(group, {qt(name.empty() ? kind : name), qt(amountText(use.cells, use.objects))});
        row->setData(KeyColumn, keyRole, qt(use.key));
        row->setToolTip(KeyColumn, plainTip(qt(use.key)));
        if (const QImage picture = pictures_.of(use.tile); !picture.isNull())
            row->setIcon(KeyColumn, QPixmap::fromImage(picture.scaled(44, 44, Qt::KeepAspectRatio)));
        rows_[use.key] = row;
    }
}

void ImportDialog::fillTargets() {
    target_->clear();
    target_->addItem("No choice (use the default)", qt(Mapping::byDefault));
    for (const ImportTarget& target : mapping().targets())
        target_->insertItem(target.name == Mapping::none ? 1 : target_->count(), iconOf(target), titleOf(target.name),
                            qt(target.name));
}

void ImportDialog::filterKeys() {
    for (const auto& [key, row] : rows_) {
        row->setHidden(!qt(key).contains(filter_->text(), Qt::CaseInsensitive));
        row->setSelected(row->isSelected() && !row->isHidden());
        row->parent()->setHidden(true);
    }
    for (const auto& [key, row] : rows_)
        if (!row->isHidden())
            row->parent()->setHidden(false);
}

void ImportDialog::showSelection() {
    const QList<QTreeWidgetItem*> selected = keys_->selectedItems();
    target_->setEnabled(!selected.isEmpty());
    if (selected.isEmpty()) {
        target_->setCurrentIndex(-1);
        return;
    }
    const ImportTarget* chosen =
        mapping().chosenFor(selected.front()->data(KeyColumn, keyRole).toString().toStdString());
    target_->setCurrentIndex(chosen != nullptr ? target_->findData(qt(chosen->name)) : 0);
}

void ImportDialog::choose(const std::string& target) {
    // A destination whose rules lack the target keeps its own choice.
    for (Destination& each : destinations_)
        for (const QTreeWidgetItem* row : keys_->selectedItems())
            std::ignore = each.mapping.choose(row->data(KeyColumn, keyRole).toString().toStdString(), target);
    refresh();
}

void ImportDialog::refresh() {
    for (const auto& [key, row] : rows_) {
        const Mapping::Decision decision = mapping().meaningOf(key);
        const bool decided = decision.target != nullptr;
        row->setText(TargetColumn,
                     decided ? titleOf(decision.target->name) + (decision.chosen ? "" : " (default)") : QString());
        row->setIcon(TargetColumn, decided ? iconOf(*decision.target) : QIcon());
        row->setForeground(TargetColumn, decision.chosen ? palette().text() : QBrush(theme::muted()));
    }
    const Conversion conversion = convert(map_, mapping());
    preview_->setImage(pictureOf(conversion, mapping()));
    summary_->setText(QString("%1 × %2 tiles, %3 and %4. %5")
                          .arg(map_.width)
                          .arg(map_.height)
                          .arg(qt(counted(std::ssize(conversion.objects), "object")),
                               qt(counted(std::ssize(conversion.agents), "agent")),
                               !conversion.hasWalls()
                                   ? "⚠ It has no walls. If it should, select what blocks and choose Wall."
                               : conversion.leftOut.empty() ? "Nothing is left out."
                                                            : "A cell with no mapped tile is floor."));
    guesses_->clear();
    for (const Guess& each : conversion.guesses)
        addRow(*guesses_, each.key, each.amount(), titleOf(each.target->name));
    leftOut_->clear();
    for (const LeftOut& each : conversion.leftOut)
        addRow(*leftOut_, each.what, each.amount(), qt(capitalised(each.why)));
    showSelection();
}

void ImportDialog::addRow(QTreeWidget& tree, const std::string& key, const std::string& amount, const QString& remark) {
    const auto [kind, name] = splitKey(key);
    const bool isKey = rows_.contains(key);
    const QString title = !isKey         ? qt(capitalised(key))
                          : name.empty() ? headingOf(kind)
                                         : titleOf(kind) + ' ' + qt(name);
    auto* row = new QTreeWidgetItem(&tree, {title, qt(amount), remark});
    row->setData(KeyColumn, keyRole, qt(key));
    if (isKey)
        row->setIcon(KeyColumn, rows_[key]->icon(KeyColumn));
}

void ImportDialog::selectKey(const std::string& key) {
    if (const auto row = rows_.find(key); row != rows_.end()) {
        filter_->clear();

        const bool adds = QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier);
        keys_->setCurrentItem(row->second, KeyColumn,
                              QItemSelectionModel::Rows |
                                  (adds ? QItemSelectionModel::Select : QItemSelectionModel::ClearAndSelect));
        keys_->scrollToItem(row->second, QAbstractItemView::PositionAtCenter);
    }
}

void ImportDialog::selectTile(QPoint tile) {
    std::uint32_t topmost = 0;
    for (const ForeignMap::Layer& layer : map_.layers)
        ForeignMap::forEachCell(layer, [&](int x, int y, std::uint32_t here) {
            if (QPoint(x - map_.left, y - map_.top) == tile)
                topmost = here;
        });
    selectKey(topmost == 0 ? "empty" : map_.tiles[topmost].keys.front());
}

} // namespace reeve::editor
