#include "core/api/hosted_run.h"

#include "core/scenario/reader.h"

namespace reeve {
namespace {

/// Beyond this every other one is dropped, so that a long run takes no more memory than a short one.
constexpr std::size_t mostKeyframes = 32;

constexpr std::array<std::pair<EventKind, const char*>, 8> publicEvents{{{EventKind::Start, "start"},
                                                                         {EventKind::Enter, "enter"},
                                                                         {EventKind::End, "end"},
                                                                         {EventKind::Idle, "idle"},
                                                                         {EventKind::Stuck, "stuck"},
                                                                         {EventKind::Accident, "accident"},
                                                                         {EventKind::Death, "death"},
                                                                         {EventKind::Rejected, "rejected"}}};

std::string messagesOf(const Diagnostics& mistakes) {
    std::string all;
    for (const Diagnostic& each : mistakes)
        all += (all.empty() ? "" : "\n") + each.message;
    return all;
}

} // namespace

HostedRun::HostedRun(const HostedRun& other)
    : Listener(), simulation_(other.simulation_), keyframes_(other.keyframes_), keyframeEvery_(other.keyframeEvery_),
      givenAt_(other.givenAt_) {}

HostedRun::~HostedRun() {
    endRecording();
}

void HostedRun::runTo(Tick tick) {
    while (simulation_.now() < tick) {
        keepKeyframeIfDue();
        const Tick nextKeyframe = keyframes_.back().world.now + keyframeEvery_;
        simulation_.runTo(std::min(tick, nextKeyframe));
    }
    // The editor may be following the file.
    if (recording_)
        recording_->file.stream().flush();
}

void HostedRun::keepKeyframeIfDue() {
    if (!keyframes_.empty() && simulation_.now() < keyframes_.back().world.now + keyframeEvery_)
        return;
    if (keyframes_.size() == mostKeyframes) {
        for (std::size_t i = 1; i < mostKeyframes / 2; ++i)
            keyframes_[i] = std::move(keyframes_[2 * i]);
        keyframes_.resize(mostKeyframes / 2);
        keyframeEvery_ *= 2;
    }
    keyframes_.push_back(simulation_.state());
}

void HostedRun::forgetKeyframesFrom(Tick tick) {
    while (!keyframes_.empty() && keyframes_.back().world.now >= tick)
        keyframes_.pop_back();
}

void HostedRun::backTo(Tick tick) {
    if (tick >= simulation_.now())
        return;
    endRecording();
    std::vector<Order> orders = simulation_.givenOrders();
    givenAt_.erase(std::ranges::upper_bound(givenAt_, tick), givenAt_.end());
    orders.resize(givenAt_.size());
    simulation_.setGivenOrders(std::move(orders));
    forgetKeyframesFrom(tick + 1);
    simulation_.restore(keyframes_.back());
    auto listener = listener_;
    listen(nullptr);
    simulation_.runTo(tick);
    listen(std::move(listener));
}

Expected<> HostedRun::give(const Value& written) {
    Result<Order> order = readOrder(written, simulation_.scenario(), simulation_.now());
    if (!order)
        return Expected<>::failure(messagesOf(order.error()));
    forgetKeyframesFrom(simulation_.now());
    const Applied applied = simulation_.give(std::move(*order));
    givenAt_.resize(simulation_.givenOrders().size(), simulation_.now());
    return applied ? Expected<>() : Expected<>::failure(applied.error());
}

void HostedRun::listen(std::function<void(const ColonyEvent&)> listener) {
    if (listener_)
        simulation_.listeners().remove(*this);
    listener_ = std::move(listener);
    if (listener_)
        simulation_.listeners().add(*this);
}

EventKinds HostedRun::wanted() const {
    EventKinds kinds = 0;
    for (const auto& each : publicEvents)
        kinds |= eventKinds(each.first);
    return kinds;
}

void HostedRun::on(const Event& event, const RunView& sim) {
    ColonyEvent told{.tick = event.tick, .text = std::string(event.text)};
    for (const auto& each : publicEvents)
        if (each.first == event.kind)
            told.kind = each.second;
    if (event.agent)
        told.agent = sim.nameOf(event.agent);
    if (event.state)
        told.state = sim.rules.states[event.state].name;
    if (event.subject)
        told.target = sim.nameOf(event.subject);
    if (event.reason)
        told.reason = sim.rules.reasons[event.reason].name;
    if (event.kind == EventKind::Enter)
        told.path = sim.pathOf(event.agent);
    if (event.kind == EventKind::End)
        told.result = nameOf(event.ending);
    listener_(told);
}

Expected<> HostedRun::record(const std::filesystem::path& file) {
    endRecording();
    recordingError_.clear();
    auto recording = std::make_unique<Recording>(file);
    // It takes the old file's place at once, so that the editor can follow it.
    if (const Result<void> begun =
            checkOutput(file, FileKind::Recording).and_then([&] { return recording->file.commit(); });
        !begun)
        return Expected<>::failure(begun.error().front().text());
    recording_ = std::move(recording);
    simulation_.listeners().add(recording_->writer);
    recording_->writer.endTick(simulation_.sim());
    return {};
}

void HostedRun::endRecording() {
    if (!recording_)
        return;
    simulation_.listeners().remove(recording_->writer);
    recording_->writer.finish();
    if (const Result<void> written = recording_->file.commit(); !written)
        recordingError_ = written.error().front().text();
    recording_.reset();
}

Expected<> HostedRun::stopRecording() {
    endRecording();
    return recordingError_.empty() ? Expected<>() : Expected<>::failure(std::exchange(recordingError_, {}));
}

} // namespace reeve
