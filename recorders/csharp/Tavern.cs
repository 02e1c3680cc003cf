// A tiny game with a bug in it. A guest who leaves without paying keeps the table, so in the end nobody can sit down.
//
//     mcs Tavern.cs ReeveRecorder.cs -out:Tavern.exe && mono Tavern.exe tavern.trace.jsonl
//     reeve why tavern.trace.jsonl --agent Zoë --at 900
//
// With --link it plays in real time, and Reeve can pause it, give orders and replay it. --tcp links over TCP even if
// Reeve started it.

using System;
using System.Collections;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using Reeve;
using static Reeve.Recorder;

class Tavern
{
    const int TickRate = 20;
    const int LastFrame = 2400;

    enum Step { Thirsty, Walking, Drinking, Strolling, Gone }

    class Table
    {
        public string Id;
        public double X;
        public Guest Holder;
    }

    class Guest
    {
        public string Name;
        public int Coins;
        public double Y;
        public double X = 0.5;
        public Step Step;
        public int WakeAt;
        public Table Table;
        // Where an order sends her.
        public double GoalX, GoalY;
    }

    readonly Recorder recorder;
    readonly Table[] tables = { new Table { Id = "window table", X = 4 }, new Table { Id = "fire table", X = 7 } };
    readonly Guest[] guests =
    {
        new Guest { Name = "Bram", Coins = 1, Y = 0.5 },
        new Guest { Name = "Ines", Coins = 2, Y = 1.5 },
        new Guest { Name = "Zoë", Coins = int.MaxValue, Y = 3.5 },
    };

    // To prove a fix, Reeve must see that a guest gets somewhere.
    readonly bool reportsProgress;
    int frame = -1;

    Tavern(Recorder recorder, bool reportsProgress)
    {
        this.recorder = recorder;
        this.reportsProgress = reportsProgress;
        recorder.Header(TickRate, "name", "The tavern", "map", Keys("size", new[] { 10, 5 }));
        foreach (Table table in tables)
            recorder.Object(table.Id, "chair", table.X, 2);
        foreach (Guest guest in guests)
            recorder.Move(guest.Name, guest.X, guest.Y);
        // Tick 0 belongs to the start, so that a game that is paused there has played all of it.
        Update();
    }

    // Each returns how many frames it takes.

    int FindTable(Guest guest)
    {
        recorder.Enter(guest.Name, "visit/find_table");
        guest.Table = tables.FirstOrDefault(table => table.Holder == null);
        if (guest.Table == null)
        {
            string holders = string.Join(" and ", tables.Select(table => table.Holder.Name));
            recorder.Search(guest.Name, Keys("occupied", tables.Length), "type", "table",
                            "candidates", tables.Select(table => Keys("id", table.Id, "refused", "occupied")));
            recorder.End(guest.Name, "visit", "fail", "reason", "no_table", "text", "the tables are held by " + holders);
            recorder.Queue(guest.Name, new[] { Keys("state", "visit", "verdict", "no_table", "failed", true) });
            return 25;
        }
        guest.Table.Holder = guest;
        guest.Step = Step.Walking;
        recorder.Queue(guest.Name, new[] { Keys("state", "visit", "verdict", "running") });
        recorder.Enter(guest.Name, "visit/walk", "target", guest.Table.Id);
        return 1;
    }

    int Walk(Guest guest)
    {
        guest.X += Math.Sign(guest.Table.X - guest.X) * 0.5;
        recorder.Move(guest.Name, guest.X, guest.Y);
        if (guest.X != guest.Table.X)
            return 2;
        guest.Step = Step.Drinking;
        recorder.Enter(guest.Name, "visit/drink");
        return 60;
    }

    int Pay(Guest guest)
    {
        recorder.Enter(guest.Name, "visit/pay");
        if (guest.Coins == 0)
        {
            // The bug: this way out does not free the table.
            guest.Step = Step.Gone;
            recorder.End(guest.Name, "visit", "interrupt");
            recorder.Event("thrown_out", "agent", guest.Name, "text", "\"And stay out!\"", "owes", 2.5);
            recorder.Event("remove", "agent", guest.Name);
            return 1;
        }
        guest.Coins--;
        guest.Table.Holder = null;
        guest.Step = Step.Thirsty;
        recorder.Need(guest.Name, "thirst", 100, "rate", -0.125);
        if (reportsProgress)
            recorder.Event("progress", "agent", guest.Name);
        recorder.End(guest.Name, "visit", "success");
        return 40;
    }

    int Stroll(Guest guest)
    {
        guest.X += Math.Sign(guest.GoalX - guest.X) * 0.5;
        guest.Y += Math.Sign(guest.GoalY - guest.Y) * 0.5;
        recorder.Move(guest.Name, guest.X, guest.Y);
        if (guest.X == guest.GoalX && guest.Y == guest.GoalY)
        {
            guest.Step = Step.Thirsty;
            recorder.End(guest.Name, "stroll", "success");
        }
        return 2;
    }

    int Act(Guest guest)
    {
        switch (guest.Step)
        {
            case Step.Thirsty: return FindTable(guest);
            case Step.Walking: return Walk(guest);
            case Step.Strolling: return Stroll(guest);
            default: return Pay(guest);
        }
    }

    void Update()
    {
        recorder.Tick = ++frame;
        foreach (Guest guest in guests.Where(each => each.Step != Step.Gone && frame >= each.WakeAt))
            guest.WakeAt = frame + Act(guest);
    }

    Guest Find(string name) => guests.FirstOrDefault(guest => guest.Name == name && guest.Step != Step.Gone);

    // Each order returns why it is refused, or null.

    string LookAgain(ReeveOrder order)
    {
        Guest guest = Find(order.Agent);
        if (guest == null || guest.Step != Step.Thirsty)
            return order.Agent + " is not looking for a table";
        guest.WakeAt = frame + 1;
        return null;
    }

    string ClearTable(ReeveOrder order)
    {
        Table table = tables.FirstOrDefault(each => each.Id == order.Target);
        if (table == null)
            return order.Target + " is not a table";
        if (table.Holder != null && table.Holder.Step != Step.Gone)
            return table.Holder.Name + " is using it";
        string refusal = LookAgain(order);
        if (refusal == null)
            table.Holder = null;
        return refusal;
    }

    string GoTo(ReeveOrder order)
    {
        Guest guest = Find(order.Agent);
        if (guest == null)
            return order.Agent + " is not in the tavern";
        if (order.X < 0 || order.X >= 10 || order.Y < 0 || order.Y >= 5)
            return "that is outside";
        if (guest.Step != Step.Thirsty)
            recorder.End(guest.Name, guest.Step == Step.Strolling ? "stroll" : "visit", "interrupt");
        foreach (Table table in tables.Where(each => each.Holder == guest))
            table.Holder = null;
        guest.Step = Step.Strolling;
        guest.GoalX = Math.Floor(order.X) + 0.5;
        guest.GoalY = Math.Floor(order.Y) + 0.5;
        guest.WakeAt = frame + 1;
        recorder.Enter(guest.Name, "stroll/walk");
        return null;
    }

    // Guesses. Reeve finds out which of them work.
    IEnumerable Options(string name)
    {
        if (Find(name)?.Step != Step.Thirsty)
            yield break;
        yield return Keys("do", "look_again", "agent", name, "text", "Have " + name + " look for a table again");
        foreach (Table table in tables.Where(each => each.Holder?.Step == Step.Gone))
            yield return Keys("do", "clear_table", "agent", name, "target", table.Id,
                              "text", "Have " + name + " clear the " + table.Id);
    }

    static void PlayLinked(Recorder recorder, bool overTcp)
    {
        Tavern game = null;
        var link = new ReeveLink(recorder);
        link.OnOrder("look_again", new[] { "agent" }, order => game.LookAgain(order), "label", "Look for a table again");
        link.OnOrder("clear_table", new[] { "agent", "target" }, order => game.ClearTable(order),
                     "label", "Clear", "targets", new[] { "chair" });
        link.OnOrder("go_to", new[] { "agent", "at" }, order => game.GoTo(order), "label", "Go to");
        link.OnRestart(() => game = new Tavern(recorder, true));
        link.OnOptions(name => game.Options(name));
        if (overTcp)
            link.ConnectTcp();
        else
            link.Connect();

        game = new Tavern(recorder, true);
        while (link.Linked)
        {
            Stopwatch watch = Stopwatch.StartNew();
            link.PlayFrame(() => game.Update());
            Thread.Sleep((int)Math.Max(1000 / TickRate - watch.ElapsedMilliseconds, 0));
        }
        // Nobody is watching, so there is no need to keep time.
        for (int last = Math.Max(LastFrame, game.frame + TickRate); game.frame < last;)
            game.Update();
        Console.Error.WriteLine("the tavern closed at tick " + game.frame);
    }

    static int Main(string[] arguments)
    {
        bool overTcp = arguments.Contains("--tcp");
        bool linked = overTcp || arguments.Contains("--link");
        string path = arguments.FirstOrDefault(argument => argument != "--link" && argument != "--tcp");
        var recorder = linked && path == null ? new Recorder() : new Recorder(path ?? "tavern.trace.jsonl");
        using (recorder)
        {
            if (linked)
                PlayLinked(recorder, overTcp);
            else
                for (var game = new Tavern(recorder, false); game.frame < LastFrame;)
                    game.Update();
        }
        if (recorder.Error != null)
            Console.Error.WriteLine(recorder.Error.Message);
        return recorder.Error == null ? 0 : 1;
    }
}
