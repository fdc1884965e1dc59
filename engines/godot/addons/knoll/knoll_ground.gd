@tool
class_name KnollGround
extends RefCounted
## A point on the ground, as the finest mesh has it.

## Where it is in the scene.
var position: Vector3
## The normal of its triangle.
var normal: Vector3
## Metres above the world's zero level.
var altitude: float
## Metres of sea, river or lake over it. It is 0 on dry ground.
var water_depth: float
## The name of its strongest material.
var material: String
