using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Knoll
{
    /// <summary>The watched objects that are in range, and the instances of the user's prefabs for them.</summary>
    internal sealed class Spawned : IDisposable
    {
        private readonly OpenWorld open;
        private readonly KnollWorld owner;
        private readonly Dictionary<ulong, KnollObject> objects = new();
        // The bodies that can fall, each with whether it is being held still.
        private readonly List<(Rigidbody Body, bool IsHeld)> bodies = new();
        private readonly List<Rigidbody> found = new();

        public Spawned(OpenWorld open, KnollWorld owner) => (this.open, this.owner) = (open, owner);

        public void Take(in StreamEvent next)
        {
            if (next.Type == StreamEventType.ObjectEntered) Add(next.Object);
            if (!objects.TryGetValue(next.Id, out KnollObject known)) return;
            if (next.Type == StreamEventType.ObjectExited)
            {
                objects.Remove(next.Id);
                known.IsGone = next.IsGone;
                Remove(known);
            }
            else if (next.Type == StreamEventType.ObjectMoved)
            {
                // It may have driven off meanwhile, so it is only shifted.
                Move(known, (next.Object.Position - known.Raw.Position).DirectionInScene());
                known.Raw = next.Object;
            }
        }

        public void Shift(Vector3 way)
        {
            foreach (KnollObject item in objects.Values) Move(item, way);
        }

        /// <summary>Makes each body kinematic for as long as there is no ground under it.</summary>
        public void HoldBodies(Solids solids)
        {
            bodies.RemoveAll(own => own.Body == null);
            for (int i = 0; i < bodies.Count; i++)
            {
                (Rigidbody body, bool wasHeld) = bodies[i];
                bool isHeld = !solids.Stream.Covers(open.Frame.ToWorld(body.position.ToKnoll()));
                // One that the game has made kinematic itself stays so.
                if (isHeld == wasHeld || (isHeld && body.isKinematic)) continue;
                body.isKinematic = isHeld;
                bodies[i] = (body, isHeld);
            }
        }

        public void Dispose()
        {
            var all = new List<KnollObject>(objects.Values);
            objects.Clear();
            all.ForEach(Remove);
        }

        private static void Move(KnollObject item, Vector3 way)
        {
            if (item.GameObject != null) item.GameObject.transform.position += way;
        }

        private void Add(in WorldObject raw)
        {
            KnollObject item = objects[raw.Id] = open.ObjectOf(raw);
            GameObject prefab = open.Overrides[raw.Rule].prefab;
            if (prefab != null)
            {
                item.GameObject = Object.Instantiate(prefab, item.Position, item.Rotation, owner.transform);
                item.GameObject.transform.localScale *= item.Scale;
                item.GameObject.GetComponentsInChildren(true, found);
                foreach (Rigidbody body in found) bodies.Add((body, false));
            }
            owner.OnObjectEntered(item);
        }

        private void Remove(KnollObject item)
        {
            owner.OnObjectExited(item);
            OwnedObjects.Destroy(item.GameObject);
        }
    }
}
