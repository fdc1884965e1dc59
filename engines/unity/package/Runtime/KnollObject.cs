using System.Collections.Generic;
using UnityEngine;

namespace Knoll
{
    /// <summary>An object of a world, in the scene's coordinates.</summary>
    public sealed class KnollObject
    {
        private readonly SceneFrame frame;

        internal KnollObject(in WorldObject raw, string rule, SceneFrame frame) => (Raw, Rule, this.frame) = (raw, rule, frame);

        /// <summary>The same on every run and on every machine.</summary>
        public ulong Id => Raw.Id;
        public string Rule { get; }
        public Vector3 Position => frame.ToScene(Raw.Position).ToUnity();
        public Quaternion Rotation => LeftHanded.Rotation(Raw.Rotation).ToUnity();
        public float Scale => Raw.Scale;
        /// <summary>The instance of its rule's prefab, while it is in range.</summary>
        public GameObject GameObject { get; internal set; }
        /// <summary>It has exited because an edit removed or undermined it.</summary>
        public bool IsGone { get; internal set; }
        /// <summary>In the world's own axes.</summary>
        public WorldObject Raw { get; internal set; }
    }

    /// <summary>A river from its source to its mouth, or a lake's shore, in the scene's coordinates.</summary>
    public sealed class KnollWater
    {
        internal KnollWater(bool isLake) => IsLake = isLake;

        public bool IsLake { get; }
        /// <summary>On the water's surface.</summary>
        public List<Vector3> Points { get; } = new();
        /// <summary>One for each point. They are 0 on a lake's shore.</summary>
        public List<float> Widths { get; } = new();
    }

    /// <summary>A point of the ground, in the scene's coordinates.</summary>
    public readonly struct KnollGround
    {
        internal KnollGround(in GroundPoint raw, string material, SceneFrame frame) =>
            (Position, Normal, Altitude, WaterDepth, Material) =
            (frame.ToScene(raw.Position).ToUnity(), LeftHanded.Vector(raw.Normal).ToUnity(), (float)raw.Altitude,
                (float)raw.WaterDepth, material);

        public Vector3 Position { get; }
        public Vector3 Normal { get; }
        public float Altitude { get; }
        /// <summary>0 on dry ground.</summary>
        public float WaterDepth { get; }
        /// <summary>The name of the strongest.</summary>
        public string Material { get; }
    }
}
