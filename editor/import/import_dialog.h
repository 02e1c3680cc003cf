#pragma once

#include "core/import/painted_tiles.h"
#include "editor/import/map_pictures.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace reeve::editor {

/// Lets the user say what each kind of thing in a foreign map becomes, and shows the result as it changes.
class ImportDialog : public QDialog {
public:
    /// A scenario to import into, with the choices that it remembers.
    struct Destination {
        QString label;
        Mapping mapping;
        /// Nothing for a new scenario.
        std::optional<PaintedTiles> intoOpen;
        /// The rule files that a new one starts with.
        QStringList ruleFiles;
    };

    /// The first destination is the default.
    ImportDialog(const QString& fileName, ForeignMap map, std::vector<Destination> destinations, QWidget* parent);

    const ForeignMap& map() const { return map_; }
    const Destination& destination() const;
    const Mapping& mapping() const { return destination().mapping; }

private:
    QWidget* makeKeys();
    QWidget* makeResult();
    void fillKeys();
    void fillTargets();
    void filterKeys();
    void showSelection();
    void choose(const std::string& target);
    void refresh();
    void addRow(QTreeWidget& tree, const std::string& key, const std::string& amount, const QString& remark);
    void selectKey(const std::string& key);
    void selectTile(QPoint tile);

    ForeignMap map_;
    std::vector<Destination> destinations_;
    TilePictures pictures_{map_};
    std::map<std::string, QTreeWidgetItem*> rows_;
    QComboBox* destination_;
    QLineEdit* filter_ = nullptr;
    QTreeWidget* keys_ = nullptr;
    QComboBox* target_ = nullptr;
    TilePreview* preview_ = nullptr;
    QLabel* summary_ = nullptr;
    QTreeWidget* guesses_ = nullptr;
    QTreeWidget* leftOut_ = nullptr;
};

} // namespace reeve::editor
