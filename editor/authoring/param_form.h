#pragma once

#include "core/scenario/param.h"

#include <QWidget>

#include <functional>
#include <map>
#include <optional>
#include <set>

class QGridLayout;
class QLabel;

namespace reeve::editor {

/// The names that a parameter of some kind may have. For `Guard`, the words to complete; for `Glyph`, the glyphs.
using NameSource = std::function<std::vector<std::string>(ParamKind)>;

/// Edits any record that `Params` describe. Each editor's object name is its key.
///
///     auto* form = new ParamForm(names);
///     form->display(kind.params, startingRecord(kind.params, names));
///     ... form->record() ...
class ParamForm : public QWidget {
    Q_OBJECT

public:
    explicit ParamForm(NameSource names, QWidget* parent = nullptr);
    ~ParamForm() override;

    /// A key that `record` lacks shows what `inherited` has, or its fallback. The `mixed` keys, which differ between
    /// several records edited at once, show nothing. Editors and focus stay for as long as the parameters do.
    void display(const Params& params, Value record, Value inherited = {}, std::set<std::string> mixed = {});
    /// For a record that is a changed copy of another: only keys that differ from it are marked, and go back to it.
    void setOriginal(Value original) { original_ = std::move(original); }
    /// With every edit so far. Text that is still being typed counts once it loses the focus.
    const Value& record() const { return record_; }
    /// Written in red under their keys' editors. The one with an empty key is of the whole record, and comes first.
    void setMistakes(const std::map<std::string, QString>& mistakes);
    void focusKey(const std::string& key);
    /// Makes a number or a length of time count at each keystroke, in the forms within this one too.
    void setLive() { setProperty("live", true); }

signals:
    /// With no value, the key is taken out.
    void edited(const std::string& key, const std::optional<reeve::Value>& value);

private:
    struct Row;

    void addRow(const Param& param);
    void refresh();
    void accept(const Param& param, const Value& entered);
    void apply(std::string key, const std::optional<Value>& value);

    NameSource names_;
    QGridLayout* layout_;
    QLabel* mistake_;
    std::vector<std::unique_ptr<Row>> rows_;
    Value record_;
    Value inherited_;
    Value original_;
    std::set<std::string> mixed_;
};

/// A widget that can have a tile picked on the map. The editors of positions within it offer that.
class TileSource {
public:
    virtual ~TileSource() = default;
    virtual void askTile(std::function<void(Pos)> answer) = 0;
};

/// Tells all forms how many ticks a minute of the open scenario has.
void setMinuteOfForms(Tick ticks);

/// Whether its value is one of some names, which only the user can choose among.
bool isChosen(const Param& param);

/// A record whose required keys have plausible values.
Value startingRecord(const Params& params, const NameSource& names);
/// One item, for a list or a table.
Value startingItem(const Param& param, const NameSource& names);

/// A record with `key` set in the order of `params`, or taken out.
Value withKey(Value record, const Params& params, const std::string& key, const std::optional<Value>& value);
Params withNote(Params params);
Params without(Params params, const std::set<std::string>& keys);

/// The editor that has text which was typed and is not finished, if any.
const QWidget* beingTypedIn();
/// Ends the typing in whichever editor has the focus, so that its text counts.
void commitTyping();

} // namespace reeve::editor
