#include "core/planning/colony_view.h"
#include "core/sim/simulation.h"
#include "core/source/run_source.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/document/checker.h"
#include "editor/planning/site_heat.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/tools/map_editor.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QMenu>
#include <QThreadPool>

namespace reeve::editor {
namespace {

/// Shows the Building Agent's scores: in Edit mode for whatever is being placed, and in a run for a type picked from a
/// menu.
class SiteFinder : public QObject {
public:
    explicit SiteFinder(Workbench& bench)
        : QObject(&bench), bench_(bench), session_(bench.session()), editor_(*bench.find<MapEditor>()),
          checker_(*bench.find<Checker>()), bar_(new SiteBar(
                                                bench.map(), [this] { placeAtBest(); }, [this] { dismiss(); })) {
        pool_.setMaxThreadCount(1);
        whilePlacing_ =
            bench.addAction({"site_scores", tr("Site scores while placing"), Menu::View, 450, {}, {}, Modes::Edit},
                            [this] { rescore(); });
        whilePlacing_->setCheckable(true);
        whilePlacing_->setChecked(true);
        bench.addAction(
            {"place_at_best_spot", tr("Place at the &best spot"), Menu::Edit, 450, QKeySequence("Ctrl+Return")},
            [this] { placeAtBest(); });
        QMenu* menu = bench.addSubmenu(Menu::Overlays, 200, tr("Sites &for"));
        connect(menu, &QMenu::aboutToShow, this, [this, menu] { listTypes(*menu); });
        bench.addMapMenu([this](QMenu& context, const MapHit& hit) {
            if (hit.id().empty() && !types_.empty())
                listTypes(*context.addMenu(tr("Find a site for")));
        });
        bench.addOverlay(Modes::Both, MapDepth::Ground,
                         [this](QPainter& painter, const MapView&) { heat_.paintGround(painter); });
        bench.addOverlay(Modes::Both, MapDepth::Objects,
                         [this](QPainter& painter, const MapView& view) { heat_.paintBest(painter, view); });

        connect(&editor_, &MapEditor::handChanged, this, &SiteFinder::rescore);
        connect(&editor_, &MapEditor::askingChanged, this, &SiteFinder::rescore);
        connect(&checker_, &Checker::checked, this, &SiteFinder::rescore);
        connect(&editor_.document(), &Document::changed, this, [this] { setCurrent(!editing()); });
        connect(&bench, &Workbench::modeChanged, this, [this] {
            take({});
            rescore();
        });
        connect(&bench.map(), &MapView::viewChanged, this, [this] {
            if (!heat_.wholeMap && current_ && !Rect::at(scoredAround_).grown(64).contains(centre()))
                rescore();
        });
        connect(&session_, &Session::opened, this, [this](Session::Moment moment) { learnTypes(moment); });
        session_.watch(bar_, 500, [this] {
            if (!editing())
                rescore();
        });
    }

    ~SiteFinder() override {
        progress_->cancel();
        pool_.waitForDone();
    }

private:
    bool editing() const { return bench_.mode() == Mode::Edit; }

    Pos centre() const {
        const Rect view = bench_.map().viewport().area;
        return {(view.min.x + view.max.x) / 2, (view.min.y + view.max.y) / 2};
    }

    void learnTypes(Session::Moment moment) {
        if (moment == Session::Moment::Start)
            choose({});
        session_.ask(
            this, "types",
            [](RunSource& source, Progress&) {
                const Simulation* run = source.simulation();
                return run ? SiteHeat::typesIn(run->sim()) : std::vector<std::string>();
            },
            [this](std::vector<std::string> types) { types_ = std::move(types); });
    }

    void listTypes(QMenu& menu) {
        menu.clear();
        for (const std::string& type : types_)
            menu.addAction(art::icon(art::iconOfType(session_.info().looks, type)), menuText(titleOf(type)), this,
                           [this, type] {
                               bench_.setMode(Mode::Simulate);
                               choose(type);
                           });
        if (types_.empty())
            menu.addAction(tr("Only a simulated scenario has sites"))->setEnabled(false);
    }

    void choose(const std::string& type) {
        chosen_ = type;
        rescore();
    }

    void dismiss() {
        if (editing()) {
            whilePlacing_->setChecked(false);
            bench_.notify(tr("View > Site scores while placing brings them back."));
        }
        choose({});
    }

    void rescore() {
        std::exchange(progress_, std::make_shared<Progress>())->cancel();
        session_.cancel(bar_, "sites");
        const std::string type = !editing() ? chosen_ : whilePlacing_->isChecked() ? editor_.placing() : "";
        if (type != heat_.type)
            take({});
        scoredAround_ = centre();
        if (type.empty() || (editing() && !checker_.current()))
            return;
        if (editing())
            scoreDocument(type);
        else
            scoreRun(type);
    }

    void scoreDocument(const std::string& type) {
        if (!checker_.scenario())
            return take({});
        pool_.start([this, type, scenario = checker_.scenario(), around = scoredAround_, progress = progress_] {
            if (progress->cancelled())
                return;
            const Simulation run(scenario);
            QMetaObject::invokeMethod(this, [this, progress, heat = SiteHeat::of(run.sim(), type, around, *progress)] {
                if (!progress->cancelled() && checker_.current())
                    take(heat);
            });
        });
    }

    void scoreRun(const std::string& type) {
        session_.askAside(
            bar_, "sites",
            [type, around = scoredAround_](RunSource& source) -> Deferred<SiteHeat> {
                if (!source.simulation())
                    return {};
                return [type, around, run = std::make_shared<Simulation>(*source.simulation())](Progress& progress) {
                    return SiteHeat::of(run->sim(), type, around, progress);
                };
            },
            [this](SiteHeat heat) { take(std::move(heat)); });
    }

    void take(SiteHeat heat) {
        heat_ = std::move(heat);
        setCurrent(true);
        bench_.map().update();
    }

    void setCurrent(bool current) {
        current_ = current;
        bar_->display(heat_, current);
    }

    void placeAtBest() {
        if (heat_.empty())
            return bench_.notify(editing() ? tr("First pick a building from the palette.")
                                           : tr("First pick a type under Overlays > Sites for."));
        if (heat_.best.empty() || !current_)
            return bench_.notify(current_ ? tr("There is no site: %1.").arg(qt(heat_.map.whyNone()))
                                          : tr("The sites are being scored."));
        const Pos at = heat_.best[0].at;
        if (editing()) {
            MapEdit edit(editor_.document());
            // The run's first orders may have cleared a tile that the file has blocked.
            if (const QString obstacle = edit.obstacle(editor_.swatch(), at); !obstacle.isEmpty())
                return bench_.notify(obstacle);
            edit.put(editor_.swatch(), at);
            editor_.apply(tr("Place %1").arg(qt(oneOf(heat_.type))), std::move(edit));
        } else {
            session_.give(
                {Value::object({{"do", "place"},
                                {"object", Value::object({{"id", heat_.freeId}, {"type", heat_.type}, {"at", at}})}})});
        }
        bench_.notify(tr("Placed %1 at (%2, %3).").arg(qt(oneOf(heat_.type))).arg(at.x).arg(at.y));
        bench_.map().reveal(MapView::centreOf(at));
    }

    Workbench& bench_;
    Session& session_;
    MapEditor& editor_;
    Checker& checker_;
    SiteBar* bar_;
    QAction* whilePlacing_ = nullptr;
    /// In a run: the types on offer, and the one shown.
    std::vector<std::string> types_;
    std::string chosen_;
    SiteHeat heat_;
    /// Whether `heat_` is of the map as it now is.
    bool current_ = false;
    Pos scoredAround_;
    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    QThreadPool pool_;
};

} // namespace

void addSiteFinder(Workbench& bench) {
    new SiteFinder(bench);
}

} // namespace reeve::editor
