// A tiny game with a bug in it. A guest who leaves without paying keeps the table, so in the end nobody can sit down.
//
//     mcs Tavern.cs ReeveRecorder.cs -out:Tavern.exe && mono Tavern.exe tavern.trace.jsonl
//     reeve why tavern.trace.jsonl --agent Zoë --at 900

using System;
using System.Linq;
using static Reeve.Recorder;

class Tavern
{
    enum Step { Thirsty, Walking, Drinking, Gone }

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
    }

    readonly Reeve.Recorder recorder;
    readonly Table[] tables = { new Table { Id = "window table", X = 4 }, new Table { Id = "fire table", X = 7 } };
    readonly Guest[] guests =
    {
        new Guest { Name = "Bram", Coins = 1, Y = 0.5 },
        new Guest { Name = "Ines", Coins = 2, Y = 1.5 },
        new Guest { Name = "Zoë", Coins = 50, Y = 3.5 },
    };

    Tavern(Reeve.Recorder recorder)
    {
        this.recorder = recorder;
        recorder.Header(20, "name", "The tavern", "map", Keys("size", new[] { 10, 5 }));
        foreach (Table table in tables)
            recorder.Object(table.Id, "chair", table.X, 2);
        foreach (Guest guest in guests)
            recorder.Move(guest.Name, guest.X, guest.Y);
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
        recorder.End(guest.Name, "visit", "success");
        return 40;
    }

    void Update(int frame)
    {
        recorder.Tick = frame;
        foreach (Guest guest in guests.Where(each => each.Step != Step.Gone && frame >= each.WakeAt))
        {
            int frames = guest.Step == Step.Thirsty ? FindTable(guest) : guest.Step == Step.Walking ? Walk(guest) : Pay(guest);
            guest.WakeAt = frame + frames;
        }
    }

    static int Main(string[] arguments)
    {
        var recorder = new Reeve.Recorder(arguments.Length > 0 ? arguments[0] : "tavern.trace.jsonl");
        using (recorder)
        {
            var game = new Tavern(recorder);
            for (int frame = 0; frame <= 2400; frame++)
                game.Update(frame);
        }
        if (recorder.Error != null)
            Console.Error.WriteLine(recorder.Error.Message);
        return recorder.Error == null ? 0 : 1;
    }
}
