#include "bench/plain_villagers.h"

#include <algorithm>
#include <unordered_map>

namespace reeve::bench {

class PlainVillagers::Game {
public:
    explicit Game(const Scenario& scenario)
        : stride_(scenario.width + 2),
          cells_(static_cast<std::size_t>(stride_) * (scenario.height + 2)), sides_{-stride_, -1, 1, stride_} {
        scenario.bounds().forEach([&](Pos at) {
            cells_[cellOf(at)].open = scenario.glyphAt(at) == '.';
            cells_[cellOf(at)].wood = scenario.glyphAt(at) == 'T' ? 50 : 0;
        });
        std::unordered_map<std::string, int> places;
        for (const ObjectSpec& camp : scenario.objects)
            cells_[places[camp.id] = cellOf(camp.at)].open = false;
        for (const AgentSpec& agent : scenario.agents)
            places[agent.id] = cellOf(agent.at);
        for (const Order& order : scenario.orders)
            villagers_.push_back(
                {.at = places[order.written["agent"].text()], .camp = places[order.written["to"].text()]});
    }

    void run(Tick ticks) {
        for (Tick tick = 0; tick < ticks; ++tick)
            for (Villager& villager : villagers_)
                if (--villager.timer <= 0)
                    update(villager);
    }

    std::int64_t delivered = 0;

private:
    static constexpr int straight = 70;
    static constexpr int diagonal = 99;
    static constexpr int radius = 10;

    enum class Doing : std::uint8_t { Search, Plan, Walk, Chop, Unload };

    struct Villager {
        int timer = 1;
        Doing doing = Doing::Search;
        bool homeward = false;
        bool topsUp = false;
        std::int8_t load = 0;
        int at = 0;
        int camp = 0;
        int tree = 0;
        /// From the goal back to the next tile.
        std::vector<int> path;
    };

    struct Cell {
        std::uint32_t visit = 0;
        int cost = 0;
        int from = 0;
        std::int16_t wood = 0;
        bool open = false;
    };

    int cellOf(Pos at) const { return (at.y + 1) * stride_ + at.x + 1; }

    void update(Villager& villager) {
        switch (villager.doing) {
        case Doing::Search:
            villager.tree = nearestTree(villager);
            if (villager.tree == 0 && villager.load == 0)
                return become(villager, Doing::Search, 50);
            villager.homeward = villager.tree == 0;
            return become(villager, Doing::Plan, 1);
        case Doing::Plan:
            findPath(villager, villager.homeward ? villager.camp : villager.tree);
            return become(villager, Doing::Walk, 1);
        case Doing::Walk:
            return walk(villager);
        case Doing::Chop:
            return chop(villager);
        case Doing::Unload:
            delivered += std::exchange(villager.load, 0);
            villager.homeward = villager.topsUp = false;
            villager.doing = cells_[villager.tree].wood > 0 ? Doing::Plan : Doing::Search;
            return update(villager);
        }
    }

    static void become(Villager& villager, Doing doing, int after) {
        villager.doing = doing;
        villager.timer = after;
    }

    void walk(Villager& villager) {
        if (!villager.homeward && cells_[villager.tree].wood == 0) {
            villager.doing = Doing::Search;
            return update(villager);
        }
        if (villager.path.empty())
            return villager.homeward ? become(villager, Doing::Unload, 1) : become(villager, Doing::Chop, 12);
        const int step = std::abs(villager.path.back() - villager.at);
        villager.at = villager.path.back();
        villager.path.pop_back();
        villager.timer = step == 1 || step == stride_ ? 5 : 7;
    }

    void chop(Villager& villager) {
        Cell& tree = cells_[villager.tree];
        if (tree.wood > 0) {
            tree.open = --tree.wood == 0;
            ++villager.load;
        }
        villager.timer = 12;
        if (villager.load < 10 && tree.wood > 0)
            return;
        villager.homeward = villager.load == 10;
        villager.topsUp = true;
        villager.doing = villager.homeward ? Doing::Plan : Doing::Search;
        update(villager);
    }

    /// Best-first search on a binary heap of packed keys, with visit stamps in place of clearing.
    template <class Estimate, class Settled>
    void search(std::initializer_list<int> starts, const Estimate& estimate, const Settled& settled) {
        ++visit_;
        heap_.clear();
        const auto reach = [&](int at, int from, int cost) {
            Cell& cell = cells_[at];
            if (!cell.open || (cell.visit == visit_ && cell.cost <= cost))
                return;
            cell = {visit_, cost, from, 0, true};
            // Among equal totals, the one nearer the goal comes first.
            const auto left = static_cast<std::uint64_t>(estimate(at));
            heap_.push_back((cost + left) << 44 | left << 26 | static_cast<std::uint64_t>(at));
            std::ranges::push_heap(heap_, std::greater());
        };
        for (const int start : starts)
            reach(start, 0, 0);
        while (!heap_.empty()) {
            std::ranges::pop_heap(heap_, std::greater());
            const std::uint64_t key = heap_.back();
            heap_.pop_back();
            const int at = static_cast<int>(key & ((1U << 26) - 1));
            const int cost = cells_[at].cost;
            if (static_cast<int>((key >> 44) - (key >> 26 & 0x3FFFF)) != cost)
                continue;
            if (settled(at, cost))
                return;
            for (const int side : sides_)
                reach(at + side, at, cost + straight);
            for (const int row : {-stride_, stride_})
                for (const int column : {-1, 1})
                    if (cells_[at + row].open && cells_[at + column].open)
                        reach(at + row + column, at, cost + diagonal);
        }
    }

    int nearestTree(const Villager& villager) {
        const int camp = villager.camp;
        int best = 0;
        int bestCost = 3 * radius * straight;
        const auto settled = [&](int at, int cost) {
            for (const int side : sides_) {
                const int tree = at + side;
                if (cells_[tree].wood == 0 || cost > bestCost || (best != 0 && tree > best))
                    continue;
                const int across = tree % stride_ - camp % stride_;
                const int down = tree / stride_ - camp / stride_;
                if (across * across + down * down <= radius * radius) {
                    best = tree;
                    bestCost = cost;
                }
            }
            return cost > bestCost;
        };
        const auto none = [](int /*at*/) { return 0; };
        if (villager.topsUp)
            search({villager.at}, none, settled);
        else
            search({camp - stride_, camp - 1, camp + 1, camp + stride_}, none, settled);
        return best;
    }

    void findPath(Villager& villager, int goal) {
        const int goalX = goal % stride_;
        const int goalY = goal / stride_;
        const auto estimate = [&](int at) {
            const int across = std::abs(at % stride_ - goalX);
            const int down = std::abs(at / stride_ - goalY);
            const int longer = std::max(std::max(across, down) - 1, 0);
            const int shorter = std::min(across, down);
            return longer >= shorter ? longer * straight + shorter * (diagonal - straight)
                                     : longer * diagonal + straight;
        };
        villager.path.clear();
        search({villager.at}, estimate, [&](int at, int /*cost*/) {
            if (const int apart = std::abs(at - goal); apart != 1 && apart != stride_)
                return false;
            for (; at != villager.at; at = cells_[at].from)
                villager.path.push_back(at);
            return true;
        });
    }

    int stride_;
    std::vector<Cell> cells_;
    std::array<int, 4> sides_;
    std::vector<Villager> villagers_;
    std::vector<std::uint64_t> heap_;
    std::uint32_t visit_ = 0;
};

PlainVillagers::PlainVillagers(const Scenario& scenario) : game_(std::make_unique<Game>(scenario)) {}
PlainVillagers::~PlainVillagers() = default;

void PlainVillagers::run(Tick ticks) {
    game_->run(ticks);
}

std::int64_t PlainVillagers::woodDelivered() const {
    return game_->delivered;
}

} // namespace reeve::bench
