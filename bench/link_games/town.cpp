// A game of 1,000 agents at 60 Hz, which measures what the recorder and its link cost the game's thread. Each agent
// reports every tile that it steps on and every node that it enters, and its search, need and delivery once a trip.
// Town.cs is the same game.
//
//     town FRAMES FRAMES_PER_STEP

#define REEVE_LINK
#include "recorders/cpp/reeve_recorder.h"

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using Json = reeve::Recorder::Json;

constexpr int agentCount = 1000;
constexpr int storeCount = 100;
constexpr int tickRate = 60;
constexpr int warmUpFrames = 60;

enum class Step { Find, WalkOut, Chop, WalkBack, Deliver };

struct Agent {
    std::string name;
    int store = 0;
    int x = 0;
    int goal = 0;
    int wakeAt = 0;
    int trips = 0;
    Step step = Step::Find;
};

/// Without `recorded`, the calls to the recorder and their arguments are not compiled.
template <bool recorded>
class Town {
public:
    Town(reeve::Recorder& recorder, int framesPerStep) : recorder_(recorder), framesPerStep_(framesPerStep) {
        if constexpr (recorded)
            recorder.header(tickRate).set("name", "The town").set("map", Json::object({{"size", Json::pair(32, 100)}}));
        for (int i = 0; i < storeCount; ++i) {
            stores_.push_back("store" + std::to_string(i));
            if constexpr (recorded)
                recorder.object(stores_.back(), "shelf", 0, i);
        }
        for (int i = 0; i < agentCount; ++i)
            agents_.push_back({"worker" + std::to_string(i), i % storeCount, 0, 0, 1 + i % warmUpFrames, i});
    }

    void update() {
        ++frame_;
        if constexpr (recorded)
            recorder_.setTick(frame_);
        for (Agent& agent : agents_)
            if (frame_ >= agent.wakeAt)
                agent.wakeAt = frame_ + think(agent) * framesPerStep_;
    }

    long long lines() const { return lines_; }

private:
    /// Returns how many steps' time it takes.
    int think(Agent& agent) {
        const std::string& store = stores_[agent.store];
        switch (agent.step) {
        case Step::Find:
            agent.goal = 5 + ++agent.trips % 20;
            agent.step = Step::WalkOut;
            lines_ += 3;
            if constexpr (recorded) {
                recorder_.enter(agent.name, "chop/find_tree");
                recorder_.search(agent.name, Json::object({{"too_far", agent.goal}})).set("type", "tree");
                recorder_.enter(agent.name, "chop/walk_out");
            }
            return 1;
        case Step::Chop:
            agent.goal = 0;
            agent.step = Step::WalkBack;
            lines_ += 2;
            if constexpr (recorded) {
                recorder_.need(agent.name, "stamina", 99.5 - agent.trips % 50);
                recorder_.enter(agent.name, "chop/walk_back").set("target", store);
            }
            return 1;
        case Step::Deliver:
            agent.step = Step::Find;
            ++wood_[agent.store];
            lines_ += 2;
            if constexpr (recorded) {
                recorder_.stock(store, "wood", wood_[agent.store]).set("agent", agent.name);
                recorder_.end(agent.name, "chop", "success");
            }
            return 1;
        default:
            return walk(agent);
        }
    }

    int walk(Agent& agent) {
        agent.x += agent.goal > agent.x ? 1 : -1;
        ++lines_;
        if constexpr (recorded)
            recorder_.move(agent.name, agent.x + 0.5, agent.store + 0.5);
        if (agent.x != agent.goal)
            return 1;
        agent.step = agent.step == Step::WalkOut ? Step::Chop : Step::Deliver;
        ++lines_;
        if constexpr (recorded)
            recorder_.enter(agent.name, agent.step == Step::Chop ? "chop/swing" : "chop/deliver");
        return agent.step == Step::Chop ? 3 : 1;
    }

    reeve::Recorder& recorder_;
    int framesPerStep_;
    std::vector<Agent> agents_;
    std::vector<std::string> stores_;
    std::vector<int> wood_ = std::vector<int>(storeCount);
    int frame_ = 0;
    long long lines_ = 0;
};

template <class Work>
double secondsOf(Work work) {
    const Clock::time_point start = Clock::now();
    work();
    return std::chrono::duration<double>(Clock::now() - start).count();
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3)
        return 2;
    const int frames = std::stoi(argv[1]);
    const int framesPerStep = std::stoi(argv[2]);
    reeve::Recorder recorder;
    reeve::Link live(recorder);
    live.connectTcp();
    Town<true> town(recorder, framesPerStep);
    Town<false> plain(recorder, framesPerStep);

    double extra = 0;
    long long warmUpLines = 0;
    for (int frame = 0; frame < warmUpFrames + frames;) {
        const Clock::time_point nextFrame = Clock::now() + std::chrono::microseconds(1000000 / tickRate);
        int played = 0;
        double with = 0;
        double without = 0;
        // Whichever goes first after a sleep finds the caches cold, so they take turns.
        for (const bool recorded : {frame % 2 == 0, frame % 2 != 0}) {
            if (recorded)
                with = secondsOf([&] { played = live.playFrame([&] { town.update(); }); });
            else if (!live.paused())
                without = secondsOf([&] { plain.update(); });
        }
        frame += played;
        if (frame <= warmUpFrames)
            warmUpLines = town.lines();
        else
            extra += with - without;
        std::this_thread::sleep_until(nextFrame);
    }
    // The last figure is printed so that the compiler must keep the game without the recorder.
    std::printf("share=%.6f linked=%d lines=%lld plain_lines=%lld\n", extra / frames * tickRate, live.linked() ? 1 : 0,
                (town.lines() - warmUpLines) / frames, plain.lines());
}
