#include "core/answers/answer.h"
#include "core/source/run_source.h"
#include "editor/authoring/given_orders.h"
#include "editor/authoring/pages.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/explaining/cards.h"
#include "editor/explaining/order_preview.h"
#include "editor/explaining/repair_list.h"
#include "editor/explaining/trial_list.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QScrollArea>

namespace reeve::editor {
namespace {

/// Of causes of one kind in a row, so many are listed until the rest is asked for.
constexpr int alikeShown = 2;

/// The selected agent's or object's answer. The words come first, and the fixes when they have been proven.
class WhyPanel : public QWidget {
public:
    explicit WhyPanel(Workbench& bench) : bench_(bench), session_(bench.session()) {
        QBoxLayout* row = beginPanel(this);
        row->addWidget(heading_, 1);
        row->addWidget(question_);
        question_->setObjectName("why_question");
        question_->setToolTip(tr("Ask why the agent is not doing some state"));
        question_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        question_->setMinimumContentsLength(11);
        scroll_->setWidgetResizable(true);
        scroll_->setFrameShape(QFrame::NoFrame);
        scroll_->setBackgroundRole(QPalette::Base);
        scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        layout()->addWidget(scroll_);

        session_.watch(this, 250, [this] { load(); });
        connect(question_, &QComboBox::activated, this, [this] { restart(); });
        connect(&session_, &Session::runningChanged, this, [this] { load(); });
        connect(&session_, &Session::runChanged, this, [this] { forget(); });
        connect(&session_, &Session::opened, this, [this] { question_->setCurrentIndex(0); });
        connect(&session_, &Session::frameChanged, this, [this] { listStates(); });
        connect(&session_, &Session::selectionChanged, this, [this] {
            question_->setCurrentIndex(0);
            toApply_ = {};
            forget();
        });
        bench.addOverlay(Modes::Simulate, MapDepth::Top, [this](QPainter& painter, const MapView& map) {
            paintOrders(painter, map, previewed_);
            if (visited_ && visited_->at)
                paintPin(painter, map, *visited_->at);
        });
        listStates();
        draw();
    }

    void ask(const std::string& id, const std::string& state) {
        session_.select(id);
        question_->setCurrentIndex(std::max(0, question_->findData(qt(state))));
        bench_.showDock("why");
        restart();
    }

protected:
    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange) {
            drawn_.reset();
            draw();
        }
    }

private:
    /// What tells one spell of being blocked from the next: its start, reason, verdict and state.
    using Blockage = std::tuple<Tick, std::string, std::string, std::string>;
    /// All that decides what the rows look like.
    using Drawn = std::pair<std::vector<std::string>, std::array<bool, 5>>;

    /// Those in the selected agent's queue come first, in its order.
    void listStates() {
        QStringList queued;
        if (const AgentDetail* detail = session_.selectedAgent())
            for (const QueueRow& row : detail->queue)
                queued << qt(row.state);
        QStringList states = QStringList{QString()} + queued;
        for (const auto& [name, graph] : session_.info().graphs)
            states << qt(name);
        states.removeDuplicates();
        queued.removeDuplicates();
        if (question_->view()->isVisible() || std::exchange(listed_, states + queued) == states + queued)
            return;
        const QVariant asked = question_->currentData();
        question_->clear();
        for (const QString& state : states)
            question_->addItem(
                state.isEmpty() ? tr("Why not…?") : tr("Why not %1?").arg(spokenName(state.toStdString())), state);
        if (!queued.isEmpty())
            question_->insertSeparator(static_cast<int>(queued.size()) + 1);
        question_->setCurrentIndex(std::max(0, question_->findData(asked.toString())));
    }

    void forget() {
        session_.cancel(prover_, "fixes");
        visited_.reset();
        proven_.reset();
        provingFor_.reset();
        cancelled_ = listsAll_ = isCurrent_ = false;
    }

    void restart() {
        forget();
        load();
    }

    void load() {
        // The answer stays while the cursor visits one of its causes, so that the others can be clicked too.
        if (visited_ && !session_.running() && (session_.tick() == visited_->tick || session_.pending(&session_)))
            return draw();
        visited_.reset();
        if (!session_.selectedAgent() && !session_.selectedObject()) {
            answer_.reset();
            return draw();
        }
        // A post-mortem is costly, and does not change.
        if (isCurrent_ && answer_ && answer_->status == "dead" && session_.tick() >= answer_->since)
            return;
        Question question{.fixes = false};
        (session_.selectedAgent() ? question.agent : question.object) = session_.selection();
        question.state = session_.selectedAgent() ? question_->currentData().toString().toStdString() : "";
        session_.askAside(
            this, "words", [question](RunSource& source) { return source.why(question); },
            [this, question](Result<Answer> answer) {
                if (visited_)
                    return;
                answer_ = answer && answer->headline ? std::optional(std::move(*answer)) : std::nullopt;
                isCurrent_ = true;
                prove(question);
                draw();
            });
    }

    /// While the run goes on, fixes are proven once for each spell, and again when one is applied.
    void prove(Question question) {
        if (!answer_ || !answer_->blocked) {
            proven_.reset();
            provingFor_.reset();
            toApply_ = {};
            cancelled_ = false;
            return session_.cancel(prover_, "fixes");
        }
        const Blockage blockage{answer_->since, answer_->reason, answer_->verdict, answer_->state};
        if (provingFor_ != blockage)
            proven_.reset();
        else if (session_.running() || provingAt_ == answer_->tick)
            return;
        provingFor_ = blockage;
        provingAt_ = session_.running() ? -1 : answer_->tick;
        cancelled_ = false;
        question.fixes = true;
        session_.askAside(
            prover_, "fixes", [question](RunSource& source) { return source.why(question); },
            [this](const Result<Answer>& answer) {
                proven_ = answer.value_or(Answer());
                if (const Fact change = std::exchange(toApply_, {}))
                    applyProven(change);
                draw();
            });
    }

    /// A fix was proven for one tick, so at any other it is tried again first.
    void apply(const Fact& change) {
        // What prevents a death has its own tick, before it.
        if (proven_ && proven_->status == "dead") {
            if (const auto fix = std::ranges::find(proven_->fixes, change, &Fix::change); fix != proven_->fixes.end())
                bench_.find<GivenOrders>()->giveEarlier(tr("the fix for %1").arg(qt(proven_->agent)), fix->orders);
            return;
        }
        resumes_ = session_.running();
        if (!resumes_ && proven_ && proven_->tick == session_.tick())
            return applyProven(change);
        toApply_ = change;
        provingFor_.reset();
        if (std::exchange(visited_, std::nullopt) && answer_)
            session_.seek(answer_->tick);
        else
            session_.setRunning(false);
    }

    void applyProven(const Fact& change) {
        if (!proven_ || proven_->tick != session_.tick()) {
            toApply_ = change;
            return;
        }
        const auto found = std::ranges::find(proven_->fixes, change, &Fix::change);
        if (found == proven_->fixes.end())
            return bench_.notify(tr("Things have moved on, and that fix no longer works. These do."));
        Fix fix = *found;
        for (Value& order : fix.orders)
            order.erase("tick");
        session_.give(fix.orders);

        if (resumes_)
            session_.setRunning(true);
        else
            session_.seek(fix.resumesAt);
    }

    void visit(const Cause& cause) {
        visited_ = cause;
        bench_.goTo(cause.tick, {}, cause.at);
        bench_.map().update();
    }

    void preview(std::vector<Value> orders) {
        previewed_ = std::move(orders);
        bench_.map().update();
    }

    std::vector<std::string> wordsShown() const {
        if (!answer_)
            return {session_.selection()};
        std::vector<std::string> words{answer_->text(answer_->headline)};
        for (const Cause& cause : answer_->causes)
            words.push_back(std::to_string(cause.tick) + answer_->text(cause.whole()));
        for (const Fact& remark : answer_->nearly)
            words.push_back(answer_->text(remark));
        for (const Blocker& blocker : answer_->also)
            words.push_back(answer_->text(blocker.what));
        for (const auto& [why, agents] : answer_->usageGroups())
            words.push_back(listedBriefly(agents) + answer_->text(why));
        if (proven_) {
            words.push_back(proven_->text(proven_->noFix));
            for (const Fix& fix : proven_->fixes)
                words.push_back(proven_->text(fix.change) + proven_->text(fix.proof));
        }
        return words;
    }

    /// Builds the rows anew, but only if they would differ: they may be under the pointer.
    void draw() {
        const AgentDetail* agent = session_.selectedAgent();
        const ObjectView* object = session_.selectedObject();
        question_->setVisible(agent != nullptr);
        const QString type = object && object->type != object->id ? spokenName(object->type) : QString();
        heading_->setText(qt(agent || object ? session_.selection() : ""), agent ? statusText(agent->agent) : type);
        const bool proving = session_.pending(prover_) && !proven_ && session_.info().simulated;
        Drawn wanted{wordsShown(), {proving, cancelled_, listsAll_, visited_.has_value(), agent || object}};
        // While running they would differ all the time, and a button must last from the press to the release.
        const bool isPressed = scroll_->underMouse() && QGuiApplication::mouseButtons() != Qt::NoButton;
        if ((session_.running() && isPressed) || std::exchange(drawn_, wanted) == wanted)
            return;

        preview({});
        auto* sheet = new QWidget;
        sheet->setBackgroundRole(QPalette::Base);
        auto* column = new QVBoxLayout(sheet);
        column->setContentsMargins(8, 2, 8, 8);
        column->setSpacing(4);
        if (!answer_)
            column->addWidget(
                paragraph(agent || object
                              ? tr("This run has no answer about %1.").arg(qt(session_.selection()))
                              : tr("Click an agent to read why it does what it does, or an object to read who uses it. "
                                   "Press the full stop key (.) for the next idle agent."),
                          "why_empty", theme::muted()));
        else
            fill(*column, *answer_, proving);
        column->addStretch();
        // A row's own click may be what got us here.
        if (QWidget* old = scroll_->takeWidget())
            old->deleteLater();
        scroll_->setWidget(sheet);
    }

    void fill(QBoxLayout& column, const Answer& answer, bool proving) {
        if (visited_) {
            const Tick asked = answer.tick;
            column.addWidget(
                link(anchor(tr("↩ Back to %1, when this was asked").arg(clockText(session_.info().clock, asked))),
                     "why_back", [this, asked] {
                         visited_.reset();
                         session_.seek(asked);
                     }));
        }
        QLabel* sentence = paragraph(qt(answer.text(answer.headline)), "why_text");
        QFont font = sentence->font();
        font.setWeight(QFont::DemiBold);
        sentence->setFont(font);
        column.addWidget(sentence);
        addCauses(column, answer);
        for (const Fact& remark : answer.nearly)
            column.addWidget(paragraph(qt(answer.text(remark)), "why_nearly"));
        for (const Blocker& blocker : answer.also)
            column.addWidget(paragraph("⚠ " + qt(answer.text(blocker.what)), "why_also", theme::warning()));
        addUsers(column, answer);
        if (const Repairs::Topic topic{.agent = answer.agent}; !answer.agent.empty() && session_.info().simulated)
            column.addWidget(new RepairList(
                bench_, [topic](const Repairs::Topic& asked) { return asked == topic; },
                answer.blocked || !answer.causes.empty() ? std::optional(topic) : std::nullopt));
        if (session_.info().fromLink && !answer.agent.empty())
            column.addWidget(new TrialList(bench_, answer.agent, answer.blocked || !answer.cycle.empty(),
                                           [this](std::vector<Value> orders) { preview(std::move(orders)); }));
        if (proven_)
            addFixes(column, *proven_);
        if (proving)
            column.addWidget(link(tr("Trying fixes on copies of the run… ").toHtmlEscaped() + anchor(tr("Cancel")),
                                  "why_cancel", [this] {
                                      session_.cancel(prover_, "fixes");
                                      cancelled_ = true;
                                      draw();
                                  }));
        if (cancelled_)
            column.addWidget(link(tr("The search for a fix was cancelled. ").toHtmlEscaped() + anchor(tr("Try again")),
                                  "why_retry", [this] { restart(); }));
    }

    void addFixes(QBoxLayout& column, const Answer& proven) {
        for (const Fix& fix : proven.fixes)
            column.addWidget(new FixCard(
                {paragraph(qt(proven.text(fix.change)), "why_fix"),
                 paragraph("✓ " + qt(proven.text(fix.proof)), "why_proof", theme::good())},
                "why_apply", tr("Gives these orders. Undo takes them back."),
                [this, orders = fix.orders](bool on) { preview(on ? orders : std::vector<Value>()); },
                [this, change = fix.change] { apply(change); }));
        if (proven.noFix)
            column.addWidget(paragraph(qt(proven.text(proven.noFix)), "why_no_fix", theme::muted()));
    }

    void addCauses(QBoxLayout& column, const Answer& answer) {
        const std::vector<Cause>& causes = answer.causes;
        int alike = 0;
        int hidden = 0;
        for (std::size_t i = 0; i < causes.size(); ++i) {
            const Cause& cause = causes[i];
            alike = i > 0 && !cause.link && cause.repeats(causes[i - 1]) ? alike + 1 : 0;
            if (alike >= alikeShown && !listsAll_) {
                ++hidden;
                continue;
            }
            const bool isRule = cause.kind == Cause::Kind::Rule;
            QLabel* row = link(anchor("← " + qt(answer.text(cause.whole()))) +
                                   (cause.where.empty() || cause.order ? "" : ' ' + anchor(tr("[Edit]"), "edit")),
                               "why_cause");
            connect(row, &QLabel::linkActivated, this, [this, cause, isRule](const QString& target) {
                if (isRule || target == "edit")
                    bench_.find<Pages>()->reveal(pathOf(cause.where));
                else
                    visit(cause);
            });
            row->setToolTip(isRule ? tr("Open that rule in Edit") : tr("Go to that moment and place"));
            row->setContentsMargins(10 * std::min(cause.depth, 4), 0, 0, 0);
            column.addWidget(row);
        }
        if (hidden > 0)
            column.addWidget(link(anchor(tr("Show %1 more of the same kind").arg(hidden)), "why_more", [this] {
                listsAll_ = true;
                draw();
            }));
    }

    void addUsers(QBoxLayout& column, const Answer& answer) {
        constexpr std::size_t mostGroups = 30;
        auto groups = answer.usageGroups();
        groups.resize(std::min(groups.size(), mostGroups));
        for (const auto& [why, agents] : groups)
            column.addWidget(
                link(anchor(qt(listedBriefly(agents))) + ": " + qt(clause(why, answer.voice())).toHtmlEscaped(),
                     "why_user", [this, first = agents.front()] { bench_.goTo({}, first); }));
    }

    Workbench& bench_;
    Session& session_;
    TextLine* heading_ = new TextLine;
    QComboBox* question_ = new QComboBox;
    QStringList listed_;
    QScrollArea* scroll_ = new QScrollArea;
    /// Receives the fixes, so that waiting for them does not hold up the words.
    QObject* prover_ = new QObject(this);
    std::optional<Answer> answer_;
    /// Whether `answer_` is about the run and the selection as they are now.
    bool isCurrent_ = false;
    /// The same question answered again, with fixes.
    std::optional<Answer> proven_;
    std::optional<Blockage> provingFor_;
    /// Negative if the run was playing.
    Tick provingAt_ = -1;
    bool cancelled_ = false;
    /// The fix to apply once it has been proven at the cursor.
    Fact toApply_;
    bool resumes_ = false;
    std::optional<Cause> visited_;
    std::vector<Value> previewed_;
    bool listsAll_ = false;
    std::optional<Drawn> drawn_;
};

} // namespace

void addWhyPanel(Workbench& bench) {
    auto* panel = new WhyPanel(bench);
    bench.addDock({"why", QObject::tr("Why"), Modes::Simulate, Slot::Right, 10}, panel);
    const auto offer = [panel](QMenu& menu, const QString& text, const std::string& id, const std::string& state = {}) {
        menu.addAction(art::glyph("why"), menuText(text), panel, [=] { panel->ask(id, state); });
    };
    bench.addMapMenu([offer](QMenu& menu, const MapHit& hit) {
        if (!hit.agent.empty())
            offer(menu, QObject::tr("Explain %1").arg(qt(hit.agent)), hit.agent);
        if (!hit.object.empty())
            offer(menu, QObject::tr("Who uses %1, and why not?").arg(qt(hit.object)), hit.object);
    });
    auto* menus = bench.find<PanelMenus>();
    QObject::connect(menus, &PanelMenus::whyAsked, panel, &WhyPanel::ask);
    QObject::connect(menus, &PanelMenus::agentMenu, panel, [offer](QMenu* menu, const std::string& agent) {
        offer(*menu, QObject::tr("Explain %1").arg(qt(agent)), agent);
    });
    QObject::connect(menus, &PanelMenus::queueMenu, panel,
                     [offer](QMenu* menu, const std::string& agent, const QueueRow& row) {
                         offer(*menu, QObject::tr("Why not %1?").arg(spokenName(row.state)), agent, row.state);
                     });
}

} // namespace reeve::editor
