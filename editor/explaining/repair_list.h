#pragma once

#include "editor/explaining/repairs.h"

#include <QPointer>
#include <QWidget>

class QLabel;

namespace reeve::editor {

/// The repairs of one panel, as they are found. It is hidden while the search is another panel's.
class RepairList : public QWidget {
    Q_OBJECT

public:
    using Claim = std::function<bool(const Repairs::Topic&)>;

    /// `isOwn` says which searches it shows. With an `offer`, it shows a button that starts that one in the meantime.
    RepairList(Workbench& bench, Claim isOwn, std::optional<Repairs::Topic> offer = {});
    ~RepairList() override;

    /// Puts a new list in a frame that scrolls, and that is visible only while the list is.
    static QWidget* framed(Workbench& bench, const Claim& isOwn);

protected:
    void changeEvent(QEvent* event) override;

private:
    void draw();
    void point(const Repair* repair);
    void addOffer();
    void addCard(const Repair& repair);
    QString status() const;

    /// It may go first when the window closes.
    QPointer<Repairs> repairs_;
    Claim isOwn_;
    std::optional<Repairs::Topic> offer_;
    QLabel* status_ = nullptr;
    bool isPointing_ = false;
};

} // namespace reeve::editor
