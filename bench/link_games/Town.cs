// A game of 1,000 agents at 60 Hz, which measures what the recorder and its link cost the game's thread. Each agent
// reports every tile that it steps on and every node that it enters, and its search, need and delivery once a trip.
// town.cpp is the same game.
//
//     mono Town.exe FRAMES FRAMES_PER_STEP

using System;
using System.Diagnostics;
using System.Globalization;
using System.Threading;
using Reeve;

class Town
{
    const int AgentCount = 1000;
    const int StoreCount = 100;
    const int TickRate = 60;
    const int WarmUpFrames = 60;

    enum Step { Find, WalkOut, Chop, WalkBack, Deliver }

    class Agent
    {
        public string Name;
        public int Store, X, Goal, WakeAt, Trips;
        public Step Step;
    }

    // Null in the game that is timed for comparison, which so builds no arguments either.
    readonly Recorder recorder;
    readonly int framesPerStep;
    readonly Agent[] agents = new Agent[AgentCount];
    readonly string[] stores = new string[StoreCount];
    readonly int[] wood = new int[StoreCount];
    int frame;
    long lines;

    Town(Recorder recorder, int framesPerStep)
    {
        this.recorder = recorder;
        this.framesPerStep = framesPerStep;
        recorder?.Header(TickRate, "name", "The town", "map", Recorder.Keys("size", new[] { 32, 100 }));
        for (int i = 0; i < StoreCount; i++)
        {
            stores[i] = "store" + i;
            recorder?.Object(stores[i], "shelf", 0, i);
        }
        for (int i = 0; i < AgentCount; i++)
            agents[i] = new Agent { Name = "worker" + i, Store = i % StoreCount, WakeAt = 1 + i % WarmUpFrames, Trips = i };
    }

    void Update()
    {
        frame++;
        if (recorder != null)
            recorder.Tick = frame;
        foreach (Agent agent in agents)
            if (frame >= agent.WakeAt)
                agent.WakeAt = frame + Think(agent) * framesPerStep;
    }

    // Returns how many steps' time it takes.
    int Think(Agent agent)
    {
        string store = stores[agent.Store];
        switch (agent.Step)
        {
            case Step.Find:
                agent.Goal = 5 + ++agent.Trips % 20;
                agent.Step = Step.WalkOut;
                lines += 3;
                recorder?.Enter(agent.Name, "chop/find_tree");
                recorder?.Search(agent.Name, Recorder.Keys("too_far", agent.Goal), "type", "tree");
                recorder?.Enter(agent.Name, "chop/walk_out");
                return 1;
            case Step.Chop:
                agent.Goal = 0;
                agent.Step = Step.WalkBack;
                lines += 2;
                recorder?.Need(agent.Name, "stamina", 99.5 - agent.Trips % 50);
                recorder?.Enter(agent.Name, "chop/walk_back", "target", store);
                return 1;
            case Step.Deliver:
                agent.Step = Step.Find;
                wood[agent.Store]++;
                lines += 2;
                recorder?.Stock(store, "wood", wood[agent.Store], "agent", agent.Name);
                recorder?.End(agent.Name, "chop", "success");
                return 1;
            default:
                return Walk(agent);
        }
    }

    int Walk(Agent agent)
    {
        agent.X += agent.Goal > agent.X ? 1 : -1;
        lines++;
        recorder?.Move(agent.Name, agent.X + 0.5, agent.Store + 0.5);
        if (agent.X != agent.Goal)
            return 1;
        agent.Step = agent.Step == Step.WalkOut ? Step.Chop : Step.Deliver;
        lines++;
        recorder?.Enter(agent.Name, agent.Step == Step.Chop ? "chop/swing" : "chop/deliver");
        return agent.Step == Step.Chop ? 3 : 1;
    }

    static double Now => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

    static void Main(string[] arguments)
    {
        int frames = int.Parse(arguments[0]);
        int framesPerStep = int.Parse(arguments[1]);
        using (var recorder = new Recorder())
        {
            var link = new ReeveLink(recorder);
            link.ConnectTcp();
            var town = new Town(recorder, framesPerStep);
            var plain = new Town(null, framesPerStep);

            double extra = 0;
            long warmUpLines = 0;
            while (town.frame < WarmUpFrames + frames)
            {
                double nextFrame = Now + 1.0 / TickRate;
                double difference = 0;
                // Whichever goes first after a sleep finds the caches cold, so they take turns.
                int recordedTurn = town.frame % 2;
                for (int turn = 0; turn < 2; turn++)
                {
                    double start = Now;
                    if (turn == recordedTurn)
                        link.PlayFrame(town.Update);
                    else if (!link.Paused)
                        plain.Update();
                    difference += turn == recordedTurn ? Now - start : start - Now;
                }
                if (town.frame <= WarmUpFrames)
                    warmUpLines = town.lines;
                else
                    extra += difference;
                Thread.Sleep((int)Math.Max(Math.Round((nextFrame - Now) * 1000), 0));
            }
            Console.WriteLine(string.Format(CultureInfo.InvariantCulture, "share={0:F6} linked={1} lines={2}",
                                            extra / frames * TickRate, link.Linked ? 1 : 0, (town.lines - warmUpLines) / frames));
        }
    }
}
