#include "editor/explaining/findings.h"

#include "core/check/check.h"
#include "core/scenario/reader.h"
#include "core/sim/simulation.h"
#include "core/source/run_source.h"
#include "editor/authoring/given_orders.h"
#include "editor/document/checker.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"

#include <QWidget>

namespace reeve::editor {
namespace {

/// As if the given orders had been kept. If the rules cannot read one, the user has been told, and none is added.
std::vector<Problem> checkWith(const Scenario& scenario, const std::vector<Value>& given, Progress& progress) {
    std::vector<Order> orders;
    for (const Value& written : given)
        if (Result<Order> order = readOrder(written, scenario, 0))
            orders.push_back(std::move(*order));
    if (given.empty() || orders.size() != given.size())
        return check(scenario, &progress);
    Scenario whole = scenario;
    std::ranges::move(orders, std::back_inserter(whole.orders));
    return check(whole, &progress);
}

} // namespace

Findings::Findings(Workbench& bench) : QObject(&bench), bench_(bench) {
    Session& session = bench.session();
    connect(&session, &Session::runChanged, this, [this] { askedUpTo_ = -1; });
    connect(&session, &Session::opened, this, [this](Session::Moment moment) {
        if (moment == Session::Moment::Same)
            return;
        report_ = {};
        askedUpTo_ = -1;
        emit changed();
    });
    if (auto* checker = bench.find<Checker>())
        connect(checker, &Checker::checked, this, [this, checker] { check(checker->scenario()); });
    connect(bench.find<GivenOrders>(), &GivenOrders::changed, this, [this] {
        // After an edit the scenario is about to be checked again, and the old one does not fit the orders.
        if (bench_.mode() == Mode::Simulate)
            check(std::shared_ptr(scenario_));
    });
}

void Findings::showIn(QWidget* panel) {
    bench_.session().watch(panel, 1500, [this, panel] { load(panel); });
}

void Findings::load(QWidget* panel) {
    Session& session = bench_.session();
    if (bench_.mode() != Mode::Simulate)
        return;
    session.ask(
        panel, "scenario",
        [](RunSource& source, Progress&) {
            return source.simulation() ? source.simulation()->sharedScenario() : nullptr;
        },
        [this](const std::shared_ptr<const Scenario>& scenario) { check(scenario); });
    // Going back to look at a problem must not take it off the list.
    if (session.tick() <= askedUpTo_)
        return;
    askedUpTo_ = session.info().simulated ? session.tick() : never;
    session.askAside(
        panel, "report", [](RunSource& source) { return source.report(); },
        [this, number = ++lastAsked_](Report report) {
            if (number < lastShown_)
                return;
            lastShown_ = number;
            if (number == lastAsked_ && askedUpTo_ >= 0)
                askedUpTo_ = report.ticks;
            report_ = std::make_shared<const Report>(std::move(report));
            emit changed();
        });
}

void Findings::check(const std::shared_ptr<const Scenario>& scenario) {
    const std::vector<Value>& given = bench_.find<GivenOrders>()->all();
    if (scenario_ == scenario && given_ == given)
        return;
    scenario_ = scenario;
    given_ = given;
    checking_.cancel();
    if (!scenario) {
        checked_.reset();
        emit changed();
        return;
    }
    checking_.start([scenario, given](Progress& progress) { return checkWith(*scenario, given, progress); },
                    [this](std::vector<Problem> found) {
                        checked_ = std::move(found);
                        emit changed();
                    });
}

} // namespace reeve::editor
