using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Knoll.Editing;
using Knoll.Samples;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Knoll.Tests
{
    /// <summary>The component, played in the stand-in for Unity.</summary>
    internal static class WorldTests
    {
        public static void EachKindIsDrawnAndCollidesWhereItsQueriesSay()
        {
            foreach (string kind in Worlds.Kinds)
            {
                Player.Reset();
                KnollWorld world = Add(kind);
                world.transform.position = new Vector3(30, -20, 50);
                Vector3 home = world.Home, up = world.GetUp(home);
                Camera.main.transform.position = home + up * 3;
                Player.Step();
                Expect.Near(DistanceToCollider(world, home + up * 0.5f, -up), 0.5, 0.1);
                Player.StepUntil(() => world.IsSettled);
                ExpectGroundFacesOut(world, home);
                ExpectObjectsDrawn(world, home);
                Expect.Equal(string.Join("\n", Debug.Logged), "");
                Object.Destroy(world.gameObject);
                Expect.Equal(Object.Living.Count(own => own is Mesh or Texture or Material or Collider or Light), 0);
            }
        }

        public static void NorthIsPlusZAndTheSunIsTheRecipes()
        {
            KnollWorld world = Add("region");
            Light sun = RenderSettings.sun = new GameObject("Sun").AddComponent<Light>();
            sun.intensity = 7;
            // The land falls to the south, and its river with it.
            Expect.That(world.GetGround(new Vector3(60, 0, -10))
                .Altitude > world.GetGround(new Vector3(60, 0, -120)).Altitude + 10, "higher land in the north");
            KnollWater water = world.GetWaters(new Vector3(96, 0, -64), new Vector2(200, 200)).Single();
            List<Vector3> river = water.Points;
            Expect.That(!water.IsLake && water.Widths.Count == river.Count, "a river, with a width at each point");
            Expect.Near(water.Widths[river.Count / 2], 8, 1);
            Expect.That(river[0].z > river.Last().z && world.GetFlow(river[river.Count / 3]).z < 0, "a river that runs south");
            Expect.Near(world.GetRoads(new Vector3(96, 0, -64), new Vector2(200, 200)).Single()[0].z, -30, 3);
            var pixels = (byte[])world.DrawMap(default, default, 8, 8).Pixels;
            Expect.That(pixels[4 * 3 + 2] > pixels[4 * 3] && pixels[4 * 59 + 2] < pixels[4 * 59 + 1],
                "blue sea in the bottom row, and green land in the top");
            Player.Step();
            using var look = new Look(world.World, 4);
            look.GetValues(LookView.Default(), out LookValues values);
            Expect.Near(Vector3.Dot(sun.transform.forward,
                new Vector3((float)values.Sun.X, (float)values.Sun.Y, -(float)values.Sun.Z)), -1, 1e-4);
            Expect.Equal(RenderSettings.skybox.shader.name, "Sky");
            world.gameObject.SetActive(false);
            Expect.That(sun.intensity == 7 && RenderSettings.skybox is null, "the scene's own light again");
        }

        public static void ABiomeIsFoundInTheScenesAxes()
        {
            KnollWorld world = Add("endless");
            world.settings.Add(new RecipeSetting { path = "biomes", value = "[{ name = 'heath' }, { name = 'bog' }]" });
            world.settings.Add(new RecipeSetting { path = "zones.bog", value = "[{ points = [[0, 800]], radius = 100 }]" });
            Expect.Equal((world.GetBiome(new Vector3(0, 0, -800)), world.GetBiome(new Vector3(0, 0, 800))), ("bog", "heath"));
            var biomes = new Biome[1];
            world.World.GetBiome(new[] { new Double3(0, 0, 800) }, biomes);
            Expect.Equal((biomes[0].Name.ToString(), biomes[0].Weight, world.BiomeNames[1]), ("bog", 1f, "bog"));
        }

        public static void ASettledFrameMakesNoGarbage()
        {
            KnollWorld world = Add("endless");
            world.rules.Add(new RuleOverride { rule = "turret" });
            Player.StepUntil(() => world.IsSettled);
            Expect.NoGarbage(() =>
            {
                for (int i = 0; i < 5; i++) Player.Step();
                world.CastRay(world.GetGround(default).Position + Vector3.up, -Vector3.up, 9, out _);
            });
        }

        public static void PrefabsEnterOnceFollowTheOriginAndExit()
        {
            KnollWorld world = Add("endless");
            var prefab = new GameObject("Turret");
            prefab.AddComponent<Rigidbody>();
            world.rules.Add(new RuleOverride { rule = "turret", prefab = prefab });
            world.objectDistance = 150;
            var inRange = new Dictionary<ulong, KnollObject>();
            world.ObjectEntered += item => inRange.Add(item.Id, item);
            world.ObjectExited += item => Expect.That(inRange.Remove(item.Id) && item.GameObject != null, "one that has entered");
            Player.StepUntil(() => world.IsSettled);
            Player.Step();
            Expect.Equal(inRange.Count,
                world.GetObjects(default, new Vector2(400, 400), "turret").Count(item => item.Position.magnitude < 150));
            Expect.That(inRange.Values.All(item => item.GameObject.GetComponent<Rigidbody>().isKinematic != world.HasCollidersAt(
                item.Position)), "bodies held without ground");
            KnollObject far = inRange.Values.First(item => !world.HasCollidersAt(item.Position));

            var offset = new Vector3(1000, 0, 2000);
            Vector3 before = far.Position;
            world.ShiftOrigin(offset);
            Expect.Near(Vector3.Distance(far.Position, before - offset) + Vector3.Distance(far.GameObject.transform.position,
                far.Position), 0, 1e-3);
            Expect.Near(DistanceToCollider(world, world.GetGround(new Vector3(0.3f, 0, 0.2f) - offset).Position + Vector3.up,
                -Vector3.up), 1, 0.01);
            Camera.main.transform.position = far.Position;
            Player.Step();
            Expect.That(!far.GameObject.GetComponent<Rigidbody>().isKinematic, "a body that is let go");

            world.RemoveObject(far);
            List<KnollObject> requested = world.RequestSites("turret", far.Position, new Vector2(120, 120), 1);
            Player.StepUntil(() => world.IsSettled);
            Expect.That(far.IsGone && far.GameObject == null && inRange.ContainsKey(requested.Single().Id),
                "one gone, and one new");
            world.gameObject.SetActive(false);
            Expect.Equal(inRange.Count, 0);
        }

        public static void AHandlerMayDestroyTheWorld()
        {
            KnollWorld world = Add("endless");
            world.rules.Add(new RuleOverride { rule = "tree" });
            int entered = 0;
            world.ObjectEntered += _ =>
            {
                entered++;
                Object.Destroy(world.gameObject);
            };
            Player.StepUntil(() => world == null);
            Expect.Equal(entered, 1);
        }

        public static void ACraterCollidesAndOutlivesAReloadThatShowsNoBlankFrame()
        {
            KnollWorld world = Add("endless");
            Vector3 home = world.GetGround(new Vector3(0.3f, 0, 0.2f)).Position;
            world.Dig(home, 4);
            Expect.Throws<ArgumentException>(() => world.Paint(home, 2, "lava"), "grass");
            world.Paint(home, 3, "rock");
            Player.StepUntil(() => world.IsSettled);
            Expect.Near(DistanceToCollider(world, home, -Vector3.up), 4, 0.5);
            int openings = 0;
            world.Opened += () => openings++;
            world.settings.Add(new RecipeSetting { path = "look.sun_elevation", value = "70" });
            world.ReloadInBackground();
            Player.StepUntil(() => world.IsSettled, () => Expect.That(Graphics.Drawn.Count > 0, "something drawn"));
            Expect.Equal((openings, world.GetGround(home).Material), (1, "rock"));

            world.settings.Add(new RecipeSetting { path = "look.sun_elevatoin", value = "1" });
            world.Reload();
            Expect.That(openings == 1 && world.Faults[0].Contains("sun_elevation") && world.GetGround(home).Material == "rock",
                "the old world, and the cause");
            world.settings.Clear();
            world.seed = "another";
            world.Reload();
            Expect.That(world.Faults[0].Contains("do not fit") && world.World.EditsInfo.Ordered == 0,
                "no edits in another world");
            world.seed = "";
            world.gameObject.SetActive(false);
            world.gameObject.SetActive(true);
            Expect.Equal(world.World.EditsInfo.Ordered, 2UL);
        }

        public static void AWrongRulePresetOrPipelineIsNamed()
        {
            GraphicsSettings.currentRenderPipeline = new HDRenderPipelineAsset();
            KnollWorld world = Add("endless");
            var mesh = new Mesh { subMeshCount = 1 };
            world.rules.Add(new RuleOverride { rule = "turet" });
            world.rules.Add(new RuleOverride { rule = "tree", mesh = mesh, material = new Material(new Shader()) });
            Player.StepUntil(() => world.IsSettled);
            Expect.That(world.Faults[0].Contains("turret") && world.Faults[1].Contains("Instancing") &&
                world.Faults[2].Contains("Universal"), "three faults");
            Expect.That(Graphics.Drawn.Count(draw => draw.Mesh == mesh) > 10, "the user's mesh for each tree");
            KnollWorld other = new GameObject().AddComponent<KnollWorld>();
            other.preset = "dessert";
            Expect.Throws<InvalidOperationException>(() => other.GetGround(default), "desert");
        }

        public static void AServerThatOpensInTheBackgroundWhilePausedCollidesAndDrawsNothing()
        {
            (SystemInfo.graphicsDeviceType, Time.timeScale) = (GraphicsDeviceType.Null, 0);
            KnollWorld world = Add("tiles");
            Object.Destroy(Camera.main.gameObject);
            world.openInBackground = true;
            world.viewers.Add(new GameObject("Player").transform);
            world.viewers[0].position = new Vector3(20, 0, -20);
            Expect.Throws<InvalidOperationException>(() => world.GetGround(default), "Opened");
            Player.StepUntil(() => world.IsSettled);
            Expect.That(world.HasCollidersAt(new Vector3(25, 0, -20)) && !Object.Living.Any(own => own is Texture),
                "colliders, and no textures");
            Expect.That(world.GetCell(new Vector3(0.1f, 0, 0.1f)) == (0, -1), "rows that count south");
        }

        public static void TheEditorKeepsItsViewStreamingAndLeavesTheSceneAlone()
        {
            Application.isPlaying = false;
            KnollWorld world = Add("endless");
            Camera.main.cameraType = CameraType.SceneView;
            typeof(RecipeImporter).Assembly.GetType("Knoll.Editing.KnollWorldEditor")
                .GetMethod("KeepStreaming", BindingFlags.NonPublic | BindingFlags.Static).Invoke(null, null);
            static bool IsIdle()
            {
                EditorApplication.IsLoopQueued = false;
                EditorApplication.update();
                return !EditorApplication.IsLoopQueued;
            }
            Player.StepUntil(IsIdle);
            Expect.That(world.IsSettled && Graphics.Drawn.Count > 0 && world.transform.childCount == 0 &&
                RenderSettings.skybox is null, "only a picture");
            Camera.main.transform.position = new Vector3(500, 0, 0);
            Expect.That(!IsIdle(), "an update after the view has moved");
            Player.StepUntil(IsIdle);
        }

        public static void APrefabThatIsEditedDuringPlayGetsNoChildrenAndOnlyItsOwnViewShowsIt()
        {
            KnollWorld world = Add("endless");
            world.gameObject.scene = new Scene { Number = 2 };
            world.rules.Add(new RuleOverride { rule = "turret", prefab = new GameObject("Turret") });
            Player.StepUntil(() => world.IsSettled);
            Expect.Equal((world.transform.childCount, Graphics.Drawn.Count), (0, 0));
            Camera view = new GameObject().AddComponent<Camera>();
            (view.cameraType, view.scene) = (CameraType.SceneView, new Scene { Number = 3 });
            Player.Step();
            Expect.Equal(Graphics.Drawn.Count, 0);
            view.scene = world.gameObject.scene;
            Player.Step();
            Expect.That(Graphics.Drawn.Count > 0 && RenderSettings.skybox is null, "a picture, under the game's own sky");
        }

        public static void NothingIsCalledBackOnceAWorldThatWasOpeningIsDisabled()
        {
            var living = (ICollection)typeof(World).Assembly.GetType("Knoll.Callbacks")
                .GetField("Living", BindingFlags.NonPublic | BindingFlags.Static).GetValue(null);
            int before = living.Count;
            KnollWorld world = new GameObject().AddComponent<KnollWorld>();
            (world.preset, world.openInBackground) = ("island", true);
            Player.StepUntil(() => world.OpeningProgress > 0 || world.IsOpen);
            // This leaves the first opening to stop by itself, and starts a second.
            world.ReloadInBackground();
            Player.Step();
            world.gameObject.SetActive(false);
            Expect.That(living.Count <= before, "no callback that the library may still call");
        }

        public static void ARecipesAssetHoldsItsIncludesAndNoFileFromOutside()
        {
            Directory.CreateDirectory("Assets/Worlds");
            File.WriteAllText("Assets/shared.toml", "format = 2\n[[materials]]\nname = 'moss'\n");
            File.WriteAllText("outside.toml", "format = 2\n");
            File.WriteAllText("Assets/Worlds/a.toml",
                "format = 2\nkind = 'endless'\ninclude = ['../shared.toml']\n[[height]]\ntype = 'constant'\n");
            File.WriteAllText("Assets/Worlds/b.toml", "format = 2\nkind = 'endless'\ninclude = ['../../outside.toml']\n");
            File.WriteAllText("Assets/other.toml", "not = = toml");
            AssetImportContext context = Player.ImportRecipe("Assets/Worlds/a.toml");
            Expect.Equal(context.Dependencies.Single(), "Assets/shared.toml");
            using Recipe recipe = ((KnollRecipe)context.mainObject).Load();
            using World world = World.Create(recipe);
            Expect.Equal(world.MaterialName(0), "moss");
            Expect.That(Player.ImportRecipe("Assets/other.toml").mainObject != null && Debug.Logged.Count == 0,
                "no word about another file");
            Expect.That(Player.ImportRecipe("Assets/Worlds/b.toml").Dependencies.Count == 0 &&
                Debug.Logged.Single().Contains("outside.toml"), "a warning");
        }

        public static void TheShooterFliesScoresAndShiftsItsOrigin()
        {
            Shooter game = new GameObject("Game").AddComponent<Shooter>();
            Player.Step();
            KnollWorld world = Object.Living.OfType<KnollWorld>().Single();
            // The picture is tested elsewhere, and a short sight saves making it here.
            (Camera.main.farClipPlane, Input.IsDown) = (10, true);
            double flown = 0;
            for (int best = 0; best == 0 || game.Wave == 0; best = Math.Max(best, game.Score))
            {
                Vector3 ahead = game.Plane.position + Vector3.forward * 55;
                Transform target = world.transform.Children.Where(own => own.position.z > ahead.z)
                    .OrderBy(own => Vector3.Distance(own.position, ahead)).FirstOrDefault();
                Input.mousePosition =
                    Camera.main.WorldToScreenPoint(new Vector3(target?.position.x ?? ahead.x, ahead.y, game.Plane.position.z));
                for (Player.Step(0.1f); !world.IsSettled; Player.Step(0)) System.Threading.Thread.Sleep(1);
                Expect.That(game.Plane.position.y > world.GetGround(game.Plane.position).Position.y && (flown += 6) < 2000,
                    "a hit, from above the ground");
            }
            Expect.That(world.World.EditsInfo.Ordered > 20, "craters");
            game.Plane.position += Vector3.forward * 2048;
            double north = world.ToWorld(game.Plane.position).Z;
            Player.Step(0.1f);
            Expect.That(game.Plane.position.z < 2048, "a plane near the origin");
            Expect.Near(world.ToWorld(game.Plane.position).Z, north - 6, 0.01);
        }

        private static KnollWorld Add(string kind)
        {
            new GameObject("Camera") { tag = "MainCamera" }.AddComponent<Camera>().farClipPlane = 60;
            File.Copy(Worlds.PathOf(kind), "Assets/world.toml", true);
            KnollWorld world = new GameObject("World").AddComponent<KnollWorld>();
            (world.recipe, world.collisionDistance, world.frameBudget) =
                ((KnollRecipe)Player.ImportRecipe("Assets/world.toml").mainObject, 25, 50);
            return world;
        }

        /// <summary>Unity's front faces wind clockwise, for which this product points at the viewer.</summary>
        private static Vector3 FrontOf(Vector3 a, Vector3 b, Vector3 c) => Vector3.Cross(b - a, c - a);

        /// <summary>Like Unity's rays, it meets only front faces.</summary>
        private static float DistanceToCollider(KnollWorld world, Vector3 from, Vector3 way)
        {
            float nearest = float.PositiveInfinity;
            foreach (MeshCollider collider in world.gameObject.GetComponentsInChildren<MeshCollider>(false)
                .Where(own => own.enabled && !own.convex))
            {
                (Vector3[] points, int[] indices, Vector3 start) =
                    (collider.sharedMesh.Positions, collider.sharedMesh.Indices, from - collider.transform.position);
                for (int i = 0; i < indices.Length; i += 3)
                {
                    Vector3 a = points[indices[i]], b = points[indices[i + 1]], c = points[indices[i + 2]],
                        front = FrontOf(a, b, c);
                    float distance = Vector3.Dot(a - start, front) / Vector3.Dot(way, front);
                    if (!(Vector3.Dot(way, front) < 0 && distance > 0 && distance < nearest)) continue;
                    Vector3 hit = start + way * distance;
                    if (Math.Min(Math.Min(Vector3.Dot(FrontOf(hit, b, c), front), Vector3.Dot(FrontOf(a, hit, c), front)),
                        Vector3.Dot(FrontOf(a, b, hit), front)) > -1e-4) nearest = distance;
                }
            }
            return nearest;
        }

        private static void ExpectGroundFacesOut(KnollWorld world, Vector3 home)
        {
            int faces = 0, outward = 0, probed = 0;
            foreach ((RenderParams settings, Mesh mesh,
                Matrix4x4 place) in Graphics.Drawn.Where(draw => draw.Settings.material.shader.name == "Ground"))
            {
                for (int i = 0; i < mesh.Indices.Length; i += 3 * 41)
                {
                    Vector3 corner = place.MultiplyPoint3x4(mesh.Positions[mesh.Indices[i]]),
                        normal = mesh.Normals[mesh.Indices[i]];
                    Vector3 front = FrontOf(mesh.Positions[mesh.Indices[i]], mesh.Positions[mesh.Indices[i + 1]],
                        mesh.Positions[mesh.Indices[i + 2]]);
                    Expect.That(settings.worldBounds.Contains(corner), "bounds round each vertex");
                    if (Vector3.Distance(corner, home) > 20 || Vector3.Dot(normal, world.GetUp(corner)) < 0.7f ||
                        front.magnitude < 0.01f) continue;
                    (faces, outward) = (faces + 1, outward + (Vector3.Dot(front, normal) > 0 ? 1 : 0));
                    if (Vector3.Distance(world.GetGround(corner).Position, corner) < 0.05f) probed++;
                }
            }
            // The few others are of skirts.
            Expect.That(faces > 5 && outward > 0.9 * faces && probed > 0.9 * faces,
                $"of {faces} triangles, more than {outward} facing out and {probed} on the ground");
        }

        private static void ExpectObjectsDrawn(KnollWorld world, Vector3 home)
        {
            List<KnollObject> near = world.GetObjects(home, new Vector2(30, 30), world.RuleNames[0])
                .FindAll(item => Vector3.Distance(item.Position, home) < 20);
            Expect.That(near.Count > 0, "objects near home");
            var twig = new Vector3(1, 2, 3);
            foreach (KnollObject item in near.Take(5))
            {
                Vector3 expected = item.Position + item.Rotation * twig * item.Scale;
                Double3 own = item.Raw.Position + item.Raw.Rotation.Turn(new Double3(1, 2, -3)) * item.Scale;
                Expect.Near(Vector3.Distance(world.ToScene(own), expected), 0, 1e-3);
                Expect.That(Graphics.Drawn.Any(draw => Vector3.Distance(draw.Place.MultiplyPoint3x4(twig), expected) < 1e-3),
                    "an instance for each");
                Expect.That(world.gameObject.GetComponentsInChildren<Transform>(false)
                    .Any(body => Vector3.Distance(body.TransformPoint(twig), expected) < 1e-3), "a collider for each");
            }
        }
    }
}
