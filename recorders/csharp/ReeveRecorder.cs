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
// SPDX-License-Identifier: MIT

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Security;
using System.Text;

namespace Reeve
{
    public sealed class Recorder : IDisposable
    {
        readonly StringBuilder line = new StringBuilder();
        StreamWriter file;
        long tick;
        long written;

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

        /// <summary>Stamps the events that follow. Setting it flushes, so a crash loses one tick at most.</summary>
        public long Tick
        {
            get { lock (line) return tick; }
            set
            {
                lock (line)
                {
                    // So that a quiet game still moves on in a window that follows it.
                    if (tick - written >= 30)
                        Event("tick");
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
        public void Header(double ticksPerSecond, params object[] more) =>
            Write("header", more, "version", 1, "tick_rate", ticksPerSecond);

        // An id is a string or a whole number.

        /// <summary>The path is the state, then its node, then nodes within that: "work/go_to_tree".</summary>
        public void Enter(object agent, string path, params object[] more) =>
            Write("enter", more, "agent", agent, "path", path);

        /// <summary>The result is "success", "fail", "yield" or "interrupt". Add "reason" and "text" to say why.</summary>
        public void End(object agent, string state, string result, params object[] more) =>
            Write("end", more, "agent", agent, "state", state, "result", result);

        /// <summary>The present node has failed, and the state may go on.</summary>
        public void Fail(object agent, string reason, params object[] more) =>
            Write("fail", more, "agent", agent, "reason", reason);

        public void Idle(object agent, string reason, params object[] more) =>
            Write("idle", more, "agent", agent, "reason", reason);

        public void Move(object agent, double x, double y, params object[] more) =>
            Write("move", more, "agent", agent, "at", new[] { x, y });

        public void Need(object agent, string need, double level, params object[] more) =>
            Write("need", more, "agent", agent, "need", need, "level", level);

        /// <summary>Each entry is made by Keys and has a "state". The first choice comes first.</summary>
        public void Queue(object agent, IEnumerable entries, params object[] more) =>
            Write("queue", more, "agent", agent, "entries", entries);

        /// <summary>A dictionary counts the candidates by the reason for which each was refused.</summary>
        public void Search(object agent, IEnumerable refused, params object[] more) =>
            Write("search", more, "agent", agent, "refused", refused);

        public void Object(object id, string type, double x, double y, params object[] more) =>
            Write("object", more, "object", id, "type", type, "at", new[] { x, y });

        /// <summary>The count is what the object holds now. Add "agent" to say who changed it.</summary>
        public void Stock(object id, string good, double count, params object[] more) =>
            Write("stock", more, "object", id, "good", good, "count", count);

        public void Dispose()
        {
            lock (line)
            {
                if (written < tick)
                    Event("tick");
                Guard(() => file.Dispose());
                file = null;
            }
        }

        void Write(string name, object[] more, params object[] own)
        {
            lock (line)
            {
                if (file == null)
                    return;
                line.Length = 0;
                line.Append("{\"tick\":").Append(tick.ToString(CultureInfo.InvariantCulture)).Append(",\"event\":");
                AppendText(name);
                AppendPairs(own);
                AppendPairs(more);
                line.Append("}\n");
                written = tick;
                Guard(() => file.Write(line.ToString()));
            }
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
            AppendText(Convert.ToString(key, CultureInfo.InvariantCulture));
            line.Append(':');
            AppendValue(value);
        }

        void AppendValue(object value)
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
            line.Append('"');
            foreach (char letter in text ?? "")
            {
                if (letter == '"' || letter == '\\')
                    line.Append('\\').Append(letter);
                else if (letter < ' ')
                    line.Append("\\u").Append(((int)letter).ToString("x4"));
                else
                    line.Append(letter);
            }
            line.Append('"');
        }
    }
}
