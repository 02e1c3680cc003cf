#pragma once

#include "editor/canvas/map_types.h"
#include "editor/document/document.h"
#include "editor/tools/map_edits.h"

#include <QObject>

namespace reeve::editor {

class MapEditor;
class Workbench;

/// A tool of Edit mode. It only turns input into a `MapEdit`; a right click picks.
class EditTool : public MapTool {
public:
    explicit EditTool(MapEditor& editor) : editor_(editor) {}

    void press(const MapInput& input) final;
    void move(const MapInput& input) final;
    void release(const MapInput& input) final;
    void leave() final;
    void cancel() final;
    Qt::CursorShape cursor() const override { return Qt::CrossCursor; }

protected:
    // With the left button.
    virtual void begin(const MapInput& input) = 0;
    virtual void drag(const MapInput&) {}
    virtual void end(const MapInput&) {}
    /// Takes back a drag that has begun.
    virtual void abort() {}
    virtual void rightClick(const MapInput& input);

    MapEditor& editor() const { return editor_; }
    Document& document() const;
    /// The last input, while the pointer is over the map's widget.
    const std::optional<MapInput>& hover() const { return hover_; }
    /// An undo in the middle of a drag ends it.
    bool dragging() const;

private:
    MapEditor& editor_;
    std::optional<MapInput> hover_;
    std::optional<int> dragRevision_;
};

/// What the tools share: the tool in hand, the swatch and the selection. It shows the document on the map.
class MapEditor : public QObject {
    Q_OBJECT

public:
    static constexpr int largestBrush = 32;

    MapEditor(Workbench& bench, Document& document);
    ~MapEditor() override;

    Workbench& bench() const { return bench_; }
    Document& document() const { return document_; }

    /// By the id of its action, such as `tool.brush`.
    void useTool(const QString& id);
    const Swatch& swatch() const { return swatch_; }
    /// Also takes up the brush, unless a tool that paints is in hand.
    void choose(const Swatch& swatch);
    void pick(Pos tile);
    /// The type of object or agent that a click would place. For overlays that help to find a spot.
    std::string placing() const;
    /// The next click on the map is the answer, and then the tool in hand is back.
    void askTile(std::function<void(Pos)> answer);
    bool asking() const { return answer_ != nullptr; }
    /// With no tile, the question is dropped.
    void answerTile(std::optional<Pos> tile);
    int brushSize() const { return brushSize_; }
    void setBrushSize(int tiles);

    const Selection& selection() const { return selection_; }
    void select(Selection selection);
    /// Commits the edit, selects what it placed, and says what went with whatever it removed.
    void apply(const QString& step, MapEdit edit, Document::Gesture gesture = Document::Gesture::None);
    void assign(const std::set<std::string>& agents, const std::string& building, bool add);

signals:
    /// The tool, the swatch or the brush's size.
    void handChanged();
    void askingChanged();
    void selectionChanged();
    void renameRequested();

private:
    void addTools();
    void forgetWhatIsGone();
    MapPicture picture(const Viewport& view);

    Workbench& bench_;
    Document& document_;
    std::map<QString, std::unique_ptr<EditTool>> tools_;
    QString tool_;
    std::function<void(Pos)> answer_;
    Swatch swatch_{'#', {}};
    int brushSize_ = 1;
    Selection selection_;
    Looks looks_;
    Value looksFrom_;
};

} // namespace reeve::editor
