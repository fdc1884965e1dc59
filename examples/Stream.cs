// Flies north over endless desert at 60 m/s, until 120 chunks have arrived. The methods are those of a MonoBehaviour.
using System;
using System.Runtime.InteropServices;
using System.Threading;
using Knoll;
using static Knoll.Native;

public sealed class Flight
{
    private IntPtr streamer;
    private Viewer viewer;
    private int chunks;

    private void Start()
    {
        IntPtr recipe, world;
        Check(knoll_recipe_preset(Utf8("desert"), out recipe));
        Check(knoll_world_create(recipe, IntPtr.Zero, out world));
        Check(knoll_streamer_create(world, IntPtr.Zero, out streamer));
        Check(knoll_world_destroy(world)); // The streamer keeps what it needs.
        Check(knoll_recipe_destroy(recipe));
        Check(knoll_viewer_init(out viewer, SizeOf<Viewer>()));
        viewer.Velocity.Z = -60;
    }

    private void Update()
    {
        viewer.Position.Z -= 1;
        Check(knoll_streamer_update(streamer, ref viewer, (UIntPtr)1, 0.001));
        Event next;
        while (Check(knoll_streamer_next(streamer, out next, SizeOf<Event>())))
        {
            if (next.Type != EventType.Ready) continue; // The others say what to show, hide and free.
            ChunkInfo info;
            Mesh mesh;
            Check(knoll_chunk_get_info(next.Chunk, out info, SizeOf<ChunkInfo>()));
            Check(knoll_chunk_mesh(next.Chunk, MeshType.Ground, next.Seams, out mesh, SizeOf<Mesh>()));
            float[] positions = new float[3 * mesh.VertexCount];
            Marshal.Copy(mesh.Positions, positions, 0, positions.Length); // Upload it here.
            double width = (positions[positions.Length - 3] - positions[0]) / (1 << (int)info.Level);
            Console.WriteLine($"chunk {++chunks}: {mesh.IndexCount / 3} triangles, {width} cells wide");
        }
    }

    private void OnDestroy() => Check(knoll_streamer_destroy(streamer));

    public static void Main()
    {
        Flight flight = new Flight();
        for (flight.Start(); flight.chunks < 120; Thread.Sleep(16)) flight.Update();
        flight.OnDestroy();
    }
}
