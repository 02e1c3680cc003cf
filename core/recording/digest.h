#pragma once

#include "core/base/function_ref.h"
#include "core/explain/findings.h"
#include "core/recording/moment.h"
#include "core/source/stepper.h"

namespace reeve::recording {

/// Something wrong with one agent.
struct Trouble {
    enum class Kind : std::uint8_t { Blocked, Stuck, Accident, Death };

    Kind kind = Kind::Blocked;
    /// When it began, and when it had lasted long enough.
    Tick began = 0;
    Tick tick = 0;
    Name agent;
    /// For an accident, the need.
    Name reason;
    Name state;
    Name target;
};

/// What has lasted long enough by `now` to be a problem.
void findTroubles(Name name, const AgentRecord& agent, Tick now, const Catalog& catalog,
                  FunctionRef<void(const Trouble&)> found);

/// What a view of the whole run needs: lanes, marks, plotted levels and troubles. Each has a budget, past which its
/// shortest details are merged, so memory does not grow with the recording.
class Digest {
public:
    /// To be called on either side of `Moment::apply`.
    void before(const Line& line, const Moment& moment, const Catalog& catalog);
    void after(const Line& line, const Moment& moment, const Catalog& catalog);

    Timeline timeline(const TimelineQuery& query, Tick last, const Catalog& catalog) const;
    std::vector<SeriesPoint> series(const SeriesKey& key, Tick from, Tick to, int points, const Moment& end,
                                    const Catalog& catalog) const;
    /// Up to `now`, which is where `moment` stands.
    void addOutput(const Moment& moment, Tick now, const Catalog& catalog, Report& report) const;
    /// The first of each kind, reason and agent.
    const std::vector<Trouble>& troubles() const { return troubles_; }

    struct Span {
        Tick from = 0;
        Name name;
        Standing standing = Standing::Unknown;
    };
    struct Mark {
        Tick tick = 0;
        Name name;
        TimelineMark::Kind kind = TimelineMark::Kind::Failure;
    };
    struct Knot {
        Tick tick = 0;
        float level = 0;
        float rate = 0;
        float most = 0;
    };

private:
    struct AgentLane {
        std::vector<Span> spans;
        std::vector<Mark> marks;
    };
    struct Budget {
        std::size_t used = 0;
        std::size_t limit = 1 << 20;
        /// Details closer than this have been merged.
        Tick grain = 1;
    };

    void addTrouble(const Trouble& trouble);
    void addSpan(AgentLane& lane, const Span& span);
    void addMark(std::vector<Mark>& marks, const Mark& mark);
    void addKnot(Name subject, Name name, const Knot& knot);
    void countIdle(const Spell& spell, int sign, const Catalog& catalog);
    void noteStock(const Line& line, const Moment& moment, const Catalog& catalog);
    void noteOutput(const Line& line, const Catalog& catalog);
    void thin();

    std::vector<AgentLane> lanes_;
    std::vector<Mark> orders_;
    /// By subject and name.
    std::unordered_map<std::uint64_t, std::vector<Knot>> levels_;
    /// By good, the units made in each stretch of `outputEvery_` ticks.
    std::map<Name, std::vector<double>> output_;
    Tick outputEvery_ = 0;
    std::vector<Trouble> troubles_;
    std::set<std::tuple<Name, Trouble::Kind, Name>> troubled_;
    Budget spans_;
    Budget marks_;
    Budget knots_{.limit = 1 << 21};
    int idle_ = 0;
    int losing_ = 0;
    Spell spellBefore_;
    ObjectRecord objectBefore_;
};

} // namespace reeve::recording
