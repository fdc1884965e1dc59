// Queries see an edit at once, and the world's streamers from their next update.
using System;
using System.Collections.Generic;

namespace Knoll
{
    /// <summary>What brushes have done. Use one again and again, and edits make no garbage.</summary>
    public sealed class EditReport
    {
        private readonly List<double> removed = new();
        private readonly List<WorldObject> undermined = new();
        private readonly List<LoosePiece> loose = new();

        /// <summary>Cubic metres of each material.</summary>
        public IReadOnlyList<double> Removed => removed;
        public double Added { get; private set; }
        /// <summary>They lost their footing or were buried, and are gone.</summary>
        public IReadOnlyList<WorldObject> Undermined => undermined;
        public IReadOnlyList<LoosePiece> Loose => loose;

        internal unsafe void Take(IntPtr report)
        {
            try
            {
                RawReportInfo info;
                Errors.Check(Native.knoll_report_get_info(report, &info, (nuint)sizeof(RawReportInfo)));
                Memory.Fill(Memory.Span<double>(info.removedPointer, info.MaterialCount), removed);
                Memory.Fill(Memory.Span<WorldObject>(info.underminedPointer, info.UnderminedCount), undermined);
                Memory.Fill(Memory.Span<LoosePiece>(info.loosePointer, info.LooseCount), loose);
                Added = info.Added;
            }
            finally
            {
                Native.knoll_report_destroy(report);
            }
        }
    }

    public sealed unsafe partial class World
    {
        public EditsInfo EditsInfo
        {
            get
            {
                EditsInfo info;
                Errors.Check(Native.knoll_world_get_edits_info(this, &info, (nuint)sizeof(EditsInfo)));
                return info;
            }
        }

        /// <summary>Levels pads for more sites of a rule. If fewer fit, Diagnostic.Latest has the reason.</summary>
        public void RequestSites(string rule, Area area, int count, List<WorldObject> sites = null)
        {
            using var own = new Utf8Argument(rule);
            IntPtr array = IntPtr.Zero;
            Errors.Check(Native.knoll_world_request_sites(this, own, &area, count, sites == null ? null : &array));
            if (sites != null) ResultArray.Fill(array, sites);
        }

        /// <summary>Takes an object out for good. Only its id and position are read.</summary>
        public void RemoveObject(WorldObject item) => Errors.Check(Native.knoll_world_remove_object(this, &item));

        /// <summary>Digs, fills, paints or flattens any kind of world.</summary>
        public void Brush(Brush brush, EditReport report = null)
        {
            IntPtr raw = IntPtr.Zero;
            Errors.Check(Native.knoll_world_brush(this, &brush, report == null ? null : &raw));
            report?.Take(raw);
        }

        /// <summary>
        /// Opens a breakable cell, and gives the resource that it held. It is false if the cell is open already.
        /// </summary>
        public bool ClearCell(long column, long row, out int resource)
        {
            resource = 0;
            fixed (int* own = &resource) return Errors.Check(Native.knoll_world_clear_cell(this, column, row, own));
        }

        public byte[] SaveEdits()
        {
            IntPtr bytes;
            Errors.Check(Native.knoll_world_save_edits(this, &bytes));
            return ResultArray.Bytes(bytes);
        }

        /// <summary>Puts these in place of the world's edits. It warns of each whose target a patch has taken away.</summary>
        public void LoadEdits(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* start = bytes)
                Errors.Check(Native.knoll_world_load_edits(this, Memory.NotNull(start), (nuint)bytes.Length));
        }

        /// <summary>A world starts as Constants.Server. Give every other a number of its own before it edits.</summary>
        public void SetPlayer(uint player) => Errors.Check(Native.knoll_world_set_player(this, player));

        /// <summary>
        /// A message with the edits since a point, which starts at 0 and is moved past them. Call it until it is null.
        /// </summary>
        public byte[] EditsSince(ref ulong point, int maxBytes = 0)
        {
            IntPtr message;
            fixed (ulong* own = &point) Errors.Check(Native.knoll_world_edits_since(this, own, (nuint)maxBytes, &message));
            return ResultArray.Bytes(message);
        }

        /// <summary>The sender is the player that your network says the message is from.</summary>
        public void ApplyEdits(uint sender, ReadOnlySpan<byte> message, EditReport report = null)
        {
            IntPtr raw = IntPtr.Zero;
            fixed (byte* start = message)
                Errors.Check(Native.knoll_world_apply_edits(this, sender, Memory.NotNull(start), (nuint)message.Length,
                    report == null ? null : &raw));
            report?.Take(raw);
        }
    }
}
