@tool
extends RefCounted
## The types of a KnollStream's events, as in knoll.h.

enum {
	READY,
	SHOWN,
	HIDDEN,
	DROPPED,
	OBJECT_ENTERED,
	OBJECT_EXITED,
	OBJECT_MOVED,
	WORLD_REPLACED,
}
