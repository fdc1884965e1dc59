// The part of knoll.h that streams ground, for C#. In Unity, put this file in Assets and the library in Assets/Plugins.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Knoll
{
    public enum EventType : uint { Ready, Shown, Hidden, Dropped }

    public enum MeshType : uint { Ground, Sea, Water, Roads }

    [StructLayout(LayoutKind.Sequential)]
    public struct Double3 { public double X, Y, Z; }

    [StructLayout(LayoutKind.Sequential)]
    public struct Viewer
    {
        public uint Size, Padding;
        public Double3 Position, Velocity;
        public double Radius;
        public Double3 Forward, Up;
        public double SpreadX, SpreadY, WindowX, WindowY;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Event
    {
        public EventType Type;
        public uint Seams;
        public ulong Id;
        public IntPtr Chunk;
        public ulong Replaces;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct ChunkInfo
    {
        public long KeyX, KeyY, KeyZ;
        public Double3 Origin, Centre;
        public double Radius;
        public IntPtr Objects;
        public uint ObjectCount, Level;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Image
    {
        public IntPtr Pixels;
        public uint Width, Rows, Channels, Padding;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Mesh
    {
        public IntPtr Positions, Normals, Colors, Uvs, Altitudes, Weights, Tones, Indices;
        public uint VertexCount, IndexCount, FixedIndexCount, WeightStride;
        public Image Texture;
        public float Red, Green, Blue, Cutoff, Glow;
        public uint IsDoubleSided;
    }

    public static class Native
    {
        // On iOS, where libraries are linked into the game, it is "__Internal".
        private const string Library = "knoll";
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr knoll_message();
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_recipe_preset(byte[] name, out IntPtr recipe);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_recipe_load(byte[] bytes, UIntPtr size, byte[] name, out IntPtr recipe);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_recipe_set(IntPtr recipe, byte[] path, byte[] value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_recipe_destroy(IntPtr recipe);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_world_create(IntPtr recipe, IntPtr options, out IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_world_destroy(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_viewer_init(out Viewer viewer, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_streamer_create(IntPtr world, IntPtr options, out IntPtr streamer);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_streamer_update(IntPtr streamer, ref Viewer viewers, UIntPtr count, double budget);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_streamer_next(IntPtr streamer, out Event next, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_streamer_destroy(IntPtr streamer);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_chunk_get_info(IntPtr chunk, out ChunkInfo info, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern int knoll_chunk_mesh(IntPtr chunk, MeshType which, uint seams, out Mesh mesh, UIntPtr size);

        public static UIntPtr SizeOf<T>() => (UIntPtr)Marshal.SizeOf<T>();

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

        // Throws for an error, and is false for KNOLL_NONE.
        public static bool Check(int status)
        {
            if (status >= 0) return status == 0;
            IntPtr message = knoll_message();
            int length = 0;
            while (Marshal.ReadByte(message, length) != 0) ++length;
            byte[] bytes = new byte[length];
            Marshal.Copy(message, bytes, 0, length);
            throw new InvalidOperationException(Encoding.UTF8.GetString(bytes));
        }
    }
}
