@tool
class_name KnollReport
extends RefCounted
## What a brush did.

## The cubic metres that it took away, by the name of each material.
var removed: Dictionary[String, float] = {}
## The cubic metres that it added.
var added: float
## The objects that lost their footing or were buried. They are gone.
var undermined: Array[KnollObject] = []
