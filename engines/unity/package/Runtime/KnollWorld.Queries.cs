// Queries and edits in the scene's coordinates. They need no loaded chunk. A rectangle's size runs east, and north.
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Knoll
{
    public sealed partial class KnollWorld
    {
        private readonly List<WorldObject> foundObjects = new();

        /// <summary>
        /// All of the binding, such as saves, messages, cells and roads. Convert its places with ToWorld and ToScene.
        /// </summary>
        public World World => Open.World;
        public IReadOnlyList<string> RuleNames => Open.Rules;
        public IReadOnlyList<string> MaterialNames => Open.Materials;
        public IReadOnlyList<string> BiomeNames => Open.Biomes;
        /// <summary>A place on the ground to start from.</summary>
        public Vector3 Home => ToScene(Open.Geography.Home());

        public Double3 ToWorld(Vector3 point)
        {
            FollowTransform();
            return frame.ToWorld(point.ToKnoll());
        }

        public Vector3 ToScene(Double3 point)
        {
            FollowTransform();
            return frame.ToScene(point).ToUnity();
        }

        public Area ToWorld(Vector3 center, Vector2 size) => new(ToWorld(center), size.x, size.y);

        /// <summary>On a planet or an asteroid it is away from the centre.</summary>
        public Vector3 GetUp(Vector3 at) => Open.Geography.Up(ToWorld(at)).DirectionInScene();

        /// <summary>The project's gravity, turned to pull against GetUp.</summary>
        public Vector3 GetGravity(Vector3 at) => GetUp(at) * -Physics.gravity.magnitude;

        /// <summary>The ground above or below a point. In a volume it is the nearer, which may be a ceiling.</summary>
        public KnollGround GetGround(Vector3 at) => Open.GroundOf(World.GetGround(ToWorld(at)));

        /// <summary>The name of the biome above or below a point, or an empty text where there is none.</summary>
        public string GetBiome(Vector3 at)
        {
            int index = World.GetBiome(ToWorld(at)).Index;
            return index < 0 ? "" : Open.Biomes[index];
        }

        /// <summary>Where a ray first meets the ground. Objects and water do not stop it.</summary>
        public bool CastRay(Vector3 origin, Vector3 direction, float maxDistance, out KnollGround ground)
        {
            bool hits = World.CastRay(ToWorld(origin), direction.DirectionInWorld(), maxDistance, out _, out GroundPoint raw);
            ground = hits ? Open.GroundOf(raw) : default;
            return hits;
        }

        /// <summary>The current of the river above or below a point, in metres a second.</summary>
        public Vector3 GetFlow(Vector3 at) => World.GetFlow(ToWorld(at)).Velocity.DirectionInScene();

        /// <summary>Whether there are colliders at a point, and will be for a while.</summary>
        public bool HasCollidersAt(Vector3 at) => current?.Solids != null && current.Solids.Stream.Covers(ToWorld(at));

        /// <summary>The objects in a rectangle: those of one rule, or for null those of all.</summary>
        public List<KnollObject> GetObjects(Vector3 center, Vector2 size, string rule = null)
        {
            World.GetObjects(ToWorld(center, size), rule, foundObjects);
            return foundObjects.ConvertAll(raw => current.ObjectOf(raw));
        }

        /// <summary>The middle lines of the stretches of lane in and near a rectangle.</summary>
        public List<List<Vector3>> GetLanes(Vector3 center, Vector2 size)
        {
            var points = new List<LanePoint>();
            World.GetLanes(ToWorld(center, size), points);
            return LinesOf(points, point => (point.Stretch, point.Position));
        }

        /// <summary>
        /// The middle lines of the roads and streets that pass through a rectangle. World.GetRoads has their junctions too.
        /// </summary>
        public List<List<Vector3>> GetRoads(Vector3 center, Vector2 size)
        {
            var points = new List<RoadPoint>();
            World.GetRoads(ToWorld(center, size), points);
            return LinesOf(points, point => ((ulong)point.Road, point.Position));
        }

        /// <summary>The rivers and lakes in and near a rectangle.</summary>
        public List<KnollWater> GetWaters(Vector3 center, Vector2 size)
        {
            var points = new List<WaterPoint>();
            World.GetWaters(ToWorld(center, size), points);
            var waters = new List<KnollWater>();
            for (int i = 0; i < points.Count; i++)
            {
                if (i == 0 || points[i].Body != points[i - 1].Body) waters.Add(new KnollWater(points[i].IsLake));
                waters[waters.Count - 1].Points.Add(ToScene(points[i].Position));
                waters[waters.Count - 1].Widths.Add((float)points[i].Width);
            }
            return waters;
        }

        /// <summary>
        /// A picture from above, for a minimap, which is yours to destroy. A size of zero is all of a bounded world.
        /// </summary>
        public Texture2D DrawMap(Vector3 center, Vector2 size, int width, int height)
        {
            MapOptions options = MapOptions.Default();
            (options.Area, options.Width, options.Rows) = (ToWorld(center, size), width, height);
            byte[] rows = new byte[checked(4 * width * height)], flipped = new byte[rows.Length];
            World.DrawMap(options, rows);
            for (int row = 0; row < height; row++)
                Array.Copy(rows, 4 * width * row, flipped, 4 * width * (height - 1 - row), 4 * width);
            var map = new Texture2D(width, height, TextureFormat.RGBA32, false, false) { wrapMode = TextureWrapMode.Clamp };
            map.SetPixelData(flipped, 0);
            map.Apply(false, false);
            return map;
        }

        /// <summary>Digs a ball, or with `along` a capsule.</summary>
        public void Dig(Vector3 at, float radius, Vector3 along = default, EditReport report = null) =>
            Apply(BrushAction.Dig, at, radius, along, null, report);

        /// <summary>Without a material it is the world's first.</summary>
        public void Fill(Vector3 at, float radius, string material = null, Vector3 along = default, EditReport report = null) =>
            Apply(BrushAction.Fill, at, radius, along, material, report);

        public void Paint(Vector3 at, float radius, string material, Vector3 along = default) =>
            Apply(BrushAction.Paint, at, radius, along, material, null);

        /// <summary>Levels the ground to a ball's centre, or with `along` to a ramp.</summary>
        public void Flatten(Vector3 at, float radius, Vector3 along = default, EditReport report = null) =>
            Apply(BrushAction.Flatten, at, radius, along, null, report);

        /// <summary>Levels pads for more sites of a rule, as many as fit.</summary>
        public List<KnollObject> RequestSites(string rule, Vector3 center, Vector2 size, int count)
        {
            World.RequestSites(rule, ToWorld(center, size), count, foundObjects);
            wasSettled = false;
            return foundObjects.ConvertAll(raw => current.ObjectOf(raw));
        }

        /// <summary>Takes an object out of the world for good.</summary>
        public void RemoveObject(KnollObject item)
        {
            World.RemoveObject(item.Raw);
            wasSettled = false;
        }

        /// <summary>
        /// The column and the row of a tile map's cell, for World.ReadCells and World.ClearCell. Rows count south.
        /// </summary>
        public (long Column, long Row) GetCell(Vector3 at)
        {
            if (!World.TryGetCellsInfo(out CellsInfo cells)) throw new InvalidOperationException("This world has no cells.");
            Double3 point = ToWorld(at);
            return ((long)Math.Floor(point.X / cells.CellSize), (long)Math.Floor(point.Z / cells.CellSize));
        }

        private void Apply(BrushAction action, Vector3 at, float radius, Vector3 along, string material, EditReport report)
        {
            Brush brush = Brush.Default();
            (brush.Action, brush.Shape) = (action, along.sqrMagnitude > 0 ? BrushShape.Capsule : BrushShape.Sphere);
            (brush.Position, brush.End, brush.Radius) = (ToWorld(at), ToWorld(at) + along.DirectionInWorld(), radius);
            brush.Material = material == null ? 0 : Array.IndexOf(Open.Materials, material);
            if (brush.Material < 0)
                throw new ArgumentException(
                    $"The world has no material called '{material}'. It has: {string.Join(", ", Open.Materials)}.");
            World.Brush(brush, report);
            wasSettled = false;
        }

        private List<List<Vector3>> LinesOf<T>(List<T> points, Func<T, (ulong Line, Double3 Position)> read)
        {
            var lines = new List<List<Vector3>>();
            for (int i = 0; i < points.Count; i++)
            {
                if (i == 0 || read(points[i]).Line != read(points[i - 1]).Line) lines.Add(new List<Vector3>());
                lines[lines.Count - 1].Add(ToScene(read(points[i]).Position));
            }
            return lines;
        }
    }
}
