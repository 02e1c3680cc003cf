#include "tests/link/scripted_game.h"

#include "core/base/json.h"
#include "tests/recording/lines.h"

#include <QDir>

namespace reeve::test {

OpenLink::OpenLink(bool isProgram, std::function<void(std::string)> send) {
    GameLink::Wire wire{
        send ? std::move(send) : [this](std::string line) { sent.push_back(std::move(line)); },
        [this](std::string why) { hungUp = std::move(why); },
        [this](const std::string&) { return folder.filePath(QString("%1.trace.jsonl").arg(++files)).toStdString(); },
        [this](std::string text) { warnings.push_back(std::move(text)); }};
    if (isProgram)
        wire.print = [this](std::string_view text) { printed.emplace_back(text); };
    link = std::make_shared<GameLink>(std::move(wire));
}

std::string OpenLink::recorded() const {
    return readBytes(link->state().recording).value_or("no file");
}

qsizetype OpenLink::filesOnDisk() const {
    return QDir(folder.path()).entryList(QDir::Files).size();
}

ScriptedGame::ScriptedGame(Script script)
    : script_(std::move(script)), wire_(false, [this](std::string line) {
          const std::lock_guard lock(mutex_);
          requests_.push_back(std::move(line));
          asked_.notify_one();
      }) {
    begin();
    thread_ = std::thread([this] { serve(); });
    Progress progress;
    source_ = openLinkedSource(wire_.link, progress).value();
}

ScriptedGame::~ScriptedGame() {
    source_.reset();
    {
        const std::lock_guard lock(mutex_);
        ends_ = true;
    }
    asked_.notify_one();
    thread_.join();
}

ScriptedGame::Past ScriptedGame::past() {
    const std::lock_guard lock(mutex_);
    return past_;
}

Halt ScriptedGame::runToHalt() {
    Progress progress;
    for (;;)
        if (const std::optional<Halt> halt =
                live().setsThePace() ? live().playOn(1, progress) : source_->runTo(never, progress))
            return *halt;
}

void ScriptedGame::runAway() {
    const std::lock_guard lock(mutex_);
    until_ = script_.lastTick;
    asked_.notify_one();
}

void ScriptedGame::begin() {
    played_ = until_ = 0;
    runId_ = 0;
    wire_.link->receive(lines({script_.header}) + script_.linesOf(0, past()));
}

void ScriptedGame::reply(int id, Value keys) {
    wire_.link->receive(toJson(keys.set("reply", id).set("tick", played_.load())) + '\n');
}

void ScriptedGame::serve() {
    for (;;) {
        std::unique_lock lock(mutex_);
        asked_.wait(lock, [this] { return ends_ || !requests_.empty() || runId_ != 0 || played_ < until_; });
        if (ends_)
            return;
        const std::deque<std::string> requests = std::exchange(requests_, {});
        lock.unlock();
        for (const std::string& request : requests)
            answer(parseJson(request).value());
        if (played_ < std::min(until_.load(), script_.lastTick)) {
            wire_.link->receive(script_.linesOf(++played_, past()));
        } else if (runId_ != 0) {
            const bool isOver = until_.exchange(0) > played_;
            reply(std::exchange(runId_, 0), isOver ? Value::object({{"error", "it is over"}}) : Value::object());
        }
    }
}

void ScriptedGame::answer(const Value& request) {
    const int id = request["id"].integer();
    const std::string& kind = request["request"].text();
    const std::string& order = request["order"]["do"].text();
    Value keys = Value::object();
    if (kind == "run") {
        until_ = request["until"].integer(never);
        runId_ = id;
        return;
    }
    if (kind == "pause") {
        until_ = runId_ = 0;
    } else if (kind == "restart") {
        {
            const std::lock_guard lock(mutex_);
            past_ = {past_.restarts + 1};
        }
        begin();
    } else if (kind == "options") {
        Value options = Value::array();
        for (const std::string& name : script_.options)
            options.push(Value::object({{"do", name}, {"agent", request["agent"]}}));
        keys.set("orders", options);
    } else if (order == "refused") {
        keys.set("error", "she will not");
    } else {
        wire_.link->receive(lines({at(played_, "order", "'command': '" + order + '\'', {})}));
        if (order == "rest")
            wire_.link->receive(lines({enter(played_, "rest/sit")}));
        const std::lock_guard lock(mutex_);
        past_.orders[order] = played_;
    }
    reply(id, keys);
}

} // namespace reeve::test
