#include "editor/canvas/map_view.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QCoreApplication>
#include <QEvent>
#include <QLabel>
#include <QSettings>

namespace reeve::editor {
namespace {

/// A line over the map. It says why the run stopped, and leads a new user to the first idle agent.
class Guide : public QLabel {
public:
    explicit Guide(Workbench& bench) : QLabel(&bench.map()), bench_(bench), session_(bench.session()) {
        setObjectName("guide");
        setTextFormat(Qt::PlainText);
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setContentsMargins(10, 3, 10, 3);
        setStyleSheet("QLabel { background: palette(highlight); color: white; border-radius: 5px; }");
        hide();
        parentWidget()->installEventFilter(this);

        connect(&session_, &Session::halted, this, [this](const QString& text) {
            halt_ = {session_.tick(), text};
            refresh();
        });
        connect(&session_, &Session::runChanged, this, [this] { halt_.reset(); });
        for (const auto signal : {&Session::frameChanged, &Session::runningChanged, &Session::selectionChanged})
            connect(&session_, signal, this, &Guide::refresh);
        connect(&bench, &Workbench::modeChanged, this, &Guide::refresh);
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::Resize)
            place();
        return false;
    }

private:
    void refresh() {
        if (halt_ && halt_->first != session_.tick())
            halt_.reset();
        if (const AgentDetail* selected = session_.selectedAgent();
            teaching_ && selected && isProblem(selected->agent.badge)) {
            teaching_ = false;
            QSettings().setValue("guided", true);
        }
        const QString line = bench_.mode() != Mode::Simulate ? QString() : halt_ ? halt_->second : lesson();
        if (line == text())
            return;
        setText(line);
        setVisible(!line.isEmpty());
        place();
    }

    QString lesson() const {
        if (!teaching_ || !session_.info().simulated)
            return {};
        const std::vector<AgentView>& agents = session_.frame().scene.agents;
        if (const auto idle = std::ranges::find(agents, Badge::Idle, &AgentView::badge); idle != agents.end())
            return tr("%1 has stopped working. Click the ⚠ to read why.").arg(qt(idle->id));
        if (agents.empty() || (session_.tick() > 0 && !session_.selection().empty()) ||
            session_.frame().reached > ticksPerHour)
            return {};
        return session_.running() ? tr("Watch for a ⚠: it marks whoever stops working.")
                                  : tr("Press Run, then click whoever stops.");
    }

    void place() {
        resize(sizeHint().boundedTo(parentWidget()->size()));
        move((parentWidget()->width() - width()) / 2, 2);
    }

    Workbench& bench_;
    Session& session_;
    bool teaching_ = !QSettings().value("guided").toBool() && !qApp->property("unattended").toBool();
    std::optional<std::pair<Tick, QString>> halt_;
};

} // namespace

void addGuide(Workbench& bench) {
    new Guide(bench);
}

} // namespace reeve::editor
