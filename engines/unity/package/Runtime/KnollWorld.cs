using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Knoll
{
    /// <summary>
    /// A generated world, streamed around the cameras with its look and its colliders. It may be moved, but not turned or
    /// scaled. After a script has changed any of its recipe, rules or distances, call Reload.
    /// </summary>
    [ExecuteAlways, DisallowMultipleComponent, DefaultExecutionOrder(-100), AddComponentMenu("Knoll/Knoll World")]
    public sealed partial class KnollWorld : MonoBehaviour
    {
        [Tooltip("A .toml or .knoll file of the project. Without one, the preset is used.")]
        public KnollRecipe recipe;
        public string preset = "desert";
        [Tooltip("A whole number or any text. If it is empty, the recipe's own is used.")]
        public string seed = "";
        public List<RecipeSetting> settings = new();
        [Tooltip("What the world streams and collides around. If there are none, it is the cameras.")]
        public List<Transform> viewers = new();
        [Tooltip("Lets a loading screen be drawn while the first world compiles. Nothing can be asked of it until Opened.")]
        public bool openInBackground;

        [Header("Objects")]
        public List<RuleOverride> rules = new();
        [Tooltip("How near a viewer the objects of those rules enter."), Min(1)]
        public float objectDistance = 250;

        [Header("Detail")]
        [Tooltip("The finest ground is drawn this near a viewer. With 0 it is 100 of the recipe's cells."), Min(0)]
        public float detailDistance;
        [Tooltip("The ground gets fewer triangles, within so many metres of the finest. With 0 it keeps them all."), Min(0)]
        public float maxError;
        [Tooltip("Keeps only what the camera faces, which suits a camera that never turns.")]
        public bool onlyInView;
        [Tooltip("Milliseconds in each frame for taking over new chunks."), Min(0.1f)]
        public float frameBudget = 1;
        [Tooltip("The ground and solid objects collide this near a viewer, on this object's layer. With 0 nothing does."), Min(0)]
        public float collisionDistance = 100;

        [Header("Look")]
        [Tooltip("While playing, sets the scene's sun, sky and ambient light from the recipe.")]
        public bool recipeLighting = true;
        [Tooltip("Applies the recipe's exposure and tone mapping. Turn it off if a Volume has Tonemapping.")]
        public bool toneMapping = true;

        private const int TextureSide = 1024;

        private readonly SceneFrame frame = new();
        private readonly SceneViewers sceneViewers = new();
        private readonly Daylight daylight = new();
        private readonly List<string> faults = new();
        private WorldOpening opening;
        private OpenWorld current, retired;
        private ViewerList eyes, feet;
        private Double3 shift;
        // Unity would otherwise carry these over a reload of scripts, which the world itself does not survive.
        [NonSerialized] private bool isStale = true, wasSettled;
        [NonSerialized] private string openedDigest;
        // Edits wait here while no world is open, or while the one that is has refused them.
        [NonSerialized] private byte[] shelvedEdits;

        /// <summary>A new world has replaced the old, or the first has opened.</summary>
        public event Action Opened;
        /// <summary>A recipe could not be opened, and Faults says why. Any old world stays.</summary>
        public event Action OpenFailed;
        /// <summary>All that the viewers want is shown. It comes again each time that streaming has caught up.</summary>
        public event Action Settled;
        /// <summary>An object of one of the `rules` has come into range.</summary>
        public event Action<KnollObject> ObjectEntered;
        /// <summary>Such an object has left the range, or an edit has removed it.</summary>
        public event Action<KnollObject> ObjectExited;

        public bool IsOpen => current != null;
        public bool IsOpening => isStale || opening != null;
        public bool IsSettled => wasSettled && !IsOpening;
        /// <summary>For a loading screen. It goes from 0 to 1 once for each step, such as erosion.</summary>
        public float OpeningProgress => (float)(opening?.Progress ?? 0);
        /// <summary>The errors and warnings of the last opening.</summary>
        public IReadOnlyList<string> Faults => faults;

        /// <summary>All that are enabled.</summary>
        internal static List<KnollWorld> Enabled { get; } = new();

        /// <summary>Whether it has work to do although nothing in the scene has changed.</summary>
        internal bool NeedsUpdate =>
            IsOpening || HasNewRecipe || (current != null && sceneViewers.HasCameras && (!wasSettled || sceneViewers.HasMoved));

        /// <summary>It is false for a prefab that is edited during play, in which all that is spawned would be saved.</summary>
        internal bool IsPlaying => Application.IsPlaying(gameObject);

        private bool HasNewRecipe => openedDigest != (recipe != null ? recipe.digest : null);

        private OpenWorld Open
        {
            get
            {
                if (current == null && IsOpening && isActiveAndEnabled && !openInBackground) FinishOpening();
                FollowTransform();
                return current ?? throw new InvalidOperationException(
                    faults.Count > 0 ? "The world could not be opened: " + faults[0]
                        : "The world is not open. Enable it, and wait for Opened.");
            }
        }

        /// <summary>Compiles the recipe again, and waits for it. See ReloadInBackground.</summary>
        public void Reload()
        {
            ReloadInBackground();
            if (isActiveAndEnabled) FinishOpening();
        }

        /// <summary>
        /// Compiles the recipe again, as a change in the Inspector does. The old world answers queries until Opened, is drawn
        /// until the new one is ready, and stays if the recipe has an error. Edits are kept if they still fit.
        /// </summary>
        public void ReloadInBackground() => isStale = true;

        /// <summary>
        /// Moves the world and its prefabs' instances by minus the offset. Move your own objects by as much. Floats jitter
        /// from about 10 km out, so a game that travels further calls this now and then.
        /// </summary>
        public void ShiftOrigin(Vector3 offset)
        {
            shift += offset.DirectionInWorld();
            FollowTransform();
            current?.Spawned?.Shift(-offset);
            current?.Solids?.FollowFrame();
        }

        /// <summary>
        /// A plain material under the world's haze and light, for a game's own things. It lasts until the next reload.
        /// </summary>
        public Material CreateMaterial(Color color) => Open.Scenery?.Materials.ForPlain(color.linear);

        internal void OnObjectEntered(KnollObject item) => ObjectEntered?.Invoke(item);

        internal void OnObjectExited(KnollObject item) => ObjectExited?.Invoke(item);

        private void OnEnable()
        {
            (eyes, feet, isStale) = (null, null, true);
            Enabled.Add(this);
            RenderPipelineManager.beginCameraRendering += Draw;
        }

        private void OnDisable()
        {
            RenderPipelineManager.beginCameraRendering -= Draw;
            Enabled.Remove(this);
            ShelveEdits();
            (OpenWorld last, OpenWorld before) = (current, retired);
            opening?.Dispose();
            // Unity may be about to reload its scripts or to quit, after which a report of progress would crash it.
            WorldOpening.WaitForDisposed();
            (current, retired, opening) = (null, null, null);
            daylight.Restore();
            before?.Dispose();
            last?.Dispose();
        }

        private void OnValidate() => isStale = true;

        private void FixedUpdate()
        {
            if (KeepOpening()) Collide();
        }

        private void LateUpdate()
        {
            if (!KeepOpening()) return;
            // A loading screen may stop the clock, and with it FixedUpdate, until the world has settled.
            if (Time.timeScale == 0) Collide();
            OpenWorld streamed = current;
            double radius = streamed.Scenery == null ? 1 : Math.Min(sceneViewers.Sight(), streamed.Scenery.ViewDistance);
            streamed.Stream(sceneViewers.Describe(eyes, this, frame, radius, onlyInView), frameBudget / 1000.0);
            if (current != streamed) return;
            if (retired != null && current.IsDrawn)
            {
                retired.Dispose();
                retired = null;
            }
            bool hadSettled = wasSettled;
            wasSettled = current.IsSettled && !IsOpening && !eyes.Viewers.IsEmpty;
            if (wasSettled && !hadSettled) Settled?.Invoke();
        }

        private void Collide()
        {
            if (current.Solids == null) return;
            current.Solids.Update(sceneViewers.Describe(feet, this, frame, current.Solids.Stream.Radius, false),
                frameBudget / 2000.0);
            current.Spawned.HoldBodies(current.Solids);
        }

        private void Draw(ScriptableRenderContext context, Camera camera)
        {
            if (!IsSeenBy(camera)) return;
            sceneViewers.Note(camera, IsPlaying);
            Scenery scenery = (retired ?? current)?.Scenery;
            if (scenery == null) return;
            FollowTransform();
            bool lightsScene = recipeLighting && IsPlaying;
            if (!lightsScene) daylight.Restore();
            scenery.Materials.Update(camera, frame, lightsScene, toneMapping);
            // The new world's materials may already be on a game's own objects.
            if (retired != null) current.Scenery?.Materials.Update(camera, frame, lightsScene, toneMapping);
            if (lightsScene) daylight.Show(scenery.Materials);
            scenery.Draw(camera, gameObject.layer);
        }

        private bool IsSeenBy(Camera camera)
        {
            if (camera.cameraType == CameraType.Preview || (camera.cullingMask & 1 << gameObject.layer) == 0) return false;
            // A view that shows a prefab in isolation has that prefab's scene.
            if (camera.scene.IsValid()) return camera.scene == gameObject.scene;
            return IsPlaying == Application.isPlaying || camera.cameraType == CameraType.SceneView;
        }

        private void FollowTransform() => frame.MoveTo(shift - transform.position.DirectionInWorld());

        /// <summary>Starts or takes over a world as needed, and is true if there is one.</summary>
        private bool KeepOpening()
        {
            FollowTransform();
            if (isStale || HasNewRecipe) StartOpening();
            bool mustWait = current == null && IsPlaying && !openInBackground;
            if (opening != null && (opening.IsDone || mustWait)) FinishOpening();
            return current != null;
        }

        private void StartOpening()
        {
            (KnollRecipe asset, string ownPreset, string ownSeed, RecipeSetting[] changes) =
                (recipe, preset, seed, settings.ToArray());
            bool hasAsset = asset != null;
            (isStale, openedDigest) = (false, hasAsset ? asset.digest : null);
            opening?.Dispose();
            opening = new WorldOpening(Load, SystemInfo.graphicsDeviceType == GraphicsDeviceType.Null ? 0 : TextureSide);

            Recipe Load()
            {
                Recipe own = hasAsset ? asset.Load() : Recipe.Preset(ownPreset);
                if (!string.IsNullOrEmpty(ownSeed)) own.Set("seed", ownSeed);
                foreach (RecipeSetting change in changes)
                {
                    if (!string.IsNullOrEmpty(change.path)) own.Set(change.path, change.value ?? "");
                }
                return own;
            }
        }

        private void FinishOpening()
        {
            if (isStale) StartOpening();
            using WorldOpening done = opening;
            opening = null;
            (World world, Look look, IReadOnlyList<string> found) = done.Take();
            faults.Clear();
            faults.AddRange(found);
            FollowTransform();
            bool hasOpened = world != null && TakeOver(world, look);
            foreach (string fault in faults)
            {
                if (hasOpened) Debug.LogWarning(fault, this);
                else Debug.LogError(fault, this);
            }
            (hasOpened ? Opened : OpenFailed)?.Invoke();
        }

        private bool TakeOver(World world, Look look)
        {
            // These need the library, which only an open world shows to be there.
            (eyes, feet) = (eyes ?? new ViewerList(), feet ?? new ViewerList());
            ShelveEdits();
            byte[] refused = null;
            try
            {
                if (shelvedEdits != null) world.LoadEdits(shelvedEdits);
            }
            catch (KnollException error)
            {
                faults.Add("The edits do not fit the new world: " + error.Message);
                refused = shelvedEdits;
            }
            OpenWorld old = current;
            try
            {
                current = new OpenWorld(world, look, this, frame, faults);
            }
            catch (KnollException error)
            {
                faults.Add(error.Message);
                return false;
            }
            if (look != null) LookMaterials.CheckProject(faults);
            (shelvedEdits, wasSettled) = (refused, false);
            if (retired != null) old.Dispose();
            else (retired = old)?.Retire();
            return true;
        }

        private void ShelveEdits()
        {
            if (current == null) return;
            EditsInfo edits = current.World.EditsInfo;
            if (edits.Ordered + edits.Pending > 0) shelvedEdits = current.World.SaveEdits();
        }
    }
}
