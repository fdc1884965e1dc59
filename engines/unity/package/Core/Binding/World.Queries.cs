// Queries need no chunk, and agree with the finest mesh. Those that take a list replace what it holds.
using System;
using System.Collections.Generic;

namespace Knoll
{
    /// <summary>A point on the middle line of a road's surface.</summary>
    public readonly struct RoadPoint
    {
        internal RoadPoint(in RawRoadPoint raw, string name) =>
            (Position, Width, Name, Road, Junction) = (raw.Position, raw.Width, name, raw.Road, raw.Junction);

        public Double3 Position { get; }
        public double Width { get; }
        /// <summary>The road's, or for a street its town's.</summary>
        public string Name { get; }
        /// <summary>The points of one road are in order.</summary>
        public int Road { get; }
        /// <summary>Points with the same number above 0 are where roads meet.</summary>
        public uint Junction { get; }
    }

    /// <summary>One town of a world.</summary>
    public readonly struct Settlement
    {
        internal Settlement(in RawSettlement raw) =>
            (Id, Position, Radius, Name, Buildings) = (raw.Id, raw.Position, raw.Radius, raw.Name.ToString(), raw.Buildings);

        /// <summary>The same in every run, and wherever it is asked for from.</summary>
        public ulong Id { get; }
        /// <summary>On its streets, near its middle.</summary>
        public Double3 Position { get; }
        public double Radius { get; }
        /// <summary>That of its town in the recipe.</summary>
        public string Name { get; }
        public int Buildings { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>The ground above or below a point.</summary>
        public GroundPoint GetGround(Double3 point)
        {
            GroundPoint ground;
            Errors.Check(Native.knoll_world_ground(this, &point.X, 1, &ground));
            return ground;
        }

        public void GetGround(ReadOnlySpan<Double3> points, Span<GroundPoint> ground)
        {
            Memory.CheckRoom(ground.Length, points.Length, nameof(ground));
            fixed (Double3* from = points)
            fixed (GroundPoint* to = ground)
                Errors.Check(Native.knoll_world_ground(this, (double*)Memory.NotNull(from), (nuint)points.Length,
                    Memory.NotNull(to)));
        }

        /// <summary>The biome above or below a point. Edits do not move it.</summary>
        public Biome GetBiome(Double3 point)
        {
            Biome biome;
            Errors.Check(Native.knoll_world_biome(this, &point.X, 1, &biome));
            return biome;
        }

        public void GetBiome(ReadOnlySpan<Double3> points, Span<Biome> biomes)
        {
            Memory.CheckRoom(biomes.Length, points.Length, nameof(biomes));
            fixed (Double3* from = points)
            fixed (Biome* to = biomes)
                Errors.Check(Native.knoll_world_biome(this, (double*)Memory.NotNull(from), (nuint)points.Length,
                    Memory.NotNull(to)));
        }

        public string BiomeName(int index)
        {
            byte* name;
            Errors.Check(Native.knoll_world_biome_name(this, index, &name));
            return Copy(name);
        }

        /// <summary>Where a ray first meets the ground. Objects and water do not stop it.</summary>
        public bool CastRay(Double3 origin, Double3 direction, double maxDistance, out double distance, out GroundPoint ground)
        {
            (distance, ground) = (0, default);
            fixed (double* ownDistance = &distance)
            fixed (GroundPoint* ownGround = &ground)
                return Errors.Check(Native.knoll_world_cast_ray(this, &origin.X, &direction.X, maxDistance, ownDistance,
                    ownGround));
        }

        /// <summary>Those of the rule with this name, or for null those of all rules.</summary>
        public void GetObjects(Area area, string rule, List<WorldObject> objects)
        {
            using var own = new Utf8Argument(rule);
            IntPtr array;
            Errors.Check(Native.knoll_world_objects(this, &area, own, &array));
            ResultArray.Fill(array, objects);
        }

        public void GetLanes(Area area, List<LanePoint> points)
        {
            IntPtr array;
            Errors.Check(Native.knoll_world_lanes(this, &area, &array));
            ResultArray.Fill(array, points);
        }

        /// <summary>
        /// The roads, streets and highways that pass through an area, each of them whole. It makes a string for each.
        /// </summary>
        public void GetRoads(Area area, List<RoadPoint> points)
        {
            IntPtr array;
            Errors.Check(Native.knoll_world_roads(this, &area, &array));
            FillRoadPoints(array, points);
        }

        /// <summary>
        /// At most so many towns, the nearest first. It plans those that are new, so call it off the game's thread.
        /// </summary>
        public void GetSettlements(Double3 point, int count, double maxDistance, List<Settlement> settlements)
        {
            IntPtr array;
            Errors.Check(Native.knoll_world_settlements(this, &point.X, count, maxDistance, &array));
            using var raw = new ResultArray(array);
            settlements.Clear();
            foreach (ref readonly RawSettlement own in raw.Items<RawSettlement>()) settlements.Add(new Settlement(own));
        }

        /// <summary>
        /// The way by road between the towns nearest to two points, or nothing. Planning new highways can take seconds.
        /// </summary>
        public void GetRoute(Double3 from, Double3 to, List<RoadPoint> points)
        {
            IntPtr array;
            Errors.Check(Native.knoll_world_route(this, &from.X, &to.X, &array));
            FillRoadPoints(array, points);
        }

        /// <summary>The lines of all rivers and lakes of a bounded map.</summary>
        public void GetWaters(List<WaterPoint> points)
        {
            IntPtr array;
            Errors.Check(Native.knoll_world_waters(this, &array));
            ResultArray.Fill(array, points);
        }

        /// <summary>The lines of the rivers and lakes in and near an area, in any world.</summary>
        public void GetWaters(Area area, List<WaterPoint> points)
        {
            IntPtr array;
            Errors.Check(Native.knoll_world_waters_in(this, &area, &array));
            ResultArray.Fill(array, points);
        }

        public Flow GetFlow(Double3 point)
        {
            Flow flow;
            Errors.Check(Native.knoll_world_flow(this, &point.X, 1, &flow));
            return flow;
        }

        public void GetFlow(ReadOnlySpan<Double3> points, Span<Flow> flows)
        {
            Memory.CheckRoom(flows.Length, points.Length, nameof(flows));
            fixed (Double3* from = points)
            fixed (Flow* to = flows)
                Errors.Check(Native.knoll_world_flow(this, (double*)Memory.NotNull(from), (nuint)points.Length,
                    Memory.NotNull(to)));
        }

        /// <summary>
        /// Makes at most so many of the eroded tiles that queries near a point need. It is true once none is missing.
        /// </summary>
        public bool Prepare(Double3 point, int steps) => Errors.Check(Native.knoll_world_prepare(this, &point.X, steps));

        /// <summary>Each stretch of lane and each count of sites that did not fit in and near an area, with the reason.</summary>
        public IReadOnlyList<Diagnostic> GetShortfalls(Area area)
        {
            nuint count;
            Errors.Check(Native.knoll_world_shortfalls(this, &area, &count));
            return Diagnostic.Latest();
        }

        /// <summary>"height", a volume's "density", or any named field, without world_scale, pads or edits.</summary>
        public void Sample(string field, ReadOnlySpan<Double3> points, Span<float> values)
        {
            Memory.CheckRoom(values.Length, points.Length, nameof(values));
            using var own = new Utf8Argument(field);
            fixed (Double3* from = points)
            fixed (float* to = values)
                Errors.Check(Native.knoll_world_sample(this, own, (double*)Memory.NotNull(from), (nuint)points.Length,
                    Memory.NotNull(to)));
        }

        /// <summary>The span has one value for each point of the grid.</summary>
        public void Sample(string field, SampleGrid grid, Span<float> values)
        {
            using var own = new Utf8Argument(field);
            fixed (float* to = values)
                Errors.Check(Native.knoll_world_sample_grid(this, own, &grid, (nuint)values.Length, Memory.NotNull(to)));
        }

        /// <summary>The altitudes of a flat world's finest mesh, with all its edits, for a height-field collider.</summary>
        public void GetHeightGrid(SampleGrid grid, Span<float> values)
        {
            fixed (float* to = values)
                Errors.Check(Native.knoll_world_height_grid(this, &grid, (nuint)values.Length, Memory.NotNull(to)));
        }

        /// <summary>
        /// Draws the world from above, in four bytes of sRGB and alpha for each pixel, with north in the first row.
        /// </summary>
        public void DrawMap(MapOptions options, Span<byte> pixels, ProgressCallback progress = null,
            Action<KnollJob> submit = null)
        {
            using var callbacks = new Callbacks(submit, progress);
            options.submitPointer = callbacks.Submit;
            options.progressPointer = callbacks.Progress;
            options.userPointer = callbacks.User;
            Status status;
            fixed (byte* to = pixels)
                status = Native.knoll_world_draw_map(this, &options, Memory.NotNull(to), (nuint)pixels.Length);
            callbacks.Rethrow();
            Errors.Check(status);
        }

        /// <summary>It is false unless the world is a tile map.</summary>
        public bool TryGetCellsInfo(out CellsInfo info)
        {
            info = default;
            fixed (CellsInfo* own = &info)
                return Errors.Check(Native.knoll_world_get_cells_info(this, own, (nuint)sizeof(CellsInfo)));
        }

        /// <summary>Resources are numbered from 1.</summary>
        public string ResourceName(int number)
        {
            byte* name;
            Errors.Check(Native.knoll_world_resource_name(this, number, &name));
            return Copy(name);
        }

        /// <summary>Fills the spans row by row. That for the resources may be empty.</summary>
        public void ReadCells(long column, long row, int width, int rows, Span<CellValue> values, Span<byte> resources = default)
        {
            if (width < 0 || rows < 0) throw new ArgumentOutOfRangeException(width < 0 ? nameof(width) : nameof(rows));
            Memory.CheckRoom(values.Length, (long)width * rows, nameof(values));
            if (!resources.IsEmpty) Memory.CheckRoom(resources.Length, (long)width * rows, nameof(resources));
            fixed (CellValue* ownValues = values)
            fixed (byte* ownResources = resources)
                Errors.Check(Native.knoll_world_read_cells(this, column, row, width, rows, (byte*)Memory.NotNull(ownValues),
                    ownResources));
        }

        private static void FillRoadPoints(IntPtr array, List<RoadPoint> points)
        {
            using var raw = new ResultArray(array);
            points.Clear();
            RoadPoint last = default;
            foreach (ref readonly RawRoadPoint point in raw.Items<RawRoadPoint>())
            {
                last = new RoadPoint(point, points.Count > 0 && last.Road == point.Road ? last.Name : point.Name.ToString());
                points.Add(last);
            }
        }
    }
}
