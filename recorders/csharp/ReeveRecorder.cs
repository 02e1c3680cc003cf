// Writes a recording that Reeve opens. Copy this file into your game or mod; it needs C# 6 and the standard library.
// The events and their keys are described in Reeve's docs/recording-format.md.
//
//     var recorder = new Reeve.Recorder("game.trace.jsonl");
//     recorder.Header(60);
//     recorder.Tick = frame;                            // once a frame
//     recorder.Enter("ada", "work/find_tree");
//     recorder.End("ada", "work", "fail", "reason", "no_axe");
//     recorder.Dispose();
//
// Each call takes more keys and values at its end. A value is a string, a number, a bool, an enum, a list, a dictionary
// or what Keys makes. Any thread may call. If the file cannot be written, the game goes on and Error says why.
//
// To let Reeve pause, order and replay the running game, see ReeveLink below and Reeve's docs/recorders.md.
//
// SPDX-License-Identifier: MIT

namespace Reeve
{
    // Inside the namespace, these go before any class of the game's that has the same name.
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.Globalization;
    using System.IO;
    using System.Net;
    using System.Net.Sockets;
    using System.Security;
    using System.Text;
    using System.Threading;

    public sealed class Recorder : IDisposable
    {
        readonly StringBuilder line = new StringBuilder();
        readonly char[] digits = new char[24];
        StreamWriter file;
        ReeveLink link;
        // While it is set, lines wait here.
        StringBuilder held;
        char[] letters = new char[256];
        long tick;
        long written;

        /// <summary>Writes no file: for a game that only links.</summary>
        public Recorder()
        {
        }

        public Recorder(string path)
        {
            try
            {
                // Shared, so that Reeve can follow the file on Windows while the game writes it.
                var stream = new FileStream(path, FileMode.Create, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete);
                file = new StreamWriter(stream, new UTF8Encoding(false));
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException ||
                                          error is ArgumentException || error is NotSupportedException ||
                                          error is SecurityException)
            {
                Error = error;
            }
        }

        /// <summary>Why recording has stopped, or null.</summary>
        public Exception Error { get; private set; }

        /// <summary>False while there is neither a file nor a link. Test it before you gather something costly.</summary>
        public bool Active => file != null || link != null;

        /// <summary>Stamps the events that follow. Setting it flushes, so a crash loses one tick at most.</summary>
        public long Tick
        {
            get { lock (line) return tick; }
            set
            {
                lock (line)
                {
                    MarkQuietTime();
                    if (file != null)
                        Guard(() => file.Flush());
                    tick = value;
                }
            }
        }

        /// <summary>A JSON object, from keys and values in turn.</summary>
        public static IDictionary Keys(params object[] pairs)
        {
            var keys = new Dictionary<string, object>();
            for (int i = 0; i + 1 < pairs.Length; i += 2)
                keys[Convert.ToString(pairs[i], CultureInfo.InvariantCulture)] = pairs[i + 1];
            return keys;
        }

        /// <summary>Any event, also one of your own.</summary>
        public void Event(string name, params object[] more) => Write(name, more);

        /// <summary>Optional, and first if it is there.</summary>
        public void Header(double ticksPerSecond, params object[] more)
        {
            TickRate = ticksPerSecond;
            Write("header", more, "version", 1, "tick_rate", ticksPerSecond);
        }

        // An id is a string or a whole number.

        /// <summary>The path is the state, then its node, then nodes within that: "work/go_to_tree".</summary>
        public void Enter(object agent, string path, params object[] more)
        {
            if (Active)
                Write("enter", more, "agent", agent, "path", path);
        }

        /// <summary>The result is "success", "fail", "yield" or "interrupt". Add "reason" and "text" to say why.</summary>
        public void End(object agent, string state, string result, params object[] more)
        {
            if (Active)
                Write("end", more, "agent", agent, "state", state, "result", result);
        }

        /// <summary>The present node has failed, and the state may go on.</summary>
        public void Fail(object agent, string reason, params object[] more)
        {
            if (Active)
                Write("fail", more, "agent", agent, "reason", reason);
        }

        public void Idle(object agent, string reason, params object[] more)
        {
            if (Active)
                Write("idle", more, "agent", agent, "reason", reason);
        }

        public void Move(object agent, double x, double y, params object[] more)
        {
            if (Active)
                Write("move", more, "agent", agent, "at", new[] { x, y });
        }

        public void Need(object agent, string need, double level, params object[] more)
        {
            if (Active)
                Write("need", more, "agent", agent, "need", need, "level", level);
        }

        /// <summary>Each entry is made by Keys and has a "state". The first choice comes first.</summary>
        public void Queue(object agent, IEnumerable entries, params object[] more)
        {
            if (Active)
                Write("queue", more, "agent", agent, "entries", entries);
        }

        /// <summary>A dictionary counts the candidates by the reason for which each was refused.</summary>
        public void Search(object agent, IEnumerable refused, params object[] more)
        {
            if (Active)
                Write("search", more, "agent", agent, "refused", refused);
        }

        public void Object(object id, string type, double x, double y, params object[] more)
        {
            if (Active)
                Write("object", more, "object", id, "type", type, "at", new[] { x, y });
        }

        /// <summary>The count is what the object holds now. Add "agent" to say who changed it.</summary>
        public void Stock(object id, string good, double count, params object[] more)
        {
            if (Active)
                Write("stock", more, "object", id, "good", good, "count", count);
        }

        /// <summary>Also ends the link.</summary>
        public void Dispose()
        {
            link?.Dispose();
            lock (line)
            {
                MarkTime();
                Guard(() => file.Dispose());
                file = null;
            }
        }

        // For ReeveLink.

        internal object LinkLock => line;
        internal double TickRate { get; private set; } = 60;

        internal void SetLink(ReeveLink to)
        {
            lock (line)
                link = to;
        }

        internal void Rewind()
        {
            lock (line)
                tick = written = 0;
        }

        internal void MarkTime()
        {
            lock (line)
                if (written < tick)
                    Event("tick");
        }

        // So that a quiet game still moves on in a window that follows it.
        internal void MarkQuietTime()
        {
            lock (line)
                if (tick - written >= 30)
                    Event("tick");
        }

        internal string ToJson(object value)
        {
            lock (line)
            {
                line.Length = 0;
                AppendValue(value);
                return line.ToString();
            }
        }

        internal void HoldLines()
        {
            lock (line)
                held = new StringBuilder();
        }

        // Writes an order line, if there are keys for one, and then the lines that were held.
        internal void ReleaseLines(object[] order)
        {
            lock (line)
            {
                StringBuilder lines = held;
                held = null;
                if (order != null)
                    Event("order", order);
                Send(lines, false);
            }
        }

        void Write(string name, object[] more, params object[] own)
        {
            lock (line)
            {
                if (!Active)
                    return;
                line.Length = 0;
                line.Append("{\"tick\":");
                AppendScaled(tick, 0);
                line.Append(",\"event\":");
                AppendText(name);
                AppendPairs(own);
                AppendPairs(more);
                line.Append("}\n");
                written = tick;
                if (held != null)
                    held.Append(line.ToString());
                else
                    Send(line, name == "header");
            }
        }

        // Through one array, as a string for each line would keep the garbage collector busy.
        void Send(StringBuilder lines, bool isHeader)
        {
            if (letters.Length < lines.Length)
                letters = new char[2 * lines.Length];
            int count = lines.Length;
            lines.CopyTo(0, letters, 0, count);
            try
            {
                file?.Write(letters, 0, count);
            }
            catch (IOException error)
            {
                Error = error;
                file = null;
            }
            link?.Take(letters, count, isHeader);
        }

        void Guard(Action work)
        {
            try
            {
                if (file != null)
                    work();
            }
            catch (IOException error)
            {
                Error = error;
                file = null;
            }
        }

        void AppendPairs(object[] pairs)
        {
            for (int i = 0; pairs != null && i + 1 < pairs.Length; i += 2)
                AppendMember(",", pairs[i], pairs[i + 1]);
        }

        void AppendMember(string separator, object key, object value)
        {
            line.Append(separator);
            AppendText(key as string ?? Convert.ToString(key, CultureInfo.InvariantCulture));
            line.Append(':');
            AppendValue(value);
        }

        // Writes number / 10^decimals, several times faster than ToString.
        void AppendScaled(long number, int decimals)
        {
            int first = digits.Length;
            ulong rest = number < 0 ? (ulong)~number + 1 : (ulong)number;
            for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10)
            {
                if (place == decimals && first < digits.Length)
                    digits[--first] = '.';
                // Zeros at the end of a fraction are left out.
                if (place >= decimals || first < digits.Length || rest % 10 != 0)
                    digits[--first] = (char)('0' + rest % 10);
            }
            if (number < 0)
                digits[--first] = '-';
            line.Append(digits, first, digits.Length - first);
        }

        void AppendNumber(double number)
        {
            // Most numbers of a game have few decimals. The bits are compared to keep -0 out.
            long thousandths = Math.Abs(number) < 1e11 ? (long)(number * 1000 + (number < 0 ? -0.5 : 0.5)) : 0;
            if (BitConverter.DoubleToInt64Bits(thousandths / 1000.0) == BitConverter.DoubleToInt64Bits(number))
                AppendScaled(thousandths, 3);
            else if (double.IsNaN(number) || double.IsInfinity(number))
                line.Append("null");
            else
                line.Append(number.ToString("R", CultureInfo.InvariantCulture));
        }

        // The commonest values come first, and need no reflection.
        void AppendValue(object value)
        {
            var point = value as double[];
            if (value is string)
            {
                AppendText((string)value);
            }
            else if (value is int)
            {
                AppendScaled((int)value, 0);
            }
            else if (value is double)
            {
                AppendNumber((double)value);
            }
            else if (point != null && point.Length == 2)
            {
                line.Append('[');
                AppendNumber(point[0]);
                line.Append(',');
                AppendNumber(point[1]);
                line.Append(']');
            }
            else
            {
                AppendAny(value);
            }
        }

        void AppendAny(object value)
        {
            string separator = "";
            // Godot 4 wraps the values of its arrays and dictionaries.
            if (value != null && value.GetType().FullName == "Godot.Variant")
                value = PropertyOf(value, "Obj");
            if (value == null)
            {
                line.Append("null");
            }
            else if (value is bool)
            {
                line.Append((bool)value ? "true" : "false");
            }
            else if (value is double || value is float)
            {
                double number = Convert.ToDouble(value);
                bool finite = !double.IsNaN(number) && !double.IsInfinity(number);
                line.Append(finite ? ((IFormattable)value).ToString("R", CultureInfo.InvariantCulture) : "null");
            }
            else if (value is decimal || (value.GetType().IsPrimitive && !(value is char)))
            {
                line.Append(Convert.ToString(value, CultureInfo.InvariantCulture));
            }
            else if (value is IDictionary)
            {
                line.Append('{');
                foreach (DictionaryEntry member in (IDictionary)value)
                {
                    AppendMember(separator, member.Key, member.Value);
                    separator = ",";
                }
                line.Append('}');
            }
            else if (IsGenericDictionary(value))
            {
                line.Append('{');
                foreach (object member in (IEnumerable)value)
                {
                    AppendMember(separator, PropertyOf(member, "Key"), PropertyOf(member, "Value"));
                    separator = ",";
                }
                line.Append('}');
            }
            else if (value is IEnumerable && !(value is string))
            {
                line.Append('[');
                foreach (object item in (IEnumerable)value)
                {
                    line.Append(separator);
                    AppendValue(item);
                    separator = ",";
                }
                line.Append(']');
            }
            else
            {
                AppendText(Convert.ToString(value, CultureInfo.InvariantCulture));
            }
        }

        // Not all of these are an IDictionary: Godot 4's is not.
        static bool IsGenericDictionary(object value) =>
            value is IEnumerable && !(value is string) && Array.Exists(value.GetType().GetInterfaces(), type =>
                type.IsGenericType && (type.GetGenericTypeDefinition() == typeof(IDictionary<,>) ||
                                       type.GetGenericTypeDefinition() == typeof(IReadOnlyDictionary<,>)));

        static object PropertyOf(object owner, string name) => owner.GetType().GetProperty(name).GetValue(owner, null);

        void AppendText(string text)
        {
            text = text ?? "";
            line.Append('"');
            int plainFrom = 0;
            for (int i = 0; i < text.Length; i++)
            {
                char letter = text[i];
                if (letter >= ' ' && letter != '"' && letter != '\\')
                    continue;
                line.Append(text, plainFrom, i - plainFrom);
                plainFrom = i + 1;
                if (letter < ' ')
                    line.Append("\\u").Append(((int)letter).ToString("x4"));
                else
                    line.Append('\\').Append(letter);
            }
            line.Append(text, plainFrom, text.Length - plainFrom).Append('"');
        }
    }

    /// <summary>An order from Reeve. Ids are text, even if the game wrote them as numbers.</summary>
    public sealed class ReeveOrder
    {
        public string Agent;
        public string Target;
        /// <summary>The point "at": the middle of a tile, in the game's units.</summary>
        public double X, Y;
        /// <summary>Every key, also those that the game put into an option. A number is a double.</summary>
        public IDictionary<string, object> Keys;
    }

    // Lets Reeve drive the game.
    //
    //     var recorder = new Reeve.Recorder();              // or with a path, to write a file too
    //     var link = new Reeve.ReeveLink(recorder);
    //     link.OnOrder("rest", new[] { "agent" }, order => game.Rest(order.Agent));
    //     link.OnRestart(game.Start);
    //     link.Connect();
    //     game.Start();                                     // writes the header, and the world at tick 0
    //     void FixedUpdate() => link.PlayFrame(game.Tick);  // in place of game.Tick()
    //
    // Use it from the game's thread. Handlers are called only inside PlayFrame, between ticks. Set them before the
    // header, which announces them.
    public sealed class ReeveLink : IDisposable
    {
        const int MostWhenHurried = 1 << 20;

        sealed class KnownOrder
        {
            public string[] Takes;
            public Func<ReeveOrder, string> Handler;
            public IDictionary Description;
        }

        // Once a link has had them, they cannot serve again.
        static bool streamsUsed;

        readonly Recorder recorder;
        readonly SortedDictionary<string, KnownOrder> orders = new SortedDictionary<string, KnownOrder>(StringComparer.Ordinal);
        Action restart;
        Func<string, IEnumerable> options;

        Connection connection;
        bool hasHeader;
        bool writesHeaders;
        bool paused;
        bool over;
        double speed = 1;
        // Ticks that this frame may still play. The fraction carries over.
        double owed;
        double? until;
        // Of the "run" that is not yet answered.
        object runId;

        public ReeveLink(Recorder recorder)
        {
            this.recorder = recorder;
        }

        public bool Linked => connection != null;

        /// <summary>Whether Reeve holds the game still.</summary>
        public bool Paused => Linked && paused;

        /// <summary>
        /// Takes lists what the window must add, of "agent", "target" and "at". The handler returns why it refuses, or
        /// null once it has given the order; the link writes the order line. Add "label" and "targets" at the end.
        /// </summary>
        public void OnOrder(string name, string[] takes, Func<ReeveOrder, string> handler, params object[] more)
        {
            IDictionary description = Recorder.Keys(more);
            description["takes"] = takes;
            orders[name] = new KnownOrder { Takes = takes, Handler = handler, Description = description };
        }

        /// <summary>The handler begins the same game again, with the same seed, and writes its header and starting lines.</summary>
        public void OnRestart(Action handler) => restart = handler;

        /// <summary>
        /// The handler changes nothing. It returns orders that might put the agent to work, the likeliest first: each is
        /// made by Keys, with "do", what that order takes, and perhaps a "text". It needs OnRestart.
        /// </summary>
        public void OnOptions(Func<string, IEnumerable> handler) => options = handler;

        /// <summary>Tells Reeve that no tick is left to play. A restart undoes it.</summary>
        public void GameOver() => over = true;

        /// <summary>Links over the standard streams if Reeve started the game, and else over TCP. False if nobody listens.</summary>
        public bool Connect()
        {
            if (Linked || streamsUsed || Environment.GetEnvironmentVariable("REEVE_STDIO") != "1")
                return ConnectTcp();
            streamsUsed = true;
            // What the game prints goes to its error stream from now on, so that it cannot land inside a line.
            Console.SetOut(Console.Error);
            Open(new Connection(Console.OpenStandardInput(), Console.OpenStandardOutput(), null));
            return true;
        }

        /// <summary>Links to a port of this machine: by default REEVE_PORT, or else 7383. It waits 0.1 s at most.</summary>
        public bool ConnectTcp(int port = 0)
        {
            if (Linked)
                return true;
            if (port == 0)
            {
                string named = Environment.GetEnvironmentVariable("REEVE_PORT");
                int.TryParse(string.IsNullOrEmpty(named) ? "7383" : named, out port);
            }
            Socket socket = SocketTo(port);
            if (socket != null)
                Open(new Connection(new NetworkStream(socket), new NetworkStream(socket), socket));
            return Linked;
        }

        /// <summary>Ends the link, and gives the last lines a quarter of a second at most to leave.</summary>
        public void Dispose()
        {
            Connection open = connection;
            if (open == null)
                return;
            recorder.MarkTime();
            if (hasHeader)
                Send("{\"unlink\":true}\n");
            open.Drain(250);
            Drop();
        }

        /// <summary>
        /// Call it wherever the game would play one tick, and pass what plays that tick and sets Tick. It serves Reeve's
        /// requests, and returns how many ticks it played: one with no link, none while paused, more when hurried. Only
        /// a hurried game waits here for Reeve, and for less than the time of one tick.
        /// </summary>
        public int PlayFrame(Action playTick)
        {
            int played = Linked ? PlayLinked(playTick) : 0;
            if (Linked || played > 0)
                return played;
            playTick();
            return 1;
        }

        static double Now => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        bool MayPlayMore => Linked && (speed == 0 || owed >= 1);

        int PlayLinked(Action playTick)
        {
            double end = Now + 0.75 / (recorder.TickRate > 20 ? recorder.TickRate : 20);
            bool wasAsked = Serve();
            int played = 0;
            if (!paused)
                owed += speed;
            while (MayPlayMore)
            {
                // Hurrying must not bury a window that reads more slowly than the game writes.
                if (!paused && (played == 0 || connection?.Unsent < MostWhenHurried))
                {
                    playTick();
                    played++;
                    owed = Math.Max(owed - 1, 0);
                    // Now rather than with the next tick, so that a reply follows every line of its tick.
                    recorder.MarkQuietTime();
                    PauseIfDue();
                    connection?.Flush();
                }
                else if (wasAsked || played > 0)
                {
                    // With breakpoints Reeve asks for each tick, and its next request is due in a moment.
                    connection?.Wait(end - Now, paused ? 0 : MostWhenHurried);
                }
                else
                {
                    break;
                }
                if (!MayPlayMore || Now >= end)
                    break;
                Serve();
            }
            owed -= Math.Floor(owed);
            return played;
        }

        static Socket SocketTo(int port)
        {
            Socket socket = null;
            try
            {
                socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                socket.Blocking = false;
                try
                {
                    socket.Connect(new IPEndPoint(IPAddress.Loopback, port));
                }
                catch (SocketException error) when (error.SocketErrorCode == SocketError.WouldBlock ||
                                                    error.SocketErrorCode == SocketError.InProgress)
                {
                    // A listener on this machine answers at once, but Windows takes seconds to admit that there is none.
                    socket.Poll(100000, SelectMode.SelectWrite);
                }
                // With no listener, the system may hand out the very port that is called, and connect it to itself.
                if (socket.Connected && !socket.RemoteEndPoint.Equals(socket.LocalEndPoint))
                {
                    socket.Blocking = true;
                    return socket;
                }
            }
            catch (Exception error) when (error is SocketException || error is ArgumentException ||
                                          error is SecurityException || error is NotSupportedException)
            {
                // The game plays without a link.
            }
            socket?.Close();
            return null;
        }

        void Open(Connection opened)
        {
            hasHeader = writesHeaders = false;
            RunFree();
            paused = true;
            connection = opened;
            recorder.SetLink(this);
        }

        void Drop()
        {
            recorder.SetLink(null);
            Interlocked.Exchange(ref connection, null)?.Close();
        }

        void RunFree()
        {
            paused = false;
            speed = 1;
            owed = 0;
            until = null;
            runId = null;
        }

        // Any thread may call, with the recorder's lock.
        internal void Take(char[] letters, int count, bool isHeader)
        {
            if (isHeader)
            {
                SendHeader(new string(letters, 0, count - 2));
                writesHeaders = true;
                // The game may now load for longer than Reeve waits for a header.
                connection.Flush();
                return;
            }
            // What a restart writes before its header is the old world's end.
            if (writesHeaders && !hasHeader)
                return;
            EnsureHeader();
            connection.Write(letters, count);
        }

        // The text lacks its last brace.
        void SendHeader(string unclosed)
        {
            var described = new SortedDictionary<string, object>(StringComparer.Ordinal);
            foreach (KeyValuePair<string, KnownOrder> order in orders)
                described[order.Key] = order.Value.Description;
            IDictionary offer = Recorder.Keys("version", 1, "pause", true, "replay", restart != null,
                                              "options", restart != null && options != null, "orders", described);
            Send(unclosed + ",\"link\":" + recorder.ToJson(offer) + "}\n");
            hasHeader = true;
            // Every header begins a recording, and every recording begins paused.
            paused = true;
            over = false;
            runId = null;
        }

        // A header is optional in a file, but a link begins with one.
        void EnsureHeader()
        {
            if (!hasHeader)
                SendHeader("{\"event\":\"header\"");
        }

        void Send(string text) => connection?.Write(text.ToCharArray(), text.Length);

        void Reply(object id, string key = null, object value = null)
        {
            lock (recorder.LinkLock)
            {
                EnsureHeader();
                string more = key == null ? "" : ",\"" + key + "\":" + recorder.ToJson(value);
                Send("{\"reply\":" + recorder.ToJson(id) + ",\"tick\":" + recorder.ToJson(recorder.Tick) + more + "}\n");
            }
        }

        void PauseIfDue()
        {
            bool arrived = recorder.Tick >= until;
            if (runId == null || !(arrived || over))
                return;
            paused = true;
            Reply(runId, arrived ? null : "error", "the game is over");
            runId = null;
        }

        // Returns whether there was a request.
        bool Serve()
        {
            lock (recorder.LinkLock)
                EnsureHeader();
            bool any = false;
            // Only so many, so that a flood cannot hold up the game.
            string text;
            for (int count = 0; count < 256 && (text = connection?.NextRequest()) != null; count++)
            {
                var request = Parser.Parse(text) as IDictionary<string, object>;
                object id = Member(request, "id");
                if (id != null)
                    Answer(request, id);
                any |= id != null;
            }
            // Another thread may end the link at any time.
            Connection open = connection;
            if (open == null || open.Closed)
            {
                Drop();
                return any;
            }
            PauseIfDue();
            if (open.IsSilent())
                RunFree();
            open.Flush();
            return any;
        }

        static object Member(IDictionary<string, object> owner, string key)
        {
            object value;
            return owner != null && owner.TryGetValue(key, out value) ? value : null;
        }

        static string TextOf(IDictionary<string, object> owner, string key) =>
            Convert.ToString(Member(owner, key), CultureInfo.InvariantCulture);

        void Answer(IDictionary<string, object> request, object id)
        {
            string name = TextOf(request, "request");
            if (name == "pause")
            {
                paused = true;
                runId = null;
                Reply(id);
            }
            else if (name == "run")
            {
                double? asked = Member(request, "speed") as double?;
                speed = asked >= 0 ? asked.Value : 1;
                until = Member(request, "until") as double?;
                runId = id;
                paused = false;
                PauseIfDue();
            }
            else if (name == "order")
            {
                string refusal = Give(Member(request, "order") as IDictionary<string, object>);
                Reply(id, string.IsNullOrEmpty(refusal) ? null : "error", refusal);
            }
            else if (name == "restart" && restart != null)
            {
                recorder.Rewind();
                hasHeader = false;
                restart();
                Reply(id);
            }
            else if (name == "options" && options != null)
            {
                // Gathered first, as a lazy list runs the game's code.
                var list = new List<object>();
                foreach (object option in options(TextOf(request, "agent")) ?? new object[0])
                    list.Add(option);
                Reply(id, "orders", list);
            }
            else
            {
                Reply(id, "error", "the game does not know the request '" + name + "'");
            }
        }

        // Returns why not.
        string Give(IDictionary<string, object> keys)
        {
            string name = TextOf(keys, "do");
            KnownOrder known;
            if (!orders.TryGetValue(name, out known))
                return "the game does not know the order '" + name + "'";
            var order = new ReeveOrder { Agent = TextOf(keys, "agent"), Target = TextOf(keys, "target"), Keys = keys };
            var at = Member(keys, "at") as List<object>;
            bool hasPoint = at != null && at.Count >= 2 && at[0] is double && at[1] is double;
            order.X = hasPoint ? (double)at[0] : 0;
            order.Y = hasPoint ? (double)at[1] : 0;
            foreach (string key in known.Takes)
                if (key == "at" ? !hasPoint : Member(keys, key) == null)
                    return "the order needs '" + key + "'";

            var line = new List<object> { "command", name, "by", "Reeve" };
            if (order.Agent != "")
                line.InsertRange(0, new object[] { "agent", order.Agent });
            if (order.Target != "")
                line.AddRange(new object[] { "target", order.Target });
            // The handler's lines wait, as the order's own line comes first and only if it was given.
            bool given = false;
            recorder.HoldLines();
            try
            {
                string refusal = known.Handler(order);
                given = string.IsNullOrEmpty(refusal);
                return refusal;
            }
            finally
            {
                recorder.ReleaseLines(given ? line.ToArray() : null);
            }
        }

        // Standard streams cannot be used without blocking, so a thread does each direction.
        sealed class Connection
        {
            const int LongestRequest = 64 << 10;
            const int MostUnsent = 64 << 20;
            const int MostRequests = 256;
            const int ChunkSize = 64 << 10;

            readonly object gate = new object();
            readonly Socket socket;
            readonly Encoding encoding = new UTF8Encoding(false);
            readonly Queue<string> requests = new Queue<string>();
            readonly Queue<ArraySegment<byte>> ready = new Queue<ArraySegment<byte>>();
            readonly Stack<byte[]> spare = new Stack<byte[]>();
            readonly byte[] chunk = new byte[ChunkSize];
            int chunkUsed;
            long unsent;
            bool closed;
            double silence;
            double checkedAt = Now;

            public Connection(Stream input, Stream output, Socket socket)
            {
                this.socket = socket;
                Start("Reeve reader", () => ReadAll(input));
                Start("Reeve writer", () => WriteAll(output));
            }

            public bool Closed { get { lock (gate) return closed; } }
            public long Unsent { get { lock (gate) return unsent; } }

            public bool IsSilent()
            {
                lock (gate)
                {
                    // A long gap counts as a short one: after a debugger has stopped the game, the reader is behind.
                    double now = Now;
                    silence += Math.Min(now - checkedAt, 1);
                    checkedAt = now;
                    return silence > 5;
                }
            }

            public string NextRequest()
            {
                lock (gate)
                {
                    if (requests.Count == MostRequests)
                        Monitor.PulseAll(gate);
                    return requests.Count > 0 ? requests.Dequeue() : null;
                }
            }

            public void Write(char[] letters, int count)
            {
                lock (gate)
                {
                    // A char takes three bytes at most.
                    if (3L * count > chunk.Length - chunkUsed)
                        Flush();
                    if (closed)
                        return;
                    if (3L * count > chunk.Length - chunkUsed)
                        Hand(new ArraySegment<byte>(encoding.GetBytes(letters, 0, count)));
                    else
                        chunkUsed += encoding.GetBytes(letters, 0, count, chunk, chunkUsed);
                }
            }

            public void Flush()
            {
                lock (gate)
                {
                    if (chunkUsed == 0 || closed)
                        return;
                    // Behind a slow reader the chunks pile up, so each takes no more memory than it needs.
                    byte[] bytes = ready.Count > 0 ? new byte[chunkUsed] : spare.Count > 0 ? spare.Pop() : new byte[ChunkSize];
                    Buffer.BlockCopy(chunk, 0, bytes, 0, chunkUsed);
                    Hand(new ArraySegment<byte>(bytes, 0, chunkUsed));
                    chunkUsed = 0;
                }
            }

            // Returns early when a request has come, or fewer bytes than this wait to be sent.
            public void Wait(double seconds, long bytes)
            {
                lock (gate)
                    if (!closed && requests.Count == 0 && unsent >= bytes && seconds > 0)
                        Monitor.Wait(gate, (int)Math.Ceiling(seconds * 1000));
            }

            public void Drain(int milliseconds)
            {
                Flush();
                double end = Now + milliseconds / 1000.0;
                lock (gate)
                    for (double left; !closed && unsent > 0 && (left = end - Now) > 0;)
                        Monitor.Wait(gate, (int)Math.Ceiling(left * 1000));
            }

            public void Close()
            {
                lock (gate)
                {
                    if (closed)
                        return;
                    closed = true;
                    ready.Clear();
                    Monitor.PulseAll(gate);
                }
                // Closing may wait for the two threads to let go of the socket.
                if (socket != null)
                    Start("Reeve closer", () => { using (socket) socket.Shutdown(SocketShutdown.Both); });
            }

            void Hand(ArraySegment<byte> bytes)
            {
                ready.Enqueue(bytes);
                unsent += bytes.Count;
                Monitor.PulseAll(gate);
                if (unsent > MostUnsent)
                    Close();
            }

            void Start(string name, Action work)
            {
                ThreadStart guarded = () =>
                {
                    try
                    {
                        work();
                    }
                    catch (Exception error) when (error is IOException || error is SocketException ||
                                                  error is ObjectDisposedException || error is NotSupportedException ||
                                                  error is UnauthorizedAccessException)
                    {
                        // Reeve has gone.
                    }
                    Close();
                };
                new Thread(guarded) { Name = name, IsBackground = true }.Start();
            }

            void ReadAll(Stream input)
            {
                var bytes = new byte[4096];
                var request = new byte[LongestRequest];
                // One more than the longest stands for a request that is too long.
                int length = 0;
                for (int count; (count = input.Read(bytes, 0, bytes.Length)) > 0;)
                {
                    lock (gate)
                    {
                        silence = 0;
                        for (int i = 0; i < count; i++)
                        {
                            if (bytes[i] != '\n')
                            {
                                if (length < LongestRequest)
                                    request[length] = bytes[i];
                                length = Math.Min(length, LongestRequest) + 1;
                                continue;
                            }
                            while (!closed && requests.Count >= MostRequests)
                                Monitor.Wait(gate);
                            if (length > 0 && length <= LongestRequest)
                                requests.Enqueue(encoding.GetString(request, 0, length));
                            length = 0;
                        }
                        if (closed)
                            return;
                        Monitor.PulseAll(gate);
                    }
                }
            }

            void WriteAll(Stream output)
            {
                while (true)
                {
                    ArraySegment<byte> bytes;
                    lock (gate)
                    {
                        while (!closed && ready.Count == 0)
                            Monitor.Wait(gate);
                        if (closed)
                            return;
                        bytes = ready.Dequeue();
                    }
                    output.Write(bytes.Array, 0, bytes.Count);
                    lock (gate)
                    {
                        unsent -= bytes.Count;
                        if (bytes.Array.Length == ChunkSize && spare.Count < 2)
                            spare.Push(bytes.Array);
                        Monitor.PulseAll(gate);
                    }
                }
            }
        }

        // Reads JSON into dictionaries, lists, strings, doubles and bools.
        sealed class Parser
        {
            const int Deepest = 64;

            string text;
            int at;

            // Null if it is malformed.
            public static object Parse(string text)
            {
                object value;
                return new Parser { text = text }.Read(0, out value) ? value : null;
            }

            bool Take(string wanted)
            {
                while (at < text.Length && char.IsWhiteSpace(text[at]))
                    at++;
                bool found = string.CompareOrdinal(text, at, wanted, 0, wanted.Length) == 0;
                at += found ? wanted.Length : 0;
                return found;
            }

            bool Read(int depth, out object value)
            {
                value = null;
                if (depth > Deepest)
                    return false;
                if (Take("{"))
                    value = ReadObject(depth);
                else if (Take("["))
                    value = ReadList(depth);
                else if (Take("\""))
                    value = ReadString();
                else if (Take("true"))
                    value = true;
                else if (Take("false"))
                    value = false;
                else if (Take("null"))
                    return true;
                else
                    value = ReadNumber();
                return value != null;
            }

            object ReadObject(int depth)
            {
                var members = new Dictionary<string, object>();
                if (Take("}"))
                    return members;
                do
                {
                    string key = Take("\"") ? ReadString() : null;
                    object value;
                    if (key == null || !Take(":") || !Read(depth + 1, out value))
                        return null;
                    members[key] = value;
                } while (Take(","));
                return Take("}") ? members : null;
            }

            object ReadList(int depth)
            {
                var items = new List<object>();
                if (Take("]"))
                    return items;
                do
                {
                    object item;
                    if (!Read(depth + 1, out item))
                        return null;
                    items.Add(item);
                } while (Take(","));
                return Take("]") ? items : null;
            }

            object ReadNumber()
            {
                int from = at;
                while (at < text.Length && "+-.eE0123456789".IndexOf(text[at]) >= 0)
                    at++;
                double number;
                bool isNumber = double.TryParse(text.Substring(from, at - from), NumberStyles.Float,
                                                CultureInfo.InvariantCulture, out number);
                return isNumber && !double.IsInfinity(number) ? (object)number : null;
            }

            string ReadString()
            {
                var made = new StringBuilder();
                while (at < text.Length)
                {
                    char letter = text[at++];
                    if (letter == '"')
                        return made.ToString();
                    if (letter == '\\' && !ReadEscape(out letter))
                        return null;
                    made.Append(letter);
                }
                return null;
            }

            bool ReadEscape(out char letter)
            {
                letter = at < text.Length ? text[at++] : '\0';
                int simple = "\"\\/bfnrt".IndexOf(letter);
                if (simple >= 0)
                {
                    letter = "\"\\/\b\f\n\r\t"[simple];
                    return true;
                }
                int code;
                if (letter != 'u' || at + 4 > text.Length ||
                    !int.TryParse(text.Substring(at, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out code))
                    return false;
                at += 4;
                letter = (char)code;
                return true;
            }
        }
    }
}
