#include "editor/stepping/breakpoints.h"

#include "core/base/json.h"
#include "core/source/run_source.h"
#include "editor/document/document.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoint_form.h"
#include "editor/widgets/words.h"

#include <QCryptographicHash>
#include <QMainWindow>
#include <QSettings>

namespace reeve::editor {
namespace {

auto samePlaceAs(const Breakpoint& wanted) {
    return [&wanted](Breakpoint other) {
        other.enabled = wanted.enabled;
        other.fromHit = wanted.fromHit;
        return other == wanted;
    };
}

} // namespace

Breakpoints::Breakpoints(Workbench& bench) : QObject(&bench), bench_(bench) {
    connect(bench.find<Document>(), &Document::opened, this, [this] { otherFile_ = true; });
    connect(&bench, &Workbench::fileChanged, this, &Breakpoints::followFile);
    connect(&bench.session(), &Session::opened, this, &Breakpoints::send);
    // A growing recording may have come to name what a breakpoint was missing.
    connect(&bench.session(), &Session::runChanged, this, [this] {
        if (bench_.session().info().growing && std::ranges::count(problems_, "") < std::ssize(problems_))
            send();
    });
}

QString Breakpoints::problemWith(std::size_t index) const {
    return index < problems_.size() ? qt(problems_[index]) : QString();
}

bool Breakpoints::has(const Breakpoint& breakpoint) const {
    return std::ranges::any_of(list_, samePlaceAs(breakpoint));
}

void Breakpoints::setAll(std::vector<Breakpoint> list) {
    list_ = std::move(list);
    problems_.clear();
    store();
    send();
    emit changed();
}

void Breakpoints::toggle(const Breakpoint& breakpoint) {
    std::vector<Breakpoint> list = list_;
    const bool removed = std::erase_if(list, samePlaceAs(breakpoint)) > 0;
    if (!removed)
        list.push_back(breakpoint);
    bench_.notify((removed ? tr("The run no longer stops when %1.") : tr("The run will stop when %1."))
                      .arg(qt(describe(breakpoint, bench_.session().info().clock))));
    setAll(std::move(list));
}

void Breakpoints::edit(const Breakpoint& breakpoint, std::optional<std::size_t> index) {
    auto* form = new BreakpointForm(bench_.session(), breakpoint, &bench_.window());
    form->setAttribute(Qt::WA_DeleteOnClose);
    connect(form, &QDialog::accepted, this, [this, form, index] {
        std::vector<Breakpoint> list = list_;
        const auto twin = std::ranges::find_if(list, samePlaceAs(form->breakpoint()));
        if (index && *index < list.size())
            list[*index] = form->breakpoint();
        else if (twin != list.end())
            *twin = form->breakpoint();
        else
            list.push_back(form->breakpoint());
        bench_.notify(
            tr("The run will stop when %1.").arg(qt(describe(form->breakpoint(), bench_.session().info().clock))));
        setAll(std::move(list));
    });
    form->open();
}

QString Breakpoints::settingName() const {
    return "breakpoints/" + QCryptographicHash::hash(bench_.fileKey().toUtf8(), QCryptographicHash::Sha1).toHex();
}

void Breakpoints::followFile() {
    if (!std::exchange(otherFile_, false) && bench_.find<Document>()->isOpen())
        return store();
    const Result<Value> kept = parseJson(QSettings().value(settingName()).toString().toStdString());
    setAll(readBreakpoints(kept.value_or(Value())));
}

void Breakpoints::store() const {
    if (list_.empty() || bench_.file().isEmpty())
        QSettings().remove(settingName());
    else
        QSettings().setValue(settingName(), qt(toJson(toValue(list_))));
}

void Breakpoints::send() {
    bench_.session().ask(
        this, "set", [list = list_](RunSource& source, Progress&) { return source.setBreakpoints(list); },
        [this](const std::vector<std::string>& problems) {
            if (std::exchange(problems_, problems) != problems)
                emit changed();
        });
}

} // namespace reeve::editor
