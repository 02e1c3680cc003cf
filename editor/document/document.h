#pragma once

#include "core/base/function_ref.h"
#include "core/base/time.h"
#include "core/edit/edited_scenario.h"
#include "core/scenario/param.h"
#include "editor/document/content.h"

#include <QObject>
#include <QUndoStack>

namespace reeve {
class MapThings;
}

namespace reeve::editor {

/// The scenario being edited, and its undo stack. Every change goes through `edit` or `commit`.
///
///     bench.find<Document>()->edit("Keep orders", [&](Value& root) { insertAt(root, {"orders"}, order); });
class Document : public QObject {
    Q_OBJECT

public:
    /// Changes with the same gesture are one step of undo. Any other change, or an undo, ends the gesture, and what it
    /// still sends is ignored.
    enum class Gesture { None };

    explicit Document(QObject* parent = nullptr);
    ~Document() override;

    /// Begins anew, with nothing to undo. A default `Content` closes the document.
    void reset(Content content, const QString& path, bool saved);
    bool isOpen() const { return content_.isOpen(); }
    bool isModified() const { return isOpen() && !stack_.isClean(); }
    /// Empty if it was never saved.
    const QString& path() const { return path_; }
    void markSaved(const QString& path);

    const Content& content() const { return content_; }
    /// With null for the map's rows, which are in `tiles`.
    const Value& root() const { return content_.root; }
    const TileGrid& tiles() const { return content_.tiles; }
    Clock clock() const;
    /// Grows with every change.
    int revision() const { return revision_; }

    // Each returns whether anything changed.

    /// Setting `map.rows` replaces the tiles.
    bool edit(const QString& step, FunctionRef<void(Value& root)> change, Gesture gesture = Gesture::None);
    /// The same for a change that gives one of `named` the name `to`.
    bool rename(const QString& step, Names named, std::string to, FunctionRef<void(Value& root)> change);
    bool commit(const QString& step, Content content, Gesture gesture = Gesture::None);

    Gesture beginGesture();
    bool continues(Gesture gesture) const { return gesture != Gesture::None && gesture == gesture_; }
    /// Takes back what it has done so far, and leaves nothing to redo.
    void abandon(Gesture gesture);
    QUndoStack& undoStack() { return stack_; }

    // These hold until the next change. They are as complete as the scenario's mistakes allow.

    const EditedScenario& scenario() const { return scenario_; }
    const Rules& rules() const { return scenario_.rules(); }
    /// The included rules and the scenario's own, merged.
    const Value& ownRules() const { return scenario_.rulesOnly()->ownRules; }
    const std::vector<std::string>& includedFiles() const { return scenario_.rulesOnly()->includedFiles; }
    const MapThings& things() const;
    /// What a parameter may name, within `state` if it is part of one.
    std::vector<std::string> names(ParamKind kind, const std::string& state = {}) const;

    /// After an included file has changed on disk.
    void rereadIncludes();

signals:
    /// Another scenario, or none. `changed` follows.
    void opened();
    void changed();

private:
    class Step;
    /// The things, with what they were made from. They point into `rules`.
    struct ThingsCache {
        int revision = -1;
        Value lists;
        ScenarioPtr rules;
        std::shared_ptr<const MapThings> things;
    };

    void show(Content content);

    Content content_;
    EditedScenario scenario_;
    QString path_;
    QUndoStack stack_;
    Gesture gesture_ = Gesture::None;
    int gestures_ = 0;
    int revision_ = 0;
    mutable ThingsCache things_;
};

} // namespace reeve::editor
