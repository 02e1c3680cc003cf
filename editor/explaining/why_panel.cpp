#include "core/answers/answer.h"
#include "core/base/json.h"
#include "core/source/run_source.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/explaining/fix_preview.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

namespace reeve::editor {
namespace {

/// Of causes of one kind in a row, so many are listed until the rest is asked for.
constexpr int alikeShown = 2;

QLabel* paragraph(const QString& text, const QString& name, const QColor& colour = {}) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(40);
    if (colour.isValid()) {
        QPalette palette = label->palette();
        palette.setColor(QPalette::Text, colour);
        palette.setColor(QPalette::WindowText, colour);
        label->setPalette(palette);
    }
    return label;
}

/// A fix, which tells when the pointer or the keyboard is on it.
class FixCard : public QWidget {
public:
    FixCard(const Value& fix, std::function<void(bool)> pointed, const std::function<void()>& apply)
        : pointed_(std::move(pointed)) {
        auto* words = new QVBoxLayout;
        words->setSpacing(1);
        words->addWidget(paragraph(qt(fix["text"].text()), "why_fix"));
        words->addWidget(paragraph("✓ " + qt(fix["proof"].text()), "why_proof", theme::good()));
        auto* button = new QPushButton(tr("Apply"));
        button->setObjectName("why_apply");
        button->setToolTip(tr("Gives these orders at the cursor. Undo takes them back."));
        button->setAccessibleDescription(qt(fix["text"].text()));
        button->setFixedWidth(fontMetrics().horizontalAdvance(button->text()) + 20);
        button->installEventFilter(this);
        installEventFilter(this);
        connect(button, &QPushButton::clicked, this, apply);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(7, 4, 5, 4);
        row->addLayout(words, 1);
        row->addWidget(button, 0, Qt::AlignVCenter);
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        const QEvent::Type type = event->type();
        if (watched == this ? type == QEvent::Enter || type == QEvent::Leave
                            : type == QEvent::FocusIn || type == QEvent::FocusOut) {
            lit_ = type == QEvent::Enter || type == QEvent::FocusIn;
            pointed_(lit_);
            update();
        }
        return false;
    }

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(lit_ ? theme::accent() : theme::rule());
        painter.setBrush(theme::faded(theme::accent(), lit_ ? 0.12 : 0.04));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }

private:
    std::function<void(bool)> pointed_;
    bool lit_ = false;
};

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
        connect(&session_, &Session::opened, this, [this] { listStates(); });
        connect(&session_, &Session::selectionChanged, this, [this] {
            question_->setCurrentIndex(0);
            toApply_.clear();
            forget();
        });
        bench.addOverlay(Modes::Simulate, MapDepth::Top, [this](QPainter& painter, const MapView& map) {
            paintOrders(painter, map, previewed_);
            if (visited_ && visited_->has("at"))
                paintPin(painter, map, *(*visited_)["at"].pos());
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
            drawn_.clear();
            draw();
        }
    }

private:
    void listStates() {
        question_->clear();
        question_->addItem(tr("Why not…?"), "");
        for (const auto& [name, graph] : session_.info().graphs)
            question_->addItem(tr("Why not %1?").arg(spokenName(name)), qt(name));
    }

    void forget() {
        session_.cancel(prover_, "fixes");
        visited_.reset();
        proven_ = {};
        provingFor_.clear();
        listsAll_ = false;
        askedAt_ = -1;
    }

    void restart() {
        forget();
        load();
    }

    void load() {
        // The answer stays while the cursor visits one of its causes, so that the others can be clicked too.
        if (visited_ && !session_.running() &&
            (session_.tick() == (*visited_)["tick"].integer() || session_.pending(&session_)))
            return draw();
        visited_.reset();
        if (!session_.selectedAgent() && !session_.selectedObject()) {
            answer_ = {};
            return draw();
        }
        // A post-mortem is costly, and does not change.
        if (askedAt_ >= 0 && answer_["status"].text() == "dead" && session_.tick() >= answer_["since"].integer())
            return;
        WhyQuestion question{.fixes = false};
        (session_.selectedAgent() ? question.agent : question.object) = session_.selection();
        question.state = session_.selectedAgent() ? question_->currentData().toString().toStdString() : "";
        session_.askAside(
            this, "words", [question](RunSource& source) { return source.why(question); },
            [this, question](Value answer) {
                if (visited_)
                    return;
                answer_ = std::move(answer);
                askedAt_ = answer_["tick"].integer();
                prove(question);
                draw();
            });
    }

    bool isBlocked() const {
        const std::string& verdict = answer_["verdict"].text();
        if (verdict.empty())
            return answer_.has("reason") && answer_["status"].text() != "dead";
        return verdict != "running" && verdict != "outranked" && verdict != "waiting_for_current" &&
               verdict != "not_queued";
    }

    /// While the run goes on, fixes are proven once for each spell, and again when one is applied.
    void prove(WhyQuestion question) {
        const std::string spell =
            toJson(Value::array({answer_["since"], answer_["reason"], answer_["verdict"], answer_["state"]}));
        const std::string wanted = session_.running() ? spell : spell + toJson(answer_["tick"]);
        if (!provingFor_.starts_with(spell) || !isBlocked())
            proven_ = {};
        if (!session_.info().live)
            proven_ = answer_; // It says that fixes are unavailable.
        if (!isBlocked() || !session_.info().live) {
            provingFor_.clear();
            toApply_.clear();
            return session_.cancel(prover_, "fixes");
        }
        if (provingFor_ == wanted || (session_.running() && provingFor_.starts_with(spell)))
            return;
        provingFor_ = wanted;
        question.fixes = true;
        session_.askAside(
            prover_, "fixes", [question](RunSource& source) { return source.why(question); },
            [this](Value answer) {
                proven_ = std::move(answer);
                if (const std::string text = std::exchange(toApply_, {}); !text.empty())
                    applyProven(text);
                draw();
            });
    }

    /// A fix was proven for one tick, so at any other it is tried again first.
    void apply(const std::string& text) {
        resumes_ = session_.running();
        if (!resumes_ && proven_["tick"].integer() == session_.tick())
            return applyProven(text);
        toApply_ = text;
        provingFor_.clear();
        if (std::exchange(visited_, std::nullopt))
            session_.seek(answer_["tick"].integer());
        else
            session_.setRunning(false);
    }

    void applyProven(const std::string& text) {
        const Value::Array& fixes = proven_["fixes"].items();
        const auto fix = std::ranges::find_if(fixes, [&](const Value& each) { return each["text"].text() == text; });
        if (proven_["tick"].integer() != session_.tick()) {
            toApply_ = text;
            return;
        }
        if (fix == fixes.end())
            return bench_.notify(tr("Things have moved on, and that fix no longer works. These do."));
        std::vector<Value> orders = (*fix)["orders"].items();
        for (Value& order : orders)
            order.erase("tick");
        session_.give(orders);

        if (resumes_)
            session_.setRunning(true);
        else
            session_.seek((*fix)["resumes_at"].integer());
    }

    void visit(const Value& cause) {
        visited_ = cause;
        bench_.goTo(cause["tick"].integer(), {}, cause["at"].pos());
        bench_.map().update();
    }

    void preview(std::vector<Value> orders) {
        previewed_ = std::move(orders);
        bench_.map().update();
    }

    /// Builds the rows anew, but only if they would differ: they may be under the pointer.
    void draw() {
        const AgentDetail* agent = session_.selectedAgent();
        const ObjectView* object = session_.selectedObject();
        question_->setVisible(agent != nullptr);
        const QString type = object && object->type != object->id ? spokenName(object->type) : QString();
        heading_->setText(qt(agent || object ? session_.selection() : ""), agent ? statusText(agent->agent) : type);
        const bool proving = session_.pending(prover_);
        Value shown = Value::array({answer_["text"], answer_["also"], answer_["nearly"], answer_["causes"],
                                    answer_["agents"], proven_["no_fix"], proven_["cancelled"],
                                    proving && proven_.isNull(), listsAll_, visited_.has_value(), agent || object});
        for (const Value& fix : proven_["fixes"].items())
            shown.push(Value::array({fix["text"], fix["proof"]}));
        if (std::string key = toJson(shown); std::exchange(drawn_, key) == key)
            return;

        preview({});
        auto* sheet = new QWidget;
        sheet->setBackgroundRole(QPalette::Base);
        auto* column = new QVBoxLayout(sheet);
        column->setContentsMargins(8, 2, 8, 8);
        column->setSpacing(4);
        if (answer_.isNull())
            column->addWidget(
                paragraph(agent || object
                              ? tr("This run has no answer about %1.").arg(qt(session_.selection()))
                              : tr("Click an agent to read why it does what it does, or an object to read who uses it. "
                                   "Press the full stop key (.) for the next idle agent."),
                          "why_empty", theme::muted()));
        else
            fill(*column, proving);
        column->addStretch();
        // A row's own click may be what got us here.
        if (QWidget* old = scroll_->takeWidget())
            old->deleteLater();
        scroll_->setWidget(sheet);
    }

    QLabel* link(const QString& html, const QString& name, const std::function<void()>& clicked) {
        auto* label = new QLabel(html);
        label->setObjectName(name);
        label->setTextFormat(Qt::RichText);
        label->setWordWrap(true);
        label->setMinimumWidth(40);
        label->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
        connect(label, &QLabel::linkActivated, this, clicked);
        return label;
    }

    static QString anchor(const QString& text) {
        return QString("<a href='#' style='text-decoration:none;color:%1'>%2</a>")
            .arg(theme::accent().name(), text.toHtmlEscaped());
    }

    void fill(QBoxLayout& column, bool proving) {
        if (visited_) {
            const Tick asked = answer_["tick"].integer();
            column.addWidget(
                link(anchor(tr("↩ Back to %1, when this was asked").arg(clockText(session_.info().clock, asked))),
                     "why_back", [this, asked] {
                         visited_.reset();
                         session_.seek(asked);
                     }));
        }
        QLabel* sentence = paragraph(qt(answer_["text"].text()), "why_text");
        QFont font = sentence->font();
        font.setWeight(QFont::DemiBold);
        sentence->setFont(font);
        column.addWidget(sentence);
        addCauses(column);
        for (const Value& line : answer_["nearly"].items())
            column.addWidget(paragraph(qt(line.text()), "why_nearly"));
        for (const Value& blocker : answer_["also"].items())
            column.addWidget(paragraph("⚠ " + qt(blocker["text"].text()), "why_also", theme::warning()));
        addUsers(column);
        for (const Value& fix : proven_["fixes"].items())
            column.addWidget(new FixCard(
                fix, [this, fix](bool on) { preview(on ? fix["orders"].items() : Value::Array()); },
                [this, fix] { apply(fix["text"].text()); }));
        if (proven_.has("no_fix"))
            column.addWidget(paragraph(qt(proven_["no_fix"].text()), "why_no_fix", theme::muted()));
        if (proving && proven_.isNull())
            column.addWidget(link(tr("Trying fixes on copies of the run… ").toHtmlEscaped() + anchor(tr("Cancel")),
                                  "why_cancel", [this] {
                                      session_.cancel(prover_, "fixes");
                                      proven_ = Value::object({{"cancelled", true}});
                                      draw();
                                  }));
        if (proven_.has("cancelled"))
            column.addWidget(link(tr("The search for a fix was cancelled. ").toHtmlEscaped() + anchor(tr("Try again")),
                                  "why_retry", [this] { restart(); }));
    }

    void addCauses(QBoxLayout& column) {
        const Value::Array& causes = answer_["causes"].items();
        int alike = 0;
        int hidden = 0;
        for (std::size_t i = 0; i < causes.size(); ++i) {
            const Value& cause = causes[i];
            alike = i > 0 && !cause.has("order") && cause["kind"] == causes[i - 1]["kind"] &&
                            cause["depth"] == causes[i - 1]["depth"]
                        ? alike + 1
                        : 0;
            if (alike >= alikeShown && !listsAll_) {
                ++hidden;
                continue;
            }
            QLabel* row = link(anchor("← " + qt(cause["text"].text())), "why_cause", [this, cause] { visit(cause); });
            row->setToolTip(tr("Go to that moment and place"));
            row->setContentsMargins(10 * std::min(cause["depth"].integer(), 4), 0, 0, 0);
            column.addWidget(row);
        }
        if (hidden > 0)
            column.addWidget(link(anchor(tr("Show %1 more of the same kind").arg(hidden)), "why_more", [this] {
                listsAll_ = true;
                draw();
            }));
    }

    void addUsers(QBoxLayout& column) {
        constexpr std::size_t mostGroups = 30;
        std::vector<std::pair<std::string, std::vector<std::string>>> groups;
        for (const Value& usage : answer_["agents"].items()) {
            auto group =
                std::ranges::find_if(groups, [&](const auto& each) { return each.first == usage["text"].text(); });
            if (group == groups.end() && groups.size() == mostGroups)
                continue;
            (group == groups.end() ? groups.emplace_back(usage["text"].text(), std::vector<std::string>()) : *group)
                .second.push_back(usage["agent"].text());
        }
        for (const auto& [text, agents] : groups)
            column.addWidget(link(anchor(qt(listedBriefly(agents))) + ": " + qt(text).toHtmlEscaped(), "why_user",
                                  [this, first = agents.front()] { bench_.goTo({}, first); }));
    }

    Workbench& bench_;
    Session& session_;
    TextLine* heading_ = new TextLine;
    QComboBox* question_ = new QComboBox;
    QScrollArea* scroll_ = new QScrollArea;
    /// Receives the fixes, so that waiting for them does not hold up the words.
    QObject* prover_ = new QObject(this);
    Value answer_;
    Tick askedAt_ = -1;
    Value proven_;
    std::string provingFor_;
    std::string toApply_;
    bool resumes_ = false;
    std::optional<Value> visited_;
    std::vector<Value> previewed_;
    bool listsAll_ = false;
    std::string drawn_;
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
    QObject::connect(menus, &PanelMenus::agentMenu, panel, [offer](QMenu* menu, const std::string& agent) {
        offer(*menu, QObject::tr("Explain %1").arg(qt(agent)), agent);
    });
    QObject::connect(menus, &PanelMenus::queueMenu, panel,
                     [offer](QMenu* menu, const std::string& agent, const QueueRow& row) {
                         offer(*menu, QObject::tr("Why not %1?").arg(spokenName(row.state)), agent, row.state);
                     });
}

} // namespace reeve::editor
