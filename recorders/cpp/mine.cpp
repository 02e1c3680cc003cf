// A tiny game with a bug in it. Two miners share one pickaxe, and one of them forgets to put it back.
//
//     c++ -std=c++17 mine.cpp -o mine && ./mine mine.trace.jsonl
//     reeve why mine.trace.jsonl --agent nia --at 600

#include "reeve_recorder.h"

#include <array>
#include <iostream>

namespace {

using Json = reeve::Recorder::Json;

constexpr int rackX = 1;
constexpr int veinX = 10;

enum class Step { TakeTool, WalkOut, Dig, WalkBack, Unload };

struct Miner {
    std::string name;
    int y = 0;
    int x = rackX;
    Step step = Step::TakeTool;
    int wakeAt = 0;
    int trips = 0;
    double stamina = 100;
};

class Game {
public:
    explicit Game(reeve::Recorder& recorder) : recorder_(recorder) {
        const Json rows = Json::list({"############", "#..........#", "#....,,....#", "#..........#", "############"});
        recorder.header(30).set("name", "The mine").set("map", Json::object({{"rows", rows}}));
        recorder.object("rack", "shelf", rackX, 2).set("stock", Json::object({{"pickaxe", pickaxes_}}));
        recorder.object("vein", "gold", veinX, 2);
        for (const Miner& miner : miners_)
            recorder.move(miner.name, miner.x, miner.y);
    }

    void update(int frame) {
        recorder_.setTick(frame);
        for (Miner& miner : miners_)
            if (frame >= miner.wakeAt)
                miner.wakeAt = frame + think(miner);
    }

private:
    /// Returns how many frames it takes.
    int think(Miner& miner) {
        switch (miner.step) {
        case Step::TakeTool:
            return takeTool(miner);
        case Step::WalkOut:
            return walk(miner, veinX, Step::Dig, "mine/dig");
        case Step::Dig:
            miner.stamina = miner.stamina > 15 ? miner.stamina - 15 : 0;
            recorder_.need(miner.name, "stamina", miner.stamina);
            return go(miner, Step::WalkBack, "mine/walk_back", 20);
        case Step::WalkBack:
            return walk(miner, rackX, Step::Unload, "mine/unload");
        default:
            return unload(miner);
        }
    }

    int go(Miner& miner, Step step, const char* path, int frames) {
        miner.step = step;
        recorder_.enter(miner.name, path);
        return frames;
    }

    int takeTool(Miner& miner) {
        recorder_.enter(miner.name, "mine/take_tool").set("target", "rack");
        if (pickaxes_ > 0) {
            recorder_.stock("rack", "pickaxe", --pickaxes_).set("agent", miner.name);
            return go(miner, Step::WalkOut, "mine/walk_out", 1);
        }
        recorder_.search(miner.name, Json::object({{"depleted", 1}}))
            .set("candidates", Json::list({Json::object({{"id", "rack"}, {"refused", "depleted"}})}));
        recorder_.end(miner.name, "mine", "fail").set("reason", "no_tool").set("text", "there is no pickaxe on the rack");
        return 10;
    }

    int walk(Miner& miner, int goal, Step then, const char* path) {
        miner.x += goal > miner.x ? 1 : -1;
        recorder_.move(miner.name, miner.x, miner.y);
        return miner.x == goal ? go(miner, then, path, 3) : 3;
    }

    int unload(Miner& miner) {
        recorder_.stock("rack", "ore", ++ore_).set("agent", miner.name);
        // The bug: after his second trip Olek goes off shift, and the pickaxe goes with him.
        const bool shiftOver = ++miner.trips == 2 && miner.name == "olek";
        if (!shiftOver)
            recorder_.stock("rack", "pickaxe", ++pickaxes_).set("agent", miner.name);
        recorder_.end(miner.name, "mine", "success");
        if (shiftOver)
            recorder_.idle(miner.name, "off_schedule");
        miner.step = Step::TakeTool;
        return shiftOver ? 100000 : 15;
    }

    reeve::Recorder& recorder_;
    std::array<Miner, 2> miners_{{{"olek", 1}, {"nia", 3}}};
    int pickaxes_ = 1;
    int ore_ = 0;
};

} // namespace

int main(int argc, char** argv) {
    reeve::Recorder recorder(argc > 1 ? argv[1] : "mine.trace.jsonl");
    Game game(recorder);
    for (int frame = 0; frame <= 3000; ++frame)
        game.update(frame);
    if (!recorder.good())
        std::cerr << "the recording could not be written\n";
    return recorder.good() ? 0 : 1;
}
