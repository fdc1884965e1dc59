using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

namespace Knoll.Tests
{
    internal static class BindingTests
    {
        private static readonly Area Around = new(default, 400, 400);

        public static void EveryStructIsLaidOutAsTheCCompilerLaysItOut()
        {
            string[] lines = File.ReadAllLines(Path.Combine(Runner.Work, "layout.txt"));
            Expect.That(lines.Length > 200, "a line for each field");
            foreach (string[] words in lines.Select(line => line.Split(' ')))
            {
                Type type = typeof(World).Assembly.GetType("Knoll." + words[0], true);
                long actual = words[1] == "-" ? Marshal.SizeOf(type) : (long)Marshal.OffsetOf(type, words[1]);
                Expect.Equal($"{words[0]} {words[1]} {actual}", string.Join(" ", words));
            }
        }

        public static void NoPublicNameIsOneOfUnitysOrDotNets()
        {
            string[] unitys =
                "Event EventType Grid Image Sampler Ray Plane Space Tree Random Cache View Job Handle Plugin".Split(' ');
            IEnumerable<Type> declared = typeof(UnityEngine.Object).Assembly.GetExportedTypes()
                .Concat(typeof(object).Assembly.GetExportedTypes()
                    .Where(type => type.Namespace is "System" or "System.Collections.Generic" or "System.IO"));
            IEnumerable<string> ours = typeof(World).Assembly.GetExportedTypes()
                .Concat(typeof(KnollWorld).Assembly.GetExportedTypes()).Select(type => type.Name);
            Expect.Equal(string.Join(" ", ours.Intersect(declared.Select(type => type.Name).Concat(unitys))), "");
        }

        public static void TheLibraryIsLinkedIntoTheGameOnIosAlone()
        {
            static string LibraryOf(Assembly core) =>
                core.GetType("Knoll.Native").GetMethods().Select(method => method.GetCustomAttribute<DllImportAttribute>()?.Value)
                .Where(name => name != null).Distinct().Single();
            Expect.Equal(LibraryOf(typeof(World).Assembly), "knoll");
            Expect.Equal(LibraryOf(Assembly.LoadFile(Path.Combine(Runner.Work, "ios/Knoll.Core.Ios.dll"))), "__Internal");
        }

        public static void NativeCodeCallsOnlyStaticMethodsThatIl2CppKnows()
        {
            Type callbacks = typeof(World).Assembly.GetType("Knoll.Callbacks");
            Delegate[] kept = callbacks.GetFields(BindingFlags.NonPublic | BindingFlags.Static)
                .Select(field => field.GetValue(null)).OfType<Delegate>().ToArray();
            Expect.Equal(kept.Length, 2);
            Expect.That(kept.All(own => own.Method.IsStatic && own.Method.GetCustomAttributes()
                .Any(mark => mark.GetType().Name == "MonoPInvokeCallbackAttribute")), "marked methods");
        }

        public static void EachKindGivesTheHashOfTheCommandLine()
        {
            foreach (string kind in Worlds.Kinds)
            {
                using World world = Worlds.Create(kind);
                Expect.Equal(world.Info.Kind.ToString(), kind);
                Expect.Equal(world.Hash().ToString("x16", CultureInfo.InvariantCulture),
                    File.ReadAllText(Path.Combine(Runner.Work, kind + ".hash")).Trim());
            }
        }

        public static void ThePackagesShaderFunctionsAreTheLibrarys() => Expect.Equal(
            File.ReadAllText(Path.Combine(Runner.Package, "Runtime/Shaders/Knoll.hlsl")),
                Look.ShaderText(ShaderTextKind.HlslPrelude) + Look.ShaderText(ShaderTextKind.Glsl));

        public static void ARecipeIsEditedPackedAndIncludesOthers()
        {
            Expect.That(Recipe.Presets().Any(preset => preset.Name == "desert" && preset.Summary.Length > 10), "the presets");
            Expect.That(File.ReadAllText(Path.Combine(Runner.Package, "package.json"))
                .Contains($"\"version\": \"{Recipe.LibraryVersion}\""), "the library's version");
            using Recipe recipe =
                Recipe.Parse(
                "format = 2\nkind = 'endless'\ninclude = ['more.toml']\n# Größe 地形\n[[height]]\ntype = 'constant'\nvalue = 3\n");
            Expect.Equal(recipe.MissingInclude(), "more.toml");
            recipe.AddInclude("more.toml", Encoding.UTF8.GetBytes("format = 2\n[[materials]]\nname = 'Grün'\n"));
            Expect.Equal(recipe.MissingInclude(), null);
            recipe.Insert("height", 1, "constant");
            recipe.Set("height.1.value", 4.5).Set("seed", "é").Rename("height.1", "lift");
            recipe.Move("height", 1, 0);
            Expect.That(recipe.Text.Contains("# Größe 地形"), "the comment");
            RecipeParameter lift = recipe.Parameters()
                .Single(own => own.Owner == "lift" && own.Path.EndsWith(".value", StringComparison.Ordinal));
            Expect.That(lift.IsWritten && lift.Numbers.X == 4.5 && lift.Type == ParameterType.Number, "the value as a parameter");
            using Recipe packed = Recipe.Load(recipe.Pack());
            using World world = World.Create(packed);
            Expect.Equal((world.GetGround(default).Altitude, world.MaterialName(0)), (7.5, "Grün"));
            recipe.Remove("height.lift");
            packed.Text = recipe.Text;
            using World lower = World.Create(packed);
            Expect.Equal(lower.GetGround(default).Altitude, 3);
            Expect.That(lower.Fingerprint != world.Fingerprint, "another fingerprint");
        }

        public static void BadInputIsAnExceptionThatNamesTheCause()
        {
            using Recipe recipe = Recipe.Parse("kind = 'endless'\n[[height]]\ntype = 'nois'\n", "mine.toml");
            KnollException error = Expect.Throws<KnollException>(() => World.Create(recipe), "nois");
            Diagnostic fault = error.Diagnostics.Single(own => own.Message.Contains("nois"));
            Expect.Equal((error.Status, fault.File, fault.Line), (Status.ErrorData, "mine.toml", 3));
            Expect.Throws<KnollException>(() => Recipe.Preset("dessert"), "desert");
            Expect.Throws<KnollException>(() => Recipe.Preset(null));
            Expect.Throws<ArgumentException>(() => recipe.Set("seed", "a\0b"), "zero");
            World world = Worlds.Create("endless");
            Expect.Throws<KnollException>(() => world.GetRule(-1));
            Expect.Throws<KnollException>(() => world.LoadEdits(default));
            Expect.Throws<KnollException>(() =>
                world.GetHeightGrid(new SampleGrid { Step = new Double3(1, 1, 1), Count = new Long3(9, 1, 9) }, new float[80]));
            Expect.Throws<ArgumentException>(() => world.GetGround(new Double3[2], new GroundPoint[1]), "needs 2");
            Expect.Throws<ArgumentException>(() => world.ReadCells(0, 0, 4, 4, new CellValue[15]), "needs 16");
            world.GetGround(default, default);
            world.Dispose();
            Expect.Throws<ObjectDisposedException>(() => world.GetGround(default));
        }

        public static void QueriesAgreeWithEachOther()
        {
            using World world = Worlds.Create("endless");
            Double3[] point = { new(16, 0, -24) };
            GroundPoint ground = world.GetGround(point[0]);
            Expect.That(world.CastRay(point[0] + new Double3(0, 500, 0), new Double3(0, -1, 0), 1000, out double distance, out _),
                "a hit");
            Expect.Near(500 - distance, ground.Altitude, 1e-3);
            Expect.Near(Enumerable.Range(0, Constants.MaxMaterials).Sum(material => ground.Weight(material)), 1, 0.01);
            var grid = new SampleGrid { Origin = point[0], Step = new Double3(2, 2, 2), Count = new Long3(1, 1, 1) };
            float[] heights = new float[1], field = new float[1], gridded = new float[1];
            world.GetHeightGrid(grid, heights);
            world.Sample("height", point, field);
            world.Sample("height", grid, gridded);
            Expect.Near(heights[0], ground.Altitude, 1e-4);
            Expect.Equal(field[0], gridded[0]);
            var lanes = new List<LanePoint>();
            world.GetLanes(Around, lanes);
            Expect.Near(lanes[1].Position.Y, world.GetGround(lanes[1].Position).Altitude, 0.5);
            Expect.That(world.Prepare(point[0], 0) && world.GetShortfalls(Around).All(own => own.IsWarning),
                "nothing to prepare");
            Span<double> sun = stackalloc double[1];
            Expect.That(world.TryGetSetting("look.sun_elevation", sun) && sun[0] == 30, "the recipe's sun");
            Expect.Equal(world.GetRule(world.FindRule("turret")).Footprint.X, 8);
            GroundMaterial material = world.GetMaterial(0);
            Expect.Equal(material.Color.Pixels.Length, material.Color.Width * material.Color.Rows * material.Color.Channels);
            using Chunk chunk = world.CreateCollisionChunk(point[0]);
            Expect.That(chunk.View.GetMesh(MeshKind.Ground).Altitudes.Length > 0 && !chunk.View.TryGetCells(out _),
                "altitudes, and no cells");
        }

        public static void ARegionHasItsRoadAndItsRiver()
        {
            using World world = Worlds.Create("region");
            var roads = new List<RoadPoint>();
            world.GetRoads(new Area(new Double3(96, 0, 64), 200, 200), roads);
            Expect.That(roads.Count > 1 && roads.All(point => point.Name == "Königsweg" && point.Width == 5), "the road");
            List<WaterPoint> all = new(), near = new();
            world.GetWaters(all);
            world.GetWaters(new Area(all[0].Position, 10, 10), near);
            Expect.Equal(near.Count, all.Count);
            var flows = new Flow[1];
            world.GetFlow(new[] { all[all.Count / 3].Position }, flows);
            Expect.That(flows[0].Depth > 0 && flows[0].Velocity.Z > 0, "a current to the south");
            Expect.Equal(world.GetFlow(all[all.Count / 3].Position).Depth, flows[0].Depth);
        }

        public static void ARouteRunsBetweenTheNearestTowns()
        {
            using Recipe recipe = Recipe.Parse("format = 2\nkind = 'endless'\nheight = [{ type = 'constant' }]\n" +
                "towns = [{ name = 'Dorf', every = 600, radius = 70 }]\nhighways = { width = 4 }");
            using World world = World.Create(recipe);
            (List<Settlement> towns, List<RoadPoint> route) = (new(), new());
            world.GetSettlements(default, 2, 2000, towns);
            Expect.That(towns.Count == 2 && towns.All(town => town.Name == "Dorf" && town.Buildings > 0), "two towns");
            world.GetRoute(towns[0].Position, towns[1].Position, route);
            Expect.Near((route[0].Position - towns[0].Position).Length, 0, towns[0].Radius);
            Expect.Near((route.Last().Position - towns[1].Position).Length, 0, towns[1].Radius);
        }

        public static void ACellIsReadAndCleared()
        {
            using World world = Worlds.Create("tiles");
            Expect.That(world.TryGetCellsInfo(out CellsInfo info), "cells");
            (CellValue[] values, byte[] resources) = (new CellValue[info.Width * info.Rows], new byte[info.Width * info.Rows]);
            world.ReadCells(0, 0, info.Width, info.Rows, values, resources);
            int cell = Array.IndexOf(values, CellValue.Breakable);
            Expect.That(world.ClearCell(cell % info.Width, cell / info.Width, out int resource) && resource == resources[cell],
                "it opens");
            Expect.That(!world.ClearCell(cell % info.Width, cell / info.Width, out _), "it is open");
            Expect.Throws<KnollException>(() => world.ResourceName(info.ResourceCount + 1));
            using Chunk chunk = world.CreateChunk(new Double3(1, 0, 1));
            Expect.That(chunk.View.TryGetCells(out ChunkCells cells) && cells.Values[0] == values[0], "the chunk's own");
            Expect.Equal(world.CreateChunk(new Double3(-500, 0, 0)), null);
        }

        public static void AnEditOfEachKindReachesAnotherPlayerAndASave()
        {
            foreach (string kind in Worlds.Kinds)
            {
                using World server = Worlds.Create(kind), player = Worlds.Create(kind), loaded = Worlds.Create(kind);
                player.SetPlayer(uint.MaxValue);
                Brush brush = Brush.Default();
                (brush.Position, brush.Radius) = (new Geography(player).Home(), 4);
                EditReport own = new(), received = new();
                player.Brush(brush, own);
                ulong point = 0;
                server.ApplyEdits(uint.MaxValue, player.EditsSince(ref point), received);
                Expect.Equal(player.EditsSince(ref point), null);
                Expect.That(own.Removed.Sum() > 20 && own.Removed.Sum() == received.Removed.Sum(), $"a crater in the {kind}");
                Expect.Equal((player.EditsInfo.Pending, server.EditsInfo.Ordered), (1UL, 1UL));
                loaded.LoadEdits(server.SaveEdits());
                Expect.Equal(loaded.GetGround(brush.Position).Position, player.GetGround(brush.Position).Position);
            }
        }

        public static void CallbacksCancelThrowAndTakeJobs()
        {
            using World world = Worlds.Create("region");
            MapOptions options = MapOptions.Default();
            (options.Width, options.Rows, options.Threads) = (200, 200, 2);
            byte[] pixels = new byte[4 * 200 * 200];
            Expect.Throws<OperationCanceledException>(() => world.DrawMap(options, pixels, (_, _) => false));
            Expect.Throws<FormatException>(() => world.DrawMap(options, pixels, (_, _) => throw new FormatException("mine")),
                "mine");
            using Recipe island = Recipe.Preset("island");
            Expect.Throws<OperationCanceledException>(() => World.Create(island, progress: (stage, _) => stage.Length == 0));

            var jobs = new ConcurrentQueue<KnollJob>();
            var streamer = new Streamer(world, submit: jobs.Enqueue);
            Viewer[] viewers = { Viewer.Default() };
            for (int frame = 0; frame < 1000 && streamer.Stats.Shown == 0; frame++)
            {
                GC.Collect(0);
                streamer.Update(viewers, 1);
                while (streamer.Next(out _, out _)) { }
                if (jobs.TryDequeue(out KnollJob job)) job.Run();
            }
            Expect.That(streamer.Stats.Shown > 0, "chunks from our own jobs");
            streamer.Dispose();
            while (jobs.TryDequeue(out KnollJob late)) late.Run();
        }

        public static void AnEventsChunkIsRefusedAfterTheNextUnlessItIsShared()
        {
            using World world = Worlds.Create("endless");
            StreamerOptions options = StreamerOptions.Default();
            options.Threads = 0;
            using var streamer = new Streamer(world, options);
            ChunkView chunk = default;
            for (int frame = 0; frame < 100 && !chunk.IsValid; frame++)
            {
                streamer.Update(new[] { Viewer.Default() }, 0.01);
                streamer.Next(out _, out chunk);
            }
            using Chunk kept = chunk.Share();
            streamer.Next(out _, out _);
            Expect.Throws<ObjectDisposedException>(() => chunk.GetMesh(MeshKind.Ground), "Share");
            Expect.Equal(streamer.ReplaceWorld(world), 1);
            streamer.Dispose();
            Expect.Equal(kept.View.GetMesh(MeshKind.Ground).Indices.Length, 6 * 64 * 64);
        }

        public static void ARemoteStreamerGetsItsChunksFromAWorker()
        {
            using World world = Worlds.Create("endless"), worker = Worlds.Create("endless");
            StreamerOptions options = StreamerOptions.Default();
            options.IsRemote = true;
            using var streamer = new Streamer(world, options);
            streamer.Update(new[] { Viewer.Default() }, 1);
            while (streamer.Next(out _, out _)) { }
            byte[] answer = worker.RunTask(streamer.TakeTask(7, out _), out Chunk chunk);
            using (chunk)
                Expect.That(streamer.FinishTask(answer) && chunk.View.GetMesh(MeshKind.Ground).VertexCount > 0,
                    "a chunk that is wanted");
        }

        public static void QueriesAndEditsMakeNoGarbage()
        {
            using World world = Worlds.Create("endless");
            using var look = new Look(world, 4);
            (List<WorldObject> objects, List<LanePoint> lanes, EditReport report) = (new(), new(), new());
            Brush brush = Brush.Default();
            brush.Position = world.GetGround(new Double3(900, 0, 900)).Position;
            Expect.NoGarbage(() =>
            {
                for (int i = 0; i < 20; i++)
                {
                    world.CastRay(world.GetGround(default).Position + new Double3(0, 9, 0), new Double3(0, -1, 0), 20, out _,
                        out _);
                    world.GetObjects(new Area(default, 50, 50), "tree", objects);
                    world.GetLanes(Around, lanes);
                    world.Brush(brush, report);
                    look.GetValues(LookView.Default(), out _);
                }
            });
            Expect.That(objects.Count > 0, "trees");
            Expect.Throws<InvalidOperationException>(() => Expect.NoGarbage(() => world.SaveEdits()));
        }
    }
}
